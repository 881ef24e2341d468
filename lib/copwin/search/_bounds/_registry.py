"""The bounds on the gain still to come, and the orders in which to try moves.

This is where each is registered, and written plainly in the form that a user's own takes. The
compiled search reads the fields of these objects, and is tested against their calls.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cmp_to_key
from itertools import islice
from math import isnan
from weakref import WeakKeyDictionary

import numpy as np

from ..._errors import InputError
from ...problem import Classic, Problem
from .._kernels._rows import Floats, searcher_moves
from .._kernels._watch import Look, unwatched
from .._method import Bound as Bound
from .._method import Order as Order
from ._visible_target import Table, loose_layers, table_gigabytes, tight_layers, whole_table

TIE = 1e-12


@dataclass(frozen=True)
class NoBound:
    """Never cuts."""

    def __call__(self, problem: Problem, mass: Floats, vertex: int, searches_left: int) -> float:
        return np.inf


@dataclass(frozen=True)
class PathBound:
    """The longest path through `g_k = pod * (b M^(k-1))`, the gains if no search took any mass.

    Discounted, a step x -> y gives up what y would find again: `g_k[x] M[x, y] pod[y]`.
    """

    discounted: bool

    def __call__(self, problem: Problem, mass: Floats, vertex: int, searches_left: int) -> float:
        return float(self.longest(problem, mass, searches_left)[problem.neighbours(vertex)].max())

    def longest(self, problem: Problem, mass: Floats, searches_left: int) -> Floats:
        """The longest path, by the vertex of its first search."""
        start, heads, kept = searcher_moves(problem.classic)
        size = len(problem.vertices)
        heads, kept = heads[: start[size]], kept[: start[size]]
        tails = np.repeat(np.arange(size), np.diff(start[: size + 1]))
        gains = []
        for _ in range(searches_left):
            gains.append(problem.pod * mass)
            mass = mass @ problem.motion
        longest = gains.pop() if gains else np.zeros(size)
        for gain in reversed(gains):
            by_move = gain[tails] * (kept if self.discounted else 1) + longest[heads]
            longest = np.maximum.reduceat(by_move, start[:size].astype(np.intp))
        return longest


@dataclass(frozen=True)
class _TableUser:
    table: Table
    _built: WeakKeyDictionary[Classic, Floats] = field(
        default_factory=WeakKeyDictionary, compare=False, repr=False
    )

    def built(self, classic: Classic, look: Look = unwatched) -> Floats:
        """The whole table, made on first use."""
        if classic not in self._built:
            self._built[classic] = whole_table(classic, self.table, np.inf, look)
        return self._built[classic]

    def scores(self, problem: Problem, mass: Floats, vertex: int, searches_left: int) -> Floats:
        """`sum_r b[r] table_K(y, r)` for each y in N[vertex]."""
        classic = problem.classic
        return self.built(classic)[searches_left, classic.neighbours(vertex)] @ mass


class TableBound(_TableUser):
    """What the best next vertex would yield if the target then became visible."""

    def __call__(self, problem: Problem, mass: Floats, vertex: int, searches_left: int) -> float:
        return float(self.scores(problem, mass, vertex, searches_left).max())


@dataclass(frozen=True)
class IndexOrder:
    """The highest index first."""

    def __call__(
        self, problem: Problem, mass: Floats, vertex: int, searches_left: int
    ) -> list[int]:
        return problem.neighbours(vertex)[::-1].tolist()


class TableOrder(_TableUser):
    """By falling score in a table; ties go to the highest index."""

    def __call__(
        self, problem: Problem, mass: Floats, vertex: int, searches_left: int
    ) -> list[int]:
        scores = self.scores(problem, mass, vertex, searches_left)
        return _by_falling_score(problem.neighbours(vertex)[::-1].tolist(), scores[::-1].tolist())


def _by_falling_score(vertices: Sequence[int], scores: Sequence[float]) -> list[int]:
    def compare(first: int, second: int) -> int:
        lead = scores[second] - scores[first]
        return (lead > TIE) - (lead < -TIE)

    return [vertices[rank] for rank in sorted(range(len(vertices)), key=cmp_to_key(compare))]


BOUNDS: dict[str, Bound] = {
    "none": NoBound(),
    "mean": PathBound(discounted=False),
    "dmean": PathBound(discounted=True),
    "copwin": TableBound(loose_layers),
    "copwin-tight": TableBound(tight_layers),
}
"""The bounds of depth-first search by name. Each can be called like a bound of your own."""

ORDERS: dict[str, Order] = {
    "index": IndexOrder(),
    "td": TableOrder(tight_layers),
}
"""The orders of depth-first search by name. Each can be called like an order of your own."""


def call_bound(bound: Bound, problem: Problem, mass: Floats, vertex: int, left: int) -> float:
    gain = bound(problem, mass, vertex, left)
    if not isinstance(gain, int | float | np.integer | np.floating) or isnan(gain):
        raise InputError(f"the bound returned {gain!r} at vertex index {vertex}; return a number")
    return float(gain)


def bounds(problem: Problem, *, memory_limit: float = 2.0) -> dict[str, float]:
    """The value of each of depth-first search's bounds before the first search, by name.

    Args:
        problem: A classic problem.
        memory_limit: In GB. A bound whose table needs more is left out.

    Example:
        >>> from copwin import read_problem
        >>> values = bounds(read_problem("examples/grid.yaml"))
        >>> values["dmean"] < values["mean"]
        True
    """
    values, classic = {}, problem.classic
    for name, bound in BOUNDS.items():
        if isinstance(bound, PathBound):
            longest = bound.longest(problem, problem.prior, problem.horizon)
            values[name] = float(longest[classic.first_vertices].max())
        elif isinstance(bound, TableBound) and table_gigabytes(classic, 0) <= memory_limit:
            layer = next(islice(bound.table(classic, unwatched), problem.horizon, None))
            values[name] = float((layer.now[classic.first_vertices] @ problem.prior).max())
    return values
