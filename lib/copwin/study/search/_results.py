"""The search study's runs as tables."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import nan
from typing import Any

import pandas as pd

from ..._errors import InputError
from ..._files import validated
from ...experiment import Record, ResultsFolder, to_csv, write_text
from ._config import SearchConfig
from ._instances import Instance, instances

EFFORT = {"nodes": "Int64", "backtracks": "Int64", "work": "Int64", "seconds": "float64"}
RUN_COLUMNS = (
    {"solver": "str", "value": "float64", "upper_bound": "float64", "status": "str"}
    | EFFORT
    | {"start": "object", "path": "object", "stopped_by": "object"}
    | {"work_limit": "Int64", "time_limit": "float64", "node_limit": "Int64"}
    | {"backtrack_limit": "Int64", "memory_limit": "float64", "error": "object"}
)
TRACE_COLUMNS = {"instance": "str", "solver": "str", "value": "float64"} | EFFORT
CUT_COLUMNS = {"bound": "str", "depth": "int64", "cuts": "int64"}

TOLERANCE = 1e-9
"""How far rounding may put one run's value above another's bound."""


@dataclass(frozen=True)
class SearchResults:
    """The tables of the search study. results/README.md describes their columns.

    Example:
        >>> from copwin.study import Results, search
        >>> data = search.load_search(Results("results"))
        >>> data.traces.columns[:3].tolist()
        ['instance', 'solver', 'value']
    """

    runs: pd.DataFrame
    """A row for each instance and solver. A run that crashed has the status `error`."""
    unbounded: pd.DataFrame
    """The same for the bound `none`, on a few horizons."""
    traces: pd.DataFrame
    """A row for each improvement in `runs` and `unbounded`, in order."""
    cuts: pd.DataFrame
    """A row for each instance at one horizon, each bound and each depth."""


def search_config(results: ResultsFolder) -> SearchConfig:
    """The section of the config that made the results."""
    return validated(SearchConfig, results.provenance["config"]["search"])


def load_search(results: ResultsFolder) -> SearchResults:
    """The search study's tables, with rows in the config's order.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results, search
        >>> data = search.load_search(Results("results"))
        >>> data.runs.loc[0, ["name", "solver", "status"]].tolist()
        ['Harbour patrol', 'copwin', 'optimal']
    """
    grid = instances(search_config(results))
    position = {instance.id: index for index, instance in enumerate(grid)}
    records = sorted(results.records("search"), key=lambda r: position[r.labels["instance"]])
    return tabulate(records, grid)


def tabulate(records: Sequence[Record], grid: Sequence[Instance]) -> SearchResults:
    """The tables of the given runs, on these instances."""
    identities = pd.DataFrame([_identity(instance) for instance in grid])

    def identified(rows: Iterable[dict[str, Any]], columns: dict[str, str]) -> pd.DataFrame:
        table = _frame(rows, {"instance": "str"} | columns)
        return table.merge(identities, on="instance", how="left")[[*identities, *columns]]

    runs, unbounded, cuts = (
        [record for record in records if record.labels["table"] == table]
        for table in ("runs", "unbounded", "cuts")
    )
    # A config may list `none` among its solvers too.
    traced = {(r.labels["instance"], r.labels["solver"]): r for r in runs + unbounded if r.result}
    trace_rows = (
        dict(zip(TRACE_COLUMNS, (*run, *incumbent), strict=True))
        for run, record in traced.items()
        for incumbent in record.result["trace"]
    )
    cut_rows = (
        {"instance": record.labels["instance"], "bound": bound, "depth": depth, "cuts": count}
        for record in cuts
        if record.result
        for bound, counts in record.result["cuts"].items()
        for depth, count in enumerate(counts, start=1)
    )
    return SearchResults(
        runs=identified(map(_row, runs), RUN_COLUMNS),
        unbounded=identified(map(_row, unbounded), RUN_COLUMNS),
        traces=_frame(trace_rows, TRACE_COLUMNS),
        cuts=identified(cut_rows, CUT_COLUMNS),
    )


def write_tables(results: ResultsFolder) -> None:
    """Write each table as a CSV file at the top of the results folder."""
    for name, table in vars(load_search(results)).items():
        if "path" in table:
            table = table.assign(path=table["path"].map(_as_text, na_action="ignore"))
        write_text(results.folder / f"{name}.csv", to_csv(table))


def refuse_contradictions(results: ResultsFolder) -> None:
    """Raise an error if a run's value exceeds an upper bound given for the same instance."""
    rows = (_row(record) for record in results.records("search") if record.result)
    lines = []
    for instance, runs in _frame(rows, {"instance": "str"} | RUN_COLUMNS).groupby("instance"):
        best = runs.iloc[runs["value"].argmax()]
        lines += [
            f"{instance}: {best.solver} has a plan worth {best.value:.10f}, "
            f"above the upper bound {run.upper_bound:.10f} of {run.solver}"
            for run in runs[runs["upper_bound"] < best.value - TOLERANCE].itertuples()
        ]
    if lines:
        raise InputError(
            f"Upper bounds that are wrong: {len(lines)}. If a bound is your own, test it with "
            "copwin.search.check_bound; otherwise this is a fault in copwin.\n"
            + "\n".join(lines[:10])
        )


def _identity(instance: Instance) -> dict[str, Any]:
    graph = _as_text(instance.problem["graph"])
    numbers = {axis: nan if value is None else value for axis, value in instance.numbers.items()}
    return {"instance": instance.id, "name": instance.name, "graph": graph, **numbers}


def _row(record: Record) -> dict[str, Any]:
    error = (record.error or "").strip().rpartition("\n")[2]
    outcome = record.result or {"status": "error", "error": error}
    return {**record.labels, **record.settings["limits"], **outcome}


def _frame(rows: Iterable[dict[str, Any]], columns: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(columns), dtype=object).astype(columns)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
