"""Makes the states of a new layer from their parents, and bounds them with dmean."""

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._kernels._lanes import LANES
from .._kernels._rows import Floats, Integers, Model, ball_around, near, search_and_move
from ._arrays import Layer, Workspace, best_open_move, fill_lane, group_end, lower_ceilings
from ._signed import signed_longest, trace_signed
from ._symmetry import Symmetries


@subroutine
def _choose_frame(symmetries: Symmetries, searched: int, vertex: int, mass: Floats) -> int:
    """Of the symmetries that take `searched` to `vertex`, the one that moves most mass to high
    indices. States that are near mirror images thus end up near each other."""
    chosen, best = 0, -np.inf
    for frame, image in enumerate(symmetries.image):
        if image[searched] == vertex:
            moment = 0.0
            for source in range(len(image)):
                moment += mass[source] * image[source]
            if moment > best:
                chosen, best = frame, moment
    return chosen


@kernel
def make_children(
    model: Model,
    symmetries: Symmetries,
    parents: Layer,
    searched: Integers,
    layer: Layer,
    space: Workspace,
    first: int,
    last: int,
) -> int:
    """Fill in the mass and frame of the states from `first` to `last`. Returns the work."""
    size, everywhere, work = len(model.pod), symmetries.image[0], 0
    spare = space.rolling.reshape(-1)
    missed, moved = spare[:size], spare[size : 2 * size]
    for state in range(first, last):
        before, mass = parents.mass[layer.parent[state]], layer.mass[state]
        for vertex in range(size):
            missed[vertex] = before[vertex]
        work += 3 * size + search_and_move(model, searched[state], everywhere, missed, moved)
        if len(symmetries.image) > 1:
            frame = _choose_frame(symmetries, searched[state], layer.vertex[state], moved)
            layer.frame[state] = frame
        remaining = 0.0
        for source, vertex in enumerate(symmetries.image[layer.frame[state]]):
            mass[vertex] = moved[source]
            remaining += moved[source]
        # dmean can exceed this when the target seldom moves.
        most = layer.value[state] + remaining * (1 - (1 - model.top_pod) ** layer.left)
        for rank in range(layer.ceilings.shape[1]):
            layer.ceilings[state, rank] = min(layer.ceilings[state, rank], most)
    return work


@kernel
def apply_dmean(model: Model, layer: Layer, space: Workspace, first: int, last: int) -> int:
    """Lower the ceilings of the states from `first` to `last`. Returns the work."""
    work = 0
    while first < last:
        end = group_end(layer, first, min(first + LANES, last))
        ball = ball_around(space.reach, layer.vertex[first])
        needed = near(ball, 2 * layer.left - 1)
        for state in range(first, end):
            work += fill_lane(needed, layer.mass[state], space.mass[1], state - first)
        work += signed_longest(model, space, ball, layer.left)
        for state in range(first, end):
            value = layer.value[state]
            lower_ceilings(model.moves, layer, state, value, space.longest[1], state - first)
        first = end
    return work


@kernel
def trace_dmean(model: Model, layer: Layer, space: Workspace, state: int) -> int:
    """Put an open state's longest path under dmean in `space.path[0]`. Returns the work."""
    work, lane = apply_dmean(model, layer, space, state, state + 1), as_int(0)
    first = best_open_move(model.moves, layer, state, -np.inf, space.longest[1], lane)
    trace_signed(model, space, layer.left, lane, first)
    return work
