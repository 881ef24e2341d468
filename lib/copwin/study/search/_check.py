"""Checks on the search section that need its files and graphs."""

import inspect
import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ... import search
from ..._errors import InputError
from ..._files import check_size
from ..._messages import suggestion, within
from ...experiment import content_digest, digest
from ...problem import OUT_OF_REACH
from ...search import METHODS, is_extension
from .._readers import PROBLEM, problem_notes, read_foreign, read_options, read_problem
from ._config import SearchConfig
from ._grid import orders_for
from ._instances import Instance, instances_in_files, instances_on
from ._literature import PREFIX
from ._solvers import DFS, Budget, Solver

_log = logging.getLogger("copwin")
_warn = _log.warning


def check_config(config: SearchConfig) -> None:
    """Build each problem and load each solver, so that no job fails for a mistake."""
    for position, solver in enumerate(config.solvers):
        with within(f"search.solvers.{position}"):
            _check_solver(solver)
    with within("search.cuts.bounds"):
        for bound in config.cuts.bounds:
            if is_extension(bound):
                raise InputError(f"cuts are counted for built-in bounds only, not {bound!r}")
            _check_name("bound", bound, search.BOUNDS)
    _check_problems(config)
    _warn_of_twins(config)
    for method, budget in config.budget:
        _warn_of_idle_time_limit(f"search.budget.{method}", budget)


def _check_solver(solver: Solver) -> None:
    if solver.method:
        _check_built_in(solver.method, solver)
    for file in orders_for(solver)["files"]:
        with within(file):
            check_size(Path(file), limit=2**62)
            if Path(file).is_dir():
                raise InputError("this is a folder; list the files in it")
    if (budget := solver.budget) and not solver.counts_work:
        counted = budget.work_limit or budget.backtrack_limit
        if counted or not budget.time_limit:
            raise InputError(f"budget: {solver.name} counts no work; set a time_limit instead")


def _check_built_in(method: str, solver: Solver) -> None:
    if method not in METHODS:
        hint = suggestion(method, METHODS) or f"; the methods are {', '.join(METHODS)}"
        own = ". A function of your own goes under `python`" * is_extension(method)
        raise InputError(f"unknown method {method!r}{hint}{own}")
    known = (*METHODS[method].options, "gap")
    for option in solver.options.keys() - known:
        raise InputError(f"the method {method} has no option {option!r}, only {', '.join(known)}")
    settings = solver.options.keys() & {"threads", "gap", "width"}
    search.check_settings(**{key: solver.options[key] for key in settings})
    if method == DFS:
        for kind, names in ("bound", search.BOUNDS), ("order", search.ORDERS):
            _check_name(kind, solver.options[kind], names)
            if callable(function := read_options(solver.options)[0][kind]):
                _check_arguments(kind, solver.options[kind], inspect.signature(function))


def _check_name(kind: str, name: str, known: Collection[str]) -> None:
    if not is_extension(name) and name not in known:
        raise InputError(
            f"unknown {kind} {name!r}{suggestion(name, [*known, *METHODS])} "
            f"(the {kind}s are {', '.join(known)}, or FILE.py:FUNCTION for your own)"
        )


def _check_arguments(kind: str, name: str, signature: inspect.Signature) -> None:
    try:
        fits = not {"seed", "time_limit"} & signature.bind(*range(4)).arguments.keys()
    except TypeError:
        fits = False
    if not fits:
        raise InputError(
            f"{name} is no {kind}, which takes (problem, mass, vertex, searches_left). "
            f'If it makes plans, list it as {{name: mine, python: "{name}"}}'
        )


def _placed_instances(config: SearchConfig) -> Iterator[tuple[str, Instance]]:
    for position, entry in enumerate(config.graphs):
        for instance in instances_on(entry, config):
            point = "".join(f", {axis} {level.shown}" for axis, level in instance.levels.items())
            yield f"search.graphs.{position} ({entry.name}{point})", instance
    for instance in instances_in_files(config):
        yield f"search.problems ({instance.name})", instance


def _check_problems(config: SearchConfig) -> None:
    """A solver that takes no instance is a mistake. One that takes some has rows for the rest."""
    methods = {solver.name: _method_of(solver) for solver in config.solvers}
    refusals: dict[str, Counter[str]] = {name: Counter() for name in methods}
    seen: dict[str, Instance] = {}
    notes: dict[tuple[int, str], list[Instance]] = {}
    for place, instance in _placed_instances(config):
        with within(place):
            problem = read_problem(instance.problem)[0]
            content_digest(PROBLEM, instance.problem)  # Now, while the problem is at hand.
            if seen.setdefault(instance.id, instance) is not instance:
                raise InputError("two values of an axis are the same; keep one")
        # Nobody can mend another paper's instance.
        for note in () if instance.family.startswith(PREFIX) else problem_notes(instance.problem):
            notes.setdefault(note, []).append(instance)
        for name, method in methods.items():
            refusals[name].update(filter(None, [method.refusal(problem)]))
    _say_once(notes, seen.values())
    for position, solver in enumerate(config.solvers):
        if reasons := refusals[solver.name]:
            cause = f"search.solvers.{position}: {solver.name} cannot solve {next(iter(reasons))}"
            if solver.command:
                cause += ", unless it reads {problem_v2}"
            if reasons.total() == len(seen):
                others = ", ".join(name for name in METHODS if not METHODS[name].refusal(problem))
                raise InputError(f"{cause}, so no instance suits it; try one of {others}")
            _warn(f"{cause}; {reasons.total():,} of {len(seen):,} instances will read `refused`")


def _method_of(solver: Solver) -> search.Method:
    own = solver.model_dump(include={"python", "command", "options"}, exclude_none=True)
    return METHODS[solver.method] if solver.method else read_foreign(own)[0]


def _say_once(notes: dict[tuple[int, str], list[Instance]], every: Iterable[Instance]) -> None:
    """Say each note on the problems, and with a warning the instances that it is about.

    A study of several horizons may well begin with some that are too short to reach the target.
    That is a mistake only if the longest is too.
    """
    longest = {each.name: each.horizon for each in sorted(every, key=lambda each: each.horizon)}
    for (level, text), concerned in notes.items():
        is_of_reach = OUT_OF_REACH in text
        named = [
            each for each in concerned if not is_of_reach or each.horizon == longest[each.name]
        ]
        if level < logging.WARNING:
            _log.log(level, text)
        elif named:
            others = f" and {len(named) - 1:,} more" * (len(named) > 1)
            _warn(f"the instance {Path(named[0].file_name).stem}{others}: {text}")


def _warn_of_twins(config: SearchConfig) -> None:
    first: dict[str, str] = {}
    for solver in config.solvers:
        runs = [orders_for(solver)["settings"], config.budget_of(solver).model_dump()]
        twins = {first.setdefault(digest([runs, seed]), solver.name) for seed in solver.seeds}
        for twin in twins - {solver.name}:
            _warn(
                f"search.solvers: {twin} and {solver.name} differ only in name, so they share "
                "their runs; to repeat a solver, give it `seeds: [1, 2, 3]`"
            )


def _warn_of_idle_time_limit(key: str, budget: Budget) -> None:
    if budget.time_limit and budget.seconds < budget.time_limit:
        _warn(
            f"{key}: its work_limit of {budget.work_limit:,} ends a run after roughly "
            f"{budget.seconds:.2g} s, before its time_limit of {budget.time_limit:g} s; "
            "set `work_limit: null` to give runs all of that time"
        )
