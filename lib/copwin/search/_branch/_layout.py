"""The whole network as the cuts read it."""

import numpy as np

from ..._jit import as_int, subroutine
from .._cuts._layout import Layout, cut_rounding
from .._cuts._scope import Scope, cells_at
from .._kernels._rows import Floats, gather_one
from .._network import Network

# Discounts are made if they take at most so many times the work of the longest paths.
_MOST_DISCOUNT_WORK = 24


def _discount_work(network: Network) -> int:
    """As a multiple of the work of the longest paths."""
    arcs, looks = network.arcs, network.looks
    flows = int(np.diff(network.outgoing.start)[looks.index].sum())
    heads = int(np.diff(looks.start)[arcs.index].sum())
    paths = len(arcs.index) + len(looks.index) + 4 * len(network.states)
    return 1 + (3 * flows + heads) // paths


def layout_of(network: Network, *, may_discount: bool = True) -> Layout:
    flows = network.incoming, network.outgoing
    incoming, outgoing = (rows._replace(weight=rows.weight.astype(np.float32)) for rows in flows)
    discount_work = _discount_work(network)
    return Layout(
        first_node=network.first_node,
        first_cell=network.first_cell,
        arcs=network.arcs,
        looks=network.looks,
        cell=None,
        incoming=incoming,
        outgoing=outgoing,
        discounted=may_discount and discount_work <= _MOST_DISCOUNT_WORK,
        rounding=cut_rounding(len(network.first_node) - 1, *flows),
        discount_work=discount_work,
    )


@subroutine
def spread_mass(
    network: Network, layout: Layout, scope: Scope, step: int, mass: Floats
) -> tuple[float, int]:
    """Let the mass of `step` enter the scope and flow on. Returns its sum, and the work."""
    entered, work, incoming = 0.0, 0, network.incoming
    for cell in cells_at(layout, scope, step):
        scope.worth[cell] = scope.fresh[cell] = mass[cell]
        entered += mass[cell]
    for later in range(step + 1, len(scope.node_end)):
        for cell in cells_at(layout, scope, later):
            scope.worth[cell] = gather_one(incoming, as_int(cell), scope.worth)
            scope.fresh[cell] = 0.0
            work += 2 + as_int(incoming.start[cell + 1] - incoming.start[cell])
    return entered, 3 * work
