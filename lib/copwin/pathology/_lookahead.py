"""Minimin lookahead from every position of a puzzle at once.

Row x of `successors` lists the positions that follow x, with -1 for a move that x does not have.
One pass over it turns Y_{j-1} into Y_j, so a search to depth d costs d passes, not b^d steps.
"""

import numpy as np
from numpy.typing import NDArray

from copwin._jit import allocating_kernel

from ._board import GOAL
from ._model import Floats


def errors_at(
    depths: tuple[int, ...],
    successors: NDArray[np.int32],
    distances: NDArray[np.int32],
    heuristic: Floats,
    cost: float,
) -> list[float]:
    """The mean share of wrong picks at each of these rising depths."""
    values, errors = heuristic.copy(), []
    for depth in range(1, depths[-1] + 1):
        if depth > 1:
            values = _back_up(successors, distances, values, cost)
        values[GOAL] = 0
        if depth in depths:
            errors.append(_mean_error(successors, distances, values))
    return errors


@allocating_kernel
def _back_up(
    successors: NDArray[np.int32], distances: NDArray[np.int32], values: Floats, cost: float
) -> Floats:
    result = np.full(len(values), np.inf)
    for x in range(len(values)):
        if distances[x] > 0:
            least = np.inf
            for move in range(successors.shape[1]):
                y = successors[x, move]
                if y >= 0:
                    least = min(least, values[y])
            result[x] = cost + least
    return result


@allocating_kernel
def _mean_error(
    successors: NDArray[np.int32], distances: NDArray[np.int32], values: Floats
) -> float:
    total, decisions = 0.0, 0
    for x in range(len(values)):
        if distances[x] <= 0:
            continue
        least, picks, wrong = np.inf, 0, 0
        for move in range(successors.shape[1]):
            y = successors[x, move]
            if y < 0 or values[y] > least:
                continue
            if values[y] < least:
                least, picks, wrong = values[y], 0, 0
            picks += 1
            wrong += distances[y] != distances[x] - 1
        total += wrong / picks
        decisions += 1
    return total / decisions
