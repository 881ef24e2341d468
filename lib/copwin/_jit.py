"""The decorators that compile kernels, and the one cache that keeps them.

Numba's own cache goes by a file's path, misses an edit to a callee in another file, and fails on a
damaged index. Here each compilation is one file, named by a hash of all that went into it. So any
number of checkouts and processes can share the folder, and nothing in it is ever stale.
"""

import os
import pickle
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from inspect import isclass, iscode, isfunction, ismodule, unwrap
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar
from uuid import uuid4

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable)

# Inside a kernel `int` leaves a number unsigned, or a literal that gets a compilation of its own.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]

# Without Numba's memory runtime a kernel counts no references, and cannot allocate.
_BARE: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_CHECKSUM_BYTES = sha256().digest_size


def kernel(function: Function) -> Function:
    """Compile a function that Python calls and that makes no array, and keep it on disk."""
    return _kept(function, nogil=True, **_BARE)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that Python calls and that may make arrays, and keep it on disk."""
    return _kept(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels may call. It has no Python wrapper to compile."""
    return _compiled(function, no_cpython_wrapper=True, **_BARE)


def view(function: Function) -> Function:
    """Inline a helper that slices an array: without the runtime, no kernel may return one."""
    return _compiled(function, inline="always")


def _compiled(function: Callable, **options: Any) -> Any:
    # Hash the sources now, as they were imported: they may be edited before the first call.
    for used in function, *_used_by(function):
        if _is_beside(used, function):
            _source_hash(used.__code__.co_filename)
    return numba.njit(**options)(function)


def _kept(function: Callable, **options: Any) -> Any:
    dispatcher = _compiled(function, **options)
    dispatcher._cache = _Cache(function)
    return dispatcher


@cache
def _source_hash(file: str) -> str:
    return sha256(Path(file).read_bytes()).hexdigest()


_VERSIONS = (_source_hash(__file__), sys.version, *(m.__version__ for m in (llvmlite, numba, np)))


def _is_beside(value: Any, function: Callable) -> bool:
    """Whether `value` is a function of the same top-level package."""
    package = function.__module__.partition(".")[0]
    return isfunction(value) and value.__module__.partition(".")[0] == package


def _names_in(code: CodeType) -> list[str]:
    inner = (name for part in filter(iscode, code.co_consts) for name in _names_in(part))
    return [*code.co_names, *inner]


def _used_by(function: Any) -> Iterator[Any]:
    """What a function reads from outside itself. A compiled function stands for its source."""
    names = _names_in(function.__code__)
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for module in list(filter(ismodule, values)):
        if module.__name__.partition(".")[0] == function.__module__.partition(".")[0]:
            values += [vars(module)[name] for name in names if name in vars(module)]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    return map(unwrap, [*values, *(function.__defaults__ or ())])


def _ingredients(kernel: Callable) -> list[str]:
    """The source of every module that a kernel runs code of, and the constants that it freezes."""
    functions: list[Any] = [kernel]
    found = []
    for function in functions:  # grows as callees are met
        found += [_name(function), _source_hash(function.__code__.co_filename)]
        for value in _used_by(function):
            if _is_beside(value, kernel) and value not in functions:
                functions.append(value)
            found.append(_name(value))
    return found


def _name(value: Any) -> str:
    """Text for a value that is the same in every process and checkout."""
    if ismodule(value):
        return value.__name__
    if isclass(value) or isfunction(value):
        return f"{value.__module__}.{value.__qualname__}{getattr(value, '_fields', '')}"
    if isinstance(value, numba.types.BaseNamedTuple):  # Its own name leaves out the fields'.
        return f"{_name(value.instance_class)}{[*map(_name, value)]}"
    text = repr((value.dtype, value.tolist()) if isinstance(value, np.ndarray) else value)
    return re.sub(" at 0x[0-9a-f]+>", ">", text)


class _Cache(NullCache):
    """A kernel's compilations. A file that is missing or damaged is compiled again."""

    def __init__(self, function: Callable) -> None:
        self._function = function

    def _file(self, signature: Any, codegen: Any) -> Path:
        machine = codegen.magic_tuple(), numba.config.OPT, numba.config.BOUNDSCHECK
        key = _VERSIONS, machine, _ingredients(self._function), [*map(_name, signature)]
        home = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path())
        name = f"{self._function.__name__}-{sha256(repr(key).encode()).hexdigest()[:32]}"
        return home / "copwin" / "kernels" / name

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            stored = self._file(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if sha256(content).digest() != checksum:
            return None
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return  # It holds addresses of this process.
        file, content = self._file(signature, result.codegen), dumps(result._reduce())
        draft = file.with_name(f".{uuid4().hex}")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(sha256(content).digest() + content)
            draft.replace(file)
        except OSError as error:
            _warn_once(
                f"cannot keep compiled kernels in {file.parent} ({error.strerror}), so each run "
                "compiles them again; set NUMBA_CACHE_DIR to a folder that you can write to"
            )
            with suppress(OSError):
                draft.unlink()


@cache
def _warn_once(message: str) -> None:
    warnings.warn(message, stacklevel=1)
