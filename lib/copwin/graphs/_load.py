"""From what a user writes for `graph` to a simple networkx graph."""

from pathlib import Path
from typing import Any

import networkx as nx

from .._errors import InputError
from .._limits import check_graph_size
from .._messages import within
from ._families import built_in


def load_graph(spec: Any, *, base: str | Path | None = None) -> nx.Graph:
    """The graph that `spec` names, with no loops or parallel edges, its vertices in index order."""
    if isinstance(spec, nx.Graph):
        return _simple(spec)
    if isinstance(spec, str):
        with within(spec):
            return built_in(spec)
    graph = nx.DiGraph() if spec.get("directed") else nx.Graph()
    graph.add_edges_from(spec["edges"])
    return _simple(graph)


def _simple(graph: nx.Graph) -> nx.Graph:
    if not len(graph):
        raise InputError("the graph has no vertices")
    check_graph_size(len(graph), graph.number_of_edges())
    if graph.is_multigraph() or nx.number_of_selfloops(graph):
        graph = nx.DiGraph(graph) if graph.is_directed() else nx.Graph(graph)
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph
