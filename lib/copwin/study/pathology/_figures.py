"""The paper's figures, for any grid. A ratio that rests on too few errors is marked, not drawn."""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from ..._shown_once import ShownOnce
from ...experiment import COLOURS, TEXT_WIDTH, panels, with_data
from ._growth import fit_laws
from ._results import Study

_PATHOLOGY = "degree of pathology $p$"
_GRANULARITY = "granularity $g$"
_BRANCHING = "branching $b$"
_UNUSABLE = "too few errors, or crashed"
_COLOUR_LIMIT = 4
_DETAIL = 1.4
_MARKERS = "osDvP*X<>"
_SHARED: dict[str, Any] = {"sharex": True, "sharey": True, "extra": 0.8, "wide": True}
_CURVES = {
    "manhattan": ("8-puzzle, Manhattan", COLOURS[0], "o", "-"),
    "noisy": ("8-puzzle, noisy distance", COLOURS[2], "s", "-."),
    "model": ("tree model", COLOURS[1], "D", ":"),
}


def plot_independent(study: Study) -> Figure:
    """Figure 1: the pathology of independent trees over granularity, a line for each branching.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> pathology.plot_independent(study).axes[0].get_xlabel()
        'granularity $g$'
    """
    cells = study.independent
    ratios = cells["pathology"].where(cells["reliable"])
    near_one = cells[ratios.between(1 / _DETAIL, _DETAIL)]
    detail = near_one["granularity"].nunique() > 1 and ratios.max() > 2 * _DETAIL
    figure, grid = plt.subplots(
        1, 1 + detail, squeeze=False, figsize=(TEXT_WIDTH, 3.2), FigureClass=ShownOnce
    )
    groups = cells.groupby("branching")
    spacing = None if cells["granularity"].nunique() <= 20 else 0.15
    for ax in grid.flat:
        for (b, rows), look in zip(groups, _looks(len(groups)), strict=True):
            g = rows["granularity"]
            ax.plot(g, ratios[rows.index], lw=1.1, ms=3, markevery=spacing, label=str(b), **look)
        ax.axhline(1, color="0.4", lw=0.8, ls="--", zorder=1)
        ax.set_xlabel(_GRANULARITY)
        ax.grid()
    whole = grid[0, 0]
    _log_axis(whole.xaxis, cells["granularity"], ticks=8)
    _log_axis(whole.yaxis, [1, *ratios])
    whole.set_ylabel(_PATHOLOGY)
    if detail:
        whole.set_title("(a) all values")
        _log_axis(grid[0, 1].xaxis, near_one["granularity"], ticks=8)
        bottom = min(1, near_one["pathology"].min()) - 0.03
        grid[0, 1].set(title="(b) near $p = 1$", ylim=(bottom, _DETAIL))
    figure.legend(
        *whole.get_legend_handles_labels(),
        title=_BRANCHING,
        loc="outside right upper",
        reverse=True,
        ncols=math.ceil(len(groups) / 14),
    )
    return with_data(figure, cells)


def plot_dependent(study: Study) -> Figure:
    """Figure 2: pathology over branching and granularity, a panel for each similarity.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> pathology.plot_dependent(study).get_supxlabel()
        'branching $b$'
    """
    groups = study.dependent.groupby("similarity")
    figure, axes = panels(len(groups), 2.1, across=3 if len(groups) <= 6 else 4, **_SHARED)
    colours = plt.get_cmap("RdBu_r").with_extremes(bad="0.6")
    norm = LogNorm(1 / _COLOUR_LIMIT, _COLOUR_LIMIT)
    for ax, (similarity, rows) in zip(axes, groups, strict=True):
        usable = rows.assign(pathology=rows["pathology"].where(rows["reliable"]))
        ratios = usable.pivot(index="granularity", columns="branching", values="pathology")
        shown = ratios.clip(lower=0.5 / _COLOUR_LIMIT)  # a logarithm cannot show 0
        image = ax.imshow(
            shown, cmap=colours, norm=norm, origin="lower", aspect="auto", interpolation="none"
        )
        _category_axis(ax.xaxis, list(ratios.columns))
        _category_axis(ax.yaxis, list(ratios.index))
        ax.set_title(f"$s$ = {similarity:g}")
        ax.spines[:].set_visible(False)
        if ratios.shape[0] <= 12 and ratios.shape[1] <= 5:
            _write_values(ax, ratios)
        else:  # In print, red and blue are the same grey.
            ax.plot(*np.nonzero(ratios.to_numpy().T > 1), "wo", ms=2, mec="k", mew=0.3)
    bar = figure.colorbar(image, ax=axes, extend="both", label=_PATHOLOGY, aspect=30, pad=0.02)
    bar.set_ticks([0.25, 0.5, 1, 2, 4], labels=["1/4", "1/2", "1", "2", "4"])
    bar.minorticks_off()
    figure.supxlabel(_BRANCHING)
    figure.supylabel(_GRANULARITY)
    if not study.dependent["reliable"].all():
        figure.legend(handles=[Patch(color="0.6", label=_UNUSABLE)], loc="outside upper right")
    return with_data(figure, study.dependent)


