"""The arrays that the sweep's kernels share."""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, subroutine, view
from ...problem import Classic
from .._kernels._lanes import lane_array, padded_array
from .._kernels._rows import Floats, Indices, Integers, Model, Rows
from .._kernels._watch import new_tally
from ._scope import Scope, new_scope

IDLE = -1  # a lane with no state in it


class Layer(NamedTuple):
    """Partial plans of one length, by vertex and then by falling value.

    `ceilings[i, j]` bounds every plan that goes on from state i by its vertex's move j. It is
    minus infinity if there is no such move, or if other states are as good on all those plans.
    """

    left: int  # searches still to make
    vertex: Integers
    value: Floats
    mass: Floats
    ceilings: Floats
    parent: Integers
    frame: Integers  # the symmetry that took the state from its parent's frame to its own


def root_layer(problem: Classic, model: Model) -> Layer:
    """The empty plan, on the origin."""
    size, zero = problem.size, np.zeros(1, np.int64)
    mass = padded_array(1, size)
    mass[0, :size] = problem.prior
    ceilings = np.ones((1, model.moves.start[size + 1] - model.moves.start[size]))
    return Layer(problem.horizon, zero + size, np.zeros(1), mass, ceilings, zero, zero)


class Workspace(NamedTuple):
    """One thread's lanes for longest paths. Steps count from 1, and nodes are the scope's."""

    scope: Scope
    tally: Integers
    gains: Floats  # [node, lane]
    longest: Floats  # [step, vertex, lane]
    rolling: Floats  # [2, vertex, lane]
    path: Indices  # [step]: nodes
    path_weight: Floats  # [step]


def new_workspace(problem: Classic) -> Workspace:
    steps, size = problem.horizon + 1, problem.size
    return Workspace(
        scope=new_scope(problem),
        tally=new_tally(),
        gains=lane_array(steps * size),
        longest=lane_array(steps, size),
        rolling=lane_array(2, size),
        path=np.zeros(steps, np.uint32),
        path_weight=np.zeros(steps),
    )


@view
def next_vertices(moves: Rows, vertex: int) -> Indices:
    return moves.index[moves.start[vertex] : moves.start[vertex + 1]]


@subroutine
def is_open(layer: Layer, state: int, cutoff: float) -> bool:
    """Whether some move from the state may still beat `cutoff`."""
    highest = -np.inf
    for ceiling in layer.ceilings[state]:
        highest = max(highest, ceiling)
    return highest > cutoff


@subroutine
def group_end(layer: Layer, first: int, last: int) -> int:
    """Where the run of states on the vertex of state `first` ends, at most at `last`."""
    end = first
    while end < last and layer.vertex[end] == layer.vertex[first]:
        end += 1
    return end


@view
def fill_lane(vertices: Indices, source: Floats, out: Floats, lane: int) -> int:
    for vertex in vertices:
        out[vertex, lane] = source[vertex]
    return len(vertices) // 2


@view
def best_open_move(
    moves: Rows, layer: Layer, state: int, cutoff: float, longest: Floats, lane: int
) -> int:
    """The open next vertex with the longest path, or IDLE if none is open."""
    best, best_length = IDLE, -np.inf
    for rank, vertex in enumerate(next_vertices(moves, layer.vertex[state])):
        if layer.ceilings[state, rank] > cutoff and longest[vertex, lane] > best_length:
            best, best_length = as_int(vertex), longest[vertex, lane]
    return best


@view
def lower_ceilings(
    moves: Rows, layer: Layer, state: int, base: float, longest: Floats, lane: int
) -> None:
    for rank, vertex in enumerate(next_vertices(moves, layer.vertex[state])):
        layer.ceilings[state, rank] = min(layer.ceilings[state, rank], base + longest[vertex, lane])


@view
def any_busy(states: Integers) -> bool:
    busy = False
    for state in states:
        busy |= state != IDLE
    return busy
