"""A game as one sparse directed graph.

With S states, node s is state s with the cops to move, and node S + s is the same state with the
robber to move. Each edge out of these is an action. A sure action leads straight to the other
side's node. A random one leads to a chance node, numbered from 2S on, whose edges are its outcomes.
Captured states have no edges. Thus a sure action, the common kind, takes four bytes.
"""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ._kernels import Indices, best_actions, suited
from ._numbers import Values

Mask = NDArray[np.bool_]
# An action on numbered states: the next state, or the next states with their relative weights.
Move = int | Mapping[int, int] | Mapping[int, Fraction]


def indices_of(mask: Mask) -> Indices:
    return np.flatnonzero(mask).astype(np.int32)


def offsets_of(counts: NDArray[np.integer]) -> Indices:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)


def _no_indices() -> Indices:
    return np.empty(0, np.int32)


@dataclass(frozen=True)
class Actions:
    """One side's actions, state by state. An action is a state, or ~j for the j-th lottery."""

    action_counts: Indices
    actions: Indices
    outcome_counts: Indices
    outcomes: Indices
    codes: Indices  # each outcome's probability, as a position in `fractions`
    fractions: tuple[Fraction, ...]

    @classmethod
    def sure(cls, action_counts: Indices, actions: Indices) -> Self:
        return cls(action_counts, actions, _no_indices(), _no_indices(), _no_indices(), ())

    @staticmethod
    def of(rows: Iterable[Iterable[Move]]) -> "Actions":
        builder = ActionsBuilder()
        for row in rows:
            builder.add_state(row)
        return builder.finish()

    def tiled(self, copies: int) -> "Actions":
        """The same actions in each of `copies` consecutive blocks of states."""
        block = np.arange(copies, dtype=np.int32)[:, None]
        states, lotteries = len(self.action_counts), len(self.outcome_counts)
        stride = np.where(self.actions < 0, -lotteries, states).astype(np.int32)
        return Actions(
            np.tile(self.action_counts, copies),
            (self.actions + block * stride).ravel(),
            np.tile(self.outcome_counts, copies),
            (self.outcomes + block * states).ravel(),
            np.tile(self.codes, copies),
            self.fractions,
        )


class ActionsBuilder:
    """Collects a `Actions`, one state at a time."""

    def __init__(self) -> None:
        self.action_counts, self.actions = array("i"), array("i")
        self.outcome_counts, self.outcomes, self.codes = array("i"), array("i"), array("i")
        self._shares: dict[tuple[int | Fraction, int | Fraction], int] = {}

    def add_state(self, moves: Iterable[Move]) -> None:
        actions = [move if isinstance(move, int) else self._lottery(move) for move in moves]
        self.action_counts.append(len(actions))
        self.actions.fromlist(actions)

    def _lottery(self, weights: Mapping[int, int | Fraction]) -> int:
        states = [state for state, weight in weights.items() if weight]
        if len(states) == 1:
            return states[0]
        total, shares = sum(weights.values()), self._shares
        self.codes.fromlist([shares.setdefault((weights[s], total), len(shares)) for s in states])
        self.outcomes.fromlist(states)
        self.outcome_counts.append(len(states))
        return -len(self.outcome_counts)

    def finish(self) -> Actions:
        return Actions(
            np.asarray(self.action_counts),
            np.asarray(self.actions),
            np.asarray(self.outcome_counts),
            np.asarray(self.outcomes),
            np.asarray(self.codes),
            tuple(Fraction(weight, total) for weight, total in self._shares),
        )


@dataclass(frozen=True, eq=False)
class Arena:
    """The graph described above, in compressed rows."""

    states: int
    offsets: Indices
    successors: Indices
    first_robber_lottery: int
    codes: Indices  # for the edges out of chance nodes, which come last
    fractions: tuple[Fraction, ...]

    @classmethod
    def join(cls, captured: Mask, cops: Actions, robber: Actions) -> Self:
        """Both sides' actions as one graph. States past the end of either must be captured."""
        states = len(captured)
        first_robber_lottery = 2 * states + len(cops.outcome_counts)
        counts, edges = [], []
        for side, other_side, lotteries in (
            (cops, states, 2 * states),
            (robber, 0, first_robber_lottery),
        ):
            padded = np.pad(side.action_counts, (0, states - len(side.action_counts)))
            actions = side.actions[np.repeat(~captured, padded)]
            random = actions < 0
            actions[random] = ~actions[random] + lotteries - other_side
            actions += other_side
            counts.append(np.where(captured, 0, padded))
            edges.append(actions)
        return cls(
            states,
            offsets_of(np.concatenate([*counts, cops.outcome_counts, robber.outcome_counts])),
            np.concatenate([*edges, cops.outcomes + states, robber.outcomes]),
            first_robber_lottery,
            np.concatenate([cops.codes, robber.codes + len(cops.fractions)]),
            cops.fractions + robber.fractions,
        )

    @property
    def players(self) -> int:
        """The number of nodes at which a side moves, and so the first chance node."""
        return 2 * self.states

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def degrees(self) -> Indices:
        return np.diff(self.offsets)

    @cached_property
    def captured(self) -> Mask:
        return self.degrees == 0

    def _live(self, start: int, stop: int) -> Indices:
        return indices_of(~self.captured[start:stop]) + start

    @cached_property
    def cop_nodes(self) -> Indices:
        return self._live(0, self.states)

    @cached_property
    def robber_nodes(self) -> Indices:
        return self._live(self.states, self.players)

    @cached_property
    def cop_lotteries(self) -> Indices:
        return self._live(self.players, self.first_robber_lottery)

    @cached_property
    def robber_lotteries(self) -> Indices:
        return self._live(self.first_robber_lottery, self.size)

    @cached_property
    def reverse(self) -> tuple[Indices, Indices]:
        """The offsets and sources of the edges into each node."""
        marks = np.ones(len(self.successors), np.int8)
        graph = csr_array((marks, self.successors, self.offsets), shape=(self.size, self.size))
        columns = graph.tocsc()
        return np.asarray(columns.indptr, np.int32), np.asarray(columns.indices, np.int32)

    def odds(self, exact: bool) -> Values:
        """The probability of each edge out of a chance node."""
        return np.array(self.fractions, dtype=object if exact else np.float64)[self.codes]

    def edges(self, node: int) -> Indices:
        return self.successors[self.offsets[node] : self.offsets[node + 1]]

    def outcomes(self, node: int) -> dict[int, Fraction]:
        """Where an action that leads to `node` ends, with what probability."""
        if node < self.players:
            return {int(node): Fraction(1)}
        first = self.offsets[node] - self.offsets[self.players]
        codes = self.codes[first : first + self.degrees[node]]
        return {int(n): self.fractions[c] for n, c in zip(self.edges(node), codes, strict=True)}

    def best(self, values: Values, nodes: Indices, *, maximise: bool) -> Indices:
        """For each of `nodes`, its first action that leads to the best of `values`."""
        return suited(best_actions, values)(self.offsets, self.successors, values, nodes, maximise)

    def follow(self, nodes: Indices, actions: Indices) -> Indices:
        return self.successors[self.offsets[nodes] + actions]

    def keeping(self, allowed: Mask) -> Self:
        """The game with only the `allowed` actions: a mask over the edges out of players' nodes."""
        keep = np.concatenate([allowed, np.ones(len(self.codes), bool)])
        return replace(
            self, offsets=offsets_of(keep)[self.offsets], successors=self.successors[keep]
        )
