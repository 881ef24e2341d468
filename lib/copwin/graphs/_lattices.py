"""Square and hexagonal lattices, with integer vertices that know where they are drawn."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

_SIDES = ((0, 1), (1, 0))
_DIAGONALS = ((1, 1), (1, -1))


def grid(rows: int, columns: int) -> nx.Graph:
    """Cells numbered row by row from the top left, each joined to those that share a side."""
    return _cells(rows, columns, _SIDES, wrap=False)


def king(rows: int, columns: int) -> nx.Graph:
    """A grid with both diagonals of every square."""
    return _cells(rows, columns, _SIDES + _DIAGONALS, wrap=False)


def torus(rows: int, columns: int) -> nx.Graph:
    """A grid whose opposite borders are joined."""
    return _cells(rows, columns, _SIDES, wrap=True)


def raster_shape(graph: nx.Graph) -> tuple[int, int] | None:
    """The rows and columns of a `grid` or `king` graph, and None for any other."""
    rows, columns = graph.graph.get("raster_shape", (0, 0))
    # A subgraph of a grid inherits its attributes, but not all its cells.
    return (rows, columns) if rows * columns == len(graph) else None


def _cells(rows: int, columns: int, steps: Sequence[tuple[int, int]], *, wrap: bool) -> nx.Graph:
    graph: nx.Graph = nx.Graph()
    if not wrap:
        graph.graph["raster_shape"] = (rows, columns)
    cells = np.arange(rows * columns)
    graph.add_nodes_from((v, {"pos": (v % columns, -(v // columns))}) for v in range(len(cells)))
    for down, right in steps:
        row, column = cells // columns + down, cells % columns + right
        inside = wrap | ((row < rows) & (column >= 0) & (column < columns))
        heads = row % rows * columns + column % columns
        graph.add_edges_from(zip(cells[inside].tolist(), heads[inside].tolist(), strict=True))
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
