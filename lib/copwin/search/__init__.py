"""The Optimal Search Path problem: plan the best searches for an unseen, moving target."""

from ..problem import Problem, Step, build_problem, read_problem, score, steps
from ._bounds._admissibility import Counterexample, check_bound
from ._bounds._registry import BOUNDS, ORDERS, bounds
from ._bounds._visible_target import copwin_table
from ._extensions import is_extension as is_extension
from ._extensions import load_extension
from ._extensions import read_extension as read_extension
from ._foreign import function_method as function_method
from ._foreign import program_files as program_files
from ._foreign import program_method as program_method
from ._foreign import write_json as write_json
from ._method import Method as Method
from ._milp import write_mps
from ._registry import METHODS as METHODS
from ._result import Incumbent, Progress, Result
from ._solve import check_settings as check_settings
from ._solve import solve, warm_up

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
    "write_mps",
]
