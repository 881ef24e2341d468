"""The search problem in plain NumPy: how it is posed, and what a plan is worth."""

from ._classic import Classic as Classic
from ._file import build_problem, read_problem
from ._file import referenced_files as referenced_files
from ._plan import Step, score, steps
from ._plan import plan_indices as plan_indices
from ._problem import Problem

__all__ = ["Problem", "Step", "build_problem", "read_problem", "score", "steps"]
