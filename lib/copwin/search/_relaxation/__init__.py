"""The relaxation: a counted cut on the whole problem, for paths that remember their last moves.

The cut of `.._cuts` bounds every plan by a constant plus each searcher's longest path. Its weakness
is a path that keeps to one spot, and is paid in full each time for the same mass. So on line 0,

    1 - q^h  <=  p + p q (h - 1)  <=  p h - p^2 (the meetings that another follows)

for a trajectory that is met h > 0 times, by any number of searchers. A path that remembers k moves
can give up p^2 for each meeting that the same searcher repeats within k steps. The memory grows as
the work does. Nothing is unrolled in time but tables of numbers, so this fits maps on which a
network would not. docs/default.md has the argument for rounding.

    _windows.py     the searchers' graph, and its walks of k moves
    _cone.py        the target's states that a search can have touched by each step
    _chain.py       the target's mass by level of the count, and the slopes that it can expect
    _discounts.py   what a walk gives up
    _paths.py       the longest paths, and what x moves toward
    _regions.py     a lone searcher's plans, split by where it is at one step
    _cut.py         one cut, in pieces; this file chooses x, the resolution and the memory
"""

from bisect import bisect
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from math import inf, log

import numpy as np

from .._budget import ROUND_GROWTH, Budget
from .._cuts._lines import LEVELS
from .._improve._setting import setting_of
from .._improve._team import Places
from .._meter import BYTES_PER_GB, Meter, toy_meter
from ._cut import Cut, least_cost
from ._paths import next_noise
from ._regions import Region, split

# Any x gives a true bound, so these affect speed alone. Round k moves x about `pace / (k + 2)`.
# Bolder steps toward paths chase one hill after another, and settle much later.
_PACE, _PLAIN_PACE = 0.42, 0.8
_FEWEST_PLAIN_ROUNDS, _MOST_PLAIN_ROUNDS, _ROUNDS_TO_SETTLE = 4, 16, 26
_LEAST_TRUST = 0.3
_FIRST_POWER, _POWER_STEP = 6, 2
_ROUND_AFTER_SPLIT = 4
_STEERING_PER_DISCOUNT, _WORK_PER_DISCOUNT = 3, 8
_NEGLIGIBLE = 2e-3  # of a mean gain
_OVERFLOW = 0.0015  # of the bound: what the mass past the last level may add to it
_LEAST_ROUNDS, _NARROW_GAP = 30, 0.25
# After these rounds the bound seldom falls faster than this power of the work.
_TELLING_ROUNDS, _STEEPEST_FALL = 4, 0.6
_WIDEST_HAZARD = 5.0
_MOST_MEMORY = 8
_THIRD_MOVE_GAIN = 0.02  # of the bound: the most that it tends to gain. Later moves gain less.
_KEPT_PLANS = 100


