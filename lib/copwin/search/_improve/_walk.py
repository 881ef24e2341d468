"""Builds a legal plan step by step, and finds its exact value on the way.

A walk takes the rows that it is given wherever they are legal, so it also scores and mends plans.
Elsewhere it takes the largest gain plus lookahead. If that gain is under the searcher's level, it
heads for the nearest row that offers as much.

A team that must keep apart takes its turns in order, and each steps aside for those before it. One
that is cornered clashes. The meter refuses such a plan, but the timed annealer can mend it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, kernel, subroutine
from .._kernels._rows import Floats, Integers, Rows
from .._meter import CHUNK_WORK, Meter
from ._apart import Apart, apart_of, clashes, keeps_apart
from ._edits import leads
from ._setting import setting_of
from ._target import Target, cropped, in_sight, look_work, move_in_place, search, worth_at
from ._team import NOWHERE, Endings, Moves, Places, can_end

# A walk this short is finished past a limit, so that an annealer's last plan is not lost.
_GRACE_WORK = 80_000_000
_MOST_KEPT = 0.5  # of the target's states, for narrowing to pay


class Lookahead(NamedTuple):
    """By step and row in reach, what could be found later if no search took from another."""

    column: Places  # by row
    ahead: NDArray[np.float32]


class Walked(NamedTuple):
    value: float
    plan: Places
    is_legal: bool


def merit(walked: Walked) -> tuple[bool, float]:
    return walked.is_legal, walked.value


class _Walk(NamedTuple):
    plan: Places
    mass: Floats
    spare: Floats
    peak: Floats  # the most mass that each state has held
    found: Floats  # by step
    levels: Floats  # by searcher
    queue: Places
    parent: Places  # by row; 0 if not met, or else 1 more than the row before it
    in_turn: bool


class Walker:
    def __init__(self, meter: Meter) -> None:
        team, self.states, target = setting_of(meter)
        self.meter, self.team, self.target = meter, team, target
        self.apart = apart_of(meter.core, team)
        self.peak = target.prior.copy()
        self.look_work = look_work(team, target)
        self.work = self._work_on(target)
        self.rescoring_work = 0  # of a walk on the whole target, once this one is narrower
        self._best_rescored = -np.inf
        self._queue, self._parent = np.zeros((2, team.rows), np.int32)
        self._has_walked = False
        self._blind = Lookahead(np.zeros(0, np.int32), np.zeros((0, 0), np.float32))

    def _work_on(self, target: Target) -> int:
        entries = len(target.motions.index) // len(self.meter.core.motions)
        move_work = 0 if target.still else 4 * len(target.prior) + entries
        return self.team.horizon * (move_work + 20 * self.team.size * self.look_work)

    def narrow(self, spared: float) -> None:
        """From now on leave out faint states that together never hold this mass, if they are most.

        A value is then too low by at most that mass for each step. So a plan that is the best so
        far is scored again in full.
        """
        meter, core, before = self.meter, self.meter.core, self.meter.work
        if core.still or core.places is not None or self._all_but(spared) is None:
            return
        # The peaks must hold for every plan, and not only for those that have been walked.
        unseen = self.target._replace(visibility=np.zeros(core.horizon))
        if not self._walked(unseen, self.team.past) or (kept := self._all_but(spared)) is None:
            return
        self.states, self.peak = self.states[kept], self.peak[kept]
        self.target = cropped(core, self.states)
        self.rescoring_work, self.work = meter.work - before, self._work_on(self.target)
        meter.spend(500_000 + 60 * len(kept))

    def _all_but(self, spared: float) -> Integers | None:
        """The states to keep, ascending. None if there would be many, or none."""
        self.meter.spend(30 * len(self.peak))
        order = self.peak.argsort(kind="stable")
        kept = order[self.peak[order].cumsum() > spared]
        return np.sort(kept) if 0 < len(kept) < _MOST_KEPT * len(order) else None

    def offer(
        self,
        route: Places,
        *,
        level: float = 0,
        lookahead: Lookahead | None = None,
        trust: float = 0,
    ) -> Walked | None:
        """Offer a walk to the meter, and return it. A limit stops any but a solve's first."""
        walk = self._walked(self.target, route, level, lookahead, trust)
        if walk is None:
            return None
        walked = self._scored(walk)
        if not walked.is_legal:
            return walked
        if self.rescoring_work:
            if walked.value <= self._best_rescored:
                return walked
            if (walk := self._walked(setting_of(self.meter).target, walk.plan)) is None:
                return None
            self._best_rescored, walked = walked.value, self._scored(walk)
        self.meter.offer(walked.value, self.team.states_of(walk.plan))
        return walked

    def finish(self, route: Places) -> Walked:
        """A greedy walk that no limit stops, and that is not offered."""
        walk = self._walked(self.target, route, must_finish=True)
        assert walk is not None
        return self._scored(walk)

    def mended(self, route: Places) -> Places:
        """As `finish`, for a route with few faults. It saves the work of moving the target."""
        walk = self._walked(self.target._replace(still=True), route, must_finish=True)
        assert walk is not None
        return walk.plan

    def _scored(self, walk: _Walk) -> Walked:
        is_legal = self.apart is None or keeps_apart(self.team.moves, self.apart, walk.plan)
        return Walked(float(walk.found @ self.target.reward), walk.plan, is_legal)

    def offer_in_turn(self, level: float) -> Walked | None:
        """Let each searcher plan all its steps before the next does, as if the target kept still.

        Searchers who plan side by side head for the same place.
        """
        still = self.target._replace(still=True)
        walk = self._walked(still, self.team.past, level, in_turn=True)
        return None if walk is None else self.offer(walk.plan)

    def _walked(
        self,
        target: Target,
        route: Places,
        level: float = 0,
        lookahead: Lookahead | None = None,
        trust: float = 0,
        *,
        in_turn: bool = False,
        must_finish: bool = False,
    ) -> _Walk | None:
        meter, team = self.meter, self.team
        walk = _Walk(
            route.copy(),
            target.prior.copy(),
            np.empty_like(target.prior),
            self.peak if len(self.peak) == len(target.prior) else target.prior.copy(),
            np.zeros(team.horizon),
            np.full(team.size, float(level)),
            self._queue,
            self._parent,
            in_turn,
        )
        arrays = team.moves, team.endings, self.apart, team.looks, target, lookahead or self._blind
        turn, began = 0, meter.work
        may_stop = not must_finish and (self._has_walked or meter.plan is not None)
        self._has_walked = True
        while turn < team.size * team.horizon:
            if meter.must_stop() and may_stop and meter.work - began > _GRACE_WORK:
                return None
            turn, work = _walk(*arrays, walk, float(trust), turn, self.look_work, CHUNK_WORK)
            meter.spend(work + 20_000)
        return walk


