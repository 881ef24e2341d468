"""Writes a pass's states for a proof, a layer at a time.

The kernels note each state's mixtures and cuts as they go, in any order. Once the layer is whole,
its states are written in their own order, so that rivals come first. Successive layers take the
even and the odd slots in turn.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, kernel, subroutine
from .._cuts._lines import Lines
from .._cuts._log import (
    MOST_NUMBER_BYTES,
    Log,
    Tape,
    count_of,
    drain,
    most_cut_bytes,
    new_tape,
    put,
)
from .._kernels._rows import Integers, Rows, columns_at
from .._proof_file import END, ROOT_SLOT, SIGNED, ProofFile
from ._arrays import Layer
from ._crop import Crop
from ._dominance import Notes
from ._patch import Patch

_BLOCK_BYTES, _CUT_TAPE_BYTES = 2**20, 2**26
_GOAL = -1  # as a rival


class _States(NamedTuple):
    """All that were made for a layer, the closed ones too."""

    parity: int
    parent_slot: Integers
    searched: Integers
    frame: Integers
    vertex: Integers
    notes: Notes
    cuts: NDArray[np.uint8]
    cut_starts: Integers


@subroutine
def _weight(chosen: NDArray[np.int32], rival: int) -> int:
    """The weights that fictitious play reaches are as 3 : 3 : 4 : 5 and so on, by round."""
    weight = as_int(0)
    for turn, other in enumerate(chosen):
        weight += max(3, turn + 2) * (other == rival)
    return weight


@subroutine
def _write_mixture(tape: Tape, chosen: NDArray[np.int32], parity: int) -> None:
    rivals = as_int(0)
    for turn, rival in enumerate(chosen):
        rivals += rival != _GOAL and _weight(chosen[:turn], as_int(rival)) == 0
    for number in as_int(SIGNED), _weight(chosen, as_int(_GOAL)), rivals:
        put(tape, number)
    for turn, rival in enumerate(chosen):
        if rival != _GOAL and _weight(chosen[:turn], as_int(rival)) == 0:
            for number in _weight(chosen, as_int(rival)), 2 * rival + parity, as_int(0):
                put(tape, number)


@kernel
def _write_states(tape: Tape, moves: Rows, names: Integers, states: _States, state: int) -> int:
    """Write a block's worth from `state` on. Returns the next."""
    while state < len(states.vertex) and tape.used[0] < _BLOCK_BYTES:
        slot, move = 2 * state + states.parity, names[states.searched[state]]
        for number in slot, states.parent_slot[state], states.frame[state], move:
            put(tape, number)
        closed_in, heads = states.notes.closed_in[state], columns_at(moves, states.vertex[state])
        for rounds in range(states.notes.chosen.shape[1], 0, -1):
            count = as_int(0)
            for closed in closed_in:
                count += closed == rounds
            if count:
                _write_mixture(tape, states.notes.chosen[state, :rounds], states.parity)
                put(tape, count)
                for rank, head in enumerate(heads):
                    if closed_in[rank] == rounds:
                        put(tape, names[head])
        for byte in states.cuts[states.cut_starts[state] : states.cut_starts[state + 1]]:
            tape.data[tape.used[0]] = byte
            tape.used[0] += 1
        put(tape, as_int(END))
        state += 1
    return state


class PassLog:
    def __init__(self, proof: ProofFile, crop: Crop, moves: Rows) -> None:
        proof.restart()
        self.proof, self._crop, self._moves = proof, crop, moves
        self._slots, self._parity = np.array([ROOT_SLOT]), 0
        self._cuts: dict[int, bytes] = {}  # by the first of their states
        self._cut_sizes = np.zeros(0, np.int64)

    def begin_layer(self, layer: Layer, rounds: int) -> Notes:
        count, self._cuts, self._cut_sizes = len(layer.value), {}, np.zeros(0, np.int64)
        self._notes = Notes(
            np.empty((count, rounds), np.int32), np.zeros(layer.ceilings.shape, np.uint8)
        )
        return self._notes

    def after_dominance(self, layer: Layer, cutoff: float) -> None:
        """Keep what is needed of all the states, before the closed ones are overwritten."""
        self._columns = (
            self._slots[layer.parent],
            layer.searched.copy(),
            layer.frame.copy(),
            layer.vertex.copy(),
        )
        self._survivors = np.flatnonzero(layer.ceilings.max(axis=1) > cutoff)

    def cutting(self, layer: Layer, lines: Lines, rounds: int) -> Callable[..., int]:
        """A function that calls `cut` on a span, as many states at a time as a tape holds."""
        self._cut_sizes = sizes = np.zeros(len(layer.value), np.int64)
        most = most_cut_bytes(layer.left * self._crop.problem.size, layer.left, rounds)
        count, counting = max(1, _CUT_TAPE_BYTES // most), count_of(self.proof, lines)

        def logged(cut: Callable[..., int], patch: Patch, first: int, last: int) -> int:
            tape, work = new_tape(most * min(count, last - first)), 0
            log = Log(
                tape, patch.vertex, self._crop.vertices, np.zeros_like(patch.meetings), counting
            )
            for part in range(first, last, count):
                try:
                    work += cut(part, min(last, part + count), log, sizes)
                finally:  # The root keeps its cuts even if a limit ends the call.
                    self._cuts[part] = drain(tape)
            return work

        return logged

    def _cut_bytes(self) -> bytes:
        return b"".join(self._cuts.pop(first) for first in sorted(self._cuts))

    def write_root(self) -> None:
        self.proof.root += self._cut_bytes()

    def write_layer(self) -> None:
        sizes, self._parity = np.zeros(len(self._columns[0]) + 1, np.int64), 1 - self._parity
        sizes[1 + self._survivors[: len(self._cut_sizes)]] = self._cut_sizes
        cuts = np.frombuffer(self._cut_bytes(), np.uint8)
        states = _States(self._parity, *self._columns, self._notes, cuts, sizes.cumsum())
        numbers = self._notes.closed_in.shape[1] * (3 * self._notes.chosen.shape[1] + 6) + 5
        tape, state = new_tape(_BLOCK_BYTES + sizes.max() + MOST_NUMBER_BYTES * numbers), 0
        while state < len(states.vertex):
            state = _write_states(tape, self._moves, self._crop.vertices, states, state)
            self.proof.write(drain(tape))
        self._slots = 2 * self._survivors + self._parity
