"""What a solver reports to. No solver marks its own work: the status is decided here."""

import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._compiling import clock, is_compiling
from .._errors import InputError
from ..problem import Classic, Core, Problem, expected_time, plan_paths
from ._result import Incumbent, Progress, Result, StopReason, relative_gap

if TYPE_CHECKING:
    from ._proof_file import ProofFile

# Kernels return to Python after this much work, to let it check the clock and Ctrl-C.
CHUNK_WORK = 10_000_000
BYTES_PER_GB = 1e9
# A move is closed unless it might beat the incumbent by more than this fraction.
RELATIVE_TOLERANCE = 1e-9
# A plan is optimal if the upper bound is this close to it: see `Meter.proved`.
OPTIMALITY_TOLERANCE = 1e-6
_REPORT_SECONDS = 0.1

Part = TypeVar("Part")


@dataclass(frozen=True)
class Limits:
    seconds: float = inf
    nodes: float = inf
    backtracks: float = inf
    work: float = inf
    gigabytes: float = 2.0
    gap: float = -inf

    @property
    def counts_nodes(self) -> bool:
        return min(self.nodes, self.backtracks) < inf

    @property
    def counts_effort(self) -> bool:
        """Whether a count can end the solve, which then repeats exactly."""
        return self.counts_nodes or self.work < inf

    def work_left(self, work: float = 0, seconds: float = 0) -> float:
        """About how much work they allow after so much. A unit takes about a nanosecond."""
        return min(self.work - work, 1e9 * (self.seconds - seconds))


