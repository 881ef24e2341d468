"""Anneals a plan for a still target, where only the count of searches on each vertex matters.

A path's length floats about the horizon, held there by a price on each step. So a step can be
dropped in one place and another added elsewhere by two cheap, separate changes.

A change makes up to three cuts, each of which drops the stops between two positions, and joins the
pieces by as many links, each of which may add stops.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._kernels._rows import Floats, Integers, Rows
from ._edits import Dice, any_move, any_scale, below, bridge, entry_of, leads, tolerated_loss
from ._inline import inlined
from ._team import NOWHERE, Moves, Places, Team
from ._tours import Cover, Tours, look, replace, roll_back, stop, visitor
from ._tune import P

_LONGEST = 40  # of a cut or a link
_NONE, _SPLICE, _REVERSE, _CARRY = range(4)


class _Change(NamedTuple):
    cuts: Integers  # the searcher, and the positions on either side
    links: Places  # the row before, the new rows, and the row after
    added: Integers  # how many rows of each link are new
    draft: Places


class _Clock(NamedTuple):
    hop_steps: Places  # by move, or empty if each takes one step
    excess: Integers  # by searcher: its path's steps less those that it has
    price: Floats
    focus: Integers  # a searcher and a position


class UntimedAnnealer:
    def __init__(
        self, team: Team, prior: Floats, visibility: float, plan: Places, dice: Dice, gain: float
    ) -> None:
        self._team, self._prior, self._gain, self._dice = team, prior, gain, dice
        self._looks = team.looks
        if visibility != 1:
            self._looks = team.looks._replace(weight=team.looks.weight * visibility)
        self._hops, hop_steps = team.moves, np.zeros(0, np.int32)
        goal, delay = team.ways()
        self._delay = delay
        if delay.any():
            self._hops = team.moves._replace(to=goal[team.moves.to].astype(np.uint32))
            hop_steps = 1 + delay[team.moves.to]
        room = team.horizon * 9 // 8 + 4 * _LONGEST
        counts = np.zeros((3, team.size), np.int64)
        stops = np.zeros((team.size, room), np.int32)
        self._tours = Tours(stops, counts[0], counts[1], np.zeros(team.rows, np.int32))
        for who, path in enumerate(plan[:, :]):
            path = path[team.fixed[who] :]
            _fill(self._tours, who, path[delay[path] == 0])
        journal = 6 * _LONGEST * int(np.diff(team.looks.start).max())
        self._cover = Cover(prior.copy(), np.zeros(journal, np.uint32), np.zeros(journal))
        _cover_plan(self._looks, self._cover, plan)
        self._clock = _Clock(
            hop_steps, counts[2], np.full(team.size, gain * P[10]), np.zeros(2, np.int64)
        )
        self._change = _Change(
            np.zeros((3, 3), np.int64),
            np.zeros((3, _LONGEST + 2), np.int32),
            np.zeros(3, np.int64),
            np.zeros(room + 3 * _LONGEST, np.int32),
        )
        self._stride = 1 if len(team.looks.index) <= team.rows else 3

    def advance(self, progress: float, budget: int) -> int:
        """Work for about `budget`, at this share of the schedule. Returns the work."""
        temperature = self._gain * P[11] * (P[12] / P[11]) ** progress
        stiffness = self._gain * P[13] / self._team.horizon**0.5
        if progress > 0.96:
            temperature *= 0.2
            stiffness *= (self._gain / stiffness) ** ((progress - 0.96) / 0.04)
        arrays = self._hops, self._looks, self._tours, self._cover, self._change, self._clock
        return _anneal(*arrays, self._dice, temperature, stiffness, self._stride, budget, P)

    def route(self) -> Places:
        """The paths, cut to the horizon or left short of it."""
        team, tours = self._team, self._tours
        route = team.past.copy()
        for who, (stops, length, gap) in enumerate(zip(*tours[:3], strict=True)):
            stops = np.concatenate([stops[:gap], stops[len(stops) - length + gap :]])
            _unfold(team.moves, self._hops, self._delay, stops, route[who, team.fixed[who] :])
        return route


@kernel
def _fill(tours: Tours, who: int, stops: Places) -> None:
    replace(tours, who, as_int(-1), as_int(0), stops)


@kernel
def _cover_plan(looks: Rows, cover: Cover, plan: Places) -> None:
    for path in plan:
        for row in path[1:]:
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
def _cut(change: _Change, number: int, who: int, after: int, before: int) -> None:
    change.cuts[number, 0], change.cuts[number, 1], change.cuts[number, 2] = who, after, before


@inlined
def _link(
    hops: Moves,
    dice: Dice,
    change: _Change,
    number: int,
    tail: int,
    head: int,
    least: int,
    most: int,
) -> bool:
    """Try for a link with `least` new rows, and then with more."""
    link = change.links[number]
    link[0] = tail
    for count in range(least, most + 1):
        if bridge(hops, dice, link, as_int(1), count, head):
            link[count + 1], change.added[number] = head, count
            return True
    return False


@inlined
def _redraw(hops: Moves, tours: Tours, dice: Dice, change: _Change, who: int, at: int) -> int:
    dropped = below(dice, 3) if below(dice, 8) else any_scale(dice, _LONGEST)
    before = min(at + 1 + dropped, tours.length[who])
    count = below(dice, 4) if dropped else 1 + below(dice, 2)
    _cut(change, 0, who, at, before)
    tail, head = stop(tours, who, at), stop(tours, who, before)
    return _SPLICE if _link(hops, dice, change, 0, tail, head, count, count) else _NONE


@inlined
def _slide(hops: Moves, tours: Tours, dice: Dice, change: _Change, who: int, at: int) -> int:
    """Move a stretch sideways. On a lattice that adds one number to all its rows."""
    link, source, length = change.links[0], at + below(dice, 3), tours.length[who]
    link[0] = stop(tours, who, at)
    link[1] = any_move(hops, dice, as_int(link[0]))
    if source + 1 >= length or link[1] == NOWHERE:
        return _NONE
    offset, count = link[1] - stop(tours, who, source), 1
    wanted = 1 + any_scale(dice, _LONGEST - 4)
    heading = stop(tours, who, source + 1) - stop(tours, who, source)
    to_corner = below(dice, 2)
    while offset and source + 1 < length and count < (_LONGEST - 3 if to_corner else wanted):
        row = stop(tours, who, source + 1) + offset
        if row < 0 or (to_corner and row - link[count] != heading):
            break
        if not leads(hops, as_int(link[count]), row):
            break
        source, count = source + 1, count + 1
        link[count] = row
    if count == 1:
        return _NONE
    count -= 1 if below(dice, 3) == 0 else 0
    source = source if link[count] == stop(tours, who, source) + offset else source - 1
    for before in range(min(source + 2, length), max(source - 1, at), -1):
        head = stop(tours, who, before)
        if leads(hops, as_int(link[count]), head):
            link[count + 1], change.added[0] = head, count
            _cut(change, 0, who, at, before)
            return _SPLICE
    return _NONE


@inlined
def _near(hops: Moves, tours: Tours, dice: Dice, row: int, stride: int) -> tuple[int, int]:
    """A searcher and a position some hops from `row`, or NOWHERE."""
    for _ in range(1 + below(dice, stride + 1) if stride > 1 else 1):
        row = any_move(hops, dice, row)
        if row == NOWHERE:
            return NOWHERE, NOWHERE
    return visitor(tours, row)


@inlined
def _few(dice: Dice, stride: int) -> int:
    return below(dice, stride + 1) if below(dice, 2) else 0


@inlined
def _reverse(
    hops: Moves, tours: Tours, dice: Dice, change: _Change, who: int, at: int, stride: int
) -> int:
    other, there = _near(hops, tours, dice, stop(tours, who, at), stride)
    first, last = min(at, there), max(at, there)
    inner, before = first + 1 + _few(dice, stride), last + 1 + _few(dice, stride)
    before = min(before, tours.length[who])
    if other != who or inner >= last:
        return _NONE
    _cut(change, 0, who, first, inner)
    _cut(change, 1, who, last, before)
    for number in range(1, -1, -1):
        tail = stop(tours, who, inner if number else first)
        head = stop(tours, who, before if number else last)
        if not _link(hops, dice, change, number, tail, head, 0, stride):
            return _NONE
    return _REVERSE


@inlined
def _carry(
    hops: Moves, tours: Tours, dice: Dice, change: _Change, who: int, at: int, stride: int
) -> int:
    """Bring a stretch here, either way round, from this path or another."""
    before = min(at + 1 + _few(dice, stride), tours.length[who])
    tail, head = stop(tours, who, at), stop(tours, who, before)
    other, entry = _near(hops, tours, dice, tail, stride)
    if other == NOWHERE:
        return _NONE
    leave = entry + below(dice, 5) - 2
    if head != NOWHERE and below(dice, 2):
        third, leave = _near(hops, tours, dice, head, stride)
        if third != other:
            return _NONE
    first, last = min(entry, leave), max(entry, leave)
    low, high = (
        first - 1 - _few(dice, stride),
        min(last + 1 + _few(dice, stride), tours.length[other]),
    )
    if low < 0 or last >= high or (other == who and low < before and at < high):
        return _NONE
    _cut(change, 0, who, at, before)
    _cut(change, 1, other, low, first)
    _cut(change, 2, other, last, high)
    change.draft[0], change.draft[1] = entry, leave
    for number in range(2, -1, -1):
        start = stop(tours, other, low if number == 2 else leave) if number else tail
        end = head if number == 1 else stop(tours, other, high if number else entry)
        if not _link(hops, dice, change, number, start, end, 0, stride):
            return _NONE
    return _CARRY


@inlined
def _strain(clock: _Clock, who: int, steps: int, stiffness: float) -> float:
    """The cost of so many more steps."""
    return steps * (clock.price[who] + stiffness * (clock.excess[who] + steps / 2))


@subroutine
def _rejoin(
    hops: Moves, tours: Tours, change: _Change, clock: _Clock, kind: int, entry: int, leave: int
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
    if kind == _REVERSE:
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
    change: _Change,
    clock: _Clock,
    dice: Dice,
    temperature: float,
    stiffness: float,
    stride: int,
    budget: int,
    P: Floats,
) -> int:
    cuts, links, added, _ = change
    who, at, work, room = clock.focus[0], clock.focus[1], 0, tours.stops.shape[1]
    while work < budget:
        # The free end of a path finds new ground, so the focus lingers there.
        lingering = at + 1 >= tours.length[who]
        at = min(at, tours.length[who] - 1)
        if below(dice, as_int(P[14]) * (1 + as_int(at * P[20]) if lingering else 1)) == 0:
            at += 1
        if at >= tours.length[who]:
            clock.price[who] += P[15] * stiffness * clock.excess[who]
            who, at = (who + 1) % len(tours.length), 0
        roll, work, focus = below(dice, 100), work + 75, at
        if lingering and at:
            at = max(0, at + 1 - any_scale(dice, 8))
        if roll < P[16]:
            kind = _redraw(hops, tours, dice, change, who, at)
        elif roll < P[16] + P[17]:
            kind = _slide(hops, tours, dice, change, who, at)
        elif roll < P[16] + P[17] + P[18]:
            kind = _reverse(hops, tours, dice, change, who, at, stride)
        else:
            kind = _carry(hops, tours, dice, change, who, at, stride)
        at = focus
        if kind == _NONE:
            continue
        other, entry, leave, steps, other_steps = who, cuts[1, 1], cuts[0, 2], 0, 0
        if kind == _CARRY:
            other, entry, leave = cuts[1, 0], as_int(change.draft[0]), as_int(change.draft[1])
        moved = 0 if kind == _SPLICE else abs(leave - entry) + 1
        effort = moved + (abs(cuts[1, 1] - tours.gap[other]) // 4 if kind == _CARRY else 0)
        if effort > P[19] and below(dice, effort) > P[19]:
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
        gain -= _strain(clock, who, steps, stiffness) + _strain(
            clock, other, other_steps, stiffness
        )
        work, spent = work + 40 + 4 * noted, 0
        fits = max(tours.length[who] + other_grown, tours.length[other]) + grown <= room
        if fits and gain > -20 * temperature and gain >= -tolerated_loss(dice, temperature):
            if kind == _SPLICE:
                spent = replace(tours, who, cuts[0, 1], cuts[0, 2], links[0, 1 : added[0] + 1])
            else:
                spent = _rejoin(hops, tours, change, clock, kind, entry, leave)
        if spent:
            at = tours.length[who] - 1 if lingering else at
            clock.excess[who] += steps
            clock.excess[other] += other_steps
            work += spent
        else:
            roll_back(cover, noted)
    clock.focus[0], clock.focus[1] = who, at
    return work
