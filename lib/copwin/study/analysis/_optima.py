"""Every solver against the optimum, or against the best plan known where none is proved."""

import pandas as pd

from .._tables import Formats
from ._published import BOUNDS, RECOVERED
from ._study import TIE, Runs, Study
from ._table import VALUE, Columns, Table, instance_table, table_rows


def shortfall(study: Study, runs: Runs) -> pd.Series:
    """`1 - value / best` on each instance: 0 if they tie, and missing if the run crashed."""
    best = study.instances["best"]
    missed = best - runs.table["value"]
    return (missed / best).mask(missed <= TIE, 0.0)


def solver_table(study: Study) -> Table:
    """A row for each solver. One that crashed has no averages, as they would flatter it."""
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


def optima_table(study: Study) -> Table:
    """The instances of Table 4.7 with the optimum, the published values and every solver's."""
    rows = table_rows(study)
    columns: Columns = {("optimum", "best plan"): rows["best"], ("optimum", "gap"): rows["gap"]}
    if rows["dmean_value"].notna().any():
        published = {("published", bound.upper()): rows[f"{bound}_value"] for bound in BOUNDS}
        share = pd.DataFrame(published).max(axis=1) / rows["best"]
        # On the other graphs, the optimum may belong to another instance than the thesis's.
        columns |= published | {("published", "share"): share.where(rows["standing"] == RECOVERED)}
    bold: Columns = {}
    for name, runs in study.solvers.items():
        columns["ours", name] = runs.table["value"].loc[rows.index]
        bold["ours", name] = shortfall(study, runs).loc[rows.index] == 0
    formats: Formats = {
        **dict.fromkeys(columns, VALUE),
        ("optimum", "best plan"): "{:.6f}",
        ("optimum", "gap"): lambda gap: percent(gap) if gap else "proved",
        ("published", "share"): "{:.0%}",
    }
    return instance_table(rows, columns, formats, bold)


def percent(fraction: float) -> str:
    """A fraction as a percentage. A gap above a value of 0 is infinite."""
    return "\N{INFINITY}" if fraction == float("inf") else f"{fraction:,.1%}"
