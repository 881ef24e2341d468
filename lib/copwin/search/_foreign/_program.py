"""A program as a method. It reads the problem from a JSON file, and prints plans as JSON."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..._errors import InputError
from ..._processes import Child, start_program
from .._meter import Meter
from .._method import Method
from ._export import FORMAT_HOLDS, write_json
from ._referee import foreign_method, referee

_VERSIONS = {"problem": 1, "problem_v2": 2}
"""The version of the file that each name stands for. A program gets no other."""
_OURS = (*_VERSIONS, "seed", "time_limit", "memory_limit")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SCRIPTS = {".py", ".js", ".mjs", ".jl", ".r", ".rb", ".pl", ".lua", ".m", ".sh", ".jar", ".java"}


def program_method(command: Sequence[str], options: Mapping[str, Any]) -> Method:
    """The method that runs `command`, with each `{name}` of ours or of `options` filled in."""
    _check(command, options)
    read = {name: n for name, n in _VERSIONS.items() if any(f"{{{name}}}" in a for a in command)}

    def search(meter: Meter) -> None:
        with TemporaryDirectory(prefix="copwin-", ignore_cleanup_errors=True) as folder:
            files = {name: Path(folder, f"{name}.json") for name in _VERSIONS}
            for name, version in read.items():
                write_json(meter.problem, files[name], version)

            def start(seconds: float) -> Child:
                ours = *map(str, files.values()), meter.seed, seconds, meter.limits.gigabytes
                values = dict(zip(_OURS, ours, strict=True)) | dict(options)
                try:
                    return start_program([_filled(argument, values) for argument in command])
                except OSError as error:
                    raise InputError(f"{command[0]} does not start: {error.strerror}") from None

            referee(meter, start)

    method = foreign_method(search)
    return replace(method, takes=FORMAT_HOLDS[min(read.values())]) if read else method


def program_files(command: Sequence[str]) -> list[str]:
    """The code that a command plainly runs: the program, if given by its path, and scripts."""
    scripts = [a for a in command[1:] if len(a) < 255 and Path(a).suffix.lower() in _SCRIPTS]
    return [command[0]] * _is_path(command[0]) + [name for name in scripts if Path(name).is_file()]


def _is_path(program: str) -> bool:
    return Path(program).name != program


def _check(command: Sequence[str], options: Mapping[str, Any]) -> None:
    program = command[0]
    if not shutil.which(program):
        hint = "; make it executable" if _is_path(program) else f"; write ./{program}"
        raise InputError(f"no program {program!r} can be run" + hint * Path(program).is_file())
    used = {name for argument in command for name in _PLACEHOLDER.findall(argument)}
    known = [*_OURS, *options]
    for name in used - set(known):  # Other braces may be the program's own.
        for near in get_close_matches(name, known, n=1, cutoff=0.75):
            raise InputError(f"the command has {{{name}}}; did you mean {{{near}}}?")
    for name in options:
        if name in _OURS:
            raise InputError(f"{name} cannot be an option: the run sets it")
        if name not in used:
            raise InputError(f"the option {name} is not passed; put {{{name}}} in the command")


def _filled(argument: str, values: Mapping[str, Any]) -> str:
    def text(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        if match[1] in _OURS and isinstance(value, float) and value.is_integer():
            return str(int(value))  # So that a program may read whole seconds as an integer.
        return value if isinstance(value, str) else json.dumps(value)

    return _PLACEHOLDER.sub(text, argument)
