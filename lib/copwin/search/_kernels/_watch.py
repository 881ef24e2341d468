"""Lets a limit or Ctrl-C end a kernel's call, however long that call would take.

On a large map one longest path takes seconds. So loops over time steps `tick` a tally, and now and
then a tick calls back into Python. There pending signals are handled, and the `Watch` may raise
`Abandoned`, which unwinds the kernel. A kernel must be sound if it is left at any tick.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..._jit import subroutine
from .._meter import Meter
from ._rows import Integers

# Less work than this is always done in full, so small problems stop only at the meter's own checks.
SMALL_WORK = 1_000_000
_DONE, _NEXT_LOOK = range(2)

Look = Callable[[], None]

_watching: ContextVar["Watch"] = ContextVar("watching")


class Abandoned(Exception):
    """The solve must end now. The meter's `stopped_by` says why."""


def unwatched() -> None:
    """In place of `Watch.look`, outside a solve."""


def new_tally() -> Integers:
    """The work of one thread's present call, and the amount at which Python next looks."""
    return np.array([0, SMALL_WORK], np.int64)


class Watch:
    """Abandons long work at Ctrl-C, at the time limit and, if `counts_work`, at the work limit."""

    def __init__(self, meter: Meter, *, counts_work: bool = True) -> None:
        self.meter, self.counts_work = meter, counts_work

    def look(self, work: int = 0) -> None:
        """Raise `Abandoned` if the solve must end, or if `work` more would reach its limit."""
        meter = self.meter
        if self.counts_work and meter.work + work >= meter.limits.work:
            meter.stop("work")
        elif meter.seconds >= meter.limits.seconds:
            meter.stop("time")
        elif meter.stopped_by != "interrupt":
            return
        raise Abandoned

    def before(self, work: int) -> None:
        """Do not begin a large piece of set-up that the limits have no room for."""
        if work > SMALL_WORK:
            self.look(work)

    def run(self, call: Callable[[], int], tally: Integers) -> tuple[int, bool]:
        """Watch a call of kernels that returns its work. Returns the work, and whether it ended."""
        tally[:], token = new_tally(), _watching.set(self)
        try:
            return call(), True
        except Abandoned:
            return int(tally[_DONE]), False
        finally:
            _watching.reset(token)


def _look(work: int) -> None:
    if watch := _watching.get(None):
        watch.look(work)


@intrinsic
def _look_from_kernel(_typing: Any, work: Any) -> Any:
    """Call `_look` with the GIL, and pass on whatever it or a signal's handler raises."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        function = python.unserialize(python.serialize_object(_look))
        number = python.long_from_longlong(arguments[0])
        result = python.call_function_objargs(function, [number])
        for reference in function, number, result:
            python.decref(reference)
        python.gil_release(gil)
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            context.call_conv.return_exc(builder)

    return types.void(types.int64), emit


@subroutine
def restart(tally: Integers, done: int) -> None:
    """Begin a piece of work that is not looked at while it is small."""
    tally[_DONE], tally[_NEXT_LOOK] = done, done + SMALL_WORK


@subroutine
def tick(tally: Integers, work: int) -> int:
    """Count `work`, and return it."""
    tally[_DONE] += work
    if tally[_DONE] >= tally[_NEXT_LOOK]:
        tally[_NEXT_LOOK] = tally[_DONE] + SMALL_WORK
        _look_from_kernel(tally[_DONE])
    return work
