"""One searcher in a picture: where it has been, where it is, what it sees and where it goes."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from ._base_map import BaseMap
from ._colours import searcher_colour
from ._scored import ScoredPlan

_MOST_ENDS_MARKED = 200
_MOST_NUMBERED_OUTSIDE = 6
_MOST_STEPS_DRAWN_BOLD = 150
_MOST_STEPS_DRAWN_AHEAD = 100


class SearcherLayer:
    """A searcher's artists, which can be moved from one step to another.

    Attributes:
        keys: For the legend, an artist of each kind that this searcher ever shows.
    """

    def __init__(
        self, ax: Axes, chart: BaseMap, size: float, scored: ScoredPlan, searcher: int
    ) -> None:
        self._ax, self._chart, self._colour = ax, chart, searcher_colour(searcher)
        self._states, self._kind = scored.states[searcher], scored.core.searchers[searcher].kind
        self._made = len(scored.core.searchers[searcher].done)
        self._size = scored.core.size
        steps, vertices = scored.stops(searcher)
        every = np.arange(scored.core.horizon + 1)
        self._route = np.column_stack(
            [np.interp(every, steps, x) for x in chart.points[vertices].T]
        )
        # A team is drawn side by side, or one would hide another that takes the same way.
        angle = 2.0 + 2 * np.pi * searcher / len(scored.paths)
        self._side = np.array([np.cos(angle), np.sin(angle)])
        self._in_crowd = len(scored.paths) > _MOST_NUMBERED_OUTSIDE
        apart = 0.36 if self._in_crowd else 0.16 if chart.shape else 0.07
        self._aside = scored.is_team * chart.gap * apart * self._side
        self._route += self._aside
        self.keys: dict[str, Artist] = {}
        self._draw_routes(chart.spacing * size, is_long=len(every) > _MOST_STEPS_DRAWN_BOLD)
        self._draw_marks(chart.spacing * size, str(searcher + 1) if scored.is_team else "")
        self._seen = LineCollection([], color=self._colour, zorder=3.5, label="in sight")
        self._seen.set(linewidth=0.6, path_effects=[withStroke(linewidth=1.8, foreground="white")])
        ax.add_collection(self._seen, autolim=False)
        looks = self._kind.looks[self._states].tocoo()
        self._sees_far = bool((looks.col != self._states[looks.row]).any())
        if self._sees_far:
            shape: Any = "s" if chart.shape else "o"
            self.keys["in sight"] = Line2D([], [], ls="", marker=shape, ms=10, mfc="none", mew=0.6)
            self.keys["in sight"].set(color=self._colour)

    def show(self, step: int) -> None:
        """Show the searcher at a step counted from 1."""
        made, state = min(self._made, step), self._states[step - 1]
        self._past.set_data(self._route[: made + 1].T)
        self._so_far.set_data(self._route[made : step + 1].T)
        self._ahead.set_data(self._route[step : step + _MOST_STEPS_DRAWN_AHEAD + 1].T)
        for mark in (self._searching, self._under_way):
            mark.set_data(self._route[[step]].T)
            mark.set_visible((mark is self._searching) == (state < self._size))
        self._number.xy = tuple(self._route[step])
        if self._sees_far:
            self._seen.set_segments(self._chart.outline(self._kind.looks[[state]].indices))

    def _draw_routes(self, gap: float, *, is_long: bool) -> None:
        """`gap` is the room between neighbouring vertices, in points."""
        width = float(np.clip(gap / 4, 0.5, 1.2) if is_long else np.clip(gap / 6, 1.2, 1.8))
        halo = [] if is_long else [withStroke(linewidth=width + 1.2, foreground="white")]
        dots: dict[str, Any] = {
            "lw": 0.8 * width,
            "ls": (0, (1, 1.2)),
            "alpha": 0.85,
            "zorder": 2.2,
        }
        self._past = self._line("already done", keyed=self._made > 0, **dots)
        self._so_far = self._line("route so far", lw=width, path_effects=halo, zorder=2.5)
        self._ahead = self._line("route ahead", lw=0.6 * width, zorder=2)
        for line in (self._ahead, self.keys["route ahead"]):
            line.set(color=tuple(0.55 + 0.45 * np.array(to_rgb(self._colour))))

    def _draw_marks(self, gap: float, number: str) -> None:
        spot: dict[str, Any] = {"ls": "", "zorder": 4, "mec": "white", "mew": 0.5}
        self._line("start", marker="s", ms=5.5, **spot).set_data(self._route[:1].T)
        ends = np.flatnonzero(self._kind.ends)
        if len(ends) < self._size and len(ends) <= _MOST_ENDS_MARKED:
            mark = self._line("end", ls="", marker="*", ms=11, mfc="white", mew=0.9, zorder=4.5)
            mark.set_data((self._chart.points[ends] + self._aside).T)
        diameter = 8 if self._in_crowd else float(np.clip(0.85 * gap, 8, 18))
        ring: dict[str, Any] = {"ls": "", "zorder": 5, "clip_on": False, "mfc": "none", "mew": 1.4}
        ring |= {"mec": self._colour if number else "black"}
        ring |= {"path_effects": [withStroke(linewidth=3, foreground="white")]}
        if self._in_crowd:
            ring |= {"mfc": "white", "mew": 0.8, "path_effects": []}
        self._searching = self._line("searcher", marker="o", ms=diameter, **ring)
        travels = bool((self._states >= self._size).any())
        self._under_way = self._line("under way", keyed=travels, marker="D", ms=5, **ring)
        self._number = self._ax.annotate(
            number,
            (0, 0),
            (0, 0) if self._in_crowd else tuple((diameter / 2 + 5.5) * self._side),
            textcoords="offset points",
            ha="center",
            va="center_baseline",
            color=self._colour,
            size=4.5 if self._in_crowd else 8,
            weight="bold",
            zorder=6,
            annotation_clip=False,
            in_layout=False,
            path_effects=[withStroke(linewidth=1 if self._in_crowd else 2, foreground="white")],
        )

    def _line(self, label: str, *, keyed: bool = True, **look: Any) -> Line2D:
        line = Line2D([], [], label=label, color=self._colour, in_layout=False, **look)
        if keyed:
            legible = {"ms": min(look.get("ms", 0), 9), "lw": max(look.get("lw", 0), 1)}
            self.keys[label] = Line2D([], [], color=self._colour, **look | legible)
        return self._ax.add_line(line)
