"""Any solvers' runs on any grid, with what they establish about each instance."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import pandas as pd

from ...experiment import ResultsFolder
from ...problem import Problem, read_problem
from ..search import (
    Instance,
    SearchConfig,
    SearchResults,
    instances_folder,
    load_search,
    search_config,
    stored_instances,
)

TIE = 1e-6
"""Values this close are equal. It is the loosest tolerance of any solver's proof."""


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
class Comparison:
    """The search study's config and tables, and the results folder that holds them.

    Args:
        config: The config's `search` section.
        data: Its tables, from `load_search`.
        layout: The results folder.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> list(study.solvers), study.axes
        (['copwin', 'dmean', 'dmean+td', 'sweep', 'reach'], ['pod', 'rho', 'horizon'])
    """

    config: SearchConfig
    data: SearchResults
    layout: ResultsFolder

    COLOURS: ClassVar[Mapping[str, str]] = {}
    """The bounds and methods that keep one colour on every grid."""

    @cached_property
    def grid(self) -> Mapping[str, Instance]:
        """The instances, by what the tables call them."""
        return {instance.id: instance for instance in stored_instances(self.config, self.layout)}

    @property
    def axes(self) -> list[str]:
        """The names of the grid's axes, besides the graph."""
        return list(dict.fromkeys(axis for each in self.grid.values() for axis in each.axes))

    def graph_title(self, name: str) -> str:
        """What figures call a graph."""
        return name

    @cached_property
    def solvers(self) -> Mapping[str, Runs]:
        """The runs of each solver, by its name, in the config's order."""
        return {s.name: self._runs(self.data.runs, s.name) for s in self.config.solvers}

    def problem(self, instance: str) -> Problem:
        """The problem that a row's `instance` names, even if the folder has been renamed."""
        return read_problem(instances_folder(self.layout) / self.grid[instance].file_name)

    @cached_property
    def problems(self) -> Mapping[str, Problem]:
        """A problem on each graph, by the graph's name."""
        firsts = self.data.runs.drop_duplicates("name")
        return {
            name: self.problem(file)
            for name, file in zip(firsts["name"], firsts["instance"], strict=True)
        }

    @cached_property
    def instances(self) -> pd.DataFrame:
        """A row for each instance, in the config's order.

        Each axis has a column of numbers, and one of text such as `pod_label`. `best` is the best
        value of any solver and `bound` the least upper bound. `proved` says that `best` is the
        optimum, `gap` how far above it the optimum may be, and `crashed` names the solvers that
        crashed.
        """
        return self._instances()

    def _instances(self) -> pd.DataFrame:
        runs = self.data.runs
        table = runs.drop_duplicates("instance").set_index("instance")[["name", *self.axes]]
        labels = pd.DataFrame([self.grid[each].labels for each in table.index], table.index)
        table = table.join(labels.add_suffix("_label"))
        table["best"] = runs.groupby("instance")["value"].max()
        table["bound"] = runs.groupby("instance")["upper_bound"].min()
        table["proved"] = table.index.isin(runs.loc[runs["status"] == "optimal", "instance"])
        table["gap"] = (table["bound"] / table["best"] - 1).mask(table["proved"], 0.0)
        crashes = runs[runs["status"] == "error"].groupby("instance")["solver"]
        table["crashed"] = crashes.agg(", ".join).astype(object)
        return table

    def __str__(self) -> str:
        crashed = (self.data.runs["status"] == "error").sum()
        optima = self.instances.loc[self.instances["proved"], "best"]
        return (
            f"instances: {len(self.instances):,}; solvers: {len(self.solvers)}; "
            f"optima proved: {len(optima):,}, of which {(optima == 0).sum():,} are 0; "
            f"runs that crashed: {crashed:,}"
        )

    def _runs(self, runs: pd.DataFrame, solver: str) -> Runs:
        counts = dict.fromkeys(["nodes", "backtracks", "work"], float)
        table = runs[runs["solver"] == solver].set_index("instance")
        trace = self.data.traces[self.data.traces["solver"] == solver]
        return Runs(solver, table.astype(counts), trace.astype(counts))


def read_comparison(results: ResultsFolder) -> Comparison:
    """The search study that the workflow stored in `results`.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> print(study)
        instances: 3; solvers: 5; optima proved: 3, of which 0 are 0; runs that crashed: 0
    """
    return Comparison(search_config(results), load_search(results), results)
