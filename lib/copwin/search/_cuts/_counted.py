"""One cut: a bound that knows that searching the same mass again pays less each time.

Let x say how often each cell is expected to be met. On a cell, a trajectory's count rises by R x,
rounded up or down at random, and its final count picks one of the lines of `_lines.py`. The count
does not depend on the plan, so averaging the lines bounds every plan, **for any x**, by

    constant  +  the sum over its looks of  chance * worth[cell]  -  its arcs' discounts

    constant     the mean of the lines' constants
    worth        the mass through the cell, each trajectory weighted by its line's slope
    discount     the mass that is seen at both ends of the arc, and ends on line 0

The count is one more coordinate of the target's chain, with a level in each lane. A forward pass
gives the mass by level and the constant; a backward pass gives the slope to expect. A trajectory
ends where it leaves the scope, and fresh mass begins one.
"""

import numpy as np

from ..._jit import as_int, inlined, subroutine, view
from .._kernels._lanes import larger, load, load_from, multiply_add, splat, store, total
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Indices, Singles, entries_at, gather_line, gather_one
from ._layout import Layout
from ._lines import LEVELS, Lines
from ._scope import Point, Scope, cells_at, nodes_at, seen_at

_LEAST_RISE = 0.01


@view
def _rise(meetings: np.float32, resolution: np.float32) -> tuple[int, float]:
    """The count rises by the first, or with the second's probability by one more."""
    rise = np.minimum(meetings * resolution, np.float32(LEVELS - 0.5))
    return as_int(rise), rise - np.floor(rise)


@view
def _shifted(table: Singles, at: int, part: float) -> float:
    """What each level reads in a table from `at` on, or with chance `part` one further."""
    return multiply_add(load_from(table, at), np.float32(1) - part, load_from(table, at + 1) * part)


@subroutine
def _forward(layout: Layout, lines: Lines, scope: Scope, point: Point) -> float:
    """Fill in `scope.counted`. Returns the constant."""
    counted, edges, constant, resolution = (
        scope.counted,
        lines.edges,
        0.0,
        np.float32(lines.resolution),
    )
    least, first_level = np.float32(_LEAST_RISE / resolution), load_from(edges, 2 * LEVELS - 1)
    for cell in cells_at(layout, scope, point.step):
        store(counted, cell, first_level * scope.fresh[cell])
    for step in range(point.step, len(scope.node_end)):
        if step > point.step:
            for cell in cells_at(layout, scope, step):
                fresh = first_level * scope.fresh[cell]
                store(counted, cell, gather_line(layout.incoming, cell, counted, fresh))
        # Backwards, since a shifted read stalls on a neighbour that has just been written.
        for cell in seen_at(layout, scope, step)[::-1]:
            if point.meetings[cell] > least:
                whole, part = _rise(point.meetings[cell], resolution)
                growth = _shifted(lines.constant, whole, part) - load(lines.constant, 0)
                constant += total(load(counted, cell) * growth)
                at, stays = LEVELS * as_int(cell) - whole, np.float32(1) - part
                near = load_from(counted, at) * (load_from(edges, LEVELS - whole) * stays)
                far = load_from(edges, LEVELS - whole - 1) * part
                store(counted, cell, multiply_add(load_from(counted, at - 1), far, near))
    return constant


@subroutine
def _backward(layout: Layout, lines: Lines, scope: Scope, point: Point) -> None:
    """Fill in `scope.lost` and `scope.worth`."""
    lost, edges, resolution = scope.lost, lines.edges, np.float32(lines.resolution)
    least, slope = np.float32(_LEAST_RISE / resolution), load(lines.slope, 0)
    for step in range(len(scope.node_end) - 1, point.step - 1, -1):
        seen = seen_at(layout, scope, step)
        for cell in cells_at(layout, scope, step) if step > point.step else seen:
            store(lost, cell, gather_line(layout.outgoing, cell, lost, splat(lost, 0.0)))
        for cell in seen:
            scope.worth[cell] = total(load(scope.counted, cell) * (slope - load(lost, cell)))
            if point.meetings[cell] > least and step > point.step:
                whole, part = _rise(point.meetings[cell], resolution)
                at, stays = LEVELS * as_int(cell) + whole, np.float32(1) - part
                near = load_from(lost, at) * (load_from(edges, LEVELS + whole) * stays)
                far = load_from(edges, LEVELS + whole + 1) * part
                later = multiply_add(load_from(lost, at + 1), far, near)
                store(lost, cell, later + (slope - _shifted(lines.slope, whole, part)))


@subroutine
def counted_cut(layout: Layout, lines: Lines, scope: Scope, point: Point) -> float:
    """Fill in `scope.worth` for the point's x. Returns the constant."""
    constant = _forward(layout, lines, scope, point)
    _backward(layout, lines, scope, point)
    return constant


@view
def _on_line_zero(lines: Lines, scope: Scope, cell: int) -> float:
    """By level, p times the least share of a mass on the cell that ends on line 0.

    Every other line has a slope of at most q. So of a mass that expects the slope e, that share is
    at least `(e - q) / p`.
    """
    return larger(load(lines.slope, 0) - (1 - lines.top_chance) - load(scope.lost, cell), 0.0)


@inlined
def _discount_one_look(
    cell: Indices | None, layout: Layout, lines: Lines, scope: Scope, node: int
) -> None:
    if cell is not None:
        arcs, mass = layout.arcs, load(scope.counted, cell[node]) * (1 / lines.top_chance)
        for arc in entries_at(arcs, node):
            plain = _on_line_zero(lines, scope, cell[rolled(arcs.index[arc])])
            scope.discount[arc] = arcs.weight[arc] * total(mass * plain)


@inlined
def _discount_any_looks(
    again: Floats | None, layout: Layout, lines: Lines, scope: Scope, node: int
) -> None:
    if again is not None:
        arcs, looks, flows = layout.arcs, layout.looks, layout.outgoing
        for look in entries_at(looks, node):
            mass = load(scope.counted, looks.index[look]) * (looks.weight[look] / lines.top_chance)
            for flow in entries_at(flows, looks.index[look]):
                later = rolled(flows.index[flow])
                again[later] += flows.weight[flow] * total(
                    mass * _on_line_zero(lines, scope, later)
                )
        for arc in entries_at(arcs, node):
            scope.discount[arc] = gather_one(looks, as_int(arcs.index[arc]), again)
        for look in entries_at(looks, node):
            for flow in entries_at(flows, looks.index[look]):
                again[rolled(flows.index[flow])] = 0.0


@subroutine
def discount_arcs(layout: Layout, lines: Lines, scope: Scope, point: Point) -> None:
    """Fill in `scope.discount` for the last cut. Only one of the two ways is compiled."""
    for step in range(point.step, len(scope.node_end) - 1):
        for node in nodes_at(layout, scope, step):
            _discount_one_look(layout.cell, layout, lines, scope, as_int(node))
            _discount_any_looks(scope.again, layout, lines, scope, as_int(node))
