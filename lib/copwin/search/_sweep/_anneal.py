"""Simulated annealing of a plan, among the vertices near it.

The chance of a first detection at step k is the unsearched gain there, less what each earlier first
detection would have brought to it. With a table of the latter, scoring a plan moves no mass.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, kernel, subroutine
from ...problem import Classic
from .._kernels._rows import Floats, Integers, Singles

MOST_VERTICES = 64
_LONGEST_DETOUR = 3
DRAWS = 4 + _LONGEST_DETOUR


class Subgraph(NamedTuple):
    """Some vertices, numbered anew. One past the last is the origin, where each plan begins."""

    vertices: Integers
    legal: NDArray[np.bool_]  # [from, to]
    heads: Integers  # [from, rank]: the legal moves first
    degree: Integers
    gains: Floats  # [step from 0, vertex]: if nothing is searched
    carried: Singles  # [to, from, steps]: the chance that a target on `from` would be seen on `to`


def subgraph_around(problem: Classic, plan: Integers) -> Subgraph:
    """The plan's vertices, then their neighbours, then those with the highest gains."""
    gains = np.empty((problem.horizon, problem.size))
    gains[0] = problem.prior
    for step in range(1, problem.horizon):
        gains[step] = problem.arrivals @ gains[step - 1]
    gains *= problem.pod
    merit = gains.max(axis=0)
    merit[problem.moves[plan].indices] += 1
    merit[plan] += 2
    count = min(int(np.count_nonzero(merit)), max(MOST_VERTICES, len(set(plan.tolist()))))
    vertices = np.sort(np.argsort(-merit, kind="stable")[:count])
    carried = np.zeros((count, count, problem.horizon), np.float32)
    mass = np.zeros((problem.size, count))
    mass[vertices, np.arange(count)] = 1
    for steps in range(1, problem.horizon):
        mass = problem.arrivals @ mass
        carried[:, :, steps] = problem.pod[vertices, None] * mass[vertices]
    moves = problem.moves[vertices][:, vertices].toarray() != 0
    legal = np.vstack([moves, np.isin(vertices, problem.first_vertices)])
    heads = np.argsort(~legal, kind="stable")
    return Subgraph(vertices, legal, heads, legal.sum(axis=1), gains[:, vertices].copy(), carried)


@subroutine
def _copy(plan: Integers, out: Integers) -> None:
    for place, vertex in enumerate(plan):
        out[place] = vertex


@subroutine
def _vary(near: Subgraph, plan: Integers, draws: Singles, out: Integers) -> int:
    """Reverse a stretch, or take one out and put a detour in elsewhere.

    Returns the first place that changed, or 0 if none did or the result is no plan.
    """
    horizon, length = len(plan) - 1, as_int(draws[0] * (_LONGEST_DETOUR + 1))
    room = horizon + 1 - max(length, 1)
    taken, put = 1 + as_int(draws[1] * room), 1 + as_int(draws[2] * room)
    first, end, changed = min(taken, put), max(taken, put) + max(length, 1), 0
    if room < 1:
        return 0
    _copy(plan, out)
    for place in range(first, end):
        if length == 0:
            out[place] = plan[first + end - 1 - place]
        elif put <= place < put + length:
            rank = as_int(draws[4 + place - put] * near.degree[out[place - 1]])
            out[place] = near.heads[out[place - 1], rank]
        else:
            out[place] = plan[place + length if place < put else place - length]
        if not near.legal[out[place - 1], out[place]]:
            return 0
        changed = place if changed == 0 and out[place] != plan[place] else changed
    return changed if end > horizon or near.legal[out[end - 1], out[end]] else 0


@subroutine
def _score(near: Subgraph, plan: Integers, first: int, earlier: Floats, found: Floats) -> float:
    """Fill in each place's chance of a first detection. Before `first` it is `earlier`'s."""
    value = 0.0
    for place in range(1, len(plan)):
        if place < first:
            found[place] = earlier[place]
        else:
            chance, carried = near.gains[place - 1, plan[place]], near.carried[plan[place]]
            now = np.uint64(place)
            for before in range(np.uint64(1), now):
                chance -= found[before] * carried[np.uint64(plan[before]), now - before]
            found[place] = chance
        value += found[place]
    return value


@kernel
def anneal(near: Subgraph, plans: Integers, found: Floats, draws: Singles, heat: float) -> int:
    """Go on from `plans[0]`, a trial for each row of `draws`. Returns the work.

    `plans[2]` is the best plan so far, and `found` is scratch.
    """
    held, work, horizon = 0, 0, plans.shape[1] - 1
    best = _score(near, plans[2], as_int(0), found[1], found[0])
    value = _score(near, plans[0], as_int(0), found[1], found[0])
    for drawn in draws:
        first = _vary(near, plans[held], drawn, plans[1 - held])
        work += 60
        if first:
            other = _score(near, plans[1 - held], first, found[held], found[1 - held])
            work += (horizon**2 - first**2) // 2 + horizon
            if other > value * (1 + heat * np.log(drawn[3])):
                held, value = 1 - held, other
            if value > best:
                best = value
                _copy(plans[held], plans[2])
    _copy(plans[held], plans[0])
    return work
