"""The folder of compiled kernels, which any number of checkouts and processes can share.

Numba's own cache goes by a file's path, misses an edit to a callee in another file, and fails on a
damaged index. Here each compilation is one file, and one process makes it while the others wait.
"""

import os
import pickle
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4

from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from .._compiling import cache_missed, compiling
from ._names import compilation_name

KEPT_DAYS, KEPT_BYTES = 30, 200e6
_DAY = 86_400
_LONGEST_WAIT = 120  # seconds, for a process that may have been suspended
_CHECKSUM_BYTES = sha256().digest_size


class Cache(NullCache):
    """A kernel's compilations. A file that is missing or damaged is compiled again."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._compile: Callable[[Any], Any] = dispatcher.compile
        self._held = ExitStack()
        dispatcher._cache, dispatcher.compile = self, self.compile

    def compile(self, signature: Any) -> Any:
        """Load or compile the kernel, off the clock, and then let go of its file."""
        with global_compiler_lock, compiling(), self._held:
            return self._compile(signature)

    def _file(self, signature: Any) -> Path:
        home = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path())
        function, codegen = self._dispatcher.py_func, self._dispatcher.targetctx.codegen()
        return home / "copwin" / "kernels" / compilation_name(function, signature, codegen)

    def load_overload(self, signature: Any, context: Any) -> Any:
        file = self._file(signature)
        if (content := _read(file)) is None:
            self._claim(file)
            if (content := _read(file)) is None:
                return None
        # Numba's cache would load the whole compiler here, which takes longer than a small solve.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(content))

    def _claim(self, file: Path) -> None:
        """Wait for any process that is compiling this file, and keep the others waiting."""
        from filelock import FileLock

        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
        cache_missed(shared=os.access(file.parent, os.W_OK))
        # Where files cannot be locked, the worst that happens is that both compile.
        with suppress(OSError, NotImplementedError):
            lock = FileLock(file.parent.with_name("locks") / file.name, timeout=_LONGEST_WAIT)
            self._held.enter_context(lock)

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return  # It holds addresses of this process.
        file, content = self._file(signature), dumps(result._reduce())
        draft = file.with_name(f".{uuid4().hex}")
        try:
            draft.write_bytes(sha256(content).digest() + content)
            draft.replace(file)
        except OSError as error:
            _warn_once(
                f"cannot keep compiled kernels in {file.parent} ({error.strerror}), so each run "
                "compiles them again; set NUMBA_CACHE_DIR to a folder that you can write to"
            )
            with suppress(OSError):
                draft.unlink()
        _evict(file.parent)


def _read(file: Path) -> bytes | None:
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(file)  # Eviction goes by the last use.
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if sha256(content).digest() == checksum else None


@cache
def _evict(folder: Path) -> None:
    """Remove what has long gone unused, and the least recently used of what is too much."""
    with suppress(OSError):  # Another process may be at it too.
        files = [(file.stat(), file) for file in folder.iterdir()]
        size = 0
        for facts, file in sorted(files, key=lambda entry: -entry[0].st_mtime):
            size += facts.st_size
            if size > KEPT_BYTES or facts.st_mtime < time.time() - KEPT_DAYS * _DAY:
                file.unlink()
                (folder.with_name("locks") / file.name).unlink(missing_ok=True)


@cache
def _warn_once(message: str) -> None:
    warnings.warn(message, stacklevel=1)
