"""Plans a searcher's whole path anew, as a reply to the paths of the others.

The annealer's small changes cannot move a sortie to another time, turn a path that remembers its
heading, or lead one round the rest of a team that keeps apart. A longest path through the steps
and rows can. With the fields of the others, a look of chance p at a state of the target adds

    p (mass - taken) miss (reward - worth)

where `taken` is what the path's own earlier looks have removed there. Each row keeps only the best
path to it, as a label, and each label only the larger entries of `taken`. So this is a heuristic.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, inlined, kernel
from .._kernels._rows import Floats, Integers, Rows
from .._meter import CHUNK_WORK, Meter
from ._apart import Apart, clashes
from ._fields import Fields, fields_for, step_back, step_forward
from ._target import Target, first_on, look_work, motion_after, next_on
from ._team import NOWHERE, Endings, Moves, Places, Team, can_end

_LEAST_ENTRIES, _MOST_ENTRIES = 24, 256
_NEGLIGIBLE = 0.01  # of the mean gain: less than this is dropped from `taken`
_NOISE = 0.2
_CALL_WORK = 30_000


class _Labels(NamedTuple):
    """Numbered column by column. Only two columns keep the last four fields, each in one half."""

    first: Integers  # by column
    row: Places
    parent: Places
    newest: Places  # by row: its last label
    value: Floats  # [half, label]
    entries: Places  # [half, label]: how many `taken` has
    state: Places  # [half, label, entry]
    taken: np.ndarray  # [half, label, entry]


class _Reply(NamedTuple):
    others: Places
    who: int
    past: Places
    weights: Floats  # by step: factors on the gains, which vary the replies
    negligible: float


def _entries(team: Team, target: Target) -> int:
    return min(max(_LEAST_ENTRIES, 3 * look_work(team, target)), _MOST_ENTRIES)


def _widest(team: Team) -> int:
    """The most labels that a column can have."""
    return int(np.bincount(team.kind_rows.searchsorted(team.reach, "right")).max())


def reroute_cost(team: Team, target: Target) -> tuple[float, float]:
    """About the work of one reply, and the most bytes."""
    widest, entries = _widest(team), _entries(team, target)
    work = team.horizon * (2 * widest * entries + 20 * len(target.prior))
    return work, widest * (8 * team.horizon + 16 * entries)


class Rerouter:
    def __init__(
        self, meter: Meter, team: Team, apart: Apart | None, target: Target, gain: float
    ) -> None:
        """`gain` is what a mean search is worth."""
        self._meter, self._team, self._apart, self._target = meter, team, apart, target
        self._negligible = _NEGLIGIBLE * gain / max(target.reward[0], 1e-300)
        self._fields, widest = fields_for(target), _widest(team)
        shape = 2, widest, _entries(team, target)
        self._labels = _Labels(
            np.zeros(team.horizon + 2, np.int64),
            np.empty(1 + widest * team.horizon, np.int32),
            np.empty(1 + widest * team.horizon, np.int32),
            np.empty(team.rows, np.int32),
            np.zeros(shape[:2]),
            np.zeros(shape[:2], np.int32),
            np.empty(shape, np.int32),
            np.empty(shape, np.float32),
        )

    def rebuilt(self, plan: Places, searchers: Integers) -> Places | None:
        """The plan with these searchers taken out, and put back in turn. None at a limit."""
        plan, team, random = plan.copy(), self._team, self._meter.random
        present = np.ones(team.size, bool)
        present[searchers] = False
        for who in searchers.tolist():
            tilt = random.normal() * np.linspace(-1, 1, team.horizon)
            weights = np.exp(_NOISE * random.random() * (tilt + random.normal(size=team.horizon)))
            reply = _Reply(plan[present], who, team.past[who], weights, self._negligible)
            apart = self._apart and self._apart._replace(fixed=team.fixed[present])
            arrays = team.moves, team.endings, apart, team.looks, self._target, self._fields
            stage = -team.horizon
            while stage < team.horizon:
                if self._meter.must_stop():
                    return None
                stage, work = _reply(*arrays, self._labels, reply, plan[who], stage, CHUNK_WORK)
                self._meter.spend(work + _CALL_WORK)
            present[who] = True
        return plan


@inlined
def _extend(
    moves: Moves,
    endings: Endings,
    apart: Apart | None,
    looks: Rows,
    target: Target,
    fields: Fields,
    labels: _Labels,
    reply: _Reply,
    step: int,
) -> int:
    """Label each row that can be searched at `step` with the best path to it. Returns the work."""
    mass, miss, worth = fields.mass[step], fields.miss[step], fields.worth[step]
    half, begin, end, work = step & 1, labels.first[step], labels.first[step + 1], 0
    left, given, reward = len(fields.mass) - 1 - step, reply.past[step + 1], target.reward[step]
    weight, following, taken = reply.weights[step] * target.visibility[step], end, fields.inflow
    clash_loss = 10 * max(target.reward[0], 1e-300)  # more than any path gains
    for label in range(begin, end):
        tail, own = as_int(labels.row[label]), label - begin
        states = labels.state[half, own, : labels.entries[half, own]]
        for entry in range(len(states)):
            taken[states[entry]] = labels.taken[half, own, entry]
        for move in range(moves.start[tail], moves.start[tail + 1]):
            head, gain, work = as_int(moves.to[move]), 0.0, work + 8
            if (given != NOWHERE and given != head) or not can_end(endings, reply.who, left, head):
                continue
            for look in range(looks.start[head], looks.start[head + 1]):
                spot, chance = looks.index[look], looks.weight[look]
                seen = first_on(target.occupants, step, spot)
                while seen != NOWHERE:
                    found = chance * (mass[seen] - taken[seen]) * miss[seen]
                    gain += found * (reward - worth[seen])
                    seen, work = next_on(target.occupants, step, spot, seen), work + 5
            value = labels.value[half, own] + weight * gain
            if apart is not None:
                others, nobody = reply.others, as_int(NOWHERE)
                met = clashes(moves, apart, others, len(others), nobody, step + 1, tail, head)
                value, work = value - met * clash_loss, work + 10 + 2 * len(others)
            rival = as_int(labels.newest[head])
            if rival < end:
                rival, following = following, following + 1
                labels.newest[head], labels.row[rival] = rival, head
            elif value <= labels.value[1 - half, rival - end]:
                continue
            labels.value[1 - half, rival - end], labels.parent[rival] = value, label
        for state in states:
            taken[state] = 0.0
        work += 10 + 2 * len(states)
    labels.first[step + 2] = following
    return work


@inlined
def _add(amounts: Floats, listing: np.ndarray, count: int, state: int, amount: float) -> int:
    """Add to a sparse vector with so many states listed. Returns how many it then has."""
    listing[count] = state
    is_new = amounts[state] == 0 and amount > 0
    amounts[state] += max(amount, 0.0)
    return count + is_new


@inlined
def _carry(
    looks: Rows, target: Target, fields: Fields, labels: _Labels, step: int, least: float
) -> int:
    """Give the newest labels their `taken`, as it is at the next step. Returns the work."""
    mass, miss, before, after = fields.mass[step], fields.miss[step], fields.inflow, fields.outflow
    half, begin, work, motions = step & 1, labels.first[step + 1], 0, target.motions
    for label in range(begin, labels.first[step + 2]):
        row, parent, count = labels.row[label], labels.parent[label] - labels.first[step], 0
        # The newest look is listed first, so that the oldest are lost if there is no room.
        for look in range(looks.start[row], looks.start[row + 1]):
            spot, chance = looks.index[look], looks.weight[look] * target.visibility[step]
            seen = first_on(target.occupants, step, spot)
            while seen != NOWHERE:
                count = _add(before, fields.sources, count, seen, chance * mass[seen])
                seen = next_on(target.occupants, step, spot, seen)
        for entry in range(labels.entries[half, parent]):
            state = as_int(labels.state[half, parent, entry])
            missed = 1 - before[state] / max(mass[state], 1e-300)
            amount = missed * labels.taken[half, parent, entry]
            count = _add(before, fields.sources, count, state, amount)
        reached, kept = 0, 0
        for source in fields.sources[:count]:
            amount, before[source] = before[source] * miss[source], 0.0
            if target.still:
                reached = _add(after, fields.touched, reached, as_int(source), amount)
                continue
            start = motion_after(target, step)
            for flow in range(start[source], start[source + 1]):
                state, work = as_int(motions.index[flow]), work + 3
                reached = _add(after, fields.touched, reached, state, amount * motions.weight[flow])
        for goal in fields.touched[:reached]:
            if after[goal] > least and kept < labels.state.shape[2]:
                labels.state[1 - half, label - begin, kept] = goal
                labels.taken[1 - half, label - begin, kept] = after[goal]
                kept += 1
            after[goal] = 0.0
        labels.entries[1 - half, label - begin] = kept
        work += 30 + 8 * count + 4 * reached
    return work


@kernel
def _reply(
    moves: Moves,
    endings: Endings,
    apart: Apart | None,
    looks: Rows,
    target: Target,
    fields: Fields,
    labels: _Labels,
    reply: _Reply,
    path: Places,
    stage: int,
    budget: int,
) -> tuple[int, int]:
    """Go on from a stage, of -T to T, for about `budget`. The last stage writes `path`.

    Returns the next stage, and the work.
    """
    horizon, work = len(fields.mass), 0
    if stage == -horizon:
        labels.newest[:], labels.first[1], labels.row[0] = NOWHERE, 1, path[0]
        labels.value[0, 0], labels.entries[0, 0] = 0.0, 0
    while stage < horizon and work < budget:
        if stage < 0:
            work += step_back(looks, target, fields, reply.others, -1 - stage)
        else:
            work += _extend(moves, endings, apart, looks, target, fields, labels, reply, stage)
        if 0 <= stage < horizon - 1:
            work += _carry(looks, target, fields, labels, stage, reply.negligible)
            work += step_forward(target, fields, stage)
        stage += 1
    if stage == horizon:
        begin, values, best = labels.first[horizon], labels.value[horizon & 1], 0
        for own in range(labels.first[horizon + 1] - begin):
            best = own if values[own] > values[best] else best
        label = begin + best
        for column in range(horizon, 0, -1):
            path[column], label = labels.row[label], as_int(labels.parent[label])
    return stage, work
