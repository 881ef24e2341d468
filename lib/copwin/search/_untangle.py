"""From a baseline's plan whose searchers meet, to a like one that keeps `apart`.

This is prioritised planning: each searcher in turn keeps as close to its path as those before it
allow, and one that finds no way goes first in the next round. That is quick, but can miss a plan
that exists. So the last resort is to search the moves of the whole team together.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import Any

import numpy as np

from ..problem import Plan, entries_in
from ._crowding import rule_out_crowding
from ._meter import Meter

# A baseline is meant to be quick, so it gives up even if no limit is set.
_MOST_DEAD_ENDS = 20_000
_MOVE_WORK, _ENTRY_WORK = 100_000, 100


def offer_apart(meter: Meter, value: float, plan: Plan) -> None:
    """Offer a plan in which each path is legal: as it is, or if need be untangled."""
    if not meter.core.clash(plan):
        meter.offer(value, plan)
        return
    rule_out_crowding(meter)
    if meter.upper_bound >= 0 and (untangled := _Untangler(meter, plan).run()) is not None:
        meter.offer(meter.core.value(untangled), untangled)


class _Untangler:
    def __init__(self, meter: Meter, wished: Plan) -> None:
        self._meter, self._core, self._wished = meter, meter.core, wished
        self._most_backtracks = meter.backtracks + _MOST_DEAD_ENDS
        self._distances_to = lru_cache(16)(self._find_distances_to)

    def run(self) -> Plan | None:
        order = list(range(len(self._wished)))
        for _ in range(2 * len(order)):
            plan = self._core.fixed()
            stuck = next((who for who in order if not self._add_path(plan, who)), None)
            if stuck is None:
                return plan
            if self._meter.must_stop():
                return None
            order.sort(key=lambda who: who != stuck)
        if self._complete(plan := self._core.fixed()):
            return plan
        if not self._gives_up():
            self._meter.tighten(-inf)
        return None

    def _gives_up(self) -> bool:
        return self._meter.must_stop() or self._meter.backtracks >= self._most_backtracks

    def _add_path(self, plan: Plan, who: int) -> bool:
        """Fill in one searcher's path around the rest of the plan, if there is a way."""
        past, plan[who] = plan[who].copy(), self._wished[who]
        if not self._core.clash(plan):
            return True
        plan[who] = past
        viable = self._viable_states(plan, who)
        for step, states in enumerate(viable):
            plan[who, step] = next(x for x in self._preferred(plan, step, who) if x in states)
        return bool(viable)

    def _viable_states(self, plan: Plan, who: int) -> list[Any]:
        """By step, the states on those of a searcher's paths that keep apart. Empty if none do."""
        core, searcher = self._core, self._core.searchers[who]

        def clear_moves(step: int, states: Any) -> tuple[Any, Any]:
            rows, entries = entries_in(searcher.kind.moves, states)
            self._meter.spend(_MOVE_WORK + _ENTRY_WORK * len(rows))
            tails, heads = states[rows], searcher.kind.moves.indices[entries]
            clear = core.keep_clear(plan, step, who, tails, heads)
            return tails[clear], heads[clear]

        layers = [core.next_states(plan, 0, who)]
        for step in range(1, core.horizon):
            if not len(layers[-1]) or self._meter.must_stop():
                return []
            legal = searcher.choices(step, layers[-1]).astype(np.int32)
            layers.append(legal[np.isin(legal, clear_moves(step, layers[-1])[1])])
        for step in range(core.horizon - 1, 0, -1):
            if self._meter.must_stop():
                return []
            tails, heads = clear_moves(step, before := layers[step - 1])
            layers[step - 1] = before[np.isin(before, tails[np.isin(heads, layers[step])])]
        return layers if len(layers[0]) else []

    def _complete(self, plan: Plan) -> bool:
        """Fill in the whole team's open steps depth first, or find that it cannot be done."""
        slots = np.argwhere(plan.T < 0).tolist()
        untried: list[Iterator[int]] = []
        seen: set[tuple[int, bytes]] = set()
        while len(untried) < len(slots):
            step, who = slots[len(untried)]
            # What can follow depends only on the states of this step and the last.
            state = len(untried), plan[:, max(step - 1, 0) : step + 1].tobytes()
            untried.append(iter(() if state in seen else self._preferred(plan, step, who)))
            seen.add(state)
            while (move := next(untried[-1], -1)) < 0:
                plan[who, step] = -1
                untried.pop()
                self._meter.spend(0, backtracks=1)
                if not untried or self._gives_up():
                    return False
                step, who = slots[len(untried) - 1]
            plan[who, step] = move
        return True

    def _preferred(self, plan: Plan, step: int, who: int) -> list[int]:
        """The moves that keep apart, by their distance from the one that was wished for."""
        self._meter.spend(_MOVE_WORK, nodes=1)
        moves, wished = self._core.next_states(plan, step, who), self._wished[who, step]
        searches = self._core.searchers[who].kind.sites.searches
        distances = (searches[moves] >= 0).astype(float)
        if searches[wished] >= 0 and wished not in moves:
            distances = self._distances_to(int(searches[wished]))[searches[moves]]
        return moves[np.lexsort([distances, moves != wished])].tolist()

    def _find_distances_to(self, vertex: int) -> Any:
        """By vertex, and last, for a move that searches none, the greatest."""
        from scipy.sparse.csgraph import dijkstra

        edges = self._meter.problem.moves
        self._meter.spend(30 * edges.nnz)
        return np.append(dijkstra(edges.T, indices=[vertex], unweighted=True), inf)