@subroutine
def _head_for_level(
    moves: Moves, endings: Endings, looks: Rows, target: Target, walk: _Walk, who: int, step: int
) -> int:
    """Write the way to the nearest row at the searcher's level, or else lower that.

    Returns how many rows it met.
    """
    path, queue, parent = walk.plan[who], walk.queue, walk.parent
    queue[0], parent[path[step]] = path[step], path[step] + 1
    horizon, position, met, best, goal = len(path) - 1, 0, 1, 0.0, NOWHERE
    arrival = step
    while goal == NOWHERE and position < met and arrival < horizon:
        ring_end = met
        for tail in queue[position:ring_end]:
            for row in moves.to[moves.start[tail] : moves.start[tail + 1]]:
                if not parent[row] and can_end(endings, who, horizon - 1 - arrival, row):
                    queue[met], parent[row] = row, tail + 1
                    met += 1
                    gain = in_sight(looks, target.occupants, walk.mass, step, as_int(row))
                    if gain > best:
                        best, goal = gain, as_int(row) if gain >= walk.levels[who] else NOWHERE
        position, arrival = ring_end, arrival + 1
    if goal == NOWHERE:
        walk.levels[who] = best / 2
    else:
        for column in range(arrival, step, -1):
            path[column], goal = goal, as_int(parent[goal]) - 1
    for row in queue[:met]:
        parent[row] = 0
    return met


