"""A searcher's reply to the paths of the others: a whole new path, found by beam search.

The annealer's small changes cannot move a sortie to another time, turn a path that remembers its
heading, or lead one round the rest of a team that keeps apart. A longest path through the steps
and rows can. With the fields of the others, a look of chance p at a state of the target adds

    p (mass - taken) miss (reward - worth)

where `taken` is what the path's own earlier looks have removed there. Each row keeps only the best
few paths to it, as labels, and each label only the larger entries of `taken`. Each step keeps only
a beam of labels, ranked by their value plus a share of their prospect: the longest path onward if
nothing were taken. So this is a heuristic.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, inlined, kernel
from .._kernels._rows import Floats, Integers, Rows, Singles
from ._apart import Apart, clashes
from ._fields import Fields, step_back, step_forward
from ._target import Target, first_on, motion_after, next_on
from ._team import NOWHERE, Endings, Moves, Places, can_end

PASSES = 4
_SCATTER = 2654435761  # a prime, whose multiples put numbers in no order


class Prospects(NamedTuple):
    reach: Places  # the rows that the new path may take, nearest first
    within: Integers  # by column: how many of them it can be on
    number: Places  # by row: its place among them
    longest: Singles  # [step, number], as a share of the first reward
    onward: Floats  # [step % 2, row]: the same, with the row's own gain


class Labels(NamedTuple):
    """Numbered column by column. Only two columns keep the last four fields, each in one half."""

    first: Integers  # by column
    row: Places
    parent: Places
    newest: Places  # [row, slot]: its labels in the newest column. The row before picks the slot.
    rank: Floats  # of those labels
    value: Floats  # [half, label]
    entries: Places  # [half, label]: how many `taken` has
    state: Places  # [half, label, entry]
    taken: Singles  # [half, label, entry]


class Reply(NamedTuple):
    others: Places
    who: int
    past: Places
    by_step: Floats  # factors on the gains
    by_row: Floats
    slots: int
    cap: float
    trust: float  # the share of its prospect that counts toward a label's rank
    negligible: float


@inlined
def _gain(looks: Rows, target: Target, fields: Fields, step: int, row: int) -> tuple[float, int]:
    """What a search adds, with `fields.inflow` as `taken`. And the work."""
    mass, miss, worth, gain, work = fields.mass[step], fields.miss[step], fields.worth[step], 0.0, 0
    for look in range(looks.start[row], looks.start[row + 1]):
        spot, chance = looks.index[look], looks.weight[look] * target.visibility[step]
        seen = first_on(target.occupants, step, spot)
        while seen != NOWHERE:
            found = chance * (mass[seen] - fields.inflow[seen]) * miss[seen]
            gain += found * (target.reward[step] - worth[seen])
            seen, work = next_on(target.occupants, step, spot, seen), work + 5
    return gain, work


@inlined
def _look_ahead(
    moves: Moves,
    endings: Endings,
    looks: Rows,
    target: Target,
    fields: Fields,
    prospects: Prospects,
    reply: Reply,
    step: int,
) -> int:
    """Set the prospects of a step, from those of the next. Returns the work."""
    now, later, work = prospects.onward[step & 1], prospects.onward[1 - (step & 1)], 0
    left, unit = len(fields.mass) - 1 - step, max(target.reward[0], 1e-300)
    for number in range(prospects.within[step + 1]):
        row, best = as_int(prospects.reach[number]), 0.0
        for move in range(moves.start[row], moves.start[row + 1] if left else moves.start[row]):
            best, work = max(best, later[moves.to[move]]), work + 1
        gain, spent = _gain(looks, target, fields, step, row)
        gain = reply.by_step[step] * reply.by_row[row] * min(gain, reply.cap) / unit
        now[row] = best + gain if can_end(endings, reply.who, left, row) else 0.0
        prospects.longest[step, number], work = best, work + spent + 6
    return work


@inlined
def _cutoff(ranks: Floats, width: int) -> tuple[float, int, int]:
    """The least of the `width` highest ranks, how many of those equal it, and the work."""
    low, high, work = -np.inf, np.inf, 0
    for turn in range(len(ranks)):
        pivot, above, equal = ranks[turn * _SCATTER % len(ranks)], 0, 0
        if low < pivot < high:
            for rank in ranks:
                above, equal = above + (rank > pivot), equal + (rank == pivot)
            work += len(ranks)
            if above < width <= above + equal:
                return pivot, width - above, work
            low, high = (pivot, high) if above >= width else (low, pivot)
    return low, 0, work


@inlined
def _prune(prospects: Prospects, labels: Labels, step: int, trust: float) -> int:
    """Keep the newest labels that rank highest, as many as the beam holds. Returns the work."""
    begin, end, width = labels.first[step + 1], labels.first[step + 2], labels.state.shape[1]
    values, ranks = labels.value[1 - (step & 1)], labels.rank[: end - begin]
    for own in range(len(ranks)):
        row = labels.row[begin + own]
        ranks[own] = values[own] + trust * prospects.longest[step, prospects.number[row]]
        labels.newest[row, :] = NOWHERE
    if len(ranks) <= width:
        return 4 * len(ranks)
    (least, ties, work), kept = _cutoff(ranks, width), 0
    for own in range(len(ranks)):
        if ranks[own] > least or (ranks[own] == least and ties > 0):
            ties -= ranks[own] == least
            labels.row[begin + kept] = labels.row[begin + own]
            labels.parent[begin + kept], values[kept] = labels.parent[begin + own], values[own]
            kept += 1
    labels.first[step + 2] = begin + kept
    return work // 2 + 12 * len(ranks)


@inlined
def _extend(
    moves: Moves,
    endings: Endings,
    apart: Apart | None,
    looks: Rows,
    target: Target,
    fields: Fields,
    labels: Labels,
    reply: Reply,
    step: int,
) -> int:
    """Label each row that the beam can search at `step` with the best paths. Returns the work."""
    half, begin, end, work = step & 1, labels.first[step], labels.first[step + 1], 0
    left, given = len(fields.mass) - 1 - step, reply.past[step + 1]
    following, taken = end, fields.inflow
    clash_loss = 10 * max(target.reward[0], 1e-300)  # more than any path gains
    for label in range(begin, end):
        tail, own = as_int(labels.row[label]), label - begin
        slot = (tail * _SCATTER >> 16) % reply.slots
        states = labels.state[half, own, : labels.entries[half, own]]
        for entry in range(len(states)):
            taken[states[entry]] = labels.taken[half, own, entry]
        for move in range(moves.start[tail], moves.start[tail + 1]):
            head, work = as_int(moves.to[move]), work + 8
            if (given != NOWHERE and given != head) or not can_end(endings, reply.who, left, head):
                continue
            gain, spent = _gain(looks, target, fields, step, head)
            gain *= reply.by_step[step] * reply.by_row[head]
            value, work = labels.value[half, own] + gain, work + spent
            if apart is not None:
                others, nobody = reply.others, as_int(NOWHERE)
                met = clashes(moves, apart, others, len(others), nobody, step + 1, tail, head)
                value, work = value - met * clash_loss, work + 10 + 2 * len(others)
            rival = as_int(labels.newest[head, slot])
            if rival < end:
                rival, following = following, following + 1
                labels.newest[head, slot], labels.row[rival] = rival, head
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
    looks: Rows, target: Target, fields: Fields, labels: Labels, step: int, least: float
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
def advance_reply(
    moves: Moves,
    endings: Endings,
    apart: Apart | None,
    looks: Rows,
    target: Target,
    fields: Fields,
    prospects: Prospects,
    labels: Labels,
    reply: Reply,
    path: Places,
    stage: int,
    budget: int,
) -> tuple[int, int]:
    """Go on from a stage for about `budget`. Returns the next stage, and the work.

    A stage is a step of a pass. The passes give the worth, the mass, the prospects and the labels.
    The last stage writes `path`.
    """
    horizon, work = len(fields.mass), 0
    if stage == 0:
        labels.newest[:], labels.first[1], labels.row[0] = NOWHERE, 1, path[0]
        labels.value[0, 0], labels.entries[0, 0] = 0.0, 0
    while stage < PASSES * horizon and work < budget:
        turn, step = divmod(stage, horizon)
        back, goes_on, stage = horizon - 1 - step, step < horizon - 1, stage + 1
        if turn == 0:
            work += step_back(looks, target, fields, reply.others, back)
        elif turn == 1 and goes_on:
            work += step_forward(target, fields, step)
        elif turn == 2:
            work += _look_ahead(moves, endings, looks, target, fields, prospects, reply, back)
        elif turn == 3:
            work += _extend(moves, endings, apart, looks, target, fields, labels, reply, step)
            if goes_on:
                work += _prune(prospects, labels, step, reply.trust * target.reward[0])
                work += _carry(looks, target, fields, labels, step, reply.negligible)
    if stage == PASSES * horizon:
        begin, values, best = labels.first[horizon], labels.value[horizon & 1], 0
        for own in range(labels.first[horizon + 1] - begin):
            best = own if values[own] > values[best] else best
        label = begin + best
        for column in range(horizon, 0, -1):
            path[column], label = labels.row[label], as_int(labels.parent[label])
    return stage, work
