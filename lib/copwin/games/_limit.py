"""The game without a limit on rounds, by graph analysis and strategy iteration.

The capture probability W is the least solution of the round's equations. Attractors find where it
is 0 and where it is 1. On the rest the cops begin with a strategy that heads for capture, the
robber finds his best reply to it, and the cops switch wherever an action is strictly better, until
none is. Strict gains never close a cycle that play cannot leave, so each evaluation of a pair of
strategies has one solution.

The expected capture time is finite just where W = 1, and comes from the same iteration on

    t(s) = 1 + min over a of E[u],    u(s) = max over a of E[t],    t = u = 0 once captured.
"""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from copwin._errors import InputError

from ._arena import Arena, Mask, indices_of
from ._attractors import almost_sure_capture, possible_capture, sure_arrival
from ._game import log
from ._kernels import NEVER, Indices
from ._linear import TOO_DELICATE, solve_transient
from ._numbers import Values, filled


class Optimum(NamedTuple):
    """Each node's value, and the action to take at each node of a player."""

    values: Values
    actions: Indices


def rounding(values: Values) -> Values | int:
    """By how much a value must differ from `values` to count as different."""
    return 0 if values.dtype == object else 1e-11 * np.abs(values) + 1e-13


class _Iteration:
    """Strategy iteration on the `active` nodes. The others keep the `values` given."""

    def __init__(self, arena: Arena, active: Mask, values: Values, *, timed: bool) -> None:
        self.arena, self.active, self.values, self.timed = arena, active, values, timed
        self.actions = np.zeros(arena.players, np.int32)
        self.cops = arena.cop_nodes[active[arena.cop_nodes]]
        self.robber = arena.robber_nodes[active[arena.robber_nodes]]
        chance = active[arena.players :]
        self.lotteries = indices_of(chance) + arena.players
        used = np.repeat(chance, arena.degrees[arena.players :])
        self.odds = arena.odds(values.dtype == object)[used]
        self.outcomes = arena.successors[arena.offsets[arena.players] :][used]
        equations = np.arange(len(self.lotteries), dtype=np.int32)
        self.rows = np.repeat(equations, arena.degrees[self.lotteries])
        self.unknown = np.full(arena.size, -1, np.int32)
        self.unknown[self.lotteries] = equations

    def run(self, stages: Indices) -> Optimum:
        """Begin with the cops descending the attractor's `stages` and the robber stalling."""
        heights = stages.astype(np.float64)
        self.actions[self.cops] = self.arena.best(heights, self.cops, maximise=False)
        self.actions[self.robber] = self.arena.best(heights, self.robber, maximise=True)
        seen: set[int] = set()
        while (fingerprint := hash(self.actions.tobytes())) not in seen:
            seen.add(fingerprint)
            log.info("capture %s: strategy %d", "time" if self.timed else "probability", len(seen))
            self._evaluate()
            if not (
                self._switch(self.robber, maximise=self.timed)
                or self._switch(self.cops, maximise=not self.timed)
            ):
                return Optimum(self.values, self.actions)
        raise InputError(TOO_DELICATE)  # only rounding can bring a strategy back

    def _evaluate(self) -> None:
        """Skip along sure moves to the next lottery or fixed value, and solve for the lotteries."""
        arena, values = self.arena, self.values
        ends = np.arange(arena.size, dtype=np.int32)
        for nodes in (self.cops, self.robber):
            ends[nodes] = arena.follow(nodes, self.actions[nodes])
        rounds = np.zeros(arena.size, np.int64)
        rounds[self.cops] = self.timed
        for _ in range(arena.size.bit_length()):
            if np.array_equal(further := ends[ends], ends):
                break
            rounds += rounds[ends]
            ends = further
        if (self.unknown[ends] < 0)[self.active[ends]].any():
            raise InputError(TOO_DELICATE)  # only rounding can close a cycle of sure moves
        elapsed = rounds.astype(values.dtype)
        if len(self.lotteries):
            values[self.lotteries] = 0
            gains = (elapsed + values[ends])[self.outcomes]
            columns = self.unknown[ends][self.outcomes]
            values[self.lotteries] = solve_transient(self.rows, columns, self.odds, gains)
        values[:] = elapsed + values[ends]

    def _switch(self, nodes: Indices, *, maximise: bool) -> bool:
        """Take every strictly better action, and say whether there was one."""
        best = self.arena.best(self.values, nodes, maximise=maximise)
        now = self.values[self.arena.follow(nodes, self.actions[nodes])]
        gain = self.values[self.arena.follow(nodes, best)] - now
        better = np.abs(gain) > rounding(now)
        self.actions[nodes[better]] = best[better]
        return bool(better.any())


@dataclass(frozen=True)
class Limit:
    """The limit values of an arena. Each is worked out when first asked for."""

    arena: Arena
    exact: bool

    @cached_property
    def _possible_stages(self) -> Indices:
        return possible_capture(self.arena)

    @cached_property
    def _certain_stages(self) -> Indices:
        return almost_sure_capture(self.arena, self._possible_stages)

    @cached_property
    def possible(self) -> Mask:
        """Where W > 0."""
        return self._possible_stages != NEVER

    @cached_property
    def certain(self) -> Mask:
        """Where W = 1."""
        return self._certain_stages != NEVER

    @cached_property
    def probability(self) -> Optimum:
        values = filled(self.certain, 1, 0, self.exact)
        between = self.possible & ~self.certain
        optimum = _Iteration(self.arena, between, values, timed=False).run(self._possible_stages)
        if not self.exact:  # 0 and 1 are kept for the nodes where they are proved
            values[between] = values[between].clip(np.nextafter(0, 1), np.nextafter(1, 0))
        return optimum

    @cached_property
    def time(self) -> Optimum:
        values = filled(self.certain, 0, inf, self.exact)
        active = self.certain & ~self.arena.captured
        return _Iteration(self.arena, active, values, timed=True).run(self._certain_stages)

    @cached_property
    def actions(self) -> Indices:
        """Optimal for the probability, and for the time too where capture is certain."""
        arena, (values, actions) = self.arena, self.probability
        actions = np.where(self.certain[: arena.players], self.time.actions, actions)
        safe = arena.robber_nodes[~self.possible[arena.robber_nodes]]
        actions[safe] = arena.best(values, safe, maximise=False)
        return actions

    @cached_property
    def reached(self) -> Mask:
        """Where W_n = W for some n: play that preserves W is sure to be settled in bounded time."""
        arena, values = self.arena, self.probability.values
        degrees = arena.degrees[: arena.players]
        targets = arena.successors[: arena.offsets[arena.players]]
        kind = self.possible.astype(np.int8) + self.certain
        preserving = np.repeat(kind[: arena.players], degrees) == kind[targets]
        between = indices_of(preserving & (kind[targets] == 1))
        before = values[np.searchsorted(arena.offsets, between, side="right") - 1]
        preserving[between] = np.abs(values[targets[between]] - before) <= rounding(before)
        return sure_arrival(arena.keeping(preserving), arena.captured | ~self.possible) != NEVER
