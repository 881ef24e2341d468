"""Checks on the games section that need its files and graphs."""

from math import inf

import networkx as nx

from ... import games
from ..._errors import InputError
from ..._messages import within
from ...games import Board
from ...graphs import load_graph
from ...problem import build_problem
from ._config import GamesConfig, NamedGraph, Variant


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
