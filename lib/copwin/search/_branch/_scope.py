"""The part of the network that still matters at one point of the search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from .._kernels._lanes import lane_array, splat, store
from .._kernels._rows import Floats, Indices, Integers, Rows
from .._network import Network


class Point(NamedTuple):
    """A partial plan. The team is about to make `step`."""

    step: int
    places: Integers  # by searcher: its last node, or its origin
    value: float
    mass: Floats  # by cell; only those of `step` count
    alive: NDArray[np.bool_]  # by node: whether a better plan may pass through it
    meetings: NDArray[np.float32]  # x, by cell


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
    worth: Floats  # by cell: what a search gains for each unit of its chance
    gain: Floats  # by node
    longest: Floats  # by node: the longest path from it, its own gain included
    approach: Floats  # by node: the longest path to it, less that searcher's longest of all
    counted: NDArray[np.float32]  # [cell + 1, level]: the mass
    lost: NDArray[np.float32]  # [cell + 1, level]: what later counts take off the slope


def new_scope(network: Network) -> Scope:
    nodes, cells = len(network.states), len(network.mass)
    return Scope(
        nodes=np.zeros(nodes, np.uint32),
        cells=np.zeros(cells, np.uint32),
        node_end=network.first_node[:-1].copy(),
        seen_end=network.first_cell[:-1].copy(),
        cell_end=network.first_cell[:-1].copy(),
        node_listed=np.zeros(nodes, np.bool_),
        cell_listed=np.zeros(cells, np.bool_),
        worth=np.zeros(cells),
        gain=np.zeros(nodes),
        longest=np.full(nodes, -np.inf),
        approach=np.zeros(nodes),
        counted=lane_array(cells + 2, dtype=np.float32),
        lost=lane_array(cells + 2, dtype=np.float32),
    )


@view
def nodes_at(network: Network, scope: Scope, step: int) -> Indices:
    return scope.nodes[network.first_node[step] : scope.node_end[step]]


@view
def seen_at(network: Network, scope: Scope, step: int) -> Indices:
    return scope.cells[network.first_cell[step] : scope.seen_end[step]]


@view
def cells_at(network: Network, scope: Scope, step: int) -> Indices:
    return scope.cells[network.first_cell[step] : scope.cell_end[step]]


@view
def _list_cells(rows: Rows, owners: Indices, scope: Scope, end: int) -> int:
    for owner in owners:
        for entry in range(rows.start[owner], rows.start[owner + 1]):
            cell = rows.index[entry]
            if not scope.cell_listed[cell]:
                scope.cell_listed[cell] = True
                scope.cells[end] = cell
                end += 1
    return end


@view
def _list_heads(arcs: Rows, tail: int, point: Point, scope: Scope, end: int) -> int:
    for arc in range(arcs.start[tail], arcs.start[tail + 1]):
        head = arcs.index[arc]
        if point.alive[head] and not scope.node_listed[head]:
            scope.node_listed[head] = True
            scope.nodes[end] = head
            end += 1
    return end


@subroutine
def focus(network: Network, scope: Scope, point: Point) -> int:
    """Make the scope that of `point`. Returns the number of its nodes."""
    horizon, count = len(scope.node_end), 0
    for step in range(horizon):
        for node in nodes_at(network, scope, step):
            scope.node_listed[node], scope.longest[node] = False, -np.inf
        for cell in cells_at(network, scope, step):
            scope.cell_listed[cell] = False
            store(scope.lost, cell + 1, splat(scope.lost, 0.0))
        scope.node_end[step] = network.first_node[step]
        scope.cell_end[step] = scope.seen_end[step] = network.first_cell[step]
    for step in range(point.step, horizon):
        end = network.first_node[step]
        if step == point.step:
            for place in point.places:
                end = _list_heads(network.arcs, place, point, scope, end)
        else:
            for node in nodes_at(network, scope, step - 1):
                end = _list_heads(network.arcs, as_int(node), point, scope, end)
        scope.node_end[step] = end
        count += end - network.first_node[step]
    for step in range(horizon - 1, point.step - 1, -1):
        nodes = nodes_at(network, scope, step)
        scope.seen_end[step] = end = _list_cells(network.looks, nodes, scope, scope.cell_end[step])
        if step + 1 < horizon:
            end = _list_cells(network.incoming, cells_at(network, scope, step + 1), scope, end)
        scope.cell_end[step] = end
    return count


@view
def gather_one(rows: Rows, row: int, source: Floats) -> float:
    """One entry of `rows @ source`."""
    result = 0.0
    for entry in range(rows.start[row], rows.start[row + 1]):
        result += rows.weight[entry] * source[rows.index[entry]]
    return result
