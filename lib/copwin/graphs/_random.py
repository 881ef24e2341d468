"""Seeded random families. The same numbers always give the same graph."""

import random
from math import pi, sqrt

import networkx as nx
import numpy as np

from .._errors import InputError


def tree(order: int, seed: int) -> nx.Graph:
    """A labelled tree, each as likely as any other."""
    graph: nx.Graph = nx.random_labeled_tree(order, seed=seed)
    return graph


def connected(order: int, size: int, seed: int) -> nx.Graph:
    """A random tree, and random further edges until there are `size`."""
    most = order * (order - 1) // 2
    if not order - 1 <= size <= most:
        raise InputError(f"a connected graph on {order} vertices has {order - 1} to {most} edges")
    generator = random.Random(seed)
    graph: nx.Graph = nx.random_labeled_tree(order, seed=generator)
    missing = size - (order - 1)
    while missing:
        a, b = generator.sample(range(order), 2)
        if not graph.has_edge(a, b):
            graph.add_edge(a, b)
            missing -= 1
    return graph


def regular(order: int, degree: int, seed: int) -> nx.Graph:
    """Every vertex has the same degree."""
    if degree >= order or order * degree % 2:
        raise InputError("the degree must be below the number of vertices, and their product even")
    # Pairing stubs at random rarely succeeds on a dense graph, so draw its complement.
    if degree > order / 2:
        return nx.complement(regular(order, order - 1 - degree, seed))
    graph: nx.Graph = nx.empty_graph(order)
    graph.add_edges_from(nx.random_regular_graph(degree, order, seed=seed).edges)
    return graph


def geometric(order: int, degree: int, seed: int) -> nx.Graph:
    """Points in a square, joined within the distance that gives about this mean degree."""
    from scipy.spatial import KDTree  # Slow to import, and every command loads this module.

    points = np.random.default_rng(seed).random((order, 2))
    pairs = KDTree(points).query_pairs(sqrt(degree / (pi * order)))
    graph: nx.Graph = nx.Graph()
    graph.add_nodes_from((v, {"pos": tuple(point)}) for v, point in enumerate(points.tolist()))
    graph.add_edges_from(sorted(pairs))
    return graph


def scale_free(order: int, links: int, seed: int) -> nx.Graph:
    """Barabási and Albert's preferential attachment, with `links` edges for each new vertex."""
    if links >= order:
        raise InputError("the links for each new vertex must be fewer than the vertices")
    graph: nx.Graph = nx.barabasi_albert_graph(order, links, seed=seed)
    return graph
