"""Applies secant cuts to a layer, choosing each state's marks by gradient descent.

Any marks give a true bound, so the descent affects speed alone. It starts from the parent's marks,
and each lane descends for one state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, kernel, subroutine
from .._kernels._lanes import LANES, larger, load, multiply_add, smaller, splat, store
from .._kernels._rows import Ball, Indices, Model, ball_around, gather, near
from .._kernels._watch import tick
from ._arrays import (
    IDLE,
    Layer,
    Workspace,
    best_open_move,
    fill_lane,
    group_end,
    is_open,
    lower_ceilings,
)
from ._secant import CutLanes, backward, forward
from ._symmetry import Symmetries
from ._window import Window

Marks = NDArray[np.uint8]  # y in 255ths: [state, step - 1, vertex]

_RATE = 0.2
_RATE_DECAY = 0.15
_MOMENTUM = 0.7
_TINY = 1e-30


class Descent(NamedTuple):
    cutoff: float
    rounds: int


@subroutine
def _trace(model: Model, space: Workspace, cut: CutLanes, left: int, lane: int, first: int) -> None:
    """The longest path from `first`, and how much of a meeting each of its steps counts for."""
    moves, p, vertex = model.moves, model.top_pod, first
    for step in range(1, left + 1):
        onward, overlap, best = vertex, 0.0, -np.inf
        if step < left:
            found = cut.unmarked_before[step, vertex, lane] * model.pod[vertex]
            for move in range(moves.start[vertex], moves.start[vertex + 1]):
                head = moves.index[move]
                again = found * (1 - moves.weight[move]) * cut.unmarked_after[step + 1, head, lane]
                if space.longest[step + 1, head, lane] - again > best:
                    onward, overlap = as_int(head), again
                    best = space.longest[step + 1, head, lane] - again
        through = space.mass[step, vertex, lane] * cut.missed_later[step, vertex, lane]
        share = model.pod[vertex] / p - overlap / (p * p * through + _TINY)
        space.path[lane, step] = vertex
        space.path_weight[lane, step] = share * (1 - p * cut.marks[step, vertex, lane])
        vertex = onward


@subroutine
def _descend(model: Model, space: Workspace, cut: CutLanes, ball: Ball, left: int) -> int:
    """Step y against the gradient, divided by f e.

    That quotient is about 1 + marks - meetings, averaged over the trajectories through (k, v).
    """
    p, passed, arrived, work = model.top_pod, space.rolling[0], space.rolling[1], 0
    for vertex in near(ball, left + 1):
        store(passed, vertex, splat(passed, 0.0))
        store(arrived, vertex, splat(passed, 0.0))
    for step in range(1, left + 1):
        mass, marks, drift = space.mass[step], cut.marks[step], cut.drift[step]
        for vertex in near(ball, step):
            here, mark, surplus = load(mass, vertex), load(marks, vertex), load(passed, vertex)
            store(drift, vertex, surplus / (here + _TINY))
            kept = multiply_add(mark, -p, 1.0)
            store(passed, vertex, multiply_add(surplus, kept, here * mark * (1 - p)))
        for lane, state in enumerate(space.state):
            if state != IDLE:
                vertex = space.path[lane, step]
                passed[vertex, lane] -= mass[vertex, lane] * space.path_weight[lane, step]
                drift[vertex, lane] -= model.pod[vertex] / p
        if step < left:
            work += tick(space.tally, gather(model.incoming, near(ball, step + 1), passed, arrived))
            passed, arrived = arrived, passed
    for vertex in near(ball, left):
        store(passed, vertex, splat(passed, 0.0))
    rate = load(cut.rate, 0)
    for step in range(left, 0, -1):
        missed, marks, velocity = cut.missed_later[step], cut.marks[step], cut.velocity[step]
        drift = cut.drift[step]
        for vertex in near(ball, step):
            miss, mark, surplus = load(missed, vertex), load(marks, vertex), load(passed, vertex)
            slope = load(drift, vertex) + surplus / (miss + _TINY) + 1.0
            speed = multiply_add(load(velocity, vertex) - slope, _MOMENTUM, slope)
            store(velocity, vertex, speed)
            store(marks, vertex, smaller(larger(mark - speed * rate, 0.0), 1.0))
            kept = multiply_add(mark, -p, 1.0)
            store(passed, vertex, multiply_add(surplus, kept, miss * mark * (1 - p)))
        for lane, state in enumerate(space.state):
            if state != IDLE:
                vertex = space.path[lane, step]
                passed[vertex, lane] -= missed[vertex, lane] * space.path_weight[lane, step]
        work += tick(space.tally, 14 * len(near(ball, step)))
        if step > 1:
            work += tick(space.tally, gather(model.outgoing, near(ball, step - 1), passed, arrived))
            passed, arrived = arrived, passed
    return work


@subroutine
def _inherit(cut: CutLanes, ball: Ball, left: int, marks: Marks, source: Indices, lane: int) -> int:
    """Start a lane from the last `left` steps of a parent's marks."""
    work = 0
    for step in range(1, left + 1):
        inherited = marks[len(marks) - left + step - 1]
        for vertex in near(ball, step):
            cut.marks[step, vertex, lane] = inherited[source[vertex]] * (1 / 255)
            cut.velocity[step, vertex, lane] = 0.0
        work += 2 * len(near(ball, step))
    return work


