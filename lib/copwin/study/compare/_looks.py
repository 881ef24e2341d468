"""One look for each solver and each graph, in every figure."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

from ...experiment import COLOURS, label
from ..search import Solver
from ._comparison import Comparison

_ORDER_LINES = {"index": "-", "td": "--"}
_MARKERS = "os^Dvx"


def graph_label(study: Comparison, name: str) -> str:
    """A graph's title, fit for a figure."""
    return label(study.graph_title(name))


def colours_of(study: Comparison, names: Iterable[str]) -> dict[str, str]:
    """A colour for each name: the one that the study fixes, or else a spare one."""
    spare = cycle([colour for colour in COLOURS[:7] if colour not in study.COLOURS.values()])
    return {name: study.COLOURS.get(name) or next(spare) for name in dict.fromkeys(names)}


def solver_lines(study: Comparison) -> dict[str, dict[str, Any]]:
    """Line styles by solver. Solvers that differ only in their order differ only in dashes."""
    solvers = study.config.solvers
    colours = colours_of(study, map(_family, solvers))
    orders = {solver.name: solver.options.get("order", "index") for solver in solvers}
    spare = cycle([":", "-."])
    dashes = {key: _ORDER_LINES.get(key) or next(spare) for key in dict.fromkeys(orders.values())}
    return {
        s.name: {"color": colours[_family(s)], "linestyle": dashes[orders[s.name]]} for s in solvers
    }


def graph_marks(study: Comparison) -> dict[str, dict[str, Any]]:
    """Marker styles by graph. Six shapes and seven colours repeat only after 42 graphs."""
    styles = zip(study.problems, cycle(COLOURS[:7]), cycle(_MARKERS), strict=False)
    return {name: {"color": colour, "marker": marker} for name, colour, marker in styles}


def _family(solver: Solver) -> str:
    others = [str(value) for key, value in solver.options.items() if key not in ("bound", "order")]
    return " ".join([str(solver.options.get("bound", solver.method)), *others])
