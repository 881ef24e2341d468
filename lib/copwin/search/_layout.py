"""A problem as the flat arrays that kernels read.

Vertex n, one past the last, is the origin: it leads to every vertex that a plan may begin on, so
that several starts need no special case.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ._kernel import kernel
from ._problem import Problem

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]

_REACH_CACHE_ENTRIES = 1 << 23


class Rows(NamedTuple):
    """A sparse matrix by rows. Unsigned indices spare Numba its test for negative ones."""

    start: Indices
    index: Indices  # type: ignore[assignment]
    weight: Floats


def rows_of(matrix: sparse.csr_array) -> Rows:
    return Rows(
        matrix.indptr.astype(np.uint32),
        matrix.indices.astype(np.uint32),
        matrix.data.astype(np.float64),
    )


def first_vertices(problem: Problem) -> NDArray[np.integer]:
    """The vertices that a plan may search first, in index order."""
    return np.unique(np.concatenate([problem.neighbours(start) for start in problem.starts]))


def searcher_moves(problem: Problem) -> Rows:
    """The searcher's moves, the origin's too. A move x -> y weighs `1 - M[x, y] pod[y]`."""
    moves, first = problem.moves, first_vertices(problem)
    tails = np.repeat(np.arange(len(problem.vertices)), np.diff(moves.indptr))
    seen_again = problem.motion[tails, moves.indices] * problem.pod[moves.indices]
    return Rows(
        np.append(moves.indptr, len(tails) + len(first)).astype(np.uint32),
        np.append(moves.indices, first).astype(np.uint32),
        np.append(1 - seen_again, np.ones(len(first))),
    )


def arrivals(problem: Problem) -> Rows:
    """The target's motion by destination: row s holds each `M[r, s]`."""
    return rows_of(problem.motion.T.tocsr())


class Reach(NamedTuple):
    """Vertices by their distance from a centre, filled in on demand.

    A step of distance is a move of the searcher, or one of the target backwards. With K searches
    left, search k falls within k of the centre and only mass within 2K - k can matter by then.
    A large map has fewer slots than centres, and shares them.
    """

    centre: NDArray[np.int64]
    order: Indices
    within: Indices
    seen: NDArray[np.bool_]


def empty_reach(problem: Problem) -> Reach:
    size, radii = len(problem.vertices) + 1, 2 * problem.horizon + 2
    slots = max(1, min(size, _REACH_CACHE_ENTRIES // (size + radii)))
    return Reach(
        np.full(slots, -1),
        np.empty((slots, size), np.uint32),
        np.empty((slots, radii), np.uint32),
        np.zeros(size, np.bool_),
    )


@kernel
def _visit(rows: Rows, vertex: int, order: Indices, seen: NDArray[np.bool_], count: int) -> int:
    for entry in range(rows.start[vertex], rows.start[vertex + 1]):
        other = rows.index[entry]
        if not seen[other]:
            seen[other] = True
            order[count] = other
            count += 1
    return count


@kernel
def find_reach(reach: Reach, moves: Rows, incoming: Rows, centre: int) -> tuple[int, int]:
    """The slot that lists the vertices around `centre`, and the work that it took to fill."""
    slot = centre % len(reach.centre)
    if reach.centre[slot] == centre:
        return slot, 0
    reach.centre[slot] = centre
    order, within = reach.order[slot], reach.within[slot]
    at_origin = centre == len(order) - 1
    count, done = 0, 0
    if at_origin:
        within[0] = 0
        count = _visit(moves, centre, order, reach.seen, count)
    else:
        order[0], reach.seen[centre], count = centre, True, count + 1
    for radius in range(1 if at_origin else 0, len(within)):
        within[radius] = shell_end = count
        for vertex in order[done:shell_end]:
            count = _visit(moves, np.int64(vertex), order, reach.seen, count)
            count = _visit(incoming, np.int64(vertex), order, reach.seen, count)
        done = shell_end
    for vertex in order[:count]:
        reach.seen[vertex] = False
    return slot, 40 * count
