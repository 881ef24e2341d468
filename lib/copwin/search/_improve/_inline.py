"""A decorator for the annealers' helpers, whose tuples of arrays cost more to pass than to use."""

from typing import Any

from ..._jit import Function, subroutine


def inlined(function: Function) -> Function:
    """A subroutine that LLVM copies into its callers. That compiles faster than a `view`."""
    compiled: Any = subroutine(function)
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        compiled.targetoptions["forceinline"] = True
    return compiled
