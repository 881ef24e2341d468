"""The study's figures. Each adapts to any number of graphs and variants."""

from collections.abc import Iterator
from itertools import cycle
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullFormatter, ScalarFormatter

from ..._shown_once import ShownOnce
from ...experiment import COLOURS, TEXT_WIDTH, panels, plain, with_data
from ._results import GamesResults, cop_number_labels, rounds_label

_MARKERS = "os^Dv<>"


def _styles(names: pd.Series) -> dict[str, dict[str, Any]]:
    """Hollow markers of different shapes keep curves that coincide visible."""
    looks = zip(names.unique(), cycle(COLOURS), cycle(_MARKERS))
    return {
        name: {"color": colour, "marker": marker, "markerfacecolor": "none", "markeredgewidth": 0.8}
        for name, colour, marker in looks
    }


def _legend(figure: Figure, styles: dict[str, dict[str, Any]]) -> None:
    handles = [Line2D([], [], **style) for style in styles.values()]
    columns = ceil(len(styles) / ceil(len(styles) / 4))
    figure.legend(handles, list(map(plain, styles)), loc="outside upper center", ncols=columns)


def _by_group(table: pd.DataFrame, key: str) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """A titled panel of probabilities for each value of `key`, with its rows that have results."""
    groups = list(table.groupby(key, sort=False))
    figure, axes = panels(len(groups), height=2, extra=0.9, sharey=True, wide=True)
    drawn = []
    for ax, (name, group) in zip(axes, groups, strict=True):
        ax.set(title=_title(name, group), ylim=(-0.03, 1.03))
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        ax.grid(axis="y")
        drawn.append((ax, group[group["note"].isna()]))
    return figure, drawn


def _title(name: object, group: pd.DataFrame) -> str:
    missing = group["note"].notna().sum()
    return plain(name) + (f" ({missing} missing)" if missing else "")


def capture_figure(data: GamesResults) -> Figure:
    """The probability of capture against rounds, with the limit at the right of each panel.

    Args:
        data: What `load_games` returns.

    Example:
        >>> from copwin.study import Results, games
        >>> data = games.load_games(Results("results"))
        >>> games.capture_figure(data).get_supylabel()
        'probability of capture'
    """
    styles = _styles(data.curves["variant"])
    figure, groups = _by_group(data.curves, "graph")
    for ax, runs in groups:
        if runs.empty:
            continue
        last = len(runs["curve"].iloc[0]) - 1
        step = min(len(runs), ceil(last / 3))
        for i, run in enumerate(runs.to_dict("records")):
            style = styles[run["variant"]]
            ax.plot(run["curve"], markevery=(i % step, step), linewidth=1.1, **style)
            ax.plot(1.15 * last, run["limit"], **style)
        ticks = [tick for tick in ax.get_xticks() if 0 <= tick <= last]
        ax.set_xticks([*ticks, 1.15 * last], [*map(rounds_label, ticks), rounds_label(np.inf)])
        ax.axvline(1.075 * last, color="0.8", linewidth=0.6)
    figure.supxlabel("rounds")
    figure.supylabel("probability of capture")
    _legend(figure, styles)
    return with_data(figure, _capture_points(data.curves))


def _capture_points(curves: pd.DataFrame) -> pd.DataFrame:
    """A row for each round of each curve and for its limit, which is all that a crash leaves."""
    rows = [
        (run["graph"], run["variant"], rounds, chance, run["note"])
        for run in curves.to_dict("records")
        for rounds, chance in [
            *enumerate(run["curve"] if pd.isna(run["note"]) else ()),
            (np.inf, run["limit"]),
        ]
    ]
    return pd.DataFrame(rows, columns=["graph", "variant", "rounds", "probability", "note"])


def _cells(numbers: pd.DataFrame, column: str) -> pd.DataFrame:
    return numbers.pivot(index="probability", columns="rounds", values=column)


