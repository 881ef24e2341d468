"""From one layer to the next: its open moves, the states that they make, and those that last."""

from typing import NamedTuple

import numpy as np

from ..._jit import allocating_kernel, kernel
from .._kernels._rows import Floats, Integers, Model, columns_at
from ._arrays import NO_GUIDES, Layer, is_open


class OpenMoves(NamedTuple):
    """A layer's open moves, and the states that they would make."""

    parent: Integers
    searched: Integers
    value: Floats
    ceiling: Floats
    place: Floats  # sorts by standard vertex, and then by falling value


@kernel
def survey(ceilings: Floats, cutoff: float) -> tuple[int, float]:
    """The number of open moves, and the highest ceiling."""
    count, highest = 0, -np.inf
    for ceiling in ceilings.flat:
        count += 1 if ceiling > cutoff else 0
        highest = ceiling if ceiling > highest else highest
    return count, highest


@allocating_kernel
def open_moves(
    model: Model, standard: Integers, layer: Layer, cutoff: float, count: int
) -> OpenMoves:
    whole, real, move = np.empty((2, count), np.int64), np.empty((3, count), np.float64), 0
    moves = OpenMoves(whole[0], whole[1], real[0], real[1], real[2])
    for state, vertex in enumerate(layer.vertex):
        for rank, searched in enumerate(columns_at(model.moves, vertex)):
            if layer.ceilings[state, rank] > cutoff:
                found = model.pod[searched] * layer.masses[layer.row[state], searched]
                moves.parent[move], moves.searched[move] = state, searched
                moves.value[move] = layer.value[state] + found
                moves.ceiling[move] = layer.ceilings[state, rank]
                moves.place[move] = 2 * standard[searched] - moves.value[move]
                move += 1
    return moves


@allocating_kernel
def _columns(
    model: Model, standard: Integers, moves: OpenMoves, taken: Integers
) -> tuple[Integers, Floats, Floats]:
    whole, value, widest = np.empty((5, len(taken)), np.int64), np.empty(len(taken), np.float64), 1
    for state, move in enumerate(taken):
        vertex, value[state] = standard[moves.searched[move]], moves.value[move]
        whole[0, state], whole[1, state] = vertex, moves.parent[move]
        whole[2, state], whole[3, state], whole[4, state] = moves.searched[move], 0, 0
        widest = max(widest, len(columns_at(model.moves, vertex)))
    ceilings = np.empty((len(taken), widest), np.float64)
    for state, move in enumerate(taken):
        for rank in range(widest):
            ceilings[state, rank] = moves.ceiling[move]
    return whole, value, ceilings


def layer_after(
    model: Model, standard: Integers, parents: Layer, moves: OpenMoves, taken: Integers
) -> Layer:
    """The states that the moves `taken` make, with their parents' ceilings and no mass yet."""
    (vertex, parent, searched, frame, row), value, ceilings = _columns(
        model, standard, moves, taken
    )
    masses, left = np.empty((len(taken), parents.masses.shape[1])), parents.left - 1
    return Layer(vertex, value, ceilings, parent, searched, frame, row, left, masses, NO_GUIDES)


@kernel
def _move_up_open(layer: Layer, cutoff: float) -> int:
    count = 0
    for state in range(len(layer.value)):
        if is_open(layer.ceilings, state, cutoff):
            for column in layer.vertex, layer.parent, layer.searched, layer.frame, layer.row:
                column[count] = column[state]
            layer.value[count] = layer.value[state]
            for rank, ceiling in enumerate(layer.ceilings[state]):
                layer.ceilings[count, rank] = ceiling
            count += 1
    return count


def without_closed(layer: Layer, cutoff: float) -> Layer:
    """The states that have an open move. They take over the layer's arrays."""
    count = _move_up_open(layer, cutoff)
    return Layer._make([*(column[:count] for column in layer[:-3]), *layer[-3:]])
