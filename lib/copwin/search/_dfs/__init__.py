"""Depth-first branch and bound, as in chapter 4 of Simard (2016).

It branches on x_1, x_2, ... in time order, and cuts a child when its value so far plus a bound
cannot beat the incumbent. `nodes` counts children; `backtracks` counts cut children and full plans.

_plain is the search in Python, which runs users' bounds. _compiled sets up its twin in _kernels.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from ..._errors import InputError
from .._bounds._registry import BOUNDS, ORDERS, Bound, Order, TableBound, TableOrder
from .._bounds._visible_target import require_table_memory
from .._greedy import offer_greedy_plan
from .._kernels._watch import Abandoned
from .._meter import Limits, Meter, toy_meter
from .._method import Method
from ._compiled import search_compiled
from ._plain import search_plainly

Part = TypeVar("Part", Bound, Order)


def _named(kind: str, registry: Mapping[str, Part], given: str | Part) -> tuple[str, Part]:
    if callable(given):
        return getattr(given, "__name__", type(given).__name__), given
    if given not in registry:
        raise InputError(f"unknown {kind} {given!r}; choose from {', '.join(registry)}")
    return given, registry[given]


def _depth_first(
    meter: Meter,
    bound: str | Bound | Sequence[str | Bound] = "dmean",
    order: str | Order = "index",
) -> None:
    """Search with the least of the bounds: compiled, unless a user's function takes part."""
    listed = bound if isinstance(bound, Sequence) and not isinstance(bound, str) else [bound]
    bounds = dict(_named("bound", BOUNDS, each) for each in listed)
    if not listed or len(bounds) < len(listed):
        raise InputError("give at least one bound, and no two of the same name")
    _, chosen_order = _named("order", ORDERS, order)
    parts = [*bounds.values(), chosen_order]
    if tables := sum(isinstance(part, TableBound | TableOrder) for part in parts):
        require_table_memory(meter.classic, meter.limits.gigabytes, tables)
    built_in = all(part in [*BOUNDS.values(), *ORDERS.values()] for part in parts)
    search = search_compiled if built_in else search_plainly
    # The greedy plan takes no part in the search. It is made first, so as to end on time.
    floor = Meter(meter.problem, Limits())
    offer_greedy_plan(floor)
    try:
        cuts = search(meter, list(bounds.values()), chosen_order)
    except Abandoned:
        cuts = np.zeros((len(bounds), meter.classic.horizon), np.int64)
    if meter.plan is None:
        meter.spend(floor.work)
        meter.offer(floor.value, np.asarray(floor.plan))
    meter.cuts = {name: tuple(row) for name, row in zip(bounds, cuts.tolist(), strict=True)}


@cache
def _exercise_kernels() -> None:
    _depth_first(toy_meter(), "copwin", "td")


DEPTH_FIRST = Method(
    search=_depth_first,
    options=("bound", "order"),
    exercises=(_exercise_kernels,),
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
