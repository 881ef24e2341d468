"""Anneals a plan in which the time of each search matters.

Each round is a backward pass, and then a forward pass that tries changes which end at its step.
So the fields are always right where a change needs them.

Under `apart` a change that mends a clash is always made. One that adds a clash is made seldom, and
only while it is hot, however much it would gain.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, inlined, kernel
from .._kernels._rows import Floats, Integers, Rows
from .._meter import CHUNK_WORK
from ._apart import Apart, any_clash, clashes_along, keeps_apart, might_swap
from ._edits import RngState, any_move, any_scale, below, bridge, leads, tolerated_loss
from ._fields import Fields, fields_for, guess, price, step_back, step_forward
from ._target import Target, in_sight
from ._team import NOWHERE, Moves, Places, Team

# These are shares of the mean gain. The temperature falls from hot toward cold.
_HOT, _COLD = 0.18, 0.015
_DOUBT = 0.1  # the mean of what a guess may be too low by
# A rough and a fine price follow differences in mass this large. The rough one is this far trusted.
_ROUGH, _FINE, _MARGIN = 0.05, 0.005, 0.04
_CLASH = 0.8  # of the mean gain: the loss that must be tolerated to add a clash
_FREEZING = 0.2  # In this last share of the schedule the temperature fades to nothing.
# Trials get this many times the work of the passes, if the schedule still has so many rounds.
_TRIALS_PER_PASS, _ROUNDS = 2, 200
_LONG_SHIFT, _LONGER_SHIFT = 8, 64


class _Chain(NamedTuple):
    plan: Places
    best: Places
    values: Floats  # of `best`; roughly of `plan`; and of what arrives, so far in the pass
    draft: Places
    tally: Places
    fixed: Integers
    stage: Integers  # from -T, going back, to T - 1
    rng: RngState


class TimedAnnealer:
    def __init__(
        self,
        team: Team,
        apart: Apart | None,
        target: Target,
        plan: Places,
        rng: RngState,
        gain: float,
        work: float,
    ) -> None:
        """`gain` is what a mean search is worth, and `work` the length of the schedule."""
        self._arrays = team.moves, apart, team.looks, target, fields_for(target)
        stage, values = np.array([-team.horizon]), np.array([-np.inf, -np.inf, 0])
        draft, tally = plan[0].copy(), np.zeros(team.rows, np.int32)
        self._chain = _Chain(plan.copy(), plan.copy(), values, draft, tally, team.fixed, stage, rng)
        self.plan = self._chain.plan
        self._gain, self._unit = gain, gain / max(target.reward[0], 1e-300)
        phases = max(1, (len(target.motions.start) - 1) // max(1, len(target.prior)))
        pass_work = 6 * len(target.prior) + 2 * len(target.motions.index) // phases
        afforded = min(max(work / _ROUNDS / team.horizon, pass_work), _TRIALS_PER_PASS * pass_work)
        self._stage_work = int(max(min(afforded, CHUNK_WORK), 600 * team.size))

    def advance(self, progress: float, budget: int) -> int:
        """Work for about `budget`, at this share of the schedule. Returns the work."""
        # In a plan of few searches one change is a large part of the whole.
        hot = max(_HOT, 4 / self._chain.plan.size)
        temperature = self._gain * hot * (_COLD / hot) ** progress
        temperature *= min(max((0.98 - progress) / _FREEZING, 0.02), 1)
        arrays = *self._arrays, self._chain
        return _anneal(*arrays, temperature, self._unit, self._stage_work, budget)

    def route(self) -> Places:
        chain, (moves, apart, *_) = self._chain, self._arrays
        is_better = chain.values[1] > chain.values[0]
        if apart and chain.values[0] > -np.inf:
            is_better = is_better and keeps_apart(moves, apart, chain.plan)
        return chain.plan if is_better else chain.best


@inlined
def _draw_change(moves: Moves, chain: _Chain, who: int, last: int) -> int:
    """Draft a change that ends in column `last`. Returns its first column, or NOWHERE.

    A change is a bridge, or two of them around a stretch that is moved in time, moved over the
    map or reversed. Long stretches are often moved in time, since that takes a step from where it
    gains least to where it gains most.
    """
    path, draft, rng = chain.plan[who], chain.draft, chain.rng
    room = last - chain.fixed[who]
    head = as_int(path[last + 1]) if last + 1 < len(path) else NOWHERE
    is_long_shift = room > _LONG_SHIFT and below(rng, 10) < 3
    if not is_long_shift and (room < 2 or below(rng, 3) == 0):
        count = any_scale(rng, min(room, 4 if below(rng, 8) else 32))
        first = last + 1 - count
        draft[first - 1] = path[first - 1]
        return first if bridge(moves, rng, draft, first, count, head) else NOWHERE
    if is_long_shift:
        length = _LONG_SHIFT + any_scale(rng, min(room - _LONG_SHIFT, _LONGER_SHIFT))
    else:
        length = 1 + any_scale(rng, min(room - 1, 6 if below(rng, 8) else room))
    first = last + 1 - length
    before, after = below(rng, 3), below(rng, 3)
    begin, end = first + before, last - after
    if begin > end:
        return NOWHERE
    draft[first - 1] = path[first - 1]
    # Of eight kinds, four move the stretch in time, two reverse it and two move it over the map.
    kind, source, direction, offset = below(rng, 4 if is_long_shift else 8), begin, 1, 0
    if kind < 4:
        source += (1 if below(rng, 3) else 1 + any_scale(rng, 8)) * (1 if kind & 1 else -1)
    elif kind < 6:
        source, direction = end + below(rng, 3) - 1, -1
    else:
        offset = any_move(moves, rng, path[begin]) - path[begin]
    final = source + direction * (end - begin)
    if min(source, final) < 1 or max(source, final) >= len(path):
        return NOWHERE
    draft[begin], draft[end] = path[source] + offset, path[final] + offset
    if not (
        min(draft[begin], draft[end]) >= 0
        and max(draft[begin], draft[end]) < len(moves.ends)
        and bridge(moves, rng, draft, end + 1, after, head)
        and bridge(moves, rng, draft, first, before, as_int(draft[begin]))
    ):
        return NOWHERE
    for column in range(begin + 1, end + 1):
        draft[column] = row = as_int(path[source + direction * (column - begin)]) + offset
        if kind >= 4 and (row < 0 or not leads(moves, as_int(draft[column - 1]), row)):
            return NOWHERE
    return first


@inlined
def _swap_futures(moves: Moves, apart: Apart | None, chain: _Chain, column: int) -> None:
    """Let two searchers who meet go on along each other's paths, which changes no search."""
    plan = chain.plan
    one, other = below(chain.rng, len(plan)), below(chain.rng, len(plan))
    if (
        column >= max(chain.fixed[one], chain.fixed[other])
        and leads(moves, as_int(plan[one, column]), as_int(plan[other, column + 1]))
        and leads(moves, as_int(plan[other, column]), as_int(plan[one, column + 1]))
    ):
        if apart is not None:  # noqa: SIM102 (Numba drops only a test that stands alone.)
            if might_swap(moves, apart, plan, one, other, column + 1) or might_swap(
                moves, apart, plan, other, one, column + 1
            ):
                return
        for later in range(column + 1, plan.shape[1]):
            plan[one, later], plan[other, later] = plan[other, later], plan[one, later]


