"""A layout for a graph that has no positions, so that distance on the page follows the edges.

Classical scaling of the distances to a few far-apart pivots (Brandes and Pich's Pivot MDS) takes
time linear in the graph. On a small graph, Kamada and Kawai's springs then refine it.
"""

from collections.abc import Hashable

import networkx as nx
import numpy as np
from numpy.typing import NDArray

_PIVOTS = 30
_ITERATIONS = 200
_MOST_VERTICES_FOR_SPRINGS = 300


def layout(graph: nx.Graph) -> dict[Hashable, tuple[float, float]]:
    """A point for each vertex."""
    joined: nx.Graph = nx.empty_graph(graph)
    joined.add_edges_from(graph.edges())
    order = {vertex: index for index, vertex in enumerate(graph)}
    # Tie the components together, or they would be infinitely far apart.
    nx.add_path(
        joined, [min(part, key=order.__getitem__) for part in nx.connected_components(joined)]
    )
    points = dict(zip(joined, _pivot_scaling(joined), strict=True))
    if 2 < len(joined) <= _MOST_VERTICES_FOR_SPRINGS:
        points = nx.kamada_kawai_layout(joined, pos=points)
    return {vertex: (float(x), float(y)) for vertex, (x, y) in points.items()}


def _pivot_scaling(graph: nx.Graph) -> NDArray[np.float64]:
    from scipy.sparse.csgraph import shortest_path

    adjacency = nx.to_scipy_sparse_array(graph, format="csr")
    nearest = np.full(len(graph), np.inf)
    squares = np.empty((len(graph), _PIVOTS))
    for pivot in range(_PIVOTS):
        distances = shortest_path(adjacency, "D", unweighted=True, indices=int(nearest.argmax()))
        squares[:, pivot] = distances**2
        nearest = np.minimum(nearest, distances)
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    # Subspace iteration from a fixed start. A symmetric graph has equal eigenvalues, and `eigh`
    # would choose among their vectors by last bits that differ between processors.
    random = np.random.default_rng(0)
    axes, scatter = random.normal(size=(_PIVOTS, 2)), squares.T @ squares
    for _ in range(_ITERATIONS):
        axes, triangle = np.linalg.qr(scatter @ axes)
        axes *= np.copysign(1, triangle.diagonal())
    points = squares @ axes
    # Twins land on one point, where no spring can part them.
    jitter = random.normal(scale=0.1 / len(graph) ** 0.5, size=points.shape)
    return (points / (np.abs(points).max() or 1) + jitter).round(8)
