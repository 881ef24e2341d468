"""Runs, their batches, and the store that keeps each finished run under its key.

A key is a hash of all that decides a run's result: the function, its settings, the contents of the
user's files and the source of the solver. So a stored result is never stale, and a run is never
made twice, whatever else changes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from .._errors import InputError
from ._files import digest, files_digest, read_json, source_digest, write_json

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Run:
    """One call, `function(**settings)`, that takes and returns JSON data."""

    function: str
    """As `"package.module:function"`."""
    settings: Mapping[str, Any]
    sources: tuple[str, ...]
    """The files and folders of the copwin package that the result depends on."""
    files: tuple[str, ...] = ()
    """The user's files that the run reads."""
    labels: Mapping[str, Any] = field(default_factory=dict)
    """Names for the tables. They are no part of the key, so renaming solves nothing."""

    @cached_property
    def key(self) -> str:
        """The name under which the result is stored."""
        code = source_digest(*self.sources)
        return digest([FORMAT_VERSION, self.function, self.settings, code, _contents(self.files)])


@cache
def _contents(files: tuple[str, ...]) -> str:
    return files_digest(map(Path, files))


@dataclass(frozen=True, kw_only=True)
class Batch:
    """The runs that one job makes, and what a cluster should set aside for it."""

    name: str
    """Made of grid values, and safe as a file name."""
    runs: Sequence[Run]
    seconds: float = 60.0
    """The expected time of all the runs together."""
    memory_gb: float = 1.0
    """The most that any of the runs needs."""


@dataclass(frozen=True, kw_only=True)
class Record:
    """A run and its outcome: a `result`, or the `error` that it crashed with."""

    labels: Mapping[str, Any]
    settings: Mapping[str, Any]
    result: Any = None
    error: str | None = None
    cpu: str = ""


class Store:
    """A folder with one file for each finished run, and one for each run that last crashed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, key: str, *, failed: bool = False) -> Path:
        return self.folder / f"{key}{'.error' if failed else ''}.json"

    def has(self, key: str) -> bool:
        """Whether the run has finished. One that crashed has not, so it is tried again."""
        path = self._path(key)
        # A power cut can leave a renamed file empty.
        return path.exists() and path.stat().st_size > 0

    def save(self, key: str, record: Record) -> None:
        """Keep an outcome."""
        failed = record.error is not None
        write_json(self._path(key, failed=failed), {"format": FORMAT_VERSION, **asdict(record)})
        if not failed:
            self._path(key, failed=True).unlink(missing_ok=True)

    def load(self, key: str) -> Record:
        """The result of a run, or else its last error."""
        path = self._path(key, failed=not self.has(key))
        try:
            stored = read_json(path)
            del stored["format"]
            return Record(**stored)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged ({error}); delete it and run again") from None
