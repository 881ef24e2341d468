"""Draws changes to paths whose length may float.

A change makes up to three cuts, each of which drops the stops between two positions, and joins the
pieces by as many links, each of which may add stops.
"""

from typing import NamedTuple

from ..._jit import as_int, inlined
from .._kernels._rows import Integers
from ._edits import RngState, any_move, any_scale, below, bridge, leads
from ._team import NOWHERE, Moves, Places
from ._tours import Tours, stop, visitor

LONGEST = 40  # of a cut or a link
NONE, SPLICE, REVERSE, CARRY = range(4)  # the kinds of change, by their number of cuts


class Change(NamedTuple):
    cuts: Integers  # the searcher, and the positions on either side
    links: Places  # the row before, the new rows, and the row after
    added: Integers  # how many rows of each link are new
    draft: Places  # room for a stretch; a carry first notes here where it enters and leaves one


@inlined
def draw_change(
    hops: Moves, tours: Tours, rng: RngState, change: Change, who: int, at: int, stride: int
) -> int:
    """Try to draft a change just after the position `at`. Returns its kind."""
    roll = below(rng, 100)
    if roll < 35:
        return _redraw(hops, tours, rng, change, who, at)
    if roll < 60:
        return _slide(hops, tours, rng, change, who, at)
    if roll < 80:
        return _reverse(hops, tours, rng, change, who, at, stride)
    return _carry(hops, tours, rng, change, who, at, stride)


@inlined
def _cut(change: Change, number: int, who: int, after: int, before: int) -> None:
    change.cuts[number, 0], change.cuts[number, 1], change.cuts[number, 2] = who, after, before


@inlined
def _link(
    hops: Moves,
    rng: RngState,
    change: Change,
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
        if bridge(hops, rng, link, as_int(1), count, head):
            link[count + 1], change.added[number] = head, count
            return True
    return False


@inlined
def _redraw(hops: Moves, tours: Tours, rng: RngState, change: Change, who: int, at: int) -> int:
    dropped = below(rng, 3) if below(rng, 8) else any_scale(rng, LONGEST)
    before = min(at + 1 + dropped, tours.length[who])
    count = below(rng, 4) if dropped else 1 + below(rng, 2)
    _cut(change, 0, who, at, before)
    tail, head = stop(tours, who, at), stop(tours, who, before)
    return SPLICE if _link(hops, rng, change, 0, tail, head, count, count) else NONE


@inlined
def _slide(hops: Moves, tours: Tours, rng: RngState, change: Change, who: int, at: int) -> int:
    """Move a stretch sideways. On a lattice that adds one number to all its rows."""
    link, source, length = change.links[0], at + below(rng, 3), tours.length[who]
    link[0] = stop(tours, who, at)
    link[1] = any_move(hops, rng, as_int(link[0]))
    if source + 1 >= length or link[1] == NOWHERE:
        return NONE
    offset, count = link[1] - stop(tours, who, source), 1
    wanted = 1 + any_scale(rng, LONGEST - 4)
    heading = stop(tours, who, source + 1) - stop(tours, who, source)
    to_corner = below(rng, 2)
    while offset and source + 1 < length and count < (LONGEST - 3 if to_corner else wanted):
        row = stop(tours, who, source + 1) + offset
        if row < 0 or (to_corner and row - link[count] != heading):
            break
        if not leads(hops, as_int(link[count]), row):
            break
        source, count = source + 1, count + 1
        link[count] = row
    if count == 1:
        return NONE
    count -= 1 if below(rng, 3) == 0 else 0
    source = source if link[count] == stop(tours, who, source) + offset else source - 1
    for before in range(min(source + 2, length), max(source - 1, at), -1):
        head = stop(tours, who, before)
        if leads(hops, as_int(link[count]), head):
            link[count + 1], change.added[0] = head, count
            _cut(change, 0, who, at, before)
            return SPLICE
    return NONE


@inlined
def _near(hops: Moves, tours: Tours, rng: RngState, row: int, stride: int) -> tuple[int, int]:
    """A searcher and a position some hops from `row`, or NOWHERE."""
    for _ in range(1 + below(rng, stride + 1) if stride > 1 else 1):
        row = any_move(hops, rng, row)
        if row == NOWHERE:
            return NOWHERE, NOWHERE
    return visitor(tours, row)


@inlined
def _few(rng: RngState, stride: int) -> int:
    return below(rng, stride + 1) if below(rng, 2) else 0


@inlined
def _reverse(
    hops: Moves, tours: Tours, rng: RngState, change: Change, who: int, at: int, stride: int
) -> int:
    other, there = _near(hops, tours, rng, stop(tours, who, at), stride)
    first, last = min(at, there), max(at, there)
    inner, before = first + 1 + _few(rng, stride), last + 1 + _few(rng, stride)
    before = min(before, tours.length[who])
    if other != who or inner >= last:
        return NONE
    _cut(change, 0, who, first, inner)
    _cut(change, 1, who, last, before)
    for number in range(1, -1, -1):
        tail = stop(tours, who, inner if number else first)
        head = stop(tours, who, before if number else last)
        if not _link(hops, rng, change, number, tail, head, 0, stride):
            return NONE
    return REVERSE


@inlined
def _carry(
    hops: Moves, tours: Tours, rng: RngState, change: Change, who: int, at: int, stride: int
) -> int:
    """Bring a stretch here, either way round, from this path or another."""
    before = min(at + 1 + _few(rng, stride), tours.length[who])
    tail, head = stop(tours, who, at), stop(tours, who, before)
    other, entry = _near(hops, tours, rng, tail, stride)
    if other == NOWHERE:
        return NONE
    leave = entry + below(rng, 5) - 2
    if head != NOWHERE and below(rng, 2):
        third, leave = _near(hops, tours, rng, head, stride)
        if third != other:
            return NONE
    first, last = min(entry, leave), max(entry, leave)
    low, high = (
        first - 1 - _few(rng, stride),
        min(last + 1 + _few(rng, stride), tours.length[other]),
    )
    if low < 0 or last >= high or (other == who and low < before and at < high):
        return NONE
    _cut(change, 0, who, at, before)
    _cut(change, 1, other, low, first)
    _cut(change, 2, other, last, high)
    change.draft[0], change.draft[1] = entry, leave
    for number in range(2, -1, -1):
        start = stop(tours, other, low if number == 2 else leave) if number else tail
        end = head if number == 1 else stop(tours, other, high if number else entry)
        if not _link(hops, rng, change, number, start, end, 0, stride):
            return NONE
    return CARRY
