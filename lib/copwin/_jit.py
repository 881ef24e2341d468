"""The decorators that compile this package's kernels.

Kernels are built without Numba's memory runtime, so they cannot allocate.
"""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable)

# Inside a kernel `int` leaves a number unsigned, or a literal that gets a compilation of its own.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]

_SOURCES = sorted(Path(__file__).parent.glob("search/_[kdsb]*/*.py"))
_DIGEST = sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()[:8]
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk."""
    # Numba's cache misses edits to a callee in another file, but it does go by name.
    function.__qualname__ += f"_{_DIGEST}"
    return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels may call. It has no Python wrapper to compile."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def view(function: Function) -> Function:
    """Inline a helper that slices an array: without the runtime, no kernel may return one."""
    return numba.njit(inline="always")(function)
