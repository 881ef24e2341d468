"""Anneals a plan for a still target, where only the count of searches on each vertex matters.

A path's length floats about the horizon, held there by a price on each step. So a step can be
dropped in one place and another added elsewhere by two cheap, separate changes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, inlined, kernel, subroutine
from .._kernels._rows import Floats, Integers, Rows
from ._changes import CARRY, LONGEST, NONE, REVERSE, SPLICE, Change, draw_change
from ._edits import RngState, any_scale, below, entry_of, leads, tolerated_loss
from ._team import NOWHERE, Moves, Places, Team
from ._tours import Cover, Tours, look, replace, roll_back, stop

_EASY_LENGTH = 200
_SMOOTHING = 0.1  # the weight of the latest price
# A quench has few trials for each stop, so that even a short one passes them all.
_QUENCH_FROM, _QUENCH_TRIALS = 0.96, 3
# These are shares of the mean gain. `mend` begins cool, to close the holes that a kick left.
_HOT, _MENDING_STIFFNESS = 0.25, 3e-4
_MENDING_HEATS = 0.04, 0.15, 0.1, 0.067, 0.045, 0.03, 0.02, 0.003


class _Schedule(NamedTuple):
    cold: float  # a share of the mean gain, as is the next
    stiffness: float  # It makes a step dearer for each step too many.
    trials_per_stop: int


# A sketch for a moving target is rough, since the other annealer gives it its finish.
_TOUR, _SKETCH = _Schedule(0.015, 0.05, 16), _Schedule(0.03, 0.12, 8)


class _Clock(NamedTuple):
    hop_steps: Places  # by move, or empty if each takes one step
    excess: Integers  # by searcher: its path's steps less those that it has
    price: Floats
    focus: Integers  # a searcher and a position
    frozen: NDArray[np.bool_]  # by row: the focus passes over stops there
    found: Floats  # the mass that all changes so far have gained


class UntimedAnnealer:
    def __init__(
        self,
        team: Team,
        looks: Rows,
        prior: Floats,
        visibility: float,
        plan: Places,
        rng: RngState,
        gain: float,
        *,
        is_sketch: bool = False,
    ) -> None:
        self._schedule = _SKETCH if is_sketch else _TOUR
        self._team, self._gain, self._rng = team, gain, rng
        self._looks = looks if visibility == 1 else looks._replace(weight=looks.weight * visibility)
        self._hops, hop_steps, self._delay = team.hops
        room = team.horizon * 9 // 8 + 4 * LONGEST
        counts = np.zeros((3, team.size), np.int64)
        stops = np.zeros((team.size, room), np.int32)
        self._tours = Tours(stops, counts[0], counts[1], np.zeros(team.rows, np.int32))
        journal = 6 * LONGEST * int(np.diff(looks.start).max())
        self._cover = Cover(prior.copy(), np.zeros(journal, np.uint32), np.zeros(journal))
        self.room, self.left = room, self._cover.left
        price, frozen = np.full(team.size, 0.6 * gain), np.zeros(team.rows, bool)
        focus, found = np.zeros(2, np.int64), np.zeros(1)
        self.prices = price.copy()  # of a step, by searcher: smoothed, and from before any quench
        self._clock = _Clock(hop_steps, counts[2], price, focus, frozen, found)
        for who, fixed in enumerate(team.fixed):
            arrivals = fixed + np.flatnonzero(self._delay[plan[who, fixed:]] == 0)
            _cover_rows(self._looks, self._cover, plan[who, 1 : arrivals[0] + 1])
            stops[who, 0], counts[:, who] = plan[who, arrivals[0]], (1, 1, fixed - team.horizon)
            self.splice(who, 0, 1, plan[who, arrivals[1:]])
        self._change = Change(
            np.zeros((3, 3), np.int64),
            np.zeros((3, LONGEST + 2), np.int32),
            np.zeros(3, np.int64),
            np.zeros(room + 3 * LONGEST, np.int32),
        )
        # How many hops apart two stretches of a good path lie.
        self.stride = 1 if len(team.looks.index) <= team.rows else 3

    def advance(self, progress: float, budget: int) -> int:
        """Work for about `budget`, at this share of the schedule. Returns the work."""
        cold, stiffness, trials = self._schedule
        temperature = self._gain * _HOT * (cold / _HOT) ** progress
        stiffness *= self._gain / self._team.horizon**0.5
        pull = stiffness / 2  # on the price, once in each pass along a path
        if progress > _QUENCH_FROM:  # Force each path to its horizon.
            temperature, trials = 0.2 * temperature, _QUENCH_TRIALS
            stiffness *= (self._gain / stiffness) ** (
                (progress - _QUENCH_FROM) / (1 - _QUENCH_FROM)
            )
        else:
            self.prices += _SMOOTHING * (self._clock.price - self.prices)
        return self._run(temperature, stiffness, pull, trials, budget)

    def mend(self, frozen: Places, budget: int) -> int:
        """A whole short anneal at fixed prices, which leaves the stops on these rows alone."""
        stiffness, trials = _MENDING_STIFFNESS * self._gain, self._schedule.trials_per_stop
        self._clock.frozen[frozen], self._clock.price[:] = True, self.prices
        work = sum(
            self._run(heat * self._gain, stiffness, 0.0, trials, budget // len(_MENDING_HEATS))
            for heat in _MENDING_HEATS
        )
        self._clock.frozen[frozen] = False
        return work

    def _run(self, heat: float, stiffness: float, pull: float, trials: int, budget: int) -> int:
        arrays = self._hops, self._looks, self._tours, self._cover, self._change, self._clock
        return _anneal(*arrays, self._rng, heat, stiffness, pull, self.stride, trials, budget)

    def splice(self, who: int, after: int, before: int, rows: Places) -> int:
        """Put these stops in place of those between two positions. Returns the work."""
        arrays = self._hops, self._looks, self._tours, self._cover, self._clock
        return _splice(*arrays, who, after, before, np.ascontiguousarray(rows, np.int32))

    @property
    def surplus(self) -> float:
        """What `mend` raises: the mass found, less the cost of the steps. It has no fixed zero."""
        clock, stiffness = self._clock, _MENDING_STIFFNESS * self._gain
        return float(clock.found[0] - clock.excess @ (self.prices + stiffness * clock.excess / 2))

    def route(self) -> Places:
        """The paths, cut to the horizon or left short of it."""
        team, route = self._team, self._team.past.copy()
        for who, fixed in enumerate(team.fixed):
            _unfold(team.moves, self._hops, self._delay, self.stops(who), route[who, fixed:])
        return route

    def stops(self, who: int) -> Places:
        stops, length, gap = (each[who] for each in self._tours[:3])
        return np.concatenate([stops[:gap], stops[len(stops) - length + gap :]])


@kernel
def _splice(
    hops: Moves,
    looks: Rows,
    tours: Tours,
    cover: Cover,
    clock: _Clock,
    who: int,
    after: int,
    before: int,
    rows: Places,
) -> int:
    """As `replace`, with the books kept."""
    work = 0
    for sign in range(-1, 2, 2):
        if sign > 0:
            work, before = work + replace(tours, who, after, before, rows), after + 1 + len(rows)
        for position in range(after + 1, before + 1):
            tail, row = stop(tours, who, position - 1), stop(tours, who, position)
            clock.excess[who] += sign * _steps(hops, clock, tail, row)
            if position < before:
                found, noted = look(looks, cover, row, sign < 0, 0)
                clock.found[0] += found
                work += 10 + 4 * noted
    return work


@kernel
def _cover_rows(looks: Rows, cover: Cover, rows: Places) -> None:
    for row in rows:
        look(looks, cover, as_int(row), False, 0)


@kernel
def _unfold(moves: Moves, hops: Moves, delay: Places, stops: Places, path: Places) -> None:
    """Write out the rows under way between the stops."""
    column = 1
    for position in range(1, len(stops)):
        row = moves.to[entry_of(hops, as_int(stops[position - 1]), as_int(stops[position]))]
        while column < len(path):
            path[column], column = row, column + 1
            if not delay[row]:
                break
            row = moves.to[moves.start[row]]


@inlined
def _steps(hops: Moves, clock: _Clock, tail: int, head: int) -> int:
    if head == NOWHERE:
        return 0
    return as_int(clock.hop_steps[entry_of(hops, tail, head)]) if len(clock.hop_steps) else 1


@inlined
def _strain(clock: _Clock, who: int, steps: int, stiffness: float) -> float:
    """The cost of so many more steps."""
    return steps * (clock.price[who] + stiffness * (clock.excess[who] + steps / 2))


@subroutine
def _rejoin(
    hops: Moves, tours: Tours, change: Change, clock: _Clock, kind: int, entry: int, leave: int
) -> int:
    """Make a change that moves a stretch. Returns the work, or 0 if that cannot be walked back."""
    cuts, links, added, draft = change
    who, other, count = cuts[0, 0], cuts[1, 0], 0
    for row in links[0, 1 : added[0] + 1]:
        draft[count], count = row, count + 1
    direction = 1 if leave >= entry else -1
    for position in range(entry, leave + direction, direction):
        row = stop(tours, other, position)
        if direction < 0 and position != entry:
            tail = as_int(draft[count - 1])
            if not leads(hops, tail, row):
                return 0
            if _steps(hops, clock, tail, row) != _steps(hops, clock, row, tail):
                return 0
        draft[count], count = row, count + 1
    for row in links[1, 1 : added[1] + 1]:
        draft[count], count = row, count + 1
    if kind == REVERSE:
        return 6 * count + replace(tours, who, cuts[0, 1], cuts[1, 2], draft[:count])
    work = replace(tours, other, cuts[1, 1], cuts[2, 2], links[2, 1 : added[2] + 1])
    shift = 0
    if other == who and cuts[1, 1] < cuts[0, 1]:
        shift = added[2] - (cuts[2, 2] - cuts[1, 1] - 1)
    return (
        work
        + 6 * count
        + replace(tours, who, cuts[0, 1] + shift, cuts[0, 2] + shift, draft[:count])
    )


@kernel
def _anneal(
    hops: Moves,
    looks: Rows,
    tours: Tours,
    cover: Cover,
    change: Change,
    clock: _Clock,
    rng: RngState,
    temperature: float,
    stiffness: float,
    pull: float,
    stride: int,
    trials_per_stop: int,
    budget: int,
) -> int:
    cuts, links, added, _ = change
    who, at, work, room = clock.focus[0], clock.focus[1], 0, tours.stops.shape[1]
    while work < budget:
        # The free end of a path finds new ground, so the focus lingers there.
        lingering = at + 1 >= tours.length[who]
        at = min(at, tours.length[who] - 1)
        if below(rng, trials_per_stop * (1 + at // 4 if lingering else 1)) == 0:
            at += 1
        while at < tours.length[who] and clock.frozen[stop(tours, who, at)]:
            at, work = at + 1, work + 2
        if at >= tours.length[who]:
            clock.price[who] += pull * clock.excess[who]
            who, at, work = (who + 1) % len(tours.length), 0, work + 10
            continue
        near = max(0, at + 1 - any_scale(rng, 8)) if lingering else at
        kind, work = draw_change(hops, tours, rng, change, who, near, stride), work + 75
        if kind == NONE:
            continue
        other, entry, leave, steps, other_steps = who, cuts[1, 1], cuts[0, 2], 0, 0
        if kind == CARRY:
            other, entry, leave = cuts[1, 0], as_int(change.draft[0]), as_int(change.draft[1])
        moved = 0 if kind == SPLICE else abs(leave - entry) + 1
        effort = moved + (abs(cuts[1, 1] - tours.gap[other]) // 4 if kind == CARRY else 0)
        if effort > _EASY_LENGTH and below(rng, effort) > _EASY_LENGTH:
            continue  # Long changes are tried seldom, as they take long to make.
        gain, noted, grown, other_grown = 0.0, 0, 0, 0
        for number in range(kind):
            owner, after, before = cuts[number, 0], cuts[number, 1], cuts[number, 2]
            row, fewer, more = stop(tours, owner, after), 0, 0
            for position in range(after + 1, before + 1):
                tail, row = row, stop(tours, owner, position)
                fewer += _steps(hops, clock, tail, row)
                if position < before:
                    found, noted = look(looks, cover, row, True, noted)
                    gain += found
            for index in range(1, added[number] + 2):
                row = as_int(links[number, index])
                more += _steps(hops, clock, as_int(links[number, index - 1]), row)
                if index <= added[number]:
                    found, noted = look(looks, cover, row, False, noted)
                    gain += found
            steps += (more if number < 2 else 0) - (fewer if number == 0 else 0)
            other_steps += (more if number == 2 else 0) - (fewer if number else 0)
            grown += added[number]
        if other == who:
            steps, other_steps = steps + other_steps, 0
        else:
            for position in range(min(entry, leave), max(entry, leave)):
                tail, row = stop(tours, other, position), stop(tours, other, position + 1)
                carried = _steps(hops, clock, tail, row)
                steps, other_steps = steps + carried, other_steps - carried
            other_grown = moved
        net = gain - _strain(clock, who, steps, stiffness)
        net -= _strain(clock, other, other_steps, stiffness)
        work, spent = work + 40 + 4 * noted, 0
        fits = max(tours.length[who] + other_grown, tours.length[other]) + grown <= room
        if fits and net > -20 * temperature and net >= -tolerated_loss(rng, temperature):
            if kind == SPLICE:
                spent = replace(tours, who, cuts[0, 1], cuts[0, 2], links[0, 1 : added[0] + 1])
            else:
                spent = _rejoin(hops, tours, change, clock, kind, entry, leave)
        if spent:
            at = tours.length[who] - 1 if lingering else at
            clock.excess[who] += steps
            clock.excess[other] += other_steps
            clock.found[0] += gain
            work += spent
        else:
            roll_back(cover, noted)
    clock.focus[0], clock.focus[1] = who, at
    return work
