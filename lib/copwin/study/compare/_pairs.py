"""Two solvers' values on each instance that both take, over all their seeds.

The instance is the unit: a solver's seeds are averaged first, as they are no independent evidence
about other instances. A run that crashed counts as one that found nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import pandas as pd

from ..._errors import InputError
from ...experiment import slug
from ._comparison import TIE, Comparison, Runs
from ._duels import judged

EQUAL, OWN = "equal", "own"
_LIMITS = {"seconds": "time", "work": "work"}
_LATE_SHARE, _LATE_SECONDS = 0.05, 0.05
"""How long after its time limit a plan still counts: the greater of these."""


@dataclass(frozen=True)
class Pair:
    """Two solvers set against each other. `Comparison.solvers` has the names.

    Args:
        first: The solver whose wins are counted.
        second: The other.
        effort: `"work"` if both count it and neither has a time limit, or else `"seconds"`.
        values: Under `"equal"`, a frame by instance with each one's mean, least and most over
            seeds at equal effort, the first's `lead` and the `outcome`. Under `"own"`, the same on
            each one's whole budget, if that differs.
        slug: The two names, as part of a file's.

    Example:
        >>> from copwin.study import Results, compare
        >>> pair = compare.pair_of(compare.read_comparison(Results("results")), "sweep", "dmean")
        >>> pair.effort, pair.values["equal"]["outcome"].tolist()
        ('work', ['tie', 'tie', 'tie'])
    """

    first: str
    second: str
    effort: str
    values: dict[str, pd.DataFrame]
    slug: str

    def budget_title(self, budget: str) -> str:
        """`"equal"` or `"own"`, in words."""
        return f"equal {_LIMITS[self.effort]}" if budget == EQUAL else "own budgets"


def pair_of(study: Comparison, first: str, second: str) -> Pair:
    """Two solvers' values at equal budget: the least that any of their runs was allowed.

    Args:
        study: What `read_comparison` returns.
        first: A solver's name.
        second: Another's.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.pair_of(study, "sweep", "reach").second
        'reach'
    """
    for name in {first, second} - study.by_seed.keys():
        raise InputError(f"no solver is named {name!r}; they are {', '.join(study.by_seed)}")
    sides = {"first": study.by_seed[first], "second": study.by_seed[second]}
    effort, shared = study.fairest_effort([first, second]), study.taken_by([first, second])
    every = [runs for side in sides.values() for runs in side]
    budget = pd.concat([_allowance(runs, effort) for runs in every], axis=1).min(axis=1)
    crashed = pd.concat([runs.crashed.loc[shared] for runs in every], axis=1).sum(axis=1)

    def duel(budget: pd.Series) -> pd.DataFrame:
        table = pd.DataFrame(index=shared)
        for side, seeds in sides.items():
            values = pd.concat([_value(runs, effort, budget) for runs in seeds], axis=1)
            table[side] = values.mean(axis=1)
            table[f"{side} least"], table[f"{side} most"] = values.min(axis=1), values.max(axis=1)
        lead = table["first"] - table["second"]
        is_tie = lead.abs() <= TIE * table[["first", "second"]].max(axis=1).clip(lower=1)
        return judged(table, lead.mask(is_tie, 0.0), 0).assign(crashed=crashed)

    equal, own = duel(budget.loc[shared]), duel(pd.Series(inf, shared))
    values = {EQUAL: equal.assign(budget=budget)}
    values |= {} if own.equals(equal) else {OWN: own}
    lowered = [name.lower() for name in study.by_seed]
    names = (name.lower() if lowered.count(name.lower()) == 1 else name for name in (first, second))
    return Pair(first, second, effort, values, "-vs-".join(map(slug, names)))


def pairs(study: Comparison) -> list[Pair]:
    """The config's `compare`. Without it, the first solver and each other, but for the thesis.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> compare.pairs(compare.read_comparison(Results("results")))
        []
    """
    first, *others = study.by_seed
    listed: Sequence[tuple[str, str]] = study.config.compare
    if not listed and not study.config.repeats_thesis:
        listed = [(first, other) for other in others]
    return [pair_of(study, *names) for names in listed]


def _allowance(runs: Runs, effort: str) -> pd.Series:
    """Up to what effort each run shows what its solver can do. More would not change a proof."""
    table, kind = runs.table, _LIMITS[effort]
    limit = table[f"{kind}_limit"].astype(float).fillna(inf)
    cut_short = table["stopped_by"].notna() & (table["stopped_by"] != kind)
    return limit.mask(cut_short, table[effort]).mask(runs.proved, inf)


def _value(runs: Runs, effort: str, budget: pd.Series) -> pd.Series:
    """The best plan within the budget. A run that this budget stopped may be a moment late."""
    is_stopped = _allowance(runs, effort).loc[budget.index] <= budget
    # Only our own methods count work, and they stop at their next look at the count.
    grace = (_LATE_SHARE * budget).clip(lower=_LATE_SECONDS) if effort == "seconds" else inf
    deadline = budget.mask(is_stopped, budget + grace)
    within = runs.value_within(effort, deadline).loc[budget.index]
    return within.mask(deadline == inf, runs.table["value"]).fillna(0.0)
