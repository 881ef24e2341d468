"""Square and hexagonal lattices, with integer vertices that know where they are drawn."""

import networkx as nx
import numpy as np

from ._cells import Cells, Lattice


def grid(rows: int, columns: int) -> nx.Graph:
    """Cells numbered row by row from the top left, each joined to those that share a side."""
    return Lattice.of(Cells(rows, columns))


def king(rows: int, columns: int) -> nx.Graph:
    """A grid with both diagonals of every square."""
    return Lattice.of(Cells(rows, columns, diagonals=True))


def torus(rows: int, columns: int) -> nx.Graph:
    """A grid whose opposite borders are joined."""
    return Lattice.of(Cells(rows, columns, wrap=True))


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
