"""The decorators that compile kernels with Numba.

    _pipeline.py   compiles a kernel and its subroutines as one unit
    _cache.py      the folder that keeps them, its locks and its eviction
    _names.py      what goes into a compilation, and so into its file's name

These use private parts of Numba. So pyproject.toml limits its version, and
tests/test_kernel_cache.py checks each of those parts.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np

from ._cache import Cache
from ._names import pin_sources
from ._pipeline import KernelCompiler, SubroutineCompiler

Function = TypeVar("Function", bound=Callable)

# Inside a kernel `int` leaves a number unsigned, or a literal that gets a compilation of its own.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]

# Without Numba's memory runtime a kernel counts no references, and cannot allocate.
_BARE: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER = _BARE | {"no_cpython_wrapper": True, "pipeline_class": SubroutineCompiler}
INLINED = _INNER | {"forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls and that makes no array, and keep it on disk."""
    return _kept(function, nogil=True, **_BARE)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that Python calls and that may make arrays, and keep it on disk."""
    return _kept(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels may call. It has no Python wrapper to compile."""
    return _compiled(function, **_INNER)


def inlined(function: Function) -> Function:
    """A subroutine that LLVM copies into its callers. That compiles faster than a `view`."""
    return _compiled(function, **INLINED)


def view(function: Function) -> Function:
    """Inline a helper that slices an array: without the runtime, no kernel may return one."""
    return _compiled(function, inline="always")


def _compiled(function: Callable, **options: Any) -> Any:
    pin_sources(function)
    return numba.njit(**options)(function)


def _kept(function: Callable, **options: Any) -> Any:
    dispatcher = _compiled(function, pipeline_class=KernelCompiler, **options)
    if dispatcher is not function:  # as it is under NUMBA_DISABLE_JIT
        Cache(dispatcher)
    return dispatcher
