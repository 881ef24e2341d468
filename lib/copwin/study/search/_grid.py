"""The runs of the search study, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ..._files import resolve
from ...problem import referenced_files
from .._files import slug
from .._layout import Layout
from .._runs import Batch, Run
from ._config import Budget, SearchConfig
from ._instances import Instance, instances, instances_folder
from ._solve import is_extension

SOURCES = ("_files", "graphs", "search", "study/search/_solve.py")
BATCH_SECONDS = 2400
"""A batch is split while it may take longer, so that a long study keeps many cores busy."""


@dataclass(frozen=True)
class _Entry:
    coordinates: tuple[str, ...]
    budget: Budget
    run: Run


def batches(config: SearchConfig) -> list[Batch]:
    """One batch for each graph and horizon, split by pod, rho and solver as the budget requires."""
    return list(_split(list(_entries(config)), depth=2))


def _entries(config: SearchConfig) -> Iterator[_Entry]:
    cuts_horizon = config.nearest_horizon(config.cuts.horizon)
    unbounded_horizons = set(map(config.nearest_horizon, config.unbounded_horizons))
    for instance in instances(config):
        wanted: list[tuple[str, str, Any, str]] = [
            ("runs", solver.name, solver.bound, solver.order) for solver in config.solvers
        ]
        if instance.horizon in unbounded_horizons:
            wanted.append(("unbounded", "none", "none", "index"))
        if instance.horizon == cuts_horizon:
            wanted.append(("cuts", "cuts", sorted(config.cuts.bounds), "index"))
        for table, name, bound, order in wanted:
            budget = config.budget.sweep if bound is None else config.budget.dfs
            labels = {"table": table, "solver": name}
            run = _run(instance, bound, order, budget, labels)
            yield _Entry((*instance.coordinates, slug(name)), budget, run)


def _run(instance: Instance, bound: Any, order: str, budget: Budget, labels: dict[str, Any]) -> Run:
    method = {"method": "sweep"} if bound is None else {"bound": bound, "order": order}
    extensions = [resolve(n.rpartition(":")[0], None) for n in (bound, order) if is_extension(n)]
    file = instances_folder(Layout()) / instance.file_name
    return Run(
        function="copwin.study.search._solve:solve_instance",
        settings={"problem": instance.problem, "solver": method, "limits": budget.model_dump()},
        sources=SOURCES,
        files=tuple(map(str, referenced_files(instance.problem) + extensions)),
        labels={"instance": file.as_posix(), "name": instance.name} | labels,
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
