"""Two solvers compared on each instance that both were given.

A duel is a frame indexed by instance. `first` and `second` hold the two measurements, and `outcome`
is "win", "tie" or "loss" for the first solver, or "error" if either run crashed.

A run's trace gives its incumbent at any effort up to what it spent, and at any effort at all if it
finished. So two runs can be compared at the least effort that an unfinished one spent.
"""

import numpy as np
import pandas as pd

from ._published import MOST_BACKTRACKS
from ._study import TIE, Runs, Study

WORK_FACTOR = 2
"""Work follows time only to within this factor, so amounts of work that are closer tie."""


def efforts(study: Study) -> list[str]:
    """The efforts to compare at. Seconds do not repeat, so they count only if they are a limit."""
    timed = study.config.budget.dfs.time_limit is not None
    return ["seconds"] * timed + ["work", "backtracks"]


def by_value(first: Runs, second: Runs, effort: str) -> pd.DataFrame:
    """The incumbents at equal effort. Backtracks stop at the most in the thesis's table."""
    spent = _paired(*(runs.table[effort].mask(runs.proved, np.inf) for runs in (first, second)))
    budget = spent.min(axis=1).clip(upper=MOST_BACKTRACKS if effort == "backtracks" else None)
    duel = _paired(first.value_within(effort, budget), second.value_within(effort, budget))
    return _judged(duel, duel["first"] - duel["second"], TIE)


def by_work_to_reach(first: Runs, second: Runs, *, better: bool) -> pd.DataFrame:
    """The work to reach the lesser of the two values at equal work, or else the `better` one.

    A run that never gets there needs infinite work. Where the value is 0, neither needs any.
    """
    values = by_value(first, second, "work")[["first", "second"]]
    target = (values.max if better else values.min)(axis=1, skipna=False) - TIE
    needs = (runs.first_reaching(target)["work"].fillna(np.inf) for runs in (first, second))
    return _judged_by_work(
        _paired(*(work.mask(target <= 0, 0).mask(target.isna()) for work in needs))
    )


def by_work_per_node(first: Runs, second: Runs) -> pd.DataFrame:
    """All of a run's work, the building of its tables included, over its nodes."""
    costs = (runs.table["work"] / runs.table["nodes"].clip(lower=1) for runs in (first, second))
    return _judged_by_work(_paired(*costs))


def by_cuts(study: Study, first: str, second: str) -> pd.DataFrame:
    """The children that each of two bounds would cut alone, in one search that uses both."""
    cuts, grid = study.data.cuts, study.instances
    counted = grid.index[grid["horizon"] == cuts_horizon(study)]
    totals = (
        cuts[cuts["bound"] == bound].groupby("instance")["cuts"].sum().reindex(counted)
        for bound in (first, second)
    )
    duel = _paired(*totals)
    return _judged(duel, duel["first"] - duel["second"], 0)


def cuts_horizon(study: Study) -> int:
    """The horizon at which cuts were counted."""
    return study.config.nearest_horizon(study.config.cuts.horizon)


def tally(duel: pd.DataFrame) -> dict[str, int]:
    """The first solver's wins, ties and losses, and the instances with a crashed run."""
    outcomes = {"wins": "win", "ties": "tie", "losses": "loss", "crashed": "error"}
    return {key: int((duel["outcome"] == outcome).sum()) for key, outcome in outcomes.items()}


def _paired(first: pd.Series, second: pd.Series) -> pd.DataFrame:
    return pd.concat({"first": first, "second": second}, axis=1, join="inner").astype(float)


def _judged(duel: pd.DataFrame, lead: pd.Series, tie: float) -> pd.DataFrame:
    cases = [lead > tie, lead < -tie, lead.notna()]
    return duel.assign(lead=lead, outcome=np.select(cases, ["win", "loss", "tie"], "error"))


def _judged_by_work(duel: pd.DataFrame) -> pd.DataFrame:
    doublings = np.log2(duel.clip(lower=1))
    return _judged(duel, doublings["second"] - doublings["first"], np.log2(WORK_FACTOR))
