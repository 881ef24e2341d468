"""Two solvers' values against each other, with a point for each instance."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ...experiment import GREY, crash_note, label, legend_below, panels
from ._comparison import Comparison
from ._duels import tally
from ._looks import graph_label, graph_marks

_HOLLOW: dict[str, Any] = {"linestyle": "", "ms": 3.4, "fillstyle": "none", "mew": 0.7}


def draw_duels(
    study: Comparison, duels: Mapping[str, pd.DataFrame], first: str, second: str
) -> Figure:
    """A scatterplot of values for each duel, under its title, between the solvers so named."""
    first, second = label(first), label(second)
    figure, axes = panels(len(duels), height=5.6 / len(duels), extra=0.85, sharey=True)
    marks, dots = graph_marks(study), {}
    for ax, (title, duel) in zip(axes, duels.items(), strict=True):
        ax.axline((0, 0), slope=1, color=GREY, linewidth=0.7, zorder=0)
        for name, mark in marks.items():
            own = duel[study.instances["name"].loc[duel.index] == name]
            (dots[name],) = ax.plot(own["first"], own["second"], **mark, **_HOLLOW)
        counts = tally(duel)
        score = "wins {wins}, ties {ties}, loses {losses}".format(**counts)
        heading = f"{title}{crash_note(counts['crashed'])}\n{first}"
        ax.set_title(heading + ("\n" if len(first) > 8 else " ") + score, size=8.5)
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=f"value, {first}")
        ax.text(0.98, 0.02, f"{first} ahead", ha="right", color=GREY, size=8, style="italic")
    axes[0].set_ylabel(f"value, {second}")
    legend_below(figure, [(dot, graph_label(study, name)) for name, dot in dots.items()])
    return figure
