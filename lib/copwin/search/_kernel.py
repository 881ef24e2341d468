"""The decorator that compiles this package's kernels."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import numba

Function = TypeVar("Function", bound=Callable)

_SOURCES = sorted(Path(__file__).parent.rglob("*.py"))
_DIGEST = sha256(
    b"".join(
        text
        for text in map(Path.read_bytes, _SOURCES)
        if b"@kernel" in text or b"@intrinsic" in text
    )
).hexdigest()[:8]


def kernel(function: Function) -> Function:
    """Compile `function` without Numba's memory runtime, so that it cannot allocate."""
    # Numba's cache misses edits to a callee in another file, but it does go by name.
    function.__qualname__ += f"_{_DIGEST}"
    return numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function)
