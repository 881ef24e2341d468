"""Finds the states most likely to dominate a given one.

Comparing whole masses with every earlier state would cost more than the tests that follow. So a
state is sketched by the few vertices on which its group's masses vary most, in single precision.
The choice of rivals affects speed alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import subroutine
from .._kernels._lanes import LANES, lane_array, larger, load, multiply_add, splat, store
from .._kernels._rows import Floats, Indices, Integers
from ._arrays import Layer

RIVALS = 24
_FEATURES = 16
_SAMPLE = 32
_BLOCK = 2 * LANES
_EXCESS_WEIGHT = 0.5
SKETCH_BYTES = 4 * (_FEATURES + 1) + 8


class Sketches(NamedTuple):
    features: Integers
    spread: Floats  # [vertex]
    blocks: NDArray[np.float32]  # [block, feature or value, lane]
    states: Integers  # by slot
    probe: NDArray[np.float32]
    block_scores: NDArray[np.float32]
    rival_scores: NDArray[np.float32]


def new_sketches(size: int, capacity: int) -> Sketches:
    return Sketches(
        features=np.zeros(_FEATURES, np.int64),
        spread=np.zeros(size),
        blocks=lane_array(capacity // _BLOCK + 1, _FEATURES + 1, dtype=np.float32),
        states=np.zeros(capacity, np.int64),
        probe=np.zeros(_FEATURES, np.float32),
        block_scores=np.zeros(_BLOCK, np.float32),
        rival_scores=np.zeros(RIVALS, np.float32),
    )


@subroutine
def choose_features(
    sketches: Sketches, layer: Layer, vertices: Indices, first: int, last: int
) -> int:
    """Pick the `vertices` on which a sample of the states differ most. Returns the work."""
    spread, stride = sketches.spread, 1 + (last - first) // _SAMPLE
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
        sketches.features[feature], spread[widest] = widest, -1.0
    return len(vertices) * (_FEATURES + (last - first) // stride)


@subroutine
def add_sketch(sketches: Sketches, slot: int, layer: Layer, state: int) -> None:
    block, lane = sketches.blocks[slot // _BLOCK], slot % _BLOCK
    for feature, vertex in enumerate(sketches.features):
        block[feature, lane] = layer.mass[state, vertex]
    block[_FEATURES, lane] = layer.value[state]
    sketches.states[slot] = state


@subroutine
def retire_sketch(sketches: Sketches, slot: int) -> None:
    sketches.blocks[slot // _BLOCK, _FEATURES, slot % _BLOCK] = -np.inf


@subroutine
def find_rivals(sketches: Sketches, slots: int, mass: Floats, rivals: Integers) -> tuple[int, int]:
    """List the sketched states of high value and with least mass missing, best first.

    Returns their number and the work.
    """
    scores, probe, count, worst = sketches.rival_scores, sketches.probe, 0, np.float32(np.inf)
    for feature, vertex in enumerate(sketches.features):
        probe[feature] = mass[vertex]
    for first in range(0, slots, _BLOCK):
        block = sketches.blocks[first // _BLOCK]
        excess = splat(block, 0.0)
        for feature in range(_FEATURES):
            excess = excess + larger(probe[feature] - load(block, feature), 0.0)
        lead = multiply_add(excess, _EXCESS_WEIGHT, 0.0 - load(block, _FEATURES))
        store(sketches.block_scores, 0, lead)
        for lane in range(min(_BLOCK, slots - first)):
            score = sketches.block_scores[lane]
            if score < worst:
                count = min(count + 1, RIVALS)
                place = count - 1
                while place > 0 and scores[place - 1] > score:
                    scores[place], rivals[place] = scores[place - 1], rivals[place - 1]
                    place -= 1
                scores[place], rivals[place] = score, sketches.states[first + lane]
                if count == RIVALS:
                    worst = scores[RIVALS - 1]
    return count, 2 * slots + 40 * count
