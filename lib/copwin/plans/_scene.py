"""One moment of a plan: the searcher, its route, and the mass that it has not yet found."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ..problem import Problem, Step, steps
from ._map import Map

PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

_SEARCHER_COLOUR = "#d55e00"
_AHEAD_COLOUR = "#f5b266"
_LONGEST_NAME = 28


class Moment(NamedTuple):
    """A search, its number from 1, and the chance of success by its end."""

    number: int
    step: Step
    total: float


def moments(
    problem: Problem, path: Sequence[Hashable], wanted: Collection[int]
) -> Iterator[Moment]:
    """The wanted steps of a plan, in order."""
    total = 0.0
    for number, step in enumerate(steps(problem, path), start=1):
        total += step.gain
        if number in wanted:
            yield Moment(number, step, total)


class Scene:
    """The artists on one pair of axes, which can be moved from one moment to another."""

    def __init__(self, ax: Axes, chart: Map, size: float) -> None:
        self._ax, self.chart = ax, chart
        self._route = chart.points[chart.route]
        self._mass = chart.draw(ax, size)
        diameter = float(np.clip(0.85 * chart.spacing * size, 8, 18))
        width = float(np.clip(chart.spacing * size / 6, 1.2, 1.8))
        line: dict[str, Any] = {"color": _SEARCHER_COLOUR, "scalex": False, "scaley": False}
        halo = [withStroke(linewidth=width + 1.2, foreground="white")]
        ring: dict[str, Any] = {"ms": diameter, "mfc": "none", "mew": 1.4, "clip_on": False}
        (self._done,) = ax.plot(
            [], [], lw=width, path_effects=halo, zorder=2.5, label="route so far", **line
        )
        (self._ahead,) = ax.plot([], [], lw=0.6 * width, zorder=2, label="route ahead", **line)
        self._ahead.set_color(_AHEAD_COLOUR)
        (start,) = ax.plot(*self._route[0], "s", ms=4.5, zorder=4, label="start", **line)
        (self._searcher,) = ax.plot([], [], "o", zorder=5, label="searcher", **ring, **line)
        self._searcher.set(mec="black", path_effects=[withStroke(linewidth=3, foreground="white")])
        self.legend_handles = [start, self._done, self._searcher, self._ahead]
        bar = ax.figure.colorbar(self._mass, cax=ax.inset_axes((1.03, 0.1, 0.03, 0.8)))
        bar.locator, bar.formatter = MaxNLocator(4), StrMethodFormatter("{x:.3g}")
        bar.ax.tick_params(labelsize=7, length=2, width=0.4)
        bar.outline.set(linewidth=0.4)

    def show(self, moment: Moment) -> None:
        """Show the mass that this search meets, and the route on either side of it."""
        self.chart.colour(self._mass, moment.step.mass)
        self._done.set_data(self._route[: moment.number + 1].T)
        self._ahead.set_data(self._route[moment.number :].T)
        self._searcher.set_data(self._route[[moment.number]].T)
        name = " ".join(str(moment.step.vertex).split())
        if len(name) > _LONGEST_NAME:
            name = f"{name[: _LONGEST_NAME - 1]}\N{HORIZONTAL ELLIPSIS}"
        title = f"Step {moment.number}, at {name}\n{moment.total:.1%} found"
        self._ax.set_title(title, fontsize=9, loc="left", **PLAIN_TEXT)
