"""What the sweep's arrays take, so that it can stay under a limit."""

import numpy as np

from ...problem import Classic
from .._kernels._lanes import LANES, LINE_BYTES, SINGLE_LANES
from .._meter import BYTES_PER_GB
from ._plans import LINEAGE_BYTES
from ._rivals import MOST_SLOTS, SLOT_BYTES

# The rest is left for Python, its libraries and the problem itself.
_USABLE_SHARE = 0.8
_MOST_POOL_BYTES = 2**26


def usable_bytes(gigabytes: float) -> float:
    return _USABLE_SHARE * gigabytes * BYTES_PER_GB


def scratch_bytes(problem: Classic) -> int:
    """One thread's arrays, without its pool and its patch."""
    step = problem.size * (6 * LINE_BYTES + 16) + 16 * problem.moves.nnz
    return (problem.horizon + 4) * step + 48 * (problem.moves.nnz + problem.motion.nnz)


def pool_size(problem: Classic, most_bytes: float) -> tuple[int, int]:
    """How many slots and how many gains a pool may have."""
    most_bytes, nodes = min(most_bytes, _MOST_POOL_BYTES), problem.horizon * problem.size
    slots = int(min(MOST_SLOTS, most_bytes / 8 / SLOT_BYTES))
    return slots, int(min(most_bytes * 7 / 32, slots * (nodes + SINGLE_LANES)))


def patch_bytes(problem: Classic) -> int:
    """One thread's arrays for cuts."""
    cells = problem.size * (2 * LINE_BYTES + 90)
    return (problem.horizon + 1) * (cells + 20 * problem.moves.nnz + 16 * problem.motion.nnz)


def state_bytes(problem: Classic, *, guided: bool) -> int:
    """One state, with its parent and the copies made on the way to the next layer."""
    size, widest = problem.size + LANES, int(np.diff(problem.moves.indptr).max())
    masses, guides, moves = 2 * 8 * size, 2 * guided * problem.horizon * size, 12 * 8 * widest
    return masses + guides + moves + LINEAGE_BYTES * problem.horizon
