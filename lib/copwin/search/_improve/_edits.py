"""Random numbers and random stretches of path, for both annealers."""

from math import log

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, inlined, subroutine
from ._team import NOWHERE, Moves, Places

RngState = NDArray[np.uint64]
_LONG_ROW = 16


def rng_from(random: np.random.Generator) -> RngState:
    return random.integers(2**63, size=1, dtype=np.uint64)


@inlined
def below(rng: RngState, count: int) -> int:
    """A whole number from 0 to `count` - 1, from the top of Knuth's 64-bit generator."""
    rng[0] = rng[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return as_int((rng[0] >> np.uint64(32)) * np.uint64(count) >> np.uint64(32))


@inlined
def tolerated_loss(rng: RngState, temperature: float) -> float:
    """Metropolis's rule, drawn before the change is priced."""
    return -temperature * log((below(rng, 1 << 30) + 1) / (1 << 30))


@inlined
def any_scale(rng: RngState, most: int) -> int:
    """A number from 1 to `most`, about as often in one octave as in another."""
    octaves = 1
    while most >> octaves:
        octaves += 1
    return 1 + below(rng, min(most, 2 << below(rng, octaves)))


@inlined
def entry_of(moves: Moves, tail: int, head: int) -> int:
    """Where the move from `tail` to `head` is first listed, or NOWHERE."""
    low, high = as_int(moves.start[np.uint32(tail)]), as_int(moves.start[np.uint32(tail + 1)])
    while high - low > _LONG_ROW and moves.ascend:
        middle = (low + high) // 2
        low, high = (middle, high) if moves.to[middle] <= head else (low, middle)
    for entry in range(low, high):
        if moves.to[np.uint64(entry)] == np.uint32(head):
            return entry
    return NOWHERE


@inlined
def leads(moves: Moves, tail: int, head: int) -> bool:
    """Whether `head` may follow `tail`. NOWHERE follows an end."""
    return moves.ends[tail] if head == NOWHERE else entry_of(moves, tail, head) != NOWHERE


@inlined
def any_move(moves: Moves, rng: RngState, tail: int) -> int:
    low = as_int(moves.start[tail])
    degree = as_int(moves.start[tail + 1]) - low
    return as_int(moves.to[low + below(rng, degree)]) if degree else NOWHERE


@subroutine
def bridge(moves: Moves, rng: RngState, path: Places, first: int, count: int, head: int) -> bool:
    """Try to draw `count` rows of `path` from `first` on, so that `head` may follow them."""
    here = as_int(path[first - 1])
    if count == 0:
        return leads(moves, here, head)
    for position in range(first, first + count - 1):
        here = any_move(moves, rng, here)
        if here == NOWHERE:
            return False
        path[position] = here
    low = as_int(moves.start[here])
    degree = as_int(moves.start[here + 1]) - low
    turn = below(rng, degree)
    stride = 1 if below(rng, 2) else degree - 1
    for _ in range(min(degree, _LONG_ROW)):
        last = as_int(moves.to[low + turn])
        if leads(moves, last, head):
            path[first + count - 1] = last
            return True
        turn += stride - (degree if turn + stride >= degree else 0)
    return False
