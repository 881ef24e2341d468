"""Dominance: a partial plan is closed if one that was met before is at least as good.

Take A and B with the team on the same nodes, if need be once A is relabelled by a symmetry. If no
plan in B's scope finds more than `u[c]` of the mass on a cell c, then on each such plan B beats A
by at most

    value_B - value_A + sum over c of u[c] max(0, b_B[c] - b_A[c])

Each thread writes to its own part of the records, and the others see a record at once. If two
add to a bucket at the same moment records may be lost, which only closes fewer plans. Where a
run must repeat, the others see a record only once it is published, between two turns of work.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._cuts._layout import Layout
from .._cuts._scope import Point, Scope, cells_at, nodes_at
from .._kernels._atomics import acquire, release
from .._kernels._lanes import LANES, larger, load, load_from, multiply_add, splat, total
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Indices, Integers, gather_one
from .._network import Network

_BUCKETS = 1 << 18
_MOST_RIVALS = 48
# Equal states differ by rounding. A chain of such ties has at most one link for each step.
TIE = 1e-13
# A record has these, and then the places and the mass. The link is to the bucket's record before.
_LINK, _BUCKET, _SIZE, _VALUE, _PLACES = range(5)
_FIRST, _UNPUBLISHED, FREE, _END = range(4)


class Relabellings(NamedTuple):
    """Symmetries of the network. The first is the identity."""

    node_source: Indices  # [symmetry, node]: the node that it takes there
    cell_image: Indices  # [symmetry, cell]: where it takes the cell


class Memo(NamedTuple):
    """One thread's view. A record goes by its position, and 0 is none."""

    records: Floats
    published: Integers  # by bucket: its newest record
    newest: Integers  # the same, among the thread's own; or that very array
    part: Integers  # of the records: where its own, its unpublished and its free ones begin and end
    findable: Floats  # u, by cell
    places: Integers  # the state in hand, relabelled
    mass: Floats
    share: Floats  # u, likewise


def no_relabellings(network: Network) -> Relabellings:
    sizes = len(network.states), len(network.mass)
    return Relabellings(*(np.arange(size, dtype=np.uint32)[None] for size in sizes))


