"""What a large team's plan finds, with all the searches of a step taken at once.

A look of chance p at a spot finds the share p of what the looks before it in that step have missed.
Those shares do not depend on the mass, so they are worked out for many steps together.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LOOKS_AT_ONCE = 200_000


def finds_of(core: Any, plan: NDArray[np.int64]) -> NDArray[np.float64]:
    """The mass found, by searcher, step and mode. A state of -1 searches nothing."""
    found = np.zeros((*plan.shape, core.spots // core.size))
    mass, missed = core.prior.copy(), np.ones(core.spots + 1)
    for first, last in _stretches(core, plan):
        steps, spots, searchers, chances = _looks(core, plan, first, last)
        misses, is_last = _misses_before(steps * core.spots + spots, chances)
        shares, left = chances * misses, np.where(is_last, misses * (1 - chances), 1.0)
        bounds = pairwise(steps.searchsorted(np.arange(first, last + 1)).tolist())
        for step, (low, high) in enumerate(bounds, start=first):
            mass = core.move(mass, step - 1) if step else mass
            seen = spots[low:high]
            if core.places is None:
                shares[low:high] *= mass[seen]
                np.multiply.at(mass, seen, left[low:high])
            else:
                shares[low:high] *= core.by_spot(mass, step)[seen]
                np.multiply.at(missed, seen, left[low:high])
                mass *= missed[core.places[step]]
                missed[seen] = 1
        np.add.at(found, (searchers, steps, spots // core.size), shares)
    return found


def _stretches(core: Any, plan: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    """Runs of steps whose looks fit in little memory."""
    team = zip(core.searchers, plan, strict=True)
    widths = sum(
        s.kind.looks.indptr[path + 1] - s.kind.looks.indptr[path.clip(0)] for s, path in team
    )
    cuts = np.flatnonzero(np.diff(np.cumsum(widths) // _LOOKS_AT_ONCE)) + 1
    return pairwise([0, *cuts.tolist(), plan.shape[1]])


def _looks(core: Any, plan: NDArray[np.int64], first: int, last: int) -> list[Any]:
    """Each look's step, spot, searcher and chance, sorted in that order."""
    parts = []
    for who, (searcher, path) in enumerate(zip(core.searchers, plan, strict=True)):
        steps = first + np.flatnonzero(path[first:last] >= 0)
        looks = searcher.kind.looks[path[steps]]
        steps = steps.repeat(np.diff(looks.indptr))
        chances = looks.data * core.visibility[steps]
        parts.append((steps, looks.indices.astype(np.int64), np.full(len(steps), who), chances))
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = np.argsort(columns[0] * core.spots + columns[1], kind="stable")
    return [column[order] for column in columns]


def _misses_before(keys: NDArray[np.int64], chances: Any) -> tuple[Any, Any]:
    """For each look, the chance that those before it with its key miss, and whether it is last."""
    is_last, misses = np.diff(keys, append=-1) != 0, np.ones(len(keys))
    (looks,) = np.nonzero(np.diff(keys, prepend=-1))
    while len(looks := looks[~is_last[looks]] + 1):
        misses[looks] = misses[looks - 1] * (1 - chances[looks - 1])
    return misses, is_last
