"""Two solvers' values against each other, with a point for each instance."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ...experiment import GREY, crash_note, label, legend_below, notice, panels, with_data
from ._comparison import Comparison
from ._duels import tally
from ._looks import graph_label, graph_marks
from ._pairs import Pair

_HOLLOW: dict[str, Any] = {"linestyle": "", "ms": 3.4, "fillstyle": "none", "mew": 0.7}


def draw_duels(
    study: Comparison,
    duels: Mapping[str, pd.DataFrame],
    first: str,
    second: str,
    span: tuple[float, float] = (-0.02, 1.02),
) -> Figure:
    """A scatterplot of values for each duel, under its title, between the solvers so named."""
    data = pd.concat(duels, names=["panel", "instance"]).reset_index()
    data.insert(2, "family", data["instance"].map(study.instances["family"]))
    first, second = label(first), label(second)
    height = min(4.0, 5.6 / len(duels))
    figure, axes = panels(len(duels), height=height, extra=0.85, sharey=True)
    marks, dots = graph_marks(study), {}
    for ax, (title, duel) in zip(axes, duels.items(), strict=True):
        ax.axline((0, 0), slope=1, color=GREY, linewidth=0.7, zorder=0)
        for name, mark in marks.items():
            own = duel[study.instances["family"].loc[duel.index] == name]
            (dots[name],) = ax.plot(own["first"], own["second"], **mark, **_HOLLOW)
            if "first least" in own:
                bar = {"color": mark["color"], "linewidth": 0.7}
                ax.hlines(own["second"], own["first least"], own["first most"], **bar)
                ax.vlines(own["first"], own["second least"], own["second most"], **bar)
        counts = tally(duel)
        score = "wins {wins}, ties {ties}, loses {losses}".format(**counts)
        crashed = int(duel["crashed"].sum()) if "crashed" in duel else counts["crashed"]
        heading = f"{title}{crash_note(crashed)}\n{first}"
        ax.set_title(heading + ("\n" if len(first) > 8 else " ") + score, size=8.5)
        ax.set(xlim=span, ylim=span, xlabel=f"value, {first}")
        corner = {"ha": "right", "color": GREY, "size": 8, "style": "italic"}
        ax.text(0.98, 0.02, f"{first} ahead", corner, transform=ax.transAxes)
    axes[0].set_ylabel(f"value, {second}")
    legend_below(figure, [(dot, graph_label(study, name)) for name, dot in dots.items()])
    return with_data(figure, data)


def draw_pair(study: Comparison, pair: Pair) -> Figure:
    """A pair's values at equal budget: a point for each instance, and bars that span the seeds.

    Args:
        study: What `read_comparison` returns.
        pair: From `pairs` or `pair_of`.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.draw_pair(study, compare.pair_of(study, "sweep", "dmean")).axes[0].get_title()
        'At equal work\\nsweep wins 0, ties 3, loses 0'
    """
    values = pd.concat(pair.values).filter(regex="least|most")
    if values.empty:
        return notice("There is no instance that both solvers take.")
    low, high = values.to_numpy(float).min(), values.to_numpy(float).max()
    margin = 0.04 * ((high - low) or 1)
    duels = {f"At {pair.budget_title(budget)}": duel for budget, duel in pair.values.items()}
    return draw_duels(study, duels, pair.first, pair.second, (low - margin, high + margin))
