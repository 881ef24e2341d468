"""Branch and bound with counted cuts: an exact method for every kind of problem.

__init__.py   bounds the root, gives the search its work, and reports what it has proved
_layout.py    the unrolled problem of `.._network` as the cuts of `.._cuts` read it
_tree.py      the depth-first search over the team's joint moves, and the moves that clash
_memo.py      the partial plans already searched, which close those that they dominate
_trail.py     the states of the search, as a proof holds them
"""

from collections.abc import Callable
from functools import cache
from math import inf, log
from typing import Any

import numpy as np

from .._baselines import offer_first_plan
from .._crowding import rule_out_crowding
from .._cuts._lines import LEVELS, lines_for
from .._cuts._log import drain
from .._cuts._scope import new_scope
from .._cuts._tighten import Rounds
from .._meter import BYTES_PER_GB, CHUNK_WORK, RELATIVE_TOLERANCE, Meter, toy_meter
from .._method import EVERY_KEY, Method
from .._network import ENTRY_BYTES, TooLarge, size_of, unroll
from ._layout import layout_of
from ._memo import TIE, new_memo
from ._trail import new_log, new_trail
from ._tree import DEPTH, WORK, advance, new_tree, open_step, tree_bytes

# Mass is left out of the network up to this share of the incumbent's value.
_NEGLIGIBLE = 1e-8
_NODE_ROUNDS = Rounds(first=0, last=60, patience=15, pace=0.4, delay=4.0)
_ROOT_ROUNDS_PER_SEARCH, _TRIAL_ROUNDS = 10, 40
# The resolution is tried upwards from where the levels span this much of `-log(chance of a miss)`.
_WIDEST_HAZARD, _FINER, _FINEST = 5.0, 1.35, 10.0
# No node takes longer than this, so that limits are checked in time.
_MOST_NODE_WORK = 100_000_000
_CALL_WORK = 50_000
# A proof holds the cut of one round in so many. Its checker needs more room for the memo's states.
_LOGGED_EVERY, _LOGGED_MEMO_SHARE = 8, 0.4
# The longest round for a first plan: for each search, before the network is built; and in all,
# where there is no room to search.
_EARLY_SEEKING_WORK, _MOST_SEEKING_WORK = 3e5, 2e10


