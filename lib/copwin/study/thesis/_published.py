"""What the thesis published, and which of our graphs stand for its six.

published.csv holds the numbers of Table 4.7 in F. Simard, Jeux de policiers et voleurs : modèles
et applications, M.Sc. thesis, Université Laval, 2016. The thesis gives no sizes, starts or priors.
"""

from collections.abc import Hashable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...problem import Problem, build_problem

HORIZON = 17
MOST_BACKTRACKS = 11_603
"""The largest count in the table: the scale at which the thesis compared its bounds."""
ROUNDING = 0.0005
"""The table has three decimals."""
BOUNDS = ("dmean", "copwin")
MEASURES = ("value", "seconds", "backtracks")
RECOVERED = "recovered"


class ThesisGraph(NamedTuple):
    """Our reading of one of the thesis's graphs, and how sure it is."""

    symbol: str
    standing: str
    graph: str
    start: Hashable
    target: Hashable


THESIS_GRAPHS = (
    ThesisGraph("G*", RECOVERED, "king:11x11", 0, 60),
    ThesisGraph("G+", "assumed", "grid:11x11", 0, 60),
    ThesisGraph("GH", "assumed", "hex:7x7", 0, 54),
    ThesisGraph("GV", "assumed", "hex-spokes:7x7", 0, 54),
    ThesisGraph("GT", "assumed", "tube", "Richmond", "Baker Street"),
    ThesisGraph("GL", "stand-in", "tunnels", 0, 5),
)


def identify(problem: Problem) -> ThesisGraph | None:
    """The thesis's graph with this problem's moves, start and prior, however they were written.

    The vertices must come in the same order too, since depth-first search follows it.
    """
    for candidate in THESIS_GRAPHS:
        known = _problem_on(candidate)
        if (
            problem.moves.shape == known.moves.shape
            and np.array_equal(problem.moves.toarray(), known.moves.toarray())
            and problem.starts == known.starts
            and np.array_equal(problem.prior, known.prior)
        ):
            return candidate
    return None


def published_table() -> pd.DataFrame:
    """Table 4.7: a row for each symbol, pod and rho, and a column such as `dmean_value`."""
    table = pd.read_csv(Path(__file__).with_name("published.csv"))
    counts = table.select_dtypes("integer").columns
    return table.astype(dict.fromkeys(counts, "Int64")).assign(horizon=HORIZON)


@cache
def _problem_on(known: ThesisGraph) -> Problem:
    place = {"graph": known.graph, "start": known.start, "prior": {known.target: 1}}
    return build_problem(place | {"pod": 1, "motion": {"stay": 1}, "horizon": HORIZON})
