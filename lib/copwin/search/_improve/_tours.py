"""Paths as lists of stops that can grow and shrink anywhere, and the mass that they leave.

Each list is a gap buffer, as in a text editor: an edit costs its distance from the last one.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, inlined, subroutine
from .._kernels._rows import Floats, Indices, Integers, Rows
from ._team import NOWHERE, Places

# A search leaves at least this share, so that dividing can take it back.
LEAST_MISS = 1e-4


class Tours(NamedTuple):
    stops: Places  # by searcher; the first is where it sets out, and is not searched
    length: Integers
    gap: Integers  # how many stops come before the gap
    visit: Places  # by row: where in `stops` it was last written, which may be out of date


class Cover(NamedTuple):
    """The mass left on each vertex, and a journal to undo a trial."""

    left: Floats
    changed: Indices
    was: Floats


@inlined
def stop(tours: Tours, who: int, position: int) -> int:
    """The row at a position, or NOWHERE past the last."""
    length = tours.length[who]
    if position >= length:
        return NOWHERE
    skip = tours.stops.shape[1] - length if position >= tours.gap[who] else 0
    return as_int(tours.stops[np.uint64(who), np.uint64(position + skip)])


@inlined
def visitor(tours: Tours, row: int) -> tuple[int, int]:
    """A searcher that stops on `row` and the position, if one is known. Or else NOWHERE."""
    who, slot = as_int(tours.visit[row] >> 16), as_int(tours.visit[row] & 0xFFFF)
    if slot >= tours.gap[who]:
        slot -= tours.stops.shape[1] - tours.length[who]
    return (who, slot) if slot > 0 and stop(tours, who, slot) == row else (NOWHERE, NOWHERE)


@inlined
def _write(tours: Tours, who: int, slot: int, row: int) -> None:
    tours.stops[who, slot], tours.visit[row] = row, who << 16 | slot


@subroutine
def replace(tours: Tours, who: int, after: int, before: int, rows: Places) -> int:
    """Put `rows` in place of the stops between two positions. Returns the work."""
    gap, width = tours.gap[who], tours.stops.shape[1] - tours.length[who]
    for slot in range(gap, after + 1):
        _write(tours, who, slot, as_int(tours.stops[who, slot + width]))
    for slot in range(gap - 1, before - 1, -1):
        _write(tours, who, slot + width, as_int(tours.stops[who, slot]))
    for index in range(len(rows)):
        _write(tours, who, after + 1 + index, as_int(rows[index]))
    tours.gap[who] = after + 1 + len(rows)
    tours.length[who] += len(rows) - (before - after - 1)
    return 20 + len(rows) + abs(gap - after)


@inlined
def look(looks: Rows, cover: Cover, row: int, undo: bool, noted: int) -> tuple[float, int]:
    """Make a search, or take it back. Returns the gain, and the journal's new length."""
    gain = 0.0
    for entry in range(looks.start[np.uint32(row)], looks.start[np.uint32(row + 1)]):
        vertex, miss = looks.index[entry], max(1 - looks.weight[entry], LEAST_MISS)
        was = cover.left[vertex]
        cover.left[vertex] = now = was / miss if undo else was * miss
        cover.changed[np.uint64(noted)], cover.was[np.uint64(noted)] = vertex, was
        gain, noted = gain + was - now, noted + 1
    return gain, noted


@inlined
def roll_back(cover: Cover, noted: int) -> None:
    for entry in range(noted - 1, -1, -1):
        cover.left[cover.changed[np.uint64(entry)]] = cover.was[np.uint64(entry)]
