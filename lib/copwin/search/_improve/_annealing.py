"""Runs the annealers' schedules, and offers what they find."""

import numpy as np

from .._budget import Budget
from .._meter import CHUNK_WORK
from ._edits import rng_from
from ._kicks import Kicker
from ._seeds import Seeds
from ._stills import blurred_looks, mean_mass
from ._team import Places
from ._timed import TimedAnnealer
from ._untimed import UntimedAnnealer
from ._view import FollowingAnnealer
from ._walk import Walked, Walker, merit

Annealer = TimedAnnealer | FollowingAnnealer | UntimedAnnealer

# A sketch's share of an anneal, and the share of the timed schedule that it stands in for.
_SKETCH_SHARE, _AFTER_SKETCH = 0.45, 0.4
_MENDING_SHARE, _MENDING_FROM = 0.3, 0.7
# The kicks' share of a long anneal, and the share of the schedule that would undo their gains.
_KICKING_SHARE, _AFTER_KICKS = 0.45, 0.25
_SETTLING_WALKS, _SETTLING_FROM = 300, 0.6
_SETTLINGS_PER_ROUND, _SHORTEST_ROUND = 4, 3e8
_TEMPERATURES = 100
_CALL_WORK = 15_000


class Annealing:
    """The outcome of a schedule is None if a limit came before it could be scored.

    `start` is the share of a timed schedule to leave out.
    """

    def __init__(self, walker: Walker, seeds: Seeds) -> None:
        self._meter, self._walker, self._seeds = walker.meter, walker, seeds
        self.is_untimed = False  # whether the untimed annealer does all the work

    @property
    def best(self) -> Walked:
        """The best plan so far, whoever found it. While there is none, a seed that clashes."""
        meter = self._meter
        if meter.plan is None:
            return self._seeds.best
        return Walked(meter.value, self._walker.team.rows_of(meter.plan), is_legal=True)

    @property
    def needs_new_paths(self) -> bool:
        """Small changes seldom mend every clash, and cannot move a sortie to another time."""
        searchers = self._meter.core.searchers
        return self._meter.plan is None or any(searcher.kind.memory for searcher in searchers)

    @property
    def can_kick(self) -> bool:
        """Kicks are for the untimed annealer alone, and know nothing of clashes."""
        return self.is_untimed and self._walker.apart is None

    def mean_gain(self) -> float:
        """The scale of all temperatures: what the best plan's mean search is worth.

        Once nearly all is found, changes are worth far less than that, and the scale falls too.
        """
        value, team, target = self.best.value, self._walker.team, self._walker.target
        unfound = max(float(target.reward[0] * target.prior.sum()) - value, 1e-12 * value)
        return min(value, 25 * unfound) / (team.size * team.horizon)

    def anneal(
        self, plan: Places, budget: Budget, *, sketched: bool = False, start: float = 0
    ) -> Walked | None:
        if self.is_untimed:
            return self.untimed(plan, budget)
        if sketched:
            return self.sketch_and_finish(plan, budget)[1]
        return self.timed(plan, budget, start)

    def sketch_and_finish(
        self, plan: Places, budget: Budget
    ) -> tuple[Walked | None, Walked | None]:
        sketch = self.untimed(plan, budget.part(_SKETCH_SHARE))
        if not sketch or self._meter.must_stop():
            return sketch, sketch
        return sketch, self.timed(sketch.plan, budget.rest(), _AFTER_SKETCH)

    def untimed(self, plan: Places, budget: Budget) -> Walked | None:
        meter, core, team = self._meter, self._meter.core, self._walker.team
        gain = max(self.mean_gain() / max(core.reward.mean(), 1e-300), 1e-300)
        meter.spend(200_000 + 10 * team.rows)
        looks, mass, rng = (
            meter.shared(blurred_looks),
            meter.shared(mean_mass),
            rng_from(meter.random),
        )
        visibility = float(core.visibility.mean())
        annealer = UntimedAnnealer(
            team, looks, mass, visibility, plan, rng, gain, is_sketch=not core.still
        )
        if self.can_kick:
            return self._with_kicks(annealer, gain, budget)
        if self._walker.apart is None:
            return self.cool(annealer, budget)
        # This annealer knows nothing of clashes, and stepping aside does not mend them all.
        found = self.cool(annealer, budget.part(1 - _MENDING_SHARE))
        if found and not found.is_legal and not meter.must_stop():
            return self.timed(found.plan, budget.rest(), _MENDING_FROM)
        return found

    def _with_kicks(self, annealer: UntimedAnnealer, gain: float, budget: Budget) -> Walked | None:
        """If the work allows, rounds of kicks come before the schedule.

        A short anneal of the whole settles the prices first, and the lengths after each round.
        """
        meter, kicking = self._meter, budget.part(_KICKING_SHARE)
        settling = _SETTLING_WALKS * self._walker.work
        each = max(_SETTLINGS_PER_ROUND * settling, _SHORTEST_ROUND)
        rounds = round((kicking.work - settling) / each)
        if rounds < 1:
            return self.cool(annealer, budget)
        found = [self.cool(annealer, kicking.part(settling / kicking.work), _SETTLING_FROM)]
        for left in range(rounds, 0, -1):
            if (turn := kicking.rest().part(1 / left)).lasts:
                Kicker(meter, annealer, gain).run(turn.part(1 - min(settling / turn.work, 0.5)))
                found.append(self.cool(annealer, turn.rest(), _SETTLING_FROM))
        if budget.lasts:
            found.append(self.cool(annealer, budget.rest(), _AFTER_KICKS))
        return max(filter(None, found), key=merit, default=None)

    def timed(self, plan: Places, budget: Budget, start: float = 0.0) -> Walked | None:
        annealer = FollowingAnnealer(self._walker, plan, self.mean_gain(), budget.work)
        return self.cool(annealer, budget, start)

    def cool(self, annealer: Annealer, budget: Budget, start: float = 0.0) -> Walked | None:
        schedule = budget.rest(reserve=self._walker.work)  # Scoring the outcome takes a walk.
        chunk = int(np.clip(schedule.work / _TEMPERATURES, 10 * _CALL_WORK, CHUNK_WORK))
        while schedule.lasts:
            progress = start + (1 - start) * min(schedule.used, 1)
            self._meter.spend(annealer.advance(progress, chunk) + _CALL_WORK)
        return self._walker.offer(annealer.route())
