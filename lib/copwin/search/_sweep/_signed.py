"""The signed bound: the most that any path gains from a vector d of either sign.

Count each trajectory at its last detection. With `g_k = pod * (d M^(k-1))`, a path then gains
`sum_k g_k[x_k] * P(no later detection)`, and that chance lies between `(1 - max pod)^(K-k)` and
`1 - M[x_k, x_{k+1}] pod[x_{k+1}]`. A positive term takes the upper end, a negative one the lower.
For d >= 0 this is the dmean bound.
"""

import numpy as np

from ..._jit import as_int, subroutine
from .._kernels._lanes import larger, load, multiply_add, smaller, splat, store
from .._kernels._rows import Ball, Model, gather, near
from .._kernels._watch import tick
from ._arrays import Workspace


@subroutine
def signed_longest(model: Model, space: Workspace, ball: Ball, left: int) -> int:
    """From d in `space.mass[1]`, fill `space.longest[1]` by first vertex. Returns the work."""
    moves, work = model.moves, 0
    for step in range(2, left + 1):
        needed = near(ball, 2 * left - step)
        entries = gather(model.incoming, needed, space.mass[step - 1], space.mass[step])
        work += tick(space.tally, entries)
    mass, longest = space.mass[left], space.longest[left]
    for vertex in near(ball, left):
        store(longest, vertex, load(mass, vertex) * model.pod[vertex])
    never_found = 1.0
    for step in range(left - 1, 0, -1):
        mass, longest, later = space.mass[step], space.longest[step], space.longest[step + 1]
        never_found *= 1 - model.top_pod
        entries = 0
        for vertex in near(ball, step):
            gain = load(mass, vertex) * model.pod[vertex]
            positive, best = larger(gain, 0.0), splat(mass, -np.inf)
            first, last = moves.start[vertex], moves.start[vertex + 1]
            for move in range(first, last):
                onward = load(later, moves.index[move])
                best = larger(multiply_add(positive, moves.weight[move], onward), best)
            store(longest, vertex, multiply_add(smaller(gain, 0.0), never_found, best))
            entries += 3 + as_int(last - first)
        work += tick(space.tally, entries)
    return work


@subroutine
def trace_signed(model: Model, space: Workspace, left: int, lane: int, first: int) -> None:
    """The longest path from `first`, and the weight that the bound gave the mass at each step."""
    moves, vertex = model.moves, first
    for step in range(1, left):
        positive = max(space.mass[step, vertex, lane] * model.pod[vertex], 0.0)
        chosen, best = moves.start[vertex], -np.inf
        for move in range(moves.start[vertex], moves.start[vertex + 1]):
            length = (
                positive * moves.weight[move] + space.longest[step + 1, moves.index[move], lane]
            )
            if length > best:
                chosen, best = move, length
        share = moves.weight[chosen] if positive > 0 else (1 - model.top_pod) ** (left - step)
        space.path[lane, step], space.path_weight[lane, step] = vertex, share * model.pod[vertex]
        vertex = as_int(moves.index[chosen])
    space.path[lane, left], space.path_weight[lane, left] = vertex, model.pod[vertex]
