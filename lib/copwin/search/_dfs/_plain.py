"""The search in plain Python: it runs users' bounds and orders, and checks the compiled one."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._errors import InputError
from ...problem import Problem
from .._bounds._registry import TIE, Bound, Order, TableBound, TableOrder, call_bound
from .._kernels._rows import Floats
from .._kernels._watch import Watch
from .._meter import Meter

# A user's arithmetic cannot be counted, so a child is charged what Python typically takes.
_CHILD_WORK = 50_000


class _Node(NamedTuple):
    value: float
    mass: Floats
    ceiling: float
    untried: list[int]


def _moves_to_try(
    problem: Problem, order: Order, mass: Floats, vertex: int, left: int
) -> list[int]:
    moves = list(order(problem, mass, vertex, left))
    legal = problem.neighbours(vertex).tolist()
    if sorted(moves) != legal:
        raise InputError(
            f"the order returned {moves} at vertex index {vertex}; "
            f"it must list each of the indices {legal} once"
        )
    return [int(move) for move in moves]


def _read_only(mass: Floats) -> Floats:
    mass.flags.writeable = False
    return mass


def search_plainly(meter: Meter, bounds: Sequence[Bound], order: Order) -> NDArray[np.int64]:
    """Returns the cuts by bound and depth."""
    problem, horizon = meter.problem, meter.problem.horizon
    cuts = np.zeros((len(bounds), horizon), np.int64)
    prior = _read_only(problem.prior.copy())
    watch = Watch(meter, counts_work=False)
    for part in *bounds, order:
        if isinstance(part, TableBound | TableOrder):
            part.built(meter.classic, watch.look)
    first, highest = [], np.full(len(bounds), -inf)
    for start in problem.starts:
        watch.look()
        first += _moves_to_try(problem, order, prior, start, horizon)
        gains = [call_bound(bound, problem, prior, start, horizon) for bound in bounds]
        highest = np.maximum(highest, gains)
    ceiling = float(highest.min())
    meter.tighten(ceiling, TIE)
    stack = [_Node(0.0, prior, ceiling, list(dict.fromkeys(first)))]
    path: list[int] = []
    while stack:
        node = stack[-1]
        if not node.untried:
            stack.pop()
            continue
        if meter.must_stop():
            break
        vertex, depth = node.untried.pop(0), len(stack)
        path[depth - 1 :] = [vertex]
        meter.spend(_CHILD_WORK + problem.motion.nnz, nodes=1)
        gain, mass = meter.core.step(node.mass, 0, [vertex])
        value = node.value + gain
        if depth == horizon:
            meter.spend(0, backtracks=1)
            if value > meter.value + TIE:
                meter.offer(value, path)
            continue
        mass, left = _read_only(mass), horizon - depth
        ceilings = [value + call_bound(bound, problem, mass, vertex, left) for bound in bounds]
        cutting = [ceiling <= meter.value + TIE for ceiling in ceilings]
        if meter.plan is not None and any(cutting):
            meter.spend(0, backtracks=1)
            cuts[cutting, depth - 1] += 1
        else:
            moves = _moves_to_try(problem, order, mass, vertex, left)
            stack.append(_Node(value, mass, min(node.ceiling, *ceilings), moves))
    meter.tighten(max((node.ceiling for node in stack if node.untried), default=-inf), TIE)
    return cuts
