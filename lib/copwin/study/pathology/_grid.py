"""The runs that a config asks for, in batches."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from typing import Any

from ..._errors import InputError
from ..._messages import within
from ...experiment import Batch, Run
from ...pathology import HEURISTICS, Model, Puzzle, checked_method, draws_per_tree, puzzle_variants
from ._config import PathologyConfig
from ._jobs import MATCHING_TREES

# Rough costs, to size batches and a cluster's requests.
_SECONDS_PER_DRAW = {"sampler": 3e-7, "simulation": 1e-7}
_SECONDS_PER_EXACT_CLASS = 4e-4
_SECONDS_PER_PUZZLE_SEARCH = 0.1
_CELLS_PER_THRESHOLD = 5
_SPLIT_ABOVE_SECONDS = 180

Costed = tuple[Run, float]


def batches(config: PathologyConfig) -> list[Batch]:
    """A batch for each similarity, split by branching where that is long, and one a puzzle.

    Args:
        config: The config's `pathology` section.

    Example:
        >>> from copwin.study import Results, pathology
        >>> [batch.name for batch in pathology.batches(Results("results").config.pathology)]
        ['s0.0', 's0.8', 'puzzle-S-E-NW']
    """
    by_similarity = defaultdict(list)
    for costed in [*_cell_runs(config), *_threshold_runs(config)]:
        by_similarity[costed[0].labels["similarity"]].append(costed)

    groups: dict[str, list[Costed]] = defaultdict(list)
    for similarity, runs in by_similarity.items():
        long = sum(seconds for _, seconds in runs) > _SPLIT_ABOVE_SECONDS
        for run, seconds in runs:
            part = f"-b{run.labels['branching']}" if long else ""
            groups[f"s{similarity}{part}"].append((run, seconds))
    for puzzle in _puzzles(config):
        groups["-".join(["puzzle", *puzzle.moves])] = list(_puzzle_runs(config, puzzle))

    return [
        Batch(name=name, runs=[run for run, _ in runs], seconds=sum(cost for _, cost in runs))
        for name, runs in groups.items()
    ]


def check_config(config: PathologyConfig) -> None:
    """Refuse a config with a run that could not be made, naming the key."""
    with within("pathology.model"):
        _model(config, 2, 2)
    with within("pathology.puzzle.moves"):
        _puzzles(config)
    batches(config)  # estimating a run's cost finds its method, which checks its size


def _cell_runs(config: PathologyConfig) -> Iterator[Costed]:
    independent, dependent = config.independent, config.dependent
    cells = dict.fromkeys(
        product(dependent.branching, dependent.granularity, dependent.similarity), "dependent"
    ) | dict.fromkeys(product(independent.branching, independent.granularity, [0.0]), "independent")
    for (b, g, s), key in cells.items():
        with within(f"pathology.{key}, at branching {b} and granularity {g}"):
            model = _model(config, b, g, s)
            seconds = _seconds(config, model)
        labels = {"kind": "cell", "branching": b, "granularity": g, "similarity": model.similarity}
        yield _run("cell", labels, model=asdict(model), **_sampling(config, model)), seconds


def _threshold_runs(config: PathologyConfig) -> Iterator[Costed]:
    exact = product(config.independent.branching, [0.0], ["limit"])
    sampled = product(config.dependent.branching, config.threshold.similarity, ["sampled_limit"])
    for b, s, key in [*exact, *sampled]:
        limit = getattr(config.threshold, key)
        with within(f"pathology.threshold.{key}, at branching {b}"):
            model = _model(config, b, 2, s)
            seconds = _CELLS_PER_THRESHOLD * _seconds(config, _model(config, b, limit, s))
        labels = {"kind": "threshold", "branching": b, "similarity": s}
        settings = {"model": asdict(model), "limit": limit, **_sampling(config, model)}
        yield _run("least_granularity", labels, **settings), seconds


def _puzzle_runs(config: PathologyConfig, puzzle: Puzzle) -> Iterator[Costed]:
    grid = config.puzzle
    about = {"kind": "puzzle", "moves": str(puzzle), "branching": puzzle.branching}
    depths = {"shallow": config.model.shallow, "deep": config.model.deep}
    noise = {"noise": grid.noise, "replicates": grid.replicates, "seed": config.seed}
    for heuristic, g in product(HEURISTICS, [*grid.granularity, None]):
        options = depths | noise if heuristic == "noisy" else depths
        labels = about | {"heuristic": heuristic, "granularity": g}
        run = _run(
            "puzzle", labels, moves=str(puzzle), heuristic=heuristic, granularity=g, **options
        )
        yield run, _SECONDS_PER_PUZZLE_SEARCH * options.get("replicates", 1)

    for g in grid.granularity:
        with within(f"pathology.puzzle, for the model beside '{puzzle}'"):
            model = _model(config, round(puzzle.branching), g, 1.0)
            checked_method(model, "simulation", trees=MATCHING_TREES, seed=config.seed)
            seconds = _seconds(config, model)
        run = _run(
            "counterpart",
            about | {"heuristic": "model", "granularity": g},
            moves=str(puzzle),
            model=asdict(model),
            match_granularity=grid.match_granularity,
            **_sampling(config, model),
        )
        yield run, seconds


def _puzzles(config: PathologyConfig) -> list[Puzzle]:
    puzzles: list[Puzzle] = []
    for moves in config.puzzle.moves:
        for puzzle in puzzle_variants() if moves == "all" else [Puzzle(moves)]:
            if puzzle in puzzles:
                raise InputError(f"the moves '{puzzle}' are listed twice")
            puzzles.append(puzzle)
    return puzzles


def _model(config: PathologyConfig, b: int, g: int, s: float = 0.0) -> Model:
    return Model(b, g, s, **config.model.model_dump())


def _sampling(config: PathologyConfig, model: Model) -> dict[str, int]:
    """Nothing for an exact run, so that it outlives a change of trees or seed."""
    return {"trees": config.trees, "seed": config.seed} if model.similarity else {}


def _seconds(config: PathologyConfig, model: Model) -> float:
    method = checked_method(model, None, trees=config.trees, seed=config.seed)
    if method == "exact":
        return _SECONDS_PER_EXACT_CLASS * model.granularity
    return _SECONDS_PER_DRAW[method] * draws_per_tree(model, method) * config.trees


def _run(function: str, labels: dict[str, Any], /, **settings: Any) -> Run:
    return Run(
        function=f"copwin.study.pathology._jobs:{function}",
        settings=settings,
        sources=(),
        libraries=("llvmlite", "numba", "numpy", "scipy"),
        labels=labels,
    )
