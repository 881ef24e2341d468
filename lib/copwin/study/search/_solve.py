"""One run of the search study."""

import random
from dataclasses import asdict
from typing import Any

import numpy as np

from ..._errors import InputError
from ..._messages import within
from ...problem import Problem, plan_states
from ...search import METHODS, Method, solve

_ROUNDING = 1e-9


def solve_instance(
    problem: Problem,
    method: str | Method,
    options: dict[str, Any],
    limits: dict[str, Any],
    seed: int = 0,
) -> dict[str, Any]:
    """The result of `copwin.search.solve` as JSON data, with its plan checked and scored anew."""
    core, solver = problem.core, METHODS[method] if isinstance(method, str) else method
    if refusal := solver.refusal(core):
        return {"status": "refused", "error": f"{method} takes no {refusal}"}
    random.seed(seed)  # For a user's bound or order, which has no argument for it.
    np.random.seed(seed)  # noqa: NPY002
    result = solve(problem, method=method, seed=seed, **options, **limits)
    if result.status == "interrupted":
        raise KeyboardInterrupt  # Half a run must not be stored as a whole one.
    with within("its plan is illegal"):
        plan = plan_states(problem, {"paths": result.paths, "starts": result.starts}, core)
    value = core.value(plan)
    if not abs(value - result.value) <= _ROUNDING * max(1, value):
        raise InputError(f"it says that its plan is worth {result.value}, but that is {value}")

    trace = [*result.trace[:-1], result.trace[-1]._replace(value=value)]
    row = asdict(result) | {"value": value, "upper_bound": max(result.upper_bound, value)}
    if not solver.counts_work:
        uncounted: dict[str, Any] = dict.fromkeys(["nodes", "backtracks", "work"])
        row, trace = row | uncounted, [each._replace(**uncounted) for each in trace]
    if not isinstance(method, str):
        row["upper_bound"] = None
    return row | {"trace": trace}
