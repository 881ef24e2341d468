"""Large neighbourhood search: one or two searchers get new paths, and a short anneal polishes them.

A chain of such tries soon settles on its ground. So each begins with a new path for every searcher,
and ends when it stalls.
"""

from collections.abc import Iterator

import numpy as np

from .._budget import Budget
from ._annealing import Annealing
from ._detours import any_movers
from ._edits import rng_from
from ._reroute import Rerouter, reroute_cost
from ._target import Target
from ._team import Places
from ._timed import TimedAnnealer
from ._view import in_view
from ._walk import Walked, Walker, merit

# The beam is the widest of these that leaves work for so many tries, or else the narrowest.
_WIDTHS, _MANY_TRIES = (512, 256, 128, 64, 32, 16), 25
_WIDER_VIEW = 20  # A new path strays much further than an anneal of the same work.
_POLISH_WORK, _POLISH_WALKS = 1.5e4, 6  # for each new search; and at least so many walks in all
_POLISH_FROM = 0.4  # of the schedule
_SLACK = 0.3  # of the mean gain: the loss that a try may make at first
_PATIENCE = 1.2  # for each searcher: the tries without a gain that end a chain
_LEAST_GAIN = 0.01  # of the mean gain


def _polish_work(walker: Walker, searchers: int) -> float:
    return max(_POLISH_WORK * searchers * walker.team.horizon, _POLISH_WALKS * walker.work)


def _try_work(walker: Walker, reply_work: float, searchers: int) -> float:
    return searchers * reply_work + _polish_work(walker, searchers)


def rebuilt(
    walker: Walker, annealing: Annealing, plan: Places, budget: Budget, spare_bytes: float
) -> Iterator[Walked]:
    """The best plan of each chain, or nothing if even the narrowest beam is too dear."""
    team = walker.team
    for width in _WIDTHS:
        reply_work, size = reroute_cost(team, walker.target, width)
        tries = budget.work / _try_work(walker, reply_work, min(team.size, 2))
        wanted = _MANY_TRIES if width > _WIDTHS[-1] else 1
        if size <= spare_bytes and tries >= wanted and not walker.meter.must_stop():
            gain = annealing.mean_gain()
            target = in_view(walker, team, plan, gain, _WIDER_VIEW * budget.work)
            return _Chains(walker, annealing, target, gain, width, budget).run(plan)
    return iter(())


class _Chains:
    def __init__(
        self,
        walker: Walker,
        annealing: Annealing,
        target: Target,
        gain: float,
        width: int,
        budget: Budget,
    ) -> None:
        self._walker, self._annealing, self._budget = walker, annealing, budget
        self._target, self._gain = target, gain
        self._reply_work = reroute_cost(walker.team, target, width)[0]
        self._rerouter = Rerouter(walker.meter, walker.team, walker.apart, target, gain, width)

    def run(self, plan: Places) -> Iterator[Walked]:
        """Where there is no work for a whole new team, a chain goes on from the best plan."""
        walker = self._walker
        best = walker.finish(plan)
        while self._affords(1):
            everyone = walker.meter.random.permutation(walker.team.size).tolist()
            is_anew = best.is_legal and self._affords(len(everyone))
            first = self._try(best.plan, everyone) if is_anew else None
            yield (found := self._chain(first or best))
            best = max(best, found, key=merit)

    def _affords(self, searchers: int) -> bool:
        """A try does not stop with its budget, so none begins that would take far more."""
        walker, budget = self._walker, self._budget
        has_room = budget.rest().work > _try_work(walker, self._reply_work, searchers)
        return budget.lasts and has_room and not walker.meter.closed

    def _chain(self, first: Walked) -> Walked:
        walker, best, current, failures = self._walker, first, first, 0
        while failures < _PATIENCE * (walker.team.size + 1) and self._affords(1):
            movers = any_movers(walker)
            if not (found := self._try(current.plan, movers[: 1 + self._affords(2)])):
                break
            slack = _SLACK * self._gain * walker.meter.random.exponential()
            least = current.value - slack * max(0, 1 - self._budget.used)
            if not current.is_legal or (found.is_legal and found.value > least):
                current = found
            has_gained = merit(found) > (best.is_legal, best.value + _LEAST_GAIN * self._gain)
            failures = 0 if has_gained or not best.is_legal else failures + 1
            best = max(best, found, key=merit)
        return best

    def _try(self, plan: Places, searchers: list[int]) -> Walked | None:
        """None if a limit comes first."""
        walker, polish = self._walker, _polish_work(self._walker, len(searchers))
        if (route := self._rerouter.rebuilt(plan, searchers)) is None:
            return None
        fixed = np.full(walker.team.size, walker.team.horizon)
        fixed[searchers] = 0
        team, rng = walker.team.holding(route, fixed), rng_from(walker.meter.random)
        annealer = TimedAnnealer(team, walker.apart, self._target, route, rng, self._gain, polish)
        return self._annealing.cool(annealer, Budget(walker.meter, polish), _POLISH_FROM)
