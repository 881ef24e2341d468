"""The entry points: check the options once, then hand over to a solver."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import islice
from math import inf
from numbers import Integral, Real
from typing import TypeVar

import networkx as nx

from copwin._errors import InputError

from ._bounds import BOUNDS, ORDERS, Bound, Order, PathBound, TableBound
from ._dfs import depth_first
from ._layout import first_vertices
from ._meter import Limits, Meter
from ._problem import Problem
from ._result import Progress, Result
from ._sweep import exercise_kernels, sweep
from ._tables import table_gigabytes

Part = TypeVar("Part", Bound, Order)


def _named(kind: str, registry: Mapping[str, Part], given: str | Part) -> tuple[str, Part]:
    if callable(given):
        return getattr(given, "__name__", type(given).__name__), given
    if given not in registry:
        raise InputError(f"unknown {kind} {given!r}; choose from {', '.join(registry)}")
    return given, registry[given]


def _limit(name: str, given: float | None) -> float:
    if given is None:
        return inf
    if isinstance(given, bool) or not isinstance(given, Real) or not given > 0:
        raise InputError(f"the {name} limit must be a number above 0, not {given!r}")
    return float(given)


def solve(
    problem: Problem,
    *,
    method: str | None = None,
    bound: str | Bound | Sequence[str | Bound] | None = None,
    order: str | Order | None = None,
    time_limit: float | None = None,
    node_limit: float | None = None,
    backtrack_limit: float | None = None,
    work_limit: float | None = None,
    memory_limit: float = 2.0,
    threads: int = 1,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """Find the best plan, or at a limit or Ctrl-C the best so far and a certified upper bound.

    `method` is "sweep", the default, or "dfs", which a `bound` or an `order` implies; they default
    to "dmean" and "index". Several bounds cut with the least of them. `time_limit` is in seconds
    and leaves out compilation; `memory_limit` is in GB. `threads` serve the sweep.
    """
    wants_dfs = bound is not None or order is not None
    method = method or ("dfs" if wants_dfs else "sweep")
    if method not in ("sweep", "dfs"):
        raise InputError(f"unknown method {method!r}; choose sweep or dfs")
    if method == "sweep" and wants_dfs:
        raise InputError("the sweep takes no bound or order; leave them out, or choose dfs")
    if not isinstance(threads, Integral) or threads < 1:
        raise InputError(f"threads must be a whole number of 1 or more, not {threads!r}")
    if method == "dfs" and threads > 1:
        raise InputError(
            "depth-first search runs on one thread; leave threads out, or use the sweep"
        )
    limits = Limits(
        seconds=_limit("time", time_limit),
        nodes=_limit("node", node_limit),
        backtracks=_limit("backtrack", backtrack_limit),
        work=_limit("work", work_limit),
        gigabytes=_limit("memory", memory_limit),
    )
    listed = (
        bound if isinstance(bound, Sequence) and not isinstance(bound, str) else [bound or "dmean"]
    )
    named_bounds = dict(_named("bound", BOUNDS, each) for each in listed)
    if not listed or len(named_bounds) < len(listed):
        raise InputError("give at least one bound, and no two of the same name")
    _, chosen_order = _named("order", ORDERS, order or "index")

    _compile(method)
    meter = Meter(problem, limits, progress)
    with meter.catching_ctrl_c():
        if method == "sweep":
            return sweep(meter, int(threads))
        return depth_first(meter, named_bounds, chosen_order)


def bounds(problem: Problem, *, memory_limit: float = 2.0) -> dict[str, float]:
    """Each bound's value before the first search. Those whose table would not fit are left out."""
    values = {}
    for name, bound in BOUNDS.items():
        if isinstance(bound, PathBound):
            at_start = (
                bound(problem, problem.prior, start, problem.horizon) for start in problem.starts
            )
            values[name] = max(at_start)
        elif isinstance(bound, TableBound) and table_gigabytes(problem, 0) <= memory_limit:
            layer = next(islice(bound.table(problem), problem.horizon, None))
            values[name] = float((layer.now[first_vertices(problem)] @ problem.prior).max())
    return values


@cache
def _compile(method: str) -> None:
    """Solve a toy problem, which compiles the method's kernels or loads them from the cache."""
    toy = Problem(
        nx.cycle_graph(5), start=0, prior="uniform", pod=0.5, motion={"stay": 0.5}, horizon=6
    )
    meter = Meter(toy, Limits(), None)
    if method == "sweep":
        exercise_kernels(meter)
    else:
        depth_first(meter, {"copwin": BOUNDS["copwin"]}, ORDERS["td"])


def warm_up() -> None:
    """Compile every kernel now. Call it once before solving in parallel processes."""
    _compile("dfs")
    _compile("sweep")
