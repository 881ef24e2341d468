"""The part of the map and of the future that matters to the states on one vertex.

A node is a vertex at one step. It is dead once no plan through it, from any state of a layer, can
beat the incumbent. The scope holds the nodes that can be reached by way of live ones, and the
cells: the vertices, by step, whose mass those nodes may yet see.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from ...problem import Classic
from .._kernels._rows import Floats, Indices, Integers, Model, Rows
from .._kernels._watch import tick

Alive = NDArray[np.bool_]  # [searches left after this one, vertex]


class Scope(NamedTuple):
    """Steps count from 1. Nodes are numbered step by step."""

    first_node: Integers  # by step, and then the number of nodes
    vertex: Indices  # by node
    node: Indices  # [step, vertex]
    cells: Indices  # [step, place]
    cell_count: Integers
    listed: NDArray[np.bool_]


def new_scope(problem: Classic) -> Scope:
    steps, size = problem.horizon + 1, problem.size
    return Scope(
        first_node=np.zeros(steps + 1, np.int64),
        vertex=np.zeros((steps + 1) * size, np.uint32),
        node=np.zeros((steps, size), np.uint32),
        cells=np.zeros((steps, size + 1), np.uint32),
        cell_count=np.zeros(steps, np.int64),
        listed=np.zeros(size, np.bool_),
    )


@view
def searched_at(scope: Scope, step: int) -> Indices:
    return scope.vertex[scope.first_node[step] : scope.first_node[step + 1]]


@view
def cells_at(scope: Scope, step: int) -> Indices:
    return scope.cells[step, : scope.cell_count[step]]


@subroutine
def _list_row(rows: Rows, row: int, listed: NDArray[np.bool_], out: Indices, count: int) -> int:
    for entry in range(rows.start[row], rows.start[row + 1]):
        out[count] = other = rows.index[entry]
        count += not listed[other]
        listed[other] = True
    return count


@subroutine
def focus(
    model: Model,
    scope: Scope,
    alive: Alive,
    place: int,
    left: int,
    longest: Floats,
    tally: Integers,
) -> int:
    """Make the scope that of `place`, and bar its dead heads in `longest`. Returns the work."""
    listed, size, work = scope.listed, len(scope.listed), 0
    degree = 2 + len(model.moves.index) // size
    for step in range(1, left + 1):
        heads, count, end = scope.cells[step], as_int(0), scope.first_node[step]
        if step == 1:
            count = _list_row(model.moves, place, listed, heads, count)
        else:
            for tail in searched_at(scope, step - 1):
                count = _list_row(model.moves, as_int(tail), listed, heads, count)
        for head in heads[:count]:
            listed[head] = False
            if alive[left - step, head]:
                scope.vertex[end], scope.node[step, head] = head, end
                end += 1
            else:
                for lane in range(longest.shape[2]):
                    longest[step, head, lane] = -np.inf
        scope.first_node[step + 1] = end
        work += tick(tally, degree * count)
    for step in range(left, 0, -1):
        cells, count = scope.cells[step], as_int(0)
        for vertex in searched_at(scope, step):
            cells[count], listed[vertex] = vertex, True
            count += 1
        if step < left and scope.cell_count[step + 1] == size:
            for vertex in range(size):
                cells[vertex] = vertex
            count = size
        elif step < left:
            for cell in cells_at(scope, step + 1):
                count = _list_row(model.incoming, as_int(cell), listed, cells, count)
        scope.cell_count[step] = count
        for cell in cells[:count]:
            listed[cell] = False
        work += tick(tally, (2 + (count < size) * len(model.incoming.index) // size) * count)
    return work
