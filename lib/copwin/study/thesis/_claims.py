"""A verdict on each claim of the thesis's section 4.8, computed from the runs.

Each test sets COPWIN against DMEAN on every instance. The claim is reproduced if COPWIN wins more
often than it loses, and not reproduced if it loses more often. Instances with a crashed run might
have gone either way: if they could change the verdict, it is undecided.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ...experiment import Table
from ..compare import Runs, by_work_per_node, by_work_to_reach, tally
from ._study import Study, by_cuts, by_value_as_published

PRINTED, TIGHT, RIVAL = "copwin", "copwin-tight", "dmean"


class _Test(NamedTuple):
    claim: str
    measure: str
    duel: Callable[[Runs, Runs], pd.DataFrame] | None
    """None for the count of cuts, which has runs of its own."""
    evidence: Callable[[pd.DataFrame], str]
    order: str = "index"


def verdicts(study: Study) -> Table:
    """A row for each test of each claim, for the bound as printed and then for `copwin-tight`.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.verdicts(study).frame.loc[0, ["claim", "measure"]].tolist()
        ['Better values', 'value at equal work']
    """
    rows = []
    for bound in PRINTED, TIGHT:
        for test in _tests(study):
            row = {"claim": test.claim, "bound": bound, "measure": test.measure}
            if outcome := _outcome(study, test, bound):
                rows.append(row | outcome)
            elif bound == PRINTED:
                rows.append(row | {"verdict": "not tested", "evidence": _lack(test)})
    counted = ["wins", "ties", "losses", "crashed"]
    table = pd.DataFrame(rows, columns=[*row, "verdict", *counted, "evidence"])
    table = table.astype(dict.fromkeys(counted, "Int64"))
    return Table(table, bold=table[["verdict"]].notna())


def first_test(study: Study, claim: str) -> dict[str, Any] | None:
    """The verdict, counts and evidence of a claim's first test that repeats; None if untested."""
    tests = (t for t in _tests(study) if t.claim == claim and "seconds" not in t.measure)
    return _outcome(study, next(tests), PRINTED)


def verdict(wins: int, ties: int, losses: int, crashed: int) -> str:
    """The rule at the top of this module. Ties count for neither side."""
    if abs(wins - losses) <= crashed:
        return "undecided"
    return "reproduced" if wins > losses else "not reproduced"


def _tests(study: Study) -> Iterator[_Test]:
    def values(claim: str, order: str) -> Iterator[_Test]:
        for effort in study.efforts:
            duel = partial(by_value_as_published, effort=effort)
            yield _Test(claim, f"value at equal {effort}", duel, _mean_values, order)

    yield from values("Better values", "index")
    yield _Test("More cuts", "children cut", None, _total_cuts)
    for better, value in (False, "the lesser"), (True, "the better"):
        duel = partial(by_work_to_reach, better=better)
        yield _Test("The same value sooner", f"work to reach {value} value", duel, _arrivals)
    yield from values("Still ahead with TD", "td")
    yield _Test("Cheaper per node", "work per node", by_work_per_node, _median_costs)


def _outcome(study: Study, test: _Test, bound: str) -> dict[str, Any] | None:
    duel = _duel(study, test, bound)
    if duel is None:
        return None
    counts, finished = tally(duel), duel[duel["outcome"] != "error"]
    evidence = test.evidence(finished) if len(finished) else None
    return {"verdict": verdict(**counts), **counts, "evidence": evidence}


def _duel(study: Study, test: _Test, bound: str) -> pd.DataFrame | None:
    if test.duel is None:
        counted = {bound, RIVAL} <= set(study.config.cuts.bounds)
        return by_cuts(study, bound, RIVAL) if counted else None
    first, second = study.runs_with(bound, test.order), study.runs_with(RIVAL, test.order)
    return test.duel(first, second) if first and second else None


def _lack(test: _Test) -> str:
    if test.duel is None:
        return f"needs {PRINTED} and {RIVAL} in cuts.bounds"
    suffix = "" if test.order == "index" else f"+{test.order}"
    return f"needs the solvers {PRINTED}{suffix} and {RIVAL}{suffix}"


def _mean_values(duel: pd.DataFrame) -> str:
    return f"mean {duel['first'].mean():.3f} against {duel['second'].mean():.3f}"


def _total_cuts(duel: pd.DataFrame) -> str:
    return f"in all {duel['first'].sum():,.0f} against {duel['second'].sum():,.0f}"


def _median_costs(duel: pd.DataFrame) -> str:
    return f"median {duel['first'].median():,.0f} against {duel['second'].median():,.0f}"


def _arrivals(duel: pd.DataFrame) -> str:
    missed = (duel[["first", "second"]] == float("inf")).sum()
    if missed.any():
        return f"never reached on {missed['first']:,} against {missed['second']:,}"
    return _median_costs(duel)
