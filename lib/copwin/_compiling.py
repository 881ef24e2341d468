"""The time that kernels take to compile: it is announced, shared between cores, and never counted.

A kernel is compiled when it is first called, so a solve waits only for those that it needs.
Meanwhile another process compiles the ones that it may need next. This module does not load Numba.
"""

import gc
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from time import perf_counter

_HELPER = """
import json, pkgutil, sys
sys.path[:] = json.loads(sys.argv[1])
for exercise in sys.argv[2:]:
    pkgutil.resolve_name(exercise)()
"""

_paused_for = 0.0
_pause: tuple[float, int] | None = None  # since when, and by which thread
_start_helper: list[Callable[[], None]] = []


def clock() -> float:
    """Seconds, which stand still while a kernel is compiled or loaded."""
    pause = _pause
    return (pause[0] if pause else perf_counter()) - _paused_for


def is_compiling() -> bool:
    """Whether this thread is."""
    pause = _pause
    return pause is not None and pause[1] == threading.get_ident()


@contextmanager
def compiling() -> Iterator[None]:
    """Stop the clock. The caller holds Numba's lock, so there is one such thread at a time."""
    global _pause, _paused_for
    if _pause:
        yield
        return
    # The compiler makes millions of objects, and looking for garbage among them is a fifth of it.
    collects = gc.isenabled()
    _pause = pause = perf_counter(), threading.get_ident()
    try:
        gc.disable()
        yield
    finally:
        try:
            if collects:
                gc.enable()
                gc.collect(1)
        finally:
            _paused_for, _pause = _paused_for + perf_counter() - pause[0], None


def cache_missed(*, shared: bool) -> None:
    """Prepare for a wait. `shared` says whether other processes can use the cache."""
    _announce()
    if shared and _start_helper:
        _start_helper.pop()()


@cache
def _announce() -> None:
    text = "compiling the solver for this processor; this takes some seconds, and is done only once"
    print(text, file=sys.stderr, flush=True)


@contextmanager
def compiling_ahead(exercises: Sequence[Callable[[], object]]) -> Iterator[None]:
    """If the block has to compile, let a second core call these functions until the block ends."""

    def start() -> None:
        import psutil

        from ._processes import start_program

        own = psutil.Process()  # macOS does not say which cores it may use.
        if (len(own.cpu_affinity()) if hasattr(own, "cpu_affinity") else os.cpu_count()) == 1:
            return
        names = [f"{exercise.__module__}:{exercise.__name__}" for exercise in exercises]
        command = [sys.executable, "-P", "-c", _HELPER, json.dumps([*map(str, sys.path)]), *names]
        stack.enter_context(start_program(command))

    with ExitStack() as stack:
        # A workflow's other cores have jobs of their own, and those compile what they need.
        _start_helper[:] = [start] if exercises and "COPWIN_WORKFLOW_PID" not in os.environ else []
        stack.callback(_start_helper.clear)
        yield
