from ._errors import InputError
from .graphs import load_graph
from .search import Problem, Result, bounds, read_problem, score, solve

__all__ = [
    "InputError",
    "Problem",
    "Result",
    "bounds",
    "load_graph",
    "read_problem",
    "score",
    "solve",
]
