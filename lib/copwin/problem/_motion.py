"""The target's motion, however it was given.

In the lazy walk the target stays with probability rho, and otherwise takes one of the edges that
leave its vertex, each as likely as the others. Where no edge leaves, it stays.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._messages import within
from ..graphs import raster_shape
from ._digest import digest_of
from ._drift_tracks import DRIFT_OPTIONS, sampled_if_drift
from ._ground import Ground, whole_number
from ._tracks import checked_tracks
from ._values import floats, probability, shape_text

# Rows written with a few decimals, or in float32, may exceed 1 by this much. They are rescaled.
ROUNDING = 1e-6


def read_target_motion(motion: Any, ground: Ground, horizon: int) -> Any:
    """One matrix M, a tuple of them to use in turn, or `Tracks`."""
    keys = set(motion) if isinstance(motion, Mapping) else set()
    if keys - DRIFT_OPTIONS == {"tracks"}:
        tracks = sampled_if_drift(motion, ground.graph, horizon)
        with within("tracks"):
            return checked_tracks(tracks, ground, horizon)
    if keys - {"cycle"} != {"steps"}:
        return _matrix(motion, ground)
    steps, cycle = motion["steps"], motion.get("cycle", False)
    if not isinstance(steps, list | tuple) or not isinstance(cycle, bool):
        raise InputError("give `steps` a list of motions, and `cycle` true or false")
    if len(steps) != horizon - 1 and not (cycle and steps):
        raise InputError(
            f"steps: {len(steps)} motions are listed, but {horizon} searches need {horizon - 1}; "
            "or add `cycle: true` to repeat them"
        )
    matrices: dict[str, sparse.csr_array] = {}
    keys_in_turn = [digest_of(step) for step in steps]
    for position, (key, step) in enumerate(zip(keys_in_turn, steps, strict=True)):
        if key not in matrices:
            with within(f"steps.{position}"):
                matrices[key] = _matrix(step, ground)
    return tuple(map(matrices.get, keys_in_turn)) or _matrix({"stay": 1}, ground)


def repeats(motion: Any) -> bool:
    """Whether a motion, as it was given, serves for any horizon."""
    return not isinstance(motion, Mapping) or motion.get("cycle", "steps" not in motion)


def _matrix(motion: Any, ground: Ground) -> sparse.csr_array:
    """M in float64, with sorted int32 indices and no stored zeros."""
    if not isinstance(motion, Mapping):
        matrix = motion
    elif set(motion) == {"stay"}:
        with within("stay"):
            matrix = _lazy_walk(probability(motion["stay"]), ground.edges)
    elif set(motion) == {"drift"}:
        with within("drift"):
            matrix = _drift(motion["drift"], ground)
    elif set(motion) == {"transitions"}:
        chances = ground.pairs(motion["transitions"], "probability")
        where = tuple(np.array(list(chances), dtype=np.int32).reshape(-1, 2).T)
        matrix = sparse.csr_array((floats([*chances.values()]), where), shape=ground.moves.shape)
    else:
        raise InputError(
            "give either 'stay', 'transitions' or 'drift', or for the whole horizon 'steps' or "
            f"'tracks', not {list(motion)}"
        )
    return checked_motion(matrix, ground.vertices)


def checked_motion(motion: Any, vertices: Sequence[Hashable]) -> sparse.csr_array:
    """A copy of a dense or sparse matrix as M, if every row is a part of a distribution."""
    matrix = _from_array(motion, len(vertices))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    _check_rows(matrix, vertices)
    sums = matrix.sum(axis=1)
    if (over := sums > 1 + 1e-14).any():
        matrix.data /= np.repeat(np.where(over, sums, 1.0), np.diff(matrix.indptr))
    return matrix


def _lazy_walk(stay: float, moves: sparse.csr_array) -> sparse.csr_array:
    if stay == 1:
        return sparse.eye_array(moves.shape[0], format="csr")
    lengths = np.diff(moves.indptr)
    data = np.repeat((1 - stay) / np.maximum(lengths - 1, 1), lengths)
    is_loop = moves.indices == np.arange(len(lengths), dtype=np.int32).repeat(lengths)
    data[is_loop] = np.where(lengths > 1, stay, 1.0)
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


def _drift(offsets: Any, ground: Ground) -> sparse.csr_array:
    if (shape := raster_shape(ground.graph)) is None:
        raise InputError("it needs a grid: or king: graph; give transitions instead")
    table = floats(offsets)
    if table.ndim != 2 or table.shape[1] != 3:
        raise InputError("give a list of [rows, columns, probability]")
    shifts = [
        (whole_number(down, None), whole_number(right, None)) for down, right, _ in table.tolist()
    ]
    if len(set(shifts)) < len(shifts):
        raise InputError("an offset is a duplicate; keep one")
    chances = list(map(probability, table[:, 2].tolist()))
    if sum(chances) > 1 + ROUNDING:
        raise InputError(f"the probabilities sum to {sum(chances):.8g}; they may sum to at most 1")
    matrix = sparse.csr_array(ground.moves.shape)
    for shift, chance in zip(shifts, chances, strict=True):
        if all(abs(by) < side for by, side in zip(shift, shape, strict=True)):
            down, right = (sparse.eye_array(n, k=by) for by, n in zip(shift, shape, strict=True))
            matrix = matrix + chance * sparse.kron(down, right, format="csr")
    return matrix


def _check_rows(matrix: sparse.csr_array, vertices: Sequence[Hashable]) -> None:
    if (bad := np.flatnonzero(~(matrix.data >= 0))).size:
        tail = vertices[np.searchsorted(matrix.indptr, bad[0], side="right") - 1]
        head = vertices[matrix.indices[bad[0]]]
        raise InputError(
            f"the step from {str(tail)!r} to {str(head)!r} has probability "
            f"{matrix.data[bad[0]]:g}; it must be a number, and not negative"
        )
    sums = matrix.sum(axis=1)
    if (over := np.flatnonzero(sums > 1 + ROUNDING)).size:
        raise InputError(
            f"the steps from vertex {str(vertices[over[0]])!r} sum to {sums[over[0]]:.8g}; "
            "a row may sum to at most 1"
        )
