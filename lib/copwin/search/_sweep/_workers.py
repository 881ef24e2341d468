"""Runs a kernel over a layer in short tasks, on one thread or several."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from queue import SimpleQueue

from ...problem import Classic
from .._kernels._lanes import SINGLE_LANES
from .._kernels._rows import Reach, empty_reach
from .._kernels._watch import Watch
from ._arrays import new_workspace
from ._counted import CutLanes, new_cut_lanes
from ._dominance import Games, new_games
from ._memory import pool_size
from ._rivals import Pool, new_pool
from ._window import Window

_TASK_WORK = 40_000_000
_TASKS_PER_THREAD = 4
_CALL_WORK = 30_000


class Scratch:
    """One thread's scratch arrays, made when first needed."""

    def __init__(self, problem: Classic, pool_bytes: float) -> None:
        self._problem, self._pool_bytes = problem, pool_bytes
        self.space = new_workspace(problem)
        self._reaches: dict[int, Reach] = {}

    @cached_property
    def games(self) -> Games:
        return new_games(self._problem)

    @cached_property
    def pool(self) -> Pool:
        return new_pool(self._problem.size, *pool_size(self._problem, self._pool_bytes))

    @cached_property
    def cut(self) -> CutLanes:
        return new_cut_lanes(self._problem)

    def reach(self, window: Window) -> Reach:
        if window.outside not in self._reaches:
            model, horizon = window.model, self._problem.horizon
            self._reaches[window.outside] = empty_reach(model.moves, model.incoming, horizon)
        return self._reaches[window.outside]


Task = Callable[[Scratch, int, int], int]


class Workers:
    def __init__(self, watch: Watch, problem: Classic, threads: int, pool_bytes: float) -> None:
        self.watch, self._meter = watch, watch.meter
        self.scratches = [Scratch(problem, pool_bytes) for _ in range(threads)]
        self._free: SimpleQueue[Scratch] = SimpleQueue()
        for scratch in self.scratches:
            self._free.put(scratch)

    def call(self, task: Callable[[Scratch], int]) -> bool:
        """Run a task on this thread, and count its work. False if it was abandoned."""
        scratch = self.scratches[0]
        work, ended = self.watch.run(lambda: task(scratch), scratch.space.tally)
        self._meter.work += work
        return ended

    def run(self, task: Task, states: int, work_per_state: int) -> bool:
        """Call `task(scratch, first, last)` to cover all states. False if a limit came first."""
        meter, size = self._meter, max(1, _TASK_WORK // max(1, work_per_state))
        if (threads := len(self.scratches)) > 1:
            even = -(-states // (_TASKS_PER_THREAD * threads))
            size = min(size, max(even, size // _TASKS_PER_THREAD**2, 1))
        size -= size % SINGLE_LANES if size > SINGLE_LANES else 0

        def attempt(first: int) -> int | None:
            if meter.stopped_by:
                return None
            scratch = self._free.get()
            try:
                call = partial(task, scratch, first, min(first + size, states))
                return _CALL_WORK + self.watch.run(call, scratch.space.tally)[0]
            finally:
                self._free.put(scratch)

        def account(work: int | None) -> None:
            meter.work += work or 0
            meter.must_stop()

        firsts = range(0, states, size)
        if len(self.scratches) == 1 or len(firsts) == 1:
            for first in firsts:
                account(attempt(first))
        else:
            with ThreadPoolExecutor(len(self.scratches)) as pool:
                for work in pool.map(attempt, firsts):
                    account(work)
        return meter.stopped_by is None