class Meter:
    """Keeps a solve's best plan and least bound, counts its effort, and says when it must stop.

    A solver reads the problem from `core` and draws from `random`. It calls `offer` with each good
    plan, `tighten` with each bound that it can prove and `spend` with its effort, and it returns
    when it has no more to do or `must_stop` says so. If it gives up, it says why with `stop`.

    A plan that does not keep `apart` is never kept, so a solve may end with none. A bound below 0
    says that there is none.
    """

    def __init__(
        self,
        problem: Problem,
        limits: Limits,
        progress: Callable[[Progress], None] | None = None,
        seed: int = 0,
        core: Core | None = None,  # `problem.core`, if it is at hand
    ) -> None:
        self.problem, self.limits, self.seed = problem, limits, seed
        self.core = core or problem.core
        self.cuts: Mapping[str, tuple[int, ...]] = {}
        self.nodes = self.backtracks = self._work = 0
        self.value, self.upper_bound = -inf, float(self.core.reward[0])
        self.claimed_bound: float | None = None
        self.plan: NDArray[np.int64] | None = None
        self.proof: ProofFile | None = None  # If set, an exact search logs its steps there.
        self._ceiling = self.upper_bound  # the same bound, without allowances for rounding
        self.least_offered = inf  # the least ceiling since this was last reset
        self._guests: Callable[[], None] | None = None
        self._guests_work = 0
        self._stopped_by: StopReason | None = None
        self._shared: dict[Callable[[Meter], Any], Any] = {}
        self._trace: list[Incumbent] = []
        self._progress = progress
        self._began = self._reported = self._checked = clock()
        self._longest_stretch = 0.0

    @property
    def seconds(self) -> float:
        return clock() - self._began

    @property
    def work(self) -> int:
        return self._work

    @property
    def stopped_by(self) -> StopReason | None:
        return self._stopped_by

    def restart_clock(self, seconds: float = 0.0) -> None:
        self._reported = self._checked = clock()
        self._began = self._checked - seconds

    @property
    def work_left(self) -> float:
        return self.limits.work_left(self.work, self.seconds)

    @property
    def affordable(self) -> float:
        """The work that the limits still allow, at the speed so far."""
        seconds_left = 0.95 * self.limits.seconds - self.seconds
        return min(self.limits.work - self.work, seconds_left * self.work / max(self.seconds, 1e-9))

    @property
    def own_work(self) -> int:
        """Without that of any guests: see `hosting`."""
        return self.work - self._guests_work

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.upper_bound)

    @property
    def closed(self) -> bool:
        """Whether so little is left to gain that a heuristic may as well stop."""
        return self.upper_bound < 0 or self._gap_to_close <= 10 * RELATIVE_TOLERANCE

    @property
    def _gap_to_close(self) -> float:
        """If a proof is asked for, only the bound that it holds can end the solve."""
        return relative_gap(self.value, self.proof.ceiling) if self.proof else self.gap

    @property
    def proved(self) -> bool:
        """Whether the bound shows the best plan to be optimal.

        The bound must be within the tolerance as a share of the first reward. That alone would
        pass any plan where all are worth next to nothing, so without its allowance for rounding
        the bound must also be within the tolerance as a share of the plan's value.
        """
        return (
            self.upper_bound <= self.value + OPTIMALITY_TOLERANCE * self.core.reward[0]
            and relative_gap(self.value, self._ceiling) <= OPTIMALITY_TOLERANCE
        )

    @property
    def classic(self) -> Classic:
        return self.core.classic

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    @contextmanager
    def drawing_from(self, *stream: int) -> Iterator[None]:
        """In the block, `random` depends on the seed and these numbers, and on no earlier draw."""
        outer, self.random = self.random, np.random.default_rng([self.seed, *stream])
        try:
            yield
        finally:
            self.random = outer

    def shared(self, make: "Callable[[Meter], Part]") -> Part:
        """`make(self)`, made only once, for the parts of a solver that need the same set-up."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]

    def spend(self, work: int, nodes: int = 0, backtracks: int = 0) -> None:
        """Count effort. A unit of work is about a nanosecond's arithmetic."""
        self._work += work
        self.nodes += nodes
        self.backtracks += backtracks

    def stop(self, reason: StopReason | None) -> None:
        """End the solve at its next check. The first reason stands, unless Ctrl-C follows it."""
        if reason == "interrupt" or (reason and not self._stopped_by):
            self._stopped_by = reason

    def offer(self, value: float, plan: ArrayLike) -> None:
        """Keep a plan if it is the best so far."""
        if value > self.value:
            self.note(Incumbent(value, self.nodes, self.backtracks, self.work, self.seconds), plan)

    def note(self, incumbent: Incumbent, plan: ArrayLike) -> None:
        states = np.array(plan, np.int64, ndmin=2)
        if not self.core.clash(states):
            self.value, self.plan = incumbent.value, states
            self._trace.append(incumbent)

    def tighten(self, ceiling: float, allowance: float = 0.0) -> None:
        """Record that no plan beats both `ceiling` and the best so far by over `allowance`.

        The allowance is what rounding, ties and neglected mass may hide from the solver.
        """
        ceiling = max(ceiling, self.value)
        self._ceiling = min(self._ceiling, ceiling)
        self.least_offered = min(self.least_offered, ceiling)
        self.upper_bound = min(self.upper_bound, ceiling + allowance)

    def _out_of_time(self) -> bool:
        """Stop a little early if the next stretch of work, and winding up, might overrun."""
        now = clock()
        self._longest_stretch, self._checked = max(self._longest_stretch, now - self._checked), now
        return self.seconds >= max(
            self.limits.seconds - 2 * self._longest_stretch, 0.95 * self.limits.seconds
        )

    def _limit_reached(self, timed: bool) -> StopReason | None:
        # The clock comes last, so that a deterministic limit is named when both are reached.
        if self.nodes >= self.limits.nodes:
            return "nodes"
        if self.backtracks >= self.limits.backtracks:
            return "backtracks"
        if self.work >= self.limits.work:
            return "work"
        if self.plan is not None and self._gap_to_close <= self.limits.gap:
            return "gap"
        return "time" if timed and self._out_of_time() else None

    def must_stop(self, *, timed: bool = True) -> bool:
        """Whether a limit is reached. Also reports progress, a few times a second.

        A caller that enforces the time limit by itself passes `timed=False`.
        """
        self.stop(self._limit_reached(timed))
        if self._guests and not self.stopped_by:
            self._guests()
        if self._progress and clock() - self._reported >= _REPORT_SECONDS:
            self._reported = clock()
            self._progress(Progress(**self._standing()))
        return self.stopped_by is not None

    @contextmanager
    def hosting(self, guests: Callable[[], None], gigabytes: float) -> Iterator[None]:
        """Call `guests` at each check of the limits by the solver in the block.

        That solver must leave them so much memory. If it gives up for want of more, they go on.
        """
        whole = self.limits
        own = replace(whole, gigabytes=whole.gigabytes - gigabytes)

        def visit() -> None:
            self._guests, self.limits, before = None, whole, self.work
            guests()
            self._guests_work += self.work - before
            self._guests, self.limits = visit, own

        self._guests, self.limits = visit, own
        try:
            yield
        finally:
            self._guests, self.limits = None, whole
        if self._stopped_by == "memory":
            self._stopped_by = None

    @contextmanager
    def catching_ctrl_c(self) -> Iterator[None]:
        """Turn Ctrl-C into a stop at the next check, when the search's state is whole."""
        in_main_thread = threading.current_thread() is threading.main_thread()
        if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, self._interrupt)
        try:
            yield
        except KeyboardInterrupt:
            if self.plan is None or self.stopped_by != "interrupt":
                raise
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _interrupt(self, *_: object) -> None:
        self.stop("interrupt")
        if is_compiling():  # The next check is seconds away, and no kernel is halfway through.
            raise KeyboardInterrupt

    def _standing(self) -> dict:
        return {
            "value": max(self.value, 0.0),
            "upper_bound": max(self.upper_bound, self.value),
            "nodes": self.nodes,
            "backtracks": self.backtracks,
            "work": self.work,
            "seconds": self.seconds,
        }

    def _detection(self, plan: NDArray[np.int64]) -> tuple[float, float | None]:
        """The chance of finding the target: in all, and given that the past searches failed."""
        core = self.core
        overall = float(core.found(plan).sum()) if "reward" in core.extensions else self.value
        return overall, core.after_done(overall)

    def _without_a_plan(self) -> BaseException:
        if self.stopped_by == "interrupt":
            return KeyboardInterrupt()
        assert self.core.apart, "every solver offers a plan"
        if self.upper_bound < 0:
            return InputError("the team has no legal plan: its searchers cannot all keep `apart`")
        advice = "use the method auto, which can tell"
        if self.stopped_by:
            advice = f"raise the {self.stopped_by.removesuffix('s')} limit"
        return InputError(f"no plan that keeps `apart` was found, though one may exist; {advice}")

    def result(self) -> Result:
        if self.plan is None:
            raise self._without_a_plan()
        problem, proved = self.problem, self.proved
        # An interrupt is always passed on, or a loop of solves would swallow it.
        stopped_by = self.stopped_by if self.stopped_by == "interrupt" or not proved else None
        firsts = zip(self.core.searchers, self.plan[:, 0].tolist(), strict=True)
        starts = tuple(problem.vertices[searcher.start_before(state)] for searcher, state in firsts)
        paths, alone = plan_paths(problem, self.plan, self.core), len(starts) == 1
        detection, detection_after_done = self._detection(self.plan)
        return Result(
            **self._standing(),
            status="interrupted" if stopped_by == "interrupt" else "optimal" if proved else "limit",
            stopped_by=stopped_by,
            start=starts[0] if alone else None,
            path=paths[0] if alone else (),
            starts=starts,
            paths=paths,
            detection=detection,
            detection_after_done=detection_after_done,
            detection_by_mode=self.core.found_by_mode(self.plan) or None,
            expected_time=expected_time(problem, self.value),
            trace=tuple(self._trace),
            cuts=self.cuts,
            claimed_bound=self.claimed_bound,
        )


def toy_meter() -> Meter:
    """A meter on a problem just large enough to make a solver compile its kernels."""
    motion = {"stay": 0.5}
    toy = Problem(nx.cycle_graph(5), start=0, prior="uniform", pod=0.5, motion=motion, horizon=6)
    return Meter(toy, Limits())
