"""The part of a layout that still matters at one point of the search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from .._kernels._lanes import lane_array, splat, store
from .._kernels._loops import rolled, span
from .._kernels._rows import Floats, Indices, Integers, Rows, Singles, entries_at
from ._layout import Layout


class Point(NamedTuple):
    """A partial plan. The team is about to make `step`."""

    step: int
    places: Integers  # by searcher: its last node, or its origin
    value: float
    alive: NDArray[np.bool_]  # by node: whether a better plan may pass through it
    meetings: Singles  # x, by cell


class Scope(NamedTuple):
    """The nodes within reach, and the cells whose mass they may see.

    A step's lists begin where its nodes and cells do, and the cells that are seen come first.
    Outside the scope, `longest` is minus infinity and `lost` is 0.
    """

    nodes: Indices
    cells: Indices
    node_end: Integers
    seen_end: Integers
    cell_end: Integers
    node_listed: NDArray[np.bool_]
    cell_listed: NDArray[np.bool_]
    fresh: Singles  # by cell: the mass that comes from outside the scope
    worth: Floats  # by cell: what a search gains for each unit of its chance
    again: Floats | None  # by cell, if the layout has no `cell`: what flows there from one node
    gain: Floats  # by node
    discount: Floats  # by arc
    longest: Floats  # by node: the longest path from it, its own gain included
    approach: Floats  # by node: the longest path to it, less that searcher's longest of all
    counted: Singles  # [cell, level]: the mass
    lost: Singles  # [cell, level]: what later counts take off the slope


def new_scope(layout: Layout) -> Scope:
    nodes, cells = len(layout.looks.start) - 1, len(layout.incoming.start) - 1
    return Scope(
        nodes=np.zeros(nodes, np.uint32),
        cells=np.zeros(cells, np.uint32),
        node_end=layout.first_node[:-1].copy(),
        seen_end=layout.first_cell[:-1].copy(),
        cell_end=layout.first_cell[:-1].copy(),
        node_listed=np.zeros(nodes, np.bool_),
        cell_listed=np.zeros(cells, np.bool_),
        fresh=np.zeros(cells, np.float32),
        worth=np.zeros(cells),
        again=np.zeros(cells) if layout.cell is None else None,
        gain=np.zeros(nodes),
        discount=np.zeros(len(layout.arcs.index)),
        longest=np.full(nodes, -np.inf),
        approach=np.zeros(nodes),
        # A shifted line reaches into its neighbours.
        counted=lane_array(cells + 2, dtype=np.float32)[1:],
        lost=lane_array(cells + 2, dtype=np.float32)[1:],
    )


@view
def nodes_at(layout: Layout, scope: Scope, step: int) -> Indices:
    return span(scope.nodes, layout.first_node[step], scope.node_end[step])


@view
def seen_at(layout: Layout, scope: Scope, step: int) -> Indices:
    return span(scope.cells, layout.first_cell[step], scope.seen_end[step])


@view
def cells_at(layout: Layout, scope: Scope, step: int) -> Indices:
    return span(scope.cells, layout.first_cell[step], scope.cell_end[step])


@view
def _list_cells(rows: Rows, owners: Indices, scope: Scope, end: int) -> int:
    for owner in owners:
        for entry in entries_at(rows, owner):
            cell = rolled(rows.index[entry])
            if not scope.cell_listed[cell]:
                scope.cell_listed[cell] = True
                scope.cells[end] = cell
                end += 1
    return end


@view
def _list_heads(arcs: Rows, tail: int, point: Point, scope: Scope, end: int) -> int:
    for arc in entries_at(arcs, tail):
        head = rolled(arcs.index[arc])
        if point.alive[head] and not scope.node_listed[head]:
            scope.node_listed[head] = True
            scope.nodes[end] = head
            end += 1
    return end


@subroutine
def _clear(layout: Layout, scope: Scope) -> None:
    """Take everything out of the scope."""
    for step in range(len(scope.node_end)):
        for node in nodes_at(layout, scope, step):
            scope.node_listed[node], scope.longest[node] = False, -np.inf
        for cell in cells_at(layout, scope, step):
            scope.cell_listed[cell] = False
            store(scope.lost, cell, splat(scope.lost, 0.0))
        scope.node_end[step] = layout.first_node[step]
        scope.cell_end[step] = scope.seen_end[step] = layout.first_cell[step]


@subroutine
def focus(layout: Layout, scope: Scope, point: Point) -> None:
    """Make the scope that of `point`."""
    horizon = len(scope.node_end)
    _clear(layout, scope)
    for step in range(point.step, horizon):
        end = layout.first_node[step]
        for place in point.places:
            has_moved = layout.first_node[point.step] <= place < layout.first_node[-1]
            if step == point.step + has_moved:
                end = _list_heads(layout.arcs, place, point, scope, end)
        if step > point.step:
            for node in nodes_at(layout, scope, step - 1):
                end = _list_heads(layout.arcs, as_int(node), point, scope, end)
        scope.node_end[step] = end
    for step in range(horizon - 1, point.step - 1, -1):
        nodes = nodes_at(layout, scope, step)
        scope.seen_end[step] = end = _list_cells(layout.looks, nodes, scope, scope.cell_end[step])
        if step + 1 < horizon:
            end = _list_cells(layout.incoming, cells_at(layout, scope, step + 1), scope, end)
        scope.cell_end[step] = end


@subroutine
def list_step(layout: Layout, scope: Scope, step: int, seen_end: int, end: int) -> None:
    """In place of `focus`, where each node has its cell's number: take in all of a step."""
    scope.node_end[step], scope.seen_end[step], scope.cell_end[step] = seen_end, seen_end, end
    for cell in range(np.uint64(layout.first_cell[step]), np.uint64(end)):
        scope.nodes[cell] = scope.cells[cell] = cell
        scope.node_listed[cell], scope.cell_listed[cell] = cell < seen_end, True


@subroutine
def measure(layout: Layout, scope: Scope, point: Point) -> tuple[int, int, int]:
    """The number of nodes, and about the work of a cut and of the longest paths."""
    nodes = cells = seen = 0
    for step in range(point.step, len(scope.node_end)):
        nodes += scope.node_end[step] - layout.first_node[step]
        cells += scope.cell_end[step] - layout.first_cell[step]
        seen += scope.seen_end[step] - layout.first_cell[step]
    all_nodes, all_cells = layout.first_node[-1], layout.first_cell[-1]
    flows = as_int(layout.incoming.start[all_cells]) * cells // max(1, all_cells)
    entries = as_int(layout.arcs.start[all_nodes]) + as_int(layout.looks.start[all_nodes])
    path_work = entries * nodes // max(1, all_nodes) + 4 * nodes
    return nodes, 2 * flows + 4 * cells + 8 * seen, path_work
