"""The study's four kinds of run. Each takes and returns JSON data."""

import math
from dataclasses import asdict, replace
from functools import cache, lru_cache
from typing import Any

from ...pathology import Estimate, Model, Puzzle, first_crossing, matching_similarity, measure

Json = dict[str, Any]

MATCHING_TREES = 2000
_STANDARD_ERRORS = 3

# A batch holds the runs of one puzzle, which share its distances.
_puzzle = lru_cache(maxsize=1)(Puzzle)
# The search for a threshold passes through cells of its batch.
_measure = cache(measure)


def cell(model: Json, **sampling: Any) -> Json:
    return asdict(_measure(Model(**model), **sampling))


def least_granularity(model: Json, limit: int, **sampling: Any) -> Json:
    """The threshold, and the range in which sampling error leaves it. None is past the limit."""
    side: dict[int, int] = {}  # 1 where p is clearly above 1, -1 where clearly below

    def estimate_at(granularity: int) -> Estimate:
        found = _measure(replace(Model(**model), granularity=granularity), **sampling)
        if found.reliable and found.pathology is not None:
            margin = _STANDARD_ERRORS * (found.pathology_se or 0)
            side[granularity] = (found.pathology > 1 + margin) - (found.pathology < 1 - margin)
        return found

    threshold = first_crossing(estimate_at, limit)
    beyond = threshold or limit
    while -1 not in side.values() and beyond < limit:
        beyond = min(limit, math.ceil(1.2 * beyond))
        estimate_at(beyond)
    above = [g for g in side if side[g] > 0 and g < (threshold or math.inf)]
    return {
        "threshold": threshold,
        "at_least": max(above, default=1) + 1,
        "at_most": min((g for g in side if side[g] < 0), default=None),
        "limit": limit,
    }


def puzzle(moves: str, heuristic: str, **options: Any) -> Json:
    variant = _puzzle(moves)
    found = variant.measure(heuristic, **options)
    return asdict(found) | {"solvable": variant.solvable, "max_distance": variant.max_distance}


def counterpart(moves: str, model: Json, match_granularity: int, trees: int, seed: int) -> Json:
    """The model, at the similarity that gives it the puzzle's clustering factor."""
    tree = Model(**model)
    similarity = _similarity(moves, replace(tree, granularity=match_granularity), seed)
    found = measure(replace(tree, similarity=similarity), trees=trees, seed=seed)
    return asdict(found) | {"model_branching": tree.branching, "model_similarity": similarity}


@cache
def _similarity(moves: str, model: Model, seed: int) -> float:
    return matching_similarity(model, _puzzle(moves).clustering, trees=MATCHING_TREES, seed=seed)
