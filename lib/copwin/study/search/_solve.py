"""One run of the search study."""

from dataclasses import asdict
from typing import Any

from ...problem import Problem
from ...search import solve


def solve_instance(
    problem: Problem, method: str, options: dict[str, Any], limits: dict[str, Any]
) -> dict[str, Any]:
    """The result of `copwin.search.solve`, as JSON data."""
    result = solve(problem, method=method, **options, **limits)
    if result.status == "interrupted":
        raise KeyboardInterrupt  # Half a run must not be stored as a whole one.
    return asdict(result)
