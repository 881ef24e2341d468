"""What the sweep's arrays take, so that it can stay under a limit."""

import numpy as np

from ...problem import Classic
from .._kernels._lanes import LANES, LINE_BYTES
from .._kernels._rows import REACH_CACHE_BYTES
from .._meter import BYTES_PER_GB
from ._counted import LEVELS
from ._plans import LINEAGE_BYTES
from ._rivals import MOST_SLOTS, SLOT_BYTES

# The rest is left for Python, its libraries and the problem itself.
_USABLE_SHARE = 0.8
_MOST_POOL_BYTES = 2**26


def usable_bytes(gigabytes: float) -> float:
    return _USABLE_SHARE * gigabytes * BYTES_PER_GB


def scratch_bytes(problem: Classic) -> int:
    """One thread's arrays, without its pool and those for cuts."""
    entries = problem.moves.nnz + problem.motion.nnz
    return (problem.horizon + 2) * problem.size * (3 * LINE_BYTES + 16) + 48 * entries


def pool_size(problem: Classic, most_bytes: float) -> tuple[int, int]:
    """How many slots and how many gains a pool may have."""
    most_bytes = min(most_bytes, _MOST_POOL_BYTES)
    slots = int(min(MOST_SLOTS, most_bytes / 8 / SLOT_BYTES))
    return slots, int(min(most_bytes * 7 / 64, slots * problem.horizon * problem.size))


def cut_bytes(problem: Classic) -> int:
    """One thread's arrays for cuts, and the windows'."""
    size, horizon = problem.size, problem.horizon
    reach = min(REACH_CACHE_BYTES, 4 * size * (size + 2 * horizon))
    return (LEVELS + 4) * (horizon + 5) * size * LINE_BYTES + 2 * reach


def state_bytes(problem: Classic, cut_steps: int) -> int:
    """One state, with its parent and the copies made on the way to the next layer."""
    size, widest = problem.size + LANES, int(np.diff(problem.moves.indptr).max())
    masses, meetings, moves = 3 * 8 * size, 2 * cut_steps * size, 12 * 8 * widest
    return masses + meetings + moves + LINEAGE_BYTES * problem.horizon
