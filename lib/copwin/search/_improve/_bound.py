"""Upper bounds that are cheap at any size. docs/large-maps.md gives the reasons why they hold.

A vertex here is a spot: each of the target's modes has its own. The bounds ignore `apart`.
"""

from heapq import heappop, heappush

import numpy as np

from ..._jit import allocating_kernel, as_int, kernel
from .._kernels._rows import Floats, Integers, Rows
from .._meter import CHUNK_WORK, Meter
from ._setting import Setting, setting_of
from ._target import Target, in_sight, look_work, move_in_place, search
from ._team import NOWHERE, Moves, Places, Team

_ROUNDING = 1 + 1e-9
_NEVER = np.iinfo(np.int32).max
_PRICES = 14


def quick_bound(meter: Meter, work: float | None = None) -> None:
    """Tighten the meter's bound. A part that would take more than `work` is left out."""
    if meter.must_stop():
        return
    work = max(2e8, min(meter.work_left / 20, 5e9)) if work is None else work
    setting = setting_of(meter)
    target = setting.target
    meter.tighten(_ROUNDING * float(target.reward[0] * target.prior.sum()))
    if target.still and not target.occupants.tracked:
        _bound_by_best_gains(meter, setting, work)
    else:
        _bound_by_unsearched_mass(meter, setting, work)


def _free_reach(team: Team, members: Integers) -> tuple[Places, Places]:
    """The rows that searchers with equally long pasts can choose, and the first step of each."""
    fixed, moves = team.fixed[members[0]], team.moves
    lasts = team.past[members, fixed]
    firsts = np.unique(
        np.concatenate([moves.to[moves.start[x] : moves.start[x + 1]] for x in lasts])
    )
    rows, depths = team.within(firsts, team.horizon - 1 - fixed)
    return rows, depths + np.int32(fixed)


def _groups(*keys: Integers) -> list[Integers]:
    """The searchers, parted by these keys."""
    labels = np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()
    return [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]


