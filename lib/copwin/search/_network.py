"""A problem unrolled in time, and cropped to what can matter.

A node is a searcher's state at one step, on some legal plan. Searchers who are alike share their
nodes. A cell is a state of the target at one step, with mass that some node may yet see. Both are
numbered step by step. Each searcher sets out from an origin, which is numbered after the nodes.

Every key of a problem has then become plain arcs, looks and flows. A falling reward is a target
that leaves the map, so values here are in units of the first reward.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..problem import Core, Searcher, entries_in
from ._kernels._rows import Floats, Indices, Integers, Rows, entries_of, rows_of
from ._meter import BYTES_PER_GB, Meter

# What a network and the arrays of a search on it take, and what building it costs.
ENTRY_BYTES, _CELL = 80, 3
_ENTRY_WORK, _STEP_WORK = 30, 20_000


class Network(NamedTuple):
    first_node: Integers  # by step, and then the number of nodes
    first_cell: Integers
    origins: Integers  # by searcher
    groups: Integers  # by searcher; those who are alike but for their start make one
    owners: Integers  # the group, by node
    states: Integers
    arcs: Rows  # from a node or an origin to the nodes of the next step
    looks: Rows  # from a node to cells, with the chance of detection
    incoming: Rows  # from a cell to those of the step before
    outgoing: Rows
    mass: Floats  # by cell, if nothing is searched
    cell_states: Indices  # the target's state, by cell
    dropped: float  # the mass that was too thin to keep
    claims: Integers | None  # by arc, the two `Core.claims`, if the team must keep apart


class TooLarge(Exception):
    """Building the network met a limit."""

    def __init__(self, *, for_memory: bool) -> None:
        self.for_memory = for_memory


class _Part(NamedTuple):
    """Entries of a sparse matrix, in the order of their rows."""

    rows: Integers
    columns: NDArray[np.integer]
    weights: Floats


Spend = Callable[[int], None]


def size_of(network: Network) -> int:
    """A network's size, on which the memory and the time of a search depend."""
    rows = network.arcs, network.looks, network.incoming
    return sum(len(each.index) for each in rows) + len(network.states) + _CELL * len(network.mass)


def unroll(
    meter: Meter, negligible: float = 0.0, *, memory_share: float = 0.8, most_work: float = inf
) -> Network:
    """The network of the meter's problem, less cells with at most `negligible` mass in all."""
    core, entries, until = meter.core, 0, meter.work + most_work

    def grow(more: int) -> None:
        nonlocal entries
        entries += more
        meter.spend(_STEP_WORK + _ENTRY_WORK * more)
        room = memory_share * meter.limits.gigabytes * BYTES_PER_GB
        if entries * ENTRY_BYTES > room or meter.work > until or meter.must_stop():
            raise TooLarge(for_memory=entries * ENTRY_BYTES > room)

    groups = {(s.kind, s.done): s for s in core.searchers}
    reach = [_reachable(core, group, grow) for group in groups.values()]
    sizes = np.array([[len(states) for states in own] for own in reach]).T  # [step, group]
    offsets = np.append(0, sizes.cumsum())
    first = offsets[:-1].reshape(sizes.shape)
    starts = list(dict.fromkeys((s.kind, s.done, s.starts) for s in core.searchers))

    arcs, sights = [], []
    for step in range(core.horizon):
        seen = []
        for which, (group, own) in enumerate(zip(groups.values(), reach, strict=True)):
            looks = core.looks(step, group.kind, own[step])
            seen.append(_rows_part(looks, np.arange(len(own[step])), first[step, which]))
            if step + 1 < core.horizon:
                part = _rows_part(group.kind.moves, own[step], first[step, which])
                arcs.append(_among(part, own[step + 1], first[step + 1, which]))
        sights.append(_Part(*map(np.concatenate, zip(*seen, strict=True))))
        grow(len(sights[-1].rows))
    for origin, (kind, done, vertices) in enumerate(starts, start=int(offsets[-1])):
        which = list(groups).index((kind, done))
        heads = groups[kind, done].choices(0, vertices)
        part = _Part(np.full(len(heads), origin), heads, np.ones(len(heads)))
        arcs.append(_among(part, reach[which][0], first[0, which]))

    cells, masses, dropped = _cells(core, sights, negligible, grow)
    first_cell = np.append(0, np.cumsum([len(each) for each in cells]))
    flows = []
    for step, (before, after) in enumerate(pairwise(cells)):
        part = _rows_part(core.arrivals[step % len(core.motions)], after, first_cell[step + 1])
        part = _among(part, before, first_cell[step])
        flows.append(part._replace(weights=part.weights * _kept(core, step)))
        grow(0)
    incoming = _matrix(flows, first_cell[-1], grow)
    outgoing = sparse.csr_array(incoming[::-1], shape=(first_cell[-1],) * 2).T.tocsr()
    network = Network(
        first_node=np.append(first[:, 0], offsets[-1]),
        first_cell=first_cell,
        origins=offsets[-1] + [starts.index((s.kind, s.done, s.starts)) for s in core.searchers],
        groups=np.array([list(groups).index((s.kind, s.done)) for s in core.searchers]),
        owners=np.tile(np.arange(len(groups)), core.horizon).repeat(sizes.ravel()),
        states=np.concatenate(
            [own[t] for t in range(core.horizon) for own in reach], dtype=np.int64
        ),
        arcs=_matrix(arcs, offsets[-1] + len(starts), grow),
        looks=_matrix(map(_among, sights, cells, first_cell), offsets[-1], grow),
        incoming=incoming,
        outgoing=rows_of(outgoing),
        mass=np.concatenate(masses),
        cell_states=np.concatenate(cells).astype(np.uint32),
        dropped=dropped,
        claims=None,
    )
    return network._replace(claims=_claims(core, network, grow)) if core.apart else network