def _write_values(ax: Axes, ratios: pd.DataFrame) -> None:
    for (row, column), ratio in np.ndenumerate(ratios.to_numpy()):
        if not np.isnan(ratio):
            colour = "black" if 0.42 < ratio < 2.4 else "white"
            text = f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}"
            ax.text(column, row, text, ha="center", va="center", size=7, color=colour)


def plot_thresholds(study: Study) -> Figure:
    """Figure 3b: the threshold over branching, and beside it two laws for its growth.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> pathology.plot_thresholds(study).axes[0].get_xlabel()
        'branching $b$'
    """
    table = study.thresholds[~study.thresholds["crashed"]]
    table = table.astype({"threshold": float, "limit": float})
    laws = fit_laws(table)
    figure, axes = panels(2 if laws else 1, 3.0, extra=0.8, wide=True, sharey=True)
    heights = table["threshold"].fillna(table["limit"])

    groups = table.groupby("similarity")
    for (similarity, rows), look in zip(groups, _looks(len(groups)), strict=True):
        axes[0].plot(rows["branching"], rows["threshold"], label=f"{similarity:g}", **look)
        missed = rows[rows["threshold"].isna()]
        axes[0].plot(missed["branching"], missed["limit"], "^", c=look["c"], mfc="none", ms=6)
    if table["threshold"].isna().any():
        axes[0].plot([], [], "^", c="0.3", mfc="none", ms=6, label="not found\nup to here")
    axes[0].set(ylabel="threshold granularity $g^*$", title="(a) by similarity")
    figure.legend(
        *axes[0].get_legend_handles_labels(), title="similarity $s$", loc="outside right upper"
    )

    if laws:
        exponential, power = laws
        exact = table[table["similarity"] == 0].dropna(subset="threshold")
        b = np.linspace(exact["branching"].min(), exact["branching"].max())
        labels = (
            rf"${exponential.scale:.2f} \cdot {math.exp(exponential.rate):.2f}^b$",
            rf"${power.scale:.2f}\,b^{{{power.rate:.1f}}}$",
        )
        axes[1].plot(b, exponential(b), "--", c=COLOURS[1], label=labels[0])
        axes[1].plot(b, power(b), c=COLOURS[0], label=labels[1])
        axes[1].plot(exact["branching"], exact["threshold"], "o", c="black", label="exact")
        axes[1].set_title("(b) growth in independent trees")
        axes[1].legend(loc="lower right", handlelength=1.6, borderaxespad=0.1)
    for ax in axes:
        _log_axis(ax.yaxis, heights)
        ax.set(xlabel=_BRANCHING, xticks=_at_most(10, sorted(set(table["branching"]))))
        ax.grid()
    drawn = study.thresholds
    if laws:
        fits = {"exponential_fit": exponential, "power_fit": power}
        on_curves = {name: law(exact["branching"]) for name, law in fits.items()}
        drawn = drawn.join(pd.DataFrame(on_curves, exact.index))
    return with_data(figure, drawn)


