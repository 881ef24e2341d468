"""Anneals a plan in which the time of each search matters.

Each round is a backward pass, and then a forward pass that tries changes which end at its step.
So the fields are always right where a change needs them.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel
from .._kernels._rows import Floats, Integers, Rows
from ._edits import Dice, any_move, any_scale, below, bridge, leads, tolerated_loss
from ._fields import Fields, fields_for, price, step_back, step_forward
from ._inline import inlined
from ._target import Target
from ._team import NOWHERE, Moves, Places, Team
from ._tune import P


class _Chain(NamedTuple):
    plan: Places
    best: Places
    best_value: Floats
    draft: Places
    fixed: Integers
    stage: Integers  # from -T, going back, to T - 1
    dice: Dice
    P: Floats


class TimedAnnealer:
    def __init__(self, team: Team, target: Target, plan: Places, dice: Dice, gain: float) -> None:
        self._arrays = team.moves, team.looks, target, fields_for(target)
        stage, lowest = np.array([-team.horizon]), np.array([-np.inf])
        self._chain = _Chain(
            plan.copy(), plan.copy(), lowest, plan[0].copy(), team.fixed, stage, dice, P
        )
        self._gain = gain
        self._negligible = P[0] * gain / max(target.reward[0], 1e-300)
        phases = max(1, (len(target.motions.start) - 1) // max(1, len(target.prior)))
        pass_work = 6 * len(target.prior) + 2 * len(target.motions.index) // phases
        self._stage_work = int(max(P[1] * pass_work, 600 * team.size))

    def advance(self, progress: float, budget: int) -> int:
        """Work for about `budget`, at this share of the schedule. Returns the work."""
        hot = max(P[2], 4 / self._chain.plan.size)
        temperature = self._gain * hot * (P[3] / hot) ** progress
        if progress > 0.97:
            temperature *= 0.05
        arrays = *self._arrays, self._chain
        return _anneal(*arrays, temperature, self._negligible, self._stage_work, budget)

    def route(self) -> Places:
        return self._chain.best


@inlined
def _draw_change(moves: Moves, chain: _Chain, who: int, last: int) -> int:
    """Draft a change that ends in column `last`. Returns its first column, or NOWHERE.

    A change is a bridge, or two of them around a stretch that is moved in time, moved over the
    map or reversed.
    """
    path, draft, dice, P = chain.plan[who], chain.draft, chain.dice, chain.P
    room = last - chain.fixed[who]
    head = as_int(path[last + 1]) if last + 1 < len(path) else NOWHERE
    if room < 2 or below(dice, 100) < P[4]:
        count = any_scale(dice, min(room, 4 if below(dice, 8) else 32))
        first = last + 1 - count
        draft[first - 1] = path[first - 1]
        return first if bridge(moves, dice, draft, first, count, head) else NOWHERE
    length = 1 + any_scale(dice, min(room - 1, as_int(P[5]) if below(dice, as_int(P[6])) else room))
    first = last + 1 - length
    before, after = below(dice, 3), below(dice, 3)
    begin, end = first + before, last - after
    if begin > end:
        return NOWHERE
    draft[first - 1] = path[first - 1]
    kind, source, direction, offset = below(dice, 8), begin, 1, 0
    if kind < 4:
        source += (1 if below(dice, 3) else 1 + any_scale(dice, 8)) * (1 if kind & 1 else -1)
    elif kind < 6:
        source, direction = end + below(dice, 3) - 1, -1
    else:
        offset = any_move(moves, dice, path[begin]) - path[begin]
    final = source + direction * (end - begin)
    if min(source, final) < 1 or max(source, final) >= len(path):
        return NOWHERE
    for column in range(begin, end + 1):
        row = path[source + direction * (column - begin)] + offset
        if not 0 <= row < len(moves.ends):
            return NOWHERE
        draft[column] = row
    if not (
        bridge(moves, dice, draft, end + 1, after, head)
        and bridge(moves, dice, draft, first, before, as_int(draft[begin]))
    ):
        return NOWHERE
    for column in range(begin, end if kind >= 4 else begin):
        if not leads(moves, as_int(draft[column]), as_int(draft[column + 1])):
            return NOWHERE
    return first


@inlined
def _swap_futures(moves: Moves, chain: _Chain, column: int) -> None:
    """Let two searchers who meet go on along each other's paths, which changes no search."""
    plan = chain.plan
    one, other = below(chain.dice, len(plan)), below(chain.dice, len(plan))
    if (
        column >= max(chain.fixed[one], chain.fixed[other])
        and leads(moves, as_int(plan[one, column]), as_int(plan[other, column + 1]))
        and leads(moves, as_int(plan[other, column]), as_int(plan[one, column + 1]))
    ):
        for later in range(column + 1, plan.shape[1]):
            plan[one, later], plan[other, later] = plan[other, later], plan[one, later]


@inlined
def _keep_if_best(target: Target, fields: Fields, chain: _Chain) -> None:
    value = 0.0
    for state in range(len(target.prior)):
        value += target.prior[state] * fields.spare[state]
    if value > chain.best_value[0]:
        chain.best_value[0] = value
        for who in range(len(chain.plan)):
            for column in range(chain.plan.shape[1]):
                chain.best[who, column] = chain.plan[who, column]


@kernel
def _anneal(
    moves: Moves,
    looks: Rows,
    target: Target,
    fields: Fields,
    chain: _Chain,
    temperature: float,
    negligible: float,
    stage_work: int,
    budget: int,
) -> int:
    plan, draft, dice, horizon, work = chain.plan, chain.draft, chain.dice, len(fields.mass), 0
    while work < budget:
        step = chain.stage[0]
        chain.stage[0] = step + 1 if step + 1 < horizon else -horizon
        if step < 0:
            work += step_back(looks, target, fields, plan, -1 - step)
            if step == -1:
                _keep_if_best(target, fields, chain)
            continue
        for _ in range(len(plan) - 1):
            _swap_futures(moves, chain, step)
        until = work + stage_work * (2 if step == horizon - 1 else 1)
        while work < until:
            who, work = below(dice, len(plan)), work + 70
            first = _draw_change(moves, chain, who, step + 1) if step >= chain.fixed[who] else -1
            if first == NOWHERE:
                continue
            path = plan[who]
            while first <= step + 1 and draft[first] == path[first]:
                first += 1
            if first > step + 1:
                continue
            for commit in range(2):
                least = negligible * (chain.P[7] if commit else 1.0)
                gain, spent = price(
                    looks, target, fields, path, draft, first - 1, step, least, commit == 1
                )
                work += spent + 40
                if commit:
                    for column in range(first, step + 2):
                        path[column] = draft[column]
                elif gain < -tolerated_loss(dice, temperature):
                    break
        if step + 1 < horizon:
            work += step_forward(target, fields, step)
    return work
