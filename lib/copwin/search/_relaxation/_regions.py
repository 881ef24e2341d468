"""Splits a lone searcher's plans by where it is at one step.

x can send a third of the searcher to each of three hills, where it finds all the ground fresh.
Plans that are known to be on one hill get a cut of their own, which is lower.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._improve._team import spread
from .._kernels._rows import Singles
from ._paths import FIRST_NOISE
from ._windows import Graph

_COLUMNS_TRIED = 8


@dataclass(eq=False)
class Region:
    """The plans that keep to some rows in some columns, and how far their bound has come."""

    bound: float
    meetings: Singles
    fences: tuple[tuple[int, NDArray[np.bool_]], ...] = ()
    rounds: int = 0
    noise: float = FIRST_NOISE  # of the paths that steer x


def split(graph: Graph, region: Region, rounds: int) -> list[Region]:
    """Two regions that part x as widely as can be, or this one if x is all in one place."""
    horizon, spots = region.meetings.shape
    looks = sparse.csr_array(graph.looks[::-1], (len(graph.ends), spots))
    widest, fence = 0.0, None
    for step in np.unique(np.linspace(horizon - 1, 0, _COLUMNS_TRIED, False, dtype=int)).tolist():
        weights = looks @ region.meetings[step]
        for column, rows in region.fences:
            weights *= rows if column == step + 1 else 1
        centre = weights.argmax(keepdims=True)
        order, depths = spread(graph.moves.start, graph.moves.index, centre, horizon)
        distances = np.full(len(weights), depths[-1] + 1)
        distances[order] = depths
        shares = np.bincount(distances, weights) / (weights.sum() or 1)
        near, moment = shares.cumsum(), (shares * np.arange(len(shares))).cumsum()
        # The share within a radius, times that outside it, times how much further the latter is.
        widths = near * moment[-1] - moment
        if widths.max() > widest + 1e-6:
            ties = np.flatnonzero(widths >= 0.98 * widths.max())
            widest, fence = widths.max(), (step + 1, distances <= ties[len(ties) // 2])
    region = replace(region, rounds=rounds)
    if fence is None:
        return [region]
    return [
        replace(region, meetings=region.meetings.copy(), fences=(*region.fences, (fence[0], rows)))
        for rows in (fence[1], ~fence[1])
    ]
