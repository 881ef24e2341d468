"""Spends a budget of work on better plans: first plans, exploring, and then one long anneal."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .._budget import Budget
from .._crowding import rule_out_crowding
from .._meter import BYTES_PER_GB, Meter
from ._annealing import Annealing
from ._exploring import Explorer
from ._heats import Heats
from ._seeds import Seeds
from ._team import Places
from ._view import room_for
from ._walk import Walker

# A short run needs a long anneal more than a choice of ground. So the share for exploring is half
# of its most in a run that affords this few of the shortest heats.
_MOST_EXPLORING, _FEW_HEATS = 0.85, 6
_TOUR_EXPLORING = 0.3  # the most, where kicks can explore too
_NEEDED_EXPLORING = 0.55  # the least, where only new paths will do
_OVERRUN = 0.4  # of the rest, for the last job
_SKETCH_SHARE = 0.25
_AFTER_EXPLORING = 0.38  # times its share: the hottest part of the last schedule, which is left out
_SEEDS_SHARE = 0.5
_SHORT_HORIZON = 30
_NEGLIGIBLE = 0.01  # of the mean gain, in all the states that are left out
_LEAST_WALKS = 10  # A useful anneal takes the work of this many walks.


class Improver:
    """Offers ever better plans to a meter. It sets itself up in its first run."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self._is_first_run = True

    @cached_property
    def _walker(self) -> Walker:
        return Walker(self.meter)

    @cached_property
    def _seeds(self) -> Seeds:
        return Seeds(self._walker)

    @cached_property
    def _annealing(self) -> Annealing:
        return Annealing(self._walker, self._seeds)

    @property
    def _spare_bytes(self) -> float:
        return self.meter.limits.gigabytes * BYTES_PER_GB / 2

    @cached_property
    def _heats(self) -> Heats:
        # The length of a heat follows the work of a walk, so this comes first.
        reward = max(self.meter.core.reward[0], 1e-300)
        self._walker.narrow(_NEGLIGIBLE * self._annealing.mean_gain() / reward)
        return Heats(self._walker, self._annealing)

    @cached_property
    def _explorer(self) -> Explorer:
        return Explorer(self._walker, self._seeds, self._annealing, self._heats, self._spare_bytes)

    def run(self, budget: Budget, to_mix: Sequence[Places] = (), *, is_early: bool = False) -> None:
        """Spend the budget on one whole schedule. The paths of `to_mix` may make a good team.

        An early run, which a longer one is to follow, only explores, and may leave work unspent.
        """
        meter, work = self.meter, budget.work
        if meter.plan is not None and meter.must_stop():
            return
        is_all = work >= meter.limits.work - meter.work
        will_anneal = work > _LEAST_WALKS * self._walker.work and not is_early
        self._seeds.grow(budget.part(_SEEDS_SHARE if will_anneal else 1), self._spare_bytes)
        if self._is_first_run:
            self._is_first_run = False
            rule_out_crowding(meter)
        if meter.upper_bound < 0:
            return
        self._choose_annealer(meter.work_left if is_early else work)
        if not is_early:
            self._explore_and_anneal(budget.rest(), to_mix)
        elif self._seeds.are_all_made or self._annealing.needs_new_paths:
            self._explorer.run(budget.rest(), to_mix)
        if is_all and not meter.must_stop():
            meter.stop("work")  # What is left would not score one more plan.

    def _choose_annealer(self, work: float) -> None:
        core, annealing = self.meter.core, self._annealing
        is_tour = core.still and core.places is None and core.horizon > _SHORT_HORIZON
        # Only the timed annealer can mend a clash, or move a sortie.
        if is_tour and not annealing.needs_new_paths:
            timeless = np.ptp(core.reward) == np.ptp(core.visibility) == 0
            cramped = room_for(self._walker, work) < 2 * len(core.searchers) * core.horizon
            annealing.is_untimed = bool(timeless or cramped)

    def _explore_and_anneal(self, budget: Budget, to_mix: Sequence[Places]) -> None:
        walker, heats, annealing = self._walker, self._heats, self._annealing
        budget = budget.rest(reserve=walker.rescoring_work)
        afforded = budget.work / heats.shortest
        share = _MOST_EXPLORING * afforded / (afforded + _FEW_HEATS)
        share = max(share, _NEEDED_EXPLORING) if annealing.needs_new_paths else share
        share = min(share, _TOUR_EXPLORING) if annealing.can_kick else share
        self._explorer.run(budget.part(share), to_mix, budget.part(share + _OVERRUN * (1 - share)))
        has_front = heats.trust_in_paths == 0  # A sketch would lose it.
        is_sketched = heats.sketches and not (annealing.is_untimed or has_front)
        if is_sketched and budget.work > _LEAST_WALKS * walker.work:
            annealing.untimed(annealing.best.plan, budget.rest().part(_SKETCH_SHARE))
        if (rest := budget.rest()).work <= walker.work or not rest.lasts:
            return
        if has_front:
            heats.with_front(annealing.best.plan, rest)
        else:
            annealing.anneal(annealing.best.plan, rest, start=_AFTER_EXPLORING * share)
