"""Solve x = P x + b, where P holds the steps of a Markov chain among its transient states."""

from collections import defaultdict
from fractions import Fraction
from functools import partial

import networkx as nx
import numpy as np
from flint import fmpq, fmpq_mat
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, bicgstab, splu

from copwin._errors import InputError
from copwin._jit import allocating_kernel

from ._kernels import Indices
from ._numbers import Values

MAX_EXACT_BLOCK = 2000
_MAX_FACTORISED = 5000
_RESIDUAL = 1e-14
_CORRECTIONS = 4

TOO_DELICATE = "floats are too coarse for this game's probabilities: solve it with exact fractions"


def solve_transient(rows: Indices, columns: Indices, odds: Values, gains: Values) -> Values:
    """x[i] = sum of odds * (gains + x[columns]) over the steps with `rows` = i.

    Each row's odds sum to 1. A step whose column is negative leaves the transient states.
    """
    if odds.dtype == object:
        return _solve_fractions(rows, columns, odds, gains)
    # An outcome that underflows may be the only way out, and a time may overflow.
    if odds.min() >= np.finfo(float).tiny:
        solution = _solve_floats(rows, columns, odds, gains)
        if np.isfinite(solution).all():
            return solution
    raise InputError(TOO_DELICATE)


def _solve_floats(rows: Indices, columns: Indices, odds: Values, gains: Values) -> Values:
    constants = np.bincount(rows, odds * gains)
    size = len(constants)
    # Summing what leaves a state avoids the cancellation in 1 - P[i, i].
    away = rows != columns
    diagonal = np.bincount(rows, odds * away)
    inner = away & (columns >= 0)
    steps = csr_array((odds[inner], (rows[inner], columns[inner])), shape=(size, size))
    if size > _MAX_FACTORISED and (solution := _iterate(diagonal, steps, constants)) is not None:
        return solution
    try:
        return splu(diags_array(diagonal, format="csc") - steps.tocsc()).solve(constants)
    except RuntimeError:
        raise InputError(TOO_DELICATE) from None


@allocating_kernel
def _substitute(
    offsets: Indices,
    columns: Indices,
    odds: Values,
    diagonal: Values,
    order: Indices,
    right: Values,
) -> Values:
    """A Gauss-Seidel pass from 0: exact if every step leads to a state earlier in `order`."""
    solution = np.zeros(len(right))
    for row in order:
        total = right[row]
        for step in range(offsets[row], offsets[row + 1]):
            total += odds[step] * solution[columns[step]]
        solution[row] = total / diagonal[row]
    return solution


def _iterate(diagonal: Values, steps: csr_array, constants: Values) -> Values | None:
    """Solve a chain whose factors might not fit in memory, or give up.

    A pursuit seldom returns to a state, so substitution in the order of the strong components
    nearly solves it, and BiCGSTAB does the rest. The answer counts only if it satisfies the
    equations as closely as a factorisation's would.
    """
    order = np.argsort(connected_components(steps, connection="strong")[1]).astype(np.int32)
    substitute = partial(_substitute, steps.indptr, steps.indices, steps.data, diagonal, order)
    matrix = LinearOperator(steps.shape, lambda x: diagonal * x - steps @ x, dtype=np.float64)
    inverse = LinearOperator(steps.shape, substitute, dtype=np.float64)
    solution: Values = substitute(constants)
    for _ in range(_CORRECTIONS):
        residual = constants - matrix @ solution
        scale = np.abs(residual).max()
        if not np.isfinite(scale):
            break
        if scale <= _RESIDUAL * np.abs(solution).max():
            return solution
        solution += scale * bicgstab(matrix, residual / scale, rtol=1e-8, maxiter=100, M=inverse)[0]
    return None


def _solve_fractions(rows: Indices, columns: Indices, odds: Values, gains: Values) -> Values:
    """Strongly connected blocks are solved one by one, the last to be visited first."""
    steps = defaultdict(list)
    graph: nx.DiGraph = nx.DiGraph()
    graph.add_nodes_from(rows.tolist())
    for row, column, p, gain in zip(rows.tolist(), columns.tolist(), odds, gains, strict=True):
        steps[row].append((column, _rational(p), _rational(gain)))
        if column >= 0:
            graph.add_edge(row, column)
    blocks = nx.condensation(graph)
    known: dict[int, fmpq] = {}
    for block in reversed(list(nx.topological_sort(blocks))):
        place = {row: i for i, row in enumerate(blocks.nodes[block]["members"])}
        if len(place) > MAX_EXACT_BLOCK:
            raise InputError(
                f"exact fractions are for systems of up to {MAX_EXACT_BLOCK:,} coupled equations, "
                f"and this game has one of {len(place):,}"
            )
        matrix, constants = fmpq_mat(len(place), len(place)), fmpq_mat(len(place), 1)
        for row, i in place.items():
            matrix[i, i] = 1
            for column, p, gain in steps[row]:
                constants[i, 0] += p * (gain + known.get(column, 0))
                if column in place:
                    matrix[i, place[column]] -= p
        known.update(zip(place, matrix.solve(constants).entries(), strict=True))
    return np.array([Fraction(int(known[i].p), int(known[i].q)) for i in range(len(known))])


def _rational(number: Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)
