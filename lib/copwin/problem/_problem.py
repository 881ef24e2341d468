"""The Optimal Search Path problem.

A searcher on vertex c may next search any vertex of N[c]: c itself, or the head of an edge from c.
A search of v finds a target that is there with probability pod[v]. Between searches the target
steps from r to s with probability M[r, s]; what a row of M lacks of 1 leaves the map for good.
A plan is x_1..x_T, with x_1 in N[start] and x_{t+1} in N[x_t]. Its value is the probability that
it finds the target, whose place at the first search is drawn from the prior.
"""

from collections.abc import Hashable, Iterable, Mapping
from hashlib import sha256
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from .._errors import InputError
from .._limits import check_horizon
from .._messages import within
from ..graphs import GraphLike, VertexIndex, known_order, load_graph
from ._classic import Classic
from ._motion import motion_matrix
from ._values import pod_vector, prior_vector


class Problem:
    """A search problem, validated once and held as arrays in index order.

    Args:
        graph: A networkx graph, a built-in's name, a path, or a mapping as in a problem file.
        start: The searcher's vertex before the first search, or a list to choose from.
        prior: Weights, which are normalised: `"uniform"`, a mapping by vertex, an array in index
            order or, on a grid, a raster of any shape.
        pod: The probability of detection: one number, a mapping by vertex, an array in index
            order or, on a grid, a raster of the grid's shape.
        motion: `{"stay": rho}` for a lazy walk, `{"transitions": [(from, to, probability), ...]}`,
            or a dense or sparse matrix with a row for each vertex that the target leaves.
        horizon: The number of searches.

    Attributes:
        vertices: The labels, in index order.
        moves: A sparse matrix whose row c marks N[c], c included.
        starts: The indices of the vertices on which the searcher may start.
    """

    def __init__(
        self,
        graph: GraphLike,
        *,
        start: Hashable | Iterable[Hashable],
        prior: ArrayLike | Mapping[Any, float],
        pod: ArrayLike | Mapping[Any, float],
        motion: Mapping[str, Any] | ArrayLike | sparse.sparray | sparse.spmatrix,
        horizon: int,
    ) -> None:
        self.graph = graph_for_horizon(graph, horizon)
        self.horizon = int(horizon)
        self.vertices: tuple[Hashable, ...] = tuple(self.graph)
        with within("graph"):
            self._index = VertexIndex(self.vertices)
        with within("start"):
            self.starts = self._starts(start)
        self.moves = _moves(self.graph)
        with within("prior"):
            self.prior = prior_vector(prior, self.graph, self._index)
        with within("pod"):
            self.pod = pod_vector(pod, self.graph, self._index)
        with within("motion"):
            self.motion = motion_matrix(motion, self.moves, self.vertices, self._index)
        self._frozen: tuple[str, Classic] | None = None

    @property
    def digest(self) -> str:
        """A hash of the problem as it now stands, the names of its vertices included."""
        hashed = sha256(repr((list(map(str, self.vertices)), self.starts, self.horizon)).encode())
        for array in self.prior, self.pod, *_parts(self.moves), *_parts(self.motion):
            hashed.update(array.tobytes())
        return hashed.hexdigest()[:32]

    @property
    def core(self) -> Classic:
        """A frozen copy, for solvers and caches. It is made anew once the problem is edited."""
        digest = self.digest
        if not self._frozen or self._frozen[0] != digest:
            moves, motion = self.moves.copy(), self.motion.copy()
            prior, pod = self.prior.copy(), self.pod.copy()
            self._frozen = digest, Classic(moves, self.starts, prior, pod, motion, self.horizon)
        return self._frozen[1]

    @property
    def classic(self) -> Classic:
        return self.core

    def index(self, vertex: object) -> int:
        """The index of a vertex, found by its text."""
        return self._index[vertex]

    def neighbours(self, index: int) -> NDArray[np.int32]:
        """The indices that a searcher on `index` may search next, itself included, ascending."""
        return self.moves.indices[self.moves.indptr[index] : self.moves.indptr[index + 1]]

    def __repr__(self) -> str:
        name = f" on {self.graph.name}" if self.graph.name else ""
        return f"<Problem{name}: {len(self.vertices):,} vertices, horizon {self.horizon}>"

    def _starts(self, start: Hashable | Iterable[Hashable]) -> tuple[int, ...]:
        is_one = isinstance(start, str) or (isinstance(start, tuple) and start in self._index)
        if is_one or not isinstance(start, Iterable):
            return (self.index(start),)
        indices = {self.index(vertex) for vertex in start}
        if not indices:
            raise InputError("the list is empty; give at least one vertex")
        return tuple(sorted(indices))


def graph_for_horizon(spec: GraphLike, horizon: int, *, base: str | Path | None = None) -> nx.Graph:
    """Load a problem's graph. Too long a horizon is refused first, if the name gives the size."""
    if isinstance(horizon, bool) or not isinstance(horizon, Integral) or horizon < 1:
        raise InputError(f"horizon: must be a whole number, at least 1, not {horizon!r}")
    with within("graph"):
        order = known_order(spec)
    if order:
        check_horizon(int(horizon), order)
    with within("graph"):
        graph = load_graph(spec, base=base)
    check_horizon(int(horizon), len(graph))
    return graph


def _parts(matrix: sparse.csr_array) -> tuple[NDArray[Any], ...]:
    return matrix.indptr, matrix.indices, matrix.data


def _moves(graph: nx.Graph) -> sparse.csr_array:
    index = {vertex: position for position, vertex in enumerate(graph)}
    rows = [sorted([index[tail], *map(index.__getitem__, graph.neighbors(tail))]) for tail in graph]
    indptr = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    indices = np.fromiter(chain.from_iterable(rows), dtype=np.int32)
    ones = np.ones(len(indices), dtype=bool)
    return sparse.csr_array((ones, indices, indptr), shape=(len(rows), len(rows)))
