"""The small layout on which one state is cut: its own live nodes, and the heavy cells next to them.

A trajectory is split where it leaves the patch, and each visit counts as a new target. The chance
of finding some piece is at most the sum over the pieces, so that can only raise a plan's value.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from ...problem import Classic
from .._cuts._layout import Layout, cut_rounding
from .._cuts._scope import Scope, list_step, new_scope
from .._cuts._tighten import KEPT_CUTS, Kept
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Indices, Integers, Model, Rows, Singles, columns_at, entries_at
from ._arrays import Guides, Workspace
from ._region import Alive

PLACE = 0  # the node on which the searcher stands. As a cell it means none.
_LEVELS = 254


class Patch(NamedTuple):
    """A node and its cell have one number. Steps are those of the whole plan, from 0."""

    layout: Layout
    scope: Scope
    kept: Kept
    places: Integers
    alive: NDArray[np.bool_]
    meetings: Singles
    vertex: Indices  # by cell
    number: Indices  # [step, vertex]: the cell


def new_patch(problem: Classic, model: Model) -> Patch:
    horizon, cells = problem.horizon, problem.horizon * problem.size + 1
    widest, own = int(np.diff(model.moves.start).max()), np.arange(cells + 1, dtype=np.uint32)

    def rows(each_step: int, dtype: type) -> Rows:
        entries = horizon * each_step + widest + 1
        return Rows(np.zeros_like(own), np.zeros(entries, np.uint32), np.zeros(entries, dtype))

    first = np.ones(horizon + 1, np.int64)
    layout = Layout(
        first_node=first,
        first_cell=first,
        arcs=rows(problem.moves.nnz, np.float64),
        looks=Rows(own, own, np.zeros(cells)),
        cell=own,
        incoming=rows(problem.motion.nnz, np.float32),
        outgoing=rows(problem.motion.nnz, np.float32),
        discounted=True,
        rounding=cut_rounding(horizon, model.incoming, model.outgoing),
    )
    return Patch(
        layout=layout,
        scope=new_scope(layout),
        kept=Kept(np.zeros(KEPT_CUTS), np.zeros((1, widest, KEPT_CUTS))),
        places=np.array([PLACE]),
        alive=np.zeros(cells, np.bool_),
        meetings=np.zeros(cells, np.float32),
        vertex=np.zeros(cells, np.uint32),
        number=np.zeros((horizon + 1, problem.size), np.uint32),
    )


class PartialPlan(NamedTuple):
    """What one state inherits. `guide` is its parent's, read through `source`, and may be empty."""

    vertex: int
    left: int
    ceilings: Floats
    cutoff: float
    least_mass: float  # of a cell that has no node
    alive: Alive
    guide: Guides
    source: Indices
    masses: Floats  # [step from 1, vertex]


@view
def _mark(partial: PartialPlan, step: int, vertex: int) -> int:
    """The guide's mark for a step from 1."""
    if not len(partial.guide):
        return as_int(partial.alive[partial.left - step, vertex])
    inherited = partial.guide[len(partial.guide) - partial.left + step - 1, partial.source[vertex]]
    return as_int(inherited) * partial.alive[partial.left - step, vertex]


