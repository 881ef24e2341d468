"""What the sweep's arrays take, so that it can stay under a limit."""

import numpy as np

from ...problem import Classic
from .._kernels._lanes import LANES, LINE_BYTES
from .._kernels._rows import REACH_CACHE_BYTES
from .._meter import BYTES_PER_GB
from ._plans import LINEAGE_BYTES
from ._rivals import SKETCH_BYTES

# The rest is left for Python, its libraries and the problem itself.
_USABLE_SHARE = 0.8


def usable_bytes(gigabytes: float) -> float:
    return _USABLE_SHARE * gigabytes * BYTES_PER_GB


def scratch_bytes(problem: Classic) -> int:
    """One thread's arrays, without those for cuts."""
    size, entries = problem.size, problem.moves.nnz + problem.motion.nnz
    reach = min(REACH_CACHE_BYTES, 4 * size * (size + 2 * problem.horizon))
    return (2 * problem.horizon + 8) * size * LINE_BYTES + 2 * reach + 48 * entries


def cut_bytes(problem: Classic) -> int:
    """One thread's arrays for cuts, and the windows'."""
    return 7 * (problem.horizon + 1) * problem.size * LINE_BYTES


def state_bytes(problem: Classic, marked_steps: int, threads: int) -> int:
    """One state, with its parent and the copies made on the way to the next layer."""
    size, widest = problem.size + LANES, int(np.diff(problem.moves.indptr).max())
    masses, marks, moves = 3 * 8 * size, 2 * marked_steps * size, 12 * 8 * widest
    return masses + marks + moves + LINEAGE_BYTES * problem.horizon + 2 * SKETCH_BYTES * threads
