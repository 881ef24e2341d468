"""States that remember more than a searcher's place, so that its rules become plain moves.

A state is a place with whatever the searcher's keys make it remember:

    heading   that of its last move, for `turn`
    spent     the steps of its sortie so far, for `endurance`
    clock     the steps gone by, for `ready` and `closed`, until no rule changes any more
    origin    the start that it has just left, if it has a choice and the team keeps `apart`

Besides the places of its plain kind, it may be at home on a start, or back from its sortie. Only
the states that can be reached from its starts are built, a step at a time.
"""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._limits import MAX_LOOKS, MAX_STATE_MOVE_STEPS, MAX_STATE_MOVES
from ._core import Kind, Mask, Plan, Sites, entries_in
from ._extensions import words_of
from ._ground import Ground
from ._headings import compass_of, turn_between

TURN_TOLERANCE = 1e-6
MEMORY_KEYS = ("ready", "endurance", "turn", "closed")


class _States(NamedTuple):
    """Many states, part by part. Each part is 0 where there is nothing to remember."""

    place: Plan
    heading: Plan
    spent: Plan
    clock: Plan
    origin: Plan


def with_memory(
    plain: Kind,
    abilities: Mapping[str, Any],
    starts: Sequence[int],
    ground: Ground,
    *,
    tells_starts_apart: bool,
    past: Sequence[int | None] = (),
) -> Kind:
    """The kind that also keeps these rules, and whose paths all begin with `past`."""
    keys = [key for key in MEMORY_KEYS if key in abilities]
    if not (keys or past or tells_starts_apart):
        return plain
    rules = _Rules(plain, abilities, starts, ground, past, tells_starts_apart=tells_starts_apart)
    codes, moves = _explore(rules, keys)
    place = np.unravel_index(codes, rules.shape)[0]
    searches = rules.searches[place]
    if np.diff(plain.looks.indptr)[searches[searches >= 0]].sum() > MAX_LOOKS:
        raise _too_large(keys, f"see more than {MAX_LOOKS:,} vertices in all")
    (searching,) = np.nonzero(searches >= 0)
    entries = np.ones(len(searching)), (searching.astype(np.int32), searches[searching])
    looks = sparse.csr_array(entries, shape=(len(codes), len(plain.ends))) @ plain.looks
    looks.sort_indices()
    words = (*words_of(plain), *keys, *["open_end"] * ("open_end" in abilities))
    sites = Sites(searches, rules.leaves[place], rules.on_duty[place], words)
    return Kind(moves, looks, rules.ends[place], plain.under_way[:0], plain.horizon, sites)