def starts_before(searcher: Searcher, states: NDArray[np.integer]) -> NDArray[np.int32]:
    """`Searcher.start_before` for each of some first states."""
    moves, starts = searcher.kind.moves, np.array(searcher.starts, np.int32)
    owners, entries = entries_in(moves, starts)
    heads, first = np.unique(moves.indices[entries], return_index=True)
    return starts[owners[first[heads.searchsorted(states)]]]


def _claims(core: Core, network: Network, grow: Spend) -> Integers:
    tails, heads = entries_of(network.arcs)
    claims, nodes = np.empty((len(heads), 2), np.int64), len(network.states)
    before, after = network.states[tails.clip(max=nodes - 1)], network.states[heads]
    for origin, searcher in dict(zip(network.origins, core.searchers, strict=True)).items():
        first = slice(*network.arcs.start[origin : origin + 2])
        before[first] = starts_before(searcher, after[first])
    owners = network.owners[heads]
    for group, searcher in dict(zip(network.groups, core.searchers, strict=True)).items():
        (own,) = np.nonzero(owners == group)
        claims[own] = np.transpose(core.claims(searcher.kind, before[own], after[own]))
        grow(len(own) // 4)
    return claims


def _reachable(core: Core, group: Searcher, grow: Spend) -> list[NDArray[np.int32]]:
    """By step, the states on a legal plan of any searcher of this kind and past."""
    alike = (s for s in core.searchers if (s.kind, s.done) == (group.kind, group.done))
    states, reach = np.unique([start for s in alike for start in s.starts]), []
    degree = -(-group.kind.moves.nnz // group.kind.moves.shape[0])
    for step in range(core.horizon):
        reach.append(states := group.choices(step, states))
        grow(len(states) * (degree + 1))
    return reach


def _kept(core: Core, step: int) -> float:
    """The share of the reward that is left after `step`."""
    return core.reward[step + 1] / core.reward[step] if core.reward[step] else 0.0


def _cells(
    core: Core, sights: list[_Part], negligible: float, grow: Spend
) -> tuple[list[Integers], list[Floats], float]:
    """By step, the target's states that matter and their mass; and the mass that is left out."""
    matters = [np.unique(sights[-1].columns)]
    for step in range(core.horizon - 2, -1, -1):
        arrivals = core.arrivals[step % len(core.motions)]
        sources = arrivals.indices[entries_in(arrivals, matters[-1])[1]]
        marked = np.zeros(len(core.prior), bool)
        marked[sources] = marked[sights[step].columns] = True
        matters.append(np.flatnonzero(marked))
        grow(len(sources) // 8)
    thinnest, dropped = negligible / max(1, sum(map(len, matters))), 0.0
    cells: list[Integers] = []
    masses: list[Floats] = []
    for step, states in enumerate(reversed(matters)):
        mass = core.prior[states]
        if step:
            part = _rows_part(core.arrivals[(step - 1) % len(core.motions)], states, 0)
            part = _among(part, cells[-1], 0)
            arriving = part.weights * _kept(core, step - 1) * masses[-1][part.columns]
            mass = np.bincount(part.rows, arriving, len(states)).astype(float)
            grow(len(arriving) + _CELL * len(states))
        kept = mass > thinnest
        dropped += float(mass[~kept].sum())
        cells.append(states[kept])
        masses.append(mass[kept])
    return cells, masses, dropped


def _rows_part(matrix: sparse.csr_array, rows: NDArray[np.integer], first: int) -> _Part:
    """Some rows of a matrix, numbered from `first`."""
    owners, entries = entries_in(matrix, rows)
    return _Part(owners + first, matrix.indices[entries], matrix.data[entries])


def _among(part: _Part, columns: NDArray[np.integer], first: int) -> _Part:
    """The entries in some ascending columns, which are numbered from `first`."""
    lowest, highest = (columns[0], columns[-1]) if len(columns) else (0, 0)
    number = np.full(highest - lowest + 3, -1)
    number[columns - lowest + 1] = np.arange(first, first + len(columns))
    numbered = number.take(part.columns - lowest + 1, mode="clip")
    kept = (numbered >= 0) & (part.weights > 0)
    return _Part(part.rows[kept], numbered[kept], part.weights[kept])


def _matrix(parts: Iterable[_Part], height: int, grow: Spend) -> Rows:
    start, columns, weights = (
        np.zeros(height + 1, np.uint32),
        [np.zeros(0, np.uint32)],
        [np.zeros(0)],
    )
    for part in parts:
        if len(part.rows):
            start[part.rows[0] + 1 : part.rows[-1] + 2] = np.bincount(part.rows - part.rows[0])
            columns.append(part.columns.astype(np.uint32))
            weights.append(part.weights)
        grow(0)
    return Rows(start.cumsum(dtype=np.uint32), np.concatenate(columns), np.concatenate(weights))
