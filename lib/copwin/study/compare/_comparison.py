"""Any solvers' runs on any grid, with what they establish about each instance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import pandas as pd

from ..._errors import InputError
from ..._notes import notes_dropped
from ...experiment import BLACK, BLUE, GREY, ORANGE, RED, ResultsFolder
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
LEAST_EFFORT = {"seconds": 1e-5, "work": 1.0}
"""A log axis and a ratio need more than nothing."""


@dataclass(frozen=True)
class Runs:
    """One solver's runs, one on each instance that it takes, and their improvements in order."""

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
        found = self.trace[self.trace[effort] <= self._by_improvement(budget)]
        values = found.groupby("instance")["value"].max().reindex(self.table.index)
        return values.fillna(0.0).mask(self.crashed)

    def first_reaching(self, target: pd.Series) -> pd.DataFrame:
        """Each run's first incumbent worth its target or more; missing if there was none."""
        enough = self.trace[self.trace["value"] >= self._by_improvement(target)]
        return enough.drop_duplicates("instance").set_index("instance").reindex(target.index)

    def _by_improvement(self, by_instance: pd.Series) -> pd.Series:
        # With pyarrow installed, mapping an empty column of text would give text.
        return self.trace["instance"].map(by_instance).astype(float)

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

    COLOURS: ClassVar[Mapping[str, str]] = {
        "copwin": RED,
        "dmean": BLUE,
        "copwin-tight": ORANGE,
        "none": GREY,
        "sweep": BLACK,
    }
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
        """The runs of each solver, by its name, in the config's order.

        Of several seeds, each instance has the run of the median value, or else one that crashed.
        """
        return {s.name: self._runs(self.data.runs, s.name) for s in self.config.solvers}

    @cached_property
    def by_seed(self) -> Mapping[str, list[Runs]]:
        """The runs of each solver with each of its seeds."""
        runs = self.data.runs
        return {
            solver.name: [self._runs(runs[runs["seed"] == s], solver.name) for s in solver.seeds]
            for solver in self.config.solvers
        }

    def taken_by(self, names: Sequence[str]) -> pd.Index:
        """The instances that none of these solvers refuses."""
        runs, every = self.data.runs, self.instances.index
        refused = runs.loc[runs["solver"].isin(names) & (runs["status"] == "refused"), "instance"]
        return every[~every.isin(refused)]

    def shared_efforts(self, names: Sequence[str]) -> list[str]:
        """The units of effort that all these solvers count."""
        counted = all(s.counts_work for s in self.config.solvers if s.name in names)
        return ["seconds", "work"] if counted else ["seconds"]

    def fairest_effort(self, names: Sequence[str]) -> str:
        """Work, which repeats exactly, unless one of these solvers lacks it or has a time limit."""
        budgets = [self.config.budget_of(s) for s in self.config.solvers if s.name in names]
        is_timed = any(budget.time_limit for budget in budgets)
        return "seconds" if is_timed else self.shared_efforts(names)[-1]

    def grouped(self, axis: str, among: pd.Index | None = None) -> dict[str, pd.Index]:
        """The instances at each value of an axis, or of `"graph"`. Horizons are in order."""
        if axis != "graph" and axis not in self.axes:
            raise InputError(f"no axis is named {axis!r}; they are graph, {', '.join(self.axes)}")
        grid = self.instances if among is None else self.instances.loc[among]
        column = {"graph": "family", "horizon": "horizon"}.get(axis, f"{axis}_label")
        groups = grid.groupby(column, sort=axis == "horizon")
        return {str(value): group.index for value, group in groups}

    def problem(self, instance: str) -> Problem:
        """The problem that a row's `instance` names, even if the folder has been renamed."""
        with notes_dropped():  # The config's check has shown them.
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

        Each axis has a column of numbers, and one of text such as `pod_label`. `family` is the
        entry of `graphs` or `problems` that it comes from. `best` is the best value of any run and
        `bound` the least certified upper bound. `proved` says that `best` is the optimum, `gap` how
        far above it the optimum may be, and `crashed` names the solvers that crashed.
        """
        return self._instances()

    def _instances(self) -> pd.DataFrame:
        runs = self.data.runs
        table = runs.drop_duplicates("instance").set_index("instance")[["name", *self.axes]]
        labels = pd.DataFrame([self.grid[each].labels for each in table.index], table.index)
        table = table.join(labels.add_suffix("_label"))
        table["family"] = [self.grid[each].family for each in table.index]
        table["best"] = runs.groupby("instance")["value"].max()
        table["bound"] = runs.groupby("instance")["upper_bound"].min()
        table["proved"] = table.index.isin(runs.loc[runs["status"] == "optimal", "instance"])
        table["gap"] = (table["bound"] / table["best"] - 1).mask(table["proved"], 0.0)
        crashes = runs[runs["status"] == "error"].drop_duplicates(["instance", "solver"])
        table["crashed"] = crashes.groupby("instance")["solver"].agg(", ".join).astype(object)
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
        table = runs[(runs["solver"] == solver) & (runs["status"] != "refused")]
        if table["instance"].duplicated().any():
            ranked = table.sort_values(
                ["value", "seconds"], ascending=[True, False], na_position="first"
            )
            groups = ranked.groupby("instance")
            middle = (groups["seed"].transform("size") - 1) // 2
            is_whole = groups["value"].transform("count") == groups["seed"].transform("size")
            table = ranked[groups.cumcount() == middle.where(is_whole, 0)].sort_index()
        table = table.set_index("instance")
        trace = self.data.traces[self.data.traces["solver"] == solver]
        trace = trace[trace["seed"] == trace["instance"].map(table["seed"])]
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