def new_memos(network: Network, spare_bytes: float, threads: int, *, at_once: bool) -> list[Memo]:
    """Unless they share their records `at_once`, each must be given to `publish`."""
    size = int(spare_bytes / 8)
    buckets = min(_BUCKETS, size // 64 // threads + 1)
    each = max(0, size - buckets * (threads + 1)) // threads
    records, published = np.empty(1 + threads * each), np.zeros(buckets, np.int64)
    widest = int(np.diff(network.first_cell).max()) + LANES
    return [
        Memo(
            records,
            published,
            newest=published if at_once else np.zeros_like(published),
            part=1 + each * np.array([thread, thread, thread, thread + 1], np.int64),
            findable=np.zeros(len(network.mass)),
            places=network.origins.copy(),
            mass=np.zeros(widest),
            share=np.zeros(widest),
        )
        for thread in range(threads)
    ]


def forget(memo: Memo) -> None:
    memo.published[:] = memo.newest[:] = 0
    memo.part[:_END] = memo.part[_FIRST]


@kernel
def publish(memo: Memo) -> None:
    """Show a thread's new records to the others, while none of them is at work."""
    records, record = memo.records, memo.part[_UNPUBLISHED]
    while record < memo.part[FREE]:
        bucket = as_int(records[record + _BUCKET])
        records[record + _LINK], memo.published[bucket] = memo.published[bucket], record
        record += as_int(records[record + _SIZE])
    memo.part[_UNPUBLISHED] = record


@subroutine
def fill_findable(network: Network, layout: Layout, scope: Scope, memo: Memo, point: Point) -> int:
    """u for the point's children, as if each searcher could look at every cell in the scope."""
    looks, findable, work = network.looks, memo.findable, 0
    for cell in range(network.first_cell[point.step + 1], len(findable)):
        findable[cell] = 0.0
    for step in range(len(scope.node_end) - 1, point.step, -1):
        for node in nodes_at(layout, scope, step):
            for look in range(looks.start[node], looks.start[node + 1]):
                cell = rolled(looks.index[look])
                findable[cell] = max(findable[cell], looks.weight[look])
        for cell in cells_at(layout, scope, step):
            now = 1 - (1 - findable[cell]) ** len(point.places)
            findable[cell] = now + (1 - now) * gather_one(network.outgoing, as_int(cell), findable)
            work += 10
    return work


@subroutine
def _newest_in(memo: Memo, bucket: int) -> int:
    own = acquire(memo.newest, bucket)
    return own if own >= memo.part[_UNPUBLISHED] else acquire(memo.published, bucket)


@subroutine
def _find_rival(
    memo: Memo, bucket: int, value: float, lines: int, no_plan: bool
) -> tuple[int, int]:
    """A record that dominates the state in hand, or 0; and the work."""
    records, record, rivals, work = memo.records, _newest_in(memo, bucket), 0, 0
    while record and rivals < _MOST_RIVALS:
        lead, at = value - records[record + _VALUE], record + _PLACES
        alike = no_plan or lead <= TIE
        for place in memo.places:
            alike, at = alike & (records[rolled(at)] == place), at + 1
        if alike:
            excess = splat(records, 0.0)
            for line in range(lines):
                more = load(memo.mass, rolled(line)) - load_from(records, at + LANES * line)
                excess = multiply_add(load(memo.share, line), larger(more, 0.0), excess)
            rivals, work = rivals + 1, work + 4 * lines
            if no_plan or lead + total(excess) <= TIE:
                return record, work
        record, work = as_int(records[record + _LINK]), work + 30
    return as_int(0), work


@subroutine
def find_dominator(
    network: Network,
    memo: Memo,
    turned: Relabellings,
    step: int,
    nodes: Integers,
    value: float,
    mass: Floats,
    no_plan: bool,
) -> tuple[int, int, int]:
    """The record that dominates this state, the symmetry that relabels it, and the work.

    If the record is 0, there is none, and the state is recorded. While there is `no_plan`, every
    record is a dead end, and so is any point on the same places.
    """
    first, places = network.first_cell[step], memo.places
    cells = network.first_cell[step + 1] - first
    lines, bucket, work = (cells + LANES - 1) // LANES, as_int(0), 0
    for cell in range(cells, LANES * lines):
        memo.mass[rolled(cell)] = memo.share[cell] = 0.0
    for symmetry in range(len(turned.cell_image) - 1, -1, -1):  # The identity's is recorded.
        for searcher, place in enumerate(nodes):
            node, slot = as_int(turned.node_source[symmetry, place]), searcher
            while slot and places[slot - 1] > node:
                places[slot], slot = places[slot - 1], slot - 1
            places[slot] = node
        code = np.uint64(0)
        for place in places:
            code = (code + rolled(place)) * np.uint64(0x9E3779B97F4A7C15)
        bucket = as_int(code >> np.uint64(32)) % len(memo.newest)
        for cell in range(cells):
            image = rolled(turned.cell_image[symmetry, first + cell])
            memo.mass[cell], memo.share[cell] = mass[image], memo.findable[image]
        rival, cost = _find_rival(memo, bucket, value, lines, no_plan)
        work += cost + 50 + cells
        if rival:
            return rival, symmetry, work
    records, record, size = memo.records, memo.part[FREE], _PLACES + len(places) + LANES * lines
    if record + size <= memo.part[_END]:
        records[record + _LINK], records[record + _BUCKET] = _newest_in(memo, bucket), bucket
        records[record + _SIZE], records[record + _VALUE] = size, value
        for searcher, place in enumerate(places):
            records[record + _PLACES + searcher] = rolled(place)
        for cell in range(LANES * lines):
            records[record + _PLACES + len(places) + cell] = memo.mass[rolled(cell)]
        memo.part[FREE] = record + size
        release(memo.newest, bucket, record)
    return as_int(0), as_int(0), work + 2 * size
