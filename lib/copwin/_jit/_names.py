"""Names a compilation by a hash of all that goes into it, so that none is ever stale."""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from inspect import isclass, iscode, isfunction, ismodule, unwrap
from pathlib import Path
from types import CodeType
from typing import Any

import llvmlite
import numba
import numpy as np


@cache
def _source_hash(file: str | Path) -> str:
    return sha256(Path(file).read_bytes()).hexdigest()


_VERSIONS = (
    *map(_source_hash, sorted(Path(__file__).parent.glob("*.py"))),
    sys.version,
    *(m.__version__ for m in (llvmlite, numba, np)),
)


def pin_sources(function: Callable) -> None:
    """Hash a function's sources now, as they were imported: they may be edited before its call."""
    for used in function, *_used_by(function):
        if _is_beside(used, function):
            _source_hash(used.__code__.co_filename)


def compilation_name(function: Callable, signature: Any, codegen: Any) -> str:
    """A file name that changes with anything that would change the machine code."""
    machine = codegen.magic_tuple(), numba.config.OPT, numba.config.BOUNDSCHECK
    key = _VERSIONS, machine, _ingredients(function), [*map(_name, signature)]
    return f"{function.__name__}-{sha256(repr(key).encode()).hexdigest()[:32]}"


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
    return re.sub(" at 0x[0-9a-fA-F]+>", ">", text)  # Windows writes capitals.
