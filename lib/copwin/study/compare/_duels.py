"""Two solvers compared on each instance that both were given.

A duel is a frame indexed by instance. `first` and `second` hold the two measurements, and `outcome`
is "win", "tie" or "loss" for the first solver, or "error" if either run crashed.

A run's trace gives its incumbent at any effort up to what it spent, and at any effort at all if it
finished. So two runs can be compared at the least effort that an unfinished one spent.
"""

import numpy as np
import pandas as pd

from ._comparison import TIE, Runs

WORK_FACTOR = 2
"""Work follows time only to within this factor, so amounts of work that are closer tie."""


def by_value(first: Runs, second: Runs, effort: str, *, most: float | None = None) -> pd.DataFrame:
    """The incumbents at equal effort, which is no more than `most`."""
    spent = paired(*(runs.table[effort].mask(runs.proved, np.inf) for runs in (first, second)))
    budget = spent.min(axis=1).clip(upper=most)
    duel = paired(first.value_within(effort, budget), second.value_within(effort, budget))
    return judged(duel, duel["first"] - duel["second"], TIE)


def by_work_to_reach(first: Runs, second: Runs, *, better: bool) -> pd.DataFrame:
    """The work to reach the lesser of the two values at equal work, or else the `better` one.

    A run that never gets there needs infinite work. Where the value is 0, neither needs any.
    """
    values = by_value(first, second, "work")[["first", "second"]]
    target = (values.max if better else values.min)(axis=1, skipna=False) - TIE
    needs = (runs.first_reaching(target)["work"].fillna(np.inf) for runs in (first, second))
    return _judged_by_work(
        paired(*(work.mask(target <= 0, 0).mask(target.isna()) for work in needs))
    )


def by_work_per_node(first: Runs, second: Runs) -> pd.DataFrame:
    """All of a run's work, the building of its tables included, over its nodes."""
    costs = (runs.table["work"] / runs.table["nodes"].clip(lower=1) for runs in (first, second))
    return _judged_by_work(paired(*costs))


def tally(duel: pd.DataFrame) -> dict[str, int]:
    """The first solver's wins, ties and losses, and the instances with a crashed run."""
    outcomes = {"wins": "win", "ties": "tie", "losses": "loss", "crashed": "error"}
    return {key: int((duel["outcome"] == outcome).sum()) for key, outcome in outcomes.items()}


def paired(first: pd.Series, second: pd.Series) -> pd.DataFrame:
    """Two measurements, on the instances that have both."""
    return pd.concat({"first": first, "second": second}, axis=1, join="inner").astype(float)


def judged(duel: pd.DataFrame, lead: pd.Series, tie: float) -> pd.DataFrame:
    """Paired measurements with their outcomes. A `lead` of no more than `tie` is a tie."""
    cases = [lead > tie, lead < -tie, lead.notna()]
    return duel.assign(lead=lead, outcome=np.select(cases, ["win", "loss", "tie"], "error"))


def _judged_by_work(duel: pd.DataFrame) -> pd.DataFrame:
    doublings = np.log2(duel.clip(lower=1))
    return judged(duel, doublings["second"] - doublings["first"], np.log2(WORK_FACTOR))
