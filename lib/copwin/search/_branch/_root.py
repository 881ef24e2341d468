"""Bounds the whole problem by rounds of cuts, and finds out which count suits it."""

from collections.abc import Callable
from math import inf, log

from .._cuts._lines import LEVELS, Lines, lines_for
from .._cuts._tighten import Rounds
from ._workers import MOST_NODE_WORK, Workers

_TRIAL_ROUNDS, _CYCLIC_TRIALS = 40, 10
_ROUNDS_PER_SEARCH, _FIRST_ROUNDS, _LATER_ROUNDS_PER_SEARCH = 10, 200, 2
_PACE, _DELAY = 2.0, 2.0
# The resolution is tried upwards from where the levels span this much of `-log(chance of a miss)`,
# until so many tries have failed.
_WIDEST_HAZARD, _FINER, _FINEST, _TRIES = 5.0, 1.35, 10.0, 2
# Cyclic cuts are tried where the count stays this coarse. A finer one is better below the root.
_COARSE = 3.3
# On a large network a call can take eight times its work in nanoseconds, and cannot be stopped.
_WORK_PER_SECOND_LEFT = 6e7


def first_lines(top_chance: float) -> Lines:
    hazard = -log(max(1 - top_chance, 0.2))
    return lines_for(top_chance, LEVELS * hazard / _WIDEST_HAZARD)


class Root:
    """`is_over` is asked before each call of the kernel, and may read `bound`."""

    def __init__(self, workers: Workers) -> None:
        self._workers, self.bound = workers, 1.0
        self._rounds, self._tries = 0, _TRIES
        self.ceilings = workers.trees[0].ceilings[0].copy()  # of the first moves
        searches = workers.trees[0].best_plan.size
        self._enough = min(
            _ROUNDS_PER_SEARCH * searches, _FIRST_ROUNDS + _LATER_ROUNDS_PER_SEARCH * searches
        )

    @property
    def is_settled(self) -> bool:
        """Whether more rounds would gain little."""
        return self._rounds >= self._enough

    def improve(self, is_over: Callable[[], bool]) -> None:
        """Some rounds. While a finer count gives a better cut, it is taken."""
        workers, lines = self._workers, self._workers.lines
        trying = self._tries and self._rounds >= _TRIAL_ROUNDS and lines.resolution < _FINEST
        before = self._trial(is_over)
        if trying and not is_over():
            workers.lines = lines_for(lines.top_chance, min(_FINEST, _FINER * lines.resolution))
            if self._trial(is_over) >= before:
                workers.lines, self._tries = lines, self._tries - 1

    def try_cyclic_cuts(self, is_over: Callable[[], bool]) -> None:
        workers, tree, before = self._workers, self._workers.trees[0], self.bound
        if workers.lines.resolution >= _COARSE:
            return
        steered = tree.meetings[0].copy(), tree.shares[0].copy()
        workers.choose_cuts(cyclic=True)
        least = min(self._trial(is_over) for _ in range(_CYCLIC_TRIALS))
        if least >= before:
            workers.choose_cuts(cyclic=False)
            tree.meetings[0], tree.shares[0] = steered

    def _trial(self, is_over: Callable[[], bool]) -> float:
        """The least bound that some more rounds give."""
        least, last, meter = inf, self._rounds + _TRIAL_ROUNDS, self._workers.meter
        while self._rounds < last and not is_over():
            first, work = self._rounds, min(MOST_NODE_WORK, meter.limits.work - meter.work)
            if not meter.limits.counts_effort:  # Such a run must repeat exactly.
                work = min(work, _WORK_PER_SECOND_LEFT * (meter.limits.seconds - meter.seconds))
            self._rounds = min(last, first + max(1, int(work) // self._workers.round_work))
            rounds = Rounds(first, self._rounds, self._rounds, _PACE, _DELAY)
            least = min(least, self._workers.bound_root(rounds))
            self.bound = min(self.bound, least)
            self.ceilings[:] = self._workers.trees[0].ceilings[0]
        return least
