"""Every built-in solver, by the name that `method` takes."""

from ._auto import AUTO
from ._baselines import GREEDY, RANDOM
from ._branch import BRANCH
from ._dfs import DEPTH_FIRST
from ._improve import IMPROVE
from ._method import Method
from ._milp import MILP
from ._sweep import SWEEP

METHODS: dict[str, Method] = {
    "auto": AUTO,
    "sweep": SWEEP,
    "branch": BRANCH,
    "dfs": DEPTH_FIRST,
    "milp": MILP,
    "improve": IMPROVE,
    "greedy": GREEDY,
    "random": RANDOM,
}