class Branching:
    """A search that can be given more work, and takes up better plans that the meter has gained."""

    def __init__(self, meter: Meter, most_work: float = inf) -> None:
        """Raises `TooLarge` if a limit is met first."""
        self.meter, self.unit = meter, float(meter.core.reward[0]) or 1.0
        proof = meter.proof
        negligible = 0.0 if proof else _NEGLIGIBLE * max(0.0, meter.value) / self.unit
        self.network = network = unroll(meter, negligible, most_work=most_work)
        spare = 0.8 * meter.limits.gigabytes * BYTES_PER_GB - ENTRY_BYTES * size_of(network)
        self.round_work = 2 * size_of(network)
        spare -= tree_bytes(network, meter.core.horizon)
        self.can_search = spare > 0 and _NODE_ROUNDS.patience * self.round_work < _MOST_NODE_WORK
        spare *= _LOGGED_MEMO_SHARE if proof else 1
        self.layout = layout_of(network, may_discount=not proof or proof.single_looks)
        self.scope = new_scope(self.layout)
        self.tree = new_tree(network, meter.core.horizon if self.can_search else 1)
        self.memo = new_memo(network, int(min(spare, 8e9)) // 8 + 1 if self.can_search else 1)
        self.trail = new_trail(meter.core, network)
        self.log = new_log(meter.core, network, _NODE_ROUNDS.last) if proof else None
        top_chance = proof.top_chance if proof else float(network.looks.weight.max(initial=1e-9))
        hazard = -log(max(1 - top_chance, 0.2))
        self.lines = lines_for(top_chance, LEVELS * hazard / _WIDEST_HAZARD)
        self._root_rounds, self._root_bound, self._refining = 0, 1.0, True
        self._started = False

    @property
    def root_is_settled(self) -> bool:
        """Whether more rounds at the root would gain little."""
        return self._root_rounds >= _ROOT_ROUNDS_PER_SEARCH * self.tree.best_plan.size

    @property
    def has_work(self) -> bool:
        return self.can_search or not self.root_is_settled

    def run(self, work: float) -> bool:
        """Bound the root, and then search, for about so much work. Returns whether it is over."""
        meter, end = self.meter, self.meter.work + work
        while meter.work < end and not meter.must_stop():
            self.tree.best_value[0] = max(self.tree.best_value[0], meter.value / self.unit)
            if self._started or (self.can_search and self.root_is_settled):
                self._search(min(CHUNK_WORK, end - meter.work))
            else:
                self._bound_root()
            if self._certify():
                return True
        return False

    def _bound_root(self) -> None:
        """Some rounds at the root. While a finer count gives a better cut, it is taken."""
        lines, trying = self.lines, self._refining and self._root_rounds >= _TRIAL_ROUNDS
        before = self._rounds(_TRIAL_ROUNDS)
        if trying and not self.meter.stopped_by:
            self.lines = lines_for(lines.top_chance, min(_FINEST, _FINER * lines.resolution))
            self._refining = self._rounds(_TRIAL_ROUNDS) < before
            self.lines = self.lines if self._refining else lines
            self._refining &= self.lines.resolution < _FINEST

    def _rounds(self, count: int) -> float:
        """The least bound that so many more rounds at the root give."""
        least, last = inf, self._root_rounds + count
        while self._root_rounds < last and not self._certify() and not self.meter.must_stop():
            first = self._root_rounds
            self._root_rounds = min(last, first + max(1, _MOST_NODE_WORK // self.round_work))
            rounds = Rounds(first, self._root_rounds, self._root_rounds, 2.0, 2.0)
            least = min(least, self._counted(open_step, 0, self._as_logged(rounds), 1.0))
            self._root_bound = min(self._root_bound, least)
        return least

    def _search(self, work: float) -> None:
        meter, limits, tree = self.meter, self.meter.limits, self.tree
        self._started, incumbent = True, tree.best_value[0]
        left = [limits.nodes - meter.nodes, limits.backtracks - meter.backtracks]
        stops = np.minimum([*left, min(work, limits.work - meter.work)], 2.0**62)
        most_rounds = min(_NODE_ROUNDS.last, _MOST_NODE_WORK // self.round_work)
        rounds = self._as_logged(_NODE_ROUNDS._replace(last=most_rounds))
        self._counted(advance, rounds, np.ceil(stops).astype(np.int64), self.trail)
        if tree.best_value[0] > incumbent:
            plan = self.network.states[tree.best_plan]
            meter.spend(10_000 * plan.size)
            meter.offer(meter.core.value(plan), plan)

    def _as_logged(self, rounds: Rounds) -> Rounds:
        return rounds._replace(discount_every=_LOGGED_EVERY) if self.log else rounds

    def _counted(self, kernel: Callable[..., Any], *arguments: object) -> float:
        meter, counts = self.meter, self.tree.counts
        shared = self.network, self.layout, self.lines, self.scope, self.memo, self.tree
        if meter.proof and self.log:
            resolution = meter.proof.resolution_number(self.lines.resolution)
            outcome = kernel(*shared, *arguments, self.log._replace(resolution=resolution))
            (meter.proof.write if self._started else meter.proof.root.extend)(drain(self.log.tape))
        else:
            outcome = kernel(*shared, *arguments, None)
        nodes, backtracks, work = counts[: WORK + 1].tolist()
        meter.spend(work + _CALL_WORK, nodes, backtracks)
        counts[: WORK + 1] = 0
        return outcome

    def _certify(self) -> bool:
        """Report the highest open ceiling, with all that it may hide. True if none is open."""
        tree, highest = self.tree, self._root_bound
        if self._started:
            highest = min(highest, tree.ceilings[: tree.counts[DEPTH] + 1].max(initial=-inf))
        cutoff = tree.best_value[0] * (1 + RELATIVE_TOLERANCE)
        hidden = (
            self.network.dropped + self.meter.core.horizon * TIE + self.layout.rounding * 2**-26
        )
        self.meter.tighten(self.unit * float(max(highest, cutoff)), self.unit * float(hidden))
        if self.meter.proof:
            self.meter.proof.certify(self.unit * float(max(highest, cutoff)))
        return bool(highest <= cutoff)


def _seek_a_plan(meter: Meter, branching: Branching | None, most: float) -> bool:
    """While no plan keeps apart, let the improver take turns. Returns whether the search is over.

    The search can show that there is none, but may spend ages below one bad early move.
    """
    if meter.plan is not None:
        return False
    from .._improve import ROUND_GROWTH, Improver

    improver, work = Improver(meter), float(CHUNK_WORK)
    while meter.plan is None and work < most and not meter.must_stop():
        if branching and branching.has_work and branching.run(work):
            return True
        if meter.plan is None:
            improver.run(work)
        work *= ROUND_GROWTH
    return False


def _search(meter: Meter) -> None:
    offer_first_plan(meter)
    rule_out_crowding(meter)
    if meter.upper_bound < 0:
        return
    _seek_a_plan(meter, None, _EARLY_SEEKING_WORK * len(meter.core.searchers) * meter.core.horizon)
    try:
        branching = Branching(meter)
        if _seek_a_plan(meter, branching, inf if branching.can_search else _MOST_SEEKING_WORK):
            return
        while not meter.must_stop() and branching.has_work:
            if branching.run(CHUNK_WORK):
                return
    except TooLarge:
        _seek_a_plan(meter, None, _MOST_SEEKING_WORK)
    meter.stop("memory")


@cache
def _exercise_kernels() -> None:
    meter = toy_meter()
    offer_first_plan(meter)
    toy = Branching(meter)
    toy._rounds(1)
    toy._search(1)


BRANCH = Method(
    search=_search,
    takes=EVERY_KEY,
    exercises=(_exercise_kernels,),
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
