"""Where to draw each vertex."""

from collections.abc import Hashable

import networkx as nx


def positions(graph: nx.Graph) -> dict[Hashable, tuple[float, float]]:
    """A point (x, y) for each vertex, y upwards: the graph's own if it has them, else a layout."""
    places = nx.get_node_attributes(graph, "pos")
    if len(places) < len(graph):
        places = nx.kamada_kawai_layout(graph.to_undirected())
    return {vertex: (float(x), float(y)) for vertex, (x, y) in places.items()}
