"""Beam search: extend the best few partial plans by one searcher's move at a time.

Plans are ranked by their value so far, plus a share of each searcher's prospect: the most that
any path from its state would find if no search took any mass away. Without the prospect, all plans
would tie until some came within sight of the target, and a distant one would never be approached.
On an even prior it only misleads, so a second pass ranks by the value alone.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ..problem import Core, Floats, Kind, Mask, Plan, entries_in
from ._baselines import offer_walk
from ._meter import BYTES_PER_GB, Meter
from ._method import ANY_PROBLEM, Method
from ._untangle import offer_apart

WIDTH = 100
_PROSPECT_SHARES = (0.3, 0)
_MOVE_WORK, _CHILD_WORK, _MASS_WORK = 200_000, 200, 3
_TIE_DIGITS = 12


class _Beam(NamedTuple):
    """Partial plans. The last axis of each array is by plan."""

    values: Floats
    left: Floats
    """The chance that the target has not been found."""
    mass: Floats
    states: Plan
    """By searcher: its last state."""
    claims: Plan
    """By searcher: the two `Core.claims` of its move in this step, or -1."""


def _search(meter: Meter, width: int = WIDTH) -> None:
    offer_walk(meter, greedy=True)
    if meter.upper_bound < 0:
        return
    if (width := _affordable(meter, int(width))) and (prospects := _prospects(meter)):
        for share in _PROSPECT_SHARES:
            if (plan := _best_plan(meter, width, prospects, share)) is not None:
                offer_apart(meter, meter.core.value(plan), plan)


def _affordable(meter: Meter, width: int) -> int:
    """The width, or as much of it as the limits leave room for."""
    core, team = meter.core, len(meter.core.searchers)
    kinds = Counter(searcher.kind for searcher in core.searchers)
    fan = max(kind.moves.nnz / len(kind.ends) for kind in kinds)
    sight = max(kind.looks.nnz / len(kind.ends) for kind in kinds)
    room = meter.limits.gigabytes * BYTES_PER_GB
    room -= 4 * core.horizon * sum(len(kind.ends) for kind in kinds)
    size = len(core.prior) + core.spots
    by_memory = room / (24 * size + 16 * team * core.horizon + fan * (40 * sight + 50 * team))
    if by_memory < 1:
        meter.stop("memory")
        return 0
    step_work = team * (_MASS_WORK * size + _CHILD_WORK * fan * (1 + sight / 10))
    by_work = meter.work_left / 4 / (core.horizon * (step_work + core.motions[0].nnz))
    return max(1, int(min(width, by_memory, by_work)))


def _prospects(meter: Meter) -> dict[Kind, Any]:
    """For each kind, by step and state: the prospect after that step. Empty if it must stop."""
    core, mass = meter.core, meter.core.prior
    tables = {
        s.kind: np.zeros((core.horizon, len(s.kind.ends)), np.float32) for s in core.searchers
    }
    for step in range(1, core.horizon):
        mass = core.move(mass, step - 1)
        worth = core.by_spot(mass, step) * (core.visibility[step] * core.reward[step])
        for kind, table in tables.items():
            table[step - 1] = kind.looks @ worth / (core.reward[0] or 1)
            meter.spend(20_000 + 2 * kind.looks.nnz + core.motions[0].nnz)
        if meter.must_stop():
            return {}
    for kind, table in tables.items():
        (movers,) = np.nonzero(np.diff(kind.moves.indptr))
        ahead = np.where(kind.ends, 0, -np.inf).astype(np.float32)
        for row in table[-2::-1]:
            onward, ahead = (row + ahead)[kind.moves.indices], np.full_like(ahead, -np.inf)
            ahead[movers] = np.maximum.reduceat(onward, kind.moves.indptr[movers])
            row[:] = ahead
            meter.spend(20_000 + 8 * kind.moves.nnz)
            if meter.must_stop():
                return {}
    return tables


def _best_plan(meter: Meter, width: int, prospects: dict[Kind, Any], share: float) -> Plan | None:
    core, team = meter.core, len(meter.core.searchers)
    nobody = np.full((team, 2, 1), -1)
    beam = _Beam(np.zeros(1), np.ones(1), core.prior[:, None], nobody[:, 0], nobody)
    ahead, history = np.zeros(1), []
    for step in range(core.horizon):
        mass = core.move(beam.mass, step - 1) if step else beam.mass
        beam = beam._replace(mass=mass, claims=np.full_like(beam.claims, -1))
        meter.spend(core.motions[0].nnz * len(beam.values))
        for who, searcher in enumerate(core.searchers):
            if meter.must_stop():
                return None
            parents, heads, claims = _children(core, beam, step, who)
            plans, seen, chances = core.sightings(step, searcher.kind, heads)
            found = np.bincount(plans, chances * beam.mass[seen, parents[plans]], len(heads))
            values = beam.values[parents] + core.reward[step] * found
            table, left = prospects[searcher.kind], beam.left[parents] - found
            ahead = ahead[parents] + table[step, heads]
            ahead -= table[step - 1, beam.states[who, parents]] if step else 0
            ranks = values / (core.reward[0] or 1) + share * left * ahead
            states = beam.states[:, parents]
            states[who] = heads
            kept = _best_distinct(ranks, states, width)
            parents, ahead = parents[kept], ahead[kept]
            mass, all_claims = beam.mass.take(parents, axis=1), beam.claims[..., parents]
            plans, seen, chances = core.sightings(step, searcher.kind, heads[kept])
            mass[seen, plans] *= 1 - chances
            all_claims[who] = claims[:, kept]
            beam = _Beam(values[kept], left[kept], mass, states[:, kept], all_claims)
            history.append((parents, heads[kept]))
            work = _MOVE_WORK + _CHILD_WORK * len(heads) + _MASS_WORK * mass.size
            meter.spend(work, nodes=len(heads))
    best, moves = int(beam.values.argmax()), []
    for parents, heads in reversed(history):
        moves.append(heads[best])
        best = parents[best]
    return np.reshape(moves[::-1], (core.horizon, team)).T.astype(np.int64)


def _children(core: Core, beam: _Beam, step: int, who: int) -> tuple[Plan, Any, Plan]:
    """Each legal move's plan, its state and its claims. If none keeps apart, all stand."""
    searcher, kind = core.searchers[who], core.searchers[who].kind
    if step:
        parents, entries = entries_in(kind.moves, beam.states[who])
        tails, heads = beam.states[who, parents], kind.moves.indices[entries]
        legal: Mask = kind.can_end(core.horizon - 1 - step, heads)
        if step < len(searcher.done):
            legal &= heads == searcher.done[step]
        parents, tails, heads = parents[legal], tails[legal], heads[legal]
    else:
        firsts, count = searcher.choices(0, searcher.starts), len(beam.values)
        parents, heads = np.arange(count).repeat(len(firsts)), np.tile(firsts, count)
        tails = searcher.starts_before[heads]
    claims = np.array(core.claims(kind, tails, heads))
    if core.apart:
        clear = ~((beam.claims[..., parents] == claims) & (claims >= 0)).any(axis=(0, 1))
        if clear.any():
            return parents[clear], heads[clear], claims[:, clear]
    return parents, heads, claims


def _best_distinct(ranks: Floats, states: Plan, width: int) -> Plan:
    """Plans of one rank in the same states mostly differ only in order, so one stands for all."""
    scale = ranks.max() or 1
    keys = np.vstack([np.sort(states, axis=0), -(ranks / scale).round(_TIE_DIGITS)])
    order = np.lexsort(keys)
    is_new = np.append(True, np.diff(keys[:, order]).any(axis=0))
    return order[is_new][:width]


BEAM = Method(search=_search, takes=ANY_PROBLEM, options=("width",))
