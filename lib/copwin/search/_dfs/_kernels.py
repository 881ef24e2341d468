"""The compiled search. Its whole state is in arrays, so it can pause after any node.

A node's children are bounded together. Each child's mass is the parent's less one search, so a
path bound runs them in SIMD lanes, and a table bound shares its dot products among them. Mass is
kept up to date only where it can still matter.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._bounds._registry import TIE
from .._kernels._lanes import LANES, larger, load, multiply_add, splat, store, total
from .._kernels._rows import (
    Ball,
    Floats,
    Indices,
    Integers,
    Model,
    Reach,
    Rows,
    ball_around,
    gather,
    near,
    search_and_move,
)
from .._kernels._watch import restart, tick

NODES, BACKTRACKS, WORK, DEPTH, FOUND, EXPANSIONS, COLLECTED, UNCOUNTED = COUNTS = range(8)
# Finding a ball is not counted as work, but on a large map it too must end a chunk.
_MOST_UNCOUNTED = 10_000_000


class Guide(NamedTuple):
    """What a search reads. Tables are `[which, K, searcher, target]`, padded to whole lines."""

    model: Model
    move_weights: Floats  # a row per path bound
    tables: Floats  # one per table bound, a move ahead; then the order's, if it has one
    spans: Indices  # the lines of each table row that are not all zero
    table_bounds: int


class Stack(NamedTuple):
    """What a search writes. The first axis is the depth, where there is one."""

    counts: Integers  # COLLECTED is the work that the meter knows of
    tally: Integers
    best_value: Floats
    best_path: Integers
    found_value: Floats  # improvements since Python last looked
    found_counts: Integers
    cuts: Integers
    vertex: Integers
    value: Floats
    ceiling: Floats  # the least bound on the way down to this node
    mass: Floats
    children: Indices
    tried: Integers
    child_bounds: Floats  # [depth, bound, child]: path bounds, then table bounds
    scores: Floats
    dot: Floats
    dot_stamp: Integers
    lane_mass: Floats
    lane_longest: Floats


@subroutine
def _dot(guide: Guide, which: int, left: int, searcher: int, mass: Floats) -> tuple[float, int]:
    row = guide.tables[which, left, searcher]
    first, last = guide.spans[which, left, searcher, 0], guide.spans[which, left, searcher, 1]
    product = splat(mass, 0.0)
    for line in range(first, last):
        product = multiply_add(load(row, line), load(mass, line), product)
    return total(product), 8 + as_int(last - first)


@subroutine
def _order_children(guide: Guide, stack: Stack, depth: int, left: int, count: int) -> int:
    children, scores, work = stack.children[depth], stack.scores, 0
    last = guide.model.moves.start[stack.vertex[depth] + 1] - 1
    for rank in range(count):
        children[rank] = guide.model.moves.index[last - rank]
    if len(guide.tables) > guide.table_bounds:
        for rank in range(count):
            child = children[rank]
            score, cost = _dot(guide, guide.table_bounds, left, as_int(child), stack.mass[depth])
            place = rank
            while place > 0 and scores[place - 1] < score - TIE:
                children[place], scores[place] = children[place - 1], scores[place - 1]
                place -= 1
            children[place], scores[place] = child, score
            work += tick(stack.tally, cost + 4 + rank - place)
    return work


@subroutine
def _table_bounds(
    guide: Guide, stack: Stack, which: int, depth: int, left: int, count: int, out: Floats
) -> int:
    """`max over z in N[y] of (b - gain e_y) . ahead(table)(z)` for each child y."""
    mass, work = stack.mass[depth], 0
    stack.counts[EXPANSIONS] += 1
    stamp = stack.counts[EXPANSIONS]
    for rank in range(count):
        child = stack.children[depth, rank]
        gain, best = guide.model.pod[child] * mass[child], 0.0
        for move in range(guide.model.moves.start[child], guide.model.moves.start[child + 1]):
            after = guide.model.moves.index[move]
            if stack.dot_stamp[after] != stamp:
                stack.dot_stamp[after] = stamp
                stack.dot[after], cost = _dot(guide, which, left, as_int(after), mass)
                work += cost
            best = max(best, stack.dot[after] - gain * guide.tables[which, left, after, child])
            work += 2
        out[rank] = best
    return work


@subroutine
def _path_bounds(
    guide: Guide,
    stack: Stack,
    weights: Floats,
    ball: Ball,
    mass: Floats,
    children: Indices,
    left: int,
    out: Floats,
) -> int:
    """The longest path of `left` searches after each of up to a line of siblings."""
    moves, incoming, layers = guide.model.moves, guide.model.incoming, stack.lane_mass
    zero, entries = splat(mass, 0.0), 0
    for vertex in near(ball, 2 * left + 1):
        store(layers[0], vertex, splat(mass, mass[vertex]))
    for lane, child in enumerate(children):
        layers[0, child, lane] *= 1 - guide.model.pod[child]
    for step in range(1, left + 1):
        needed = near(ball, 2 * left + 1 - step)
        entries += tick(stack.tally, gather(incoming, needed, layers[step - 1], layers[step]))
    later, longest = stack.lane_longest[0], stack.lane_longest[1]
    for vertex in near(ball, left + 1):
        store(later, vertex, load(layers[left], vertex) * guide.model.pod[vertex])
    for step in range(left - 1, 0, -1):
        layer, before = layers[step], entries
        for vertex in near(ball, step + 1):
            gain, best = load(layer, vertex) * guide.model.pod[vertex], zero
            for move in range(moves.start[vertex], moves.start[vertex + 1]):
                onward = load(later, moves.index[move])
                best = larger(multiply_add(gain, weights[move], onward), best)
            store(longest, vertex, best)
            entries += 2 + as_int(moves.start[vertex + 1] - moves.start[vertex])
        tick(stack.tally, entries - before)
        later, longest = longest, later
    for lane, child in enumerate(children):
        out[lane] = 0.0
        for move in range(moves.start[child], moves.start[child + 1]):
            out[lane] = max(out[lane], later[moves.index[move], lane])
    return tick(stack.tally, 100) + entries


@subroutine
def _child_count(moves: Rows, vertex: int) -> int:
    return as_int(moves.start[vertex + 1] - moves.start[vertex])


@kernel
def expand(guide: Guide, stack: Stack, reach: Reach, depth: int) -> None:
    """Order and bound the children of the node at `depth`."""
    left, count = len(stack.vertex) - depth, _child_count(guide.model.moves, stack.vertex[depth])
    restart(stack.tally, stack.counts[WORK] - stack.counts[COLLECTED])
    known = reach.centre[stack.vertex[depth] % len(reach.centre)] == stack.vertex[depth]
    ball, work = ball_around(reach, stack.vertex[depth]), 0
    if not known:
        stack.counts[UNCOUNTED] += ball.within[-1] * len(reach.link) // len(reach.seen)
    if depth > 0:
        # Only the copwin bound, with its extra move, looks as far as 2K.
        needed, before = near(ball, 2 * left if left > 1 else 1), stack.mass[depth - 1]
        work += search_and_move(guide.model, stack.vertex[depth], needed, before, stack.mass[depth])
    work += _order_children(guide, stack, depth, left, count)
    stack.tried[depth] = 0
    if left > 1:
        bounds, mass = stack.child_bounds[depth], stack.mass[depth]
        for which in range(len(guide.move_weights)):
            weights = guide.move_weights[which]
            for first in range(0, count, LANES):
                siblings = stack.children[depth, first : min(first + LANES, count)]
                out = bounds[which, first:]
                work += _path_bounds(guide, stack, weights, ball, mass, siblings, left - 1, out)
        for which in range(guide.table_bounds):
            out = bounds[len(guide.move_weights) + which]
            cost = _table_bounds(guide, stack, which, depth, left - 1, count, out)
            work += tick(stack.tally, cost)
    stack.counts[WORK] += 100 + work


@subroutine
def _improve(stack: Stack, value: float, last: int) -> None:
    stack.best_value[0] = value
    for step in range(1, len(stack.vertex)):
        stack.best_path[step - 1] = stack.vertex[step]
    stack.best_path[len(stack.vertex) - 1] = last
    found = stack.counts[FOUND]
    stack.found_value[found] = value
    for count in range(WORK + 1):
        stack.found_counts[found, count] = stack.counts[count]
    stack.counts[FOUND] += 1


@kernel
def advance(guide: Guide, stack: Stack, reach: Reach, limits: Integers) -> None:
    """Search until a count reaches its limit.

    Then `counts[DEPTH]` is -1 if the whole tree is done. If the call is abandoned, it is the depth
    of the node that was being expanded.
    """
    counts, horizon = stack.counts, len(stack.vertex)
    depth, counts[UNCOUNTED] = counts[DEPTH], 0
    while depth >= 0:
        rank = stack.tried[depth]
        if rank == _child_count(guide.model.moves, stack.vertex[depth]):
            depth -= 1
            continue
        if (
            counts[NODES] >= limits[NODES]
            or counts[BACKTRACKS] >= limits[BACKTRACKS]
            or counts[WORK] >= limits[WORK]
            or counts[UNCOUNTED] >= _MOST_UNCOUNTED
            or counts[FOUND] == len(stack.found_value)
        ):
            break
        stack.tried[depth] += 1
        counts[NODES] += 1
        counts[WORK] += 6
        child = stack.children[depth, rank]
        value = stack.value[depth] + guide.model.pod[child] * stack.mass[depth, child]
        if depth + 1 == horizon:
            counts[BACKTRACKS] += 1
            if value > stack.best_value[0] + TIE:
                _improve(stack, value, as_int(child))
            continue
        least = np.inf
        for which in range(len(stack.cuts)):
            ceiling = value + stack.child_bounds[depth, which, rank]
            least = min(least, ceiling)
            if ceiling <= stack.best_value[0] + TIE:
                stack.cuts[which, depth] += 1
        if least <= stack.best_value[0] + TIE:
            counts[BACKTRACKS] += 1
            continue
        depth += 1
        stack.vertex[depth], stack.value[depth] = child, value
        stack.ceiling[depth] = min(least, stack.ceiling[depth - 1])
        counts[DEPTH] = depth
        expand(guide, stack, reach, depth)
    counts[DEPTH] = depth


@kernel
def open_ceiling(guide: Guide, stack: Stack) -> float:
    """The most that a plan in a branch not yet searched can be worth."""
    highest = -np.inf
    for depth in range(stack.counts[DEPTH] + 1):
        for rank in range(stack.tried[depth], _child_count(guide.model.moves, stack.vertex[depth])):
            child = stack.children[depth, rank]
            value = stack.value[depth] + guide.model.pod[child] * stack.mass[depth, child]
            ceiling = value if depth + 1 == len(stack.vertex) else stack.ceiling[depth]
            for which in range(len(stack.cuts)):
                ceiling = min(ceiling, value + stack.child_bounds[depth, which, rank])
            highest = max(highest, ceiling)
    return highest