@subroutine
def _bequeath(cut: CutLanes, ball: Ball, marks: Marks, lane: int) -> None:
    for step in range(1, len(marks) + 1):
        for vertex in near(ball, step):
            marks[step - 1, vertex] = np.uint8(cut.marks[step, vertex, lane] * 255 + 0.5)


@subroutine
def _cut_round(
    window: Window,
    layer: Layer,
    marks: Marks,
    space: Workspace,
    cut: CutLanes,
    descent: Descent,
    ball: Ball,
) -> int:
    model, left = window.model, layer.left
    work = forward(window, space, cut, ball, left) + backward(model, space, cut, ball, left)
    for lane, state in enumerate(space.state):
        if state != IDLE:
            base = layer.value[state] + cut.constant[lane]
            lower_ceilings(model.moves, layer, state, base, space.longest[1], lane)
            first = best_open_move(
                model.moves, layer, state, descent.cutoff, space.longest[1], lane
            )
            if first == IDLE:
                space.state[lane] = IDLE
            else:
                _trace(model, space, cut, left, lane, first)
                cut.rate[lane] = _RATE / (1 + _RATE_DECAY * space.rounds[lane])
                space.rounds[lane] += 1
                work += 40 * left
    work += _descend(model, space, cut, ball, left)
    for lane, state in enumerate(space.state):
        if state != IDLE and space.rounds[lane] >= descent.rounds:
            _bequeath(cut, ball, marks[state], lane)
            space.state[lane] = IDLE
    return work


@kernel
def apply_cuts(
    window: Window,
    symmetries: Symmetries,
    parent_marks: Marks,
    marks: Marks,
    layer: Layer,
    space: Workspace,
    cut: CutLanes,
    descent: Descent,
    first: int,
    last: int,
) -> int:
    """Lower the ceilings of the states from `first` to `last`, and fill in their `marks`.

    Returns the work.
    """
    state, work = first, 0
    while state < last:
        end = group_end(layer, state, last)
        if not window.serves[layer.vertex[state]]:
            state = end
            continue
        ball = ball_around(space.reach, layer.vertex[state])
        while True:
            busy = 0
            for lane in range(LANES):
                while space.state[lane] == IDLE and state < end:
                    if is_open(layer, state, descent.cutoff):
                        space.state[lane], space.rounds[lane] = state, 0
                        inherited = parent_marks[layer.parent[state]]
                        source = symmetries.source[layer.frame[state]]
                        work += _inherit(cut, ball, layer.left, inherited, source, lane)
                        needed = near(ball, 2 * layer.left - 1)
                        work += fill_lane(needed, layer.mass[state], cut.start, lane)
                    state += 1
                busy += space.state[lane] != IDLE
            if busy == 0:
                break
            work += _cut_round(window, layer, marks, space, cut, descent, ball)
    return work
