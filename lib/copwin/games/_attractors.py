"""What the graph of a game decides alone, with no arithmetic.

The attractor of a set grows in stages. A node joins when some successor has joined, or only when
all have, depending on who moves there. Which kinds of node need all decides what the result means:

    robber              capture has positive probability: W > 0
    robber and chance   capture is sure within a bounded number of rounds
    cops                the robber has a positive probability of reaching the set
"""

import numpy as np

from ._arena import Arena, Mask, indices_of
from ._kernels import NEVER, Indices, attract


def _stages(arena: Arena, goal: Mask, needs_all: slice, barred: Mask | None = None) -> Indices:
    missing = np.ones(arena.size, np.int32)
    missing[needs_all] = arena.degrees[needs_all]
    if barred is not None:
        missing[barred] = NEVER
    return attract(*arena.reverse, indices_of(goal), missing, arena.players)


def possible_capture(arena: Arena, barred: Mask | None = None) -> Indices:
    """The half-rounds that the cops need for a chance of capture, avoiding `barred`, or NEVER."""
    return _stages(arena, arena.captured, slice(arena.states, arena.players), barred)


def sure_arrival(arena: Arena, goal: Mask) -> Indices:
    """The half-rounds in which the cops reach `goal` whatever happens, or NEVER."""
    return _stages(arena, goal, slice(arena.states, None))


def almost_sure_capture(arena: Arena, possible: Indices) -> Indices:
    """Stages as in `possible`, but NEVER wherever the limit value is below 1.

    The nodes from which the robber may get to safety are barred, which can make more nodes safe,
    and so on until no more are. Moving to a lower stage then captures with probability 1.
    """
    stages, barred = possible, np.zeros(arena.size, bool)
    while not np.array_equal(safe := stages == NEVER, barred):
        barred = _stages(arena, safe, slice(0, arena.states)) != NEVER
        stages = possible_capture(arena, barred)
    return stages
