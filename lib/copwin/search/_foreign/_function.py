"""A Python function as a method. It runs in a child, so it can be ended and can harm nothing."""

import inspect
import random
import sys
import traceback
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import partial
from typing import Any, Self

import numpy as np

from ..._errors import InputError
from ..._processes import CannotSend, Child, Send, start_function
from ...problem import Core, Problem, plan_states
from .._extensions import loaded_extensions
from .._meter import Meter
from .._method import Method
from ._output import FAILURE
from ._referee import foreign_method, referee

_OURS = ("seed", "time_limit")


def function_method(function: Callable[..., Any], options: Mapping[str, Any]) -> Method:
    """The method that calls `function(problem, seed=..., time_limit=..., **options)`.

    Its signature may lack `seed` or `time_limit`. One that cannot be so called is refused.
    """
    name, signature = getattr(function, "__name__", "the solver"), inspect.signature(function)
    for option in options.keys() & _OURS:
        raise InputError(
            f"{option} cannot be an option: the run sets it, from its seeds and its budget"
        )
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

    def start(meter: Meter, seconds: float) -> Child:
        ours = {"seed": meter.seed, "time_limit": seconds}
        call = partial(function, **{key: ours[key] for key in wanted}, **options)
        work = partial(_serve, call, meter.problem, meter.core, meter.seed)
        try:
            return start_function(
                work, lambda: meter.stopped_by is not None, needs=loaded_extensions()
            )
        except CannotSend as error:
            raise InputError(
                f"{name} cannot be sent to a process of its own ({error}); put it in a file, "
                "and give the method as FILE.py:FUNCTION"
            ) from None

    return foreign_method(lambda meter: referee(meter, partial(start, meter)))


class _Courier(str):
    """An entry of `sys.path` that names no folder, and takes the user's files to a pool's workers.

    A worker that is not forked must import the solver's module, which is served from memory.
    multiprocessing and joblib pickle `sys.path` for it before anything else.
    """

    def __new__(cls, *_unpickled: object) -> Self:
        return super().__new__(cls, "<copwin>")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _Courier, tuple(loaded_extensions())


def _serve(
    call: Callable[[Problem], Any], problem: Problem, core: Core, seed: int, send: Send
) -> None:
    if loaded_extensions():
        sys.path.append(_Courier())
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    try:
        for given in _each(call(problem)):
            send(_message(problem, core, given))
    except MemoryError:
        raise
    except Exception as error:
        traceback.print_exc()
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:500]
        send({FAILURE: f"the solver raised {cause}"})


def _each(returned: Any) -> Iterator[Any]:
    if isinstance(returned, Generator):
        returned = yield from returned
    if returned is not None:
        yield returned


def _message(problem: Problem, core: Core, given: Any) -> dict[str, Any]:
    """A plan or a bound, as a program would print it."""
    is_mapping = isinstance(given, Mapping)
    claim = given.get("upper_bound") if is_mapping else getattr(given, "upper_bound", None)
    message = {"upper_bound": claim.item() if isinstance(claim, np.generic) else claim}
    if is_mapping and given.keys() == {"upper_bound"}:
        return message
    try:
        return {"paths": plan_states(problem, given, core).tolist()} | message
    except InputError as error:
        return {FAILURE: f"the solver's plan is illegal: {error}"[:500]}
