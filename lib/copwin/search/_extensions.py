"""Loads a user's bound or order from their own Python file."""

import sys
from collections.abc import Callable
from hashlib import sha256
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from copwin._errors import InputError
from copwin._files import resolve


def load_extension(
    reference: str, *, base: str | PathLike[str] | None = None
) -> Callable[..., Any]:
    """The function named by `"file.py:function"`. A relative path starts from `base`."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name:
        raise InputError(f"{reference!r} names no function; write it as FILE.py:FUNCTION")
    path = resolve(file, Path(base or "."))
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    # Compiled afresh: cached bytecode can miss an edit made within the same second.
    module = ModuleType(f"copwin_extension_{sha256(source).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        raise InputError(f"{path} fails to load: {type(error).__name__}: {error}") from error
    function = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{path} defines no function {name!r}")
    return function
