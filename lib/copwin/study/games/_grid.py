"""The runs that the games section asks for, in batches, and the checks that need its graphs."""

from itertools import product
from math import inf
from typing import Any

import networkx as nx

from ... import games
from ..._errors import InputError
from ..._messages import within
from ...experiment import Batch, Run
from ...games import Board
from ...graphs import load_graph
from ...problem import build_problem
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


def check_config(config: GamesConfig) -> None:
    """Load each graph and build each game of a fixed size, so that no job fails for a mistake."""

    def build(variant: Variant, graph: nx.Graph) -> None:
        games.build_variant(variant.game, graph, **config.options_of(variant))

    for graph in _graphs("games.curves.graphs", config.curves.graphs):
        for position, variant in enumerate(config.curves.variants):
            with within(f"games.curves.variants[{position}] on {graph.name}"):
                build(variant, graph)
    _graphs("games.cop_numbers.graphs", config.cop_numbers.graphs)
    for position, variant in enumerate(config.cop_numbers.variants):
        with within(f"games.cop_numbers.variants[{position}]"):
            if "cops" in variant.options:
                raise InputError("the number of cops is what is sought: leave out `cops`")
            build(variant, nx.path_graph(2))
    for position, family in enumerate(config.randomness.families):
        _graphs(f"games.randomness.families[{position}].graphs", family.graphs)
    for position, entry in enumerate(config.seeing.problems):
        with within(f"games.seeing.problems[{position}] ({entry.name})"):
            problem = build_problem(entry.problem(max(config.seeing.horizon)))
            games.evasive(problem.graph, memory_limit=config.memory_limit)
    with within("games.play"):
        build(config.play.variant, load_graph(config.play.graph.graph))


def _graphs(key: str, entries: list[NamedGraph]) -> list[nx.Graph]:
    graphs = []
    for position, entry in enumerate(entries):
        with within(f"{key}[{position}]"):
            graphs.append(graph := load_graph(entry.graph))
            graph.name = entry.name
            Board(graph, 1, inf)  # refuses a graph that is unfit for games
    return graphs
