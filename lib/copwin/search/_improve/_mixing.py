"""Picks a team from the paths of many plans, such as those that steer the relaxation.

Such paths find the good ground that local changes miss, but each ignores the rest of its team.
So they are chosen together, for what they cover: of the tracks, if the target is a set of them, and
otherwise of the still target that stands in for a sketch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._kernels._rows import Floats, Integers
from .._meter import BYTES_PER_GB, Meter
from ._setting import setting_of
from ._stills import blurred_looks, mean_mass
from ._team import Places
from ._walk import Walker

# Wide looks and large teams leave room for fewer plans. No limit is checked within a call.
_MOST_SIGHTINGS, _SIGHTING_WORK, _SIGHTING_BYTES = 1e6, 40, 80
_CALL_WORK = 200_000
_MOST_TRACKS, _MOST_TRACK_STEPS = 2000, 500_000


class _Ground(NamedTuple):
    """What paths cover. A place is a spot; or with tracks, a spot at a step."""

    looks: sparse.csr_array  # by row and spot
    stride: int  # what a step adds to the number of a place
    places: Integers  # those that hold any mass, ascending, and then one past them all
    holds: sparse.csr_array  # by those places and the entries of `mass`
    mass: Floats


def _ground(meter: Meter) -> _Ground:
    core, team = meter.core, setting_of(meter).team
    if core.places is None or not core.still:
        (start, seen, chances), mass = meter.shared(blurred_looks), meter.shared(mean_mass)
        arrays = chances, seen.view(np.int32), start.view(np.int32)
        looks = sparse.csr_array(arrays, (len(start) - 1, len(mass)))
        holds = sparse.eye_array(len(mass) + 1, len(mass), format="csr")
        return _Ground(looks, 0, np.arange(len(mass) + 1), holds, mass)
    most = min(_MOST_TRACKS, 1 + _MOST_TRACK_STEPS // core.horizon)
    sample = slice(None, None, -(-len(core.prior) // most))
    spots, mass = core.places[:, sample], core.prior[sample]
    steps, tracks = np.nonzero(spots >= 0)
    places, rows = np.unique(steps * core.spots + spots[steps, tracks], return_inverse=True)
    worth = core.visibility * core.reward / (core.reward[0] or 1)
    holds = sparse.csr_array((worth[steps], (rows, tracks)), (len(places) + 1, len(mass)))
    meter.spend(200_000 + 60 * len(steps))
    places = np.append(places, core.horizon * core.spots)
    return _Ground(team.look_matrix, core.spots, places, holds, mass)


def _sightings(ground: _Ground, paths: Places, room: float) -> sparse.coo_array | None:
    """By path and entry of the mass, for each look: minus the logarithm of the chance of a miss.

    None if there is no room for so many.
    """
    rows, starts = paths[:, 1:].ravel(), ground.looks.indptr
    if (starts[rows + 1] - starts[rows]).sum() > room:
        return None
    seen = ground.looks[rows].tocoo()
    path, step = np.divmod(seen.row.astype(np.int64), paths.shape[1] - 1)
    wanted = step * ground.stride + seen.col
    place = ground.places.searchsorted(wanted)
    holds = ground.places[place] == wanted
    hazard, path = -np.log1p(-seen.data[holds].clip(max=0.999)), path[holds]
    place, starts = place[holds], ground.holds.indptr
    if (starts[place + 1] - starts[place]).sum() > room:
        return None
    held = ground.holds[place].tocoo()
    entries = hazard[held.row] * held.data, (path[held.row], held.col)
    return sparse.coo_array(entries, (len(paths), len(ground.mass)))


class Mixer:
    """It takes as many of the last plans as there is room to compare."""

    def __init__(self, walker: Walker, plans: Sequence[Places], work: float) -> None:
        """`work` is about the most that it may take to prepare."""
        self._walker, meter = walker, walker.meter
        spare_bytes = meter.limits.gigabytes * BYTES_PER_GB / 8
        room = min(_MOST_SIGHTINGS, work / _SIGHTING_WORK, spare_bytes / _SIGHTING_BYTES)
        ground, self._plans, each = meter.shared(_ground), plans, []
        for plan in reversed(plans):
            if (sightings := _sightings(ground, plan, room)) is None:
                break
            meter.spend(_CALL_WORK + _SIGHTING_WORK * sightings.nnz)
            room -= sightings.nnz + _CALL_WORK / _SIGHTING_WORK
            each.append(sightings.tocsr())
        self._count = len(each)
        if each:
            hazards = sparse.vstack(each[::-1], format="csr")
            entries, columns = np.unique(hazards.indices, return_inverse=True)
            arrays = hazards.data, columns, hazards.indptr
            self._hazards = sparse.csr_array(arrays, (hazards.shape[0], len(entries)))
            self._mass = ground.mass[entries]

    def mixed(self) -> Places:
        """Each searcher in turn takes the path that adds most, among a random half of the plans.

        Where there is no room to compare two plans, it takes any one.
        """
        walker, count = self._walker, self._count
        meter, team = walker.meter, walker.team
        if count < 2:
            return walker.finish(self._plans[int(meter.random.integers(len(self._plans)))]).plan
        half = meter.random.permutation(count)[: 1 + count // 2]
        paths = np.concatenate([self._plans[each - count] for each in half])
        hazards = self._hazards[(half[:, None] * team.size + np.arange(team.size)).ravel()]
        finds = -(-hazards).expm1()
        role = np.tile(team.roles, len(half))
        taken, chosen = np.zeros(len(paths)), np.arange(team.size)
        for turn, who in enumerate(np.tile(meter.random.permutation(team.size), 2)):
            taken[chosen[who]] -= turn >= team.size
            gains = finds @ np.asarray(self._mass * np.exp(-(taken @ hazards)), float)
            chosen[who] = np.where(role == role[who], gains, -1).argmax()
            taken[chosen[who]] += 1
        meter.spend(_CALL_WORK + 10 * hazards.nnz + 2 * team.size * (50_000 + 2 * hazards.nnz))
        return walker.finish(np.column_stack([team.past[:, 0], paths[chosen, 1:]])).plan
