"""The Optimal Search Path problem: plan the best searches for an unseen, moving target."""

from ._admissibility import Counterexample, check_bound
from ._bounds import BOUNDS, ORDERS
from ._extensions import load_extension
from ._plan import Step, score, steps
from ._problem import Problem
from ._problem_file import build_problem, read_problem
from ._result import Incumbent, Progress, Result
from ._solve import bounds, solve, warm_up
from ._tables import copwin_table

__all__ = [
    "BOUNDS",
    "ORDERS",
    "Counterexample",
    "Incumbent",
    "Problem",
    "Progress",
    "Result",
    "Step",
    "bounds",
    "build_problem",
    "check_bound",
    "copwin_table",
    "load_extension",
    "read_problem",
    "score",
    "solve",
    "steps",
    "warm_up",
]
