"""Writes cuts for a proof. Kernels cannot allocate, so they fill a buffer that Python drains."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine
from .._kernels._lanes import LANES
from .._kernels._rows import Indices, Integers, Singles
from .._proof_file import CUT, PATCH, ProofFile
from ._layout import Layout
from ._lines import LEVELS, Lines, lines_by_level
from ._scope import Point, Scope, cells_at, seen_at

# A proof gives a rise in sixteenths of a level, so the cuts that it holds are made with x rounded.
_PARTS = 16
_MOST_LEVELS = 1024
MOST_NUMBER_BYTES = 5


class Tape(NamedTuple):
    data: NDArray[np.uint8]
    used: Integers


class Count(NamedTuple):
    """How a cut counts meetings."""

    table: int  # the number of its lines in the proof
    parts: float  # of a level, for each meeting
    most_parts: float  # on one cell


class Log(NamedTuple):
    """A cell stands for the target's state `names[numbers[cell]]`."""

    tape: Tape
    numbers: Indices
    names: Integers
    rounded: Singles  # x, by cell
    counting: Count


def count_of(proof: ProofFile, lines: Lines) -> Count:
    table = proof.table_number(lines_by_level(lines.resolution))
    return Count(table, float(_PARTS * lines.resolution), _PARTS * (LEVELS - 0.5))


def cyclic_count(proof: ProofFile, team: int, horizon: int) -> Count:
    """To the checker a cyclic cut is a counted one, with levels that its count never outgrows."""
    table = proof.table_number(np.arange(_MOST_LEVELS)[:, None] // LANES)
    most = min(LANES * team, (_MOST_LEVELS - 1) // horizon)
    return Count(table, float(_PARTS * LANES), float(_PARTS * most))


def new_tape(size: int) -> Tape:
    return Tape(np.empty(size, np.uint8), np.zeros(1, np.int64))


def drain(tape: Tape) -> bytes:
    written, tape.used[0] = tape.data[: tape.used[0]].tobytes(), 0
    return written


def most_cut_bytes(cells: int, horizon: int, rounds: int) -> int:
    """The most that a patch and so many cuts can take."""
    return (rounds + 1) * (MOST_NUMBER_BYTES + 2) * (cells + horizon + 1)


@subroutine
def put(tape: Tape, number: int) -> None:
    """Write a number, 7 bits to a byte."""
    rest, at = as_int(number), tape.used[0]
    while rest >= 128:
        tape.data[at], rest, at = 128 + rest % 128, rest // 128, at + 1
    tape.data[at], tape.used[0] = rest, at + 1


@subroutine
def round_meetings(layout: Layout, scope: Scope, point: Point, log: Log) -> None:
    scale = np.float32(log.counting.parts)
    most, unit = np.float32(log.counting.most_parts), np.float32(1) / scale
    for step in range(point.step, len(scope.node_end)):
        for cell in seen_at(layout, scope, step):
            log.rounded[cell] = min(np.rint(point.meetings[cell] * scale), most) * unit


@subroutine
def write_cut(layout: Layout, scope: Scope, point: Point, log: Log) -> None:
    put(log.tape, as_int(CUT))
    put(log.tape, log.counting.table)
    for step in range(point.step, len(scope.node_end)):
        count = as_int(0)
        for cell in seen_at(layout, scope, step):
            count += log.rounded[cell] > 0
        put(log.tape, count)
        for cell in seen_at(layout, scope, step):
            if log.rounded[cell] > 0:
                put(log.tape, log.names[log.numbers[cell]])
                put(log.tape, as_int(0.5 + log.rounded[cell] * log.counting.parts))


@subroutine
def write_patch(layout: Layout, scope: Scope, point: Point, log: Log) -> None:
    put(log.tape, as_int(PATCH))
    for step in range(point.step, len(scope.node_end)):
        put(log.tape, len(cells_at(layout, scope, step)))
        for cell in cells_at(layout, scope, step):
            put(log.tape, log.names[log.numbers[cell]])
