"""The search study's runs as tables."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...experiment import Record, ResultsFolder, to_csv, write_text
from ._columns import CUT_COLUMNS, EFFORT, RUN_COLUMNS, TRACE_COLUMNS

if TYPE_CHECKING:  # These load all of the problem's code, which a check of bounds does not need.
    from ._config import SearchConfig
    from ._instances import Instance

CLAIM_TOLERANCE = 1e-6
"""How far a claimed bound may lie below a value, since programs print few digits."""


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
    """A row for each instance, solver and seed. A run that crashed has the status `error`."""
    unbounded: pd.DataFrame
    """The same for the bound `none`, on a few horizons."""
    traces: pd.DataFrame
    """A row for each improvement in `runs` and `unbounded`, in order."""
    cuts: pd.DataFrame
    """A row for each instance at one horizon, each bound and each depth."""


def search_config(results: ResultsFolder) -> SearchConfig:
    """The section of the config that made the results."""
    from ..._files import validated
    from ._config import SearchConfig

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
    from ._instances import stored_instances

    config = search_config(results)
    grid = stored_instances(config, results)
    position = {instance.id: index for index, instance in enumerate(grid)}
    each_run = [(solver.name, seed) for solver in config.solvers for seed in solver.seeds]
    turn = {run: index for index, run in enumerate(each_run)}

    def place(record: Record) -> tuple[int, int]:
        instance, *run = _names(record).values()
        return position[instance], turn.get(tuple(run), len(turn))

    return tabulate(sorted(results.records("search"), key=place), grid)


def tabulate(records: Sequence[Record], grid: Sequence[Instance]) -> SearchResults:
    """The tables of the given runs, on these instances."""
    identities = pd.DataFrame([_identity(instance) for instance in grid])
    identities = identities.astype({c: "float64" for c in identities if identities[c].isna().all()})

    def identified(rows: Iterable[dict[str, Any]], columns: dict[str, str]) -> pd.DataFrame:
        table = _frame(rows, {"instance": "str"} | columns)
        return table.merge(identities, on="instance", how="left")[[*identities, *columns]]

    runs, unbounded, cuts = (
        [record for record in records if record.labels["table"] == table]
        for table in ("runs", "unbounded", "cuts")
    )
    # A config may list `none` among its solvers too.
    traced = {tuple(_names(r).values()): r for r in runs + unbounded if r.result}
    trace_rows = (
        _names(record) | dict(zip(["value", *EFFORT], incumbent, strict=True))
        for record in traced.values()
        for incumbent in record.result.get("trace", ())
    )
    cut_rows = (
        {"instance": record.labels["instance"], "bound": bound, "depth": depth, "cuts": count}
        for record in cuts
        if record.result
        for bound, counts in record.result.get("cuts", {}).items()
        for depth, count in enumerate(counts, start=1)
    )
    table = identified(map(_row, runs), RUN_COLUMNS)
    false_claims = disproofs(table, "claimed_bound", CLAIM_TOLERANCE)
    table.loc[false_claims.index, "error"] = false_claims
    return SearchResults(
        runs=table,
        unbounded=identified(map(_row, unbounded), RUN_COLUMNS),
        traces=_frame(trace_rows, TRACE_COLUMNS),
        cuts=identified(cut_rows, CUT_COLUMNS),
    )


def write_tables(results: ResultsFolder) -> None:
    """Write each table as a CSV file at the top of the results folder."""
    for name, table in vars(load_search(results)).items():
        for column in {"path", "starts", "paths", "detection_by_mode"} & set(table):
            table = table.assign(**{column: table[column].map(_as_text, na_action="ignore")})
        write_text(results.folder / f"{name}.csv", to_csv(table))


def outcomes(records: Iterable[Record]) -> pd.DataFrame:
    """A row for each of these runs, without the columns that describe its instance."""
    return _frame(map(_row, records), {"instance": "str"} | RUN_COLUMNS)


def disproofs(runs: pd.DataFrame, bound: str, tolerance: float) -> pd.Series:
    """For each row whose `bound` lies below some plan's value, a line that says so."""
    ranked = runs.sort_values("value", ascending=False, kind="stable")
    best = ranked.drop_duplicates("instance").set_index("instance")
    value, finder = (runs["instance"].map(best[column]) for column in ("value", "solver"))
    lines = {
        row: f"{finder[row]} has a plan worth {value[row]:.10f}, above the "
        f"{bound.replace('_', ' ')} {runs[bound][row]:.10f} of {runs['solver'][row]}"
        for row in runs.index[runs[bound] < value - tolerance * value.clip(lower=1)]
    }
    return pd.Series(lines, dtype=object)


def _identity(instance: Instance) -> dict[str, Any]:
    graph = _as_text(instance.problem["graph"])
    return {"instance": instance.id, "name": instance.name, "graph": graph, **instance.cells}


def _names(record: Record) -> dict[str, Any]:
    labels = record.labels
    return {"instance": labels["instance"], "solver": labels["solver"]} | {
        "seed": record.settings.get("seed", 0)
    }


def _row(record: Record) -> dict[str, Any]:
    error = (record.error or "").strip().rpartition("\n")[2]
    outcome = dict(record.result or {"status": "error", "error": error})
    if "path" in outcome and "paths" not in outcome:  # Older records know only a lone searcher.
        outcome |= {"starts": [outcome["start"]], "paths": [outcome["path"]]}
        outcome["detection"] = outcome["value"]
    return (
        _names(record) | record.settings["limits"] | outcome | {"path": outcome.get("path") or None}
    )


def _frame(rows: Iterable[dict[str, Any]], columns: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(columns), dtype=object).astype(columns)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
