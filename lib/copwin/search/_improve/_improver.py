"""Chooses how to spend a budget of work on better plans.

Rebuilding and heats among many plans come first, then short anneals of parts of the best, and then
one long anneal.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .._budget import Budget
from .._crowding import rule_out_crowding
from .._meter import BYTES_PER_GB, Meter
from ._annealing import Annealing
from ._detours import any_movers, redirect
from ._heats import Heats
from ._rebuilding import rebuilt
from ._seeds import Seeds
from ._team import Places
from ._view import room_for
from ._walk import Walker

_LEAST_HEATS = 10  # A run that affords fewer of the shortest is all one anneal.
# A run that affords fewer heats than this, and any tour, needs a long anneal more than a choice of
# ground. So its share for heats shrinks, at most by this factor.
_MANY_HEATS, _LEAST_EXPLORING = 40, 0.4
_HEATS_SHARE, _PARTS_SHARE = 0.5, 0.3
_TRIAL_SHARE = 0.35
_REDIRECTED = 0.3
_AFTER_HEATS = 0.3  # of the last schedule: the hottest part, which is left out
_SEEDS_SHARE = 0.5
_SHORT_HORIZON = 30
_LEAST_WALKS = 10  # A useful anneal takes the work of this many walks.
# A ledger ignores random motion, so rebuilding gets more with tracks or a still target. It gets
# most where small changes cannot reach a good plan at all: with sorties or headings, or while every
# plan clashes.
_REBUILD_SHARE, _STILL_REBUILD_SHARE, _NEEDED_REBUILD_SHARE = 0.25, 0.45, 0.6


class Improver:
    """Offers ever better plans to a meter. It sets itself up in its first run."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self._is_first_run = True
        self._remembers = any(searcher.kind.memory for searcher in meter.core.searchers)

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
        return Heats(self._walker, self._seeds, self._annealing)

    def run(self, budget: Budget, to_mix: Sequence[Places] = ()) -> None:
        """Spend the budget on one whole schedule. The paths of `to_mix` may make a good team."""
        meter, core, work = self.meter, self.meter.core, budget.work
        if meter.plan is not None and meter.must_stop():
            return
        is_all = work >= meter.limits.work - meter.work
        can_anneal = work > _LEAST_WALKS * self._walker.work
        self._seeds.grow(_SEEDS_SHARE * work if can_anneal else work, self._spare_bytes)
        if self._is_first_run:
            self._is_first_run = False
            rule_out_crowding(meter)
        if meter.upper_bound < 0:
            return
        # Only the timed annealer can mend a clash, or move a sortie.
        is_free = meter.plan is not None and not self._remembers
        if core.still and core.places is None and core.horizon > _SHORT_HORIZON and is_free:
            timeless = np.ptp(core.reward) == np.ptp(core.visibility) == 0
            cramped = room_for(self._walker, work) < 2 * len(core.searchers) * core.horizon
            self._annealing.is_untimed = bool(timeless or cramped)
        self._race(budget.rest(), to_mix)
        if is_all and not meter.must_stop():
            meter.stop("work")  # What is left would not score one more plan.

    def _race(self, budget: Budget, to_mix: Sequence[Places]) -> None:
        walker, team, heats, annealing = (
            self._walker,
            self._walker.team,
            self._heats,
            self._annealing,
        )
        is_long = budget.work > _LEAST_HEATS * heats.shortest
        needs_paths = self.meter.plan is None or self._remembers
        if needs_paths:
            self._rebuild(budget.part(_NEEDED_REBUILD_SHARE))
        if is_long and heats.sketch_lead is None and not annealing.is_untimed:
            heats.try_sketching(budget.rest().part(_TRIAL_SHARE))
        if not (needs_paths or annealing.is_untimed):
            share = _STILL_REBUILD_SHARE if walker.target.still else _REBUILD_SHARE
            self._rebuild(budget.rest().part((1 - heats.fronts_share) * share))
        afforded = 0 if annealing.is_untimed else budget.work / heats.shortest
        exploring = min(max(afforded / _MANY_HEATS, _LEAST_EXPLORING), 1)
        if is_long:
            heats.run(budget.rest().part(exploring * _HEATS_SHARE), to_mix)
            if heats.fronts_share > 1 / 2:  # A part that is set free would leave the front.
                heats.run(budget.rest().part(_PARTS_SHARE), ())
            elif heats.sketches:
                self._anneal_parts(budget.rest().part(_PARTS_SHARE))
        elif heats.sketches and not annealing.is_untimed and budget.work > 8 * walker.work:
            annealing.untimed(team, self._best(), budget.part(0.25))
        if (rest := budget.rest()).work > walker.work and rest.lasts:
            annealing.anneal(team, self._best(), rest, start=exploring * _AFTER_HEATS * is_long)

    def _anneal_parts(self, budget: Budget) -> None:
        """Set one or two searchers of the best plan free, the first from some step on."""
        walker, team, random = self._walker, self._walker.team, self.meter.random
        length = max(self._heats.shortest, (budget.work * self._heats.shortest) ** 0.5)
        while budget.lasts:
            movers, fixed = any_movers(walker), np.full(team.size, team.horizon)
            fixed[movers] = 0
            fixed[movers[0]] = column = max(
                team.fixed[movers[0]], int(team.horizon * random.uniform(-0.8, 0.8))
            )
            plan = self._best()
            if random.random() < _REDIRECTED:
                redirect(self.meter, plan, movers[0], column)
                plan = walker.finish(plan).plan
            free = team.holding(plan, fixed)
            work = max(length * (1 - free.fixed.mean() / team.horizon), _LEAST_WALKS * walker.work)
            heat = budget.part(min(work / budget.work, 1))
            self._annealing.anneal(free, plan, heat, sketched=self._heats.draw_sketched())

    def _rebuild(self, budget: Budget) -> None:
        for found in rebuilt(
            self._walker, self._annealing, self._best(), budget, self._spare_bytes
        ):
            self._heats.enter(found)

    def _best(self) -> Places:
        """The best plan so far, whoever found it. While there is none, a seed that clashes."""
        plan = self.meter.plan
        return (
            self._seeds.best_first()[0].copy() if plan is None else self._walker.team.rows_of(plan)
        )
