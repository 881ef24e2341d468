"""The entry points: check the options once, then hand over to a solver."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from math import inf
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from .._compiling import compiling_ahead
from .._errors import InputError
from .._messages import within
from ..problem import Problem, plan_states
from ._extensions import is_extension, load_extension
from ._meter import Limits, Meter
from ._method import Bound, Method, Order
from ._registry import METHODS, method_for
from ._result import Progress, Result

_IMPLIED = {"bound": "dfs", "order": "dfs", "width": "beam"}
_PROVING = "auto", "sweep", "branch"


def _limit(name: str, given: float | None) -> float:
    if given is None:
        return inf
    if isinstance(given, bool) or not isinstance(given, Real) or not given > 0:
        raise InputError(f"the {name} limit must be a number above 0, not {given!r}")
    return float(given)


def check_settings(threads: Any = 1, seed: Any = 0, gap: Any = None, width: Any = None) -> None:
    if width is not None and (
        isinstance(width, bool) or not isinstance(width, Integral) or int(width) < 1
    ):
        raise InputError(f"the width must be a whole number of 1 or more, not {width!r}")
    if not isinstance(threads, Integral) or threads < 1:
        raise InputError(f"threads must be a whole number of 1 or more, not {threads!r}")
    if isinstance(seed, bool) or not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    if gap is not None and (
        isinstance(gap, bool) or not isinstance(gap, Real) or not float(gap) >= 0
    ):
        raise InputError(f"the gap must be a fraction such as 0.01, not {gap!r}")


def solve(
    problem: Problem,
    *,
    method: str | Callable[..., Any] | Method | None = None,
    options: Mapping[str, Any] | None = None,
    bound: str | Bound | Sequence[str | Bound] | None = None,
    order: str | Order | None = None,
    time_limit: float | None = None,
    node_limit: float | None = None,
    backtrack_limit: float | None = None,
    work_limit: float | None = None,
    memory_limit: float = 2.0,
    threads: int = 1,
    width: int | None = None,
    seed: int = 0,
    initial: Any = None,
    gap: float | None = None,
    progress: Callable[[Progress], None] | None = None,
    proof: str | PathLike[str] | None = None,
) -> Result:
    """Find the best plan, or at a limit or Ctrl-C the best so far and a certified upper bound.

    Args:
        problem: The problem.
        method: "auto", the default, takes any problem. The others are "sweep", "branch", "dfs",
            "milp" and "improve", and the baselines "beam", "greedy", "random", "parallel-sweep" and
            "expanding-square". It may also be your own
            `function(problem, *, seed, time_limit, **options)`, which returns a plan or yields ever
            better ones. That runs in a process of its own, for 10 s by default.
        options: More keywords for your own function.
        bound: For "dfs", which it implies: a name in `BOUNDS`, "dmean" by default, or a function.
            Several cut with the least of them.
        order: For "dfs", which it implies: a name in `ORDERS`, "index" by default, or a function.
        time_limit: In seconds, compilation aside.
        node_limit: Partial plans generated.
        backtrack_limit: Dead ends.
        work_limit: A count of arithmetic, about nanoseconds. With it, a run on one thread repeats.
        memory_limit: In GB.
        threads: For "auto", "sweep" and "branch".
        width: For "beam", which it implies: the partial plans that it keeps, 100 by default.
        seed: For a method that draws at random.
        initial: A plan to start from, in any form that `score` takes.
        gap: Stop once the upper bound is within this fraction of the value.
        progress: Called with a `Progress` a few times a second.
        proof: A file to write, from which `verify_proof` can check the plan and the bound. Only
            "auto", "sweep" and "branch" can write one.

    Example:
        >>> from copwin import read_problem
        >>> result = solve(read_problem("examples/patrol.yaml"), time_limit=60)
        >>> result.status, round(result.value, 6), len(result.paths)
        ('optimal', 0.520379, 2)
    """
    check_settings(threads, seed, gap, width)
    given = {"bound": bound, "order": order, "threads": int(threads) if threads > 1 else None}
    own = {key: value for key, value in (given | {"width": width}).items() if value is not None}
    default = next((_IMPLIED[key] for key in own if key in _IMPLIED), "auto")
    if isinstance(method, str) and is_extension(method):
        method = load_extension(method)
    name, solver = method_for(method or default, options)
    if proof is not None and name not in _PROVING:
        raise InputError(f"the method {name} writes no proof; choose from {', '.join(_PROVING)}")
    if unknown := [key for key in own if key not in solver.options]:
        raise InputError(f"the method {name} has no option {' or '.join(unknown)}; leave it out")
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
    if refusal := solver.refusal(problem, core):
        raise InputError(f"the method {name} cannot solve {refusal}; the default can")
    with within("initial"):
        first = None if initial is None else plan_states(problem, initial, core)
    solver = solver.delegate(core) if solver.delegate else solver
    solver.warm_up()
    meter = Meter(problem, limits, progress, seed, core)
    if first is not None:
        meter.offer(core.value(first), first)
    if proof is not None:
        return _solve_with_proof(solver, meter, own, Path(proof))
    with compiling_ahead(solver.exercises):
        with meter.catching_ctrl_c():
            solver.search(meter, **own)
        result = meter.result()
    return result if solver.counts_work else _without_work(result)


def _solve_with_proof(solver: Method, meter: Meter, own: Mapping[str, Any], file: Path) -> Result:
    from ._proof_file import ProofFile

    if file.is_dir():
        raise InputError(f"{file}: this is a folder; name a file for the proof")
    try:
        meter.proof = ProofFile(meter.core, file)
        with closing(meter.proof):
            with meter.catching_ctrl_c():
                solver.search(meter, **own)
            result = meter.result()
            assert meter.plan is not None
            return replace(result, proof_bound=meter.proof.finish(meter.plan, meter.value))
    except OSError as error:
        raise InputError(f"{file}: the proof cannot be written: {error.strerror}") from None


def _without_work(result: Result) -> Result:
    """The work of a method's set-up alone would pass for all of its effort."""
    return replace(result, work=0, trace=tuple(step._replace(work=0) for step in result.trace))


def warm_up() -> None:
    """Compile every kernel now. Call it once before solving in parallel processes."""
    exercises = [each for method in METHODS.values() for each in method.exercises]
    with compiling_ahead(exercises):
        for exercise in reversed(exercises):
            exercise()
    for method in METHODS.values():
        method.warm_up()
