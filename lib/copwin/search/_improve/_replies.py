"""A searcher's reply to the paths of the others: a whole new path, found by beam search.

The annealer's small changes cannot move a sortie to another time, turn a path that remembers its
heading, or lead one round the rest of a team that keeps apart. A longest path through the steps
and rows can. With the fields of the others, a look of chance p at a state of the target adds

    p (mass - taken) miss (reward - worth)

where `taken` is what the path's own earlier looks have removed there. Each row keeps only the best
path to it, as a label, and with a target that moves only the larger entries of `taken`. Each step
keeps only a beam of labels, ranked by their value plus a share of their prospect, less a share of
what the two count twice. So this is a heuristic.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, inlined, kernel
from .._kernels._rows import Floats, Integers, Rows, Singles, entries_at
from ._apart import Apart, clashes
from ._fields import Fields, step_back, step_forward
from ._prospects import Prospects, look_ahead
from ._target import Target, first_on, motion_after, next_on
from ._team import NOWHERE, Endings, Moves, Places, can_end

PASSES = 4
_OVERLAP_SHARE = 0.5  # A path could avoid some of its prospect's overlap with its past.
_SCATTER = 2654435761  # a prime, whose multiples put numbers in no order


class Labels(NamedTuple):
    """Numbered column by column. Only two columns keep the last four fields, each in one half."""

    first: Integers  # by column
    row: Places
    parent: Places
    newest: Places  # by row: its label in the newest column
    rank: Floats  # of those labels: the value less the overlap, and then plus the prospect
    scattered: Singles  # by state: the `taken` of the label in hand
    value: Floats  # [half, label]
    entries: Places  # [half, label]: how many `taken` has
    state: Places  # [half, label, entry]
    taken: Singles  # [half, label, entry]; or by state, with no entries, if the target is still


class Reply(NamedTuple):
    others: Places
    who: int
    past: Places
    by_step: Floats  # factors on the gains
    by_row: Floats
    trust: float  # the share of its prospect that counts toward a label's rank
    ahead: int  # the steps of a prospect that are checked against `taken`
    negligible: float  # a share of the first reward, as is the next
    poor: float


@inlined
def _gain(
    looks: Rows, target: Target, fields: Fields, taken: Singles, step: int, row: int
) -> tuple[float, float, int]:
    """What a search would add, the part of that which is `taken`, and the work."""
    mass, miss, worth = fields.mass[step], fields.miss[step], fields.worth[step]
    gain, lost, work = 0.0, 0.0, 0
    for look in entries_at(looks, row):
        spot, chance = looks.index[look], looks.weight[look] * target.visibility[step]
        seen = first_on(target.occupants, step, spot)
        while seen != NOWHERE:
            rate = chance * miss[seen] * (target.reward[step] - worth[seen])
            gain, lost = gain + rate * mass[seen], lost + rate * taken[seen]
            seen = next_on(target.occupants, step, seen)
            work += 12 if target.occupants.tracked else 5
    return gain, lost, work


@inlined
def _overlap(
    looks: Rows,
    target: Target,
    fields: Fields,
    prospects: Prospects,
    taken: Singles,
    step: int,
    row: int,
    ahead: int,
) -> tuple[float, int]:
    """About how much of the next steps of a row's prospect is `taken` already. And the work."""
    overlap, work = 0.0, 0
    for later in range(step + 1, min(step + 1 + ahead, len(fields.mass))):
        row = as_int(prospects.then[later - 1, prospects.number[row]])
        _, lost, spent = _gain(looks, target, fields, taken, later, row)
        overlap, work = overlap + lost, work + spent + 3
    return overlap, work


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
        ranks[own] += trust * prospects.longest[step, prospects.number[row]]
        labels.newest[row] = NOWHERE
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
    prospects: Prospects,
    labels: Labels,
    reply: Reply,
    step: int,
) -> int:
    """Label each row that the beam can search at `step` with its best path. Returns the work."""
    half, begin, end, work = step & 1, labels.first[step], labels.first[step + 1], 0
    left, given = len(fields.mass) - 1 - step, reply.past[step + 1]
    following = end
    clash_loss = 10 * max(target.reward[0], 1e-300)  # more than any path gains
    for label in range(begin, end):
        tail, own = as_int(labels.row[label]), label - begin
        taken = labels.taken[half, own] if target.still else labels.scattered
        states = labels.state[half, own, : labels.entries[half, own]]
        for entry in range(len(states)):
            taken[states[entry]] = labels.taken[half, own, entry]
        for move in range(moves.start[tail], moves.start[tail + 1]):
            head, work = as_int(moves.to[move]), work + 8
            if (given != NOWHERE and given != head) or not can_end(endings, reply.who, left, head):
                continue
            gain, lost, spent = _gain(looks, target, fields, taken, step, head)
            gain = (gain - lost) * reply.by_step[step] * reply.by_row[head]
            value, work = labels.value[half, own] + gain, work + spent
            if apart is not None:
                others, nobody = reply.others, as_int(NOWHERE)
                met = clashes(moves, apart, others, len(others), nobody, step + 1, tail, head)
                value, work = value - met * clash_loss, work + 10 + 2 * len(others)
            rival = as_int(labels.newest[head])
            if rival >= end and value <= labels.rank[rival - end]:
                continue
            overlap, spent = _overlap(
                looks, target, fields, prospects, taken, step, head, reply.ahead
            )
            rank, work = value - _OVERLAP_SHARE * overlap, work + spent
            if rival < end:
                rival, following = following, following + 1
                labels.newest[head], labels.row[rival] = rival, head
            elif rank <= labels.rank[rival - end]:
                continue
            labels.value[1 - half, rival - end], labels.rank[rival - end] = value, rank
            labels.parent[rival] = label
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
                seen = next_on(target.occupants, step, seen)
        for entry in range(labels.entries[half, parent]):
            state = as_int(labels.state[half, parent, entry])
            missed = 1 - before[state] / max(mass[state], 1e-300)
            amount = missed * labels.taken[half, parent, entry]
            count = _add(before, fields.sources, count, state, amount)
        reached, kept = 0, 0
        for source in fields.sources[:count]:
            amount, before[source] = before[source] * miss[source], 0.0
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


