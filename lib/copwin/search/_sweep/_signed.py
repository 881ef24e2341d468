"""The signed bound: the most that any path gains from a vector d of either sign.

Count each trajectory at its last detection. With `g_k = pod * (d M^(k-1))`, a path then gains
`sum_k g_k[x_k] * P(no later detection)`, and that chance lies between `(1 - max pod)^(K-k)` and
`1 - M[x_k, x_{k+1}] pod[x_{k+1}]`. A positive term takes the upper end, a negative one the lower.
For d >= 0 this is the dmean bound.
"""

import numpy as np

from ..._jit import as_int, subroutine
from .._kernels._lanes import larger, load, multiply_add, smaller, splat, store
from .._kernels._rows import Floats, Model, gather
from .._kernels._watch import tick
from ._arrays import Workspace
from ._scope import cells_at, searched_at


@subroutine
def unsearched_gains(model: Model, space: Workspace, left: int) -> int:
    """From d in `space.rolling[0]`, put g in `space.gains`. Returns the work."""
    scope, mass, spare, work = space.scope, space.rolling[0], space.rolling[1], 0
    for step in range(1, left + 1):
        if step > 1:
            work += tick(space.tally, gather(model.incoming, cells_at(scope, step), mass, spare))
            mass, spare = spare, mass
        for rank, vertex in enumerate(searched_at(scope, step)):
            gain = load(mass, vertex) * model.pod[vertex]
            store(space.gains, scope.first_node[step] + rank, gain)
    return work + scope.first_node[left + 1]


@subroutine
def signed_longest(model: Model, space: Workspace, gains: Floats, left: int) -> int:
    """From g, fill `space.longest[1]` by first vertex. Returns the work."""
    moves, scope, never_found, work = model.moves, space.scope, 1.0, 0
    for rank, vertex in enumerate(searched_at(scope, left)):
        store(space.longest[left], vertex, load(gains, scope.first_node[left] + rank))
    for step in range(left - 1, 0, -1):
        longest, later = space.longest[step], space.longest[step + 1]
        never_found *= 1 - model.top_pod
        node, entries = scope.first_node[step], 0
        for vertex in searched_at(scope, step):
            gain = load(gains, node)
            positive, best = larger(gain, 0.0), splat(gains, -np.inf)
            first, last = moves.start[vertex], moves.start[vertex + 1]
            for move in range(first, last):
                onward = load(later, moves.index[move])
                best = larger(multiply_add(positive, moves.weight[move], onward), best)
            store(longest, vertex, multiply_add(smaller(gain, 0.0), never_found, best))
            node += 1
            entries += 3 + as_int(last - first)
        work += tick(space.tally, entries)
    return work


@subroutine
def trace_signed(
    model: Model, space: Workspace, gains: Floats, left: int, lane: int, first: int
) -> None:
    """The longest path from `first`, and the weight that the bound gave each of its gains."""
    moves, vertex, never_found = model.moves, first, 1.0
    for step in range(left, 0, -1):
        space.path_weight[step] = never_found
        never_found *= 1 - model.top_pod
    for step in range(1, left):
        space.path[step] = node = space.scope.node[step, vertex]
        positive, later = max(gains[node, lane], 0.0), space.longest[step + 1]
        chosen, best = moves.start[vertex], -np.inf
        for move in range(moves.start[vertex], moves.start[vertex + 1]):
            length = positive * moves.weight[move] + later[moves.index[move], lane]
            chosen = move if length > best else chosen
            best = length if length > best else best
        if positive > 0:
            space.path_weight[step] = moves.weight[chosen]
        vertex = as_int(moves.index[chosen])
    space.path[left] = space.scope.node[left, vertex]
