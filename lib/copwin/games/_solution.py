"""Solved games: values, optimal strategies, and play between those strategies."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Literal, overload

import numpy as np

from copwin._errors import InputError

from ._game import Action, Game, State, Turn
from ._kernels import Indices
from ._limit import Limit
from ._numbers import Number, Values, as_count, reported
from ._placement import Start, is_uniform
from ._rounds import backups
from ._size import check_memory

Stationarity = Literal["zero", "reached", "asymptotic"]

# Rounding can hide what so rare an outcome is worth, so small games with one use fractions.
_RARE = 1e-6
_FEW_LOTTERIES = 1000


@dataclass(frozen=True)
class Play:
    """One playing of a game.

    Attributes:
        states: The opening state, then the state after each side's move.
        captured: Whether play ended in a capture, and not at the limit on rounds.

    Example:
        >>> import networkx as nx
        >>> from copwin.games import classic
        >>> play = solve(classic(nx.path_graph(5))).play()
        >>> play.captured, play.rounds, play.states[-1]
        (True, 2, Position(cops=(0,), robber=0))
    """

    states: tuple[State, ...]
    captured: bool

    @property
    def rounds(self) -> int:
        """The rounds begun. A capture on the cops' move counts as a whole one."""
        return len(self.states) // 2

    @property
    def by_round(self) -> tuple[State, ...]:
        """The opening state, then the state in which each round ends."""
        return (*self.states[:-1:2], self.states[-1])


