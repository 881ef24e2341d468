"""Lookahead pathology in the 8-puzzle, with any set of moves of the blank.

Here search minimises. With h a heuristic and D the true distance to the goal,

    Y_j(goal) = 0,    Y_0 = h,    Y_j(x) = 1 + min of Y_{j-1} over the successors of x.

A search to depth d from x picks the successors with the least Y_{d-1}, and a pick y is wrong unless
D(y) = D(x) - 1. The error is the share of wrong picks, averaged over every solvable position but
the goal. The variants follow Piltaver, Luštrek and Gams, "Search pathology of 8-puzzle" (2007), as
the minimin paper describes them.
"""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from copwin._errors import InputError

from . import _board
from ._checks import MAX_GRANULARITY, one_of, real, search_depths, whole
from ._estimate import Estimate, Tally, exact_estimate, generator
from ._model import Floats

HEURISTICS = ("manhattan", "noisy")
"""The names of the heuristics that `Puzzle.measure` takes."""


@dataclass(frozen=True, init=False)
class Puzzle:
    """The 8-puzzle in which the blank has the given moves, such as "N S W E SE".

    N is towards the top row, and the goal has the blank in the bottom right corner. A move need
    not have its reverse, but at least half of all positions must be solvable.

    Args:
        moves: any of N, S, W, E, NW, NE, SW and SE, as one text or as a list.

    Example:
        >>> puzzle = Puzzle("N S W E")
        >>> puzzle.solvable, puzzle.max_distance
        (181440, 31)
    """

    moves: tuple[str, ...]

    def __init__(self, moves: str | Iterable[str] = "N S W E") -> None:
        names = re.findall(r"[^\s,]+", moves) if isinstance(moves, str) else moves
        chosen = {one_of("a move", str(name).upper(), list(_board.STEPS)) for name in names}
        object.__setattr__(self, "moves", tuple(move for move in _board.STEPS if move in chosen))
        if not _is_playable(self.moves):
            raise InputError(
                f"the moves '{self}' solve fewer than half of the 8-puzzle's positions; "
                "add a move, or start from 'N S W E'"
            )

    def __str__(self) -> str:
        return " ".join(self.moves)

    @property
    def branching(self) -> float:
        """The mean number of moves from a position."""
        return sum(len(_board.slides(move)) for move in self.moves) / 9

    @cached_property
    def distances(self) -> NDArray[np.int32]:
        """The moves to the goal from each position, in lexicographic order; -1 if unsolvable.

        A position reads row by row, and the blank counts as 9.
        """
        distances = _board.distances(self.moves)
        distances.flags.writeable = False
        return distances

    @property
    def solvable(self) -> int:
        """The number of positions from which the goal can be reached, itself included."""
        return int(np.count_nonzero(self.distances >= 0))

    @property
    def max_distance(self) -> int:
        """The moves that the hardest solvable position needs."""
        return int(self.distances.max())

    @cached_property
    def clustering(self) -> float:
        """The spread of the true distance among siblings, over its spread among all successors."""
        successors = self._successors[self.distances > 0]
        values = np.ma.masked_array(self.distances[successors], successors < 0, dtype=float)
        within_siblings = ((values - values.mean(axis=1, keepdims=True)) ** 2).sum()
        return math.sqrt(within_siblings / ((values - values.mean()) ** 2).sum())

    def measure(
        self,
        heuristic: str = "manhattan",
        *,
        granularity: int | None = None,
        shallow: int = 1,
        deep: int = 5,
        noise: float = 2.5,
        replicates: int = 8,
        seed: int = 0,
        progress: Callable[[int], object] | None = None,
    ) -> Estimate:
        """The errors of the shallow and the deep search over all positions, and their ratio.

        Args:
            heuristic: "manhattan", or "noisy" for the true distance plus Gaussian noise.
            granularity: if given, the heuristic is rounded to the middles of so many equal classes
                between 0 and `max_distance`.
            shallow, deep: the search depths.
            noise: the noisy heuristic's standard deviation, in moves.
            replicates: how many noisy heuristics to draw. Every granularity rounds the same ones.
            seed: mixed with the moves and the noise, so that each puzzle has a stream of its own.
            progress: called with the number of replicates done.
        """
        one_of("heuristic", heuristic, HEURISTICS)
        if granularity is not None:
            granularity = whole("granularity", granularity, 2, MAX_GRANULARITY)
        depths = search_depths(shallow, deep)
        noise = real("noise", noise, 0, 100)
        replicates = whole("replicates", replicates, 1, 10_000)
        rng = generator(seed, self.moves, noise)

        if heuristic == "manhattan":
            found = exact_estimate(*self._errors(_board.manhattan(), granularity, depths))
            return replace(found, clustering=self.clustering)

        tally = Tally()
        while tally.samples < replicates:
            noisy = self.distances + noise * rng.standard_normal(_board.POSITIONS)
            tally.add(np.array(self._errors(noisy, granularity, depths))[:, None])
            if progress:
                progress(tally.samples)
        found = tally.estimate("replicates", decisions_per_sample=self.solvable - 1)
        return replace(found, clustering=self.clustering)

    @cached_property
    def _successors(self) -> NDArray[np.int32]:
        return np.column_stack([_board.successors(move) for move in self.moves])

    def _errors(
        self, heuristic: Floats, granularity: int | None, depths: tuple[int, int]
    ) -> list[float]:
        from ._lookahead import errors_at  # listing and checking variants needs no Numba

        cost = 1.0
        if granularity is not None:
            # Values and costs are scaled by g, which makes ties exact.
            classes = np.floor(heuristic * granularity / self.max_distance)
            heuristic = (np.clip(classes, 0, granularity - 1) + 0.5) * self.max_distance
            cost = float(granularity)
        return errors_at(depths, self._successors, self.distances, heuristic, cost)


def puzzle_variants() -> list[Puzzle]:
    """The 126 move sets that solve at least half of all positions, by rising branching factor.

    Example:
        >>> puzzles = puzzle_variants()
        >>> len(puzzles), str(puzzles[-1])
        (126, 'N S W E NW NE SW SE')
    """
    move_sets = (moves for size in range(1, 9) for moves in combinations(_board.STEPS, size))
    puzzles = [Puzzle(moves) for moves in move_sets if _is_playable(moves)]
    return sorted(puzzles, key=lambda puzzle: puzzle.branching)


def _is_playable(moves: tuple[str, ...]) -> bool:
    """Whether half of all positions are solvable, told from the nine squares alone.

    The blank must get from any square to any other, and no one square may cut the board in two.
    The tests check this rule against a full search, for every set of moves.
    """
    board = nx.DiGraph(slide for move in moves for slide in _board.slides(move))
    return (
        len(board) == 9
        and nx.is_strongly_connected(board)
        and nx.is_biconnected(board.to_undirected())
    )