def plot_puzzles(study: Study) -> Figure:
    """Figure 4: the 8-puzzle beside the model, a panel for each branching group.

    A line is the mean of a group's variants, and its band their range. With one variant the band
    is two standard errors either side.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> pathology.plot_puzzles(study).get_supxlabel()
        'granularity $g$'
    """
    table = study.puzzles.dropna(subset="granularity").astype({"granularity": float})
    groups = table.groupby("branching")
    figure, axes = panels(len(groups), 1.9, across=3 if len(groups) <= 6 else 4, **_SHARED)
    for ax, (b, group) in zip(axes, groups, strict=True):
        for heuristic, (_, *look) in _CURVES.items():
            _draw_curve(ax, group[group["heuristic"] == heuristic], *look)
        ax.axhline(1, color="0.4", lw=0.8, ls="--", zorder=1)
        moves = group["moves"].unique()
        name = moves[0] if len(moves) == 1 else f"{len(moves)} variants"
        ax.set_title(f"{name}\n$b$ = {b:.2f}", size=8)
        ax.grid()
    usable = table.loc[table["reliable"], "pathology"]
    for ax in axes:
        _log_axis(ax.xaxis, table["granularity"], ticks=5)
        _log_axis(ax.yaxis, [0.5, 2, *usable], ticks=7)

    handles = [
        Line2D([], [], c=c, marker=m, ls=ls, label=name) for name, c, m, ls in _CURVES.values()
    ]
    if not table["reliable"].all():
        handles.append(Line2D([], [], c="0.3", marker="x", ls="", label=_UNUSABLE))
    figure.legend(
        handles=handles, loc="outside upper center", ncols=len(handles), columnspacing=1.2
    )
    figure.supxlabel(_GRANULARITY)
    figure.supylabel(_PATHOLOGY)
    return with_data(figure, study.puzzles.loc[table.index])


def _draw_curve(ax: Axes, rows: pd.DataFrame, colour: str, marker: str, dashes: str) -> None:
    """A point is left out unless every variant has it: the mean of the rest would be biased."""
    by_granularity = rows.groupby("granularity")
    whole = by_granularity["reliable"].all()
    ratios = by_granularity["pathology"].agg(["mean", "min", "max"]).where(whole, axis="index")
    margin = 2 * by_granularity["pathology_se"].max() if rows["moves"].nunique() == 1 else 0
    g = ratios.index
    ax.plot(
        g, ratios["mean"], color=colour, marker=marker, ls=dashes, ms=2.5 if len(g) <= 12 else 0
    )
    ax.fill_between(
        g, ratios["min"] - margin, ratios["max"] + margin, color=colour, alpha=0.2, lw=0
    )
    missing = g[~whole]
    if len(missing):
        on_axis = ax.get_xaxis_transform()
        ax.plot(missing, [0] * len(missing), "x", c=colour, transform=on_axis, clip_on=False)


def _looks(count: int) -> list[dict[str, Any]]:
    """Shades in order, each with its own marker, so that neighbours differ in grey too."""
    shades = plt.get_cmap("viridis")(np.linspace(0, 0.88, count))
    return [{"c": c, "marker": marker} for c, marker in zip(shades, cycle(_MARKERS), strict=False)]


def _log_axis(axis: Axis, values: Iterable[float], *, ticks: int = 10) -> None:
    """A logarithmic axis over the positive values, with ticks written as plain numbers."""
    positive = [value for value in values if value > 0] or [1.0]
    low, high = min(positive) / 1.2, max(positive) * 1.2
    name = "x" if axis is axis.axes.xaxis else "y"
    axis.axes.set(**{f"{name}scale": "log", f"{name}lim": (low, high)})
    decades = 10.0 ** np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    for multiples in ([1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]):
        places = [x for x in np.outer(decades, multiples).flat if low <= x <= high]
        places = [x for x in places if x != 1.5 or name == "y"]
        if len(places) <= ticks:
            break
    axis.set_ticks(places, labels=[f"{place:,g}" for place in places])
    axis.set_minor_locator(NullLocator())


def _category_axis(axis: Axis, labels: Sequence[object]) -> None:
    places = _at_most(10, range(len(labels)))
    axis.set_ticks(places, labels=[str(labels[place]) for place in places])
    axis.set_tick_params(length=0)


def _at_most(count: int, values: Sequence[int]) -> list[int]:
    return list(values[:: max(1, math.ceil(len(values) / count))])
