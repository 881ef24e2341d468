"""The default method's portfolio, for the problems that the sweep alone does not suit.

The improver finds plans while counted cuts bound them and search for a proof.
The two take turns, in rounds that grow, and each round favours the one that is getting somewhere.
"""

from math import inf

from ._branch import BRANCH, Branching
from ._improve import IMPROVE, ROUND_GROWTH, Improver, growing_rounds, quick_bound
from ._meter import Meter
from ._method import Method
from ._network import TooLarge

_FIRST_WORK = 4e6
_PROVABLE_GAP, _PROVABLE_TEAM = 0.08, 8
# The share of a round that goes to the bound: where no proof is in sight, while plans still
# improve, and once they do not.
_FOR_A_BOUND, _WHILE_IMPROVING, _FOR_A_PROOF = 0.2, 0.6, 0.9


def _portfolio(meter: Meter) -> None:
    improver, branching, may_fit, limits = Improver(meter), None, True, meter.limits
    counts_only_nodes = meter.work_left == inf and min(limits.nodes, limits.backtracks) < inf
    share = _WHILE_IMPROVING
    improver.run(_FIRST_WORK / 2)
    quick_bound(meter)
    for work, is_last in growing_rounds(meter, _FIRST_WORK, last_within=3):
        until = meter.work + share * work
        if not branching and may_fit:
            try:
                branching = Branching(meter, most_work=share * work)
            except TooLarge as refusal:
                may_fit = not refusal.for_memory
        if branching and branching.has_work and branching.run(until - meter.work):
            return
        if counts_only_nodes and not (branching.can_search if branching else may_fit):
            meter.stop("memory")  # No node will ever be made.
        before = meter.value
        improver.run(inf if is_last else (1 - share) * work)
        improving = meter.value > before * (1 + 1e-8)
        in_sight = meter.gap < _PROVABLE_GAP and len(meter.core.searchers) <= _PROVABLE_TEAM
        if in_sight and branching and branching.can_search:
            share = _WHILE_IMPROVING if improving else _FOR_A_PROOF
        elif work > ROUND_GROWTH**3 * _FIRST_WORK:
            share = _FOR_A_BOUND


PORTFOLIO = Method(search=_portfolio, exercises=BRANCH.exercises + IMPROVE.exercises)
