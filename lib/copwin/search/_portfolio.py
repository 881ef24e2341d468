"""The default method: an exact search, the improver and the relaxation share the work.

Work comes in rounds that grow, and `_shares.py` divides each by the progress that the parts make.
The exact search cannot be paused from outside, so it is the host: the other two take their turns
when it checks the limits. A part is imported and compiled at its first turn, so a problem that is
soon proved needs the exact search alone. Only the exact search can write a proof, so when one is
asked for, no other part gives a bound.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from ..problem import Core
from ._budget import Budget, growing_rounds
from ._meter import BYTES_PER_GB, Meter
from ._method import EVERY_KEY, Method
from ._shares import Record, has_stalled, is_near_a_proof, shares

if TYPE_CHECKING:
    from ._improve import Improver
    from ._relaxation import Relaxation

# The last round begins once all that is left is within so many times its work. A long one is best
# for plans. But the search's share is set only between rounds, so it is shorter on small problems,
# where the search runs from the start.
_FIRST_ROUND, _LAST_WITHIN = 1e7, 12.0
_ROUND_BESIDE_SEARCH, _LAST_BESIDE_SEARCH = 3e7, 6.0
_HEAD_START, _LONGEST_HEAD_START, _HEAD_START_SHARE = 1e8, 3e9, 1 / 12
_LONGEST_NEAR_A_PROOF, _HEAD_START_PASSES = 3e10, 700
# A turn is saved up until it is worth loading a part for.
_LEAST_TURN = 2e7
_FIRST_PLANS = 2e6
# An exact search is of no use before a round affords this many passes over the problem.
_LEAST_PASSES, _PASSES_BESIDE_OTHERS = 20, 200


def exact_method(core: Core) -> Method:
    if core.extensions:
        from ._branch import BRANCH

        return BRANCH
    from ._sweep import SWEEP

    return SWEEP


def _pass_work(core: Core) -> float:
    kinds = {searcher.kind for searcher in core.searchers}
    moves = sum(kind.moves.nnz + kind.looks.nnz for kind in kinds)
    return core.horizon * (moves + core.motions[0].nnz + 5 * len(core.prior))


def _spare_work(meter: Meter) -> float:
    """What the limits can spare for a head start."""
    return max(_HEAD_START, _HEAD_START_SHARE * meter.work_left)


def _most_pass_work_for_a_head_start(meter: Meter) -> float:
    """A head start of few passes seldom ends in a proof, and a short limit cannot spare it."""
    return min(_FIRST_ROUND / _LEAST_PASSES, _spare_work(meter) / _HEAD_START_PASSES)


def _head_starts(meter: Meter) -> tuple[Budget, Budget]:
    """How long the exact search runs alone in any case, and how long if it is near a proof.

    The sweep finds good plans by itself, so it may have longer, unless a gap would do.
    """
    sure = near = _HEAD_START
    if not meter.core.extensions and meter.limits.gap <= 0:
        sure = min(_spare_work(meter), _LONGEST_HEAD_START)
        near = _LONGEST_NEAR_A_PROOF
    most, seconds = meter.work_left / 4, meter.limits.seconds / 6
    return Budget(meter, min(sure, most), seconds), Budget(meter, min(near, most), seconds)


class _Portfolio:
    def __init__(self, meter: Meter, threads: int) -> None:
        self._meter, self._threads = meter, threads
        self._rounds = growing_rounds(meter, _FIRST_ROUND, _LAST_WITHIN)
        self._search, self._plans, self._fall = Record(), Record(), inf
        self._saved = 0.0  # work, for the improver and the relaxation
        self._search_turn: Budget | None = None
        self._grace = Budget(meter, 0)  # Near a proof, the others' first turns wait so long.

    @cached_property
    def _improver(self) -> "Improver":
        from ._improve import Improver, quick_bound

        improver = Improver(self._meter)
        improver.run(first := Budget(self._meter, _FIRST_PLANS), is_early=first.is_early)
        if not self._meter.proof:
            quick_bound(self._meter)
        return improver

    @cached_property
    def _relaxation(self) -> "Relaxation":
        from ._relaxation import Relaxation

        return Relaxation(self._meter)

    def run(self) -> None:
        meter, limits = self._meter, self._meter.limits
        pass_work = _pass_work(meter.core)
        small = _most_pass_work_for_a_head_start(meter)
        if pass_work > small:
            self._improver.run(Budget(meter, 0), is_early=True)
            pass_work = self._relaxation.round_work  # on the part that is in reach
        if pass_work <= small:
            self._rounds = growing_rounds(meter, _ROUND_BESIDE_SEARCH, _LAST_BESIDE_SEARCH)
            head_start, self._grace = _head_starts(meter)
            if self._host(head_start, gigabytes=0):
                return
            # It lacked memory.
            self._rounds = growing_rounds(meter, _ROUND_BESIDE_SEARCH, _LAST_BESIDE_SEARCH)
        # Only the exact search makes nodes, so it cannot wait if they are the limit.
        entry = 0 if limits.counts_nodes else _PASSES_BESIDE_OTHERS * pass_work
        for whole in self._rounds:
            is_due = self._search_turn is None and entry <= whole.work
            self._take_turns(whole, searching=is_due)
            # Setting the search up takes several passes, and little of that can be stopped.
            is_needed = limits.counts_nodes or bool(meter.proof) or meter.plan is None
            is_due &= is_needed or whole.rest().work > _LEAST_PASSES * pass_work
            if is_due and not (meter.closed or meter.must_stop()):
                # The improver's tables are at most half the size of the relaxation's.
                taken = self._relaxation.bytes * (0.5 if meter.proof else 1.5)
                if self._host(whole.rest(), taken / BYTES_PER_GB):
                    return
            # With the search out of memory and no limit in sight, the solve would never end.
            is_endless = self._search_turn is not None and meter.work_left == inf
            if is_endless and (limits.counts_nodes or self._has_stalled()):
                meter.stop("memory")

    def _host(self, first_turn: Budget, gigabytes: float) -> bool:
        """Let the exact search run to its end. Returns False if it ran out of memory."""
        meter, method = self._meter, exact_method(self._meter.core)
        self._search_turn, meter.least_offered = first_turn, inf
        with meter.hosting(self._between_searches, gigabytes):
            options = {"improving": False} if meter.core.extensions else {}
            method.search(meter, threads=self._threads, **options)
            return meter.stopped_by != "memory"

    def _between_searches(self) -> None:
        meter = self._meter
        if self._search_turn and self._search_turn.used >= 1:
            if self._grace.used < 1 and is_near_a_proof(meter):
                return
            self._search.note(meter.least_offered)
            debt = self._search_turn.overdrawn  # One of its steps can outlast a short round.
            for whole in self._rounds:
                self._take_turns(whole, searching=True)
                self._search_turn, meter.least_offered = whole.rest(reserve=debt), inf
                # No more can be repaid than is left, or the last round would repeat many times.
                if (debt := min(debt, meter.work_left) - whole.rest().work) <= 0:
                    break
            if meter.closed:
                meter.stop("gap")

    def _take_turns(self, whole: Budget, *, searching: bool) -> None:
        """Give the improver and the relaxation their shares of a round."""
        meter = self._meter
        self._grace = Budget(meter, 0)
        search = self._search if searching else None
        self._saved += whole.work * sum(shares(meter, search, self._plans, self._fall))
        if searching and self._saved < _LEAST_TURN:
            return
        both = whole.part(min(1, self._saved / whole.work)) if searching else whole
        self._saved = 0.0
        improver, relaxation = self._improver, self._relaxation
        self._plans.least = min(self._plans.least, -meter.value)  # The search may have gained.
        if meter.proof or not relaxation.is_afforded(both.work):
            improver.run(both.rest(), relaxation.drawn, is_early=whole.is_early)
        elif self._threads > 1:
            # Where the search waits for them, they share the turn's work and so end sooner.
            self._side_by_side(both.rest(), 0.5 if searching else 1, whole.is_early)
        else:
            relaxation.run(both.rest(), self._share_for_bound)
            improver.run(both.rest(), relaxation.drawn, is_early=whole.is_early)
        self._plans.note(-meter.value)
        self._fall = relaxation.fall

    def _share_for_bound(self) -> float:
        """Of a turn with the improver. The last round is long, so this is asked all along."""
        return shares(self._meter, None, self._plans, self._relaxation.fall)[1]

    def _has_stalled(self) -> bool:
        """The relaxation's fall counts as far as another like it would lower the best bound."""
        behind = self._relaxation.by_cuts - self._meter.upper_bound
        fall = max(self._fall - behind, 0) if behind < inf else 0
        return has_stalled(self._meter, self._plans, fall)

    def _side_by_side(self, turn: Budget, share: float, is_early: bool) -> None:
        """The relaxation reports only at the end, so that a run with a work limit still repeats."""
        meter, relaxation = self._meter, self._relaxation
        each = min(share * turn.work, (meter.limits.work - meter.work) / 2)
        deadline, drawn = meter.seconds + turn.seconds, relaxation.drawn

        def relax() -> int:
            spent = 0
            while spent < each and meter.seconds < deadline and meter.stopped_by != "interrupt":
                spent += relaxation.advance()
            return spent

        with ThreadPoolExecutor(1) as pool:
            relaxing = pool.submit(relax)
            self._improver.run(Budget(meter, each, turn.seconds), drawn, is_early=is_early)
            meter.spend(relaxing.result())
        meter.tighten(relaxation.bound)


def _solve(meter: Meter, threads: int = 1) -> None:
    _Portfolio(meter, threads).run()


def _exercise_the_others() -> None:
    from ._improve import IMPROVE
    from ._relaxation import exercise_kernels

    exercise_kernels()
    for exercise in IMPROVE.exercises:
        exercise()


AUTO: Method = Method(
    search=_solve,
    takes=EVERY_KEY,
    options=("threads",),
    exercises=(_exercise_the_others,),
    libraries=("numba", "llvmlite", "numpy", "scipy"),
    delegate=lambda core: replace(AUTO, exercises=exact_method(core).exercises + AUTO.exercises),
)
