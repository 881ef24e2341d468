"""Gives searchers new paths in turn, by replies that are made to differ from try to try."""

import numpy as np

from .._meter import CHUNK_WORK, Meter
from ._apart import Apart
from ._fields import BYTES_PER_STATE_STEP, fields_for
from ._prospects import Prospects, ledger_bytes, prospects_for
from ._replies import PASSES, Labels, Reply, advance_reply
from ._target import Target, look_work
from ._team import Places, Team

_LEAST_ENTRIES, _MOST_ENTRIES = 128, 256
_NEGLIGIBLE = 0.025  # of the mean gain: less than this is dropped from `taken`
# The gains get noise, and the trust in prospects is drawn: no one value suits all.
_STEP_NOISE, _ROW_NOISE = 0.08, 0.06
_TRUST = 0.4, 1
_OVERLAP_WORK = 200  # for each label
_POOR = 0.45  # of the mean gain: a prospect may count a gain this small again and again
_CALL_WORK = 100_000


def _entries(team: Team, target: Target) -> int:
    """Of a label's `taken`."""
    if target.still:
        return len(target.prior)
    return min(max(_LEAST_ENTRIES, 3 * look_work(team, target)), _MOST_ENTRIES)


def _ahead(team: Team, target: Target) -> int:
    """For how many steps a prospect is checked against what a label has taken."""
    return 2 + _OVERLAP_WORK // look_work(team, target)


def reroute_cost(team: Team, target: Target, width: int) -> tuple[float, float]:
    """About the work of one reply with a beam of this width, and the bytes."""
    rows, states, entries = len(team.reach), len(target.prior), _entries(team, target)
    width, degree = min(width, rows), len(team.moves.to) / team.rows
    look = look_work(team, target)
    label_work = degree * (8 + look * (1 + _ahead(team, target) / 2))
    label_work += entries / 5 if target.still else 12 * entries
    row_work = 12 + 2 * degree + look / 2  # About a fifth of the rows in reach need a ledger.
    step_work = width * label_work + (8 if target.still else 20) * states + rows * row_work
    size = team.horizon * (8 * rows + 8 * width + BYTES_PER_STATE_STEP * states)
    size += (8 if target.still else 16) * width * entries + rows * (
        120 + 2 * ledger_bytes(team, target)
    )
    return team.horizon * step_work + 20 * team.rows, size + 80 * team.rows


class Rerouter:
    def __init__(
        self, meter: Meter, team: Team, apart: Apart | None, target: Target, gain: float, width: int
    ) -> None:
        """`gain` is what a mean search is worth, and `width` the beam's."""
        self._meter, self._team, self._apart, self._target = meter, team, apart, target
        self._gain, self._fields = gain, fields_for(target)
        self._prospects, self._ahead = prospects_for(team, target), _ahead(team, target)
        made = len(team.reach)  # the most in a column, before it is pruned
        shape = 2, min(width, made), _entries(team, target)
        count = 1 + shape[1] * team.horizon + made
        self._labels = Labels(
            np.zeros(team.horizon + 2, np.int64),
            np.empty(count, np.int32),
            np.empty(count, np.int32),
            np.empty(team.rows, np.int32),
            np.zeros(made),
            np.zeros(len(target.prior), np.float32),
            np.zeros((2, made)),
            np.zeros(shape[:2], np.int32),
            np.empty((*shape[:2], 0 if target.still else shape[2]), np.int32),
            np.empty(shape, np.float32),
        )

    def rebuilt(self, plan: Places, searchers: list[int]) -> Places | None:
        """The plan with these searchers taken out, and put back in turn. None at a limit."""
        plan, team = plan.copy(), self._team
        present = np.ones(team.size, bool)
        present[searchers] = False
        for who in searchers:
            reply = self._any_reply(plan[present], who)
            apart = self._apart and self._apart._replace(fixed=team.fixed[present])
            arrays = team.moves, team.endings, apart, team.looks, self._target, self._fields
            own, stage = (self._prospects_of(who), self._labels, reply), 0
            while stage < PASSES * team.horizon:
                if self._meter.must_stop():
                    return None
                stage, work = advance_reply(*arrays, *own, plan[who], stage, CHUNK_WORK)
                self._meter.spend(work + _CALL_WORK)
            present[who] = True
        return plan

    def _any_reply(self, others: Places, who: int) -> Reply:
        team, random = self._team, self._meter.random
        tilt = random.normal() * np.linspace(-1, 1, team.horizon)
        by_step = np.exp(_STEP_NOISE * random.random() * (tilt + random.normal(size=team.horizon)))
        by_row = np.exp(_ROW_NOISE * random.random() * random.normal(size=team.rows))
        past, trust = team.past[who], random.uniform(*_TRUST)
        unit = self._gain / max(self._target.reward[0], 1e-300)
        self._meter.spend(20 * team.rows)
        negligible, poor = _NEGLIGIBLE * unit, _POOR * unit
        return Reply(others, who, past, by_step, by_row, trust, self._ahead, negligible, poor)

    def _prospects_of(self, who: int) -> Prospects:
        """Ready to be filled in."""
        team, prospects, column = self._team, self._prospects, self._team.fixed[who]
        reach, depths = team.within(team.past[who, column : column + 1], team.horizon - column)
        if not column:  # An origin is not searched.
            reach, depths = reach[1:], depths[1:]
        prospects.number[reach] = np.arange(len(reach))
        prospects.within[:] = (depths + column).searchsorted(np.arange(team.horizon + 1), "right")
        return prospects._replace(reach=reach)
