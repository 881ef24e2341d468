"""Describes where a plan goes by a short unit vector, so that a cosine says how alike two are."""

import numpy as np

from ...problem import entries_in
from .._kernels._rows import Floats
from ._team import Places, Team

_PERIODS, SLOTS = 3, 1024
_SLOT_AND_SIGN = np.random.default_rng(0).integers(2 * SLOTS, size=65_521, dtype=np.int16)


def ground_of(team: Team, plan: Places) -> Floats:
    """For the rows that these paths pass by in each third of their time.

    They are hashed into a few slots with random signs, which keeps the cosines about the same.
    """
    searches, moves = entries_in(team.move_matrix, plan[:, 1:].ravel())
    periods = searches % team.horizon * _PERIODS // team.horizon
    rows = team.move_matrix.indices[moves].astype(np.int64)
    cells, counts = np.unique(rows * _PERIODS + periods, return_counts=True)
    sums = np.bincount(_SLOT_AND_SIGN[cells % len(_SLOT_AND_SIGN)], np.sqrt(counts), 2 * SLOTS)
    ground = sums[:SLOTS] - sums[SLOTS:]
    return ground / max(float(np.square(ground).sum()) ** 0.5, 1e-300)


def grounds_of(team: Team, plan: Places) -> Floats:
    """By path."""
    return np.array([ground_of(team, path[None]) for path in plan])
