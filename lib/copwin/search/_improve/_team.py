"""The searchers as the flat arrays that kernels read.

The states of all kinds are numbered on, as rows of one graph. After them comes an origin for each
searcher, which leads to its first states. Here a plan holds rows, and begins with a column of
origins: step t is column t + 1.
"""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..._jit import as_int, kernel, view
from ...problem import Core, Plan
from .._kernels._rows import Indices, Integers, Rows

Places = NDArray[np.int32]
NOWHERE = -1


class Moves(NamedTuple):
    start: Indices
    to: Indices
    ends: NDArray[np.bool_]
    ascend: bool = True


class Hops(NamedTuple):
    """The moves again, each led on to the vertex where it arrives."""

    moves: Moves
    steps: Places  # by move, or empty if each takes one step
    delay: Places  # by row: the steps still to spend under way


class Endings(NamedTuple):
    """Each kind's `endings`, stacked. They leave out the rows that are under way."""

    masks: NDArray[np.uint8]
    first: Integers  # by searcher, as are the next three
    total: Integers
    repeats_from: Integers
    first_row: Integers
    goal: Indices  # by row: where it arrives, and in how many moves
    delay: Places


def stacked(matrices: Sequence[sparse.csr_array]) -> Rows:
    """Matrices one below the other. A single one is not copied."""
    whole = matrices[0] if len(matrices) == 1 else sparse.vstack(matrices, format="csr")
    return Rows(_unsigned(whole.indptr), _unsigned(whole.indices), np.asarray(whole.data, float))


def _unsigned(indices: NDArray[np.integer]) -> Indices:
    return indices.astype(np.int32, copy=False).view(np.uint32)


class Team:
    def __init__(self, core: Core) -> None:
        self.kinds = kinds = list(dict.fromkeys(searcher.kind for searcher in core.searchers))
        self.size, self.horizon = len(core.searchers), core.horizon
        self.kind_rows = np.cumsum([0, *(len(kind.ends) for kind in kinds)])
        self.rows = int(self.kind_rows[-1]) + self.size
        own = [kinds.index(searcher.kind) for searcher in core.searchers]
        self.first_row = self.kind_rows[own]
        self.moves = self._moves(core)
        self.looks = stacked([kind.looks for kind in kinds])
        self.endings = self._endings(own)
        self.fixed = np.array([len(searcher.done) for searcher in core.searchers])
        # Searchers with the same role can take each other's paths.
        roles = [(each.kind, tuple(each.starts), tuple(each.done)) for each in core.searchers]
        self.roles = np.array([roles.index(each) for each in roles])
        self.past = np.full((self.size, self.horizon + 1), NOWHERE, np.int32)
        self.past[:, 0] = np.arange(self.rows - self.size, self.rows)
        for path, searcher, first in zip(self.past, core.searchers, self.first_row, strict=True):
            path[1 : len(searcher.done) + 1] = np.add(searcher.done, first)
        self.reach = self.within(self.past[:, 0], self.horizon)[0][self.size :]

    def _moves(self, core: Core) -> Moves:
        heads = [kind.moves.indices for kind in self.kinds]
        heads += [searcher.choices(0, searcher.starts) for searcher in core.searchers]
        shifts = [*self.kind_rows[:-1].tolist(), *self.first_row.tolist()]
        degrees = [np.diff(kind.moves.indptr) for kind in self.kinds]
        degrees += [np.array([len(first)]) for first in heads[len(self.kinds) :]]
        shifted = [part + by if by else part for part, by in zip(heads, shifts, strict=True)]
        return Moves(
            _unsigned(np.concatenate([[0], *degrees]).cumsum()),
            _unsigned(np.concatenate(shifted)),
            np.concatenate([*(kind.ends for kind in self.kinds), np.zeros(self.size, bool)]),
        )

    def _endings(self, own: list[int]) -> Endings:
        lists, repeats_from = zip(*(kind.endings for kind in self.kinds), strict=True)
        totals = np.array([len(each) for each in lists])
        masks = np.zeros((totals.sum(), max(len(each[0]) for each in lists)), np.uint8)
        for row, mask in zip(masks, (mask for each in lists for mask in each), strict=True):
            row[: len(mask)] = mask
        first = totals.cumsum() - totals
        by_searcher = first[own], totals[own], np.array(repeats_from)[own], self.first_row
        return Endings(masks, *by_searcher, *self._arrivals())

    def _arrivals(self) -> tuple[Indices, Places]:
        goal, delay = np.arange(self.rows, dtype=np.uint32), np.zeros(self.rows, np.int32)
        for kind, first, last in zip(self.kinds, self.kind_rows, self.kind_rows[1:], strict=False):
            under_way = slice(last - len(kind.under_way), last)
            goal[under_way], delay[under_way] = kind.under_way[:, 0] + first, kind.under_way[:, 1]
        return goal, delay

    @cached_property
    def move_matrix(self) -> sparse.csr_array:
        start, to = (part.view(np.int32) for part in self.moves[:2])
        return sparse.csr_array((np.ones(len(to)), to, start), (self.rows, self.rows))

    @cached_property
    def look_matrix(self) -> sparse.csr_array:
        """With an empty row for each origin."""
        start, spots = (part.view(np.int32) for part in self.looks[:2])
        entries = self.looks.weight, spots, np.pad(start, (0, self.size), "edge")
        return sparse.csr_array(entries, (self.rows, self.kinds[0].looks.shape[1]))

    @cached_property
    def hops(self) -> Hops:
        goal, delay = self.endings.goal, self.endings.delay
        if not any(len(kind.under_way) for kind in self.kinds):
            return Hops(self.moves, delay[:0], delay)
        moves = self.moves._replace(to=goal[self.moves.to], ascend=False)
        return Hops(moves, 1 + delay[self.moves.to], delay)

    def holding(self, plan: Places, fixed: Integers) -> "Team":
        """The same team, for which so many steps of each path are past."""
        team = copy(self)
        team.fixed, team.hops = np.maximum(fixed, self.fixed), self.hops
        team.past = np.where(np.arange(self.horizon + 1) <= team.fixed[:, None], plan, NOWHERE)
        return team

    def within(self, rows: NDArray[np.integer], moves: int) -> tuple[Places, Places]:
        return spread(self.moves.start, self.moves.to, rows, int(moves))

    def rows_of(self, plan: Plan) -> Places:
        """A plan of the core, in rows. A state of -1 is NOWHERE."""
        rows = np.where(plan < 0, NOWHERE, plan + self.first_row[:, None])
        return np.column_stack([self.past[:, 0], rows]).astype(np.int32)

    def states_of(self, plan: Places) -> Plan:
        return plan[:, 1:] - self.first_row[:, None]

    def seen_from(self, rows: NDArray[np.integer]) -> Places:
        """The spots that any of these rows sees, ascending."""
        seen = np.zeros(self.kinds[0].looks.shape[1], bool)
        _mark_columns(self.looks, rows.astype(np.int32).ravel(), seen)
        return np.flatnonzero(seen).astype(np.int32)


