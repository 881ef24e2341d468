"""Every built-in solver, by the name that `method` takes, and the way to a user's own."""

from collections import UserDict
from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any

from .._errors import InputError
from ._method import Method

_RUN_KEYS_STOP_HERE = True  # A run's key follows the sources of the one method that it uses.


class _Methods(UserDict[str, Any]):
    """Imports a method when it is first asked for, so that a solve loads only what it runs."""

    def __getitem__(self, name: str) -> Method:
        entry = self.data[name]
        return resolve_name(f"{__package__}.{entry}") if isinstance(entry, str) else entry


METHODS = _Methods(
    auto="_portfolio:AUTO",
    sweep="_sweep:SWEEP",
    branch="_branch:BRANCH",
    dfs="_dfs:DEPTH_FIRST",
    milp="_milp:MILP",
    improve="_improve:IMPROVE",
    beam="_beam:BEAM",
    greedy="_baselines:GREEDY",
    random="_baselines:RANDOM",
)
METHODS["parallel-sweep"] = "_patterns:PARALLEL_SWEEP"
METHODS["expanding-square"] = "_patterns:EXPANDING_SQUARE"


def method_for(
    given: str | Callable[..., Any] | Method, options: Mapping[str, Any] | None
) -> tuple[str, Method]:
    """The method that `solve` was given, and its name for messages."""
    if callable(given):
        from ._foreign import function_method

        return getattr(given, "__name__", "of your own"), function_method(given, options or {})
    if options:
        raise InputError("`options` are for a function of your own; leave them out")
    if isinstance(given, Method):
        return "of your own", given
    if given not in METHODS:
        raise InputError(
            f"unknown method {given!r}; choose from {', '.join(METHODS)}, or FILE.py:FUNCTION"
        )
    return given, METHODS[given]
