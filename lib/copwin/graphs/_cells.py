"""Lattices of square cells, and any graph's edges as a sparse matrix.

A lattice is held as two numbers until networkx needs its edges. networkx takes 700 bytes for a
vertex and 280 for an edge, and a search problem needs neither.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._limits import check_graph_size

_SIDES = ((0, 1), (1, 0))
_DIAGONALS = ((1, 1), (1, -1))


@dataclass(frozen=True)
class Cells:
    """Cells numbered row by row from the top left, each joined to those that share a side."""

    rows: int
    columns: int
    diagonals: bool = False
    wrap: bool = False

    def __len__(self) -> int:
        return self.rows * self.columns

    def edges(self) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32]]]:
        """The tails and heads of the edges, in one direction after another."""
        cells = np.arange(len(self), dtype=np.int32)
        for down, right in _SIDES + _DIAGONALS * self.diagonals:
            row, column = cells // self.columns + down, cells % self.columns + right
            inside = self.wrap | ((row < self.rows) & (column >= 0) & (column < self.columns))
            heads = row % self.rows * self.columns + column % self.columns
            yield cells[inside], heads[inside]

    def adjacency(self) -> sparse.csr_array:
        """True where two cells are joined."""
        tails, heads = map(np.concatenate, zip(*self.edges(), strict=True))
        entries = np.ones(len(tails), dtype=bool), (tails, heads)
        one_way = sparse.csr_array(entries, shape=(len(self), len(self)))
        return one_way + one_way.T


def _built_on_first_use(name: str) -> property:
    def get(graph: "Lattice") -> Any:
        if graph.unbuilt is not None:
            graph.build()
        return graph.__dict__[name]

    return property(get, vars(nx.Graph)[name].__set__)


class Lattice(nx.Graph):
    """A networkx graph like any other. Counting and listing its vertices does not build it."""

    unbuilt: Cells | None = None
    _adj = _built_on_first_use("_adj")
    _node = _built_on_first_use("_node")

    @classmethod
    def of(cls, cells: Cells) -> "Lattice":
        """The graph of these cells."""
        graph = cls()
        graph.unbuilt = cells
        graph.graph["torus_shape" if cells.wrap else "raster_shape"] = cells.rows, cells.columns
        return graph

    def build(self) -> None:
        """Fill networkx's dictionaries."""
        if (cells := self.unbuilt) is None:
            return
        edges = list(cells.edges())
        check_graph_size(len(cells), sum(len(tails) for tails, _ in edges))
        built: nx.Graph = nx.Graph()
        width = cells.columns
        built.add_nodes_from((v, {"pos": (v % width, -(v // width))}) for v in range(len(cells)))
        for tails, heads in edges:
            built.add_edges_from(zip(tails.tolist(), heads.tolist(), strict=True))
        self._adj, self._node, self.unbuilt = vars(built)["_adj"], vars(built)["_node"], None

    def __len__(self) -> int:
        return super().__len__() if self.unbuilt is None else len(self.unbuilt)

    def __iter__(self) -> Iterator[Any]:
        return super().__iter__() if self.unbuilt is None else iter(range(len(self)))

    def __contains__(self, vertex: object) -> bool:
        if self.unbuilt is not None and isinstance(vertex, int):
            return 0 <= vertex < len(self)
        return super().__contains__(vertex)

    def number_of_nodes(self) -> int:
        """The number of cells."""
        return len(self)

    def number_of_edges(self, u: Any = None, v: Any = None) -> int:
        """The number of edges, or of those between `u` and `v`."""
        if self.unbuilt is not None and u is None:
            return self.unbuilt.adjacency().nnz // 2
        return super().number_of_edges(u, v)


def unbuilt_cells(graph: object) -> Cells | None:
    """The cells of a lattice that nothing can have edited yet."""
    return graph.unbuilt if isinstance(graph, Lattice) else None


def raster_shape(graph: nx.Graph) -> tuple[int, int] | None:
    """The rows and columns of a `grid`, a `king` or an area, and None for any other graph."""
    rows, columns = graph.graph.get("raster_shape", (0, 0))
    # A subgraph of a grid inherits its attributes, but not all its cells.
    return (rows, columns) if rows * columns == len(graph) else None


def closed_cells(graph: nx.Graph) -> NDArray[np.bool_] | None:
    """Whether each cell of an area is closed to the searchers, if it has a mask."""
    return graph.graph.get("closed") if raster_shape(graph) else None


def adjacency(graph: nx.Graph) -> sparse.csr_array:
    """True at [r, s] where an edge leads from r to s, in index order, with sorted int32 indices."""
    if (cells := unbuilt_cells(graph)) is not None:
        return cells.adjacency()
    index = {vertex: position for position, vertex in enumerate(graph)}
    rows = [sorted(map(index.__getitem__, graph.neighbors(tail))) for tail in graph]
    indptr = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    indices = np.fromiter(chain.from_iterable(rows), dtype=np.int32)
    ones = np.ones(len(indices), dtype=bool)
    return sparse.csr_array((ones, indices, indptr), shape=(len(rows), len(rows)))
