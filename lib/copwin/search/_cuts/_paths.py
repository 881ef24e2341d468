"""What follows from a cut: each searcher's longest path, and the nodes that no good plan uses."""

import numpy as np

from ..._jit import as_int, subroutine, view
from .._kernels._loops import rolled
from .._kernels._rows import entries_at, gather_one
from ._layout import Layout
from ._scope import Point, Scope, nodes_at, seen_at

NOWHERE = -1


@view
def best_arc(layout: Layout, scope: Scope, tail: int) -> tuple[int, float]:
    """The arc that begins the longest path from `tail`, and that path's length."""
    arcs, best, length = layout.arcs, NOWHERE, -np.inf
    for arc in entries_at(arcs, tail):
        other = scope.longest[rolled(arcs.index[arc])] - scope.discount[arc]
        best = as_int(arc) if other > length else best
        length = other if other > length else length
    return best, length


@view
def first_arc(layout: Layout, scope: Scope, place: int) -> tuple[int, float]:
    """The same from a searcher's place. Its look there is no part of the cut, nor its discount."""
    arcs, best, length = layout.arcs, NOWHERE, -np.inf
    for arc in entries_at(arcs, place):
        other = scope.longest[rolled(arcs.index[arc])]
        best = as_int(arc) if other > length else best
        length = other if other > length else length
    return best, length


@subroutine
def forget_discounts(layout: Layout, scope: Scope, point: Point) -> None:
    """Clear those of earlier cuts, from the searchers' places on."""
    starts = layout.arcs.start
    for place in point.places:
        scope.discount[starts[place] : starts[place + 1]] = 0.0
    scope.discount[starts[layout.first_node[point.step]] : starts[layout.first_node[-1]]] = 0.0


@subroutine
def longest_paths(layout: Layout, scope: Scope, point: Point) -> float:
    """Fill in `gain` and `longest` from `worth`. Returns the team's total length."""
    arcs, longest, last = layout.arcs, scope.longest, len(scope.node_end) - 1
    for step in range(last, point.step - 1, -1):
        for node in nodes_at(layout, scope, step):
            onward = 0.0 if step == last else -np.inf
            for arc in entries_at(arcs, node):
                other = longest[rolled(arcs.index[arc])] - scope.discount[arc]
                onward = other if other > onward else onward
            scope.gain[node] = gather_one(layout.looks, as_int(node), scope.worth)
            longest[node] = scope.gain[node] + onward
    length = 0.0
    for place in point.places:
        length += first_arc(layout, scope, place)[1]
    return length


@subroutine
def drop_nodes(layout: Layout, scope: Scope, point: Point, slack: float) -> int:
    """Drop each node that costs any searcher `slack` or more of its length. Returns how many."""
    arcs, approach, horizon, dropped = layout.arcs, scope.approach, len(scope.node_end), 0
    for step in range(point.step, horizon):
        for node in nodes_at(layout, scope, step):
            approach[node] = -np.inf
    for place in point.places:
        behind = -first_arc(layout, scope, place)[1]
        for arc in entries_at(arcs, place):
            approach[arcs.index[arc]] = max(approach[arcs.index[arc]], behind)
    for step in range(point.step, horizon):
        end = layout.first_node[step]
        for node in nodes_at(layout, scope, step):
            if approach[node] + scope.longest[node] > -slack:
                scope.nodes[end] = node
                end += 1
                through = approach[node] + scope.gain[node]
                for arc in entries_at(arcs, node):
                    head = rolled(arcs.index[arc])
                    other, this = approach[head], through - scope.discount[arc]
                    approach[head] = other if other > this else this
            else:
                point.alive[node] = scope.node_listed[node] = False
                scope.longest[node] = -np.inf
                dropped += 1
        scope.node_end[step] = end
    return dropped


@subroutine
def step_toward_paths(
    layout: Layout, scope: Scope, point: Point, rate: float, top_chance: float
) -> float:
    """Move x by `rate` toward the longest paths. Returns their former mixture's length."""
    looks, length, kept = layout.looks, 0.0, np.float32(1 - rate)
    for step in range(point.step, len(scope.node_end)):
        for cell in seen_at(layout, scope, step):
            length += point.meetings[cell] * scope.worth[cell]
            point.meetings[cell] *= kept
    for place in point.places:
        arc = first_arc(layout, scope, place)[0]
        while arc != NOWHERE:
            node = as_int(layout.arcs.index[arc])
            arc, share = best_arc(layout, scope, node)[0], rate / top_chance
            # Mass that the next look meets again is counted there.
            if arc != NOWHERE and scope.discount[arc] > 0:
                share *= max(0.0, 1 - scope.discount[arc] / scope.gain[node])
            for look in entries_at(looks, node):
                point.meetings[looks.index[look]] += share * looks.weight[look]
    return length * top_chance
