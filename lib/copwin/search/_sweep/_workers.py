"""Runs a kernel over a layer in tasks, on one thread or several."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import pairwise
from queue import SimpleQueue

import numpy as np

from ...problem import Classic
from .._kernels._rows import Integers, Model
from .._kernels._watch import Watch
from ._arrays import new_workspace
from ._dominance import new_tests
from ._memory import pool_size
from ._patch import Patch, new_patch
from ._rivals import new_pool

# A task is at most this long, so that progress is reported. Less work is not worth a thread.
_TASK_WORK, _THREAD_WORK = 300_000_000, 300_000
# A task of hard states may be longer, but must leave time for the default method's other parts.
_MOST_OF_A_LIMIT = 1 / 8
_TASKS_PER_THREAD = 16
_CALL_WORK = 30_000


class Scratch:
    """One thread's scratch arrays."""

    def __init__(self, problem: Classic, model: Model, pool_bytes: float) -> None:
        self._problem, self._model = problem, model
        self.space, self.tests = new_workspace(problem), new_tests(problem)
        self.pool = new_pool(problem.size, *pool_size(problem, pool_bytes))

    @cached_property
    def patch(self) -> Patch:
        return new_patch(self._problem, self._model)


Task = Callable[[Scratch, int, int], int]
Span = tuple[int, int]


def _by_vertex(vertex: Integers, least: int, most: int) -> list[Span]:
    """Spans of at most `most` states, which split a vertex's states only if they must.

    The longest come first, so that threads end together. But a vertex's later parts come last,
    since they take their rivals from what is left of the earlier ones.
    """
    ends, first, spans = [*(np.flatnonzero(np.diff(vertex)) + 1).tolist(), len(vertex)], 0, []
    for end, following in pairwise([*ends, len(vertex) + least]):
        if following - first > least:
            parts = -(-(end - first) // most)
            edges = [first + (end - first) * part // parts for part in range(parts + 1)]
            spans += [(part, a - b, a, b) for part, (a, b) in enumerate(pairwise(edges))]
            first = end
    return [span[2:] for span in sorted(spans)]


class Workers:
    def __init__(
        self, watch: Watch, problem: Classic, model: Model, threads: int, pool_bytes: float
    ) -> None:
        self.watch, self._meter = watch, watch.meter
        # Of the whole limit, so that the tasks do not depend on the clock.
        self._longest_task = max(_TASK_WORK, _MOST_OF_A_LIMIT * self._meter.limits.work_left())
        self.scratches = [Scratch(problem, model, pool_bytes) for _ in range(threads)]
        self._threads = ThreadPoolExecutor(threads) if threads > 1 else None
        self._free: SimpleQueue[Scratch] = SimpleQueue()
        for scratch in self.scratches:
            self._free.put(scratch)

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(cancel_futures=True)

    def call(self, task: Callable[[Scratch], int]) -> bool:
        """Run a task on this thread, and count its work. False if it was abandoned."""
        scratch = self.scratches[0]
        work, ended = self.watch.run(lambda: task(scratch), scratch.space.tally)
        self._meter.spend(work + _CALL_WORK)
        return ended

    def _attempt(self, task: Task, span: Span) -> tuple[int, bool]:
        if self._meter.stopped_by:
            return 0, False
        scratch = self._free.get()
        try:
            work, ended = self.watch.run(partial(task, scratch, *span), scratch.space.tally)
        finally:
            self._free.put(scratch)
        return work + _CALL_WORK, ended

    def run(
        self, task: Task, vertex: Integers, state_work: int, *, by_vertex: bool, rounds: int = 1
    ) -> bool:
        """Call `task(scratch, first, last)` to cover all states. False if a limit came first.

        A hard state may take `rounds` times the usual work.
        """
        task_work = int(min(_TASK_WORK, self._longest_task / rounds))
        states, most = len(vertex), max(1, task_work // state_work)
        least = most
        apply: Callable[..., Iterator[tuple[int, bool]]] = map
        if self._threads and states * state_work > _THREAD_WORK:
            threads, apply = len(self.scratches), self._threads.map
            least = max(states // (_TASKS_PER_THREAD * threads), _THREAD_WORK // state_work, 1)
            most = min(most, 1 + int(1.2 * states / threads) if by_vertex else least)
            least = min(least, most)
        if by_vertex and states > least:
            spans = _by_vertex(vertex, least, most)
        else:
            spans = [(first, min(first + most, states)) for first in range(0, states, most)]
        finished = True
        for work, ended in apply(partial(self._attempt, task), spans):
            self._meter.spend(work)
            self._meter.must_stop()
            finished &= ended
        return finished
