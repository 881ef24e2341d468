"""Dominance: a partial plan is closed if one that was searched before is at least as good.

Take A and B at the end of one step, with the team on the same nodes. If no plan in B's scope finds
more than `u[c]` of the mass on a cell c, then on each such plan B beats A by at most

    value_B - value_A + sum over c of u[c] max(0, b_B[c] - b_A[c])
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, subroutine
from .._cuts._layout import Layout
from .._cuts._scope import Point, Scope, cells_at, nodes_at
from .._kernels._rows import Floats, Integers, gather_one
from .._network import Network

_BUCKETS = 1 << 18
_MOST_RIVALS = 48
# Equal states differ by rounding. A chain of such ties has at most one link for each step.
TIE = 1e-13


class Memo(NamedTuple):
    """Records of a link to the bucket's last, the value, the places and the mass. 0 is no link."""

    newest: Integers  # by bucket
    records: Floats
    used: Integers
    findable: Floats  # u, by cell


def new_memo(network: Network, size: int) -> Memo:
    buckets = np.zeros(min(_BUCKETS, size // 64 + 1), np.int64)
    return Memo(buckets, np.empty(size), np.ones(1, np.int64), np.zeros(len(network.mass)))


@subroutine
def fill_findable(network: Network, layout: Layout, scope: Scope, memo: Memo, point: Point) -> int:
    """u for the point's children, as if each searcher could look at every cell in the scope."""
    looks, findable, work = network.looks, memo.findable, 0
    for cell in range(network.first_cell[point.step + 1], len(findable)):
        findable[cell] = 0.0
    for step in range(len(scope.node_end) - 1, point.step, -1):
        for node in nodes_at(layout, scope, step):
            for look in range(looks.start[node], looks.start[node + 1]):
                cell = looks.index[look]
                findable[cell] = max(findable[cell], looks.weight[look])
        for cell in cells_at(layout, scope, step):
            now = 1 - (1 - findable[cell]) ** len(point.places)
            findable[cell] = now + (1 - now) * gather_one(network.outgoing, as_int(cell), findable)
            work += 10
    return work


@subroutine
def find_dominator(
    network: Network, memo: Memo, point: Point, masses: Floats, no_plan: bool
) -> tuple[int, int]:
    """The record that dominates this state, or else 0, and then it is recorded; and the work.

    The point's places must be sorted. While there is `no_plan`, every record is a dead end, and
    so is any point on the same places.
    """
    team, records, code, work = len(point.places), memo.records, as_int(0), 0
    for place in point.places:
        code = (code * 1_000_003 + place) % len(memo.newest)
    first, last = network.first_cell[point.step], network.first_cell[point.step + 1]
    mass, findable = masses[first:last], memo.findable[first:last]
    record, rivals = memo.newest[code], 0
    while record and rivals < _MOST_RIVALS:
        lead = point.value - records[record + 1]
        alike = no_plan or lead <= TIE
        for searcher in range(team):
            alike &= records[record + 2 + searcher] == point.places[searcher]
        if alike:
            other = records[record + 2 + team :]
            for cell in range(len(mass)):
                lead += findable[cell] * max(0.0, mass[cell] - other[cell])
            rivals, work = rivals + 1, work + len(mass)
            if no_plan or lead <= TIE:
                return record, work
        record, work = as_int(records[record]), work + 30
    record, at = memo.used[0], memo.used[0] + 2 + team
    if at + len(mass) <= len(records):
        records[record], records[record + 1] = memo.newest[code], point.value
        for searcher in range(team):
            records[record + 2 + searcher] = point.places[searcher]
        for cell in range(len(mass)):
            records[at + cell] = mass[cell]
        memo.newest[code], memo.used[0] = record, at + len(mass)
    return as_int(0), work + len(mass)