@subroutine
def _list_nodes(model: Model, space: Workspace, patch: Patch, partial: PartialPlan) -> int:
    """Number the nodes and cells, and fill in the arcs and x. Returns the next number."""
    layout, moves, arcs, left = patch.layout, model.moves, patch.layout.arcs, partial.left
    done, end, arc = len(layout.first_node) - 1 - left, as_int(1), np.uint64(0)
    patch.vertex[PLACE], first_tail, last_tail = partial.vertex, as_int(PLACE), as_int(1)
    for step in range(done):
        layout.first_node[step] = end
        list_step(layout, patch.scope, step, end, end)
    for step in range(1, left + 1):
        layout.first_node[done + step - 1], number, begin = end, patch.number[step], end
        for tail in range(np.uint64(first_tail), np.uint64(last_tail)):
            vertex, arcs.start[tail] = patch.vertex[tail], arc
            for move in entries_at(moves, vertex):
                head = rolled(moves.index[move])
                if step == 1 and partial.ceilings[move - moves.start[vertex]] <= partial.cutoff:
                    continue
                if number[head] == PLACE:
                    mark = _mark(partial, step, head)
                    if not mark:
                        continue
                    number[head], patch.vertex[end], patch.alive[end] = end, head, True
                    patch.meetings[end], layout.looks.weight[end] = (
                        (mark - 1) * (1 / _LEVELS),
                        model.pod[head],
                    )
                    end += 1
                arcs.index[arc] = number[head]
                twice = model.pod[vertex] * (1 - moves.weight[move]) if step > 1 else 0.0
                arcs.weight[arc] = twice
                arc += np.uint64(1)
        for tail in range(last_tail, begin):
            arcs.start[tail] = arc
        seen = end
        for tail in patch.vertex[first_tail : last_tail if 1 < step < left else 0]:
            for head in columns_at(model.outgoing, tail):
                is_heavy = partial.masses[step, head] > partial.least_mass
                if (number[head] == PLACE) & space.region.has_cell[step, head] & is_heavy:
                    number[head], patch.vertex[end] = end, rolled(head)
                    end += 1
        list_step(layout, patch.scope, done + step - 1, seen, end)
        first_tail, last_tail = begin, seen
    layout.first_node[done + left] = end
    for tail in range(first_tail, end + 1):
        arcs.start[tail] = arc
    return end


@subroutine
def _link_cells(model: Model, patch: Patch, partial: PartialPlan) -> float:
    """Fill in the flows, and each cell's mass and fresh mass. Returns the sum of the latter."""
    layout, scope, left = patch.layout, patch.scope, partial.left
    done, arriving, leaving = len(layout.first_cell) - 1 - left, np.uint64(0), np.uint64(0)
    entered, into, out_of, flows = 0.0, model.incoming, model.outgoing, layout.incoming
    for step in range(1, left + 1):
        before, after = patch.number[step - 1], patch.number[(step + 1) % (left + 1)]
        first, last = layout.first_cell[done + step - 1], layout.first_cell[done + step]
        earlier, masses = partial.masses[step - 1], partial.masses[step]
        for cell in range(np.uint64(first), np.uint64(last)):
            vertex = patch.vertex[cell]
            layout.incoming.start[cell], layout.outgoing.start[cell] = arriving, leaving
            fresh = masses[vertex] if step == 1 else 0.0
            for entry in range(into.start[vertex], into.start[vertex + (step > 1)]):
                source, weight = rolled(into.index[entry]), into.weight[entry]
                flows.index[arriving], flows.weight[arriving] = before[source], weight
                arriving += np.uint64(before[source] != PLACE)
                fresh += weight * earlier[source] * (before[source] == PLACE)
            for entry in entries_at(out_of, vertex):
                target, weight = after[rolled(out_of.index[entry])], out_of.weight[entry]
                layout.outgoing.index[leaving], layout.outgoing.weight[leaving] = target, weight
                leaving += np.uint64(target != PLACE)
            scope.worth[cell], scope.fresh[cell] = masses[vertex], fresh
            entered += fresh
    layout.incoming.start[last], layout.outgoing.start[last] = arriving, leaving
    return entered


@subroutine
def lay_out(
    model: Model, space: Workspace, patch: Patch, partial: PartialPlan
) -> tuple[float, int]:
    """Make the patch a state's. Returns all the mass that enters it, and the work."""
    layout, cells = patch.layout, _list_nodes(model, space, patch, partial)
    entered, done = _link_cells(model, patch, partial), len(layout.first_cell) - 1 - partial.left
    for step in range(partial.left):
        for cell in range(layout.first_cell[done + step], layout.first_cell[done + step + 1]):
            patch.number[step + 1, patch.vertex[cell]] = PLACE
    return entered, cells * (10 + 5 * len(model.incoming.index) // len(model.pod))


@subroutine
def write_guide(patch: Patch, guide: Guides, revived: Alive) -> None:
    """Write a state's guide, and mark its live nodes."""
    first, left = patch.layout.first_node, len(guide)
    for step in range(left):
        at = len(first) - 1 - left + step
        for node in range(first[at], first[at + 1]):
            if patch.scope.node_listed[node]:
                vertex = patch.vertex[node]
                guide[step, vertex] = np.uint8(1.5 + _LEVELS * min(patch.meetings[node], 1))
                if not revived[left - 1 - step, vertex]:
                    revived[left - 1 - step, vertex] = True
