"""The timed annealer on a large map: it sees only the target's states near the plan.

What flows into that view from outside is taken from the plan in hand, so the view values that plan
exactly, and plans near it closely. As the plan moves, the view follows.
"""

import numpy as np

from ..._jit import as_int, kernel
from .._kernels._rows import Floats, Integers, Rows
from .._meter import BYTES_PER_GB, CHUNK_WORK
from ._edits import rng_from
from ._fields import BYTES_PER_STATE_STEP
from ._target import Target, cropped, move, move_in_place, search, states_near
from ._team import Places
from ._timed import TimedAnnealer
from ._walk import Walker

# A view is as wide as allows so many rounds, but has a margin: this many states for each one seen.
_ROUNDS, _MARGIN = 300, 5
_MOST_VIEWS, _WALKS_PER_VIEW = 10, 30
_LAST_VIEW = 0.9  # of the schedule
_FEW_STATES = 100
_FEWEST_TRACKS = 2000  # An anneal on a smaller sample fits its noise, and makes a good plan worse.
_FAINT = 1e-3  # of the mean gain: states that never hold more are left out


def room_for(walker: Walker, work: float, rounds: float = 30) -> int:
    """For how many of the target's states this work affords so many rounds, within the memory."""
    core, spare = walker.meter.core, walker.meter.limits.gigabytes * BYTES_PER_GB / 2
    state_work = 8 + 2 * core.motions[0].nnz / len(core.prior)
    room = min(spare / BYTES_PER_STATE_STEP, work / rounds / state_work)
    return int(max(room / core.horizon, _FEW_STATES))


def in_view(walker: Walker, plan: Places, gain: float, work: float) -> Target:
    """The target on its states nearest the plan's free steps, as many as are worth this work."""
    meter, core = walker.meter, walker.meter.core
    team, every, whole = walker.team, walker.states, walker.target
    states, room, is_sampled = every, room_for(walker, work), core.places is not None and core.still
    if is_sampled:
        room = max(room, min(_FEWEST_TRACKS, room_for(walker, np.inf)))
        states = states[:: -(-len(states) // room)]
    elif len(states) > _FEW_STATES:
        states = states[walker.peak * core.reward[0] >= _FAINT * gain]
    if core.places is None:
        seen = team.seen_from(plan[np.arange(team.horizon + 1) > team.fixed[:, None]])
        room = max(
            room_for(walker, work, _ROUNDS), min(_MARGIN * len(seen), room_for(walker, np.inf, 1))
        )
        if len(states) > room:
            near = states_near(core, seen)
            states = np.sort(near[np.isin(near, states)][:room])
    elif len(states) > room:  # Tracks beside a target that moves.
        states = np.sort(states[np.argsort(-walker.peak[states])[:room]])
    meter.spend(100_000 + 10 * len(states) * core.horizon)
    if len(states) == len(every):
        return whole
    part = cropped(core, states)
    if is_sampled:  # A sample of the tracks stands for them all.
        part.prior[:] /= part.prior.sum() or 1
    if core.still:
        return part
    part = part._replace(arriving=np.zeros((core.horizon, len(states))))
    masses = whole.prior.copy(), np.empty_like(whole.prior), np.empty_like(part.prior)
    among, stride = every.searchsorted(states), max(1, CHUNK_WORK * core.horizon // walker.work)
    for first in range(0, core.horizon, stride):
        if not meter.must_stop():
            last = min(first + stride, core.horizon)
            meter.spend(_fill_arriving(team.looks, whole, part, among, plan, *masses, first, last))
    return part


@kernel
def _fill_arriving(
    looks: Rows,
    whole: Target,
    part: Target,
    among: Integers,
    plan: Places,
    mass: Floats,
    spare: Floats,
    inside: Floats,
    first: int,
    last: int,
) -> int:
    work = 0
    for step in range(first, last):
        for path in plan:
            search(looks, whole, mass, step, as_int(path[step + 1]), 0.0)
        for state in range(len(among)):
            inside[state] = mass[among[state]]
        arriving = part.arriving[step]
        work += move(part, step, inside, arriving) + move_in_place(whole, step, mass, spare)
        for state in range(len(among)):
            arriving[state] = max(0.0, mass[among[state]] - arriving[state])
    return work


class FollowingAnnealer:
    """A timed annealer whose view is made anew some times in a long schedule."""

    def __init__(self, walker: Walker, plan: Places, gain: float, work: float) -> None:
        self._walker, self._gain, self._work = walker, gain, work
        self._leg = max(1 / _MOST_VIEWS, _WALKS_PER_VIEW * walker.work / max(work, 1))
        self._since: float | None = None
        self._annealer = self._around(plan)

    def _around(self, plan: Places) -> TimedAnnealer:
        walker, gain, work = self._walker, self._gain, self._work
        target, rng = in_view(walker, plan, gain, work), rng_from(walker.meter.random)
        self._sees_all = target is walker.target
        return TimedAnnealer(walker.team, walker.apart, target, plan, rng, gain, work)

    def advance(self, progress: float, budget: int) -> int:
        if self._since is None:
            self._since = progress
        elif self._since + self._leg <= progress < _LAST_VIEW and not self._sees_all:
            self._since, plan = progress, self._annealer.plan
            del self._annealer  # Two views at once could pass the memory limit.
            self._annealer = self._around(plan)
        return self._annealer.advance(progress, budget)

    def route(self) -> Places:
        return self._annealer.route()
