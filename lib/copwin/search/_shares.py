"""The one rule that divides the default method's work: it goes to whatever is making progress.

A part's share follows its promise. That is what it gained in its last turn, as a share of the
plan's value and up to a cap, plus some hope. A wide gap leaves room for better plans and bounds, so
their hope grows with it. A proof is the more likely the fewer mean searches its own gap is worth.
"""

from dataclasses import dataclass
from math import inf

from ._meter import Meter

_CAP = 0.02
_PLANS_WORTH = 4  # A better plan is worth more than a bound that is better by as much.
_PLANS_HOPE, _BOUND_HOPE, _PROOF_HOPE = 0.08, 0.03, 0.1
_WIDEST_GAP = 0.3
# Plans improve in jumps, so one turn without a gain says little.
_LEAST_PLANS_PER_BOUND = 1.5
_LEAST_FOR_SEARCH, _PROVABLE_SEARCHES, _LEAST_WITHOUT_HOPE = 0.12, 10, 0.01
_STALLED = 0.02  # of the gap
_MOST_WORK_WITHOUT_A_PLAN = 2e10


@dataclass
class Record:
    """A number that a part tries to lower: its bound, or minus the best plan's value."""

    least: float = inf
    fall: float = inf

    def note(self, number: float) -> None:
        if number < inf:
            self.least, self.fall = min(self.least, number), max(self.least - number, 0.0)


def _least_for_search(meter: Meter, gap_in_searches: float) -> float:
    """The search often shows no progress until it ends, so it is never starved.

    It gets less where the gap puts a proof out of reach, unless the solve depends on it: for an
    end, for a proof file, or to show that no plan is legal.
    """
    if meter.work_left == inf or meter.proof or meter.value <= 0:
        return _LEAST_FOR_SEARCH
    hope = min(1, _PROVABLE_SEARCHES / gap_in_searches)
    return max(hope * _LEAST_FOR_SEARCH, _LEAST_WITHOUT_HOPE)


def shares(
    meter: Meter, search: Record | None, plans: Record, bound: Record
) -> tuple[float, float]:
    """The shares of the improver and the relaxation. The exact search, if any, gets the rest."""
    value, searches = max(meter.value, 1e-300), len(meter.core.searchers) * meter.core.horizon
    whole_gap = min(max(meter.upper_bound / value - 1, 1e-9), 1e9)
    gap = min(whole_gap, _WIDEST_GAP)
    cap = min(_CAP, gap / 4)
    for_plans = min(_PLANS_WORTH * plans.fall / value, 2.5 * cap) + _PLANS_HOPE * gap
    for_bound = min(bound.fall / value, max(cap, gap / 7)) + _BOUND_HOPE * gap
    if meter.proof:
        for_bound = 1e-12 * for_plans
    for_both = 1.0
    if search:
        own_gap = (
            max(whole_gap, min(search.least / value - 1, 1e9)) if search.least < inf else whole_gap
        )
        # A bound that is far above the best counts for little.
        fall = search.fall if search.fall < inf else 0.0
        for_search = min(fall / value, 2 * _CAP) * (whole_gap / own_gap) ** 2
        for_search += _PROOF_HOPE / (own_gap * searches) ** 2
        least = _least_for_search(meter, whole_gap * searches)
        for_both = min(1 - least, 1 / (1 + for_search / (for_plans + for_bound)))
    for_plans = max(for_plans, _LEAST_PLANS_PER_BOUND * for_bound)
    return for_both / (1 + for_bound / for_plans), for_both / (1 + for_plans / for_bound)


def has_stalled(meter: Meter, plans: Record, bound: Record) -> bool:
    if meter.plan is None:
        return meter.work > _MOST_WORK_WITHOUT_A_PLAN
    falls = plans.fall + (bound.fall if bound.least < inf else 0)
    return falls <= _STALLED * (meter.upper_bound - meter.value)
