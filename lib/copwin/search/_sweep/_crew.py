"""Runs a kernel over a layer in short tasks, on one thread or several."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from queue import SimpleQueue

from .._lanes import LANES
from .._layout import empty_reach
from .._meter import Meter
from .._problem import Problem
from ._dominance import Games, new_games
from ._model import Model, Workspace, new_workspace
from ._rivals import Sketches, new_sketches
from ._secant import CutLanes, new_cut_lanes
from ._window import Window

_TASK_WORK = 40_000_000
_CALL_WORK = 30_000


class Bench:
    """One thread's scratch arrays, made when first needed."""

    def __init__(self, problem: Problem, model: Model) -> None:
        self._problem = problem
        self.space = new_workspace(problem, model)
        self._window_space: Workspace | None = None
        self._sketches: Sketches | None = None

    @cached_property
    def games(self) -> Games:
        return new_games(len(self._problem.vertices))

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
            self._sketches = new_sketches(len(self._problem.vertices), 2 * states + 64)
        return self._sketches


Task = Callable[[Bench, int, int], int]


class Crew:
    def __init__(self, meter: Meter, model: Model, threads: int) -> None:
        self._meter = meter
        self.benches = [Bench(meter.problem, model) for _ in range(threads)]
        self._free: SimpleQueue[Bench] = SimpleQueue()
        for bench in self.benches:
            self._free.put(bench)

    def run(self, task: Task, states: int, work_per_state: int) -> bool:
        """Call `task(bench, first, last)` to cover all states. False if a limit cut that short."""
        meter, size = self._meter, max(1, _TASK_WORK // max(1, work_per_state))
        size -= size % LANES if size > LANES else 0

        def attempt(first: int) -> int | None:
            if meter.stopped_by:
                return None
            bench = self._free.get()
            try:
                return _CALL_WORK + task(bench, first, min(first + size, states))
            finally:
                self._free.put(bench)

        def account(work: int | None) -> None:
            meter.work += work or 0
            meter.must_stop()

        firsts = range(0, states, size)
        if len(self.benches) == 1 or len(firsts) == 1:
            for first in firsts:
                account(attempt(first))
        else:
            with ThreadPoolExecutor(len(self.benches)) as pool:
                for work in pool.map(attempt, firsts):
                    account(work)
        return meter.stopped_by is None
