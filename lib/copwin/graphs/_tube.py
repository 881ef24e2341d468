"""The London Underground of 2015, reduced to its junctions and termini."""

from importlib.resources import files
from itertools import pairwise
from typing import Any

import networkx as nx
import yaml


def underground() -> nx.Graph:
    """All 268 stations, joined where a train calls at one and next at the other."""
    graph: nx.Graph = nx.Graph()
    for routes in _data("tube_lines.yaml").values():
        for route in routes:
            graph.add_edges_from(pairwise(route))
    return graph


def tube() -> nx.Graph:
    """The Underground with stations of degree 2 bypassed, alphabetically, until none is left."""
    network = underground()
    while passing := [station for station, degree in network.degree if degree == 2]:
        station = min(passing)
        network.add_edge(*network[station])
        network.remove_node(station)
    graph: nx.Graph = nx.Graph()
    places = _data("tube_positions.yaml")
    graph.add_nodes_from((name, {"pos": tuple(places[name])}) for name in sorted(network))
    graph.add_edges_from(sorted((min(edge), max(edge)) for edge in network.edges))
    return graph


def _data(name: str) -> dict[str, Any]:
    return yaml.load(files(__package__).joinpath(name).read_bytes(), yaml.CSafeLoader)
