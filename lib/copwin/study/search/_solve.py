"""One run of the search study."""

from dataclasses import asdict
from functools import cache
from typing import Any

from ... import search
from ...problem import build_problem

_load = cache(search.load_extension)


def is_extension(name: object) -> bool:
    """Whether a bound or an order is a user's own, `FILE.py:FUNCTION`."""
    return isinstance(name, str) and ":" in name


def solve_instance(
    problem: dict[str, Any], solver: dict[str, Any], limits: dict[str, Any]
) -> dict[str, Any]:
    """The result of `copwin.search.solve`, as JSON data."""
    options: dict[str, Any] = {
        key: _load(value) if is_extension(value) else value for key, value in solver.items()
    }
    result = search.solve(build_problem(problem), **options, **limits)
    if result.status == "interrupted":
        raise KeyboardInterrupt  # Half a run must not be stored as a whole one.
    return asdict(result)