class Relaxation:
    """Lowers `bound` for as long as it is given work. It sets itself up in its first run."""

    def __init__(self, meter: Meter) -> None:
        self._meter, self._work = meter, 0
        self.by_cuts = self._all_in_reach = inf
        self._room = meter.limits.gigabytes * BYTES_PER_GB
        self.round_work, self._least_bytes = least_cost(setting_of(meter), meter.core)
        self._random = np.random.default_rng(meter.random.integers(2**63))
        self._drawn: deque[Places] = deque(maxlen=_KEPT_PLANS)
        self._history = [(0, inf)]  # the work at which the cuts' bound fell, and to what
        self._work_left, self._wanted = inf, 0.0  # of this turn; and for one more bound
        self._pieces = self._rounds()

    @property
    def bound(self) -> float:
        """The cuts' bound, or the mass in reach if that is less."""
        return min(self.by_cuts, self._all_in_reach)

    @property
    def bytes(self) -> float:
        """What it will take, apart from an eighth of the limit for a longer memory."""
        return self._least_bytes if self._least_bytes < self._room / 2 else 0

    @property
    def drawn(self) -> list[Places]:
        """A plan that steered each of the last rounds. Later rounds leave the list alone."""
        return [*self._drawn]

    @property
    def fall(self) -> float:
        """Of the cuts' bound, while the work last grew as a round's does. Infinity if unknown."""
        then = self._history[bisect(self._history, (self._work / ROUND_GROWTH, inf)) - 1][1]
        return then - self.by_cuts if then < inf else inf

    def is_afforded(self, work: float) -> bool:
        """By a turn that it shares with the improver. To begin, a narrow gap needs more rounds."""
        gap = 1 if self._work else min(max(self._meter.gap, _NARROW_GAP), 1)
        return self.bytes > 0 and _LEAST_ROUNDS * self.round_work < gap * work

    def advance(self) -> int:
        """Do a little more, and return the work. It leaves the meter alone, so any thread may."""
        self._work += (work := next(self._pieces))
        if self.by_cuts < self._history[-1][1]:
            self._history.append((self._work, self.by_cuts))
        return work

    def run(self, budget: Budget, share: Callable[[], float] = lambda: 1) -> None:
        """Take a share of the budget, which may change on the way.

        It ends early rather than begin work that would give no bound within that share. Under a
        limit it also gives up if that much work cannot beat the best bound.
        """
        meter, before = self._meter, self._work
        while budget.lasts and (used := budget.used) < (now := share()):
            pace = (self._work - before) / used if self._work > before else budget.work
            self._work_left = pace * (now - used)
            if self._work_left < self._wanted:
                return
            if len(self._drawn) >= _TELLING_ROUNDS and meter.work_left < inf:
                done = self._work / (self._work + self._work_left)
                if self.by_cuts * done**_STEEPEST_FALL > meter.upper_bound:
                    return
            meter.spend(self.advance())
            meter.tighten(self.bound)

    def _rounds(self) -> Iterator[int]:
        """Work on the region with the highest bound, and split it once its x has settled."""
        core = self._meter.core
        self._cut = cut = Cut(setting_of(self._meter), core, self._random)
        yield from cut.set_up()
        hazard = -log(max(1 - cut.top_chance, 0.2))
        cut.set_resolution(LEVELS * hazard / _WIDEST_HAZARD)
        self._all_in_reach = cut.all_in_reach
        regions = [region := Region(inf, cut.meetings)]
        yield from self._plain_rounds(region)
        yield from self._round(region, discounted=True)
        while True:
            began, first = cut.work, region.rounds
            self._wanted = self._discount_work + 4 * cut.round_work
            yield 0  # Here the turn may end.
            self._wanted = 0
            while region.rounds < first + 3 or (
                cut.work - began < _STEERING_PER_DISCOUNT * self._discount_work
                and self._work_left > self._discount_work + 3 * cut.round_work
            ):
                yield from self._round(region)  # Old discounts will do to steer x.
            yield from self._remember_more(len(regions))
            yield from self._round(region, discounted=True)
            has_room = (len(regions) + 1) * region.meetings.nbytes < self._room / 16
            is_highest = region is max(regions, key=_bound)
            if (
                len(core.searchers) == 1
                and region.rounds > _ROUNDS_TO_SETTLE
                and has_room
                and is_highest
            ):
                regions[regions.index(region)], *others = split(
                    cut.graph, region, _ROUND_AFTER_SPLIT
                )
                regions += others
                yield cut.spend(1e6 + 200 * len(cut.graph.moves.index))
            while (highest := max(regions, key=_bound)) is not region:
                cut.enter(region := highest)
                yield from self._round(region, discounted=True)
            self.by_cuts = region.bound

    def _plain_rounds(self, region: Region) -> Iterator[int]:
        """Cuts without discounts are cheap, and bring x near its place.

        Paths crowd onto one hill at a time, while each step's best rows cover all the hills at
        once. So x moves toward those rows, as far as a path could keep up with them.
        """
        cut = self._cut
        for number in range(_MOST_PLAIN_ROUNDS):
            yield from cut.forward()
            yield from cut.backward()
            self.by_cuts = region.bound = min(region.bound, cut.bound)
            if cut.estimate == -inf:
                return
            trust, rate = cut.trust_in_best_rows(), _PLAIN_PACE / (number + 2)
            yield cut.spread(trust * rate, _FIRST_POWER + _POWER_STEP * number)
            yield from self._steer(region, (1 - trust) * rate)
            if trust < _LEAST_TRUST and region.rounds >= _FEWEST_PLAIN_ROUNDS:
                return

    def _round(self, region: Region, *, discounted: bool = False) -> Iterator[int]:
        """Make a cut and move x. The cut is a bound if it has new discounts."""
        cut = self._cut
        yield from cut.forward()
        if discounted:
            before = cut.work
            yield from cut.discount(_NEGLIGIBLE)
            self._discount_work = cut.work - before
        yield from cut.backward()
        if discounted:
            region.bound = min(region.bound, cut.bound)
            self.by_cuts = self.by_cuts if region.fences else region.bound
        yield from self._steer(region, _PACE / (region.rounds + 2))

    def _steer(self, region: Region, rate: float) -> Iterator[int]:
        """End a round: move x toward drawn paths, and adjust the noise and the resolution."""
        cut = self._cut
        if cut.estimate > -inf:
            yield cut.steer(rate, region.noise)
            region.noise = next_noise(region.noise, cut.drawn_shortfall, cut.x_shortfall)
            self._drawn.append(cut.drawn.copy())
        # A finer count is better, until too much mass passes its last level.
        lost = cut.overflow * (1 - cut.top_chance) ** (LEVELS / cut.resolution)
        factor = 1.03 if lost < _OVERFLOW * cut.estimate else 1 / 1.03
        cut.set_resolution(factor * cut.resolution)
        region.rounds += 1

    def _remember_more(self, regions: int) -> Iterator[int]:
        """Lengthen the memory once its discounts would be a small part of the work so far."""
        cut = self._cut
        if cut.memory < min(_MOST_MEMORY, self._meter.core.horizon - 1):
            growth, size = cut.cost_of_remembering()
            is_due = _WORK_PER_DISCOUNT * growth * self._discount_work * regions**0.5 < cut.work
            is_due &= growth * self._discount_work < self._work_left
            if cut.memory > 1:  # Dearer rounds must not slow down a bound that is falling faster.
                is_due &= self.fall < _THIRD_MOVE_GAIN / (cut.memory - 1) * self.by_cuts
            if is_due and size <= max(self._room / 8, self._least_bytes):
                yield cut.remember(cut.memory + 1)


def _bound(region: Region) -> float:
    return region.bound


@cache
def exercise_kernels() -> None:
    Relaxation(meter := toy_meter()).run(Budget(meter, 1e7))
