"""Large neighbourhood search: one or two searchers get new paths, and a short anneal polishes them.

A chain of such tries soon settles on its ground. So each begins with a new path for every searcher,
and ends when it stalls.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._budget import Budget
from ._annealing import Annealing
from ._detours import any_movers
from ._edits import rng_from
from ._reroute import Rerouter, reroute_cost
from ._team import Places
from ._timed import TimedAnnealer
from ._view import in_view
from ._walk import Walked, Walker, merit

# The beam is the widest of these that leaves work for so many tries, or else the narrowest.
_WIDTHS, _MANY_TRIES = (512, 256, 128, 64, 32, 16), 25
_QUICK_WIDTH = 32
_WIDER_VIEW = 200  # A new path strays much further than an anneal of the same work.
_POLISH_WORK, _POLISH_WALKS = 1.5e4, 6  # for each new search; and at least so many walks in all
_POLISH_FROM = 0.4  # of the schedule
_SMALL_TEAM = 4  # It is worth rebuilding whole however early.
_SLACK = 0.15  # of the mean gain: the mean of the loss that a try may make
_PATIENCE = 0.4  # for each searcher: the tries without a gain that end a chain
_LEAST_GAIN = 0.01  # of the mean gain


class Try(NamedTuple):
    work: float
    searchers: int  # the most that get new paths
    is_anew: bool
    width: int
    scale: float


@dataclass
class _Chain:
    current: Walked
    best: Walked
    failures: int = 0


class Rebuilding:
    def __init__(self, walker: Walker, annealing: Annealing, spare_bytes: float) -> None:
        self._walker, self._annealing = walker, annealing
        costs = {width: reroute_cost(walker.team, walker.target, width) for width in _WIDTHS}
        self._reply_work = {w: work for w, (work, size) in costs.items() if size <= spare_bytes}
        self._chain: _Chain | None = None
        # What the last try took, as a multiple of its estimate. Those for sorties run low.
        self._overrun = 2.0 if annealing.needs_new_paths else 1.0

    @property
    def has_a_chain(self) -> bool:
        return self._chain is not None

    def _polish_work(self, searchers: int) -> float:
        walker = self._walker
        return max(_POLISH_WORK * searchers * walker.team.horizon, _POLISH_WALKS * walker.work)

    def _estimate(self, searchers: int, width: int) -> float:
        return searchers * self._reply_work[width] + self._polish_work(searchers)

    def _work(self, searchers: int, width: int) -> float:
        return self._overrun * self._estimate(searchers, width)

    def next_try(self, scale: float, room: float) -> Try | None:
        """None if none fits in `room`. `scale` is about the work that all tries may expect."""
        if not self._reply_work:
            return None
        size = self._walker.team.size
        pair = min(size, 2)
        ample = (w for w in self._reply_work if _MANY_TRIES * self._work(pair, w) <= scale)
        width = next(ample, _WIDTHS[-1])
        whole = self._work(size, width)
        is_due = not self._chain and self._annealing.best.is_legal
        if is_due and whole <= room and (whole <= scale or size <= _SMALL_TEAM):
            return Try(whole, size, True, width, scale)
        tries = (Try(self._work(count, width), count, False, width, scale) for count in (pair, 1))
        return next((each for each in tries if each.work <= room), None)

    def advance(self, next_try: Try) -> Walked | None:
        """Returns the chain's best plan, or None if a limit comes first."""
        walker, random, gain = self._walker, self._walker.meter.random, self._annealing.mean_gain()
        size, best = walker.team.size, self._annealing.best
        self._chain = chain = self._chain or _Chain(best, best)
        movers = random.permutation(size).tolist() if next_try.is_anew else any_movers(walker)
        movers, before = movers[: next_try.searchers], walker.meter.work
        found = self.rebuilt(chain.current.plan, movers, next_try)
        spent = walker.meter.work - before
        self._overrun = max(spent / self._estimate(len(movers), next_try.width), 1)
        if not found or next_try.is_anew:
            self._chain = found and _Chain(found, found)
            return found
        least = chain.current.value - _SLACK * gain * random.exponential()
        if not chain.current.is_legal or (found.is_legal and found.value > least):
            chain.current = found
        has_gained = merit(found) > (chain.best.is_legal, chain.best.value + _LEAST_GAIN * gain)
        chain.failures = 0 if has_gained or not chain.best.is_legal else chain.failures + 1
        chain.best = max(chain.best, found, key=merit)
        if chain.failures >= _PATIENCE * (size + 1):
            self._chain = None
        return chain.best

    def quick_try(self, scale: float) -> Try | None:
        """With a narrow beam. None if even that would pass the memory limit."""
        if not self._reply_work:
            return None
        pair, width = min(self._walker.team.size, 2), min(max(self._reply_work), _QUICK_WIDTH)
        return Try(self._work(pair, width), pair, False, width, scale)

    def rebuilt(self, plan: Places, searchers: list[int], how: Try) -> Walked | None:
        walker, meter, gain = self._walker, self._walker.meter, self._annealing.mean_gain()
        target = in_view(walker, plan, gain, _WIDER_VIEW * how.scale)
        rerouter = Rerouter(meter, walker.team, walker.apart, target, gain, how.width)
        if (route := rerouter.rebuilt(plan, searchers)) is None:
            return None
        del rerouter  # Its tables and the annealer's together could pass the memory limit.
        fixed = np.full(walker.team.size, walker.team.horizon)
        fixed[searchers] = 0
        team, polish = walker.team.holding(route, fixed), self._polish_work(len(searchers))
        rng = rng_from(meter.random)
        annealer = TimedAnnealer(team, walker.apart, target, route, rng, gain, polish)
        return self._annealing.cool(annealer, Budget(meter, polish), _POLISH_FROM)
