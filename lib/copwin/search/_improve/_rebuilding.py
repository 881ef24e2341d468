"""Large neighbourhood search: a few searchers get new paths, and a short anneal polishes the plan.

A chain of such tries soon settles on its ground. So once it stalls, the next chain begins with a
new path for every searcher, or with one searcher sent elsewhere.
"""

from collections.abc import Iterator

import numpy as np

from .._budget import Budget
from .._kernels._rows import Integers
from ._annealing import Annealing
from ._detours import any_column, redirect
from ._edits import rng_from
from ._reroute import Rerouter, reroute_cost
from ._target import Target
from ._team import NOWHERE, Places
from ._timed import TimedAnnealer
from ._view import in_view
from ._walk import Walked, Walker, merit

# The beam is the widest of these that leaves work for so many tries, or else the narrowest.
_WIDTHS, _MANY_TRIES = (512, 256, 128, 64, 32), 80
_MOST_REBUILT = 3
_WIDER_VIEW = 20  # A new path strays much further than an anneal of the same work.
_POLISH_WORK, _POLISH_WALKS = 2e4, 6  # for each search; and at least so many walks in all
_POLISH_FROM = 0.5  # of the schedule
_SLACK = 0.3  # of the mean gain: the loss that a try may make at first
_PATIENCE = 1.5  # for each searcher: the tries without a gain that end a chain
_ANEW = 0.5  # the chance that a chain begins with a new path for every searcher
_LONGEST_KEPT = 0.8  # of a path. Half of the tries keep nothing of it.
_LEAST_GAIN = 0.01  # of the mean gain


def rebuilt(
    walker: Walker, annealing: Annealing, plan: Places, budget: Budget, spare_bytes: float
) -> Iterator[Walked]:
    """The best plan of each chain, or nothing if even the narrowest beam is too dear."""
    team = walker.team
    polish = max(_POLISH_WORK * team.size * team.horizon, _POLISH_WALKS * walker.work)
    for width in _WIDTHS:
        reply_work, size = reroute_cost(team, walker.target, width)
        tries = budget.work / (min(team.size, 2) * reply_work + polish)
        wanted = _MANY_TRIES if width > _WIDTHS[-1] else 1
        if size <= spare_bytes and tries >= wanted and not walker.meter.must_stop():
            gain = annealing.mean_gain()
            target = in_view(walker, team, plan, gain, _WIDER_VIEW * budget.work)
            return _Chains(walker, annealing, target, gain, width, polish).run(plan, budget)
    return iter(())


class _Chains:
    def __init__(
        self,
        walker: Walker,
        annealing: Annealing,
        target: Target,
        gain: float,
        width: int,
        polish: float,
    ) -> None:
        self._walker, self._annealing, self._random = walker, annealing, walker.meter.random
        self._target, self._gain, self._polish = target, gain, polish
        self._reply_work = reroute_cost(walker.team, target, width)[0]
        self._rerouter = Rerouter(walker.meter, walker.team, walker.apart, target, gain, width)

    def run(self, plan: Places, budget: Budget) -> Iterator[Walked]:
        best = self._walker.finish(plan)
        first = self._restart(best.plan, budget) if best.is_legal else best
        while first:
            yield (found := self._chain(first, budget))
            best = max(best, found, key=merit)
            first = self._restart(best.plan, budget) if self._goes_on(budget) else None

    def _goes_on(self, budget: Budget) -> bool:
        """A try does not stop with its budget, so none begins that would take far more."""
        has_room = budget.rest().work > self._reply_work + self._polish
        return budget.lasts and has_room and not self._walker.meter.closed

    def _chain(self, first: Walked, budget: Budget) -> Walked:
        team, random = self._walker.team, self._random
        best, current, failures = first, first, 0
        while failures < _PATIENCE * (team.size + 1) and self._goes_on(budget):
            searchers = random.permutation(team.size)[: 1 + random.integers(_MOST_REBUILT)]
            kept = np.full(team.size, int(team.horizon * random.uniform(-1, 1) * _LONGEST_KEPT))
            if not (found := self._try(current.plan, searchers, kept)):
                break
            slack = _SLACK * self._gain * random.exponential() * max(0, 1 - budget.used)
            if not current.is_legal or (found.is_legal and found.value > current.value - slack):
                current = found
            has_gained = merit(found) > (best.is_legal, best.value + _LEAST_GAIN * self._gain)
            failures = 0 if has_gained or not best.is_legal else failures + 1
            best = max(best, found, key=merit)
        return best

    def _restart(self, plan: Places, budget: Budget) -> Walked | None:
        team, random = self._walker.team, self._random
        searchers, kept = random.permutation(team.size), np.zeros(team.size, np.int64)
        is_dear = team.size * self._reply_work > budget.rest().work
        if random.random() >= _ANEW or is_dear:
            searchers, plan, who = searchers[:2], plan.copy(), searchers[0]
            redirect(self._walker.meter, plan, who, any_column(self._walker, who))
            kept[who] = np.count_nonzero(plan[who] != NOWHERE) - 1
            plan = self._walker.finish(plan).plan
        return self._try(plan, searchers, kept)

    def _try(self, plan: Places, searchers: Integers, kept: Integers) -> Walked | None:
        """None if a limit comes first."""
        walker, rng = self._walker, rng_from(self._random)
        if (route := self._rerouter.rebuilt(plan, searchers, kept)) is None:
            return None
        arrays = walker.team, walker.apart, self._target, route, rng
        annealer = TimedAnnealer(*arrays, self._gain, self._polish)
        return self._annealing.cool(annealer, Budget(walker.meter, self._polish), _POLISH_FROM)
