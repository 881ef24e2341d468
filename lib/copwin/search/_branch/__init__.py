"""Branch and bound with counted cuts: an exact method for every kind of problem.

__init__.py   gives the root and the passes their work, and reports what they have proved
_root.py      bounds the whole problem, and chooses the count
_workers.py   threads, their memory, and how they share the work
_descent.py   the depth-first search over the searchers' moves; _tree.py: its state
_memo.py      the partial plans already met, which close those that they dominate
_symmetry.py  the relabellings under which they do
_layout.py    the unrolled problem of `.._network` as the cuts of `.._cuts` read it
_trail.py     the states of the search, as a proof holds them
"""

from functools import cache
from math import inf

from .._baselines import offer_first_plan
from .._budget import ROUND_GROWTH, Budget
from .._crowding import rule_out_crowding
from .._cuts._tighten import Rounds
from .._goals import Goals
from .._meter import CHUNK_WORK, RELATIVE_TOLERANCE, Limits, Meter, toy_meter
from .._method import EVERY_KEY, Method
from .._network import TooLarge, unroll
from ._descent import Effort
from ._memo import TIE
from ._root import Root, first_lines
from ._tree import NO_PLAN
from ._workers import MOST_NODE_WORK, MOST_ROUNDS, Workers

# Mass is left out of the network up to this share of the incumbent's value.
_NEGLIGIBLE = 1e-8
# A plain search has this much work before the rules that need more compiling, and the passes.
_DIVE_WORK = 2e7
# Where the gap to close is narrow, as a share of the bound for each step, x moves in small steps
# and a point keeps more of its parent's shares. Cyclic cuts bend sharply, and need that too.
_NARROW_GAP, _FRESH_PER_GAP, _LEAST_FRESH, _MOST_FRESH = 8e-4, 150, 0.003, 0.3
_BOLD_ROUNDS = Rounds(first=0, last=25, patience=9, pace=2.5, delay=10.0)
_FINE_ROUNDS = Rounds(first=0, last=MOST_ROUNDS, patience=12, pace=1.3, delay=30.0)
_MANY_WAYS = 20.0
# The longest round for a first plan: for each search, before the network is built; and in all,
# where there is no room to search.
_EARLY_SEEKING_WORK, _MOST_SEEKING_WORK = 3e5, 2e10
# The improver's share of a round of the search, and its share once a proof is so many rounds away.
_FIRST_ROUND, _FOR_PLANS, _FOR_PLANS_NEAR_A_PROOF, _NEAR = 3e7, 1 / 4, 1 / 24, 128


