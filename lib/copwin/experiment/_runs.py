"""Runs, their keys, their batches and their outcomes.

A key is a hash of all that decides a run's result, and of nothing else: the function, its options,
the content that it reads, the source of its solver and the versions of its numerical libraries.
So a stored result is never stale, and a run is never made twice, whatever else changes.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ._digests import digest, files_digest, source_digest
from ._sources import module_source

FORMAT_VERSION = 1

_version = cache(version)


@dataclass(frozen=True, kw_only=True)
class Run:
    """One call, `function(**settings)`, that returns JSON data.

    Args:
        function: As `"package.module:function"`.
        settings: Its arguments, as JSON data.
        sources: The files and folders of the copwin package that decide the result, besides the
            module of `function`. The key follows their imports too.
        libraries: The distributions whose versions do.
        readers: For each setting that names something to read, such as a problem, the
            `"module:function"` that takes it and returns the thing and a hash of its content.
            `function` gets the thing, and the key has the hash in the setting's place.
        files: Files that `function` opens by itself. The key has their bytes.
        labels: Names for the tables. They are no part of the key, so renaming solves nothing.

    Example:
        >>> run = Run(function="builtins:dict", settings={"a": 1}, sources=())
        >>> run.key == Run(**run.orders | {"labels": {"name": "first"}}).key
        True
    """

    function: str
    settings: Mapping[str, Any]
    sources: tuple[str, ...]
    libraries: tuple[str, ...] = ()
    readers: Mapping[str, str] = field(default_factory=dict)
    files: tuple[str, ...] = ()
    labels: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        """The name under which the result is stored."""
        readers = self.readers.items()
        return self._key({name: content_digest(by, self.settings[name]) for name, by in readers})

    @property
    def orders(self) -> dict[str, Any]:
        """The keywords that make this run again, in another process."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def read(self) -> tuple[dict[str, Any], str]:
        """Call the readers, for the function's arguments and the key of just that content."""
        arguments, digests = dict(self.settings), {}
        for name, reader in self.readers.items():
            arguments[name], digests[name] = resolve_name(reader)(self.settings[name])
        return arguments, self._key(digests)

    def _key(self, digests: Mapping[str, str]) -> str:
        content = [{**self.settings, **digests}, files_digest(map(Path, self.files))]
        sources = *self.sources, *module_source(self.function.partition(":")[0])
        code = [source_digest(*sources), {name: _version(name) for name in self.libraries}]
        return digest([FORMAT_VERSION, self.function, content, code])


def content_digest(reader: str, setting: Any) -> str:
    """The hash that `reader` gives of a setting. Many runs share one, so it is read only once."""
    return _content_digest(reader, json.dumps(setting), Path.cwd())


@cache
def _content_digest(reader: str, setting: str, _folder: Path) -> str:
    return resolve_name(reader)(json.loads(setting))[1]


@dataclass(frozen=True, kw_only=True)
class Batch:
    """The runs that one job makes, and what a cluster should set aside for it.

    Args:
        name: Made of grid values, and safe as a file name.
        runs: The runs, of which the job makes those that are not yet stored.
        seconds: The expected time of all the runs together.
        memory_gb: The most that any of the runs needs.
        threads: Likewise.

    Example:
        >>> run = Run(function="builtins:dict", settings={"a": 1}, sources=())
        >>> Batch(name="ring_T5", runs=[run], seconds=2).memory_gb
        1.0
    """

    name: str
    runs: Sequence[Run]
    seconds: float = 60.0
    memory_gb: float = 1.0
    threads: int = 1


@dataclass(frozen=True, kw_only=True)
class Record:
    """A run and its outcome.

    Args:
        labels: The run's names for the tables.
        settings: Its arguments.
        result: What it returned, unless it crashed.
        error: The traceback or the cause of death, if it did.
        cpu: The processor that made it.

    Example:
        >>> Record(labels={"solver": "sweep"}, settings={}, result={"value": 0.5}).error is None
        True
    """

    labels: Mapping[str, Any]
    settings: Mapping[str, Any]
    result: Any = None
    error: str | None = None
    cpu: str = ""
