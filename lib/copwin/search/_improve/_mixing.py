"""Picks a team from the paths of many plans, such as those that steer the relaxation.

Such paths find the good ground that local changes miss, but each ignores the rest of its team.
So they are chosen together, for what they cover of the still target that stands in for a sketch.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ._stills import blurred_looks, mean_mass
from ._team import Places
from ._walk import Walker

_MOST_SPOTS_A_STEP = 400  # Wide looks leave room for fewer plans.


def mixed(walker: Walker, plans: Sequence[Places]) -> Places:
    """Each searcher in turn takes the path that adds most, among a random half of the plans."""
    meter, team = walker.meter, walker.team
    (start, spots, chances), mass = meter.shared(blurred_looks), meter.shared(mean_mass)
    looks = sparse.csr_array(
        (chances, spots.view(np.int32), start.view(np.int32)), (len(start) - 1, len(mass))
    )
    widest = max(1, int(np.diff(start)[plans[-1][:, 1:]].mean()))
    count = 1 + min(len(plans) // 2, _MOST_SPOTS_A_STEP // widest)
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