class Branching:
    """A search that can be given more work, and takes up better plans that the meter has gained."""

    def __init__(self, meter: Meter, most_work: float = inf, threads: int = 1) -> None:
        """Raises `TooLarge` if a limit is met first."""
        self.meter, self.unit = meter, float(meter.core.reward[0]) or 1.0
        proof = meter.proof
        negligible = 0.0 if proof else _NEGLIGIBLE * max(0.0, meter.value) / self.unit
        self.network = network = unroll(meter, negligible, most_work=most_work)
        top_chance = proof.top_chance if proof else float(network.looks.weight.max(initial=1e-9))
        self._workers = Workers(meter, network, first_lines(top_chance), threads)
        self.can_search = self._workers.can_search
        self._root, self._value = Root(self._workers), NO_PLAN
        self._dive_work = 0.0
        self._goals: Goals | None = None  # None until the dive ends

    @property
    def has_work(self) -> bool:
        return self.can_search or self._goals is None

    @property
    def work_to_go(self) -> float:
        """Roughly what the proof still needs, or infinity if that is unknown or out of reach."""
        if not self._goals:
            return inf
        spent = self._goals.spent if self._goals.goal <= self._value else 0.0
        return max(self._goals.expected_work(self._value) - spent, spent / 4)

    def run(self, work: float) -> bool:
        """Bound the root, and then search, for about so much work. Returns whether it is over."""
        meter, end = self.meter, self.meter.work + work
        with self._workers.threads_running():
            while meter.work < end and self.has_work and not meter.must_stop():
                self._value = max(self._value, meter.value / self.unit)
                self._workers.aim(self._value, self._cutoff)
                self._advance(end - meter.work)
                if self._certify():
                    return True
        return False

    @property
    def _cutoff(self) -> float:
        goal = self._goals.goal if self._goals else -inf
        return max(goal, self._value * (1 + RELATIVE_TOLERANCE))

    def _advance(self, work: float) -> None:
        if not self._root.is_settled:
            self._root.improve(self._is_over)
        elif self._goals:
            self._pass(self._goals, work)
        elif self.can_search and (self._value == NO_PLAN or self._dive_work < _DIVE_WORK):
            self._dive_work += self._search(work, alone=True)
        else:
            self._prepare_passes()

    def _prepare_passes(self) -> None:
        workers, self._dive_work = self._workers, 0.0
        workers.begin_pass(self._root.ceilings)  # A proof of the dive would lack the new cuts.
        self._root.try_cyclic_cuts(self._is_over)
        if self.can_search:
            workers.add_symmetries()
        self._goals = Goals(self._root.bound, workers.work)
        self._begin_pass(self._goals)

    def _begin_pass(self, goals: Goals) -> None:
        goals.begin_pass(self._value, self.meter.affordable)
        self._workers.begin_pass(self._root.ceilings)

    def _pass(self, goals: Goals, work: float) -> None:
        if self._workers.highest_ceiling() <= self._cutoff:
            goals.end_pass()
            self._begin_pass(goals)
        else:
            goals.note(self._search(work, alone=False), self._value, self.meter.affordable)

    def _effort(self) -> Effort:
        workers = self._workers
        gap = (1 - self._cutoff / max(self._root.bound, 1e-300)) / self.meter.core.horizon
        rounds = _FINE_ROUNDS if workers.is_cyclic or gap <= _NARROW_GAP else _BOLD_ROUNDS
        rounds = rounds._replace(last=min(rounds.last, MOST_NODE_WORK // workers.round_work))
        fresh = min(max(_FRESH_PER_GAP * gap, _LEAST_FRESH), _MOST_FRESH)
        return Effort(rounds, fresh, _MANY_WAYS)

    def _search(self, work: float, *, alone: bool) -> float:
        """One turn. Returns its work."""
        meter, workers, before = self.meter, self._workers, self.meter.work
        workers.search(self._effort(), work, alone=alone)
        if better := workers.better_plan(self._value):
            self._value, plan = better[0], self.network.states[better[1]]
            meter.spend(10_000 * plan.size)
            meter.offer(meter.core.value(plan), plan)
        return meter.work - before

    def _is_over(self) -> bool:
        return self._certify() or self.meter.must_stop()

    def _certify(self) -> bool:
        """Report the highest open ceiling, with all that it may hide. True if none is open."""
        meter, highest = self.meter, self._root.bound
        if self.can_search and (self._goals or self._dive_work):
            highest = min(highest, max(self._workers.highest_ceiling(), self._cutoff))
        least = self._value * (1 + RELATIVE_TOLERANCE)
        hidden = self.network.dropped + meter.core.horizon * TIE
        hidden += self._workers.layout.rounding * 2**-26
        meter.tighten(self.unit * max(highest, least), self.unit * float(hidden))
        if meter.proof:
            meter.proof.certify(self.unit * max(highest, least))
        return highest <= least


def _seek_a_plan(meter: Meter, branching: Branching | None, most: float) -> bool:
    """While no plan keeps apart, let the improver take turns. Returns whether the search is over.

    The search can show that there is none, but may spend ages below one bad early move.
    """
    if meter.plan is not None:
        return False
    from .._improve import Improver

    improver, work = Improver(meter), float(CHUNK_WORK)
    while meter.plan is None and work < most and not meter.must_stop():
        if branching and branching.has_work and branching.run(work):
            return True
        if meter.plan is None:
            improver.run(Budget(meter, work))
        work *= ROUND_GROWTH
    return False


def _search_and_improve(meter: Meter, branching: Branching) -> bool:
    """A pass with a high goal finds no plans, so the improver helps. Returns whether it is over."""
    work, improver = _FIRST_ROUND, None
    while not branching.run(work):
        if meter.must_stop() or not branching.has_work:
            return False
        from .._improve import Improver

        improver = improver or Improver(meter)
        is_near = branching.work_to_go < _NEAR * work
        share = _FOR_PLANS_NEAR_A_PROOF if is_near else _FOR_PLANS
        improver.run(Budget(meter, share * work))
        work *= 2
    return True


def _search(meter: Meter, threads: int = 1, *, improving: bool = True) -> None:
    """A caller that seeks better plans by itself passes `improving=False`."""
    offer_first_plan(meter)
    rule_out_crowding(meter)
    if meter.upper_bound < 0:
        return
    _seek_a_plan(meter, None, _EARLY_SEEKING_WORK * len(meter.core.searchers) * meter.core.horizon)
    try:
        branching = Branching(meter, threads=threads)
        if _seek_a_plan(meter, branching, inf if branching.can_search else _MOST_SEEKING_WORK):
            return
        if _search_and_improve(meter, branching) if improving else branching.run(inf):
            return
    except TooLarge:
        _seek_a_plan(meter, None, _MOST_SEEKING_WORK)
    meter.stop("memory")


def _toy_workers() -> Workers:
    meter = toy_meter()
    meter.limits = Limits(work=1e9)  # Only then do threads publish their records.
    return Workers(meter, unroll(meter), first_lines(0.5), threads=2)


@cache
def _exercise_kernels() -> None:
    _toy_workers().bound_root(_BOLD_ROUNDS)


@cache
def _exercise_later_kernels() -> None:
    toy = _toy_workers()
    toy.add_symmetries()
    toy.choose_cuts(cyclic=True)
    toy.bound_root(_BOLD_ROUNDS)
    toy.search(Effort(_BOLD_ROUNDS), 1, alone=False)


BRANCH = Method(
    search=_search,
    takes=EVERY_KEY,
    options=("threads",),
    exercises=(_exercise_kernels, _exercise_later_kernels),
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
