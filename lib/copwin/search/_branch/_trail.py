"""Writes the search's states for a proof. Each move of a searcher makes one.

A state has the slot of its depth, which the next at that depth takes over. One that the memo
records has a slot of its own, since it may be a rival at any later time.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, subroutine
from ...problem import Core
from .._cuts._log import Count, Log, Tape, most_cut_bytes, new_tape, put
from .._kernels._rows import Integers
from .._network import Network
from .._proof_file import COVER, CUT, END, ROOT_SLOT

BLOCK_BYTES = 2**20


class Trail(NamedTuple):
    slots: Integers  # by depth: of the state whose moves are picked there
    names: Integers  # by node: its number within the step, as the checker has it


def new_trail(core: Core, network: Network) -> Trail:
    groups = dict.fromkeys((searcher.kind, searcher.done) for searcher in core.searchers)
    firsts = np.cumsum([0, *(len(kind.ends) for kind, _ in groups)])
    slots = np.full(core.horizon * len(core.searchers) + 1, ROOT_SLOT)
    return Trail(slots, firsts[network.owners] + network.states)


def new_log(core: Core, network: Network, rounds: int) -> Log:
    """Its tape has room for a block, and then for any one state."""
    cells = len(network.mass)
    tape = new_tape(BLOCK_BYTES + 100 + most_cut_bytes(cells, core.horizon, rounds))
    rounded, not_yet_chosen = np.zeros(cells, np.float32), Count(0, 1.0, 0.0)
    return Log(tape, network.cell_states, np.arange(len(core.prior)), rounded, not_yet_chosen)


@subroutine
def begin_state(tape: Tape, trail: Trail, depth: int, node: int, record: int) -> None:
    """The state that the move to `node` makes at `depth`, and its record in the memo or 0."""
    trail.slots[depth + 1] = len(trail.slots) + record if record else depth + 1
    for number in trail.slots[depth + 1], trail.slots[depth], as_int(0), trail.names[node]:
        put(tape, number)


@subroutine
def write_plain_cut(log: Log, steps_left: int) -> None:
    """The cut with x = 0. In mid-step the checker bounds only a state that has some cut."""
    put(log.tape, as_int(CUT))
    put(log.tape, log.counting.table)
    for _ in range(steps_left):
        put(log.tape, as_int(0))


@subroutine
def end_state(tape: Tape, trail: Trail, rival: int, symmetry: int) -> None:
    """`rival` is the record that dominates it, or 0."""
    if rival:
        goal_weight, rivals, weight = as_int(0), as_int(1), as_int(1)
        for number in (
            as_int(COVER),
            goal_weight,
            rivals,
            weight,
            len(trail.slots) + rival,
            symmetry,
        ):
            put(tape, number)
    else:
        put(tape, as_int(END))
