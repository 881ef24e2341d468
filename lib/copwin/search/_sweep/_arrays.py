"""The arrays that the sweep's kernels share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from ...problem import Classic
from .._kernels._lanes import LANES, lane_array, padded_array
from .._kernels._rows import Floats, Indices, Integers, Model, Rows, columns_at
from .._kernels._watch import new_tally
from ._region import DEAD, Region, new_region

Guides = NDArray[np.uint8]

# States on different vertices share a region and its lanes, until there are this many.
_SHARING_STATES = 48


class Layer(NamedTuple):
    """Partial plans of one length, by vertex and then by falling value.

    `ceilings[i, j]` bounds every plan that goes on from state i by its vertex's move j. It is
    minus infinity if there is no such move, or if other states are as good on all those plans.
    """

    vertex: Integers
    value: Floats
    ceilings: Floats
    parent: Integers
    searched: Integers  # the vertex, in the parent's frame
    frame: Integers  # the symmetry that took the state from its parent's frame to its own
    row: Integers  # in `masses`
    left: int  # searches still to make
    masses: Floats  # only the mass that live nodes may see
    guides: Guides  # [state, step - 1, vertex]: 0 on a dead node, else 1 + 254 x. Empty if not cut.


NO_GUIDES: Guides = np.zeros((1, 0, 0), np.uint8)


def root_layer(problem: Classic, model: Model) -> Layer:
    """The empty plan, on the origin."""
    size, zero = problem.size, np.zeros(1, np.int64)
    masses = padded_array(1, size)
    masses[0, :size] = problem.prior
    ceilings = np.ones((1, model.moves.start[size + 1] - model.moves.start[size]))
    columns = zero + size, np.zeros(1), ceilings, zero, zero, zero, zero
    return Layer(*columns, problem.horizon, masses, NO_GUIDES)


class Workspace(NamedTuple):
    """One thread's lanes for longest paths. Steps count from 1, and nodes are the region's."""

    region: Region
    tally: Integers
    places: Integers  # the vertices of the states in hand
    states: Integers  # by lane
    rivals: Integers  # by lane
    masses: Floats  # [step, vertex, lane]
    gains: Floats  # [node, lane]
    longest: Floats  # [node, lane]
    approach: Floats  # [node, lane]
    sums: Floats  # [0]: the mass, [1]: each step's highest gain
    path: Indices  # [step]: nodes
    path_weight: Floats  # [step]


def new_workspace(problem: Classic) -> Workspace:
    steps, size = problem.horizon + 1, problem.size
    longest = lane_array(steps * size)
    longest[DEAD] = -np.inf
    return Workspace(
        region=new_region(problem),
        tally=new_tally(),
        places=np.zeros(_SHARING_STATES, np.int64),
        states=np.zeros(LANES, np.int64),
        rivals=np.zeros(LANES, np.int64),
        masses=lane_array(max(4, steps), size),
        gains=lane_array(steps * size),
        longest=longest,
        approach=lane_array(steps * size),
        sums=lane_array(2),
        path=np.zeros(steps, np.uint32),
        path_weight=np.zeros(steps),
    )


@subroutine
def is_open(ceilings: Floats, state: int, cutoff: float) -> bool:
    """Whether some move from the state may still beat `cutoff`."""
    highest = -np.inf
    for ceiling in ceilings[state]:
        highest = ceiling if ceiling > highest else highest
    return highest > cutoff


@subroutine
def next_run(vertex: Integers, first: int, last: int, places: Integers) -> tuple[int, int]:
    """The states from `first` on that share a region: all on one vertex, or those on a few.

    Returns where they end, and how many vertices it has put in `places`.
    """
    end, count = first, 0
    while end < last:
        following = end
        while following < last and vertex[following] == vertex[end]:
            following += 1
        if count and following - first > len(places):
            break
        places[count], end = vertex[end], following
        count += 1
    return end, count


@view
def best_open_move(
    moves: Rows, region: Region, layer: Layer, state: int, cutoff: float, lengths: NDArray
) -> int:
    """The first node of the longest open path, or DEAD. `lengths` is one lane, by node."""
    best, best_length = as_int(DEAD), -np.inf
    for rank, vertex in enumerate(columns_at(moves, layer.vertex[state])):
        length = lengths[region.entrance[vertex]]
        better = (layer.ceilings[state, rank] > cutoff) & (length > best_length)
        best = as_int(region.entrance[vertex]) if better else best
        best_length = length if better else best_length
    return best
