"""Searches a plan's ground anew, behind a front that turns about its middle or crosses it.

A target that moves seeps from unsearched ground back into searched ground, so a good plan keeps the
border between them short. An anneal smooths a front, but seldom finds where it should begin or
which way it should go. The ground is laid out in the plane from its distances to a few landmarks,
as in Harel and Koren, "Graph drawing by high-dimensional embedding", GD 2002.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..._jit import as_int, kernel
from .._kernels._rows import Floats, Integers, Rows
from ._stills import mean_mass
from ._team import NOWHERE, Places, spread, stacked
from ._walk import Walker

_LANDMARKS, _LEAST_GROUND = 12, 8
# In the mean. With fewer neighbours the ground is a road, and with more moves it has no shape.
_LEAST_NEIGHBOURS, _MOST_MOVES = 3, 30
_FAIR_GAIN = 0.7  # of the median: a row that offers less was only on the way
_LEAST_STAY = 1 / 3  # of the longest: a searcher who spends less time on the ground keeps its path
_TURNING = 0.85  # the chance that a front turns
_HOPS = 1, 4  # times the ground's width: how many places in the order are worth one more move
_LEAST_MET = 100  # A path looks for its next row among so many, or as far as the nearest ground.
_DRAWS = 6
_CALL_WORK = 100_000


class _Front(NamedTuple):
    rank: Floats  # by row: how many the front passes before it, plus `lap` for each search so far
    lap: int
    hop: float
    queue: Places
    parent: Places


def behind_a_front(walker: Walker, plan: Places) -> Places | None:
    """New paths for the searchers who share a patch of ground. None if that can have no front."""
    meter, team, random = walker.meter, walker.team, walker.meter.random
    is_free = np.arange(team.horizon + 1) >= team.fixed[:, None]  # with the row that it leaves from
    if (team.moves.start[plan + 1] - team.moves.start[plan])[:, 1:].mean() > _MOST_MOVES:
        return None
    rows = np.union1d(plan, team.move_matrix[np.unique(plan[is_free])].indices)
    moves, paths = team.move_matrix[rows][:, rows], rows.searchsorted(plan).astype(np.int32)
    gains = team.look_matrix[rows] @ meter.shared(mean_mass)
    meter.spend(8 * _CALL_WORK + (20 + 2 * _LANDMARKS) * moves.nnz)
    visited = np.unique(paths[is_free])
    fair = visited[gains[visited] > _FAIR_GAIN * np.median(gains[visited])]
    if len(fair) < _LEAST_GROUND:
        return None
    patch = connected_components(inner := moves[fair][:, fair], directed=False)[1]
    is_in = patch == random.choice(patch)
    neighbours = (np.diff(inner.indptr) - (inner.diagonal() != 0))[is_in].mean()
    if len(ground := fair[is_in]) < _LEAST_GROUND or neighbours < _LEAST_NEIGHBOURS:
        return None
    stays = (np.isin(paths, ground) & is_free).sum(axis=1)
    movers, links = stays > _LEAST_STAY * stays.max(), stacked([moves])
    places, drawn = _laid_out(links, ground, random), [paths[movers] for _ in range(_DRAWS)]
    for each in drawn:
        front = _any_front(ground, places, len(rows), random)
        meter.spend(_follow(links, front, each, team.fixed[movers]) + _CALL_WORK)
        if meter.must_stop():
            return None
    # A front that begins where the searchers arrive wastes fewest steps, and so covers most.
    best = max(drawn, key=lambda each: gains[np.unique(each[is_free[movers]])].sum())
    route = plan.copy()
    route[movers] = rows[best]
    return walker.mended(route)


def _laid_out(links: Rows, ground: Integers, random: np.random.Generator) -> Floats:
    """Two coordinates for each row of the ground, about their mean."""
    distances, nearest = np.empty((_LANDMARKS, len(ground))), random.random(len(ground)) + 1e9
    for each in distances:
        rows, depths = spread(*links[:2], ground[[nearest.argmax()]], len(links.start))
        depth = np.full(len(links.start), depths[-1] + 1)
        depth[rows] = depths
        each[:] = depth[ground]
        nearest = np.minimum(nearest, each)
    distances -= distances.mean(axis=1, keepdims=True)
    return np.linalg.eigh(distances @ distances.T)[1][:, -2:].T @ distances


def _any_front(ground: Integers, places: Floats, size: int, random: np.random.Generator) -> _Front:
    mirrored = places[0] + random.choice([-1j, 1j]) * places[1]
    turned = mirrored * np.exp(2j * np.pi * random.random())
    order = ground[(np.angle(turned) if random.random() < _TURNING else turned.real).argsort()]
    rank, hop = np.full(size, np.inf), len(ground) ** 0.5 * random.uniform(*_HOPS)
    rank[order] = np.arange(len(order))
    return _Front(rank, len(order), hop, *np.full((2, size), NOWHERE, np.int32))


@kernel
def _follow(links: Rows, front: _Front, paths: Places, written: Integers) -> int:
    """Past its column in `written`, each path heads for a row that is near and of low rank.

    One that can reach none is left as it is. Returns the work.
    """
    (rank, lap, hop, queue, parent), horizon, work = front, paths.shape[1] - 1, 0
    for column in range(horizon):
        for who, path in enumerate(paths):
            if written[who] > column:
                continue
            best, goal, depth, position, met = np.inf, NOWHERE, 0, 0, 1
            queue[0], parent[path[column]] = path[column], path[column]
            while position < met and column + depth < horizon and (goal < 0 or met < _LEAST_MET):
                ring_end, depth = met, depth + 1
                for tail in queue[position:ring_end]:
                    for row in links.index[links.start[tail] : links.start[tail + 1]]:
                        work += 3
                        if parent[row] == NOWHERE:
                            queue[met], parent[row], met = row, tail, met + 1
                            if rank[row] + hop * depth < best:
                                best, goal = rank[row] + hop * depth, as_int(row)
                                written[who] = column + depth
                position = ring_end
            if goal == NOWHERE:
                written[who] = horizon
            else:
                for later in range(written[who], column, -1):
                    rank[goal] += lap
                    path[later], goal = goal, as_int(parent[goal])
            for seen in queue[:met]:
                parent[seen] = NOWHERE
    return work
