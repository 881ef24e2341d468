"""A graph's edges as a sparse matrix."""

from itertools import chain

import networkx as nx
import numpy as np
from scipy import sparse

from ._cells import unbuilt_cells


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
