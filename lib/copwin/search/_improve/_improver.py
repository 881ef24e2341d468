"""Chooses how to spend a budget of work on better plans."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from .._crowding import rule_out_crowding
from .._meter import BYTES_PER_GB, CHUNK_WORK, Meter
from ._edits import rng_from
from ._fields import BYTES_PER_STATE_STEP
from ._reroute import Rerouter, reroute_cost
from ._seeds import Seeds
from ._setting import setting_of
from ._target import Target, cropped, states_near
from ._team import Places
from ._timed import TimedAnnealer
from ._untimed import UntimedAnnealer
from ._walk import Walked, Walker

Annealer = TimedAnnealer | UntimedAnnealer

_SEEDS_SHARE = 0.5
_UNTIMED_SHARE = 0.3  # of a run on a still target, if the time of a search matters too
_SHORT_HORIZON = 30
_HEATS, _HEATS_SHARE = 6, 0.24
_HEAT_WORK = 2e4, 1.5e6  # the least and the most, for each search
_LEAST_WALKS = 10  # A useful anneal takes the work of this many walks.
_LEAST_ROUNDS = 30
_FEW_STATES = 100
_FAINT = 1e-3  # of the mean gain: the timed annealer ignores states that never hold more
_TEMPERATURES = 100
_CALL_WORK = 15_000
# Rebuilding gets the larger share of a run that affords so many tries, unless the annealer does
# well alone: as it does for a team that need only keep apart, once there is a plan.
_REBUILD_SHARES, _MANY_TRIES = (0.15, 0.6), 20
_MOST_REBUILT = 3
_POLISH_WORK, _POLISH_FROM = 1e4, 0.3  # for each search; and where in the schedule it starts
_SLACK = 0.3  # of the mean gain: the loss that a rebuild may make at first


class Improver:
    """Offers ever better plans to a meter. It sets itself up in its first run."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self._is_first_run = True
        self._remembers = any(searcher.kind.memory for searcher in meter.core.searchers)

    @cached_property
    def _walker(self) -> Walker:
        team, _, target = setting_of(self.meter)
        return Walker(self.meter, team, target)

    @cached_property
    def _seeds(self) -> Seeds:
        return Seeds(self._walker)

    @property
    def _spare_bytes(self) -> float:
        return self.meter.limits.gigabytes * BYTES_PER_GB / 2

    def run(self, work: float) -> None:
        """Spend about so much work on one whole schedule, or less if a limit comes first."""
        meter, core = self.meter, self.meter.core
        if meter.plan is not None and meter.must_stop():
            return
        # On a quick machine a schedule should still last until the time limit.
        work = min(
            work, meter.limits.work - meter.work, 1.5e9 * (meter.limits.seconds - meter.seconds)
        )
        until = meter.work + work
        can_anneal = work > _LEAST_WALKS * self._walker.work
        self._seeds.grow(_SEEDS_SHARE * work if can_anneal else work, self._spare_bytes)
        if self._is_first_run:
            self._is_first_run = False
            rule_out_crowding(meter)
        if meter.upper_bound < 0:
            return
        untimed = 0.0
        if core.still and core.places is None:
            timeless = np.ptp(core.reward) == np.ptp(core.visibility) == 0
            cramped = self._room(work) < 2 * len(core.searchers) * core.horizon
            # Only the timed annealer can mend a clash, or move a sortie.
            is_free = meter.plan is not None and not self._remembers
            alone = core.horizon > _SHORT_HORIZON and (timeless or cramped) and is_free
            untimed = 1 if alone else _UNTIMED_SHARE
            self._race(self._untimed, untimed * (until - meter.work), untimed)
        if untimed < 1:
            if core.apart or self._remembers:
                self._rebuild(until - meter.work)
            self._race(self._timed, until - meter.work, 1)
        if until >= meter.limits.work and not meter.must_stop():
            meter.stop("work")  # What is left would not score one more plan.

    def _seconds_left(self) -> float:
        """Less the time to score a last plan."""
        meter = self.meter
        return 0.95 * meter.limits.seconds - meter.seconds - 2e-9 * self._walker.work

    def _race(
        self, annealer: Callable[[Places, float], Annealer], work: float, time_share: float
    ) -> None:
        """Anneal the best plan so far, whoever found it.

        Short heats from the seeds come first, as the best seed may not lead to the best plan.
        """
        meter, team, seeds = self.meter, self._walker.team, self._seeds.best_first()
        until, searches = meter.work + work, team.size * team.horizon
        least, most = (
            max(each * searches, 1e6, _LEAST_WALKS * self._walker.work) for each in _HEAT_WORK
        )
        heat = min(max(_HEATS_SHARE * work / _HEATS, least), most)
        for number in range(min(_HEATS, int(1.001 * _HEATS_SHARE * work / heat))):
            if meter.must_stop() or not seeds:
                break
            self._anneal(annealer(seeds[number % len(seeds)], heat), heat, time_share * heat / work)
        work = until - meter.work
        # Scoring the outcome takes a walk, so less work than that can do nothing.
        if not meter.must_stop() and work > self._walker.work and self._seconds_left() > 0:
            self._anneal(annealer(self._best(), work), work, time_share)

    def _rebuild(self, run_work: float) -> None:
        """Again and again, give a few searchers new paths, and polish the plan by annealing."""
        meter, walker, team = self.meter, self._walker, self._walker.team
        reply_work, size = reroute_cost(team, walker.target)
        polish = max(_POLISH_WORK * team.size * team.horizon, _LEAST_WALKS * walker.work)
        try_work = 2 * reply_work + polish
        is_needed = meter.plan is None or self._remembers
        share = _REBUILD_SHARES[is_needed and bool(run_work > _MANY_TRIES * try_work)]
        work, seconds = share * run_work, meter.seconds + share * self._seconds_left()
        if work < try_work or size > self._spare_bytes or meter.must_stop():
            return
        plan, value, until = self._best(), meter.value, meter.work + work
        gain, target, random = self._mean_gain(), self._in_view(plan, run_work), meter.random
        rerouter = Rerouter(meter, team, walker.apart, target, gain)
        while meter.work < until and meter.seconds < seconds and not meter.closed:
            searchers = random.permutation(team.size)[: 1 + random.integers(_MOST_REBUILT)]
            if (route := rerouter.rebuilt(plan, searchers)) is None:
                return
            rng = rng_from(random)
            annealer = TimedAnnealer(team, walker.apart, target, route, rng, gain, polish)
            found = self._anneal(annealer, polish, 1, _POLISH_FROM)
            slack = _SLACK * gain * random.exponential() * max(0, until - meter.work) / work
            if found and found.is_legal and found.value > value - slack:
                plan, value = found.plan, found.value
            elif found and value == -np.inf:
                plan = found.plan

    def _best(self) -> Places:
        """The best plan so far, whoever found it. While there is none, a seed that clashes."""
        plan = self.meter.plan
        return self._seeds.best_first()[0] if plan is None else self._walker.team.rows_of(plan)

    def _mean_gain(self) -> float:
        """The scale of all temperatures: what the best plan's mean search is worth.

        Once nearly all is found, changes are worth far less than that, and the scale falls too.
        """
        value, team, target = self.meter.value, self._walker.team, self._walker.target
        value = self._seeds.best_value if self.meter.plan is None else value
        unfound = max(float(target.reward[0] * target.prior.sum()) - value, 1e-12 * value)
        return min(value, 25 * unfound) / (team.size * team.horizon)

    def _untimed(self, plan: Places, _: float) -> UntimedAnnealer:
        meter, core, team = self.meter, self.meter.core, self._walker.team
        gain = max(self._mean_gain() / max(core.reward.mean(), 1e-300), 1e-300)
        meter.spend(200_000 + 10 * team.rows)
        visibility, rng = float(core.visibility.mean()), rng_from(meter.random)
        return UntimedAnnealer(team, core.prior, visibility, plan, rng, gain)

    def _room(self, work: float) -> int:
        """How many of the target's states the timed annealer can afford."""
        core = self.meter.core
        state_work = 8 + 2 * core.motions[0].nnz / len(core.prior)
        room = min(self._spare_bytes / BYTES_PER_STATE_STEP, work / _LEAST_ROUNDS / state_work)
        return int(max(room / core.horizon, _FEW_STATES))

    def _timed(self, plan: Places, work: float) -> TimedAnnealer:
        walker, target, gain = self._walker, self._in_view(plan, work), self._mean_gain()
        rng = rng_from(self.meter.random)
        return TimedAnnealer(walker.team, walker.apart, target, plan, rng, gain, work)

    def _in_view(self, plan: Places, work: float) -> Target:
        """The target on its states nearest the plan, as many as memory and work allow."""
        meter, core, gain = self.meter, self.meter.core, self._mean_gain()
        team, states, target = setting_of(meter)
        room = self._room(work)
        is_sampled = core.places is not None and core.still
        if is_sampled:
            states = states[:: -(-len(states) // room)]
        elif len(states) > _FEW_STATES:
            states = states[self._walker.peak * core.reward[0] >= _FAINT * gain]
        if len(states) > room and core.places is not None:  # Tracks beside a target that moves.
            states = np.sort(states[np.argsort(-self._walker.peak[states])[:room]])
        elif len(states) > room:
            seen = team.seen_from(plan[:, 1:])
            near = seen if core.still else states_near(core, seen)
            states = np.sort(near[np.isin(near, states)][:room])
        if len(states) < len(target.prior):
            target = cropped(core, states)
            if is_sampled:  # A sample of the tracks stands for them all.
                target.prior[:] /= target.prior.sum() or 1
        meter.spend(100_000 + 10 * len(states) * core.horizon)
        return target

    def _anneal(
        self, annealer: Annealer, work: float, time_share: float, start: float = 0.0
    ) -> Walked | None:
        """Run a schedule, from the share `start` of it on, and offer the outcome."""
        meter = self.meter
        work -= self._walker.work
        began, seconds = meter.seconds, time_share * self._seconds_left()
        spent, progress = 0, 0.0
        chunk = int(max(10 * _CALL_WORK, min(CHUNK_WORK, work / _TEMPERATURES)))
        while progress < 1 and not meter.must_stop():
            done = annealer.advance(start + (1 - start) * progress, chunk) + _CALL_WORK
            spent += done
            meter.spend(done)
            # A schedule that would not end by the time limit follows the clock.
            progress = max(spent / max(work, 1), (meter.seconds - began) / max(seconds, 1e-9))
        return self._walker.offer(annealer.route())
