"""The target's motion matrix M, however it was given.

In the lazy walk the target stays with probability rho, and otherwise takes one of the edges that
leave its vertex, each as likely as the others. Where no edge leaves, it stays.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._messages import within
from ..graphs import VertexIndex
from ._values import floats, probability, shape_text

# Rows written with a few decimals, or in float32, may exceed 1 by this much. They are rescaled.
_ROUNDING = 1e-6


def motion_matrix(
    motion: Any, moves: sparse.csr_array, vertices: Sequence[Hashable], index: VertexIndex
) -> sparse.csr_array:
    """M in float64, with sorted int32 indices and no stored zeros."""
    if not isinstance(motion, Mapping):
        matrix = motion
    elif set(motion) == {"stay"}:
        with within("stay"):
            matrix = _lazy_walk(probability(motion["stay"]), moves)
    elif set(motion) == {"transitions"}:
        matrix = _from_transitions(motion["transitions"], len(vertices), index)
    else:
        raise InputError(f"give either 'stay' or 'transitions', not {list(motion)}")
    return checked_motion(matrix, vertices)


def checked_motion(motion: Any, vertices: Sequence[Hashable]) -> sparse.csr_array:
    """A copy of a dense or sparse matrix as M, if every row is a part of a distribution."""
    matrix = _from_array(motion, len(vertices))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    _check_rows(matrix, vertices)
    sums = matrix.sum(axis=1)
    matrix.data /= np.repeat(np.where(sums > 1 + 1e-14, sums, 1.0), np.diff(matrix.indptr))
    return matrix


def _lazy_walk(stay: float, moves: sparse.csr_array) -> sparse.csr_array:
    lengths = np.diff(moves.indptr)
    tails = np.repeat(np.arange(len(lengths)), lengths)
    degrees = lengths[tails] - 1
    staying = np.where(degrees > 0, stay, 1.0)
    data = np.where(moves.indices == tails, staying, (1 - stay) / np.maximum(degrees, 1))
    return sparse.csr_array((data, moves.indices, moves.indptr), shape=moves.shape)


def _from_array(motion: Any, order: int) -> sparse.csr_array:
    array: Any = motion if sparse.issparse(motion) else floats(motion)
    if array.shape != (order, order):
        raise InputError(
            f"give {{stay: rho}}, transitions, or a {order} x {order} matrix, "
            f"not {shape_text(array.shape)}"
        )
    if array.dtype.kind not in "biuf":
        raise InputError(f"the matrix needs real numbers, not {array.dtype}")
    return sparse.csr_array(array, dtype=np.float64, copy=True)


def _from_transitions(transitions: Any, order: int, index: VertexIndex) -> sparse.csr_array:
    if isinstance(transitions, str) or not isinstance(transitions, Iterable):
        raise InputError("transitions must be a list of [from, to, probability]")
    chances: dict[tuple[int, int], Any] = {}
    for transition in transitions:
        try:
            tail, head, chance = transition
        except (TypeError, ValueError):
            raise InputError(f"write {transition!r} as [from, to, probability]") from None
        step = (index[tail], index[head])
        if step in chances:
            raise InputError(f"the step from {str(tail)!r} to {str(head)!r} is a duplicate")
        chances[step] = chance
    tails, heads = np.array(list(chances), dtype=np.int32).reshape(-1, 2).T
    return sparse.csr_array((floats(list(chances.values())), (tails, heads)), shape=(order, order))


def _check_rows(matrix: sparse.csr_array, vertices: Sequence[Hashable]) -> None:
    if (bad := np.flatnonzero(~(matrix.data >= 0))).size:
        tail = vertices[np.searchsorted(matrix.indptr, bad[0], side="right") - 1]
        head = vertices[matrix.indices[bad[0]]]
        raise InputError(
            f"the step from {str(tail)!r} to {str(head)!r} has probability "
            f"{matrix.data[bad[0]]:g}; it must be a number, and not negative"
        )
    sums = matrix.sum(axis=1)
    if (over := np.flatnonzero(sums > 1 + _ROUNDING)).size:
        raise InputError(
            f"the steps from vertex {str(vertices[over[0]])!r} sum to {sums[over[0]]:.8g}; "
            "a row may sum to at most 1"
        )
