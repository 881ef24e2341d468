"""Applies counted cuts to a layer. Each state starts from its parent's x and live nodes.

Cuts with a state in each SIMD lane can take half as long on the hardest instances. They would be a
second implementation, though, since branch and bound has one state at a time. Marking meetings
independently, in place of counting them, makes a cheaper cut but leaves far more states open.
"""

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._cuts._lines import Lines
from .._cuts._log import Log, write_patch
from .._cuts._scope import Point
from .._cuts._tighten import KEPT_CUTS, Rounds, tighten
from .._kernels._lanes import LANES
from .._kernels._rows import Integers, Model, columns_at
from .._kernels._watch import tick
from ._arrays import Guides, Workspace, next_run
from ._children import Children, load_masses
from ._patch import PLACE, PartialPlan, Patch, lay_out, write_guide
from ._region import Alive, focus
from ._signed import unsearched_gains

# A cell with no node joins a patch if it can yield this share of the mean gain that is needed.
_HEAVY = 0.3


@subroutine
def _cut_state(
    model: Model,
    space: Workspace,
    patch: Patch,
    lines: Lines,
    rounds: Rounds,
    partial: PartialPlan,
    value: float,
    guide: Guides,
    revived: Alive,
    log: Log | None,
) -> int:
    layout, scope, kept, ceilings = patch.layout, patch.scope, patch.kept, partial.ceilings
    mass, work = lay_out(model, space, patch, partial)
    step = len(scope.node_end) - partial.left
    point = Point(step, patch.places, value, patch.alive, patch.meetings)
    if log is not None:
        write_patch(layout, scope, point, log)
    bound, cost = tighten(
        layout, lines, scope, point, kept, rounds, partial.cutoff, mass, log, True, None, None
    )
    arc = layout.arcs.start[PLACE]
    for rank, vertex in enumerate(columns_at(model.moves, partial.vertex)):
        head, least = layout.arcs.index[arc], -np.inf
        if arc < layout.arcs.start[PLACE + 1] and patch.vertex[head] == vertex:
            if bound > partial.cutoff and patch.alive[head]:
                least = bound
                for cut in range(KEPT_CUTS):
                    least = min(least, kept.bounds[cut] - kept.losses[0, arc, cut])
            arc += np.uint32(1)
        ceilings[rank] = min(ceilings[rank], least)
    if bound > partial.cutoff:
        write_guide(patch, guide, revived)
    return tick(space.tally, work + cost)


@kernel
def apply_cuts(
    children: Children,
    space: Workspace,
    patch: Patch,
    lines: Lines,
    rounds: Rounds,
    revived: Alive,
    first: int,
    last: int,
    log: Log | None,
    sizes: Integers | None,
) -> int:
    """Lower the ceilings of the states from `first` to `last`, and fill in their guides.

    The nodes that they still need are marked in `revived`, and the bytes that each adds to the log
    in `sizes`. Returns the work.
    """
    model, layer, inherited = children.model, children.layer, children.parents.guides
    left, work = layer.left, 0
    while first < last:
        end, places = next_run(layer.vertex, first, last, space.places)
        work += focus(model, space.region, children.alive, space.places[:places], left, space.tally)
        for batch in range(first, end, LANES):
            states = space.states[: min(LANES, end - batch)]
            for lane in range(len(states)):
                states[lane] = batch + lane
            work += load_masses(layer, space, states) + unsearched_gains(model, space, left, left)
            for lane, state in enumerate(states):
                value = layer.value[state]
                partial = PartialPlan(
                    layer.vertex[state],
                    left,
                    layer.ceilings[state],
                    children.cutoff,
                    _HEAVY * (children.cutoff - value) / (left * model.top_pod),
                    children.alive,
                    inherited[layer.parent[state] if len(inherited) > 1 else as_int(0)],
                    children.symmetries.source[layer.frame[state]],
                    space.masses[:, :, lane],
                )
                guide = layer.guides[state]
                if log is not None and sizes is not None:
                    sizes[state] = -log.tape.used[0]
                work += _cut_state(
                    model, space, patch, lines, rounds, partial, value, guide, revived, log
                )
                if log is not None and sizes is not None:
                    sizes[state] += log.tape.used[0]
        first = end
    return work
