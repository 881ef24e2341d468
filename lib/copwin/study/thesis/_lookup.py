"""Every instance with its best plan, to be looked up."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from ...experiment import Table
from ..compare import TIE, Comparison, percent
from ..search import axis_symbol

_DIGITS = 6


def lookup_table(study: Comparison) -> Table:
    """A row for each instance: its best value, the least upper bound, and the plan of that value.

    Args:
        study: What `read_study` returns.

    Example:
        >>> import copwin
        >>> from copwin.study import thesis
        >>> study = thesis.read_study(copwin.load_results("results"))
        >>> thesis.lookup_table(study).frame["status"].unique().tolist()
        ['proved']
    """
    grid, runs = study.instances, study.data.runs.dropna(subset="value")
    ranked = runs.assign(is_proof=runs["status"] == "optimal").sort_values(
        ["value", "is_proof"], ascending=False, kind="stable"
    )
    best = ranked.drop_duplicates("instance").set_index("instance")
    plans = pd.Series([_plan(run) for run in best.to_dict("records")], best.index, dtype=object)
    outcome = {
        "status": np.select([grid["proved"], grid["best"].notna()], ["proved", "open"], "no plan"),
        "best value": grid["best"],
        "upper bound": grid["bound"],
        "gap": grid["gap"],
        "found by": _finders(study),
        "start: plan": plans,
        "file": grid.index.str.rpartition("/").get_level_values(-1),
    }
    axes = {
        f"axis {axis}" if axis in outcome else axis_symbol(axis): grid[f"{axis}_label"]
        for axis in study.axes
    }
    crashes = {"crashed": grid["crashed"]} if grid["crashed"].notna().any() else {}
    frame = pd.DataFrame({"graph": grid["name"]} | axes | outcome | crashes, index=grid.index)
    value = f"{{:.{_DIGITS}f}}"
    return Table(frame, {"best value": value, "upper bound": value, "gap": _gap})


def _finders(study: Comparison) -> pd.Series:
    """The solvers that reached each instance's best value."""
    runs = study.data.runs
    best = runs[runs["value"] >= runs.groupby("instance")["value"].transform("max") - TIE]
    names = {name: [*dict.fromkeys(found)] for name, found in best.groupby("instance")["solver"]}
    every = len(study.solvers)
    texts = ["all" if len(each) == every > 1 else ", ".join(each) for each in names.values()]
    return pd.Series(texts, list(names), dtype=object)


def _gap(fraction: float) -> str:
    """Rounded up, since it is a bound, and so that an open instance never shows 0."""
    return percent(ceil(1000 * fraction) / 1000 if np.isfinite(fraction) else fraction)


def _plan(run: dict[Any, Any]) -> str:
    """Each searcher's start and searches. A dash is a step spent under way."""
    return "; ".join(
        f"{start}: " + ", ".join("\N{EN DASH}" if place is None else str(place) for place in path)
        for start, path in zip(run["starts"], run["paths"], strict=True)
    )
