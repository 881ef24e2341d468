"""Chooses how to spend a budget of work on better plans.

Most of it goes to heats, which are short anneals: first of the seeds, then of the best heat with
searchers sent elsewhere, and then of a part of the best plan. One long anneal ends the run.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._budget import Budget
from .._crowding import rule_out_crowding
from .._meter import BYTES_PER_GB, Meter
from ._annealing import Annealing
from ._detours import redirect
from ._edits import rng_from
from ._reroute import Rerouter, reroute_cost
from ._seeds import Seeds
from ._setting import setting_of
from ._team import Places, Team
from ._timed import TimedAnnealer
from ._view import in_view, room_for
from ._walk import Walked, Walker


class _Heats(NamedTuple):
    share: float  # of a run
    least: float  # the work of one, for each search


# Without a sketch to begin with, an anneal must be long to be of use.
_SKETCHED, _PLAIN = _Heats(0.7, 3e4), _Heats(0.4, 1.5e5)
_MOST_HEATS, _HEATS_GROWTH = 200, 2.5
# Of the heats, seeds begin at most the first share, and whole plans are annealed up to the second.
_OF_SEEDS, _OF_WHOLE_PLANS = 0.4, 0.7
_REDIRECTED_WHOLE, _REDIRECTED_PART = 0.65, 0.4
_PART_HEAT = 0.6  # A search that is set free alone needs less work than one of a whole plan.
_SKETCH_SHARE, _AS_LEADS = 0.55, 0.85  # of a heat; and how often the better way is taken
# The shares of the timed schedule that are left out after a sketch, and after the heats.
_AFTER_SKETCH, _AFTER_HEATS = 0.3, 0.15
_SEEDS_SHARE = 0.5
_SHORT_HORIZON = 30
_LEAST_WALKS = 10  # A useful anneal takes the work of this many walks.
# Rebuilding gets the larger share of a run that affords so many tries, unless the annealer does
# well alone: as it does for a team that need only keep apart, once there is a plan.
_REBUILD_SHARES, _MANY_TRIES = (0.15, 0.6), 20
_MOST_REBUILT = 3
_POLISH_WORK, _POLISH_FROM = 1e4, 0.3  # for each search; and where in the schedule it starts
_SLACK = 0.3  # of the mean gain: the loss that a rebuild may make at first


def _merit(find: Walked) -> tuple[bool, float]:
    return find.is_legal, find.value


class Improver:
    """Offers ever better plans to a meter. It sets itself up in its first run."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self._is_first_run, self._is_untimed = True, False
        self._remembers = any(searcher.kind.memory for searcher in meter.core.searchers)
        self._sketch_lead = 0.0  # by how much heats have lately done better with a sketch

    @cached_property
    def _walker(self) -> Walker:
        team, _, target = setting_of(self.meter)
        return Walker(self.meter, team, target)

    @cached_property
    def _seeds(self) -> Seeds:
        return Seeds(self._walker)

    @cached_property
    def _annealing(self) -> Annealing:
        return Annealing(self._walker, self._seeds)

    @property
    def _spare_bytes(self) -> float:
        return self.meter.limits.gigabytes * BYTES_PER_GB / 2

    @property
    def _least_work(self) -> float:
        return max(_LEAST_WALKS * self._walker.work, 1e6)

    def run(self, budget: Budget) -> None:
        """Spend the budget on one whole schedule."""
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
            self._is_untimed = bool(timeless or cramped)
        if not self._is_untimed and (core.apart or self._remembers):
            self._rebuild(budget.rest())
        self._race(budget.rest())
        if is_all and not meter.must_stop():
            meter.stop("work")  # What is left would not score one more plan.

    def _race(self, budget: Budget) -> None:
        walker, team, finds = self._walker, self._walker.team, []
        count = self._count(_SKETCHED, budget)
        if not self._is_untimed and count > 1:
            finds = self._try_both_ways(budget.part(2 * _SKETCHED.share / max(count, 5)))
        elif not self._is_untimed and self._sketch_lead >= 0 and budget.work > 8 * walker.work:
            before = self.meter.value
            if sketch := self._annealing.untimed(team, self._best(), budget.part(0.25)):
                self._sketch_lead = min(sketch.value - before, 0)
        heats = _SKETCHED if finds and self._sketch_lead > 0 else _PLAIN
        if (count := self._count(heats, rest := budget.rest())) > 1:
            self._hold_heats(rest.part(heats.share), count, finds)
        if (rest := budget.rest()).work > walker.work and rest.lasts:
            self._heat(team, self._best(), rest, start=_AFTER_HEATS if count > 1 else 0.0)

    def _count(self, heats: _Heats, budget: Budget) -> int:
        """A larger budget goes both to more heats and to longer ones."""
        searches = self._walker.team.size * self._walker.team.horizon
        afforded = heats.share * budget.work / max(heats.least * searches, self._least_work)
        return int(min(_MOST_HEATS, _HEATS_GROWTH * afforded**0.5, afforded))

    def _try_both_ways(self, budget: Budget) -> list[Walked]:
        """Anneal the best seed with a sketch and without, and keep the better."""
        team, seed = self._walker.team, self._seeds.best_first()[0]
        sketched = self._heat(team, seed, budget.part(0.5), sketched=True)
        if not sketched or not (plain := self._heat(team, seed, budget.rest())):
            return []
        self._sketch_lead = max(self._sketch_lead, 0) / 2 + sketched.value - plain.value
        return [max(sketched, plain, key=_merit)]

    def _hold_heats(self, budget: Budget, count: int, finds: list[Walked]) -> None:
        team, random, seeds = self._walker.team, self.meter.random, self._seeds.best_first()
        while budget.lasts:
            free, share = team, 1 / count
            if len(finds) < min(len(seeds), _OF_SEEDS * count):
                plan = seeds[len(finds)]
            elif len(finds) < _OF_WHOLE_PLANS * count:
                # Only plans that are polished alike tell which ground is better.
                plan = max(finds, key=_merit).plan
                if random.random() < _REDIRECTED_WHOLE:
                    plan = self._redirected(plan)
            else:
                free, plan = self._part_of_the_best()
                share *= _PART_HEAT * (1 - free.fixed.mean() / team.horizon)
            heat = budget.part(max(share, self._least_work / budget.work))
            sketched = (self._sketch_lead > 0) == (random.random() < _AS_LEADS)
            if found := self._heat(free, plan, heat, sketched=sketched):
                finds.append(found)

    def _movers(self) -> list[int]:
        random = self.meter.random
        return random.permutation(self._walker.team.size)[: 1 + random.integers(2)].tolist()

    def _redirected(self, plan: Places) -> Places:
        """The plan with one or two searchers sent elsewhere, mostly from their start."""
        team, route = self._walker.team, plan.copy()
        for who in self._movers():
            column = int(team.horizon * self.meter.random.uniform(-1.4, 0.7))
            redirect(self.meter, route, who, max(team.fixed[who], column))
        return self._walker.finish(route).plan

    def _part_of_the_best(self) -> tuple[Team, Places]:
        """The best plan with one or two searchers set free, of whom one may be sent elsewhere."""
        team, random, plan = self._walker.team, self.meter.random, self._best()
        movers, fixed = self._movers(), np.full(team.size, team.horizon)
        column = max(team.fixed[movers[0]], int(team.horizon * random.uniform(-0.5, 0.8)))
        fixed[movers] = 0
        if random.random() > 0.5:
            fixed[movers[0]] = column
        if random.random() < _REDIRECTED_PART:
            redirect(self.meter, plan, movers[0], column)
            plan = self._walker.finish(plan).plan
        return team.holding(plan, fixed), plan

    def _heat(
        self, team: Team, plan: Places, budget: Budget, *, sketched: bool = False, start: float = 0
    ) -> Walked | None:
        if self._is_untimed:
            return self._annealing.untimed(team, plan, budget)
        if sketched:
            sketch = self._annealing.untimed(team, plan, budget.part(_SKETCH_SHARE))
            if not sketch or self.meter.must_stop():
                return sketch
            plan, start = sketch.plan, _AFTER_SKETCH
        return self._annealing.timed(team, plan, budget.rest(), start)

    def _rebuild(self, run: Budget) -> None:
        """Again and again, give a few searchers new paths, and polish the plan by annealing."""
        meter, walker, team = self.meter, self._walker, self._walker.team
        reply_work, size = reroute_cost(team, walker.target)
        polish = max(_POLISH_WORK * team.size * team.horizon, _LEAST_WALKS * walker.work)
        try_work = 2 * reply_work + polish
        is_needed = meter.plan is None or self._remembers
        budget = run.part(_REBUILD_SHARES[is_needed and bool(run.work > _MANY_TRIES * try_work)])
        if budget.work < try_work or size > self._spare_bytes or meter.must_stop():
            return
        plan, value, gain, random = (
            self._best(),
            meter.value,
            self._annealing.mean_gain(),
            meter.random,
        )
        target = in_view(walker, team, plan, gain, 10 * run.work)
        rerouter = Rerouter(meter, team, walker.apart, target, gain)
        while budget.lasts and not meter.closed:
            searchers = random.permutation(team.size)[: 1 + random.integers(_MOST_REBUILT)]
            if (route := rerouter.rebuilt(plan, searchers)) is None:
                return
            rng = rng_from(random)
            annealer = TimedAnnealer(team, walker.apart, target, route, rng, gain, polish)
            found = self._annealing.cool(annealer, Budget(meter, polish), _POLISH_FROM)
            slack = _SLACK * gain * random.exponential() * max(0, 1 - budget.used)
            if found and found.is_legal and found.value > value - slack:
                plan, value = found.plan, found.value
            elif found and value == -np.inf:
                plan = found.plan

    def _best(self) -> Places:
        """The best plan so far, whoever found it. While there is none, a seed that clashes."""
        plan = self.meter.plan
        return (
            self._seeds.best_first()[0].copy() if plan is None else self._walker.team.rows_of(plan)
        )
