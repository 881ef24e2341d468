"""Holds a solver's process to its limits, and says how it ended.

A solver that watches the clock hands in its last plan just after its time is up. So a late plan
counts if the solver then ends by itself within `GRACE` seconds, and otherwise does not.
"""

import os
import selectors
import signal
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from math import inf, isfinite
from typing import NamedTuple, Protocol

from ..._errors import InputError
from .._meter import BYTES_PER_GB, Meter
from .._method import ANY_PROBLEM, Method
from .._result import StopReason
from ._family import Family
from ._output import Log, Plans

DEFAULT_SECONDS = 10.0
GRACE = 0.5
OUT_OF_MEMORY = 99
"""The exit status of a function that met a MemoryError."""
_TICK = 0.05
_CHUNK = 1 << 16


class Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...
    def wait(self) -> int: ...


class Launch(NamedTuple):
    """What a solver is started with. `plans` and `log` are descriptors to write to."""

    seconds: float
    family: Family
    plans: int
    log: int


def foreign_method(search: Callable[[Meter], bool]) -> Method:
    """A method that takes any problem, and counts nothing but time."""
    return Method(search=search, takes=ANY_PROBLEM, counts_work=False)


def referee(meter: Meter, start: Callable[[Launch], Process]) -> bool:
    """Run a solver to its end or its limits. Without a legal plan, or on a crash, say why."""
    limits = meter.limits
    if limits.seconds == inf and min(limits.work, limits.nodes, limits.backtracks) < inf:
        raise InputError("your own solver counts no work or nodes; give it a time limit")
    seconds = limits.seconds if isfinite(limits.seconds) else DEFAULT_SECONDS
    log = Log()
    plans = Plans(meter, log)
    with ExitStack() as stack:
        stack.callback(log.close)
        watch = _Watch(meter, plans, seconds, stack)
        reason, status = watch.run(start)
    if reason is None and status == OUT_OF_MEMORY and log.last_words.endswith("MemoryError"):
        reason = "memory"
    if meter.stopped_by == "interrupt":
        if meter.plan is None:
            raise KeyboardInterrupt
        return False
    if reason is None and status:
        how = f"was ended by a signal ({signal.strsignal(-status)})" if status < 0 else ""
        raise InputError(f"the solver {how or f'exited with status {status}'}{log.last_words}")
    if not plans.count and reason != "gap":
        when = {"time": f" in its {seconds:g} s", "memory": f" within its {limits.gigabytes:g} GB"}
        raise InputError(f"the solver gave no plan{when.get(reason or '', '')}{log.last_words}")
    meter.stop(reason or ("time" if meter.seconds >= seconds else None))
    return False


class _Watch:
    def __init__(self, meter: Meter, plans: Plans, seconds: float, stack: ExitStack) -> None:
        self.meter, self.plans, self.seconds = meter, plans, seconds
        self.selector = stack.enter_context(selectors.DefaultSelector())
        self.writers = []
        for holds_plans in True, False:
            reader, writer = os.pipe()
            stack.callback(os.close, reader)
            self.selector.register(reader, selectors.EVENT_READ, holds_plans)
            self.writers.append(writer)
        self.timely: deque[tuple[bytes, float]] = deque()
        self.late: deque[tuple[bytes, float]] = deque(maxlen=8)

    def run(self, start: Callable[[Launch], Process]) -> tuple[StopReason | None, int]:
        """The limit at which the solver was ended, if any, and its exit status."""
        family, process = Family(), None
        try:
            try:
                self.meter.restart_clock()
                process = start(Launch(self.seconds, family, *self.writers))
            finally:
                for writer in self.writers:
                    os.close(writer)
            family.adopt(process.pid)
            reason = self._follow(process, family)
        finally:
            family.end(running=process is not None and process.poll() is None)
            status = process.wait() if process else 0
            for _ in range(32):  # All that a pipe can hold, should something still write to it.
                if not self._read(0):
                    break
        if reason is None:
            self._note(self.plans.last_messages())
        self._catch_up([*self.timely, *(self.late if reason is None else ())])
        return reason, status

    def _follow(self, process: Process, family: Family) -> StopReason | None:
        meter, checked, pause = self.meter, 0.0, 0.0002
        while process.poll() is None:
            if self.timely:
                self._read(0, only_log=meter.seconds < self.seconds and len(self.timely) > 1000)
                self.plans.take(*self.timely.popleft())
            elif self.selector.get_map():
                self._read(_TICK)
            else:  # It has closed its output, and is most likely about to exit.
                time.sleep(pause := min(_TICK, 1.1 * pause))
            if meter.seconds >= self.seconds + GRACE:
                return "time"
            if meter.seconds >= checked + _TICK:
                if family.exceeds(meter.limits.gigabytes * BYTES_PER_GB):
                    return "memory"
                checked = meter.seconds
                if meter.must_stop(timed=False):
                    return meter.stopped_by
        return None

    def _read(self, timeout: float, *, only_log: bool = False) -> bool:
        ready = [key for key, _ in self.selector.select(timeout) if not (only_log and key.data)]
        for key in ready:
            if not (data := os.read(key.fd, _CHUNK)):
                self.selector.unregister(key.fd)
            elif key.data:
                self._note(self.plans.messages_in(data))
            else:
                self.plans.log.write(data)
        return bool(ready)

    def _note(self, lines: list[bytes]) -> None:
        now = self.meter.seconds
        (self.timely if now <= self.seconds else self.late).extend((line, now) for line in lines)

    def _catch_up(self, messages: list[tuple[bytes, float]]) -> None:
        """Score what is left. Of a flood, that is the first for a while, and then the last few."""
        until = self.meter.seconds + GRACE
        for position, message in enumerate(messages):
            if self.meter.seconds < until or position >= len(messages) - 16:
                self.plans.take(*message)
