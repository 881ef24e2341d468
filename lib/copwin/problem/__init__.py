"""The search problem in plain NumPy: how it is posed, and what a plan is worth."""

from ._core import Classic as Classic
from ._core import Core
from ._core import Kind as Kind
from ._core import Plan as Plan
from ._core import Searcher as Searcher
from ._core import entries_in as entries_in
from ._extensions import EXTENSIONS as EXTENSIONS
from ._file import build_problem, read_problem
from ._file import referenced_files as referenced_files
from ._holdout import Estimate, Holdout, hold_out
from ._keys import KEYS as KEYS
from ._keys import PROBLEM_KEYS as PROBLEM_KEYS
from ._keys import ProblemFile as ProblemFile
from ._plan import Step, score, steps
from ._plan import plan_paths as plan_paths
from ._plan import plan_states as plan_states
from ._problem import Problem
from ._tracks import Tracks

__all__ = [
    "Core",
    "Estimate",
    "Holdout",
    "Problem",
    "Step",
    "Tracks",
    "build_problem",
    "hold_out",
    "read_problem",
    "score",
    "steps",
]
