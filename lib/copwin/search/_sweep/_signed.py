"""The signed bound: the most that any path gains from a vector d of either sign.

Count each trajectory at its last detection. With `g_k = pod * (d M^(k-1))`, a path then gains
`sum_k g_k[x_k] * P(no later detection)`, and that chance lies between `(1 - max pod)^(K-k)` and
`1 - M[x_k, x_{k+1}] pod[x_{k+1}]`. A positive term takes the upper end, a negative one the lower.
For d >= 0 this is the dmean bound. The longest paths take lanes of either precision.
"""

from typing import Any

import numpy as np

from ..._jit import as_int, subroutine
from .._kernels._lanes import larger, load, multiply_add, smaller, splat, store
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Indices, Integers, Model, Rows, entries_at, gather
from .._kernels._watch import tick
from ._arrays import Workspace
from ._region import Region, cells_at, nodes_at


@subroutine
def unsearched_gains(model: Model, space: Workspace, left: int, kept_steps: int) -> int:
    """From d in `space.masses[1]`, fill in `gains` and `sums`. Returns the work.

    The masses of the first `kept_steps` are kept. The others take turns in less of the cache.
    """
    region, mass, work = space.region, space.masses[1], 0
    whole = highest = zero = splat(mass, 0.0)
    for vertex in cells_at(region, 1):
        whole = whole + load(mass, vertex)
    for step in range(1, left + 1):
        if step > 1:
            moved = space.masses[step if step <= kept_steps else 2 + step % 2]
            work += tick(space.tally, gather(model.incoming, cells_at(region, step), mass, moved))
            mass = moved
        best = zero
        for node in nodes_at(region, step):
            gain = load(mass, region.vertex[node]) * model.pod[region.vertex[node]]
            store(space.gains, node, gain)
            best = larger(gain, best)
        highest = highest + best
    store(space.sums, 0, whole)
    store(space.sums, 1, highest)
    return work + region.first_node[left + 1]


@subroutine
def signed_longest(
    region: Region, arcs: Rows, gains: Any, longest: Any, left: int, miss: float, tally: Integers
) -> int:
    """From g, fill in the longest path from each node. `miss` is 1 - max pod. Returns the work."""
    never_found, work = 1.0, 0
    for node in nodes_at(region, left):
        store(longest, node, load(gains, node))
    for step in range(left - 1, 0, -1):
        never_found *= miss
        least = splat(gains, never_found)
        for node in nodes_at(region, step):
            gain = load(gains, node)
            positive, best = larger(gain, 0.0), splat(gains, -np.inf)
            for arc in entries_at(arcs, node):
                onward = load(longest, rolled(arcs.index[arc]))
                best = larger(multiply_add(positive, arcs.weight[arc], onward), best)
            store(longest, node, multiply_add(smaller(gain, 0.0), least, best))
        first, last = region.first_node[step], region.first_node[step + 1]
        work += tick(tally, 3 * (last - first) + as_int(arcs.start[last] - arcs.start[first]))
    return work


@subroutine
def trace_signed(
    arcs: Rows, gains: Any, longest: Any, first: int, miss: float, path: Indices, weights: Floats
) -> None:
    """In one lane, the longest path from `first`, and the weight that each of its gains had."""
    left, node, never_found = len(path) - 1, np.uint32(first), 1.0
    for step in range(left, 0, -1):
        weights[step] = never_found
        never_found *= miss
    for step in range(1, left):
        path[step], chosen = node, arcs.start[node]
        positive, best = max(gains[node], np.float32(0)), np.float32(-np.inf)
        for arc in entries_at(arcs, node):
            length = positive * arcs.weight[arc] + longest[rolled(arcs.index[arc])]
            chosen = arc if length > best else chosen
            best = length if length > best else best
        weights[step] = arcs.weight[chosen] if positive > 0 else weights[step]
        node = arcs.index[chosen]
    path[left] = node
