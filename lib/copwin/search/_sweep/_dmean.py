"""Bounds the states in the lanes with dmean, and finds the nodes that they keep alive."""

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._kernels._lanes import any_above, larger, load, multiply_add, splat, store
from .._kernels._loops import rolled
from .._kernels._rows import Integers, Model, columns_at, entries_at
from .._kernels._watch import tick
from ._arrays import Layer, Workspace, best_open_move
from ._children import load_masses
from ._region import DEAD, Alive, focus, nodes_at
from ._signed import signed_longest, trace_signed, unsearched_gains


@subroutine
def longest_from_masses(model: Model, space: Workspace, left: int) -> int:
    """From `space.masses[1]`, fill in `gains`, `sums` and `longest`. Returns the work."""
    region, miss = space.region, 1 - model.top_pod
    work = unsearched_gains(model, space, left, as_int(1))
    return work + signed_longest(
        region, region.arcs, space.gains, space.longest, left, miss, space.tally
    )


@subroutine
def lower_to_dmean(model: Model, layer: Layer, space: Workspace, states: Integers) -> int:
    """Lower the ceilings of the states whose masses are in the lanes. Returns the work."""
    work = longest_from_masses(model, space, layer.left)
    findable = 1 - (1 - model.top_pod) ** layer.left
    for lane, state in enumerate(states):
        ceilings, heads = layer.ceilings[state], columns_at(model.moves, layer.vertex[state])
        for rank in range(len(ceilings)):
            node = space.region.entrance[heads[rank]] if rank < len(heads) else DEAD
            # dmean can exceed the second when the target seldom moves.
            gain = min(space.longest[node, lane], findable * space.sums[0, lane])
            ceilings[rank] = min(ceilings[rank], layer.value[state] + gain)
    return work + 3 * len(states) * layer.ceilings.shape[1]


@subroutine
def revive(
    model: Model, layer: Layer, space: Workspace, states: Integers, cutoff: float, revived: Alive
) -> int:
    """Mark the nodes through which an open move of the states in the lanes may beat `cutoff`."""
    region, approach, left = space.region, space.approach, layer.left
    arcs, work = region.arcs, longest_from_masses(model, space, left)
    for node in range(region.first_node[left + 1]):
        store(approach, node, splat(approach, -np.inf))
    for lane, state in enumerate(states):
        for rank, vertex in enumerate(columns_at(model.moves, layer.vertex[state])):
            if layer.ceilings[state, rank] > cutoff:
                approach[region.entrance[vertex], lane] = layer.value[state] - cutoff
    for step in range(1, left + 1):
        marks, entries = revived[left - step], 0
        for node in nodes_at(region, step):
            before, gain = load(approach, node), load(space.gains, node)
            if any_above(before + load(space.longest, node), 0.0):
                # Threads share the marks, and a write would take the line from the others.
                if not marks[region.vertex[node]]:
                    marks[region.vertex[node]] = True
                if step < left:
                    for arc in entries_at(arcs, node):
                        head = rolled(arcs.index[arc])
                        through = multiply_add(gain, arcs.weight[arc], before)
                        store(approach, head, larger(through, load(approach, head)))
                        entries += 1
            entries += 3
        work += tick(space.tally, entries)
    return work


@kernel
def follow_dmean(model: Model, layer: Layer, alive: Alive, space: Workspace, state: int) -> int:
    """Bound one state, and put its longest path in `space.path`: all DEAD if it has none.

    Returns the work.
    """
    region, states, left = space.region, space.states[:1], layer.left
    states[0], space.path[:] = state, DEAD
    work = focus(model, region, alive, layer.vertex[state : state + 1], left, space.tally)
    work += load_masses(layer, space, states) + lower_to_dmean(model, layer, space, states)
    gains, longest, path = space.gains[:, 0], space.longest[:, 0], space.path[: left + 1]
    first = best_open_move(model.moves, region, layer, state, -np.inf, longest)
    if first != DEAD:
        trace_signed(region.arcs, gains, longest, first, 1 - model.top_pod, path, space.path_weight)
    return work
