"""The pool of earlier states, and the search in it for those most likely to dominate a new one.

A state is kept as its unsearched gains by node, which are all that the test needs of it. For the
search it is sketched by the few vertices on which its group's masses vary most. Both are in single
precision. The choice of rivals affects speed alone.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, subroutine
from .._kernels._lanes import (
    LANES,
    SINGLE_LANES,
    if_above,
    lane_array,
    larger,
    load,
    smaller,
    splat,
    store,
    total,
)
from .._kernels._rows import Floats, Integers, Singles
from ._arrays import Workspace
from ._children import Children, load_children
from ._region import cells_at

RIVALS = 20
MOST_SLOTS = 4096
INCUMBENT = 0  # the slot of a state that has the incumbent's value, and no mass
_FEATURES = 16
_STATES_PER_SAMPLE, _MOST_SAMPLES = 128, 4
_LEAD_WEIGHT = 2.0
SLOT_BYTES = 4 * (_FEATURES + 1) + 32


class Pool(NamedTuple):
    """A full pool gives up its oldest slots."""

    gains: Singles  # [slot * stride + node]
    states: Integers  # by slot
    values: Floats
    sizes: Floats  # no path's gains sum to more
    free: Integers  # slots whose states have been closed
    counts: Integers
    blocks: Singles  # [block of slots, feature or offset, lane]
    features: Integers
    spread: Floats  # [vertex]
    probe: Singles
    scores: Singles
    best_blocks: Singles


STRIDE, CAPACITY, USED, FREE, OLDEST = range(5)


def new_pool(size: int, slots: int, gains: int) -> Pool:
    return Pool(
        gains=lane_array(gains // SINGLE_LANES, dtype=np.float32, make=np.empty).reshape(-1),
        states=np.full(slots + 1, -1),
        values=np.zeros(slots + 1),
        sizes=np.zeros(slots + 1),
        free=np.zeros(slots, np.int64),
        counts=np.zeros(5, np.int64),
        blocks=lane_array(slots // SINGLE_LANES + 1, _FEATURES + 1, dtype=np.float32),
        features=np.zeros(_FEATURES, np.int64),
        spread=np.zeros(size),
        probe=np.zeros(_FEATURES, np.float32),
        scores=np.zeros(2 * SINGLE_LANES, np.float32),
        best_blocks=np.zeros(2 * SINGLE_LANES, np.float32),
    )


@subroutine
def retire_sketch(pool: Pool, slot: int) -> None:
    pool.blocks[slot // SINGLE_LANES, _FEATURES, slot % SINGLE_LANES] = np.inf


@subroutine
def empty_pool(pool: Pool, nodes: int, incumbent: float) -> int:
    """Make way for states with so many nodes. Returns the number of slots."""
    counts, stride = pool.counts, -(-nodes // SINGLE_LANES) * SINGLE_LANES
    counts[STRIDE], counts[CAPACITY] = stride, min(len(pool.free), len(pool.gains) // stride)
    counts[USED], counts[FREE], counts[OLDEST] = 1, 0, 0
    pool.values[INCUMBENT] = incumbent
    for node in range(min(stride, len(pool.gains))):
        pool.gains[node] = 0.0
    retire_sketch(pool, as_int(INCUMBENT))
    return counts[CAPACITY]


@subroutine
def choose_features(children: Children, space: Workspace, pool: Pool, first: int, last: int) -> int:
    """Pick the vertices on which a sample of the states differ most. Returns the work."""
    spread, vertices, masses = pool.spread, cells_at(space.region, 1), space.masses[1]
    samples, work = min(_MOST_SAMPLES, 1 + (last - first) // _STATES_PER_SAMPLE), 0
    for vertex in vertices:
        spread[vertex] = 0.0
    for sample in range(samples):
        for lane in range(LANES):
            place = (last - first) * (sample * LANES + lane) // (samples * LANES)
            space.states[lane] = first + place
        work += load_children(children, space, space.states) + 4 * len(vertices)
        for vertex in vertices:
            for lane in range(1, LANES):
                spread[vertex] += (masses[vertex, lane] - masses[vertex, lane - 1]) ** 2
    for feature in range(_FEATURES):
        widest, most = vertices[0], -1.0
        for vertex in vertices:
            widest = vertex if spread[vertex] > most else widest
            most = spread[vertex] if spread[vertex] > most else most
        pool.features[feature], spread[widest] = widest, -1.0
    return work + len(vertices) * _FEATURES // 2


@subroutine
def take_slot(pool: Pool, in_play: Integers) -> int:
    counts = pool.counts
    if counts[FREE]:
        counts[FREE] -= 1
        return pool.free[counts[FREE]]
    if counts[USED] < counts[CAPACITY]:
        counts[USED] += 1
        return counts[USED] - 1
    while True:
        counts[OLDEST], is_needed = 1 + counts[OLDEST] % (counts[CAPACITY] - 1), False
        for slot in in_play:
            is_needed |= slot == counts[OLDEST]
        if not is_needed:
            return counts[OLDEST]


@subroutine
def release_slot(pool: Pool, slot: int) -> None:
    retire_sketch(pool, slot)
    pool.free[pool.counts[FREE]] = slot
    pool.counts[FREE] += 1


@subroutine
def fill_slot(pool: Pool, slot: int, space: Workspace, lane: int, nodes: int, value: float) -> None:
    """Keep the state in a lane of the workspace."""
    block, offset = pool.blocks[slot // SINGLE_LANES], -_LEAD_WEIGHT * value
    for feature, vertex in enumerate(pool.features):
        block[feature, slot % SINGLE_LANES] = space.masses[1, vertex, lane]
        offset -= space.masses[1, vertex, lane]
    block[_FEATURES, slot % SINGLE_LANES] = offset
    pool.states[slot], pool.values[slot] = space.states[lane], value
    pool.sizes[slot] = space.sums[1, lane]
    kept, gains = pool.gains[slot * pool.counts[STRIDE] :], space.gains[:, lane]
    store(kept, (nodes - 1) // SINGLE_LANES, splat(kept, 0.0))
    for node in range(np.uint64(nodes)):
        kept[node] = gains[node]


@subroutine
def find_rivals(pool: Pool, mass: Floats, rivals: Integers) -> tuple[int, int]:
    """List the slots of high value and with least mass missing, the best of them first.

    Returns their number and the work.
    """
    probe, slots, scores, blocks = pool.probe, pool.counts[USED], pool.scores, pool.best_blocks
    for feature, vertex in enumerate(pool.features):
        probe[feature] = mass[vertex]
    for slot in range(slots, -(-slots // SINGLE_LANES) * SINGLE_LANES):
        retire_sketch(pool, slot)
    # Each lane keeps its best two, which takes no branches.
    best = second = splat(probe, np.inf)
    best_block = second_block = block = splat(probe, 0.0)
    for first in range(0, -(-slots // SINGLE_LANES) * (_FEATURES + 1), _FEATURES + 1):
        even, odd = load(pool.blocks, first + _FEATURES), splat(probe, 0.0)
        for feature in range(0, _FEATURES, 2):
            even = even + larger(probe[feature], load(pool.blocks, first + feature))
            odd = odd + larger(probe[feature + 1], load(pool.blocks, first + feature + 1))
        score = even + odd
        loser, loser_block = larger(score, best), if_above(best, score, best_block, block)
        best, best_block = smaller(score, best), if_above(best, score, block, best_block)
        second_block = if_above(second, loser, loser_block, second_block)
        second, block = smaller(loser, second), block + 1.0
    store(scores, 0, best)
    store(scores, 1, second)
    store(blocks, 0, best_block)
    store(blocks, 1, second_block)
    count, least, leader = 0, np.float32(np.inf), 0
    for candidate in range(2 * SINGLE_LANES):
        own = scores[candidate]
        rank = total(if_above(own, best, 1.0, 0.0) + if_above(own, second, 1.0, 0.0))
        rivals[count] = as_int(blocks[candidate]) * SINGLE_LANES + candidate % SINGLE_LANES
        leader, least = count if own < least else leader, own if own < least else least
        count += (rank < RIVALS) & (own < np.inf)
    rivals[0], rivals[leader] = rivals[leader], rivals[0]
    return count, slots // 2 + 150
