"""The runs that the games section asks for, in batches."""

from itertools import product
from typing import Any

from ...experiment import Batch, Run
from ...search import METHODS
from .._readers import GRAPH, PROBLEM
from ._config import GamesConfig, NamedGraph, Variant

_LIBRARIES = ("llvmlite", "networkx", "numba", "numpy", "python-flint", "scipy")
_READERS = {"graph": GRAPH, "problem": PROBLEM}


def _run(job: str, settings: dict[str, Any], labels: dict[str, Any], *sources: str) -> Run:
    return Run(
        function=f"copwin.study.games._jobs:{job}",
        settings=settings,
        readers={name: reader for name, reader in _READERS.items() if name in settings},
        sources=sources,
        libraries=_LIBRARIES,
        labels={"kind": job, **labels},
    )


def batches(config: GamesConfig) -> list[Batch]:
    """One batch for each part of the study."""
    memory = {"memory_limit": config.memory_limit}

    def played(job: str, entry: NamedGraph, variant: Variant, **settings: Any) -> Run:
        rules = {"graph": entry.graph, "game": variant.game, "options": config.options_of(variant)}
        labels = {"graph": entry.name, "variant": variant.name}
        return _run(job, rules | settings, labels)

    curves, numbers, seeing = config.curves, config.cop_numbers, config.seeing
    demands = [list(demand) for demand in product(numbers.probability, numbers.rounds)]
    parts = {
        "curves": [
            played("capture_curve", entry, variant, rounds=curves.rounds)
            for entry, variant in product(curves.graphs, curves.variants)
        ],
        "cop-numbers": [
            played("cop_numbers", entry, variant, demands=demands, max_cops=numbers.max_cops)
            for entry, variant in product(numbers.graphs, numbers.variants)
        ],
        "graphs": [
            _run(
                "randomness",
                {"graph": entry.graph, "walk": config.randomness.walk, **memory},
                {"family": family.name, "graph": entry.name},
            )
            for family in config.randomness.families
            for entry in family.graphs
        ]
        + [_run("census", {"order": n}, {"order": n}) for n in range(1, config.census_order + 1)],
        "seeing": [
            _run(
                "seeing",
                {"problem": entry.problem(horizon), "work_limit": seeing.work_limit, **memory},
                {"problem": entry.name, "horizon": horizon},
                *METHODS["sweep"].sources,
            )
            for entry, horizon in product(seeing.problems, seeing.horizon)
        ],
    }
    # A game's time grows with its size, which the memory limit bounds.
    seconds = dict.fromkeys(parts, 15 * config.memory_limit) | {
        "seeing": 1 + seeing.work_limit / 1e9
    }
    return [
        Batch(
            name=name, runs=runs, seconds=seconds[name] * len(runs), memory_gb=config.memory_limit
        )
        for name, runs in parts.items()
    ]
