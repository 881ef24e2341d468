from . import games, graphs, pathology, plans, problem, search, study
from ._errors import InputError
from .graphs import load_graph
from .problem import Problem, read_problem, score
from .search import Result, bounds, solve
from .study import load_results

__all__ = [
    "InputError",
    "Problem",
    "Result",
    "bounds",
    "games",
    "graphs",
    "load_graph",
    "load_results",
    "pathology",
    "plans",
    "problem",
    "read_problem",
    "score",
    "search",
    "solve",
    "study",
]
