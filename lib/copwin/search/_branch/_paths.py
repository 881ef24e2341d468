"""What follows from a cut: each searcher's longest path, and the nodes that no good plan uses."""

import numpy as np

from ..._jit import as_int, subroutine, view
from .._network import Network
from ._scope import Point, Scope, gather_one, nodes_at, seen_at

NOWHERE = -1


@view
def best_head(network: Network, scope: Scope, tail: int) -> tuple[int, float]:
    """The next node on the longest path from `tail`, and the length from there."""
    arcs, best, length = network.arcs, NOWHERE, -np.inf
    for arc in range(arcs.start[tail], arcs.start[tail + 1]):
        if scope.longest[arcs.index[arc]] > length:
            best, length = as_int(arcs.index[arc]), scope.longest[arcs.index[arc]]
    return best, length


@subroutine
def longest_paths(network: Network, scope: Scope, point: Point) -> tuple[float, int]:
    """Fill in `gain` and `longest` from `worth`. Returns the team's total length, and the work."""
    arcs, longest, last, work = network.arcs, scope.longest, len(scope.node_end) - 1, 0
    for step in range(last, point.step - 1, -1):
        for node in nodes_at(network, scope, step):
            onward = 0.0 if step == last else -np.inf
            for arc in range(arcs.start[node], arcs.start[node + 1]):
                other = longest[arcs.index[arc]]
                onward = other if other > onward else onward
            scope.gain[node] = gather_one(network.looks, as_int(node), scope.worth)
            longest[node] = scope.gain[node] + onward
            work += 3 + as_int(arcs.start[node + 1] - arcs.start[node])
            work += as_int(network.looks.start[node + 1] - network.looks.start[node])
    length = 0.0
    for place in point.places:
        length += best_head(network, scope, place)[1]
    return length, work


@subroutine
def drop_nodes(network: Network, scope: Scope, point: Point, slack: float) -> int:
    """Drop each node that costs any searcher `slack` or more of its length. Returns how many."""
    arcs, approach, horizon, dropped = network.arcs, scope.approach, len(scope.node_end), 0
    for step in range(point.step, horizon):
        for node in nodes_at(network, scope, step):
            approach[node] = -np.inf
    for place in point.places:
        behind = -best_head(network, scope, place)[1]
        for arc in range(arcs.start[place], arcs.start[place + 1]):
            approach[arcs.index[arc]] = max(approach[arcs.index[arc]], behind)
    for step in range(point.step, horizon):
        end = network.first_node[step]
        for node in nodes_at(network, scope, step):
            if approach[node] + scope.longest[node] > -slack:
                scope.nodes[end] = node
                end += 1
                through = approach[node] + scope.gain[node]
                for arc in range(arcs.start[node], arcs.start[node + 1]):
                    other = approach[arcs.index[arc]]
                    approach[arcs.index[arc]] = other if other > through else through
            else:
                point.alive[node] = scope.node_listed[node] = False
                scope.longest[node] = -np.inf
                dropped += 1
        scope.node_end[step] = end
    return dropped


@subroutine
def step_toward_paths(
    network: Network, scope: Scope, point: Point, rate: float, top_chance: float
) -> float:
    """Move x by `rate` toward the longest paths. Returns their former mixture's length."""
    looks, length = network.looks, 0.0
    for step in range(point.step, len(scope.node_end)):
        for cell in seen_at(network, scope, step):
            length += point.meetings[cell] * scope.worth[cell]
            point.meetings[cell] *= 1 - rate
    for place in point.places:
        node = best_head(network, scope, place)[0]
        while node != NOWHERE:
            for look in range(looks.start[node], looks.start[node + 1]):
                point.meetings[looks.index[look]] += rate / top_chance * looks.weight[look]
            node = best_head(network, scope, node)[0]
    return length * top_chance
