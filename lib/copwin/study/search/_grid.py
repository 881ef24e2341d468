"""The runs of the search study, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ...experiment import Batch, Run, slug
from ...search import METHODS
from .._readers import OPTIONS, PROBLEM
from ._config import Budget, SearchConfig
from ._instances import Instance, instances

BATCH_SECONDS = 2400
"""A batch is split while it may take longer, so that a long study keeps many cores busy."""


@dataclass(frozen=True)
class _Entry:
    coordinates: tuple[str, ...]
    budget: Budget
    run: Run


def batches(config: SearchConfig) -> list[Batch]:
    """One batch for each graph and horizon, split by axis and solver as the budget requires."""
    return list(_split(list(_entries(config)), depth=2))


def _entries(config: SearchConfig) -> Iterator[_Entry]:
    cuts_horizon = config.nearest_horizon(config.cuts.horizon)
    unbounded_horizons = set(map(config.nearest_horizon, config.unbounded_horizons))
    for instance in instances(config):
        wanted = [("runs", s.name, s.method, s.options) for s in config.solvers]
        if instance.horizon in unbounded_horizons:
            wanted.append(("unbounded", "none", "dfs", {"bound": "none", "order": "index"}))
        if instance.horizon == cuts_horizon:
            counted = {"bound": sorted(config.cuts.bounds), "order": "index"}
            wanted.append(("cuts", "cuts", "dfs", counted))
        parts = instance.name_parts
        coordinates = (parts.pop("graph"), parts.pop("horizon"), *parts.values())
        for table, name, method, options in wanted:
            budget = config.budget_of(method)
            run = _run(instance, method, options, budget, {"table": table, "solver": name})
            yield _Entry((*coordinates, slug(name)), budget, run)


def _run(
    instance: Instance, method: str, options: dict[str, Any], budget: Budget, labels: dict[str, Any]
) -> Run:
    solver = {"method": method, "options": options, "limits": budget.model_dump()}
    return Run(
        function="copwin.study.search._solve:solve_instance",
        settings={"problem": instance.problem, **solver},
        readers={"problem": PROBLEM, "options": OPTIONS},
        sources=(*METHODS[method].sources, "study/search/_solve.py"),
        libraries=tuple(METHODS[method].libraries),
        labels={"instance": instance.id, "name": instance.name} | labels,
    )


def _split(entries: Sequence[_Entry], depth: int) -> Iterator[Batch]:
    def prefix(entry: _Entry) -> tuple[str, ...]:
        return entry.coordinates[:depth]

    for coordinates, members in groupby(sorted(entries, key=prefix), key=prefix):
        group = list(members)
        seconds = sum(entry.budget.seconds for entry in group)
        if seconds > BATCH_SECONDS and depth < len(group[0].coordinates):
            yield from _split(group, depth + 1)
        else:
            yield Batch(
                name="_".join(coordinates),
                runs=[entry.run for entry in group],
                seconds=seconds,
                memory_gb=max(entry.budget.memory_limit for entry in group),
            )
