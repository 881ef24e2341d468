"""The classic problem, frozen: one searcher, who searches where it stands, and nothing changes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Classic:
    """Read-only arrays in index order, named as in `Problem`."""

    moves: sparse.csr_array
    starts: tuple[int, ...]
    prior: Floats
    pod: Floats
    motion: sparse.csr_array
    horizon: int

    @property
    def size(self) -> int:
        return len(self.prior)

    @cached_property
    def first_vertices(self) -> NDArray[np.integer]:
        """The vertices that a plan may search first, ascending."""
        if len(self.starts) == 1:
            return self.neighbours(self.starts[0])
        return np.unique(self.moves[list(self.starts)].indices)

    @cached_property
    def arrivals(self) -> sparse.csr_array:
        """The motion by destination: row s holds each `M[r, s]`."""
        return self.motion.T.tocsr()

    def neighbours(self, vertex: int) -> NDArray[np.int32]:
        return self.moves.indices[self.moves.indptr[vertex] : self.moves.indptr[vertex + 1]]

    def start_before(self, first_search: int) -> int:
        """The first start from which a plan may begin with this search."""
        return next(start for start in self.starts if first_search in self.neighbours(start))

    def step(self, mass: Floats, vertex: int) -> tuple[float, Floats]:
        """Search `vertex`, then move the target. Returns the gain and the next undetected mass."""
        missed = mass.copy()
        missed[vertex] *= 1 - self.pod[vertex]
        return float(self.pod[vertex] * mass[vertex]), self.arrivals @ missed
