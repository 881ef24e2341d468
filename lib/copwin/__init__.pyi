from . import games as games
from . import graphs as graphs
from . import pathology as pathology
from . import plans as plans
from . import problem as problem
from . import search as search
from . import study as study
from . import verify as verify
from ._errors import InputError
from .graphs import load_graph
from .problem import Problem, read_problem, score
from .search import Result, bounds, solve, verify_proof
from .study import load_results

__version__: str
__all__ = [
    "InputError",
    "Problem",
    "Result",
    "bounds",
    "load_graph",
    "load_results",
    "read_problem",
    "score",
    "solve",
    "verify_proof",
]
