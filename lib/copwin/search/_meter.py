"""Counts a solve's effort, keeps its best plan, and says when it must stop."""

import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from time import perf_counter

from ._plan import start_before
from ._problem import Problem
from ._result import Incumbent, Progress, Result, Status, StopReason

# Kernels return to Python after this much work, to let it check the clock and Ctrl-C.
CHUNK_WORK = 10_000_000
_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Limits:
    seconds: float = inf
    nodes: float = inf
    backtracks: float = inf
    work: float = inf
    gigabytes: float = 2.0


class Meter:
    def __init__(
        self, problem: Problem, limits: Limits, progress: Callable[[Progress], None] | None
    ) -> None:
        self.problem, self.limits = problem, limits
        self.nodes = self.backtracks = self.work = 0
        self.value, self.upper_bound = -inf, 1.0
        self.path: tuple[int, ...] = ()
        self.stopped_by: StopReason | None = None
        self._trace: list[Incumbent] = []
        self._progress = progress
        self._began = self._reported = self._checked = perf_counter()
        self._longest_stretch = 0.0

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    def offer(self, value: float, path: Sequence[int]) -> None:
        """Keep a plan if it is the best so far."""
        if value > self.value:
            self.note(Incumbent(value, self.nodes, self.backtracks, self.work, self.seconds), path)

    def note(self, incumbent: Incumbent, path: Sequence[int]) -> None:
        self.value, self.path = incumbent.value, tuple(path)
        self._trace.append(incumbent)

    def tighten(self, upper_bound: float) -> None:
        """Record that no plan beats both `upper_bound` and the best plan so far."""
        self.upper_bound = min(self.upper_bound, max(upper_bound, self.value))

    def _out_of_time(self) -> bool:
        """Stop a little early if the next stretch of work, and winding up, might overrun."""
        now = perf_counter()
        self._longest_stretch, self._checked = max(self._longest_stretch, now - self._checked), now
        return self.seconds >= max(
            self.limits.seconds - 2 * self._longest_stretch, 0.95 * self.limits.seconds
        )

    def _limit_reached(self) -> StopReason | None:
        # The clock comes last, so that a deterministic limit is named when both are reached.
        if self.nodes >= self.limits.nodes:
            return "nodes"
        if self.backtracks >= self.limits.backtracks:
            return "backtracks"
        if self.work >= self.limits.work:
            return "work"
        return "time" if self._out_of_time() else None

    def must_stop(self) -> bool:
        """Whether a limit is reached. Also reports progress, a few times a second."""
        reached = self._limit_reached()  # before reading `stopped_by`, which Ctrl-C may set
        self.stopped_by = self.stopped_by or reached
        if self._progress and perf_counter() - self._reported >= _REPORT_SECONDS:
            self._reported = perf_counter()
            self._progress(Progress(**self._standing()))
        return self.stopped_by is not None

    @contextmanager
    def catching_ctrl_c(self) -> Iterator[None]:
        """Turn Ctrl-C into a stop at the next check, when the search's state is whole."""

        def stop(*_: object) -> None:
            self.stopped_by = "interrupt"

        in_main_thread = threading.current_thread() is threading.main_thread()
        if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _standing(self) -> dict:
        return {
            "value": max(self.value, 0.0),
            "upper_bound": max(self.upper_bound, self.value),
            "nodes": self.nodes,
            "backtracks": self.backtracks,
            "work": self.work,
            "seconds": self.seconds,
        }

    def result(self, *, proved: bool, cuts: Mapping[str, tuple[int, ...]] | None = None) -> Result:
        problem = self.problem
        # An interrupt is always passed on, or a loop of solves would swallow it.
        stopped_by = self.stopped_by if self.stopped_by == "interrupt" or not proved else None
        statuses: dict[StopReason | None, Status] = {None: "optimal", "interrupt": "interrupted"}
        assert proved or stopped_by, "a solve ends with a proof or a reason"
        return Result(
            **self._standing(),
            status=statuses.get(stopped_by, "limit"),
            stopped_by=stopped_by,
            start=problem.vertices[start_before(problem, self.path[0])],
            path=tuple(problem.vertices[vertex] for vertex in self.path),
            trace=tuple(self._trace),
            cuts=cuts or {},
        )
