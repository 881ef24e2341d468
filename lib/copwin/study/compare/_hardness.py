"""Which instances are hard: the least work of any proof, or the gap that is left open."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...experiment import RED, Table, label, legend_below, panels
from ..search import axis_symbol
from ._comparison import Comparison
from ._looks import graph_label
from ._profiles import proof_efforts
from ._shortfall import percent

_OPEN_COLOUR = "#fbd9c0"
_COLOURS = ListedColormap(colormaps["Blues"](np.linspace(0.1, 1, 256))).with_extremes(
    bad=_OPEN_COLOUR
)
_MOST_TICKS = 13
_CRASH = Line2D([], [], marker="x", color=RED, linestyle="", markersize=5)


def hardness_table(study: Comparison) -> Table:
    """The instances proved and left open, at each value of each axis of the grid.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.hardness_table(study).frame["axis"].unique().tolist()
        ['graph', 'pod', 'rho', 'T']
    """
    grid = study.instances
    axes = {"graph": "name"} | {axis_symbol(axis): f"{axis}_label" for axis in study.axes}
    axes["T"] = "horizon"  # As numbers, to be sorted.
    rows = [
        {
            "axis": axis,
            "value": str(value),
            "instances": len(group),
            "proved": group["proved"].sum(),
            "of them 0": (group["proved"] & (group["best"] == 0)).sum(),
            "open": (~group["proved"]).sum(),
            "worst gap": group["gap"].max(skipna=False),
            "with a crash": group["crashed"].notna().sum(),
        }
        for axis, column in axes.items()
        for value, group in grid.groupby(column, sort=column == "horizon")
    ]
    return Table(pd.DataFrame(rows), {"worst gap": percent})


def draw_hardness(study: Comparison) -> Figure:
    """A map of the grid for each graph, with a cell for each instance.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.draw_hardness(study).axes[0].get_title()
        'Harbour patrol'
    """
    grid = study.instances.assign(work=proof_efforts(study, "work").min(axis=1))
    works = grid["work"].dropna()
    least = min(works, default=1)
    scale = LogNorm(least, max([*works, 10 * least]))
    settings = grid.groupby(["name", "horizon"]).size().max()
    height = 0.7 + 0.15 * settings
    figure, axes = panels(len(study.problems), height, across=2, extra=max(0.2, 2.2 - height))
    down = [axis for axis in study.axes if axis != "horizon"]
    for ax, name in zip(axes, study.problems, strict=True):
        _draw_cells(ax, grid[grid["name"] == name], scale, down)
        ax.set_title(graph_label(study, name))
    if len(works):
        shrink = min(1, 2.5 / figure.get_figheight())
        key = ScalarMappable(scale, _COLOURS)
        figure.colorbar(key, ax=axes, label="least work of any proof", shrink=shrink, pad=0.02)
    entries: list[tuple[object, str]] = [(Patch(color=_COLOURS(0.5)), "proved")]
    if not grid["proved"].all():
        entries.append((Patch(color=_OPEN_COLOUR), "open, with its gap in %"))
    if grid["crashed"].notna().any():
        entries.append((_CRASH, "a run crashed"))
    legend_below(figure, entries)
    return figure


def _draw_cells(ax: Axes, grid: pd.DataFrame, scale: LogNorm, down: list[str]) -> None:
    """A column for each horizon, and a row for each setting of the axes in `down`."""
    horizons = np.unique(grid["horizon"])
    cells = grid.assign(
        row=grid.groupby("horizon").cumcount(), column=horizons.searchsorted(grid["horizon"])
    )
    works = cells.pivot(index="row", columns="column", values="work")
    edges = [np.arange(size + 1) - 0.5 for size in reversed(works.shape)]
    ax.pcolormesh(*edges, works, cmap=_COLOURS, norm=scale, edgecolor="white", lw=0.4)
    left_open = cells[~cells["proved"] & cells["gap"].notna()]
    for column, row, gap in zip(
        left_open["column"], left_open["row"], left_open["gap"], strict=True
    ):
        text = str(ceil(100 * gap)) if gap <= 0.99 else ">99"
        ax.text(column, row, text, ha="center", va="center_baseline", size=5.5)
    crashed = cells[cells["crashed"].notna()]
    ax.plot(crashed["column"] + 0.3, crashed["row"], "x", color=RED, markersize=4)

    firsts = cells[cells["column"] == 0]
    settings = firsts[[f"{axis}_label" for axis in down]].agg(", ".join, axis=1)
    ax.set_yticks(firsts["row"], [label(text, 20) for text in settings], size=7)
    every = ceil(len(horizons) / _MOST_TICKS)
    ax.set_xticks(range(0, len(horizons), every), horizons[::every], size=7)
    ax.set(xlabel="horizon T", ylabel=", ".join(down), ylim=(len(works) - 0.5, -0.5))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
