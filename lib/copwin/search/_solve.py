"""The entry points: check the options once, then hand over to a solver."""

from collections.abc import Callable, Sequence
from math import inf
from numbers import Integral, Real
from typing import Any

from .._errors import InputError
from .._messages import within
from ..problem import Problem, plan_states
from ._bounds._registry import Bound, Order
from ._meter import Limits, Meter
from ._registry import METHODS
from ._result import Progress, Result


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
    seed: int = 0,
    initial: Any = None,
    gap: float | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """Find the best plan, or at a limit or Ctrl-C the best so far and a certified upper bound.

    `method` is "sweep", the default, or "dfs", which a `bound` or an `order` implies; they default
    to "dmean" and "index". Several bounds cut with the least of them. `time_limit` is in seconds
    and leaves out compilation; `memory_limit` is in GB. `threads` serve the sweep.
    """
    if not isinstance(threads, Integral) or threads < 1:
        raise InputError(f"threads must be a whole number of 1 or more, not {threads!r}")
    if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    if gap is not None and (isinstance(gap, bool) or not isinstance(gap, Real) or not gap >= 0):
        raise InputError(f"the gap must be a fraction such as 0.01, not {gap!r}")
    given = {"bound": bound, "order": order, "threads": int(threads) if threads > 1 else None}
    options = {key: value for key, value in given.items() if value is not None}
    name = method or ("sweep" if bound is None and order is None else "dfs")
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
    solver = METHODS[name]
    if unknown := [key for key in options if key not in solver.options]:
        raise InputError(f"the method {name} takes no {' or '.join(unknown)}; leave that out")
    limits = Limits(
        seconds=_limit("time", time_limit),
        nodes=_limit("node", node_limit),
        backtracks=_limit("backtrack", backtrack_limit),
        work=_limit("work", work_limit),
        gigabytes=_limit("memory", memory_limit),
        gap=-inf if gap is None else gap,
    )
    if not solver.counts_work and min(limits.work, limits.backtracks) < inf:
        raise InputError(f"the method {name} counts no work or backtracks; give it a time limit")
    core = problem.core
    if refusal := solver.refusal(core):
        raise InputError(f"the method {name} takes no {refusal}")
    with within("initial"):
        first = None if initial is None else plan_states(problem, initial, core)
    solver.warm_up()
    meter = Meter(problem, limits, progress, seed)
    if first is not None:
        meter.offer(core.value(first), first)
    with meter.catching_ctrl_c():
        return meter.result(proved=solver.search(meter, **options))


def warm_up() -> None:
    """Compile every kernel now. Call it once before solving in parallel processes."""
    for method in METHODS.values():
        method.warm_up()
