"""Gives searchers new paths in turn, by replies that are made to differ from try to try."""

import numpy as np

from .._kernels._rows import Integers
from .._meter import CHUNK_WORK, Meter
from ._apart import Apart
from ._fields import BYTES_PER_STATE_STEP, fields_for
from ._replies import PASSES, Labels, Prospects, Reply, advance_reply
from ._target import Target, look_work
from ._team import NOWHERE, Places, Team

_LEAST_ENTRIES, _MOST_ENTRIES = 128, 256
_NEGLIGIBLE = 0.025  # of the mean gain: less than this is dropped from `taken`
# The gains get noise. The slots, the cap and the trust are drawn: no one value suits all.
_STEP_NOISE, _ROW_NOISE = 0.2, 0.12
_LABELS_A_ROW = 1, 1, 3
# A prospect would sit on a peak for ever, so its gains are capped at so many mean gains.
_LEAST_CAP, _MOST_CAP = 1.3, 6.5
_CALL_WORK = 100_000


def _entries(team: Team, target: Target) -> int:
    return min(max(_LEAST_ENTRIES, 3 * look_work(team, target)), _MOST_ENTRIES)


def reroute_cost(team: Team, target: Target, width: int) -> tuple[float, float]:
    """About the work of one reply with a beam of this width, and the bytes."""
    rows, entries = len(team.reach), _entries(team, target)
    width = min(width, rows * max(_LABELS_A_ROW))
    row_work = 2 + len(team.moves.to) / team.rows + look_work(team, target)
    work = team.horizon * (6 * width * entries + 20 * len(target.prior) + rows * row_work)
    size = team.horizon * (4 * rows + 8 * width) + 16 * width * entries + 100 * rows
    size += BYTES_PER_STATE_STEP * team.horizon * len(target.prior)
    return work + 20 * team.rows, size + 60 * team.rows


class Rerouter:
    def __init__(
        self, meter: Meter, team: Team, apart: Apart | None, target: Target, gain: float, width: int
    ) -> None:
        """`gain` is what a mean search is worth, and `width` the beam's."""
        self._meter, self._team, self._apart, self._target = meter, team, apart, target
        self._gain, self._fields = gain, fields_for(target)
        self._prospects = Prospects(
            team.reach,
            np.zeros(team.horizon + 1, np.int64),
            np.zeros(team.rows, np.int32),
            np.zeros((team.horizon, len(team.reach)), np.float32),
            np.zeros((2, team.rows)),
        )
        made = len(team.reach) * max(_LABELS_A_ROW)  # the most in a column, before it is pruned
        shape = 2, min(width, made), _entries(team, target)
        count = 1 + shape[1] * team.horizon + made
        self._labels = Labels(
            np.zeros(team.horizon + 2, np.int64),
            np.empty(count, np.int32),
            np.empty(count, np.int32),
            np.empty((team.rows, max(_LABELS_A_ROW)), np.int32),
            np.zeros(made),
            np.zeros((2, made)),
            np.zeros(shape[:2], np.int32),
            np.empty(shape, np.int32),
            np.empty(shape, np.float32),
        )

    def rebuilt(self, plan: Places, searchers: Integers, kept: Integers) -> Places | None:
        """The plan with these searchers taken out, and put back in turn. None at a limit.

        `kept` is by searcher: so many of its first steps stay as they are.
        """
        plan, team = plan.copy(), self._team
        present = np.ones(team.size, bool)
        present[searchers] = False
        for who in searchers.tolist():
            column = max(kept[who], team.fixed[who])
            past = np.where(np.arange(team.horizon + 1) <= column, plan[who], NOWHERE)
            reply = self._any_reply(plan[present], who, past.astype(np.int32))
            apart = self._apart and self._apart._replace(fixed=team.fixed[present])
            arrays = team.moves, team.endings, apart, team.looks, self._target, self._fields
            own, stage = (self._prospects_from(plan[who], column), self._labels, reply), 0
            while stage < PASSES * team.horizon:
                if self._meter.must_stop():
                    return None
                stage, work = advance_reply(*arrays, *own, plan[who], stage, CHUNK_WORK)
                self._meter.spend(work + _CALL_WORK)
            present[who] = True
        return plan

    def _any_reply(self, others: Places, who: int, past: Places) -> Reply:
        team, random = self._team, self._meter.random
        tilt = random.normal() * np.linspace(-1, 1, team.horizon)
        by_step = np.exp(_STEP_NOISE * random.random() * (tilt + random.normal(size=team.horizon)))
        by_row = np.exp(_ROW_NOISE * random.random() * random.normal(size=team.rows))
        tightness, slots = random.uniform(_LEAST_CAP / _MOST_CAP, 1), random.choice(_LABELS_A_ROW)
        cap, trust = self._gain * _LEAST_CAP / tightness, random.uniform(0.5, 1) * tightness**0.5
        negligible = _NEGLIGIBLE * self._gain / max(self._target.reward[0], 1e-300)
        self._meter.spend(20 * team.rows)
        return Reply(others, who, past, by_step, by_row, int(slots), cap, trust, negligible)

    def _prospects_from(self, path: Places, column: int) -> Prospects:
        """Ready to be filled in, for a path that is kept up to this column."""
        team, prospects = self._team, self._prospects
        reach, depths = team.within(path[column : column + 1], team.horizon - column)
        if not column:  # An origin is not searched.
            reach, depths = reach[1:], depths[1:]
        prospects.number[reach] = np.arange(len(reach))
        prospects.within[:] = (depths + column).searchsorted(np.arange(team.horizon + 1), "right")
        return prospects._replace(reach=reach)
