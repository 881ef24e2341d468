"""Bounds that another run's plan disproves: ours are faults, and others' are false claims."""

import pandas as pd

from ..._errors import InputError
from ...experiment import ResultsFolder
from ._results import CLAIM_TOLERANCE, disproofs, outcomes

TOLERANCE = 1e-9
"""How far rounding may put one run's value above another's bound."""


def refuse_contradictions(results: ResultsFolder) -> None:
    """Raise an error if a run's value exceeds an upper bound given for the same instance."""
    runs = outcomes(results.records("search"))
    if len(wrong := disproofs(runs, "upper_bound", TOLERANCE)):
        raise InputError(
            f"Upper bounds that are wrong: {len(wrong)}. If a bound is your own, test it with "
            f"copwin.search.check_bound; otherwise this is a fault in copwin.\n{_some(runs, wrong)}"
        )


def refuse_false_claims(results: ResultsFolder) -> None:
    """The same for the bounds that functions and programs claim, on which nothing else rests."""
    runs = outcomes(results.records("search"))
    if len(wrong := disproofs(runs, "claimed_bound", CLAIM_TOLERANCE)):
        raise InputError(
            f"Claimed bounds that are wrong: {len(wrong)}. The column `error` of runs.csv has "
            f"them all, and {results.report_file} is complete.\n{_some(runs, wrong)}"
        )


def _some(runs: pd.DataFrame, wrong: pd.Series) -> str:
    return "\n".join((runs["instance"].loc[wrong.index] + ": " + wrong).head(10))
