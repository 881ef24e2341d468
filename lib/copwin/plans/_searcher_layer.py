"""One searcher in a picture: where it has been, where it is, what it sees and where it goes."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from ..problem import team_of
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
        self._scored, self._searcher, self._made = scored, searcher, scored.made[searcher]
        self._rules = team_of(scored.problem)[searcher].abilities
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
        looks = scored.core.searchers[searcher].kind.looks[scored.states[searcher]].tocoo()
        self._sees_far = bool(
            (looks.col % scored.core.size != scored.vertices[searcher, looks.row]).any()
        )
        if self._sees_far:
            shape: Any = "s" if chart.shape else "o"
            self.keys["in sight"] = Line2D([], [], ls="", marker=shape, ms=10, mfc="none", mew=0.6)
            self.keys["in sight"].set(color=self._colour)

    def show(self, step: int) -> None:
        """Show the searcher at a step counted from 1."""
        made, now = min(self._made, step), self._doing(step - 1)
        self._past.set_data(self._route[: made + 1].T)
        self._so_far.set_data(self._route[made : step + 1].T)
        self._ahead.set_data(self._route[step : step + _MOST_STEPS_DRAWN_AHEAD + 1].T)
        for label, mark in self._marks.items():
            mark.set_data(self._route[[step]].T)
            mark.set_visible(label == now)
        closed = [v for v, first, last in self._rules.get("closed", ()) if first <= step <= last]
        self._closed.set_data((self._chart.points[closed] + self._aside).T)
        self._number.xy = tuple(self._route[step])
        if self._sees_far:
            seen = self._scored.in_sight(self._searcher, step - 1)
            self._seen.set_segments(self._chart.outline(seen))

    def _doing(self, step: int) -> str:
        """The label of its mark at a step counted from 0."""
        if self._scored.vertices[self._searcher, step] >= 0:
            return "searcher"
        return self._scored.without_search(self._searcher, step)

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
        cross: dict[str, Any] = {"ls": "", "marker": "x", "mew": 1.2, "zorder": 3.5}
        cross["ms"] = float(np.clip(0.45 * gap, 2, 9))
        self._closed = self._line("closed now", keyed="closed" in self._rules, **cross)
        ends = list(self._rules.get("end", ()))
        if 0 < len(ends) < self._scored.core.size and len(ends) <= _MOST_ENDS_MARKED:
            mark = self._line("end", ls="", marker="*", ms=11, mfc="white", mew=0.9, zorder=4.5)
            mark.set_data((self._chart.points[ends] + self._aside).T)
        diameter = 8 if self._in_crowd else float(np.clip(0.85 * gap, 8, 18))
        ring: dict[str, Any] = {"ls": "", "zorder": 5, "clip_on": False, "mfc": "none", "mew": 1.4}
        ring |= {"mec": self._colour if number else "black"}
        ring |= {"path_effects": [withStroke(linewidth=3, foreground="white")]}
        if self._in_crowd:
            ring |= {"mfc": "white", "mew": 0.8, "path_effects": []}
        shown = {"searcher", *map(self._doing, range(self._scored.core.horizon))}
        shapes = {"searcher": ("o", diameter), "under way": ("D", 5), "off duty": ("v", 7)}
        self._marks = {
            label: self._line(label, keyed=label in shown, marker=marker, ms=size, **ring)
            for label, (marker, size) in shapes.items()
        }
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
