"""The table that papers print: instances down, solvers across."""

from typing import Any

import pandas as pd

from ...experiment import Table
from ..search import axis_symbol
from ._comparison import TIE, Comparison

_MEASURES = {"value": "value", "upper_bound": "bound", "seconds": "seconds"}
_FORMATS = {"value": "{:.4f}", "bound": "{:.4f}", "seconds": "{:,.2f}"}


def instance_table(study: Comparison) -> Table:
    """Each solver's value, upper bound and time on each instance, at its own budget.

    Bold marks the best value, the least bound and the quickest proof. A solver with several seeds
    is shown by its run of the median value. A refusal or a crash leaves its cells empty.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> table = compare.instance_table(compare.read_comparison(Results("results")))
        >>> table.frame["sweep"].columns.tolist(), table.bold["sweep", "value"].tolist()
        (['value', 'bound', 'seconds'], [True, True, True])
    """
    grid = study.instances
    varying = [axis for axis in study.axes if grid[f"{axis}_label"].nunique() > 1]
    names = {("", "instance"): grid["name"]}
    names |= {("", axis_symbol(axis)): grid[f"{axis}_label"] for axis in varying}

    def across(column: str) -> pd.DataFrame:
        cells = {name: runs.table[column] for name, runs in study.solvers.items()}
        return pd.DataFrame(cells, grid.index)

    shown = {title: across(column).astype(float) for column, title in _MEASURES.items()}
    proof_times = shown["seconds"].where(across("status") == "optimal")
    bold = {
        "value": shown["value"].ge(shown["value"].max(axis=1) - TIE, axis=0),
        "bound": shown["bound"].le(shown["bound"].min(axis=1) + TIE, axis=0),
        "seconds": proof_times.eq(proof_times.min(axis=1), axis=0),
    }
    columns: list[Any] = [(name, title) for name in study.solvers for title in shown]
    return Table(
        pd.DataFrame(names | {(name, title): shown[title][name] for name, title in columns}),
        {(name, title): _FORMATS[title] for name, title in columns},
        pd.DataFrame({(name, title): bold[title][name] for name, title in columns}),
    )
