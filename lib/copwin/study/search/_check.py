"""Checks on the search section that need its files and graphs."""

from collections.abc import Collection

from ... import search
from ..._errors import InputError
from ..._messages import suggestion, within
from ...problem import build_problem
from ._config import SWEEP, SearchConfig
from ._instances import instances_on
from ._solve import is_extension


def check_config(config: SearchConfig) -> None:
    """Build each graph's problems and load each solver, so that no job fails for a mistake."""
    for position, solver in enumerate(config.solvers):
        with within(f"search.solvers.{position}"):
            if solver.bound is not None:
                _check_name("bound", solver.bound, search.BOUNDS)
            _check_name("order", solver.order, search.ORDERS)
    with within("search.cuts.bounds"):
        for bound in config.cuts.bounds:
            if is_extension(bound):
                raise InputError(f"cuts are counted for built-in bounds only, not {bound!r}")
            _check_name("bound", bound, search.BOUNDS)
    hardest = config.model_copy(update={"rho": config.rho[:1], "horizon": [max(config.horizon)]})
    for position, entry in enumerate(config.graphs):
        with within(f"search.graphs.{position} ({entry.name})"):
            for instance in instances_on(entry, hardest):
                build_problem(instance.problem)


def _check_name(kind: str, name: str, known: Collection[str]) -> None:
    if is_extension(name):
        search.load_extension(name)
    elif name not in known:
        raise InputError(
            f"unknown {kind} {name!r}{suggestion(name, [*known, SWEEP])} "
            f"(the {kind}s are {', '.join(known)}, or FILE.py:FUNCTION for your own)"
        )
