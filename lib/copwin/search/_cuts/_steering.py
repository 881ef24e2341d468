"""Steers x by accelerated mirror descent, which nears the best x far sooner than Frank-Wolfe does.

Each node splits its searchers among its arcs in certain shares. A round makes every path less
likely, by about the exponential of how far it falls short of the longest. The flow that results
joins a running mean, and x lies a little ahead of that mean.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, subroutine
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Singles, entries_at
from ._layout import Layout
from ._paths import first_arc
from ._scope import Point, Scope, nodes_at, seen_at

# No share falls so low that it cannot recover, and no new flow weighs too little to matter.
_LEAST_SHARE, _LEAST_WEIGHT = 1e-6, 0.05
_LEAST_FLOW = 1e-5
# x swings if its last two changes are so far opposed. The pace then falls, and otherwise rises.
_SWINGING, _SLOWER, _FASTER, _FULL_THROTTLE = 0.5, 0.7, 1.03, 2.0


class Steering(NamedTuple):
    shares: Singles  # by arc
    mean: Singles  # by cell: the meetings of the mean flow
    last: Singles  # by cell: x in the round before
    change: Singles  # and how it had changed then
    throttle: Floats  # one factor for the pace
    flow: Floats  # by node: first what its paths keep of their weight, and then its searchers


def new_steering(nodes: int, cells: int) -> Steering:
    """With no shares yet: those are each point's own."""
    mean, last, change = np.zeros((3, cells), np.float32)
    return Steering(np.zeros(0, np.float32), mean, last, change, np.ones(1), np.zeros(nodes))


@subroutine
def _reweigh(
    layout: Layout, scope: Scope, steering: Steering, tail: int, is_node: np.bool_, rate: float
) -> float:
    """Update the shares from a node or a place. Returns what its paths keep of their weight."""
    arcs, shares, kept = layout.arcs, steering.shares, 1e-30
    best = scope.longest[tail] - scope.gain[tail] if is_node else first_arc(layout, scope, tail)[1]
    if best == -np.inf:
        return 0.0
    for arc in entries_at(arcs, tail):
        head = rolled(arcs.index[arc])
        regret = rate * (best + is_node * scope.discount[arc] - scope.longest[head])
        share = max(shares[arc], _LEAST_SHARE) * steering.flow[head]
        shares[arc] = share = share / (1 + regret * (1 + regret / 2))
        kept += share
    scale = 1 / kept
    for arc in entries_at(arcs, tail):
        shares[rolled(arc)] *= scale
    return min(kept, 1.0)


@subroutine
def steer(
    layout: Layout,
    scope: Scope,
    point: Point,
    steering: Steering,
    pace: float,
    age: float,
    top_chance: float,
) -> None:
    """The new flow weighs `2 / age` in the mean, and the shares change the faster for it."""
    arcs, looks, flow, horizon = layout.arcs, layout.looks, steering.flow, len(scope.node_end)
    weight, lead = max(_LEAST_WEIGHT, 2 / age), max(_LEAST_WEIGHT, 2 / (age + 1))
    rate = steering.throttle[0] * pace / weight
    for node in nodes_at(layout, scope, horizon - 1):
        flow[rolled(node)] = 1.0
    for step in range(horizon - 2, point.step - 1, -1):
        for node in nodes_at(layout, scope, step):
            flow[node] = _reweigh(layout, scope, steering, as_int(node), np.True_, rate)
    last = as_int(-1)
    for place in point.places:
        if place != last and not (place < len(flow) and scope.node_listed[place]):
            _reweigh(layout, scope, steering, place, np.False_, rate)
        last = place
    for step in range(point.step, horizon):
        for node in nodes_at(layout, scope, step):
            flow[rolled(node)] = 0.0
        for cell in seen_at(layout, scope, step):
            steering.mean[rolled(cell)] *= 1 - weight
            point.meetings[cell] = steering.mean[cell] * (1 - lead)
    for place in point.places:
        for arc in entries_at(arcs, place):
            flow[rolled(arcs.index[arc])] += steering.shares[arc]
    in_mean, in_x = weight / top_chance, (weight * (1 - lead) + lead) / top_chance
    for step in range(point.step, horizon):
        for node in nodes_at(layout, scope, step):
            through, again = flow[node], 0.0
            if through > _LEAST_FLOW:
                for arc in entries_at(arcs, node):
                    flow[rolled(arcs.index[arc])] += through * steering.shares[arc]
                    again += steering.shares[arc] * scope.discount[arc]
                if again > 0:  # Mass that the next look meets again is counted there.
                    through *= max(0.0, 1 - again / scope.gain[node])
                for look in entries_at(looks, node):
                    cell, met = rolled(looks.index[look]), through * looks.weight[look]
                    steering.mean[cell] += in_mean * met
                    point.meetings[cell] += in_x * met


@subroutine
def follow_x(layout: Layout, scope: Scope, point: Point, steering: Steering, known: int) -> float:
    """Returns what x is worth. Once two earlier x are `known`, it also adjusts the throttle."""
    length, along, size = 0.0, 0.0, 0.0
    for step in range(point.step, len(scope.node_end)):
        for cell in seen_at(layout, scope, step):
            x, worth = point.meetings[rolled(cell)], scope.worth[cell]
            change, before = x - steering.last[cell], steering.change[cell]
            steering.last[cell], steering.change[cell] = x, change
            length += x * worth
            along += 2 * worth * change * before
            size += abs(worth) * (change * change + before * before)
    if known > 1:
        factor = _SLOWER if along < -_SWINGING * size else _FASTER
        steering.throttle[0] = min(_FULL_THROTTLE, factor * steering.throttle[0])
    return length
