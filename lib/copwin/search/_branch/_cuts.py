"""Counted cuts: bounds that know that searching the same mass again pays less each time.

Let x say how often each cell is expected to be met. On a cell, a trajectory's count rises by R x,
rounded up or down at random, and its final count picks one of the lines of `_lines.py`. The count
does not depend on the plan, so averaging the lines bounds every plan, **for any x**, by

    constant  +  the sum over its looks of  chance * worth[cell]

    constant     the mean of the lines' constants
    worth        the mass through the cell, each trajectory weighted by its line's slope

The count is one more coordinate of the target's chain, with a level in each lane. A forward pass
gives the mass by level and the constant; a backward pass gives the slope to expect.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from .._kernels._lanes import load, load_from, multiply_add, splat, store, total
from .._kernels._lines import LEVELS, Lines
from .._kernels._rows import Indices, Rows
from .._network import Network
from ._scope import Point, Scope, cells_at, gather_one, seen_at

_LEAST_RISE = 0.01


class Chain(NamedTuple):
    """The target's flows in single precision, with cells numbered from 1."""

    incoming: Rows
    outgoing: Rows
    rounding: float  # a cut's error, relative to the mass plus the unsearched bound


def chain_of(network: Network) -> Chain:
    flows = network.incoming, network.outgoing
    widest = max(int(np.diff(rows.start).max(initial=0)) for rows in flows)
    operations = len(network.first_node) * (widest + 12) + 2 * LEVELS
    single = (Rows(r.start, r.index + np.uint32(1), r.weight.astype(np.float32)) for r in flows)
    return Chain(next(single), next(single), float(np.expm1(2.0**-23 * operations)))


@view
def _gather(rows: Rows, cells: Indices, lanes: NDArray[np.float32]) -> int:
    entries = 0
    for cell in cells:
        first, last = rows.start[cell], rows.start[cell + 1]
        arrived = splat(lanes, 0.0)
        for entry in range(first, last):
            arrived = multiply_add(load(lanes, rows.index[entry]), rows.weight[entry], arrived)
        store(lanes, cell + 1, arrived)
        entries += as_int(last - first)
    return entries + 2 * len(cells)


@view
def _rise(lines: Lines, meetings: float) -> tuple[int, float]:
    """The count rises by the first, or with the second's probability by one more."""
    rise = min(meetings * lines.resolution, LEVELS - 0.5)
    return as_int(rise), rise - as_int(rise)


@view
def _shifted(table: NDArray[np.float32], whole: int, part: float) -> float:
    """What each level reads in a table once the count has risen."""
    return multiply_add(load_from(table, whole), 1 - part, load_from(table, whole + 1) * part)


@subroutine
def counted_cut(
    network: Network, chain: Chain, lines: Lines, scope: Scope, point: Point
) -> tuple[float, int]:
    """Fill in `scope.worth` for the point's x. Returns the constant and the work."""
    counted, lost, edges = scope.counted, scope.lost, lines.edges
    horizon, least, constant, work = len(scope.node_end), _LEAST_RISE / lines.resolution, 0.0, 0
    for cell in cells_at(network, scope, point.step):
        store(counted, cell + 1, load_from(edges, 2 * LEVELS - 1) * point.mass[cell])
    for step in range(point.step, horizon):
        if step > point.step:
            work += _gather(chain.incoming, cells_at(network, scope, step), counted)
        for cell in seen_at(network, scope, step):
            if point.meetings[cell] > least:
                whole, part = _rise(lines, point.meetings[cell])
                growth = _shifted(lines.constant, whole, part) - load(lines.constant, 0)
                constant += total(load(counted, cell + 1) * growth)
                at = LEVELS * (as_int(cell) + 1) - whole
                near = load_from(counted, at) * (load_from(edges, LEVELS - whole) * (1 - part))
                far = load_from(edges, LEVELS - whole - 1) * part
                store(counted, cell + 1, multiply_add(load_from(counted, at - 1), far, near))
                work += 12
    slope = load(lines.slope, 0)
    for step in range(horizon - 1, point.step - 1, -1):
        seen = seen_at(network, scope, step)
        needed = cells_at(network, scope, step) if step > point.step else seen
        work += _gather(chain.outgoing, needed, lost) + 3 * len(seen)
        for cell in seen:
            expected = slope - load(lost, cell + 1)
            scope.worth[cell] = total(load(counted, cell + 1) * expected)
            if point.meetings[cell] > least and step > point.step:
                whole, part = _rise(lines, point.meetings[cell])
                at = LEVELS * (as_int(cell) + 1) + whole
                near = load_from(lost, at) * (load_from(edges, LEVELS + whole) * (1 - part))
                far = load_from(edges, LEVELS + whole + 1) * part
                later = multiply_add(load_from(lost, at + 1), far, near)
                store(lost, cell + 1, later + (slope - _shifted(lines.slope, whole, part)))
    return constant, work


@subroutine
def unsearched_cut(network: Network, scope: Scope, point: Point) -> tuple[float, int]:
    """The cut with x = 0, in double precision. Returns the mass in scope and the work."""
    mass, work = 0.0, 0
    for cell in cells_at(network, scope, point.step):
        scope.worth[cell] = point.mass[cell]
        mass += point.mass[cell]
    for step in range(point.step + 1, len(scope.node_end)):
        for cell in cells_at(network, scope, step):
            scope.worth[cell] = gather_one(network.incoming, as_int(cell), scope.worth)
            work += 2 + as_int(network.incoming.start[cell + 1] - network.incoming.start[cell])
    return mass, work
