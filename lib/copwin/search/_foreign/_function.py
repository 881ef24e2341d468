"""A Python function as a method. It runs in a fork, so it can be ended and can harm nothing."""

import inspect
import json
import os
import random
import signal
import sys
import traceback
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

import numpy as np

from ..._errors import InputError
from ...problem import plan_states
from .._meter import Meter
from .._method import Method
from ._output import FAILURE
from ._referee import OUT_OF_MEMORY, Launch, foreign_method, referee

_OURS = ("seed", "time_limit")


def function_method(function: Callable[..., Any], options: Mapping[str, Any]) -> Method:
    """The method that calls `function(problem, seed=..., time_limit=..., **options)`.

    Its signature may lack `seed` or `time_limit`. One that cannot be so called is refused.
    """
    name, signature = getattr(function, "__name__", "the solver"), inspect.signature(function)
    for option in options.keys() & _OURS:
        raise InputError(f"{option} is no option: the run sets it, from its seeds and its budget")
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    wanted = [key for key in _OURS if takes_any or key in signature.parameters]
    try:
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("it is async")
        signature.bind(None, **dict.fromkeys(wanted), **options)
    except TypeError as error:
        listed = ", ".join(["problem", *(f"{key}=..." for key in [*wanted, *options])])
        hint = "; a bound or an order goes under `bound` or `order`"
        raise InputError(
            f"{name}({listed}) cannot be called as a solver: {error}"
            + hint * (len(signature.parameters) == 4 and not wanted)
        ) from None

    def call(meter: Meter, seconds: float) -> Any:
        ours = {"seed": meter.seed, "time_limit": seconds}
        return function(meter.problem, **{key: ours[key] for key in wanted}, **options)

    return foreign_method(lambda meter: referee(meter, partial(_Fork, call, meter)))


class _Fork:
    def __init__(self, call: Callable[[Meter, float], Any], meter: Meter, launch: Launch) -> None:
        self._status: int | None = None
        self.pid = os.fork()
        if not self.pid:
            _serve(call, meter, launch)
        with suppress(OSError):  # Both sides do this, since either may come first.
            os.setpgid(self.pid, launch.family.group)

    def poll(self, flags: int = os.WNOHANG) -> int | None:
        if self._status is None and (ended := os.waitpid(self.pid, flags))[0]:
            self._status = os.waitstatus_to_exitcode(ended[1])
        return self._status

    def wait(self) -> int:
        return self.poll(0) or 0


def _serve(call: Callable[[Meter, float], Any], meter: Meter, launch: Launch) -> NoReturn:
    status = 1
    try:
        os.setpgid(0, launch.family.group)
        os.close(launch.family.lifeline)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        for ours, standard in (
            (os.open(os.devnull, os.O_RDONLY), 0),
            (launch.log, 1),
            (launch.log, 2),
        ):
            os.dup2(ours, standard)
        # The streams that we inherit are kept, lest they be flushed a second time.
        _inherited = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
        random.seed(meter.seed)
        np.random.seed(meter.seed % 2**32)  # noqa: NPY002
        with os.fdopen(launch.plans, "w", 1) as stream:
            for message in _messages(call, meter, launch.seconds):
                stream.write(json.dumps(message, default=repr) + "\n")
        status = 0
    except SystemExit as error:
        status = error.code if isinstance(error.code, int) else int(error.code is not None)
        print(error.code if isinstance(error.code, str) else "", end="")
    except MemoryError:
        status = OUT_OF_MEMORY
        print("\nMemoryError")
    finally:
        with suppress(BaseException):
            sys.stdout.flush()
        os._exit(status)


def _messages(call: Callable[[Meter, float], Any], meter: Meter, seconds: float) -> Iterator[Any]:
    try:
        for given in _each(call(meter, seconds)):
            yield _message(meter, given)
    except MemoryError:
        raise
    except Exception as error:
        traceback.print_exc()
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:500]
        yield {FAILURE: f"the solver raised {cause}"}


def _each(returned: Any) -> Iterator[Any]:
    if isinstance(returned, Generator):
        returned = yield from returned
    if returned is not None:
        yield returned


def _message(meter: Meter, given: Any) -> dict[str, Any]:
    """A plan or a bound, as a program would print it."""
    is_mapping = isinstance(given, Mapping)
    claim = given.get("upper_bound") if is_mapping else getattr(given, "upper_bound", None)
    message = {"upper_bound": claim.item() if isinstance(claim, np.generic) else claim}
    if is_mapping and given.keys() == {"upper_bound"}:
        return message
    try:
        return {"paths": plan_states(meter.problem, given, meter.core).tolist()} | message
    except InputError as error:
        return {FAILURE: f"the solver's plan is illegal: {error}"[:500]}