@inlined
def _keep_if_best(
    moves: Moves, apart: Apart | None, target: Target, fields: Fields, chain: _Chain
) -> None:
    value = chain.values[2]
    for state in range(len(target.prior)):
        value += target.prior[state] * fields.spare[state]
    chain.values[1], chain.values[2] = value, 0.0
    if value > chain.values[0]:
        if apart is not None:  # noqa: SIM102
            if any_clash(moves, apart, chain.plan):
                return
        chain.values[0] = value
        for who in range(len(chain.plan)):
            for column in range(chain.plan.shape[1]):
                chain.best[who, column] = chain.plan[who, column]


@kernel
def _anneal(
    moves: Moves,
    apart: Apart | None,
    looks: Rows,
    target: Target,
    fields: Fields,
    chain: _Chain,
    temperature: float,
    unit: float,
    stage_work: int,
    budget: int,
) -> int:
    plan, draft, rng, horizon, work = chain.plan, chain.draft, chain.rng, len(fields.mass), 0
    while work < budget:
        step = chain.stage[0]
        chain.stage[0] = step + 1 if step + 1 < horizon else -horizon
        if step < 0:
            for state in range(
                len(target.prior) if len(target.arriving) and step > -horizon else 0
            ):
                chain.values[2] += target.arriving[-1 - step, state] * fields.spare[state]
            work += step_back(looks, target, fields, plan, -1 - step)
            if step == -1:
                _keep_if_best(moves, apart, target, fields, chain)
            continue
        for _ in range(len(plan) - 1):
            _swap_futures(moves, apart, chain, step)
        seen, is_free = 0.0, False
        for who, path in enumerate(plan):
            is_free |= step >= chain.fixed[who]
            seen += in_sight(
                looks, target.occupants, fields.mass[step], step, as_int(path[step + 1])
            )
        # Steps in transit need little care, and the free end needs most.
        care = 3.0 if step == horizon - 1 else 1.0 if seen >= 0.2 * unit * len(plan) else 0.15
        until = work + (care * stage_work if is_free else 0)
        while work < until:
            who = below(rng, len(plan))
            work += 60 if step >= chain.fixed[who] else 10
            first = _draw_change(moves, chain, who, step + 1) if step >= chain.fixed[who] else -1
            if first == NOWHERE:
                continue
            path = plan[who]
            while first <= step + 1 and draft[first] == path[first]:
                first += 1
            if first > step + 1:
                continue
            needed = -tolerated_loss(rng, temperature)
            if apart is not None:
                added = clashes_along(moves, apart, plan, who, draft, first, step + 1)
                added -= clashes_along(moves, apart, plan, who, path, first, step + 1)
                work += (step + 3 - first) * (20 + 3 * len(plan))
                if added > 0 and added * _CLASH * unit * target.reward[0] > -needed:
                    continue
                needed = -np.inf if added < 0 else needed
            gain, spent = guess(looks, target, fields, chain.tally, path, draft, first - 1, step)
            work += spent
            if gain < needed - tolerated_loss(rng, _DOUBT * unit * target.reward[0]):
                continue
            # A rough price turns more changes down. The third pricing makes the change.
            for turn in range(0 if step - first > 0 and not target.still else 1, 3):
                least = unit * (_ROUGH if turn == 0 else _FINE)
                gain, spent = price(
                    looks, target, fields, path, draft, first - 1, step, least, turn == 2
                )
                work += spent + 40
                if turn == 2:
                    chain.values[1] += gain
                    for column in range(first, step + 2):
                        path[column] = draft[column]
                elif gain < needed - (0 if turn else _MARGIN * unit * target.reward[0]):
                    break
        if step + 1 < horizon:
            work += step_forward(target, fields, step)
    return work