def _bound_by_unsearched_mass(meter: Meter, setting: Setting, work: float) -> None:
    """No search finds more than the best in reach would, were it the only one."""
    team, _, target = setting
    step_work = len(team.reach) * look_work(team, target) + len(target.prior)
    step_work += len(target.motions.index) // len(meter.core.motions)
    if step_work * team.horizon > work:
        return
    rows, depths = team.within(team.past[:, 0], team.horizon)
    rows, depths = rows[team.size :], depths[team.size :]
    mass, spare, best = target.prior.copy(), np.empty_like(target.prior), np.zeros(team.horizon)
    stride = max(1, CHUNK_WORK // step_work)
    for first in range(0, team.horizon, stride):
        if meter.must_stop():
            return
        last = min(first + stride, team.horizon)
        _best_in_reach(team.looks, target, rows, depths, mass, spare, best, first, last)
        meter.spend(step_work * (last - first))
    meter.tighten(_ROUNDING * team.size * float(best * target.visibility @ target.reward))


@kernel
def _best_in_reach(
    looks: Rows,
    target: Target,
    rows: Places,
    depths: Places,
    mass: Floats,
    spare: Floats,
    best: Floats,
    first: int,
    last: int,
) -> None:
    for step in range(first, last):
        for position in range(len(rows)):
            if depths[position] > step + 1:
                break
            gain = in_sight(looks, target.occupants, mass, step, as_int(rows[position]))
            best[step] = max(best[step], gain)
        if not target.still:
            move_in_place(target, step, mass, spare)


def _bound_by_best_gains(meter: Meter, setting: Setting, work: float) -> None:
    """Let the team look at any vertices that it could have reached, the best first."""
    team, states, target = setting
    mass = target.prior.copy()
    spent = _search_past(team.looks, target, team.past, mass)
    opens, pod = np.full(meter.core.spots, _NEVER, np.int32), np.zeros(meter.core.spots)
    groups = [
        each for each in _groups(team.fixed, team.first_row) if team.fixed[each[0]] < team.horizon
    ]
    reaches = []
    for members in groups:
        rows, steps = _free_reach(team, members)
        _open_vertices(team.looks, rows, steps, opens, pod)
        reaches.append(rows)
        meter.spend(50_000 + len(rows) * (20 + look_work(team, target)))
        if meter.must_stop():
            return
    looks, fresh = np.zeros((2, team.horizon))
    for members, rows in zip(groups, reaches, strict=True):
        fixed, (share, width) = team.fixed[members[0]], _widest(team.looks, rows, pod)
        looks[fixed:] += len(members) * share * target.visibility[fixed:]
        fresh[fixed] += len(members) * width
        fresh[fixed + 1 :] += len(members) * _most_fresh(meter, team, rows, width, work)
    (useful,) = np.nonzero(mass * pod[states] > 0)
    useful = useful[np.argsort(opens[states[useful]].astype(np.uint16), kind="stable")]
    vertices = mass[useful], pod[states[useful]], opens[states[useful]]

    def bound_at(price: float) -> float:
        """With this price on the first look at a vertex."""
        found, effort = _best_gains(*vertices, looks, price)
        meter.spend(effort)
        bound = spent + float((found + price * fresh) @ target.reward)
        meter.tighten(_ROUNDING * bound)
        return bound

    if not meter.must_stop():
        bound_at(0.0)
    if len(useful) and (fresh < looks).any():
        # The bound is convex in the price. Golden sections search the price's square root.
        low, high = 0.0, float((vertices[0] * vertices[1]).max()) ** 0.5
        inner, least = 0.618 * high, np.inf
        for turn in range(_PRICES):
            if meter.must_stop():
                return
            trial = low + high - inner if turn else inner
            if (bound := bound_at(trial**2)) < least:
                inner, trial, least = trial, inner, bound
            low, high = (trial, high) if trial < inner else (low, trial if turn else high)


def _most_fresh(meter: Meter, team: Team, rows: Places, width: int, work: float) -> int:
    """The most vertices that a move brings into sight, or a number above that."""
    row_work = 1 + 2 * width * len(team.moves.to) // team.rows
    if width <= 1 or row_work * len(rows) > work:
        return width
    most, stride = 0, max(1, CHUNK_WORK // row_work)
    marks = np.full(meter.core.spots, NOWHERE, np.int32)
    for first in range(0, len(rows), stride):
        if meter.must_stop():
            return width
        part = rows[first : first + stride]
        most = max(most, _fresh_after(team.moves, team.looks, part, marks))
        meter.spend(row_work * len(part))
    return most


@kernel
def _fresh_after(moves: Moves, looks: Rows, rows: Places, marks: Places) -> int:
    most = 0
    for row in rows:
        for entry in range(looks.start[row], looks.start[row + 1]):
            marks[looks.index[entry]] = row
        for head in moves.to[moves.start[row] : moves.start[row + 1]]:
            fresh = 0
            for entry in range(looks.start[head], looks.start[head + 1]):
                fresh += marks[looks.index[entry]] != row
            most = max(most, fresh)
    return most


@kernel
def _search_past(looks: Rows, target: Target, past: Places, mass: Floats) -> float:
    """Make the searches in `done`. Those after the shortest past count as made at its end."""
    value, shortest = 0.0, len(target.reward)
    for step in range(len(target.reward)):
        for path in past:
            if path[step + 1] == NOWHERE:
                shortest = min(shortest, step)
            else:
                found = search(looks, target, mass, step, as_int(path[step + 1]), 0.0)
                value += target.reward[min(step, shortest)] * found
    return value


@kernel
def _open_vertices(looks: Rows, rows: Places, steps: Places, opens: Places, pod: Floats) -> None:
    """Note each vertex's first step in sight, and its best chance of detection."""
    for position in range(len(rows)):
        for entry in range(looks.start[rows[position]], looks.start[rows[position] + 1]):
            vertex = looks.index[entry]
            opens[vertex] = min(opens[vertex], steps[position])
            pod[vertex] = max(pod[vertex], looks.weight[entry])


@kernel
def _widest(looks: Rows, rows: Places, pod: Floats) -> tuple[float, int]:
    """The most that one search sees: in shares of each vertex's best look, and in vertices."""
    share, width = 0.0, 0
    for row in rows:
        total = 0.0
        for entry in range(looks.start[row], looks.start[row + 1]):
            total += looks.weight[entry] / max(pod[looks.index[entry]], 5e-324)
        share, width = (
            max(share, total),
            max(width, as_int(looks.start[row + 1] - looks.start[row])),
        )
    return share, width


@allocating_kernel
def _best_gains(
    mass: Floats, pod: Floats, opens: Places, looks: Floats, price: float
) -> tuple[Floats, int]:
    """By step, what so many looks find if each is the best that is open. Also the work."""
    heap = [(0.0, np.inf, 0.0)]  # less the gain, the share of the look still to take, the next's
    found, opened, work = np.zeros(len(looks)), 0, 0
    for step in range(len(looks)):
        while opened < len(mass) and opens[opened] <= step:
            gain, miss = mass[opened] * pod[opened], 1 - pod[opened]
            if gain > price:
                heappush(heap, (price - gain, 1.0, 0.0 if price else miss))
            if price and miss:
                heappush(heap, (-gain * miss, 1.0, miss))
            opened, work = opened + 1, work + 30
        room = looks[step]
        while room > 0 and heap[0][0] < 0:
            loss, share, miss = heappop(heap)
            taken = min(room, share)
            found[step] -= loss * taken
            room, work = room - taken, work + 100
            if taken < share:
                heappush(heap, (loss, share - taken, miss))
            elif miss:
                heappush(heap, (loss * miss, 1.0, miss))
    return found, work
