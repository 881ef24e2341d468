"""The part of the map and of the future that matters to the states on a few vertices.

A node is a vertex at one step. It is dead once no plan through it, from any state of a layer, can
beat the incumbent. The region holds the nodes that can be reached by way of live ones, and the
cells: the vertices, by step, whose mass those nodes may yet see.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from ...problem import Classic
from .._kernels._loops import rolled, span
from .._kernels._rows import Indices, Integers, Model, Rows, columns_at, entries_at
from .._kernels._watch import tick

Alive = NDArray[np.bool_]  # [searches left after this one, vertex]

DEAD = 0  # stands for every node that is not in the region


class Region(NamedTuple):
    """Steps count from 1, and so do nodes, step by step. Step 0 has cells only."""

    first_node: Integers  # by step, and then one past the last node
    vertex: Indices  # by node
    entrance: Indices  # by vertex next to one of the states': its node at step 1
    numbered: Indices  # by vertex: its node at the step in hand
    arcs: Rows  # weighed as the model's moves
    single_arcs: Rows
    cells: Indices  # [step, place]
    cell_count: Integers
    has_cell: NDArray[np.bool_]  # [step, vertex]


def new_region(problem: Classic) -> Region:
    steps, size, entries = problem.horizon + 1, problem.size, problem.horizon * problem.moves.nnz
    start, heads = np.zeros(steps * size + 2, np.uint32), np.zeros(entries + 1, np.uint32)
    return Region(
        first_node=np.ones(steps + 1, np.int64),
        vertex=np.zeros(steps * size + 1, np.uint32),
        entrance=np.zeros(size, np.uint32),
        numbered=np.zeros(size, np.uint32),
        arcs=Rows(start, heads, np.zeros(entries + 1)),
        single_arcs=Rows(start, heads, np.zeros(entries + 1, np.float32)),
        cells=np.zeros((steps, size + 1), np.uint32),
        cell_count=np.zeros(steps, np.int64),
        has_cell=np.zeros((steps, size), np.bool_),
    )


@view
def nodes_at(region: Region, step: int) -> range:
    return range(np.uint64(region.first_node[step]), np.uint64(region.first_node[step + 1]))


@view
def cells_at(region: Region, step: int) -> Indices:
    return span(region.cells[step], 0, region.cell_count[step])


@subroutine
def _list_nodes(
    moves: Rows, region: Region, alive: Alive, places: Integers, left: int, tally: Integers
) -> int:
    arcs, numbered, end, arc, work = region.arcs, region.numbered, as_int(1), np.uint64(0), 0
    for place in places:
        for head in columns_at(moves, place):
            region.entrance[head] = DEAD
    for place in places:
        for head in columns_at(moves, place):
            if alive[left - 1, head] and region.entrance[head] == DEAD:
                region.vertex[end], region.entrance[head] = head, end
                end += 1
    for step in range(1, left):
        region.first_node[step + 1], live, before = end, alive[left - step - 1], arc
        for node in nodes_at(region, step):
            tail, arcs.start[node] = region.vertex[node], arc
            for move in entries_at(moves, tail):
                head = rolled(moves.index[move])
                if live[head]:
                    if numbered[head] == DEAD:
                        region.vertex[end], numbered[head] = head, end
                        end += 1
                    arcs.index[arc], arcs.weight[arc] = numbered[head], moves.weight[move]
                    region.single_arcs.weight[arc] = moves.weight[move]
                    arc += np.uint64(1)
        for head in region.vertex[region.first_node[step + 1] : end]:
            numbered[head] = DEAD
        work += tick(tally, 2 * as_int(arc - before))
    region.first_node[left + 1], arcs.start[region.first_node[left]] = end, arc
    return work


@subroutine
def _list_cells(incoming: Rows, region: Region, left: int, tally: Integers) -> int:
    size, work = len(region.numbered), 0
    for step in range(left, -1, -1):
        cells, listed, count = region.cells[step], region.has_cell[step], as_int(0)
        for cell in cells_at(region, step):
            listed[cell] = False
        if step < left and region.cell_count[step + 1] == size:
            for vertex in range(size):
                cells[vertex], listed[vertex] = vertex, True
            count = size
        else:
            for vertex in region.vertex[region.first_node[step] : region.first_node[step + 1]]:
                cells[count], listed[vertex] = vertex, True
                count += 1
            for cell in cells_at(region, step + 1) if step < left else cells[:0]:
                for source in columns_at(incoming, cell):
                    cells[np.uint64(count)] = rolled(source)
                    count += not listed[source]
                    listed[source] = True
        region.cell_count[step] = count
        work += tick(tally, (2 + (count < size) * len(incoming.index) // size) * count)
    return work


@subroutine
def focus(
    model: Model, region: Region, alive: Alive, places: Integers, left: int, tally: Integers
) -> int:
    """Make the region that of the vertices `places`. Returns the work."""
    work = _list_nodes(model.moves, region, alive, places, left, tally)
    return work + _list_cells(model.incoming, region, left, tally)
