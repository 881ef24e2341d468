"""Cuts a large map down to the searcher's reach, and the vertices whose mass may enter it."""

from typing import NamedTuple

import numpy as np

from ...problem import Classic, entries_in
from .._kernels._rows import Integers
from .._kernels._watch import Watch

_SMALL_MAP, _LARGEST_SHARE = 256, 0.75
# Mass is left out up to this share of the incumbent's value.
_NEGLIGIBLE = 1e-8


class Crop(NamedTuple):
    """It has all the plans of the whole problem, and takes at most `dropped` off any."""

    problem: Classic
    vertices: Integers  # their indices in the whole problem
    dropped: float


def _arrival_steps(problem: Classic, most: float) -> Integers | None:
    """The first step, from 0, at which each vertex can be searched. None if over `most` can."""
    arrival = np.full(problem.size, problem.horizon)
    frontier, reached = problem.first_vertices, 0
    for step in range(problem.horizon):
        arrival[frontier], reached = step, reached + len(frontier)
        if reached > most:
            return None
        heads = problem.moves.indices[entries_in(problem.moves, frontier)[1]]
        frontier = np.unique(heads[arrival[heads] > step])
    return arrival


def crop(watch: Watch) -> Crop:
    """The meter's problem, whole unless a good part of a large map can go."""
    meter, problem = watch.meter, watch.meter.classic
    whole, most = Crop(problem, np.arange(problem.size), 0.0), _LARGEST_SHARE * problem.size
    if problem.size <= _SMALL_MAP or (arrival := _arrival_steps(problem, most)) is None:
        return whole
    step_work = problem.motion.nnz + 4 * problem.size
    watch.before(2 * problem.horizon * step_work)
    last_seen = np.where(arrival < problem.horizon, problem.horizon - 1, -1)
    matters = last_seen >= 0  # whether mass there may be seen, at this step or later
    for step in range(problem.horizon - 2, -1, -1):
        watch.before(step_work)
        matters = (problem.motion @ matters > 0) | (arrival <= step)
        last_seen[matters & (last_seen < 0)] = step
    mass, passing = problem.prior, np.zeros(problem.size)
    for step in range(problem.horizon):
        watch.before(step_work)
        passing += mass * (last_seen >= step)
        mass = problem.arrivals @ mass
    meter.spend(2 * problem.horizon * step_work)
    thinnest = 0.0 if meter.proof else _NEGLIGIBLE * meter.value / problem.size
    kept = (arrival < problem.horizon) | (passing > thinnest)
    vertices = np.flatnonzero(kept)
    if len(vertices) > most:
        return whole
    moves, motion, arrivals = (
        matrix[vertices][:, vertices]
        for matrix in (problem.moves, problem.motion, problem.arrivals)
    )
    starts = tuple(np.searchsorted(vertices, problem.starts).tolist())
    prior, pod = problem.prior[vertices], problem.pod[vertices]
    part = Classic(moves, starts, prior, pod, motion, arrivals, problem.horizon)
    return Crop(part, vertices, float(passing[~kept].sum()))
