"""Checks on the search section that need its files and graphs."""

import logging
from collections.abc import Collection

from ... import search
from ..._errors import InputError
from ..._messages import suggestion, within
from ...experiment import content_digest
from ...search import is_extension
from .._readers import OPTIONS, PROBLEM
from ._config import SWEEP, Budget, SearchConfig
from ._instances import instances_on


def check_config(config: SearchConfig) -> None:
    """Build each problem and load each solver, so that no job fails for a mistake."""
    for position, solver in enumerate(config.solvers):
        with within(f"search.solvers.{position}"):
            for kind, known in ("bound", search.BOUNDS), ("order", search.ORDERS):
                if kind in solver.options:
                    _check_name(kind, solver.options[kind], known)
            content_digest(OPTIONS, solver.options)
    with within("search.cuts.bounds"):
        for bound in config.cuts.bounds:
            if is_extension(bound):
                raise InputError(f"cuts are counted for built-in bounds only, not {bound!r}")
            _check_name("bound", bound, search.BOUNDS)
    for position, entry in enumerate(config.graphs):
        with within(f"search.graphs.{position} ({entry.name})"):
            for instance in instances_on(entry, config):
                content_digest(PROBLEM, instance.problem)
    for method, budget in config.budget:
        _warn_of_idle_time_limit(f"search.budget.{method}", budget)


def _warn_of_idle_time_limit(key: str, budget: Budget) -> None:
    if budget.time_limit and budget.seconds < budget.time_limit:
        logging.getLogger("copwin").warning(
            f"{key}: its work_limit of {budget.work_limit:,} ends a run after roughly "
            f"{budget.seconds:.2g} s, before its time_limit of {budget.time_limit:g} s; "
            "set `work_limit: null` to give runs all of that time"
        )


def _check_name(kind: str, name: str, known: Collection[str]) -> None:
    if not is_extension(name) and name not in known:
        raise InputError(
            f"unknown {kind} {name!r}{suggestion(name, [*known, SWEEP])} "
            f"(the {kind}s are {', '.join(known)}, or FILE.py:FUNCTION for your own)"
        )
