"""The comparison as the thesis made it: by bound and order, beside its published numbers."""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property

import pandas as pd

from ...experiment import ResultsFolder
from .._results import Results
from ..compare import Comparison, Runs, by_value, judged, paired
from ..search import load_search, search_config
from ._published import HORIZON, MOST_BACKTRACKS, ThesisGraph, identify, published_table

UNBOUNDED = "none"
_PLACE = ("graph", "start", "prior")


class Study(Comparison):
    """A comparison that knows the thesis's graphs, bounds and published numbers.

    Args:
        config: The config's `search` section.
        data: Its tables, from `load_search`.
        layout: The results folder.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> study.graph_title("tunnels")
        'tunnels (GL, stand-in)'
    """

    def runs_with(self, bound: str, order: str = "index") -> Runs | None:
        """The runs with this bound and order, whatever the config calls them."""
        for solver in self.config.solvers:
            if (solver.method, solver.options) == ("dfs", {"bound": bound, "order": order}):
                return self.solvers[solver.name]
        if (bound, order) == (UNBOUNDED, "index") and len(self.data.unbounded):
            return self._runs(self.data.unbounded, UNBOUNDED)
        return None

    def searches(self, bounds: Iterable[str]) -> dict[str, Runs]:
        """The runs in the order `index` with each of these bounds that the grid has."""
        return {bound: runs for bound in bounds if (runs := self.runs_with(bound))}

    @cached_property
    def thesis_graphs(self) -> Mapping[str, ThesisGraph]:
        """The graphs that are our readings of the thesis's, by name."""
        return {self.grid[instance].name: known for instance, known in self._readings.items()}

    @cached_property
    def _readings(self) -> Mapping[str, ThesisGraph]:
        """The same by instance, since an axis may change the start, the prior or the model."""
        by_place, readings = {}, {}
        for name, instance in self.grid.items():
            if instance.problem.keys() != {*_PLACE, "pod", "motion", "horizon"}:
                continue
            place = json.dumps([instance.problem[key] for key in _PLACE])
            if place not in by_place:
                by_place[place] = identify(self.problem(name))
            if known := by_place[place]:
                readings[name] = known
        return readings

    @property
    def horizon(self) -> int:
        """The grid's nearest horizon to that of the thesis's table."""
        return self.config.nearest_horizon(HORIZON)

    @property
    def cuts_horizon(self) -> int:
        """The horizon at which cuts were counted."""
        return self.config.nearest_horizon(self.config.cuts.horizon)

    @property
    def efforts(self) -> list[str]:
        """The efforts to compare at. Seconds do not repeat, so they count only as a limit."""
        timed = self.config.budget.dfs.time_limit is not None
        return ["seconds"] * timed + ["work", "backtracks"]

    def graph_title(self, name: str) -> str:
        """A graph's name, with its symbol and standing if it is one of the thesis's."""
        known = self.thesis_graphs.get(name)
        return f"{name} ({known.symbol}, {known.standing})" if known else name

    def with_settings(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table indexed by instance, with each row's graph and axes in front."""
        settings = self.instances.loc[table.index, ["name", *self.axes]]
        return pd.concat([settings.reset_index(), table.reset_index(drop=True)], axis=1)

    def _instances(self) -> pd.DataFrame:
        """With the published numbers, which are missing but for the thesis's instances."""
        table = super()._instances().reset_index()
        for field in "symbol", "standing":
            known = {name: getattr(graph, field) for name, graph in self._readings.items()}
            table[field] = table["instance"].map(known).astype(object)
        published = published_table().astype({"symbol": object})
        keys = table[["pod", "rho", "horizon"]].apply(pd.to_numeric, errors="coerce")  # Or labels.
        known_values = keys.join(table["symbol"]).merge(published, how="left")
        return table.join(known_values.drop(columns=[*keys, "symbol"])).set_index("instance")


def read_study(results: ResultsFolder) -> Study:
    """The search study that the workflow stored in `results`.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> study.horizon
        5
    """
    data = results.search if isinstance(results, Results) else load_search(results)
    return Study(search_config(results), data, results)


def by_value_as_published(first: Runs, second: Runs, effort: str) -> pd.DataFrame:
    """The duel at equal effort, in which backtracks stop at the most in the thesis's table."""
    return by_value(first, second, effort, most=MOST_BACKTRACKS if effort == "backtracks" else None)


def by_cuts(study: Study, first: str, second: str) -> pd.DataFrame:
    """The children that each of two bounds would cut alone, in one search that uses both."""
    cuts, grid = study.data.cuts, study.instances
    counted = grid.index[grid["horizon"] == study.cuts_horizon]
    totals = (
        cuts[cuts["bound"] == bound].groupby("instance")["cuts"].sum().reindex(counted)
        for bound in (first, second)
    )
    duel = paired(*totals)
    return judged(duel, duel["first"] - duel["second"], 0)
