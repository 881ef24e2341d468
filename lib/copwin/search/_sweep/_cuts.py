"""Applies counted cuts to a layer, moving each state's x toward its longest paths.

Any x gives a true bound, so these Frank-Wolfe steps affect speed alone. They start from the
parent's x, and each lane takes them for one state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, kernel, subroutine, view
from .._kernels._lanes import SINGLE_LANES
from .._kernels._rows import (
    Indices,
    Integers,
    Model,
    Reach,
    add_linked,
    ball_around,
    grow_ball,
    near,
)
from ._arrays import IDLE, Layer, any_busy, best_open_move, is_open, lower_ceilings
from ._counted import Count, CutLanes, backward, forward
from ._scope import Alive
from ._symmetry import Symmetries
from ._window import Window

Meetings = NDArray[np.uint8]  # x in 255ths: [state, step - 1, vertex]

# States on different vertices share the lanes, until there are this many.
_BATCH = 96
# Round k moves x by `pace / (k + delay)`.
_PACE, _DELAY = 0.35, 2


class Descent(NamedTuple):
    """After `patience` rounds a state is left once x itself is worth more than the cutoff, since
    no cut will then close it."""

    cutoff: float
    rounds: int
    patience: int


@view
def _step_toward_path(model: Model, cut: CutLanes, left: int, lane: int, vertex: int) -> None:
    for step in range(1, left + 1):
        cut.meetings[step, vertex, lane] += cut.rate[lane] * max(0, cut.share[step, vertex, lane])
        if step < left:
            move = model.moves.start[vertex] + as_int(cut.choice[step, vertex, lane])
            vertex = as_int(model.moves.index[move])


@subroutine
def _inherit(
    cut: CutLanes, reach: Reach, place: int, left: int, given: Meetings, source: Indices, lane: int
) -> int:
    """Start a lane from the last `left` steps of a parent's x, where the state can reach."""
    own, work = ball_around(reach, place), 0
    for step in range(1, left + 1):
        inherited, meetings = given[len(given) - left + step - 1], cut.meetings[step]
        if len(near(own, step)) < len(near(cut.ball, step)):
            for vertex in near(cut.ball, step):
                meetings[vertex, lane] = 0.0
        for vertex in near(own, step):
            meetings[vertex, lane] = np.float32(inherited[source[vertex]]) * np.float32(1 / 255)
        work += len(near(cut.ball, step))
    return work


@view
def _bequeath(cut: CutLanes, out: Meetings, lane: int) -> None:
    for step in range(1, len(out) + 1):
        for vertex in near(cut.ball, step):
            out[step - 1, vertex] = np.uint8(min(cut.meetings[step, vertex, lane], 1) * 255 + 0.5)


@subroutine
def _cut_round(
    window: Window,
    alive: Alive,
    count: Count,
    layer: Layer,
    meetings: Meetings,
    cut: CutLanes,
    descent: Descent,
    tally: Integers,
) -> int:
    model, left, longest = window.model, layer.left, cut.longest[1]
    for lane, state in enumerate(cut.state):
        cut.rate[lane] = 1.0 if state == IDLE else _PACE / (cut.rounds[lane] + _DELAY)
    work = forward(window, count, cut, left, tally) + backward(
        model, alive, count, cut, left, tally
    )
    for lane, state in enumerate(cut.state):
        if state != IDLE:
            value = layer.value[state]
            lower_ceilings(model.moves, layer, state, value + cut.constant[lane], longest, lane)
            first = best_open_move(model.moves, layer, state, descent.cutoff, longest, lane)
            if first == IDLE:
                cut.state[lane] = IDLE
                continue
            _step_toward_path(model, cut, left, lane, first)
            cut.rounds[lane] += 1
            hopeless = value + cut.reached[lane] > descent.cutoff
            if cut.rounds[lane] >= (descent.patience if hopeless else descent.rounds):
                _bequeath(cut, meetings[state], lane)
                cut.state[lane] = IDLE
            work += 40 + 10 * left
    return work


@kernel
def apply_cuts(
    window: Window,
    alive: Alive,
    count: Count,
    symmetries: Symmetries,
    inherited: Meetings,
    meetings: Meetings,
    layer: Layer,
    reach: Reach,
    cut: CutLanes,
    descent: Descent,
    tally: Integers,
    first: int,
    last: int,
) -> int:
    """Lower the ceilings of the states from `first` to `last`, and fill in their `meetings`.

    Returns the work.
    """
    state, left, work = first, layer.left, 0
    for lane in range(SINGLE_LANES):
        cut.state[lane] = IDLE
    while state < last:
        end, place, served, linked = state, as_int(IDLE), 0, as_int(0)
        while end < last and (served < _BATCH or layer.vertex[end] == place):
            if window.serves[layer.vertex[end]] and is_open(layer, end, descent.cutoff):
                if layer.vertex[end] != place:
                    place = layer.vertex[end]
                    linked = add_linked(reach, place, cut.ball.order, linked)
                served += 1
            end += 1
        grow_ball(reach, cut.ball, linked)
        while True:
            for lane in range(SINGLE_LANES):
                while cut.state[lane] == IDLE and state < end:
                    place = layer.vertex[state]
                    if window.serves[place] and is_open(layer, state, descent.cutoff):
                        cut.state[lane], cut.rounds[lane] = state, 0
                        given = inherited[layer.parent[state]]
                        source = symmetries.source[layer.frame[state]]
                        work += _inherit(cut, reach, place, left, given, source, lane)
                        needed = near(cut.ball, 2 * left - 1)
                        for vertex in needed:
                            cut.start[vertex, lane] = layer.mass[state, vertex]
                        work += len(needed)
                    state += 1
            if not any_busy(cut.state):
                break
            work += _cut_round(window, alive, count, layer, meetings, cut, descent, tally)
    return work