@kernel
def _mark_columns(matrix: Rows, rows: Places, marks: NDArray[np.bool_]) -> None:
    for row in rows:
        for entry in range(matrix.start[row], matrix.start[row + 1]):
            marks[matrix.index[entry]] = True


def spread(
    start: Indices, to: Indices, sources: NDArray[np.integer], moves: int
) -> tuple[Places, Places]:
    """The rows within so many moves of distinct sources, nearest first, and how far each is."""
    order, depths = np.empty((2, len(start) - 1), np.int32)
    order[: len(sources)] = sources
    found = _spread(start, to, order, depths, np.zeros(len(order), bool), len(sources), moves)
    return order[:found], depths[:found]


@kernel
def _spread(
    start: Indices,
    to: Indices,
    order: Places,
    depths: Places,
    met: NDArray[np.bool_],
    found: int,
    moves: int,
) -> int:
    for position in range(found):
        met[order[position]], depths[position] = True, 0
    position = 0
    while position < found and depths[position] < moves:
        row = order[position]
        for entry in range(start[row], start[row + 1]):
            if not met[to[entry]]:
                met[to[entry]] = True
                order[found], depths[found] = to[entry], depths[position] + 1
                found += 1
        position += 1
    return found


@view
def can_end(endings: Endings, searcher: int, moves_left: int, row: int) -> bool:
    total, repeats_from = endings.total[searcher], endings.repeats_from[searcher]
    moves_left -= endings.delay[row]
    if moves_left < 0:
        return False
    if moves_left >= total:
        moves_left = repeats_from + (moves_left - repeats_from) % (total - repeats_from)
    state = as_int(endings.goal[row]) - endings.first_row[searcher]
    byte = as_int(endings.masks[endings.first[searcher] + moves_left, state >> 3])
    return (byte << (state & 7)) & 128 > 0
