"""Every solver against the optimum, or against the best plan known where none is proved."""

from collections import defaultdict

import pandas as pd

from ...experiment import Table
from ..search import Solver
from ._comparison import TIE, Comparison, Runs

_LIMITS = {"time_limit": "{:g} s", "work_limit": "{:.3g} work"}
_LIMITS |= {"node_limit": "{:,} nodes", "backtrack_limit": "{:,} backtracks"}


def shortfall(study: Comparison, runs: Runs) -> pd.Series:
    """`1 - value / best` on each instance: 0 if they tie, and missing if the run crashed."""
    best = study.instances["best"].loc[runs.table.index]
    missed = best - runs.table["value"]
    return (missed / best).mask(missed <= TIE, 0.0)


def solver_table(study: Comparison) -> Table:
    """A row for each solver. One that crashed has no averages, as they would flatter it.

    One with several seeds is shown by its median run on each instance.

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
    return Table(pd.DataFrame(rows), {**formats, **efforts}, headings={"runs": "instances"})


def _budget_text(study: Comparison, solver: Solver) -> str:
    limits = study.config.budget_of(solver).model_dump(exclude_none=True)
    return ", ".join(_LIMITS[key].format(limits[key]) for key in _LIMITS if key in limits)


def budgets_text(study: Comparison) -> str:
    """Each budget with the solvers that have it, for a caption."""
    solvers = defaultdict(list)
    for solver in study.config.solvers:
        solvers[_budget_text(study, solver) or "no limit"].append(solver.name)
    return "; ".join(f"{budget} for {', '.join(names)}" for budget, names in solvers.items())


def summary_table(study: Comparison) -> Table:
    """A row for each solver, over all its seeds. A run that crashed counts as finding nothing.

    The columns `mean gap` and `worst gap` hold shortfalls, and are printed under that word.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.summary_table(study).frame.set_index("solver")["proved"].max().item()
        3
    """
    rows = []
    for solver in study.config.solvers:
        seeds = study.by_seed[solver.name]
        runs = pd.concat(each.table for each in seeds)
        short = pd.concat([shortfall(study, each).fillna(1.0) for each in seeds], axis=1)
        rows.append(
            {
                "solver": solver.name,
                "budget": _budget_text(study, solver),
                "runs": len(runs),
                "refused": (len(study.instances) - len(short)) * len(seeds),
                "crashed": (runs["status"] == "error").sum(),
                "false bounds": (runs["claimed_bound"].notna() & runs["error"].notna()).sum(),
                "proved": (runs["status"] == "optimal").sum(),
                "best value": (short == 0).sum().sum(),
                "mean value": runs["value"].fillna(0.0).mean(),
                "mean gap": short.mean().mean(),
                "s.d. over seeds": short.mean().std(),
                "worst gap": short.max().max(),
                "mean seconds": runs["seconds"].mean(),
            }
        )
    frame = pd.DataFrame(rows)
    idle = [
        c for c in ("refused", "crashed", "false bounds", "s.d. over seeds") if not frame[c].any()
    ]
    formats = dict.fromkeys(["mean gap", "s.d. over seeds", "worst gap"], "{:.2%}")
    formats |= {"mean value": "{:.4f}", "mean seconds": "{:,.2f}"}
    headings = {"mean gap": "mean shortfall", "worst gap": "worst shortfall"}
    return Table(frame.drop(columns=idle), formats, headings=headings)


def percent(fraction: float) -> str:
    """A fraction as a percentage. A gap above a value of 0 is infinite."""
    return "\N{INFINITY}" if fraction == float("inf") else f"{fraction:,.1%}"
