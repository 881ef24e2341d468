"""One look for each solver and each graph, in every figure."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...experiment import COLOURS, crash_note, label, legend_below
from ..search import Solver
from ._comparison import Comparison

EFFORT_WORDS = {"seconds": "time", "work": "work"}
# Lengths of ink and of space. They differ in period, so a curve shows through another's gaps.
_DASHES = [(), (4, 1.5), (1, 1.2), (6, 1.5, 1, 1.5), (2, 3), (9, 2), (4, 1, 1, 1, 1, 1), (1, 3.5)]
_DASHES += [(7, 1.5, 3, 1.5), (1, 1, 1, 4), (5, 5)]
_MARKERS = "os^Dvx"


def graph_label(study: Comparison, name: str) -> str:
    """A graph's title, fit for a figure."""
    return label(study.graph_title(name))


def colours_of(study: Comparison, names: Iterable[str]) -> dict[str, str]:
    """A colour for each name: the one that the study fixes, or else a spare one."""
    fixed = {name: study.COLOURS.get(name) for name in names}
    free = [colour for colour in COLOURS[:7] if colour not in fixed.values()]
    spare = cycle(sorted(free, key=lambda colour: colour in study.COLOURS.values()))
    return {name: colour or next(spare) for name, colour in fixed.items()}


def solver_lines(study: Comparison) -> dict[str, dict[str, Any]]:
    """Line styles by solver. Each has its own dashes, so that the curves can be read in grey.

    Solvers that differ only in their order share a colour.
    """
    solvers = study.config.solvers
    colours = colours_of(study, map(_family, solvers))
    return {
        solver.name: {"color": colours[_family(solver)], "linestyle": (0, dash) if dash else "-"}
        for solver, dash in zip(solvers, cycle(_DASHES), strict=False)
    }


def with_legend(figure: Figure, study: Comparison, names: Sequence[str] | None = None) -> Figure:
    """The figure, with the lines of these solvers, or of all, named below it."""
    lines = solver_lines(study)
    crashes = {n: sum(runs.crashed.sum() for runs in study.by_seed[n]) for n in names or lines}
    legend_below(
        figure, ((Line2D([], [], **lines[n]), label(n) + crash_note(crashes[n])) for n in crashes)
    )
    return figure


def graph_marks(study: Comparison) -> dict[str, dict[str, Any]]:
    """Marker styles by family. Six shapes and seven colours repeat only after 42 graphs."""
    styles = zip(
        study.instances["family"].unique(), cycle(COLOURS[:7]), cycle(_MARKERS), strict=False
    )
    return {name: {"color": colour, "marker": marker} for name, colour, marker in styles}


def _family(solver: Solver) -> str:
    return solver.bound or (solver.name if solver.options or not solver.method else solver.method)
