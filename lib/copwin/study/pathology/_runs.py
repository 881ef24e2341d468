"""The study's four kinds of run. Each takes and returns JSON data."""

from dataclasses import asdict, replace
from functools import cache, lru_cache
from typing import Any

from ...pathology import Model, Puzzle, matching_similarity, measure, threshold

Json = dict[str, Any]

MATCHING_TREES = 2000

# A batch holds the runs of one puzzle, which share its distances.
_puzzle = lru_cache(maxsize=1)(Puzzle)


def cell(model: Json, **sampling: Any) -> Json:
    return asdict(measure(Model(**model), **sampling))


def least_granularity(model: Json, limit: int, **sampling: Any) -> Json:
    return {"threshold": threshold(Model(**model), limit=limit, **sampling), "limit": limit}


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


def warm_up() -> None:
    """Compile the kernels."""
    measure(Model(2, 2), method="simulation", trees=1)
    Puzzle().measure()