@subroutine
def _step_aside(
    moves: Moves,
    endings: Endings,
    apart: Apart,
    looks: Rows,
    target: Target,
    walk: _Walk,
    who: int,
    step: int,
) -> int:
    """If a searcher's next row clashes, take another and keep to its route. Returns the work."""
    plan, path, horizon = walk.plan, walk.plan[who], len(walk.found)
    here, wanted, work = as_int(path[step]), as_int(path[step + 1]), 10 + 2 * len(plan)
    if step < apart.fixed[who] or not clashes(moves, apart, plan, who, who, step + 1, here, wanted):
        return work
    then, best = as_int(path[step + 2]) if step + 1 < horizon else NOWHERE, -1.0
    for head in moves.to[moves.start[here] : moves.start[here + 1]]:
        row, work = as_int(head), work + 30 + 2 * len(plan)
        if can_end(endings, who, horizon - 1 - step, row) and not clashes(
            moves, apart, plan, who, who, step + 1, here, row
        ):
            # A way round comes first, then one that only delays the route, and then the gain.
            promise = in_sight(looks, target.occupants, walk.mass, step, row)
            if then != NOWHERE:
                promise += 4 if leads(moves, row, then) else 2 * leads(moves, row, wanted)
            if promise > best:
                best, path[step + 1] = promise, row
    if 2 <= best < 4:
        for column in range(horizon, step + 2, -1):
            path[column] = path[column - 1]
        path[step + 2], work = wanted, work + horizon - step
    return work


@kernel
def _walk(
    moves: Moves,
    endings: Endings,
    apart: Apart | None,
    looks: Rows,
    target: Target,
    lookahead: Lookahead,
    walk: _Walk,
    trust: float,
    turn: int,
    look_work: int,
    budget: int,
) -> tuple[int, int]:
    """Walk on for about `budget`. A turn is one searcher's step. Returns the next, and the work."""
    team, horizon, mass, work = len(walk.plan), len(walk.found), walk.mass, 0
    while turn < team * horizon and work < budget:
        step, who = (turn % horizon, turn // horizon) if walk.in_turn else divmod(turn, team)
        path, left = walk.plan[who], horizon - 1 - step
        here, given = as_int(path[step]), as_int(path[step + 1])
        if given == NOWHERE or not (
            leads(moves, here, given) and can_end(endings, who, left, given)
        ):
            best, best_gain = -np.inf, 0.0
            for row in moves.to[moves.start[here] : moves.start[here + 1]]:
                if can_end(endings, who, left, row):
                    gain = in_sight(looks, target.occupants, mass, step, as_int(row))
                    # With no level and no lookahead, ties too fall as in the greedy method.
                    promise = gain if walk.levels[who] else gain * target.visibility[step]
                    if trust:
                        ahead = lookahead.ahead[step, lookahead.column[row]]
                        promise = gain * worth_at(target, step) + trust * ahead
                    if promise > best:
                        best, best_gain, path[step + 1] = promise, gain, row
                work += look_work + 5
            if best_gain < walk.levels[who]:
                met = _head_for_level(moves, endings, looks, target, walk, who, step)
                work += met * (look_work + 50)
        if apart is not None:
            work += _step_aside(moves, endings, apart, looks, target, walk, who, step)
        walk.found[step] += search(looks, target, mass, step, as_int(path[step + 1]), 0.0)
        work, turn = work + 2 * look_work + 30, turn + 1
        if who == team - 1 and not target.still:
            work += move_in_place(target, step, mass, walk.spare) + len(mass)
            for state in range(len(mass)):
                walk.peak[state] = max(walk.peak[state], mass[state])
    return turn, work
