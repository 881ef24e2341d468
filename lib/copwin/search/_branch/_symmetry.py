"""The symmetries of a team's problem, and what they do to its network.

One is a relabelling of the searchers' states and the target's that keeps every move, look and
flow, the prior, the starts and the ends. It is the same at each step.
"""

import numpy as np
from scipy import sparse

from ...problem import Core
from .._automorphisms import find_automorphisms
from .._kernels._rows import Indices, Integers, rows_of
from .._network import Network
from ._memo import Relabellings, no_relabellings

_MOST_ENTRIES = 50_000
Symmetry = tuple[list[int], list[int]]


def _state_symmetries(core: Core) -> tuple[Indices, int]:
    """Images of each group's states in turn, and then of the target's; and the work."""
    groups = dict.fromkeys((searcher.kind, searcher.done) for searcher in core.searchers)
    facts = []
    for number, (kind, done) in enumerate(groups):
        starts = [v for s in core.searchers if (s.kind, s.done) == (kind, done) for v in s.starts]
        marks = np.bincount(starts, minlength=len(kind.ends))
        marks[list(done)] = [-1 - state for state in done]
        facts.append(np.column_stack([np.full(len(marks), number), kind.ends, marks]))
    facts.append(np.column_stack([np.full((len(core.prior), 2), -1), core.prior]))
    moves = sparse.block_diag([kind.moves for kind, _ in groups], dtype=float)
    looks = sparse.vstack([kind.looks for kind, _ in groups])
    matrices = [sparse.bmat([[moves, looks], [None, motion]]) for motion in core.motions]
    both_ways = [rows_of(way.tocsr()) for matrix in matrices for way in (matrix, matrix.T)]
    return find_automorphisms(np.concatenate(facts, dtype=float), both_ways)


def _image(first: Integers, states: Integers, image: Indices) -> Integers | None:
    """Where a relabelling takes each of the nodes or cells, unless it takes one outside them."""
    steps = np.repeat(np.arange(len(first) - 1), np.diff(first)) * len(image)
    keys, wanted = steps + states, steps + image[states]
    found = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return found if (keys[found] == wanted).all() else None


def find_relabellings(
    core: Core, network: Network, names: Integers
) -> tuple[Relabellings, list[Symmetry], int]:
    """Some or all symmetries of the network; each but the first, by state; and the work.

    `names` has each node's state, numbered through all groups.
    """
    identity, kinds = no_relabellings(network), {searcher.kind for searcher in core.searchers}
    matrices = [*core.motions, *(rows for kind in kinds for rows in (kind.moves, kind.looks))]
    entries = len(core.motions) * sum(matrix.nnz for matrix in matrices)
    if core.apart or core.places is not None or entries > _MOST_ENTRIES:
        return identity, [], 0
    images, work = _state_symmetries(core)
    width, symmetries = images.shape[1] - len(core.prior), []
    sources, cell_images = [identity.node_source[0]], [identity.cell_image[0]]
    for of_searcher, of_target in zip(images[1:, :width], images[1:, width:] - width, strict=True):
        nodes = _image(network.first_node, names, of_searcher)
        cells = _image(network.first_cell, network.cell_states.astype(np.int64), of_target)
        if nodes is not None and cells is not None:
            sources.append(nodes.argsort().astype(np.uint32))
            cell_images.append(cells.astype(np.uint32))
            symmetries.append((of_searcher.tolist(), of_target.tolist()))
    work += 1_000_000 + 50 * len(images) * (len(names) + len(network.mass))
    return Relabellings(np.array(sources), np.array(cell_images)), symmetries, work