class _Rules:
    """Which states may follow which.

    The places are, in this order: before step 1 on each vertex; the plain kind's states; at home
    on each start; and back.
    """

    def __init__(
        self,
        plain: Kind,
        abilities: Mapping[str, Any],
        starts: Sequence[int],
        ground: Ground,
        past: Sequence[int | None],
        *,
        tells_starts_apart: bool,
    ) -> None:
        self.horizon = horizon = plain.horizon
        self.size, self.starts = len(ground.vertices), np.array(starts)
        self._ready, self._is_free = abilities.get("ready", 1), "endurance" in abilities
        endurance = abilities.get("endurance", horizon)
        self._endurance = endurance if endurance <= horizon - self._ready else None
        self._turn = abilities.get("turn")
        self._past = np.array([-1 if vertex is None else vertex for vertex in past], np.int64)
        closed = np.array(abilities.get("closed", ()), np.int64).reshape(-1, 3)
        self._closed = closed = closed[closed[:, 1] <= horizon]
        changes = np.where(closed[:, 2] < horizon, closed[:, 2], closed[:, 1] - 1)
        self._last_change = max(min(self._ready - 1, horizon), len(past), *changes.tolist())
        self._tells_starts_apart = tells_starts_apart
        self._lay_out(plain, open_end="open_end" in abilities)
        self._angles, self._headings = self._headings_of_moves(plain, ground)
        self.shape = (
            len(self.searches),
            len(self._angles),
            1 + (self._endurance or 0),
            1 + self._last_change,
            1 + len(starts) * tells_starts_apart,
        )

    def _lay_out(self, plain: Kind, *, open_end: bool) -> None:
        size, starts = self.size, self.starts
        self._first_home = size + len(plain.ends)
        homes, back = self._first_home + np.arange(len(starts)), self._first_home + len(starts)
        self.searches = np.full(back + 1, -1, np.int32)
        self.searches[size : self._first_home] = plain.sites.searches
        self.leaves = self.searches.copy()
        self.leaves[:size], self.leaves[homes] = np.arange(size), starts
        self.on_duty, self.ends = np.zeros((2, back + 1), bool)
        self.on_duty[size : self._first_home] = True
        self.ends[size : self._first_home] = plain.sites.searches >= 0 if open_end else plain.ends
        self.ends[self._first_home :] = self._is_free or self._ready > self.horizon
        own, (rows, entries) = plain.moves.tocoo(), entries_in(plain.moves, starts)
        firsts = plain.moves.indices[entries] + size
        arcs: Any = [
            (own.row + size, own.col + size),
            (starts[rows], firsts),
            (homes[rows], firsts),
        ]
        arcs += [(starts, homes), (homes, homes)]
        if self._is_free:
            lasts = np.append(np.flatnonzero(plain.ends) + size, back)
            arcs.append((lasts, np.full(len(lasts), back)))
        tails, heads = map(np.concatenate, zip(*arcs, strict=True))
        marks = np.ones(len(tails), bool), (tails, heads)
        self._moves = sparse.csr_array(marks, shape=(back + 1, back + 1))

    def _headings_of_moves(self, plain: Kind, ground: Ground) -> tuple[Any, Plan]:
        """The distinct headings after a NaN, and which each move has; 0 if it keeps the last."""
        headings = np.zeros(self._moves.nnz, np.int64)
        if self._turn is None:
            return np.array([np.nan]), headings
        goals = self.searches.astype(np.int64)
        goals[2 * self.size : self._first_home] = plain.under_way[:, 0]
        moves = self._moves.tocoo()
        tails, heads = self.leaves[moves.row].astype(np.int64), goals[moves.col]
        (real,) = np.nonzero((tails >= 0) & (heads >= 0))
        angles = compass_of(ground.graph)(tails[real], heads[real]).round(9)
        distinct, which = np.unique(angles[~np.isnan(angles)], return_inverse=True)
        headings[real[~np.isnan(angles)]] = which + 1
        return np.append(np.nan, distinct), headings

    def degrees(self, states: _States) -> Plan:
        return self._moves.indptr[states.place + 1] - self._moves.indptr[states.place]

    def after(self, states: _States, step: int) -> tuple[Plan, _States]:
        """Each legal move from these states, first reached before `step`: its row and its head.

        Until the last change the clock makes every state new, so `step`, from 1, is exact.
        """
        rows, entries = entries_in(self._moves, states.place)
        old = _States(*(part[rows] for part in states))
        place, zeros = self._moves.indices[entries].astype(np.int64), np.zeros(len(rows), np.int64)
        on_duty, vertex = self.on_duty[place], self.searches[place]
        legal = self._in_time(on_duty, vertex, step)
        heading = spent = origin = zeros
        if self._turn is not None:
            heading = np.where(self._headings[entries], self._headings[entries], old.heading)
            turn = turn_between(self._angles[old.heading], self._angles[heading])
            legal &= ~(turn > self._turn + TURN_TOLERANCE)
        if self._endurance:
            spent = old.spent + 1
            legal &= ~on_duty | (spent <= self._endurance)
        if self._tells_starts_apart and step == 1:
            origin = (self.starts.searchsorted(old.place) + 1) * (vertex >= 0)
        clock = zeros + min(step, self._last_change)
        new = place, heading * on_duty, spent * on_duty, clock, origin
        return rows[legal], _States(*(part[legal] for part in new))

    def _in_time(self, on_duty: Mask, vertex: Any, step: int) -> Mask:
        legal = ~on_duty if step < self._ready else on_duty | self._is_free
        vertices, first, last = self._closed.T
        legal &= ~np.isin(vertex, vertices[(first <= step) & (step <= last)])
        return legal & (vertex == self._past[step - 1]) if step <= len(self._past) else legal


def _explore(rules: _Rules, keys: Sequence[str]) -> tuple[Plan, sparse.csr_array]:
    """The codes of the states, ascending, which begin with the vertices; and the moves."""
    most = min(MAX_STATE_MOVES, MAX_STATE_MOVE_STEPS // rules.horizon)
    too_large = _too_large(keys, f"have more than {most:,} moves between them")
    if prod(rules.shape) >= 2**63:
        raise too_large
    vertices = np.arange(rules.size) * prod(rules.shape[1:])
    newest, layers, tails, heads = vertices[rules.starts], [vertices], [], []
    known: set[int] = set()
    for step in range(1, rules.horizon + 1):
        states = _States(*np.unravel_index(newest, rules.shape))
        if rules.degrees(states).sum() > 4 * MAX_STATE_MOVES:  # before they fill the memory
            raise too_large
        rows, after = rules.after(states, step)
        if (most := most - len(rows)) < 0:
            raise too_large
        tails.append(newest[rows])
        heads.append(np.ravel_multi_index(after, rules.shape))
        fresh = set(heads[-1].tolist()) - known
        if not fresh:
            break
        known |= fresh
        layers.append(newest := np.sort(np.fromiter(fresh, np.int64)))
    codes = np.sort(np.concatenate(layers))
    ends = tuple(
        codes.searchsorted(np.concatenate(part)).astype(np.int32) for part in (tails, heads)
    )
    return codes, sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(len(codes),) * 2)


def _too_large(keys: Sequence[str], excess: str) -> InputError:
    return InputError(
        f"{' and '.join(keys) or 'start'}: the searcher's states would {excess}, which is the "
        "limit. Use a coarser graph or longer steps"
    )
