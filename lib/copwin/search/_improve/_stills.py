"""A still target that stands in for a moving one, so that the untimed annealer can sketch a plan.

Its mass on a spot is the mean, over the steps at which the team can see the spot, of the mass that
nobody searches for. Its looks are blurred by the motion, since the hole that a look leaves spreads.
"""

import numpy as np
from scipy import sparse

from .._kernels._rows import Floats, Rows
from .._meter import Meter
from ._setting import setting_of
from ._team import stacked

_FAINT_FLOW = 0.01


def mean_mass(meter: Meter) -> Floats:
    """By spot."""
    core, (team, states, target) = meter.core, setting_of(meter)
    if core.still and core.places is None:
        return core.prior
    rows, depths = team.within(team.past[:, 0], team.horizon)
    seen, opens = team.look_matrix[rows].tocoo(), np.full(core.spots + 1, team.horizon)
    np.minimum.at(opens, seen.col, depths[seen.row] - 1)
    arrivals = [each[states][:, states] for each in core.arrivals]
    mass, total = target.prior, np.zeros(core.spots + 1)  # A track off the map is on the last.
    for step, factor in enumerate(core.visibility * core.reward / (core.reward.mean() or 1)):
        spots = states if core.places is None else core.places[step]
        np.add.at(total, spots, factor * mass * (opens[spots] <= step))
        mass = arrivals[step % len(arrivals)] @ mass
        meter.spend(10_000 + 6 * len(states) + arrivals[0].nnz)
        if meter.must_stop():
            break
    return (total / (team.horizon - opens).clip(1) / (core.visibility.mean() or 1))[:-1]


def blurred_looks(meter: Meter) -> Rows:
    """Each look, at the mass that will be in its sight a step later. Wide looks need no blur."""
    core, team = meter.core, setting_of(meter).team
    if core.still or core.places is not None or len(team.looks.index) > 2 * team.rows:
        return team.looks
    arrivals = sum(core.arrivals[1:], core.arrivals[0]) / len(core.arrivals)
    in_reach = sparse.diags_array(
        np.bincount(team.reach, minlength=team.rows).astype(float)
    ).tocsr()
    in_reach.eliminate_zeros()
    looks = in_reach @ team.look_matrix @ arrivals.multiply(arrivals >= _FAINT_FLOW).tocsr()
    meter.spend(200_000 + 30 * looks.nnz)
    return stacked([looks.minimum(1)])
