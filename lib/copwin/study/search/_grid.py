"""The runs of the search study, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ...experiment import Batch, Run, slug
from ...search import METHODS, program_files
from .._readers import FOREIGN, OPTIONS, PROBLEM, read_foreign
from ._config import SearchConfig
from ._instances import Instance, instances
from ._solvers import Budget, Solver

BATCH_SECONDS = 2400
"""A batch is split while it may take longer, so that a long study keeps many cores busy."""
_SHORT_BATCH_SECONDS, _ENOUGH_BATCHES = 60, 16
"""A short study is split sooner, but not into jobs that take longer to start than to run."""


@dataclass(frozen=True)
class _Entry:
    coordinates: tuple[str, ...]
    budget: Budget
    threads: int
    run: Run


def batches(config: SearchConfig) -> list[Batch]:
    """One batch for each graph and horizon, split by axis and solver as the budget requires."""
    entries = list(_entries(config))
    share = sum(entry.budget.seconds for entry in entries) / _ENOUGH_BATCHES
    return list(_split(entries, 2, min(BATCH_SECONDS, max(_SHORT_BATCH_SECONDS, share))))


def orders_for(solver: Solver) -> dict[str, Any]:
    """The keywords of a `Run` that the solver decides."""
    files = tuple(solver.files)
    if solver.method:
        method, readers = METHODS[solver.method], {"options": OPTIONS}
        settings = {"method": solver.method, "options": solver.options}
    else:
        own = solver.model_dump(include={"python", "command", "options"}, exclude_none=True)
        method, readers = read_foreign(own)[0], {"method": FOREIGN}
        settings = {"method": own, "options": {}}
        files += tuple(program_files(solver.command) if solver.command else ())
    return {
        "function": "copwin.study.search._solve:solve_instance",
        "settings": settings,
        "readers": {"problem": PROBLEM, **readers},
        "sources": method.sources,
        "libraries": tuple(method.libraries),
        "files": tuple(sorted(set(files))),
    }


def _entries(config: SearchConfig) -> Iterator[_Entry]:
    everywhere = [("runs", solver, orders_for(solver)) for solver in config.solvers]
    extras = list(_for_the_thesis(config)) if config.repeats_thesis else []
    for instance in instances(config):
        wanted = everywhere + [extra for horizon, extra in extras if horizon == instance.horizon]
        for table, solver, orders in wanted:
            for seed in solver.seeds:
                yield _entry(instance, table, solver, seed, config.budget_of(solver), orders)


def _for_the_thesis(config: SearchConfig) -> Iterator[tuple[int, tuple[str, Solver, Any]]]:
    unbounded = Solver(name="none", bound="none")
    for horizon in set(map(config.nearest_horizon, config.unbounded_horizons)):
        yield horizon, ("unbounded", unbounded, orders_for(unbounded))
    options = {"bound": sorted(config.cuts.bounds), "order": "index"}
    cuts = unbounded.model_copy(update={"name": "cuts", "options": options})
    yield config.nearest_horizon(config.cuts.horizon), ("cuts", cuts, orders_for(cuts))


def _entry(
    instance: Instance, table: str, solver: Solver, seed: int, budget: Budget, orders: Any
) -> _Entry:
    given = {"problem": instance.problem, **orders["settings"]}
    settings = given | {"limits": budget.model_dump(), "seed": seed}
    labels: dict[str, Any] = {"instance": instance.id, "name": instance.name}
    labels |= {"pattern": instance.pattern} if instance.pattern else {}
    labels |= {"table": table, "solver": solver.name}
    labels |= {"seed": seed} if solver.seeds != [0] else {}
    parts = instance.name_parts
    graph, horizon = parts.pop("graph"), parts.pop("horizon")
    first = (slug(instance.family), horizon, *([graph] if instance.pattern else parts.values()))
    threads = solver.options.get("threads")
    return _Entry(
        (*first, slug(solver.name), f"seed{seed}"),
        budget,
        threads if isinstance(threads, int) else 1,
        Run(**orders | {"settings": settings, "labels": labels}),
    )


def _split(entries: Sequence[_Entry], depth: int, longest: float) -> Iterator[Batch]:
    def prefix(entry: _Entry) -> tuple[str, ...]:
        return entry.coordinates[:depth]

    for coordinates, members in groupby(sorted(entries, key=prefix), key=prefix):
        group = list(members)
        seconds = sum(entry.budget.seconds for entry in group)
        if seconds > longest and len({entry.coordinates for entry in group}) > 1:
            yield from _split(group, depth + 1, longest)
        else:
            yield Batch(
                name="_".join(coordinates),
                runs=[entry.run for entry in group],
                seconds=seconds,
                memory_gb=max(entry.budget.memory_limit for entry in group),
                threads=max(1, *(entry.threads for entry in group)),
            )
