"""What the tables with a row for each instance share."""

import pandas as pd

from ...experiment import Formats, Table
from ..compare import Runs
from ..search import axis_symbol
from ._study import Study

VALUE = "{:.3f}"
COUNT = "{:,.0f}"
Columns = dict[tuple[str, str], pd.Series]


def table_rows(study: Study) -> pd.DataFrame:
    """The instances of Table 4.7: one horizon, less the unpublished pods between the extremes."""
    grid = study.instances[study.instances["horizon"] == study.horizon]
    pods = grid.groupby("name")["pod"]
    inner = grid["pod"].between(pods.transform("min"), pods.transform("max"), inclusive="neither")
    return grid[~inner | grid["dmean_value"].notna()]


def with_crashes_of(rows: pd.DataFrame, searches: dict[str, Runs]) -> pd.DataFrame:
    """The instances in `rows`, with `crashed` naming only the given searches."""
    crashed = [
        ", ".join(name for name, runs in searches.items() if runs.crashed.get(file)) or None
        for file in rows.index
    ]
    return rows.assign(crashed=pd.Series(crashed, rows.index, dtype=object))


def instance_table(
    rows: pd.DataFrame,
    columns: Columns,
    formats: Formats,
    bold: Columns | None = None,
) -> Table:
    """`columns` for the instances in `rows`, after their names and before their crashes."""
    names: Columns = {("", "graph"): rows["name"]}
    if rows["symbol"].notna().any():
        names["", "thesis"] = rows["symbol"].str.cat(rows["standing"], sep=", ")
    names |= {("", "T"): rows["horizon"], ("", "pod"): rows["pod_label"]}
    names["", "rho"] = rows["rho_label"]
    for column in rows.columns[rows.columns.str.endswith("_label")]:
        if (axis := column.removesuffix("_label")) not in ("horizon", "pod", "rho"):
            names["", axis_symbol(axis)] = rows[column]
    crashes = {("", "crashed"): rows["crashed"]} if rows["crashed"].notna().any() else {}
    frame = pd.DataFrame(names | columns | crashes, index=rows.index)
    return Table(frame, formats, pd.DataFrame(bold) if bold else None)
