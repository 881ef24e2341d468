"""Makes the states of a new layer from their parents, and bounds them with dmean."""

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._kernels._lanes import LANES, any_above, larger, load, multiply_add, splat, store
from .._kernels._rows import Floats, Integers, Model, gather
from .._kernels._watch import tick
from ._arrays import IDLE, Layer, Workspace, best_open_move, fill_lane, group_end, lower_ceilings
from ._scope import Alive, cells_at, focus, searched_at
from ._signed import signed_longest, trace_signed, unsearched_gains
from ._symmetry import Symmetries


@subroutine
def _choose_frame(
    symmetries: Symmetries, searched: int, vertex: int, mass: Floats, lane: int
) -> int:
    """Of the symmetries that take `searched` to `vertex`, the one that moves most mass to high
    indices. States that are near mirror images thus end up near each other."""
    chosen, best, choices = 0, -np.inf, 0
    for image in symmetries.image:
        choices += image[searched] == vertex
    for frame, image in enumerate(symmetries.image):
        if image[searched] == vertex:
            moment = 0.0
            for source in range(len(image) if choices > 1 else 0):
                moment += mass[source, lane] * image[source]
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
    everywhere, missed, moved, work = symmetries.image[0], space.rolling[0], space.rolling[1], 0
    findable = 1 - (1 - model.top_pod) ** layer.left
    for batch in range(first, last, LANES):
        states = range(batch, min(batch + LANES, last))
        for lane, state in enumerate(states):
            work += 5 * fill_lane(everywhere, parents.mass[layer.parent[state]], missed, lane)
            missed[searched[state], lane] *= 1 - model.pod[searched[state]]
        work += gather(model.incoming, everywhere, missed, moved)
        remaining = splat(moved, 0.0)
        for vertex in everywhere:
            remaining = remaining + load(moved, vertex)
        store(missed, 0, remaining)
        for lane, state in enumerate(states):
            frame = _choose_frame(symmetries, searched[state], layer.vertex[state], moved, lane)
            layer.frame[state], mass = frame, layer.mass[state]
            for source, vertex in enumerate(symmetries.image[frame]):
                mass[vertex] = moved[source, lane]
            # dmean can exceed this when the target seldom moves.
            most = layer.value[state] + missed[0, lane] * findable
            for rank in range(layer.ceilings.shape[1]):
                layer.ceilings[state, rank] = min(layer.ceilings[state, rank], most)
    return work


@subroutine
def _revive(model: Model, space: Workspace, left: int, revived: Alive) -> int:
    """Mark the nodes on any path that is longer than minus `space.rolling[1, 0]`."""
    moves, scope, approach, onward = model.moves, space.scope, space.rolling[0], space.rolling[1]
    last_step = work = 0
    for step in range(1, left + 1):
        for vertex in searched_at(scope, step):
            last_step = last_step if revived[left - step, vertex] else step
    for vertex in searched_at(scope, 1):
        store(approach, vertex, load(onward, 0))
    for step in range(1, last_step + 1):
        longest, entries = space.longest[step], 0
        if step < last_step:
            for vertex in searched_at(scope, step + 1):
                store(onward, vertex, splat(onward, -np.inf))
        for rank, vertex in enumerate(searched_at(scope, step)):
            before, gain = load(approach, vertex), load(space.gains, scope.first_node[step] + rank)
            if any_above(before + load(longest, vertex), 0.0):
                revived[left - step, vertex] = True
                for move in range(moves.start[vertex], moves.start[vertex + 1]):
                    head, through = (
                        moves.index[move],
                        multiply_add(gain, moves.weight[move], before),
                    )
                    store(onward, head, larger(through, load(onward, head)))
                    entries += 1
            entries += 3
        approach, onward = onward, approach
        work += tick(space.tally, entries)
    return work + scope.first_node[left + 1]


@kernel
def apply_dmean(
    model: Model,
    layer: Layer,
    alive: Alive,
    revived: Alive,
    incumbent: float,
    space: Workspace,
    first: int,
    last: int,
) -> int:
    """Lower the ceilings of the states from `first` to `last`, over the paths that are `alive`.

    The nodes through which they may still beat the incumbent are marked in `revived`. Returns the
    work.
    """
    scope, left, work = space.scope, layer.left, 0
    while first < last:
        end = group_end(layer, first, last)
        work += focus(model, scope, alive, layer.vertex[first], left, space.longest, space.tally)
        for batch in range(first, end, LANES):
            states = range(batch, min(batch + LANES, end))
            for lane, state in enumerate(states):
                work += fill_lane(cells_at(scope, 1), layer.mass[state], space.rolling[0], lane)
            work += unsearched_gains(model, space, left)
            work += signed_longest(model, space, space.gains, left)
            store(space.rolling[1], 0, splat(space.gains, -np.inf))
            for lane, state in enumerate(states):
                value = layer.value[state]
                lower_ceilings(model.moves, layer, state, value, space.longest[1], lane)
                space.rolling[1, 0, lane] = value - incumbent
            work += _revive(model, space, left, revived)
        first = end
    return work


@kernel
def trace_dmean(model: Model, layer: Layer, space: Workspace, state: int) -> bool:
    """After `apply_dmean` on this state alone, put its longest path in `space.path`, if any."""
    lane = as_int(0)
    first = best_open_move(model.moves, layer, state, -np.inf, space.longest[1], lane)
    if first != IDLE:
        trace_signed(model, space, space.gains, layer.left, lane, first)
    return first != IDLE
