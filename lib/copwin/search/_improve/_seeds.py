"""The simple heuristics that annealing starts from, and so never loses to."""

from collections.abc import Iterator

import numpy as np

from .._budget import Budget
from .._kernels._rows import Integers
from ._lookahead import first_gains, outlook_cost, outlook_of
from ._spirals import spirals
from ._team import Places
from ._walk import Walked, Walker, merit

# Levels to head for are the gains of these ranks, as multiples of the number of searches.
_RANKS = np.array([1, 0.6, 4, 0.3, 0.06])
_TRUSTS = 1, 0.3


class Seeds:
    """Makes each first plan once, when a run can afford it. Each is offered to the meter."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._plans: dict[bytes, Walked] = {}
        self._keep(walker.offer(walker.team.past) or walker.finish(walker.team.past))
        self.are_all_made = False
        self._pending = self._patterns()
        self._looked_ahead = False

    def best_first(self) -> list[Places]:
        """Those that clash come last."""
        seeds = sorted(self._plans.values(), key=lambda seed: (not seed.is_legal, -seed.value))
        return [seed.plan for seed in seeds]

    @property
    def best(self) -> Walked:
        return max(self._plans.values(), key=merit)

    def grow(self, budget: Budget, spare_bytes: float) -> None:
        walker = self._walker
        needed, size = outlook_cost(walker)
        changes = not walker.target.still or walker.target.occupants.tracked
        if changes and not self._looked_ahead and needed <= budget.work and size <= spare_bytes:
            self._looked_ahead, lookahead = True, outlook_of(walker)
            for trust in _TRUSTS if lookahead else ():
                self._keep(walker.offer(walker.team.past, lookahead=lookahead, trust=trust))
        # Heading for the mass looks through much of what is in reach.
        needed = walker.work + len(walker.team.reach) * (walker.look_work + 50)
        while needed <= budget.rest().work and budget.lasts:
            if not (seed := next(self._pending, None)):
                self.are_all_made = self._looked_ahead or not changes or size > spare_bytes
                return
            self._keep(seed)

    def _keep(self, seed: Walked | None) -> None:
        if seed:
            self._plans[seed.plan.tobytes()] = seed

    def _patterns(self) -> Iterator[Walked | None]:
        """Head for good ground by several standards. Spiral from the start, and from the peak."""
        walker, team = self._walker, self._walker.team
        gains = first_gains(walker)
        ranked = np.sort(gains[gains > 0])[::-1]
        if not len(ranked):
            return
        searches = team.size * team.horizon * max(1, len(team.looks.index) / team.rows / 2)
        ranks = np.minimum(searches * _RANKS, len(ranked) - 1).astype(int)
        for level in dict.fromkeys(ranked[ranks].tolist()):
            if team.size > 1:
                yield walker.offer_in_turn(0.999 * level)
            yield walker.offer(team.past, level=0.999 * level)
        starts = [
            (searcher.done or searcher.starts[:1])[-1] for searcher in walker.meter.core.searchers
        ]
        yield from self._spiral(team.past, team.fixed, team.first_row + starts)
        top = 0.999 * float(ranked[0])
        if to_peak := walker.offer(team.past, level=top):
            yield to_peak
            way, columns = to_peak.plan, np.arange(team.horizon + 1)
            there = np.isin(way, team.reach[gains >= top]) & (columns > team.fixed[:, None])
            turns = np.where(there.any(axis=1), there.argmax(axis=1), team.horizon)
            yield from self._spiral(way, turns, way[range(team.size), turns].astype(int))

    def _spiral(self, way: Places, turns: Integers, centres: Integers) -> Iterator[Walked | None]:
        if (route := spirals(self._walker.team, way, turns.tolist(), centres.tolist())) is not None:
            yield self._walker.offer(route)
