"""One run of the search study."""

import random
from dataclasses import asdict
from typing import Any

import numpy as np

from ..._errors import InputError
from ..._messages import within
from ...problem import Problem, plan_states
from ...search import METHODS, Method, Result, solve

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
    if refusal := solver.refusal(problem):
        name = method if isinstance(method, str) else "a program that reads {problem}"
        return {"status": "refused", "error": f"{name} cannot solve {refusal}"}
    if isinstance(method, Method):  # A foreign one, whose referee has scored each plan.
        row = asdict(_finished(problem, method, seed, options | limits))
        return _without_counts(row) | {"upper_bound": None}
    random.seed(seed)  # For a user's bound or order, which has no argument for it.
    np.random.seed(seed)  # noqa: NPY002
    result = _finished(problem, method, seed, options | limits)
    with within("its plan is illegal"):
        plan = plan_states(problem, {"paths": result.paths, "starts": result.starts}, core)
    value = core.value(plan)
    if not abs(value - result.value) <= _ROUNDING * max(1, value):
        raise InputError(f"it says that its plan is worth {result.value}, but that is {value}")
    trace = [*result.trace[:-1], result.trace[-1]._replace(value=value)]
    scored = {"value": value, "upper_bound": max(result.upper_bound, value), "trace": trace}
    row = asdict(result) | scored
    return row if solver.counts_work else _without_counts(row)


def _finished(problem: Problem, method: str | Method, seed: int, keywords: Any) -> Result:
    result = solve(problem, method=method, seed=seed, **keywords)
    if result.status == "interrupted":
        raise KeyboardInterrupt  # Half a run must not be stored as a whole one.
    return result


def _without_counts(row: dict[str, Any]) -> dict[str, Any]:
    """A count of 0 would pass for a solver that needs no effort."""
    counts = dict.fromkeys(["nodes", "backtracks", "work"])
    return row | counts | {"trace": [each._replace(**counts) for each in row["trace"]]}
