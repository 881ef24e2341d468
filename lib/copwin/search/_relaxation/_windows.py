"""The searchers' graph, and its walks of a few moves: the windows through which paths remember."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...problem import entries_in
from .._improve._team import Places, Team, spread
from .._kernels._rows import Indices, Integers, Rows, rows_of


class Graph(NamedTuple):
    """The team's rows in reach, nearest first. Row j is the origin of searcher j."""

    moves: Rows
    looks: Rows  # from a row to the spots that any row sees, numbered from 0
    ends: NDArray[np.bool_]
    within: Integers  # by the number of moves: how many rows they reach
    source: Integers  # by row: the team's


class Windows(NamedTuple):
    """All walks of up to `memory` moves, as a tree that is numbered level by level.

    The longest walks are the windows. Each leads from a state, which is the walk without its last
    row, to another, which is the walk without its first.
    """

    memory: int
    first: Integers  # by level
    row: Indices  # by walk: its last
    children: Indices  # by walk: where those that extend it begin
    states: Indices  # by row: where the states that begin with it begin
    windows: Indices  # by state: where its windows begin
    head: Indices  # by window: the state that it leads to
    tail: Indices  # by window: its first row


def graph_of(team: Team, spots: Places) -> Graph:
    """Each step of `done` gets a row of its own, so that the moves alone enforce the past."""
    pasts = [path[: fixed + 1] for path, fixed in zip(team.past, team.fixed, strict=True)]
    source, lengths = np.concatenate([*pasts, team.reach]), team.fixed + 1
    lasts, copies, sink = lengths.cumsum() - 1, lengths.sum(), len(source)
    free = np.append(lasts, np.arange(copies, sink))
    tails, heads = team.move_matrix[source[free]][:, team.reach].nonzero()
    bound = np.setdiff1d(np.arange(copies), lasts)
    # A window may reach past the horizon, so a row without a move leads to a sink.
    stuck = np.append(np.delete(free, tails), sink)
    tails = np.concatenate([free[tails], bound, stuck])
    heads = np.concatenate([heads + copies, bound + 1, np.full(len(stuck), sink)])
    moves = sparse.csr_array((np.ones(len(tails), bool), (tails, heads)), (sink + 1,) * 2)
    order, depths = spread(*rows_of(moves)[:2], lasts - team.fixed, sink + 1)
    source = np.append(source, team.rows - 1)[order]  # Like an origin, the sink sees nothing.
    return Graph(
        rows_of(moves[order][:, order]),
        rows_of(team.look_matrix[source][:, spots]),
        team.moves.ends[source],
        depths.searchsorted(np.arange(team.horizon + 1), "right"),
        source,
    )


def rows_in_time(graph: Graph, horizon: int) -> NDArray[np.bool_]:
    """By column, the rows from which an end is no further than the moves that are left."""
    rows = len(graph.ends)
    back = rows_of(sparse.csr_array(graph.moves[::-1], (rows, rows)).T.tocsr())
    order, depths = spread(back.start, back.index, np.flatnonzero(graph.ends), horizon)
    last_column = np.full(rows, -1)
    last_column[order] = horizon - depths
    return np.arange(horizon + 1)[:, None] <= last_column


def count_windows(graph: Graph, memory: int) -> NDArray[np.float64]:
    """By column, how many windows a searcher may be at the start of."""
    rows = len(graph.ends)
    moves, walks = sparse.csr_array(graph.moves[::-1], (rows, rows)), np.ones(rows)
    for _ in range(memory):
        walks = moves @ walks
    return walks.cumsum()[graph.within - 1]


def windows_of(graph: Graph, memory: int) -> Windows:
    size = len(graph.ends)
    moves = sparse.csr_array(graph.moves[::-1], (size, size))
    rows, starts, states = [np.arange(size)], [], np.arange(size + 1)
    head = np.zeros(0, np.int64)
    for level in range(memory):
        parents, entries = entries_in(moves, rows[-1])
        rows.append(moves.indices[entries].astype(np.int64))
        starts.append(np.append(0, np.diff(moves.indptr)[rows[-2]].cumsum()))
        ranks = entries - moves.indptr[rows[-2]][parents]
        head = starts[-2][head[parents]] + ranks if level else rows[-1]
        states = starts[-2][states] if level else states
    first = np.append(0, np.cumsum([len(each) for each in rows]))
    children = [start[:-1] + offset for start, offset in zip(starts, first[1:], strict=False)]
    tree = np.concatenate(rows), np.concatenate([*children, first[-1:]])
    arrays = *tree, states, starts[-1], head, rows[0].repeat(np.diff(starts[-1][states]))
    return Windows(memory, first, *(array.astype(np.uint32) for array in arrays))
