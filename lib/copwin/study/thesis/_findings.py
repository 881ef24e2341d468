"""What the runs say of the thesis and of the optima, in sentences for the report's first screen.

Every number and every conclusion is computed. What a grid cannot show is left unsaid.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...experiment import Finding
from ..compare import percent, shortfall, tally
from ._claims import PRINTED, RIVAL, first_test, verdict
from ._evidence import plan_behind_dmean
from ._published import HORIZON, ROUNDING
from ._study import UNBOUNDED, Study, by_value_as_published

_OUTCOMES = {
    "reproduced": "So it does here",
    "not reproduced": "Here it does not",
    "undecided": "These runs leave that undecided",
}
_LIMITS = {
    "work_limit": "{:,.0f} units of work",
    "time_limit": "{:g} s",
    "node_limit": "{:,.0f} nodes",
    "backtrack_limit": "{:,.0f} backtracks",
}
_ALIKE = 1.25
"""Counts of backtracks within this factor are taken to come from the same search."""


def findings(study: Study) -> list[Finding]:
    """Whether COPWIN beats DMEAN, why, and why the thesis saw what it did.

    Args:
        study: What `read_study` returns.

    Example:
        >>> import copwin
        >>> from copwin.study import thesis
        >>> study = thesis.read_study(copwin.load_results("results"))
        >>> thesis.findings(study)[0].evidence
        ['thesis-verdicts', 'thesis-values']
    """
    if not (values := first_test(study, "Better values")):
        return []
    found = [_values(values, first_test(study, "Still ahead with TD"))]
    costs, cuts = first_test(study, "Cheaper per node"), first_test(study, "More cuts")
    if costs and cuts and "undecided" not in (costs["verdict"], cuts["verdict"]):
        found.append(_causes(costs, cuts))
    if values["verdict"] == "not reproduced":
        found.append(_disagreement(study))
    return found


def optima_findings(study: Study) -> list[Finding]:
    """How many optima are proved, on what budget, and how near the solvers come to them.

    Args:
        study: What `read_study` returns.

    Example:
        >>> import copwin
        >>> from copwin.study import thesis
        >>> study = thesis.read_study(copwin.load_results("results"))
        >>> thesis.optima_findings(study)[0].text.partition(".")[0]
        'The optimum is proved on 3 of 3 instances'
    """
    grid = study.instances
    proved = grid[grid["proved"]]
    text = f"The optimum is proved on {len(proved):,} of {len(grid):,} instances"
    if trivial := (proved["best"] == 0).sum():
        text += f" (on {trivial:,} it is 0: the target is out of reach)"
    gaps = grid.loc[~grid["proved"], "gap"]
    if len(gaps) and np.isfinite(gaps).all():
        worst = np.ceil(1000 * gaps.max()) / 10
        text += f". On the rest it is at most {worst:,.1f}% above the best plan"
    means = {
        name: shortfall(study, runs).reindex(grid.index).mean(skipna=False)
        for name, runs in study.solvers.items()
    }
    short = pd.Series(means).dropna().sort_values(kind="stable")
    if short.map(percent).nunique() > 1:
        ends = (f"{percent(short.iloc[end])} for {short.index[end]}" for end in (0, -1))
        who = (
            "the solvers"
            if len(short) == len(means)
            else "the solvers with a plan for every instance"
        )
        text += f". Each on its own budget, {who} fall short of the best plan by a mean of "
        text += " to ".join(ends)
    found = [Finding(f"{text}.", ["optima-instances", "optima-solvers"])]
    return [*found, _budget(study)] if len(proved) else found


def _score(counts: Mapping[Any, Any]) -> str:
    text = "wins {wins:,}, ties {ties:,} and loses {losses:,}".format(**counts)
    return f"{text} ({counts['crashed']:,} crashed)" if counts["crashed"] else text


def _values(plain: Mapping[str, Any], with_td: Mapping[str, Any] | None) -> Finding:
    text = (
        "Which path is the most likely to find an unseen, moving target? Simard's thesis reports "
        "that a search with the COPWIN bound finds better plans than one with DMEAN. "
        f"{_OUTCOMES[plain['verdict']]}: instance by instance, at equal work, COPWIN "
        f"{_score(plain)}."
    )
    if with_td:
        text += f" With TD it {_score(with_td)}."
    return Finding(text, ["thesis-verdicts", "thesis-values"])


def _causes(costs: Mapping[str, Any], cuts: Mapping[str, Any]) -> Finding:
    is_cheaper, cuts_more = (test["verdict"] == "reproduced" for test in (costs, cuts))
    return Finding(
        f"A COPWIN node takes {'less' if is_cheaper else 'more'} work than a DMEAN node "
        f"({costs['evidence']}), {'and' if is_cheaper == cuts_more else 'but'} COPWIN cuts "
        f"{'more' if cuts_more else 'fewer'} branches ({cuts['evidence']}).",
        ["thesis-cuts"],
    )


def _disagreement(study: Study) -> Finding:
    """The published DMEAN column, set beside our searches with DMEAN and with no bound."""
    table = plan_behind_dmean(study).frame
    keys = [("backtracks", bound) for bound in ("published DMEAN", UNBOUNDED, RIVAL)]
    rows = table.dropna(subset=keys) if set(keys) <= set(table) else table[:0]
    if rows.empty:
        return Finding(
            "These runs cannot tell why the thesis saw otherwise. That takes the default config's "
            f"king graph at T = {HORIZON}, searched with DMEAN and with no bound.",
            ["thesis-plan"],
        )
    published, unbounded, bounded = (rows[key].astype(float) for key in keys)
    is_the_plan = (rows["value", "the plan"] - rows["value", "published DMEAN"]).abs() <= ROUNDING
    is_unbounded = (published / unbounded).between(1 / _ALIKE, _ALIKE)
    is_explained = (is_the_plan & is_unbounded & (published > _ALIKE * bounded)).all()
    text = (
        "Why did the thesis see otherwise? Its DMEAN seems to have cut almost nothing."
        if is_explained
        else "These runs do not explain why the thesis saw otherwise."
    )
    text += (
        f" On the one graph that we could recover, it took {_range(published)} backtracks to reach "
        f"its published values. A search with no bound takes {_range(unbounded)}, and our DMEAN "
        f"{_range(bounded)}."
    )
    copwin, none = study.runs_with(PRINTED), study.runs_with(UNBOUNDED)
    if not (is_explained and copwin and none):
        return Finding(text, ["thesis-plan"])
    counts = tally(by_value_as_published(copwin, none, "backtracks"))
    text += f" Against no bound, at equal backtracks, COPWIN {_score(counts)}"
    text += ", ahead as in the thesis." if verdict(**counts) == "reproduced" else "."
    text += " This is an inference: we have not seen its code."
    return Finding(text, ["thesis-plan", "thesis-values-unbounded"])


def _range(counts: pd.Series) -> str:
    return " to ".join(f"{count:,.0f}" for count in sorted({counts.min(), counts.max()}))


def _budget(study: Study) -> Finding:
    name, runs = max(study.solvers.items(), key=lambda item: item[1].proved.sum())
    limits = runs.table[list(_LIMITS)].iloc[0].dropna()
    budget = " or ".join(_LIMITS[str(limit)].format(amount) for limit, amount in limits.items())
    text = f"Proofs depend on the budget: {name} makes {runs.proved.sum():,} of them"
    text += f" within {budget} a run." if budget else "."
    if study.thesis_graphs:
        text += " The repository's benchmarks/optima.csv has the default grid on a longer budget."
    return Finding(text, ["optima-cactus"])
