"""Which instances are hard: the least work of any proof, or the gap that is left open."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...experiment import RED, Table, label, legend_below, panels, with_data
from ..search import axis_symbol
from ._comparison import Comparison
from ._looks import EFFORT_WORDS, graph_label
from ._profiles import proof_efforts
from ._shortfall import percent

_OPEN_COLOUR = "#fbd9c0"
_COLOURS = ListedColormap(colormaps["Blues"](np.linspace(0.1, 1, 256)))
_MOST_ROWS = 45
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
    rows = [
        {
            "axis": axis_symbol(axis),
            "value": value,
            "instances": len(group),
            "proved": group["proved"].sum(),
            "of them 0": (group["proved"] & (group["best"] == 0)).sum(),
            "open": (~group["proved"]).sum(),
            "worst gap": group["gap"].max(skipna=False),
            "with a crash": group["crashed"].notna().sum(),
        }
        for axis in ["graph", *study.axes]
        for value, members in study.grouped(axis).items()
        for group in [grid.loc[members]]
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
    grid = study.instances.assign(effort=proof_efforts(study, unit := "work").min(axis=1))
    if (grid["proved"] & grid["effort"].isna()).any():  # Some proofs have no count of work.
        grid["effort"] = proof_efforts(study, unit := "seconds").min(axis=1)
    works = grid["effort"].dropna()
    least = min(works, default=1)
    scale = LogNorm(least, max([*works, 10 * least]))
    families = study.grouped("graph")
    height = 0.7 + 0.15 * min(_MOST_ROWS, grid.groupby(["family", "horizon"]).size().max())
    figure, axes = panels(len(families), height, across=2, extra=max(0.2, 2.2 - height))
    for ax, (name, members) in zip(axes, families.items(), strict=True):
        _draw_cells(ax, grid.loc[members], scale, _row_columns(study, grid.loc[members]))
        ax.set_title(graph_label(study, name))
    if len(works):
        shrink = min(1, 2.5 / figure.get_figheight())
        key = ScalarMappable(scale, _COLOURS)
        words = f"least {EFFORT_WORDS[unit]} of any proof" + " (s)" * (unit == "seconds")
        figure.colorbar(key, ax=axes, label=words, shrink=shrink, pad=0.02)
    entries: list[tuple[object, str]] = [(Patch(color=_COLOURS(0.5)), "proved")]
    if not grid["proved"].all():
        entries.append((Patch(color=_OPEN_COLOUR), "open, with its gap in %"))
    if grid["crashed"].notna().any():
        entries.append((_CRASH, "a run crashed"))
    legend_below(figure, entries)
    data = grid[["name", *study.axes, "proved", "effort", "gap", "crashed"]]
    return with_data(figure, data.rename(columns={"effort": f"{unit} to prove"}))


def _row_columns(study: Comparison, grid: pd.DataFrame) -> dict[str, str]:
    """What tells a family's rows apart, by column: the file, or else the axes but the horizon."""
    if study.grid[grid.index[0]].pattern:
        return {"name": "problem"}
    down = {f"{axis}_label": axis_symbol(axis) for axis in study.axes if axis != "horizon"}
    varying = {column: down[column] for column in down if grid[column].nunique() > 1}
    return varying if varying and len(down) > 2 else down


def _draw_cells(ax: Axes, grid: pd.DataFrame, scale: LogNorm, down: dict[str, str]) -> None:
    """A column for each horizon, and a row for each setting of the columns in `down`."""
    horizons = np.unique(grid["horizon"])
    turn = grid.groupby([*down, "horizon"]).cumcount()  # Two values may have one label.
    rows = grid.assign(turn=turn).groupby([*down, "turn"], sort=False).ngroup()
    cells = grid.assign(row=rows, column=horizons.searchsorted(grid["horizon"]), there=1.0)
    works, there = (
        cells.pivot(index="row", columns="column", values=v) for v in ("effort", "there")
    )
    edges = [np.arange(size + 1) - 0.5 for size in reversed(works.shape)]
    border: dict[str, Any] = {"edgecolor": "white", "lw": 0.4 * (len(works) <= _MOST_ROWS)}
    ax.pcolormesh(*edges, works, cmap=_COLOURS, norm=scale, **border)
    ax.pcolormesh(*edges, there.mask(works.notna()), cmap=ListedColormap([_OPEN_COLOUR]), **border)
    left_open = cells[~cells["proved"] & cells["gap"].notna() & (len(works) <= _MOST_ROWS)]
    for column, row, gap in zip(
        left_open["column"], left_open["row"], left_open["gap"], strict=True
    ):
        text = str(ceil(100 * gap)) if gap <= 0.99 else ">99"
        ax.text(column, row, text, ha="center", va="center_baseline", size=5.5)
    crashed = cells[cells["crashed"].notna()]
    ax.plot(crashed["column"] + 0.3, crashed["row"], "x", color=RED, markersize=4)

    firsts = cells.drop_duplicates("row")[:: ceil(len(works) / _MOST_ROWS)]
    settings = firsts[list(down)].agg(", ".join, axis=1)
    ax.set_yticks(firsts["row"], [label(text, 20) for text in settings], size=7)
    every = ceil(len(horizons) / _MOST_TICKS)
    ax.set_xticks(range(0, len(horizons), every), horizons[::every], size=7)
    ax.set(xlabel="horizon T", ylabel=", ".join(down.values()), ylim=(len(works) - 0.5, -0.5))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
