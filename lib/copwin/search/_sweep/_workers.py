"""Runs a kernel over a layer in short tasks, on one thread or several."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from queue import SimpleQueue

from ...problem import Classic
from .._kernels._lanes import LANES
from .._kernels._rows import Model, empty_reach
from .._kernels._watch import Watch
from ._arrays import Workspace, new_workspace
from ._dominance import Games, new_games
from ._rivals import Sketches, new_sketches
from ._secant import CutLanes, new_cut_lanes
from ._window import Window

_TASK_WORK = 40_000_000
_CALL_WORK = 30_000


class Scratch:
    """One thread's scratch arrays, made when first needed."""

    def __init__(self, problem: Classic, model: Model) -> None:
        self._problem = problem
        self.space = new_workspace(problem, model)
        self._window_space: Workspace | None = None
        self._sketches: Sketches | None = None

    @cached_property
    def games(self) -> Games:
        return new_games(self._problem.size)

    @cached_property
    def cut(self) -> CutLanes:
        return new_cut_lanes(self._problem)

    def space_for(self, window: Window) -> Workspace:
        if window.outside < 0:
            return self.space
        if self._window_space is None:
            reach = empty_reach(window.model.moves, window.model.incoming, self._problem.horizon)
            self._window_space = self.space._replace(reach=reach)
        return self._window_space

    def sketches(self, states: int) -> Sketches:
        if self._sketches is None or len(self._sketches.states) < states:
            self._sketches = new_sketches(self._problem.size, 2 * states + 64)
        return self._sketches


Task = Callable[[Scratch, int, int], int]


class Workers:
    def __init__(self, watch: Watch, model: Model, threads: int) -> None:
        self.watch, self._meter = watch, watch.meter
        self.scratches: list[Scratch] = []
        for _ in range(threads):
            watch.before(len(model.moves.index) + 2 * len(model.incoming.index))
            self.scratches.append(Scratch(watch.meter.classic, model))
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
        size -= size % LANES if size > LANES else 0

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