def cop_number_figure(data: GamesResults) -> Figure:
    """A grid of (p, n)-cop numbers for each graph (row) and variant (column).

    Args:
        data: What `load_games` returns.

    Example:
        >>> from copwin.study import Results, games
        >>> data = games.load_games(Results("results"))
        >>> games.cop_number_figure(data).get_supxlabel()
        'rounds $n$'
    """
    numbers = data.cop_numbers.assign(
        label=cop_number_labels(data.cop_numbers),
        shade=data.cop_numbers["cops"].fillna(data.cop_numbers["tried"] + 1).astype(float),
    )
    graphs, variants = numbers["graph"].unique(), numbers["variant"].unique()
    height = 0.8 + len(graphs) * (0.25 + 0.24 * numbers["probability"].nunique())
    figure, grid = plt.subplots(
        len(graphs),
        len(variants),
        figsize=(TEXT_WIDTH, height),
        FigureClass=ShownOnce,
        sharex=True,
        sharey=True,
        squeeze=False,
    )
    darkest = numbers["shade"].fillna(1).max() + 1
    for ax, (_, panel) in zip(
        grid.flat, numbers.groupby(["graph", "variant"], sort=False), strict=True
    ):
        shades, labels = _cells(panel, "shade"), _cells(panel, "label")
        ax.pcolormesh(shades, cmap="Blues", vmin=0.5, vmax=darkest, edgecolors="white", linewidth=1)
        for (row, column), label in np.ndenumerate(labels):
            ink = "white" if shades.iloc[row, column] > 0.62 * darkest else "black"
            ax.text(column + 0.5, row + 0.5, label, ha="center", va="center", color=ink, size=8)
        ax.set_xticks(
            np.arange(labels.shape[1]) + 0.5, [rounds_label(float(n)) for n in labels.columns]
        )
        ax.set_yticks(np.arange(len(labels)) + 0.5, [f"{p:g}" for p in labels.index])
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
    for ax, variant in zip(grid[0], variants, strict=True):
        ax.set_title(plain(variant))
    for ax, graph in zip(grid[:, -1], graphs, strict=True):
        ax.yaxis.set_label_position("right")
        ax.set_ylabel(plain(graph), rotation=0, ha="left", va="center")
    figure.supxlabel("rounds $n$")
    figure.supylabel("probability of capture $p$")
    return with_data(figure, data.cop_numbers)


def _families(data: GamesResults) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, family in data.randomness.groupby("family", sort=False):
        yield _title(name, family), family[family["note"].isna()].sort_values("vertices")


def randomness_figure(data: GamesResults) -> Figure:
    """The cost of randomness against the number of vertices, by family.

    Args:
        data: What `load_games` returns.

    Example:
        >>> from copwin.study import Results, games
        >>> data = games.load_games(Results("results"))
        >>> games.randomness_figure(data).axes[0].get_xlabel()
        'vertices'
    """
    figure, ax = plt.subplots(figsize=(TEXT_WIDTH, 3.4), FigureClass=ShownOnce)
    styles = _styles(data.randomness["family"]).values()
    lines, names = [], []
    for (name, family), style in zip(_families(data), styles, strict=True):
        lines += ax.plot(family["vertices"].astype(float), family["cost"].astype(float), **style)
        names.append(name)
    ax.set(xlabel="vertices", ylabel="cost of randomness")
    if data.randomness["note"].isna().any():
        ax.set_xscale("log", base=2)
        ax.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    ax.grid(axis="y")
    figure.legend(lines, names, loc="outside right upper")
    return with_data(figure, data.randomness)


def seeing_figure(data: GamesResults) -> Figure:
    """The chance of finding a visible target and a hidden one, against the horizon.

    Args:
        data: What `load_games` returns.

    Example:
        >>> from copwin.study import Results, games
        >>> data = games.load_games(Results("results"))
        >>> games.seeing_figure(data).get_supylabel()
        'probability of detection'
    """
    styles = _styles(pd.Series(["visible target: the game", "hidden target: the best search"]))
    visible, hidden = styles.values()
    figure, groups = _by_group(data.seeing.sort_values("horizon", kind="stable"), "problem")
    for ax, runs in groups:
        horizon, seen, found, bound = (
            runs[column].astype(float) for column in ("horizon", "visible", "hidden", "upper_bound")
        )
        ax.plot(horizon, seen, **visible)
        ax.plot(horizon, found, **hidden)
        ax.fill_between(horizon, found, bound, color=hidden["color"], alpha=0.2, linewidth=0)
    figure.supxlabel("searches")
    figure.supylabel("probability of detection")
    _legend(figure, styles)
    return with_data(figure, data.seeing)