class _Solved(ABC):
    """What solutions with and without a limit on rounds have in common."""

    _horizon: float = inf

    def __init__(self, game: Game, exact: bool, start: Start) -> None:
        self.game = game
        self._exact = exact
        self._uniform = is_uniform(start)

    @property
    @abstractmethod
    def _values(self) -> Values:
        """The capture probability at each node."""

    @property
    @abstractmethod
    def _scores(self) -> list[Values]:
        """What the cops want from the opening state, the most important first."""

    @abstractmethod
    def _actions(self, played: int) -> Indices:
        """Each node's optimal action after `played` rounds."""

    @cached_property
    def value(self) -> Number:
        """The probability of capture when both sides place themselves and play optimally."""
        return self.game._placement.value(self._values, uniform=self._uniform, exact=self._exact)

    def probability(self, state: State, turn: Turn = "cops") -> Number:
        """The probability of capture from `state`."""
        return reported(self._values[self.game._node(state, turn)], self._exact)

    def _strategy(self, state: State, turn: Turn, played: int) -> Action:
        node, arena = self.game._node(state, turn), self.game._arena
        if arena.captured[node]:
            raise InputError(f"nobody moves at state {state!r}: the robber is captured")
        return self.game._action(arena.edges(node)[self._actions(played)[node]])

    @cached_property
    def _best_placement(self) -> int:
        worth = [
            self.game._placement.worth(scores, uniform=self._uniform, exact=self._exact)
            for scores in self._scores
        ]
        return max(range(len(worth[0])), key=lambda i: [criterion[i] for criterion in worth])

    def _opening(self, rng: np.random.Generator) -> int:
        placement = self.game._placement
        if placement.weights is None:
            replies = placement.replies(self._best_placement)
        else:
            weights = np.array(placement.weights, dtype=np.float64)
            replies = placement.replies(rng.choice(len(weights), p=weights / weights.sum()))
        if self._uniform:
            return int(rng.choice(replies))
        return min(replies, key=lambda state: [scores[state] for scores in self._scores])

    def play(
        self, *, seed: int | np.random.Generator = 0, state: State = None, max_rounds: int = 1000
    ) -> Play:
        """Play the optimal strategies against each other.

        Args:
            seed: A number or a generator, for the chance in the game.
            state: Where to begin. Left out, both sides place themselves.
            max_rounds: Play ends after so many rounds.
        """
        rounds = min(as_count(max_rounds, "max_rounds"), self._horizon)
        rng = np.random.default_rng(as_count(seed, "seed") if isinstance(seed, int) else seed)
        arena = self.game._arena
        nodes = [self._opening(rng) if state is None else self.game.states.index(state)]
        while not arena.captured[node := nodes[-1]] and len(nodes) <= 2 * rounds:
            action = self._actions((len(nodes) - 1) // 2)[node]
            outcomes = arena.outcomes(arena.edges(node)[action])
            bounds = np.cumsum([float(p) for p in outcomes.values()])
            nodes.append(list(outcomes)[bounds[:-1].searchsorted(rng.random(), side="right")])
        return Play(tuple(map(self.game._state, nodes)), bool(arena.captured[nodes[-1]]))


class FiniteSolution(_Solved):
    """A game of `rounds` rounds, from `solve`. The best action depends on the rounds left.

    Args:
        game: The game.
        rounds: The rounds allowed.
        exact: Whether to work in fractions.
        start: How the robber is placed: "adversarial" by his choice, or "uniform" at random.

    Example:
        >>> import networkx as nx
        >>> from copwin.games import classic
        >>> solution = solve(classic(nx.path_graph(5)), rounds=2)
        >>> solution.value, solution.probability((0, 4))
        (1.0, 0.0)
        >>> solution.cop_strategy((2, 4), rounds_left=2)
        Position(cops=(3,), robber=4)
    """

    rounds: int

    def __init__(self, game: Game, rounds: int, exact: bool, start: Start) -> None:
        super().__init__(game, exact, start)
        self.rounds = self._horizon = as_count(rounds, "rounds")
        self._fractions = game._needs_fractions(exact)

    def __repr__(self) -> str:
        return f"<capture probability {self.value} within {self.rounds} rounds>"

    @cached_property
    def _values(self) -> Values:
        steps = backups(self.game._arena, self.rounds, exact=self._fractions)
        return deque(steps, maxlen=1)[0].values

    @cached_property
    def _table(self) -> list[Indices]:
        """Actions by rounds left. Only callers who ask for strategies pay for it."""
        table = []
        for _, actions in backups(self.game._arena, self.rounds, exact=self._fractions):
            table.append(actions.copy())
            what = f"the table of strategies for {len(table):,} rounds"
            check_memory(what, len(table) * actions.nbytes, self.game._memory_limit)
        return table

    @cached_property
    def _scores(self) -> list[Values]:
        return [self._values]

    def _actions(self, played: int) -> Indices:
        return self._table[min(self.rounds - played, len(self._table) - 1)]

    def _played(self, rounds_left: int) -> int:
        if as_count(rounds_left, "rounds_left", 1) > self.rounds:
            raise InputError(f"rounds_left is {rounds_left} in a game of {self.rounds} rounds")
        return self.rounds - rounds_left

    def cop_strategy(self, state: State, rounds_left: int) -> Action:
        """The cops' optimal action, one of `game.actions(state)`. This round counts as left."""
        return self._strategy(state, "cops", self._played(rounds_left))

    def robber_strategy(self, state: State, rounds_left: int) -> Action:
        """The robber's optimal action. This round counts as left."""
        return self._strategy(state, "robber", self._played(rounds_left))


class Solution(_Solved):
    """A game with no limit on rounds, solved.

    The strategies need no memory. Where capture is certain they are optimal for its time as well.

    Args:
        game: The game.
        exact: Whether to work in fractions.
        start: How the robber is placed: "adversarial" by his choice, or "uniform" at random.

    Example:
        >>> import networkx as nx
        >>> from copwin.games import classic
        >>> solution = solve(classic(nx.path_graph(5)))
        >>> solution.capture_time, solution.time((0, 4))
        (2.0, 4.0)
        >>> solution.cop_strategy((0, 4))
        Position(cops=(1,), robber=4)
    """

    def __init__(self, game: Game, exact: bool, start: Start) -> None:
        super().__init__(game, exact, start)
        arena = game._arena
        delicate = (
            arena.size - arena.players <= _FEW_LOTTERIES and min(arena.fractions, default=1) < _RARE
        )
        self._limit = Limit(arena, game._needs_fractions(exact) or delicate)

    def __repr__(self) -> str:
        return f"<capture probability {self.value}, expected time {self.capture_time}>"

    @property
    def _values(self) -> Values:
        return self._limit.probability.values

    @cached_property
    def _scores(self) -> list[Values]:
        return [self._values, -self._limit.time.values]

    def _actions(self, played: int) -> Indices:
        return self._limit.actions

    @cached_property
    def capture_time(self) -> Number:
        """The expected number of rounds to capture. It is infinite unless `value` is 1."""
        placement = self.game._placement
        if not placement.ensures(self._limit.certain):
            return inf
        scores = -self._limit.time.values
        return 0 - placement.value(scores, uniform=self._uniform, exact=self._exact)  # never -0.0

    def time(self, state: State, turn: Turn = "cops") -> Number:
        """The expected number of moves that the cops still make from `state`."""
        return reported(self._limit.time.values[self.game._node(state, turn)], self._exact)

    def stationarity(self, state: State) -> Stationarity:
        """Whether the limit at `state` is 0, is reached in some round, or is only neared."""
        node = self.game.states.index(state)
        if not self._limit.possible[node]:
            return "zero"
        return "reached" if self._limit.reached[node] else "asymptotic"

    def cop_strategy(self, state: State) -> Action:
        """The cops' optimal action, one of `game.actions(state)`."""
        return self._strategy(state, "cops", 0)

    def robber_strategy(self, state: State) -> Action:
        """The robber's optimal action, one of `game.actions(state, "robber")`."""
        return self._strategy(state, "robber", 0)


@overload
def solve(
    game: Game, *, rounds: None = None, exact: bool = False, start: Start = "adversarial"
) -> Solution: ...
@overload
def solve(
    game: Game, *, rounds: int, exact: bool = False, start: Start = "adversarial"
) -> FiniteSolution: ...
def solve(
    game: Game, *, rounds: int | None = None, exact: bool = False, start: Start = "adversarial"
) -> Solution | FiniteSolution:
    """Solve `game` for `rounds` rounds, or in the limit. Results are worked out on first use.

    Args:
        game: A variant, or any other `Game`.
        rounds: The rounds allowed. Left out, there is no limit.
        exact: Whether to work in fractions.
        start: How the robber is placed: "adversarial" by his choice, or "uniform" at random.

    Example:
        >>> import networkx as nx
        >>> from copwin.games import drunk
        >>> game = drunk(nx.cycle_graph(6))
        >>> solve(game, exact=True)
        <capture probability 1, expected time 3>
        >>> solve(game, rounds=2, exact=True)
        <capture probability 4/9 within 2 rounds>
    """
    if rounds is None:
        return Solution(game, exact, start)
    return FiniteSolution(game, rounds, exact, start)
