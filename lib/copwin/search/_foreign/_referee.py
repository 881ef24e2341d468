"""Holds a solver's process to its limits, and says how it ended.

A solver that watches the clock hands in its last plan just after its time is up. So a late plan
counts if the solver then ends by itself within `GRACE` seconds, and otherwise does not.
"""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from math import inf, isfinite

from ..._errors import InputError
from ..._processes import OUT_OF_MEMORY, TICK, Child, Chunk, ending
from .._meter import BYTES_PER_GB, Meter
from .._method import ANY_PROBLEM, Method
from .._result import StopReason
from ._output import Log, Plans

DEFAULT_SECONDS = 10.0
GRACE = 0.5


def foreign_method(search: Callable[[Meter], None]) -> Method:
    """A method that takes any problem, and counts nothing but time."""
    return Method(search=search, takes=ANY_PROBLEM, counts_work=False)


def referee(meter: Meter, start: Callable[[float], Child]) -> None:
    """Run `start(seconds)` to its end or its limits. On a crash, or with no plan, say why."""
    limits = meter.limits
    if limits.seconds == inf and limits.counts_effort:
        raise InputError("your own solver counts no work or nodes; give it a time limit")
    seconds = limits.seconds if isfinite(limits.seconds) else DEFAULT_SECONDS
    with closing(Log()) as log, start(seconds) as child:
        plans = Plans(meter, log)
        reason = _Watch(meter, plans, seconds, child).run()
    status = child.status
    if reason is None and status == OUT_OF_MEMORY and log.last_words.endswith("MemoryError"):
        reason = "memory"
    if meter.stopped_by == "interrupt":
        if meter.plan is None:
            raise KeyboardInterrupt
        return
    if reason is None and status:
        raise InputError(f"the solver {ending(status)}{log.last_words}")
    if not plans.count and reason != "gap":
        when = {"time": f" in its {seconds:g} s", "memory": f" within its {limits.gigabytes:g} GB"}
        raise InputError(f"the solver gave no plan{when.get(reason or '', '')}{log.last_words}")
    meter.stop(reason or ("time" if meter.seconds >= seconds else None))


class _Watch:
    def __init__(self, meter: Meter, plans: Plans, seconds: float, child: Child) -> None:
        self.meter, self.plans, self.seconds, self.child = meter, plans, seconds, child
        self.timely: deque[tuple[bytes, float]] = deque()
        self.late: deque[tuple[bytes, float]] = deque(maxlen=8)

    def run(self) -> StopReason | None:
        """The limit at which the solver was ended, if any."""
        self.meter.restart_clock()
        reason = self._follow()
        self.child.end()
        for chunk in self.child.unread:
            self._sort(chunk)
        if reason is None:
            self._note(self.plans.last_messages())
        self._catch_up([*self.timely, *(self.late if reason is None else ())])
        return reason

    def _follow(self) -> StopReason | None:
        meter, checked = self.meter, 0.0
        while self.child.running:
            # A solver that is far ahead of the scoring has to wait, for as long as it has time.
            if len(self.timely) <= 1000 or meter.seconds >= self.seconds:
                self._sort(self.child.read(0 if self.timely else TICK))
            if self.timely:
                self.plans.take(*self.timely.popleft())
            if meter.seconds >= self.seconds + GRACE:
                return "time"
            if meter.seconds >= checked + TICK:
                if self.child.tree.exceeds(meter.limits.gigabytes * BYTES_PER_GB):
                    return "memory"
                checked = meter.seconds
                if meter.must_stop(timed=False):
                    return meter.stopped_by
        return None

    def _sort(self, chunk: Chunk | None) -> None:
        if chunk and chunk.is_log:
            self.plans.log.write(chunk.data)
        elif chunk:
            self._note(self.plans.messages_in(chunk.data))

    def _note(self, lines: list[bytes]) -> None:
        now = self.meter.seconds
        (self.timely if now <= self.seconds else self.late).extend((line, now) for line in lines)

    def _catch_up(self, messages: list[tuple[bytes, float]]) -> None:
        """Score what is left. Of a flood, that is the first for a while, and then the last few."""
        until = self.meter.seconds + GRACE
        for position, message in enumerate(messages):
            if self.meter.seconds < until or position >= len(messages) - 16:
                self.plans.take(*message)
