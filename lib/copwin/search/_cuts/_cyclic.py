"""A counted cut whose count never runs out of levels, for teams that meet a trajectory often.

The count rises by 8 x on each cell, and picks the line m = floor(count / 8). A lane holds the count
modulo 8, and each carry multiplies the mass by q. So a forward and a backward pass give

    worth        the mass through the cell, each trajectory weighted by q^m
    constant     the mean of 1 - q^m, less p times the mean of m q^m

The last is the sum over the cells of their carries, each weighted as in the worth. This cut is in
double precision. It has no discounts, and mass may enter the scope only at the point's step.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, subroutine, view
from .._kernels._lanes import LANES, lane_array, load, load_from, multiply_add, splat, store, total
from .._kernels._rows import Floats, Rows, gather_line
from ._layout import Layout
from ._scope import Point, Scope, cells_at, seen_at

_LEAST_MEETINGS = 1e-4


class Cycle(NamedTuple):
    miss: float  # q
    powers: Floats  # of q
    below: Floats  # [k, lane]: 1 in the lanes below k
    incoming: Rows
    outgoing: Rows
    counted: Floats  # [cell, lane]: the mass, times q to its carries
    lost: Floats  # [cell, lane]: 1 less the mean of q to the later carries


def new_cycle(scope: Scope, flows: tuple[Rows, Rows], top_chance: float, team: int) -> Cycle:
    """It takes over the scope's lanes, which no other cut may then use."""
    below, miss = lane_array(LANES + 1), 1 - top_chance
    below[:] = np.tri(LANES + 1, LANES, -1)
    lanes = scope.counted.view(np.float64), scope.lost.view(np.float64)
    return Cycle(miss, np.power(miss, np.arange(team + 1.0)), below, *flows, *lanes)


def cyclic_rounding(counted_rounding: float) -> float:
    """The mass enters in single precision. The rest is as in a counted cut, in double."""
    return 2.0**-23 + 2.0**-27 * counted_rounding


@view
def _rise(cycle: Cycle, meetings: np.float32) -> tuple[int, int, float]:
    """Whole turns of the count, the levels beyond them, and the chance of one level more."""
    rise = LANES * min(np.float64(meetings), len(cycle.powers) - 1.0)
    return as_int(rise) // LANES, as_int(rise) % LANES, rise - np.floor(rise)


@view
def _raised(cycle: Cycle, cell: int, levels: int) -> float:
    at, carried = LANES * cell - levels, load(cycle.below, levels)
    wrapped = load_from(cycle.counted, at + LANES) * (carried * cycle.miss)
    return multiply_add(load_from(cycle.counted, at), 1.0 - carried, wrapped)


@view
def _kept_after(cycle: Cycle, cell: int, levels: int) -> float:
    at, plain = LANES * cell + levels, load(cycle.below, LANES - levels)
    wrapped = (1.0 - load_from(cycle.lost, at - LANES)) * ((1.0 - plain) * cycle.miss)
    return multiply_add(1.0 - load_from(cycle.lost, at), plain, wrapped)


@subroutine
def _forward(layout: Layout, cycle: Cycle, scope: Scope, point: Point) -> None:
    """`scope.worth` notes the mass for which only the extra level makes a carry."""
    counted = cycle.counted
    for cell in cells_at(layout, scope, point.step):
        store(counted, cell, load(cycle.below, 1) * scope.fresh[cell])
    for step in range(point.step, len(scope.node_end)):
        if step > point.step:
            for cell in cells_at(layout, scope, step):
                store(
                    counted, cell, gather_line(cycle.incoming, cell, counted, splat(counted, 0.0))
                )
        for cell in seen_at(layout, scope, step):
            if point.meetings[cell] > _LEAST_MEETINGS:
                turns, levels, part = _rise(cycle, point.meetings[cell])
                near, far = cycle.powers[turns] * (1 - part), cycle.powers[turns] * part
                scope.worth[cell] = far * cycle.miss * counted[cell, LANES - 1]
                raised = _raised(cycle, as_int(cell), levels + 1) * far
                store(
                    counted, cell, multiply_add(_raised(cycle, as_int(cell), levels), near, raised)
                )


@subroutine
def cyclic_cut(layout: Layout, cycle: Cycle, scope: Scope, point: Point) -> float:
    """Fill in `scope.worth` for the point's x. Returns the constant."""
    _forward(layout, cycle, scope, point)
    lost, carries, found = cycle.lost, 0.0, 0.0
    for step in range(len(scope.node_end) - 1, point.step - 1, -1):
        for cell in cells_at(layout, scope, step):
            store(lost, cell, gather_line(cycle.outgoing, cell, lost, splat(lost, 0.0)))
        for cell in seen_at(layout, scope, step):
            weighted, extra = (
                load(cycle.counted, cell) * (1.0 - load(lost, cell)),
                scope.worth[cell],
            )
            scope.worth[cell] = total(weighted)
            if point.meetings[cell] > _LEAST_MEETINGS:
                turns, levels, part = _rise(cycle, point.meetings[cell])
                near, far = cycle.powers[turns] * (1 - part), cycle.powers[turns] * part
                carries += total(weighted * (load(cycle.below, levels) + turns))
                carries += extra * (1 - lost[cell, levels])
                kept = _kept_after(cycle, as_int(cell), levels + 1) * far
                kept = multiply_add(_kept_after(cycle, as_int(cell), levels), near, kept)
                store(lost, cell, 1.0 - kept)
    for cell in cells_at(layout, scope, point.step):
        found += scope.fresh[cell] * lost[cell, 0]
    return found - (1 - cycle.miss) * carries
