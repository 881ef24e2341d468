"""The target as the flat arrays that kernels read, cropped to some of its states."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, inlined, kernel, subroutine, view
from ...problem import Core
from .._kernels._rows import Floats, Rows
from ._team import NOWHERE, Places, Team, spread, stacked


class Occupants(NamedTuple):
    """Which of the target's states lie on a spot. Each step has a hash table of chained tracks."""

    tracked: bool
    head: Places
    after: Places
    places: Places  # [step, state]; without tracks, one step stands for all


class Target(NamedTuple):
    prior: Floats
    still: bool
    motions: Rows  # one below the other
    occupants: Occupants
    visibility: Floats
    reward: Floats
    arriving: Floats  # by step and state: what comes from outside the crop; or no steps


def states_near(core: Core, vertices: Places) -> Places:
    """The states of a moving target that can come to `vertices` in time, nearest first."""
    if core.still:
        return vertices
    arrivals = stacked([sum(core.arrivals[1:], core.arrivals[0])])
    return spread(arrivals.start, arrivals.index, vertices, core.horizon - 1)[0]


def states_that_matter(core: Core, team: Team) -> Places:
    """A crop that changes no plan's value, ascending."""
    if core.places is not None:
        return np.arange(len(core.prior), dtype=np.int32)
    seen = team.seen_from(team.reach)
    return seen if core.still else np.sort(states_near(core, seen))


def cropped(core: Core, states: Places) -> Target:
    """The target on these states, which ascend. What leaves them is lost."""
    whole = len(states) == len(core.prior)
    if core.still:
        motions = Rows(np.zeros(1, np.uint32), np.zeros(0, np.uint32), np.zeros(0))
    else:
        motions = stacked([m if whole else m[states][:, states] for m in core.motions])
    if core.places is None:
        head = np.full((1, core.spots), NOWHERE, np.int32)
        head[0, states] = np.arange(len(states))
        occupants = Occupants(False, head, head, np.array([states], np.int32))
    else:
        places = np.ascontiguousarray(core.places if whole else core.places[:, states], np.int32)
        buckets = 1 << min(3 * len(states) // 2, core.spots).bit_length()
        head = np.full((core.horizon, buckets), NOWHERE, np.int32)
        occupants = Occupants(True, head, np.empty_like(places), places)
        _chain(occupants)
    factors = (np.array(each, float) for each in (core.visibility, core.reward))
    visibility, reward = factors
    prior, arriving = core.prior[states], np.zeros((0, len(states)))
    return Target(prior, bool(core.still), motions, occupants, visibility, reward, arriving)


@inlined
def _bucket(occupants: Occupants, step: int, vertex: int) -> int:
    """The one that holds this vertex's tracks, or else an empty one."""
    heads, mask = occupants.head[step], occupants.head.shape[1] - 1
    # Where there is a bucket for every vertex, an odd factor lets none collide.
    bucket = (as_int(vertex) * 40503 + ((as_int(vertex) & ~mask) * 2654435761 >> 32)) & mask
    while heads[bucket] != NOWHERE and occupants.places[step, np.uint32(heads[bucket])] != vertex:
        bucket = (bucket + 1) & mask
    return bucket


@kernel
def _chain(occupants: Occupants) -> None:
    for step in range(len(occupants.places)):
        for track in range(occupants.places.shape[1]):
            if occupants.places[step, track] != NOWHERE:
                bucket = _bucket(occupants, step, occupants.places[step, track])
                occupants.after[step, track] = occupants.head[step, bucket]
                occupants.head[step, bucket] = track


@inlined
def first_on(occupants: Occupants, step: int, vertex: int) -> int:
    """A state of the target that is on `vertex` at `step`, or NOWHERE."""
    if occupants.tracked:
        return as_int(occupants.head[step, _bucket(occupants, step, vertex)])
    return as_int(occupants.head[0, vertex])


@inlined
def next_on(occupants: Occupants, step: int, state: int) -> int:
    """Another on the same vertex, or NOWHERE."""
    return as_int(occupants.after[step, np.uint64(state)]) if occupants.tracked else NOWHERE


@view
def motion_after(target: Target, step: int) -> NDArray[np.uint32]:
    """The starts of the rows of the motion after `step`, for a target that is not still."""
    size, start = len(target.prior), target.motions.start
    return start[step % ((len(start) - 1) // max(size, 1) + (size == 0)) * size :]


@subroutine
def move(target: Target, step: int, mass: Floats, moved: Floats) -> int:
    """Write the mass after the motion that follows `step`. Returns the work."""
    start, motions, work = motion_after(target, step), target.motions, len(mass)
    moved[:] = 0.0
    for state in range(len(mass)):
        here = mass[state]
        if here != 0:
            work += 2 + as_int(start[state + 1] - start[state])
            for entry in range(start[state], start[state + 1]):
                moved[motions.index[entry]] += here * motions.weight[entry]
    return work


@subroutine
def move_in_place(target: Target, step: int, mass: Floats, spare: Floats) -> int:
    work = move(target, step, mass, spare)
    for state in range(len(mass)):
        mass[state] = spare[state]
    return work


@inlined
def worth_at(target: Target, step: int) -> float:
    """What mass in sight is worth, as a share of the first reward so as to fit single precision."""
    return target.visibility[step] * target.reward[step] / max(target.reward[0], 1e-300)


@inlined
def in_sight(looks: Rows, occupants: Occupants, mass: Floats, step: int, row: int) -> float:
    """The mass that a search would find, were visibility 1."""
    found = 0.0
    for entry in range(looks.start[row], looks.start[row + 1]):
        vertex = looks.index[entry]
        state = first_on(occupants, step, vertex)
        while state != NOWHERE:
            found += looks.weight[entry] * mass[state]
            state = next_on(occupants, step, state)
    return found


@subroutine
def search(looks: Rows, target: Target, mass: Floats, step: int, row: int, least: float) -> float:
    """Take out of `mass` what a search finds, and return that. It leaves the share `least`."""
    found, occupants = 0.0, target.occupants
    for entry in range(looks.start[row], looks.start[row + 1]):
        vertex, chance = looks.index[entry], looks.weight[entry] * target.visibility[step]
        state = first_on(occupants, step, vertex)
        while state != NOWHERE:
            found += chance * mass[state]
            mass[state] *= max(1 - chance, least)
            state = next_on(occupants, step, state)
    return found


def sightings(team: Team, target: Target) -> float:
    """Roughly how many of the target's states a search on good ground sees."""
    width = len(team.looks.index) / team.rows
    if target.occupants.tracked:
        sample = target.occupants.places[team.horizon // 2]
        width *= len(sample) / len(np.unique(sample))
    return width


def look_work(team: Team, target: Target) -> int:
    """Roughly the work of pricing one search."""
    width = len(team.looks.index) / team.rows
    if target.occupants.tracked:
        width = 4 * width + 3 * sightings(team, target)
    return int(4 + 2 * width)
