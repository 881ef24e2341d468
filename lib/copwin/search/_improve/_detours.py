"""Sends a searcher to other ground, which the annealers' small changes seldom do."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from .._meter import Meter
from ._setting import setting_of
from ._stills import mean_mass
from ._team import NOWHERE, Places
from ._walk import Walker

_GREED = 5  # the power of its gain to which the odds of a place go
_TO_NEW_GROUND = 0.65  # the chance that the ground which the searcher leaves counts as searched


def any_movers(walker: Walker) -> list[int]:
    """One or two of the team."""
    random = walker.meter.random
    return random.permutation(walker.team.size)[: 1 + random.integers(2)].tolist()


def _any_column(walker: Walker, who: int) -> int:
    """Where to leave a path: mostly at its start."""
    team = walker.team
    return max(team.fixed[who], int(team.horizon * walker.meter.random.uniform(-1.4, 0.7)))


def redirected(walker: Walker, plan: Places) -> Places:
    """The plan with one or two searchers sent elsewhere."""
    route = plan.copy()
    for who in any_movers(walker):
        redirect(walker.meter, route, who, _any_column(walker, who))
    return walker.finish(route).plan


def redirect(meter: Meter, route: Places, who: int, column: int) -> None:
    """After this column, take the shortest way to a random place that the rest leave promising.

    The route is left open from there.
    """
    team, mass = setting_of(meter).team, meter.shared(mean_mass).copy()
    taken = route.copy() if meter.random.random() < _TO_NEW_GROUND else route
    route[who, column + 1 :] = NOWHERE
    searched = team.look_matrix[taken[taken != NOWHERE]]
    np.multiply.at(mass, searched.indices, 1 - searched.data)
    rows, depths = team.within(route[who, column : column + 1], team.horizon - column)
    looks, moves = team.look_matrix[rows[1:]], team.move_matrix[rows][:, rows]
    meter.spend(400_000 + 20 * len(rows) + 6 * moves.nnz + 4 * looks.nnz)
    if not (gains := looks @ mass).any():
        return
    odds = (gains / gains.max()) ** _GREED * (team.horizon - column + 1.0 - depths[1:]) ** 2
    goal = 1 + meter.random.choice(len(odds), p=odds / odds.sum())
    parents = breadth_first_order(moves, 0)[1]
    for later in range(column + depths[goal], column, -1):
        route[who, later], goal = rows[goal], parents[goal]
