"""The one rule that divides the default method's work: it goes to whatever is making progress.

A part's share follows its promise. For the improver and the relaxation that is what they have
lately gained, as a share of the plan's value and up to a cap, plus a little hope that grows with
the gap. The relaxation levels off, while the exact search often shows no progress until it ends.
So the search's promise is its nearness to a proof: the fewer mean searches its own gap is worth,
and the closer its bound is to the best.
"""

from dataclasses import dataclass
from math import inf

from ._meter import Meter

_CAP = 0.02
_PLANS_WORTH = 4  # A better plan is worth more than a bound that is better by as much.
_PLANS_HOPE, _BOUND_HOPE, _PROOF_HOPE = 0.015, 0.02, 0.18
_WIDEST_GAP, _PROVABLE_SEARCHES = 0.3, 5
_INFORMATIVE = 0.9
# Plans improve in jumps, so one turn without a gain says little.
_FADING, _FIRST_PACE, _LEAST_PLANS_PER_BOUND = 0.3, 0.01, 6
_TURNS_AHEAD = 2
# The search's least share; and that where the solve depends on it.
_LEAST_FOR_SEARCH, _LEAST_IF_NEEDED = 0.01, 0.12
_STALLED = 0.02  # of the gap
_MOST_WORK_WITHOUT_A_PLAN = 2e10


@dataclass
class Record:
    """A number that a part tries to lower: its bound, or minus the best plan's value."""

    least: float = inf
    fall: float = inf  # in its last turn
    pace: float = inf  # that fall, or what is left of an earlier one as it fades

    def note(self, number: float) -> None:
        if number < inf:
            self.least, self.fall = min(self.least, number), max(self.least - number, 0.0)
            earlier = self.pace if self.pace < inf else _FIRST_PACE * abs(number)
            self.pace = max(self.fall, _FADING * earlier)


def is_near_a_proof(meter: Meter) -> bool:
    """Whether the gap is worth only a few of the plan's mean searches.

    A plan that finds nearly everything has such a gap to the trivial bound, which says nothing.
    """
    trivial_gap = meter.core.reward[0] - meter.value
    is_informative = meter.upper_bound - meter.value < _INFORMATIVE * trivial_gap
    return is_informative and meter.gap * _searches(meter) <= _PROVABLE_SEARCHES


def _searches(meter: Meter) -> int:
    return len(meter.core.searchers) * meter.core.horizon


def shares(meter: Meter, search: Record | None, plans: Record, fall: float) -> tuple[float, float]:
    """The shares of the improver and the relaxation. The exact search, if any, gets the rest.

    `fall` is what the relaxation has lately gained.
    """
    value, searches = max(meter.value, 1e-300), _searches(meter)
    whole_gap = min(max(meter.upper_bound / value - 1, 1e-9), 1e9)
    gap = min(whole_gap, _WIDEST_GAP)
    cap = min(_CAP, gap / 4)
    for_plans = min(_PLANS_WORTH * plans.pace / value, 2.5 * cap) + _PLANS_HOPE * gap
    for_bound = min(fall / value, max(cap, gap / 7)) + _BOUND_HOPE * gap
    if meter.proof:
        for_bound = 1e-12 * for_plans
    for_both = 1.0
    if search:
        outlook = search.least - _TURNS_AHEAD * search.pace if search.least < inf else 0
        own_gap = max(whole_gap, min(outlook / value - 1, 1e9))
        nearness = _PROVABLE_SEARCHES / (own_gap * searches) * (whole_gap / own_gap) ** 2
        for_search = _PROOF_HOPE * gap * nearness**2
        # Only the search can end a solve with no limit, write a proof, or show that none is legal.
        is_needed = meter.work_left == inf or meter.proof or meter.value <= 0
        least = _LEAST_IF_NEEDED if is_needed else _LEAST_FOR_SEARCH
        for_both = min(1 - least, 1 / (1 + for_search / (for_plans + for_bound)))
    for_plans = max(for_plans, _LEAST_PLANS_PER_BOUND * for_bound)
    return for_both / (1 + for_bound / for_plans), for_both / (1 + for_plans / for_bound)


def has_stalled(meter: Meter, plans: Record, fall: float) -> bool:
    if meter.plan is None:
        return meter.work > _MOST_WORK_WITHOUT_A_PLAN
    return plans.fall + fall <= _STALLED * (meter.upper_bound - meter.value)
