"""The threshold granularity g*: the least g at which the deeper search is the better one."""

import math
from collections.abc import Callable
from dataclasses import replace

from ._checks import MAX_GRANULARITY, whole
from ._estimate import Estimate
from ._measure import TREES, measure
from ._model import Model

LIMIT = 5000

# With few classes, p jumps about as their borders fall in or between the root's children.
_TRY_EACH_UP_TO = 10


def threshold(
    model: Model,
    *,
    limit: int = LIMIT,
    method: str | None = None,
    trees: int = TREES,
    seed: int = 0,
    progress: Callable[[int], object] | None = None,
) -> int | None:
    """The least granularity with a reliable pathology below 1, or None if none up to `limit`.

    Every g up to 10 is tried. Past that the search doubles g and then narrows the bracket, so it
    takes p to cross 1 only once there. A sampled threshold is as noisy as the ratios behind it.

    Args:
        model: the trees and the searches. Its own granularity is ignored.
        limit: the greatest granularity to try.
        method, trees, seed: as in `measure`.
        progress: called with each granularity before it is tried.

    Example:
        >>> threshold(Model(branching=2, granularity=2))
        11
    """

    def estimate_at(granularity: int) -> Estimate:
        if progress:
            progress(granularity)
        cell = replace(model, granularity=granularity)
        return measure(cell, method=method, trees=trees, seed=seed)

    return first_crossing(estimate_at, whole("limit", limit, 2, MAX_GRANULARITY))


def first_crossing(estimate_at: Callable[[int], Estimate], limit: int) -> int | None:
    excess: dict[int, float] = {}

    def depth_helps(granularity: int) -> bool:
        found = estimate_at(granularity)
        ratio = found.pathology if found.reliable else None
        excess[granularity] = math.inf if ratio is None else ratio - 1
        return excess[granularity] < 0

    low, high = 1, 2
    while not depth_helps(high):
        if high == limit:
            return None
        low, high = high, min(limit, high + 1 if high < _TRY_EACH_UP_TO else 2 * high)
    while high - low > 1:
        guess = _guess(low, high, excess[low], excess[high])
        low, high = (low, guess) if depth_helps(guess) else (guess, high)
    return high


def _guess(low: int, high: int, above: float, below: float) -> int:
    """A guess strictly inside the bracket. As p is close to linear in 1 / g, few are needed."""
    share = above / (above - below) if math.isfinite(above) else 0.5
    guess = math.ceil(1 / ((1 - share) / low + share / high))
    return min(max(guess, low + 1), high - 1)
