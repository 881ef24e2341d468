"""Picks a team from the paths of many plans, such as those that steer the relaxation.

Such paths find the good ground that local changes miss, but each ignores the rest of its team.
So they are chosen together, for what they cover of the still target that stands in for a sketch.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .._meter import BYTES_PER_GB
from ._stills import blurred_looks, mean_mass
from ._team import Places
from ._walk import Walker

# Wide looks and large teams leave room for fewer plans. No limit is checked within a call.
_MOST_SPOTS_A_STEP, _MOST_SPOTS, _SPOT_BYTES = 400, 1e6, 80


def mixed(walker: Walker, plans: Sequence[Places]) -> Places:
    """Each searcher in turn takes the path that adds most, among a random half of the plans.

    Where there is no room to compare two plans, it takes any one.
    """
    meter, team = walker.meter, walker.team
    (start, spots, chances), mass = meter.shared(blurred_looks), meter.shared(mean_mass)
    looks = sparse.csr_array(
        (chances, spots.view(np.int32), start.view(np.int32)), (len(start) - 1, len(mass))
    )
    searches, spare_bytes = team.size * team.horizon, meter.limits.gigabytes * BYTES_PER_GB / 8
    room = min(_MOST_SPOTS_A_STEP * searches, _MOST_SPOTS, spare_bytes / _SPOT_BYTES)
    plan_spots = max(searches, int(np.diff(start)[plans[-1][:, 1:]].sum()))
    if (count := min(1 + len(plans) // 2, int(room / plan_spots))) < 2:
        return walker.finish(plans[int(meter.random.integers(len(plans)))]).plan
    paths = np.concatenate([plans[each] for each in meter.random.permutation(len(plans))[:count]])
    seen = looks[paths[:, 1:].ravel()].tocoo()
    spots, columns = np.unique(seen.col, return_inverse=True)
    entries = -np.log1p(-seen.data.clip(max=0.999)), (seen.row // team.horizon, columns)
    hazards = sparse.csr_array(entries, (len(paths), len(spots)))
    finds = -(-hazards).expm1()
    roles = [(each.kind, tuple(each.starts), tuple(each.done)) for each in meter.core.searchers]
    role = np.tile([roles.index(each) for each in roles], count)
    taken, mass = np.zeros(len(paths)), mass[spots]
    chosen = np.arange(team.size)
    for turn, who in enumerate(np.tile(meter.random.permutation(team.size), 2)):
        taken[chosen[who]] -= turn >= team.size
        gains = finds @ (mass * np.exp(-(taken @ hazards)))
        chosen[who] = np.where(role == role[who], gains, -1).argmax()
        taken[chosen[who]] += 1
    meter.spend(400_000 + 50 * seen.nnz + 2 * team.size * (50_000 + 2 * hazards.nnz))
    return walker.finish(np.column_stack([team.past[:, 0], paths[chosen, 1:]])).plan
