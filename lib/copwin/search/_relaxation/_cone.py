"""The target's states that a search can have touched by each step.

Outside this cone no count has risen and no look gains, whatever the plan. So the mass there is
moved only once, and a cut takes it up as it enters.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ...problem import Core
from .._improve._team import Places
from .._kernels._rows import Floats, Integers
from ._windows import Graph


class Cone(NamedTuple):
    states: Places  # in the order in which they enter; the last may never do so
    within: Integers  # by step: how many have entered


def cone_of(
    core: Core, graph: Graph, in_time: NDArray[np.bool_], states: Places, spots: Places
) -> Cone:
    """A state enters when a searcher can first see it, or a step after one that leads to it.

    A track is not seen from a row that is too far from an end by then.
    """
    horizon, size, looks = core.horizon, len(states), graph.looks
    row_steps = graph.within.searchsorted(np.arange(len(graph.ends)), "right") - 1
    seen_at = np.full(core.spots + 1, horizon)
    np.minimum.at(seen_at, spots[looks.index], row_steps.repeat(np.diff(looks.start)))
    if core.places is None:
        first_seen = seen_at[states]
    else:
        seen_until, steps_in_time = np.zeros_like(seen_at), in_time[1:].sum(axis=0)
        np.maximum.at(seen_until, spots[looks.index], steps_in_time.repeat(np.diff(looks.start)))
        places, now = core.places[:, states], np.arange(horizon)[:, None]
        is_seen = (seen_at[places] <= now) & (now < seen_until[places])
        first_seen = np.where(is_seen.any(axis=0), is_seen.argmax(axis=0), horizon)
    flows = sum(core.motions[1:], core.motions[0])[states][:, states]
    # A last node leads to every state, so that one search finds all the steps.
    lengths = np.append(np.ones(flows.nnz), first_seen + 1).astype(float)
    heads, starts = np.append(flows.indices, np.arange(size)), np.append(flows.indptr, len(lengths))
    arrays = lengths, heads.astype(np.int32), starts.astype(np.int32)
    links = sparse.csr_array(arrays, (size + 1, size + 1))
    steps = dijkstra(links, indices=[size])[0, :size] - 1
    order = steps.argsort(kind="stable")
    return Cone(states[order], steps[order].searchsorted(np.arange(horizon), "right"))


def entering(core: Core, cone: Cone) -> Iterator[Floats]:
    """For each step, the mass that arrives from outside on each of the cone's states."""
    arrivals = [each[cone.states][:, cone.states] for each in core.arrivals]
    outside = core.prior[cone.states]
    for step, size in enumerate(cone.within):
        yield outside[:size].copy()
        outside[:size] = 0
        outside = arrivals[step % len(arrivals)] @ outside
