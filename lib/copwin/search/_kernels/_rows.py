"""A problem as the flat arrays that kernels read.

Vertex n, one past the last, is the origin: it leads to every vertex that a plan may begin on, so
that several starts need no special case.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..._jit import as_int, subroutine, view
from ...problem import Classic
from ._lanes import load, multiply_add, splat, store
from ._loops import rolled, span

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.uint32]
Integers = NDArray[np.int64]

REACH_CACHE_BYTES = 1 << 24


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


def entries_of(rows: Rows) -> tuple[Integers, Integers]:
    """Each entry's row and column."""
    return np.repeat(np.arange(len(rows.start) - 1), np.diff(rows.start)), rows.index.astype(
        np.int64
    )


def searcher_moves(problem: Classic) -> Rows:
    """The searcher's moves, the origin's too. A move x -> y weighs `1 - M[x, y] pod[y]`."""
    moves, first = problem.moves, problem.first_vertices
    tails = np.repeat(np.arange(problem.size), np.diff(moves.indptr))
    seen_again = problem.motion[tails, moves.indices] * problem.pod[moves.indices]
    return Rows(
        np.append(moves.indptr, len(tails) + len(first)).astype(np.uint32),
        np.append(moves.indices, first).astype(np.uint32),
        np.append(1 - seen_again, np.ones(len(first))),
    )


class Model(NamedTuple):
    moves: Rows
    incoming: Rows
    outgoing: Rows
    pod: Floats
    top_pod: float


def model_of(problem: Classic) -> Model:
    return Model(
        moves=searcher_moves(problem),
        incoming=rows_of(problem.arrivals),
        outgoing=rows_of(problem.motion),
        pod=problem.pod.copy(),
        top_pod=float(problem.pod.max()),
    )


class Reach(NamedTuple):
    """Vertices by their distance from a centre, filled in on demand.

    A step of distance is a move of the searcher, or one of the target either way. With K searches
    left, search k falls within k of the centre and only mass within 2K - k can matter by then.
    A large map has fewer slots than centres, and shares them.
    """

    link_start: Indices
    link: Indices
    centre: NDArray[np.int64]
    order: Indices
    within: Indices
    seen: NDArray[np.bool_]


def _pattern(rows: Rows, size: int) -> sparse.csr_array:
    """Where the entries lie, in a square matrix of at least as many rows."""
    start = np.pad(rows.start, (0, size + 1 - len(rows.start)), "edge").view(np.int32)
    marks = np.ones(len(rows.index), np.bool_)
    return sparse.csr_array((marks, rows.index.view(np.int32), start), shape=(size, size))


def empty_reach(moves: Rows, incoming: Rows, horizon: int) -> Reach:
    size, radii = len(incoming.start) - 1, 2 * horizon + 2
    slots = max(1, min(size + 1, REACH_CACHE_BYTES // 4 // (size + radii)))
    searcher, target = _pattern(moves, size + 1), _pattern(incoming, size + 1)
    links = sparse.hstack([searcher, target, target.T.tocsr()], format="csr")
    return Reach(
        links.indptr.astype(np.uint32),
        (links.indices % (size + 1)).astype(np.uint32),
        np.full(slots, -1),
        np.empty((slots, size), np.uint32),
        np.empty((slots, radii), np.uint32),
        np.zeros(size, np.bool_),
    )


class Ball(NamedTuple):
    """The vertices within r of a centre are `order[: within[r]]`."""

    order: Indices
    within: Indices


@subroutine
def _add_linked(reach: Reach, vertex: int, order: Indices, count: int) -> int:
    for other in reach.link[reach.link_start[vertex] : reach.link_start[vertex + 1]]:
        if not reach.seen[other]:
            reach.seen[other] = True
            order[count] = other
            count += 1
    return count


@subroutine
def _grow_ball(reach: Reach, ball: Ball, count: int) -> None:
    """Complete a ball whose radius 1 holds the `count` vertices that `_add_linked` has listed."""
    done = as_int(0)
    for radius in range(1, len(ball.within)):
        ball.within[radius] = shell_end = count
        for vertex in ball.order[done:shell_end]:
            count = _add_linked(reach, as_int(vertex), ball.order, count)
        done = shell_end
    for vertex in ball.order[:count]:
        reach.seen[vertex] = False


@subroutine
def ball_around(reach: Reach, centre: int) -> Ball:
    """Radii count from 1, since the origin is no vertex and lies in no ball."""
    slot = centre % len(reach.centre)
    ball = Ball(reach.order[slot], reach.within[slot])
    if reach.centre[slot] != centre:
        reach.centre[slot] = centre
        _grow_ball(reach, ball, _add_linked(reach, centre, ball.order, as_int(0)))
    return ball


@view
def near(ball: Ball, radius: int) -> Indices:
    return ball.order[: ball.within[radius]]


@view
def entries_at(rows: Rows, row: int | np.uint32) -> range:
    return range(rows.start[np.uint64(row)], rows.start[np.uint64(row) + np.uint64(1)])


@view
def columns_at(rows: Rows, row: int) -> Indices:
    first = np.uint64(row)
    return span(rows.index, rows.start[first], rows.start[first + np.uint64(1)])


@view
def gather_one(rows: Rows, row: int | np.uint32, source: Floats) -> float:
    """One entry of `rows @ source`."""
    result = 0.0
    for entry in entries_at(rows, row):
        result += rows.weight[entry] * source[rolled(rows.index[entry])]
    return result


@view
def gather_line(rows: Rows, row: int, source: Any, line: Any) -> Any:
    """One row of `line + rows @ source`, in every lane."""
    for entry in entries_at(rows, row):
        line = multiply_add(load(source, rolled(rows.index[entry])), rows.weight[entry], line)
    return line


@subroutine
def gather(rows: Rows, vertices: Indices, source: Floats, out: Floats) -> int:
    """`out = rows @ source` on `vertices`, in every lane. Returns the work."""
    entries = 0
    for vertex in vertices:
        store(out, vertex, gather_line(rows, vertex, source, splat(out, 0.0)))
        entries += as_int(rows.start[vertex + np.uint64(1)] - rows.start[vertex])
    return entries + 2 * len(vertices)


@subroutine
def search_and_move(model: Model, searched: int, needed: Indices, mass: Floats, out: Floats) -> int:
    """One step, as `Core.step` takes it, into `out` on the `needed` vertices. Returns the work.

    `mass` is changed meanwhile, so no other thread may read it.
    """
    unsearched = mass[searched]
    mass[searched] *= 1 - model.pod[searched]
    entries = 0
    for vertex in needed:
        first, last = model.incoming.start[vertex], model.incoming.start[vertex + 1]
        arrived = 0.0
        for entry in range(first, last):
            arrived += model.incoming.weight[entry] * mass[model.incoming.index[entry]]
        out[vertex] = arrived
        entries += as_int(last - first)
    mass[searched] = unsearched
    return entries + len(needed)