@inlined
def _carry_still(looks: Rows, target: Target, fields: Fields, labels: Labels, step: int) -> int:
    """As `_carry`. Nothing spreads or fades, so a list would grow long."""
    mass, miss, begin, work = fields.mass[step], fields.miss[step], labels.first[step + 1], 0
    for label in range(begin, labels.first[step + 2]):
        before = labels.taken[step & 1, labels.parent[label] - labels.first[step]]
        after, row = labels.taken[1 - (step & 1), label - begin], labels.row[label]
        for state in range(len(after)):
            after[state] = before[state] * miss[state]
        for look in range(looks.start[row], looks.start[row + 1]):
            spot, chance = looks.index[look], looks.weight[look] * target.visibility[step]
            seen = first_on(target.occupants, step, spot)
            while seen != NOWHERE:
                after[seen] += chance * (mass[seen] * miss[seen] - after[seen])
                seen, work = next_on(target.occupants, step, seen), work + 6
        work += 30 + len(after) // 5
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
    horizon, unit, work = len(fields.mass), max(target.reward[0], 1e-300), 0
    if stage == 0:
        labels.newest[:], labels.first[1], labels.row[0] = NOWHERE, 1, path[0]
        labels.value[0, 0], labels.entries[0, 0], labels.taken[0, 0, :] = 0.0, 0, 0.0
    while stage < PASSES * horizon and work < budget:
        turn, step = divmod(stage, horizon)
        back, goes_on, stage = horizon - 1 - step, step < horizon - 1, stage + 1
        if turn == 0:
            work += step_back(looks, target, fields, reply.others, back)
        elif turn == 1 and goes_on:
            work += step_forward(target, fields, step)
        elif turn == 2:
            factors = reply.who, reply.by_row, reply.by_step[back] / unit, reply.poor
            work += look_ahead(moves, endings, looks, target, fields, prospects, *factors, back)
        elif turn == 3:
            work += _extend(
                moves, endings, apart, looks, target, fields, prospects, labels, reply, step
            )
            if goes_on:
                work += _prune(prospects, labels, step, reply.trust * unit)
                work += (
                    _carry_still(looks, target, fields, labels, step)
                    if target.still
                    else _carry(looks, target, fields, labels, step, reply.negligible)
                )
    if stage == PASSES * horizon:
        begin, values, best = labels.first[horizon], labels.value[horizon & 1], 0
        for own in range(labels.first[horizon + 1] - begin):
            best = own if values[own] > values[best] else best
        label = begin + best
        for column in range(horizon, 0, -1):
            path[column], label = labels.row[label], as_int(labels.parent[label])
    return stage, work
