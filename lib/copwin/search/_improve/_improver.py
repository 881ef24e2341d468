"""Chooses how to spend a budget of work on better plans."""

from functools import cached_property

import numpy as np

from .._meter import BYTES_PER_GB, CHUNK_WORK, Meter
from ._edits import dice_from
from ._fields import BYTES_PER_STATE_STEP
from ._setting import setting_of
from ._target import cropped, states_near
from ._team import Places
from ._timed import TimedAnnealer
from ._untimed import UntimedAnnealer
from ._walk import Walker

_LEAST_ROUNDS = 30
_FAINT = 1e-3
_TEMPERATURES = 100
_SHORT_HORIZON = 30
_CALL_WORK = 15_000


class Improver:
    """Offers ever better plans to a meter. It sets itself up in its first run."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self._looked_ahead = False

    @cached_property
    def _walker(self) -> Walker:
        team, _, target = setting_of(self.meter)
        walker = Walker(self.meter, team, target)
        walker.offer(team.past)
        return walker

    @property
    def _spare_bytes(self) -> float:
        return self.meter.limits.gigabytes * BYTES_PER_GB / 2

    def run(self, work: float) -> None:
        """Spend about so much work on one whole schedule, from the meter's best plan."""
        meter, core = self.meter, self.meter.core
        if meter.plan is not None and meter.must_stop():
            return
        work = min(work, 2e9 * (meter.limits.seconds - meter.seconds))
        until = min(meter.work + work, meter.limits.work)
        self._look_ahead((until - meter.work) / 3)
        untimed = 0.0
        if core.still and core.places is None:
            timeless = np.ptp(core.reward) == np.ptp(core.visibility) == 0
            untimed = 1 if timeless and core.horizon > _SHORT_HORIZON else 0.3
        if untimed and not meter.must_stop():
            self._anneal(self._untimed(), untimed * (until - meter.work))
        if untimed < 1 and not meter.must_stop():
            self._anneal(self._timed(until - meter.work), until - meter.work)

    def _look_ahead(self, work: float) -> None:
        walker = self._walker
        needed, size = walker.outlook_cost()
        if self._looked_ahead or needed > work or size > self._spare_bytes:
            return
        self._looked_ahead = True
        if outlook := walker.outlook():
            for trust in 1, 0.3:
                walker.offer(walker.team.past, outlook=outlook, trust=trust)

    def _incumbent(self) -> tuple[Places, float]:
        """The best plan, and what its mean search is worth."""
        plan = self.meter.plan
        assert plan is not None
        return self._walker.team.rows_of(plan), self.meter.value / plan.size

    def _untimed(self) -> UntimedAnnealer:
        meter, core = self.meter, self.meter.core
        plan, gain = self._incumbent()
        gain = max(gain / max(core.reward.mean(), 1e-300), 1e-300)
        visibility, dice = float(core.visibility.mean()), dice_from(meter.random)
        return UntimedAnnealer(self._walker.team, core.prior, visibility, plan, dice, gain)

    def _timed(self, work: float) -> TimedAnnealer:
        meter, core = self.meter, self.meter.core
        (team, states, _), (plan, gain) = setting_of(meter), self._incumbent()
        state_work = 8 + 2 * core.motions[0].nnz / len(core.prior)
        room = min(self._spare_bytes / BYTES_PER_STATE_STEP, work / _LEAST_ROUNDS / state_work)
        room = int(max(room / core.horizon, 100))
        if core.places is not None:
            states = states[:room]
        else:
            states = states[self._walker.peak * core.reward[0] >= _FAINT * gain]
        if len(states) > room:
            seen = team.seen_from(plan[:, 1:])
            near = seen if core.still else states_near(core, seen)
            states = np.sort(near[np.isin(near, states)][:room])
        return TimedAnnealer(team, cropped(core, states), plan, dice_from(meter.random), gain)

    def _anneal(self, annealer: TimedAnnealer | UntimedAnnealer, work: float) -> None:
        meter = self.meter
        work -= self._walker.work
        began, spent, progress = meter.seconds, 0, 0.0
        seconds = 0.99 * meter.limits.seconds - began - 3e-9 * self._walker.work - 0.03
        chunk = int(max(1, min(CHUNK_WORK, min(work, 1e9 * seconds) / _TEMPERATURES)))
        while progress < 1 and not meter.must_stop():
            done = annealer.advance(progress, chunk) + _CALL_WORK
            spent, meter.work = spent + done, meter.work + done
            # A schedule that would not end by the time limit follows the clock.
            progress = max(spent / max(work, 1), (meter.seconds - began) / max(seconds, 1e-9))
        self._walker.offer(annealer.route())
