"""The whole network as the cuts read it."""

import numpy as np
from scipy import sparse

from ..._jit import as_int, subroutine
from .._cuts._layout import Layout, cut_rounding
from .._cuts._scope import Scope, cells_at
from .._kernels._rows import Floats, Indices, entries_of, gather_one
from .._network import Network


def _seen_twice(network: Network) -> tuple[Indices, Floats]:
    """If no node has two looks: each node's cell, and the weight of each arc."""
    looks, size = network.looks, len(network.mass)
    cell, chance = np.zeros(len(network.arcs.start), np.uint32), np.zeros(len(network.arcs.start))
    looking = np.flatnonzero(np.diff(looks.start))
    cell[looking], chance[looking] = looks.index, looks.weight
    flows = sparse.csr_array(network.outgoing[::-1], shape=(size, size))
    tails, heads = entries_of(network.arcs)
    return cell, chance[tails] * flows[cell[tails], cell[heads]] * chance[heads]


def layout_of(network: Network, *, may_discount: bool = True) -> Layout:
    flows = network.incoming, network.outgoing
    incoming, outgoing = (rows._replace(weight=rows.weight.astype(np.float32)) for rows in flows)
    cell, twice = np.zeros(len(network.states), np.uint32), np.zeros(len(network.arcs.index))
    if may_discount and np.diff(network.looks.start).max() == 1:
        cell, twice = _seen_twice(network)
    return Layout(
        first_node=network.first_node,
        first_cell=network.first_cell,
        arcs=network.arcs._replace(weight=twice),
        looks=network.looks,
        cell=cell,
        incoming=incoming,
        outgoing=outgoing,
        discounted=bool(twice.any()),
        rounding=cut_rounding(len(network.first_node) - 1, *flows),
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
