"""Settles in double precision the dominance tests that single precision cannot call.

Most are between equal states, reached in different ways. Each is against one rival.
"""

import numpy as np

from ..._jit import as_int, subroutine
from .._kernels._lanes import LANES, load, store
from .._kernels._rows import Integers, columns_at
from ._arrays import Workspace
from ._children import Children, load_children
from ._dmean import longest_from_masses
from ._dominance import NO_TIE, DominanceTests, Notes, Rule
from ._region import cells_at


@subroutine
def _load_differences(
    children: Children, space: Workspace, states: Integers, ties: Integers
) -> int:
    """Put each state's mass less its rival's in `space.masses[1]`. Returns the work."""
    mass, other, cells = space.masses[1], space.masses[2], cells_at(space.region, 1)
    rivals = space.rivals[: len(states)]
    for lane, state in enumerate(states):
        rivals[lane] = ties[state]
    work = load_children(children, space, rivals)
    for cell in cells:
        store(other, cell, load(mass, cell))
    work += load_children(children, space, states)
    for cell in cells:
        store(mass, cell, load(mass, cell) - load(other, cell))
    return work


@subroutine
def settle_ties(
    children: Children,
    space: Workspace,
    tests: DominanceTests,
    rule: Rule,
    ties: Integers,
    first: int,
    last: int,
    notes: Notes | None,
) -> int:
    """Test the states from `first` to `last` against their rival in `ties`. Returns the work."""
    layer, count, work = children.layer, as_int(0), 0
    for upcoming in range(first, last):
        space.states[count] = upcoming
        count += ties[upcoming] != NO_TIE
        if count < LANES and (count == 0 or upcoming + 1 < last):
            continue
        states, count = space.states[:count], 0
        work += _load_differences(children, space, states, ties)
        work += longest_from_masses(children.model, space, layer.left)
        for lane, state in enumerate(states):
            lead = layer.value[state] - layer.value[ties[state]]
            for rank, vertex in enumerate(columns_at(children.model.moves, layer.vertex[state])):
                advantage = lead + space.longest[space.region.entrance[vertex], lane]
                lenient = tests.close_calls[0] < rule.most_close_calls
                threshold = rule.rounding if lenient else -rule.rounding
                if advantage <= threshold and layer.ceilings[state, rank] > children.cutoff:
                    layer.ceilings[state, rank] = -np.inf
                    tests.close_calls[0] += advantage > -rule.rounding
                    if notes is not None:
                        notes.closed_in[state, rank] = 1
    return work
