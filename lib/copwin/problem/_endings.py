"""Which of a searcher's states lead to an end in exactly m moves, for every m.

    row[0] = ends,    row[m + 1][x] = whether row[m][y] for some move from x to y.

The states under way may be millions, so the rows leave them out: one that is d moves from its goal
can end in m moves if the goal can in m - d.
"""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Mask = NDArray[np.bool_]
Integers = NDArray[np.integer]


class Endings(NamedTuple):
    """The rows as packed bits, up to the horizon or until they repeat those from `repeats_from`."""

    masks: NDArray[np.uint8]
    repeats_from: int


def can_end(
    endings: Endings, under_way: Integers, total: int, moves_left: int, states: Integers
) -> Mask:
    """Look up some of a kind's `total` states."""
    masks, first = endings
    period = len(masks) - first
    if not len(under_way):
        row = moves_left if moves_left < first else first + (moves_left - first) % period
        return _bits(masks, row, states)
    past = states - (total - len(under_way))
    goals, delays = under_way[past.clip(0)].T
    rows = moves_left - np.where(past < 0, 0, delays)
    rows = np.where(rows < first, rows, first + (rows - first) % period)
    return (rows >= 0) & _bits(masks, rows.clip(0), np.where(past < 0, states, goals))


def endings_of(moves: Any, ends: Mask, under_way: Integers, horizon: int) -> Endings:
    size = len(ends) - len(under_way)
    goals = delays = np.zeros(0, int)
    if len(under_way):
        slow = np.unique((heads := moves.indices[: moves.indptr[size]])[heads >= size])
        moves = moves[:size][:, np.append(np.arange(size), slow)]
        goals, delays = under_way[slow - size].T
    # The next row depends on the last `window` rows, so rows repeat once a whole window does.
    window = int(delays.max(initial=0)) + 1
    masks, mask = np.zeros((1, (size + 7) // 8), np.uint8), ends[:size]
    only_grows = not len(under_way) and moves.diagonal().all()
    spreading = _spreading(moves, mask) if only_grows else None
    first_with: dict[Any, int] = {}
    names = np.full(window + horizon, -1)
    for row in range(horizon + 1):
        if row == len(masks):
            masks = np.concatenate([masks, masks])
        masks[row] = np.packbits(mask)
        names[window - 1 + row] = first_with.setdefault(sha256(masks[row].data).digest(), row)
        first = first_with.setdefault(sha256(names[row : row + window].data).hexdigest(), row)
        if first < row:
            return Endings(masks[:row].copy(), first)
        if len(goals):
            mask = np.append(mask, (delays <= row) & _bits(masks, (row - delays).clip(0), goals))
        mask = next(spreading) if spreading else moves @ mask
    return Endings(masks[: horizon + 1], 0)


def _spreading(moves: sparse.csr_array, ends: Mask) -> Iterator[Mask]:
    """The rows after the first if every state may wait. Only the newest states can add others."""
    while ends.all():
        yield ends
    arrivals, mask, newest = moves.T.tocsr(), ends.copy(), np.flatnonzero(ends)
    while True:
        tails = arrivals[newest].indices
        newest = np.unique(tails[~mask[tails]])
        mask[newest] = True
        yield mask


def _bits(masks: NDArray[np.uint8], rows: Any, states: Integers) -> Mask:
    return masks[rows, states >> 3] << (states & 7) & 128 > 0
