"""The tables of a searcher who sees the target, one layer per number of searches left.

With `hit(y, r) = pod[r]` if y = r, else 0, and `ahead(f)(y, r) = sum_s M[r, s] f(y, s)`:

    u_K(c, r) = max over y in N[c] of  hit(y, r) + (1 - hit(y, r)) ahead(u_{K-1})(y, r)
    w_K(y, r) = hit(y, r) + (1 - hit(y, r)) max over z in N[y] of ahead(w_{K-1})(z, r)

u is the thesis's table (4.18). In w the searcher must commit to a move before the target makes
its own, which is tighter. Both start from 0.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..._errors import InputError
from ..._jit import kernel
from ...problem import Classic, Problem
from .._kernels._lanes import LANES
from .._kernels._rows import Floats, Rows, rows_of
from .._kernels._watch import Look, unwatched
from .._meter import BYTES_PER_GB, CHUNK_WORK


class Layer(NamedTuple):
    """A table for some K, as it is and one move of the target ahead. Rows are the searcher's."""

    now: Floats
    ahead: Floats


Table = Callable[[Classic, Look], Iterator[Layer]]


@kernel
def _sum_rows(rows: Rows, source: Floats, out: Floats) -> None:
    for row in range(len(out)):
        for entry in range(rows.start[row], rows.start[row + 1]):
            weight, term, result = rows.weight[entry], source[rows.index[entry]], out[row]
            for column in range(len(result)):
                result[column] += weight * term[column]


@kernel
def _max_rows(rows: Rows, source: Floats, out: Floats) -> None:
    for row in range(len(out)):
        for entry in range(rows.start[row], rows.start[row + 1]):
            term, result = source[rows.index[entry]], out[row]
            for column in range(len(result)):
                result[column] = term[column] if term[column] > result[column] else result[column]


def row_blocks(problem: Classic, look: Look) -> Iterator[slice]:
    """A layer's rows, a little work at a time, with a look at the limits in between."""
    rows = LANES * max(1, problem.size * CHUNK_WORK // layer_work(problem) // LANES)
    for first in range(0, problem.size, rows):
        if first:
            look()
        yield slice(first, first + rows)


def _layers(problem: Classic, look: Look, *, sees_before_moving: bool) -> Iterator[Layer]:
    moves, motion = rows_of(problem.moves), rows_of(problem.motion)
    shape = problem.size, problem.size

    def best_move(table: Floats) -> Floats:
        """`max over y in N[c] of table(y, r)`, for a table that is nowhere negative."""
        out = np.zeros(shape)
        for block in row_blocks(problem, look):
            _max_rows(moves._replace(start=moves.start[block.start :]), table, out[block])
        return out

    def one_move_ahead(table: Floats) -> Floats:
        out = np.empty(shape)
        for block in row_blocks(problem, look):
            by_target = np.ascontiguousarray(table[block].T)
            moved = np.zeros(by_target.shape)
            _sum_rows(motion, by_target, moved)
            out[block] = moved.T
        return out

    now = np.zeros(shape)
    while True:
        ahead = one_move_ahead(now)
        yield Layer(now, ahead)
        now = ahead.copy() if sees_before_moving else best_move(ahead)
        np.fill_diagonal(now, problem.pod + (1 - problem.pod) * now.diagonal())
        if sees_before_moving:
            now = best_move(now)


def loose_layers(problem: Classic, look: Look = unwatched) -> Iterator[Layer]:
    """u_0, u_1, ..."""
    return _layers(problem, look, sees_before_moving=True)


def tight_layers(problem: Classic, look: Look = unwatched) -> Iterator[Layer]:
    """w_0, w_1, ..."""
    return _layers(problem, look, sees_before_moving=False)


def layer_work(problem: Classic) -> int:
    size = problem.size
    return 15_000 + size * (3 * size + (problem.moves.nnz + problem.motion.nnz) // 5)


def table_gigabytes(problem: Classic, tables: int = 1) -> float:
    """The memory that so many whole tables take, with the scratch layers that build them."""
    layers = tables * (problem.horizon + 1) + 6
    return layers * problem.size**2 * 8 / BYTES_PER_GB


def require_table_memory(problem: Classic, memory_limit: float, tables: int = 1) -> None:
    needed = table_gigabytes(problem, tables)
    if needed > memory_limit:
        raise InputError(
            f"the tables behind copwin, copwin-tight and td need {needed:,.3g} GB for "
            f"{problem.size:,} vertices and horizon {problem.horizon}, over the memory "
            f"limit of {memory_limit:g} GB; raise the limit, or use the sweep or dmean"
        )


def whole_table(
    problem: Classic, table: Table, memory_limit: float, look: Look = unwatched
) -> Floats:
    require_table_memory(problem, memory_limit)
    whole = np.empty((problem.horizon + 1, problem.size, problem.size))
    for out, layer in zip(whole, table(problem, look), strict=False):
        look()
        out[:] = layer.now
    return whole


def copwin_table(problem: Problem, *, memory_limit: float = 2.0) -> Floats:
    """`u[K, c, r]`: the chance that a searcher on c finds a visible target on r in K searches."""
    return whole_table(problem.classic, loose_layers, memory_limit)
