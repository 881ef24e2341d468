"""Every solver against the optimum, or against the best plan known where none is proved."""

import pandas as pd

from ...experiment import Table
from ._comparison import TIE, Comparison, Runs


def shortfall(study: Comparison, runs: Runs) -> pd.Series:
    """`1 - value / best` on each instance: 0 if they tie, and missing if the run crashed."""
    best = study.instances["best"]
    missed = best - runs.table["value"]
    return (missed / best).mask(missed <= TIE, 0.0)


def solver_table(study: Comparison) -> Table:
    """A row for each solver. One that crashed has no averages, as they would flatter it.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.solver_table(study).frame.set_index("solver")["proved"].to_dict()
        {'copwin': 3, 'dmean': 3, 'dmean+td': 3, 'sweep': 3, 'reach': 3}
    """
    rows = []
    for name, runs in study.solvers.items():
        short = shortfall(study, runs)
        gap = (runs.table["upper_bound"] / runs.table["value"] - 1).mask(runs.proved, 0.0)
        pace = runs.table["seconds"] / runs.table["nodes"].clip(lower=1)
        rows.append(
            {
                "solver": name,
                "runs": len(runs.table),
                "crashed": runs.crashed.sum(),
                "proved": runs.proved.sum(),
                "of them 0": (runs.proved & (runs.table["value"] == 0)).sum(),
                "best value": (short == 0).sum(),
                "mean shortfall": short.mean(skipna=False),
                "worst shortfall": short.max(skipna=False),
                "worst certified gap": gap.max(skipna=False),
                "total work": runs.table["work"].sum(skipna=False),
                "seconds": runs.table["seconds"].sum(skipna=False),
                "seconds per node": pace.median(skipna=False),
            }
        )
    formats = dict.fromkeys(["mean shortfall", "worst shortfall", "worst certified gap"], percent)
    efforts = {"total work": "{:.2e}", "seconds": "{:,.1f}", "seconds per node": "{:.1e}"}
    return Table(pd.DataFrame(rows), {**formats, **efforts})


def percent(fraction: float) -> str:
    """A fraction as a percentage. A gap above a value of 0 is infinite."""
    return "\N{INFINITY}" if fraction == float("inf") else f"{fraction:,.1%}"
