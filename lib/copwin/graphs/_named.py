"""Graphs with names of their own: classic small ones, honeycombs, and the London Underground."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import cos, sin, tau
from typing import Any

import networkx as nx
import numpy as np
import yaml

_ROBERTSON_CHORDS = [8, 4, 7, 4, 8, 5, 7, 4, 7, 8, 4, 5, 7, 8, 4, 8, 4, 8, 4]
_TUNNEL_BRANCHES = [
    (3, 12, 13, 14, 8),
    (1, 15),
    (2, 16),
    (5, 17),
    (5, 18, 19),
    (6, 20),
    (9, 21),
    (10, 22),
    (13, 23, 24),
]
_TUNNEL_BRANCH_POSITIONS = {
    12: (3.5, 2), 13: (5.5, 2.5), 14: (7.5, 2), 15: (1, 1.2), 16: (2, -1.2), 17: (5, 1.2),
    18: (5, -1.2), 19: (4.5, -2.4), 20: (6.3, -1.2), 21: (9, -1.2), 22: (10, 1.2),
    23: (5.5, 3.7), 24: (6.5, 4.5),
}  # fmt: skip


def tunnels() -> nx.Graph:
    """A corridor with one loop and eight dead ends: a stand-in for a campus's tunnels."""
    graph: nx.Graph = nx.Graph()
    places = {vertex: (vertex, 0) for vertex in range(12)} | _TUNNEL_BRANCH_POSITIONS
    graph.add_nodes_from((vertex, {"pos": place}) for vertex, place in places.items())
    for corridor in [range(12), *_TUNNEL_BRANCHES]:
        nx.add_path(graph, corridor)
    return graph


def path(order: int) -> nx.Graph:
    """Vertices in a row."""
    graph: nx.Graph = nx.path_graph(order)
    nx.set_node_attributes(graph, {vertex: (vertex, 0) for vertex in graph}, "pos")
    return graph


def cycle(order: int) -> nx.Graph:
    """Vertices in a ring."""
    return _on_rings(nx.cycle_graph(order), range(order))


def complete(order: int) -> nx.Graph:
    """Every vertex joined to every other."""
    return _on_rings(nx.complete_graph(order), range(order))


def hypercube(dimension: int) -> nx.Graph:
    """The numbers below 2**dimension, joined when they differ in one bit."""
    graph: nx.Graph = nx.empty_graph(2**dimension)
    graph.add_edges_from((v, v ^ 1 << bit) for v in range(len(graph)) for bit in range(dimension))
    return graph


def petersen() -> nx.Graph:
    """The 3-regular graph of girth 5 with the fewest vertices."""
    return _on_rings(nx.petersen_graph(), range(5), range(5, 10))


def heawood() -> nx.Graph:
    """The 3-regular graph of girth 6 with the fewest vertices."""
    return _on_rings(nx.heawood_graph(), range(14))


def robertson() -> nx.Graph:
    """The 4-regular graph of girth 5 with the fewest vertices."""
    return _on_rings(nx.LCF_graph(19, _ROBERTSON_CHORDS, 1), range(19))


def _on_rings(graph: nx.Graph, *rings: Sequence[int]) -> nx.Graph:
    for depth, ring in enumerate(rings, start=1):
        for place, vertex in enumerate(ring):
            angle = tau * place / len(ring)
            graph.nodes[vertex]["pos"] = (sin(angle) / depth, cos(angle) / depth)
    return graph


def hexagons(rows: int, columns: int) -> nx.Graph:
    """The corners and sides of a honeycomb, numbered column by column from the bottom left."""
    return _numbered(nx.hexagonal_lattice_graph(rows, columns))


def hexagons_with_spokes(rows: int, columns: int) -> nx.Graph:
    """A honeycomb, and after its corners one vertex for each hexagon, joined to all six."""
    lattice = nx.hexagonal_lattice_graph(rows, columns)
    number = {corner: index for index, corner in enumerate(sorted(lattice))}
    graph = _numbered(lattice)
    for column in range(columns):
        for bottom in range(column % 2, 2 * rows, 2):
            corners = [number[column + i, bottom + j] for i in range(2) for j in range(3)]
            middle = np.mean([graph.nodes[corner]["pos"] for corner in corners], axis=0)
            centre = len(graph)
            graph.add_node(centre, pos=tuple(middle.tolist()))
            graph.add_edges_from((centre, corner) for corner in corners)
    return graph


def _numbered(lattice: nx.Graph) -> nx.Graph:
    number = {corner: index for index, corner in enumerate(sorted(lattice))}
    graph: nx.Graph = nx.Graph()
    graph.add_nodes_from((index, lattice.nodes[corner]) for corner, index in number.items())
    graph.add_edges_from((number[a], number[b]) for a, b in lattice.edges)
    return graph


def underground() -> nx.Graph:
    """All 268 stations, joined where a train calls at one and next at the other."""
    graph: nx.Graph = nx.Graph()
    for routes in _data("tube_lines.yaml").values():
        for route in routes:
            graph.add_edges_from(pairwise(route))
    return graph


def tube() -> nx.Graph:
    """The Underground with stations of degree 2 bypassed, alphabetically, until none is left."""
    places, edges = _tube_parts()
    graph: nx.Graph = nx.Graph()
    graph.add_nodes_from((name, {"pos": tuple(place)}) for name, place in places.items())
    graph.add_edges_from(edges)
    return graph


@cache  # A study builds the graph anew for each of its instances.
def _tube_parts() -> tuple[dict[str, list[float]], list[tuple[str, str]]]:
    network = underground()
    while passing := [station for station, degree in network.degree if degree == 2]:
        station = min(passing)
        network.add_edge(*network[station])
        network.remove_node(station)
    places = _data("tube_positions.yaml")
    edges = sorted((min(edge), max(edge)) for edge in network.edges)
    return {name: places[name] for name in sorted(network)}, edges


def _data(name: str) -> dict[str, Any]:
    return yaml.load(files(__package__).joinpath(name).read_bytes(), yaml.CSafeLoader)
