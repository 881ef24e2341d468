"""The pool of earlier states, and the search in it for those most likely to dominate a new one.

A state is kept as its unsearched gains by node, which are all that the test needs of it. For the
search it is sketched by the few vertices on which its group's masses vary most, in single
precision. The choice of rivals affects speed alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import subroutine
from .._kernels._lanes import SINGLE_LANES, any_above, lane_array, larger, load, splat, store
from .._kernels._rows import Floats, Indices, Integers
from ._arrays import Layer

RIVALS = 24
MOST_SLOTS = 4096
_FEATURES = 16
_SAMPLE = 32
_LEAD_WEIGHT = 2.0
SLOT_BYTES = 4 * (_FEATURES + 1) + 24


class Pool(NamedTuple):
    """A full pool gives up its oldest slots."""

    gains: Floats  # [slot * nodes + node]
    states: Integers  # by slot
    values: Floats
    free: Integers  # slots whose states have been closed
    blocks: NDArray[np.float32]  # [block of slots, feature or offset, lane]
    features: Integers
    spread: Floats  # [vertex]
    probe: NDArray[np.float32]
    block_scores: NDArray[np.float32]
    rival_scores: NDArray[np.float32]


def new_pool(size: int, slots: int, gains: int) -> Pool:
    return Pool(
        gains=np.empty(gains),
        states=np.zeros(slots, np.int64),
        values=np.zeros(slots),
        free=np.zeros(slots, np.int64),
        blocks=lane_array(slots // SINGLE_LANES + 1, _FEATURES + 1, dtype=np.float32),
        features=np.zeros(_FEATURES, np.int64),
        spread=np.zeros(size),
        probe=np.zeros(_FEATURES, np.float32),
        block_scores=np.zeros(SINGLE_LANES, np.float32),
        rival_scores=np.zeros(RIVALS, np.float32),
    )


@subroutine
def choose_features(pool: Pool, layer: Layer, vertices: Indices, first: int, last: int) -> int:
    """Pick the `vertices` on which a sample of the states differ most. Returns the work."""
    spread, stride = pool.spread, 1 + (last - first) // _SAMPLE
    for vertex in vertices:
        spread[vertex] = 0.0
    for state in range(first + stride, last, stride):
        mass, other = layer.mass[state], layer.mass[state - stride]
        for vertex in vertices:
            spread[vertex] += (mass[vertex] - other[vertex]) ** 2
    for feature in range(_FEATURES):
        widest = vertices[0]
        for vertex in vertices:
            if spread[vertex] > spread[widest]:
                widest = vertex
        pool.features[feature], spread[widest] = widest, -1.0
    return len(vertices) * (_FEATURES + (last - first) // stride)


@subroutine
def add_sketch(pool: Pool, slot: int, layer: Layer, state: int) -> None:
    block, lane = pool.blocks[slot // SINGLE_LANES], slot % SINGLE_LANES
    offset = -_LEAD_WEIGHT * layer.value[state]
    for feature, vertex in enumerate(pool.features):
        block[feature, lane] = layer.mass[state, vertex]
        offset -= layer.mass[state, vertex]
    block[_FEATURES, lane] = offset
    pool.states[slot], pool.values[slot] = state, layer.value[state]


@subroutine
def retire_sketch(pool: Pool, slot: int) -> None:
    pool.blocks[slot // SINGLE_LANES, _FEATURES, slot % SINGLE_LANES] = np.inf


@subroutine
def find_rivals(pool: Pool, slots: int, mass: Floats, rivals: Integers) -> tuple[int, int]:
    """List the slots of high value and with least mass missing, best first.

    Returns their number and the work.
    """
    scores, probe, count, worst = pool.rival_scores, pool.probe, 0, np.float32(np.inf)
    for feature, vertex in enumerate(pool.features):
        probe[feature] = mass[vertex]
    for first in range(0, slots, SINGLE_LANES):
        block = pool.blocks[first // SINGLE_LANES]
        even, odd = load(block, _FEATURES), splat(block, 0.0)
        for feature in range(0, _FEATURES, 2):
            even = even + larger(probe[feature], load(block, feature))
            odd = odd + larger(probe[feature + 1], load(block, feature + 1))
        if not any_above(worst, even + odd):
            continue
        store(pool.block_scores, 0, even + odd)
        for lane in range(min(SINGLE_LANES, slots - first)):
            score = pool.block_scores[lane]
            if score < worst:
                count = min(count + 1, RIVALS)
                place = count - 1
                while place > 0 and scores[place - 1] > score:
                    scores[place], rivals[place] = scores[place - 1], rivals[place - 1]
                    place -= 1
                scores[place], rivals[place] = score, first + lane
                if count == RIVALS:
                    worst = scores[RIVALS - 1]
    return count, slots // 2 + 40 * count
