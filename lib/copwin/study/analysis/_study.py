"""The runs of the search study, with what they establish about each instance."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...search import Problem, read_problem
from .._layout import Layout
from .._results import Results
from ..search import SearchResults, load_search
from ..search._config import SearchConfig
from ..search._instances import instances, instances_folder
from ._published import HORIZON, ThesisGraph, identify, published_table

TIE = 1e-6
"""Values this close are equal. It is the loosest tolerance of any solver's proof."""
UNBOUNDED = "none"


@dataclass(frozen=True)
class Runs:
    """One solver's runs, indexed by instance, and their improvements in order."""

    name: str
    table: pd.DataFrame
    trace: pd.DataFrame

    @property
    def crashed(self) -> pd.Series:
        return self.table["status"] == "error"

    @property
    def proved(self) -> pd.Series:
        return self.table["status"] == "optimal"

    def value_within(self, effort: str, budget: pd.Series) -> pd.Series:
        """The best value found within each instance's budget; 0 before the first plan."""
        found = self.trace[self.trace[effort] <= self.trace["instance"].map(budget)]
        values = found.groupby("instance")["value"].max().reindex(self.table.index)
        return values.fillna(0.0).mask(self.crashed)

    def first_reaching(self, target: pd.Series) -> pd.DataFrame:
        """Each run's first incumbent worth its target or more; missing if there was none."""
        enough = self.trace[self.trace["value"] >= self.trace["instance"].map(target)]
        return enough.drop_duplicates("instance").set_index("instance").reindex(target.index)

    def last_improvement(self) -> pd.DataFrame:
        """Each run's last incumbent."""
        last = self.trace.drop_duplicates("instance", keep="last")
        return last.set_index("instance").reindex(self.table.index)


@dataclass(frozen=True)
class Study:
    """The search study's config and tables, and the results folder that holds them."""

    config: SearchConfig
    data: SearchResults
    layout: Layout

    @cached_property
    def solvers(self) -> Mapping[str, Runs]:
        """The runs of each solver, by its name, in the config's order."""
        return {s.name: self._runs(self.data.runs, s.name) for s in self.config.solvers}

    def runs_with(self, bound: str, order: str = "index") -> Runs | None:
        """The runs with this bound and order, whatever the config calls them."""
        for solver in self.config.solvers:
            if (solver.bound, solver.order) == (bound, order):
                return self.solvers[solver.name]
        if (bound, order) == (UNBOUNDED, "index") and len(self.data.unbounded):
            return self._runs(self.data.unbounded, UNBOUNDED)
        return None

    def searches(self, bounds: Iterable[str]) -> dict[str, Runs]:
        """The runs in the order `index` with each of these bounds that the grid has."""
        return {bound: runs for bound in bounds if (runs := self.runs_with(bound))}

    def problem(self, instance: str) -> Problem:
        """The problem that a row's `instance` names, even if the folder has been renamed."""
        return read_problem(instances_folder(self.layout) / Path(instance).name)

    @cached_property
    def problems(self) -> Mapping[str, Problem]:
        """A problem on each graph, by the graph's name."""
        firsts = self.data.runs.drop_duplicates("name")
        return {
            name: self.problem(file)
            for name, file in zip(firsts["name"], firsts["instance"], strict=True)
        }

    @cached_property
    def thesis_graphs(self) -> Mapping[str, ThesisGraph]:
        """The graphs that are our readings of the thesis's, by name."""
        known = {name: identify(problem) for name, problem in self.problems.items()}
        return {name: graph for name, graph in known.items() if graph}

    @property
    def horizon(self) -> int:
        """The grid's nearest horizon to that of the thesis's table."""
        return self.config.nearest_horizon(HORIZON)

    @cached_property
    def instances(self) -> pd.DataFrame:
        """A row for each instance, in the config's order.

        `best` is the best value of any solver and `bound` the least upper bound. `proved` says
        that `best` is the optimum, `gap` how far above it the optimum may be, and `crashed` names
        the solvers that crashed. Published numbers are missing but for the thesis's instances.
        """
        runs = self.data.runs
        table = runs.drop_duplicates("instance")[["instance", "name", "pod", "rho", "horizon"]]
        for field in "symbol", "standing":
            known = {name: getattr(graph, field) for name, graph in self.thesis_graphs.items()}
            table = table.assign(**{field: table["name"].map(known).astype(object)})
        table = table.merge(published_table().astype({"symbol": object}), how="left")
        table = table.set_index("instance")

        problems = {instance.file_name: instance.problem for instance in instances(self.config)}
        settings = [problems[Path(file).name] for file in table.index]
        table["pod_label"] = [_label(problem["pod"]) for problem in settings]
        table["rho_label"] = [
            _label(problem["motion"] if np.isnan(rho) else rho)
            for problem, rho in zip(settings, table["rho"], strict=True)
        ]

        table["best"] = runs.groupby("instance")["value"].max()
        table["bound"] = runs.groupby("instance")["upper_bound"].min()
        table["proved"] = table.index.isin(runs.loc[runs["status"] == "optimal", "instance"])
        table["gap"] = (table["bound"] / table["best"] - 1).mask(table["proved"], 0.0)
        crashes = runs[runs["status"] == "error"].groupby("instance")["solver"]
        table["crashed"] = crashes.agg(", ".join).astype(object)
        return table

    def __str__(self) -> str:
        crashed = (self.data.runs["status"] == "error").sum()
        return (
            f"instances: {len(self.instances):,}; solvers: {len(self.solvers)}; "
            f"optima proved: {self.instances['proved'].sum():,}; runs that crashed: {crashed:,}"
        )

    def _runs(self, runs: pd.DataFrame, solver: str) -> Runs:
        counts = dict.fromkeys(["nodes", "backtracks", "work"], float)
        table = runs[runs["solver"] == solver].set_index("instance")
        trace = self.data.traces[self.data.traces["solver"] == solver]
        return Runs(solver, table.astype(counts), trace.astype(counts))


def read_study(results: Results) -> Study:
    """The search study that the workflow stored in `results`."""
    return Study(results.config.search, load_search(results), results)


def _label(setting: Any) -> str:
    """A number as it was written, a file's path, or a word for a mapping."""
    return "custom" if isinstance(setting, dict) else str(setting)
