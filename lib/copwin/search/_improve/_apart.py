"""Counts the clashes of a team that must keep apart.

Kernels take None in place of an `Apart` for any other team, and are then compiled without this.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel, subroutine
from ...problem import Core
from .._kernels._rows import Integers
from .._network import starts_before
from ._edits import entry_of
from ._team import NOWHERE, Moves, Places, Team


class Apart(NamedTuple):
    """The vertices that `Core.claims` speaks of, or NOWHERE."""

    searched: Places  # by row
    left: Places  # by move
    fixed: Integers  # by searcher: the length of its past


def apart_of(core: Core, team: Team) -> Apart | None:
    if not core.apart:
        return None
    searched = [kind.sites.searches for kind in team.kinds] + [np.full(team.size, NOWHERE)]
    left = [kind.sites.leaves.repeat(np.diff(kind.moves.indptr)) for kind in team.kinds]
    left += [starts_before(s, s.choices(0, s.starts)) for s in core.searchers]
    return Apart(np.concatenate(searched, dtype=np.int32), np.concatenate(left), team.fixed)


@subroutine
def clashes(
    moves: Moves,
    apart: Apart,
    plan: Places,
    planned: int,
    who: int,
    column: int,
    tail: int,
    head: int,
) -> int:
    """How many others a move would meet: of the first `planned`, and those still in their past."""
    vertex, count = apart.searched[head], 0
    if vertex == NOWHERE:
        return count
    left = apart.left[entry_of(moves, tail, head)]
    for other in range(len(plan)):
        if other != who and (other < planned or column <= apart.fixed[other]):
            row = as_int(plan[other, column])
            if apart.searched[row] == vertex:
                count += 1
            elif left != NOWHERE and apart.searched[row] == left:
                count += apart.left[entry_of(moves, as_int(plan[other, column - 1]), row)] == vertex
    return count


@subroutine
def clashes_along(
    moves: Moves, apart: Apart, plan: Places, who: int, rows: Places, first: int, last: int
) -> int:
    """Those of a searcher who takes `rows` in the columns `first` to `last`, and then its path."""
    count, tail = 0, as_int(plan[who, first - 1])
    for column in range(first, min(last + 2, plan.shape[1])):
        head = as_int(rows[column] if column <= last else plan[who, column])
        count += clashes(moves, apart, plan, len(plan), who, column, tail, head)
        tail = head
    return count


@subroutine
def might_swap(moves: Moves, apart: Apart, plan: Places, one: int, other: int, column: int) -> bool:
    """Whether `one`, on its way to the other's row in this column, might swap with anyone."""
    left = apart.left[entry_of(moves, as_int(plan[one, column - 1]), as_int(plan[other, column]))]
    is_entered = False
    for third in range(len(plan)):
        is_entered |= third != other and apart.searched[plan[third, column]] == left
    return left != NOWHERE and is_entered


@subroutine
def any_clash(moves: Moves, apart: Apart, plan: Places) -> bool:
    count = 0
    for who in range(len(plan)):
        count += clashes_along(moves, apart, plan, who, plan[who], as_int(1), plan.shape[1] - 1)
    return count > 0


@kernel
def keeps_apart(moves: Moves, apart: Apart, plan: Places) -> bool:
    return not any_clash(moves, apart, plan)
