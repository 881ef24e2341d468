"""One step of a plan: the searchers, their routes, and the mass that they have not yet found."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ._base_map import CLOSED_COLOUR, BaseMap
from ._colours import searcher_colour
from ._scored import ScoredPlan, Snapshot
from ._searcher_layer import SearcherLayer

PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

_LONGEST_NAME = 28
_MOST_MODES_NAMED = 3
_KEY_ORDER = (
    "start",
    "already done",
    "route so far",
    "searcher",
    "under way",
    "off duty",
    "in sight",
    "route ahead",
    "end",
    "closed now",
)


class Panel:
    """The artists on one pair of axes, which can be moved from one step to another."""

    def __init__(self, ax: Axes, chart: BaseMap, size: float, scored: ScoredPlan) -> None:
        self._ax, self.chart, self._scored = ax, chart, scored
        self._mass = chart.draw(ax, size)
        self._layers = [
            SearcherLayer(ax, chart, size, scored, each) for each in range(len(scored.paths))
        ]
        bar = ax.figure.colorbar(self._mass, cax=ax.inset_axes((1.03, 0.1, 0.03, 0.8)))
        bar.locator, bar.formatter = MaxNLocator(4), StrMethodFormatter("{x:.3g}")
        bar.ax.tick_params(labelsize=7, length=2, width=0.4)
        bar.outline.set(linewidth=0.4)

    def show(self, snapshot: Snapshot) -> None:
        """Show the mass that this step meets, and the routes on either side of it."""
        self.chart.colour(self._mass, snapshot.mass)
        for layer in self._layers:
            layer.show(snapshot.number)
        self._ax.set_title(_title(self._scored, snapshot), fontsize=9, loc="left", **PLAIN_TEXT)

    def keys(self) -> dict[str, Artist]:
        """What the legend explains. A team's signs are grey, since each has them in its colour."""
        shown = {label: key for layer in self._layers for label, key in layer.keys.items()}
        keys = {label: shown[label] for label in _KEY_ORDER if label in shown}
        if self._scored.is_team:
            for label, key in keys.items():
                grey = "#b5b5b5" if label == "route ahead" else "#555555"
                key.set(color=grey, markeredgecolor=grey)
        if self.chart.closed is not None:
            keys["closed"] = Patch(color=CLOSED_COLOUR, linewidth=0)
        if self._scored.is_team:
            colours: dict[str, list[str]] = {}
            for each in range(len(self._layers)):
                colours.setdefault(searcher_colour(each), []).append(str(each + 1))
            for colour, numbers in colours.items():
                which = ", ".join(numbers if len(numbers) < 3 else [*numbers[:2], "..."])
                keys[f"searcher {which}"] = Line2D([], [], color=colour, linewidth=3)
        return keys


def _title(scored: ScoredPlan, snapshot: Snapshot) -> str:
    core, step = scored.core, snapshot.number
    where, scores = [f"Step {step:,}"], [f"{snapshot.detection:.1%} found"]
    if time := scored.times[step]:
        where.append(f"{time:%Y-%m-%d %H:%M}{f':{time:%S}' if time.second else ''} UTC")
    elif not scored.is_team:
        vertex = scored.paths[0][step - 1]
        where.append(
            scored.without_search(0, step - 1) if vertex is None else f"at {_short(vertex)}"
        )
    if "reward" in core.extensions:
        scores.append(f"value {snapshot.value:.4g}")
    if "visibility" in core.extensions:
        scores.append(f"visibility {core.visibility[step - 1]:.2g}")
    lines = [", ".join(where), ", ".join(scores)]
    if core.modes and snapshot.by_mode is not None:
        largest = sorted(np.argsort(-snapshot.by_mode, kind="stable")[:_MOST_MODES_NAMED])
        longest = _LONGEST_NAME // len(largest)
        shares = [
            f"{_short(core.modes.names[m], longest)} {snapshot.by_mode[m]:.0%}" for m in largest
        ]
        lines.append(
            "blue: " + ", ".join(shares + ["..."] * (len(largest) < len(snapshot.by_mode)))
        )
    return "\n".join(lines)


def _short(name: object, longest: int = _LONGEST_NAME) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= longest else f"{text[: longest - 1]}\N{HORIZONTAL ELLIPSIS}"
