"""Problem files in and out of a study, with the paths in them kept true."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from ..._errors import InputError
from ..._files import read_document, resolve, validated
from ...experiment import ResultsFolder
from ...problem import ProblemFile, referenced_files


def instances_folder(results: ResultsFolder) -> Path:
    """Where the problem files lie."""
    return results.folder / "instances"


def read_keys(file: Path) -> dict[str, Any]:
    """A problem file's keys as JSON data, with paths relative to the working directory."""
    checked = validated(ProblemFile, read_document(file))
    keys = checked.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True)
    return _with_paths(keys, lambda path: resolve(path, file.parent).as_posix())


def write_instances(results: ResultsFolder, problems: dict[str, dict[str, Any]]) -> None:
    """Replace the folder of problem files, all at once."""
    folder = instances_folder(results)
    draft = results.state / "instances.draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)

    def seen_from_folder(path: str) -> str:
        file = resolve(path, None).resolve()
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            file = Path(os.path.relpath(file, folder.resolve()))
        return file.as_posix()

    for file_name, problem in problems.items():
        moved = _with_paths(problem, seen_from_folder)
        text = yaml.safe_dump(moved, sort_keys=False, default_flow_style=None, allow_unicode=True)
        (draft / file_name).write_text(text, encoding="utf-8")
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def _with_paths(problem: dict[str, Any], moved: Callable[[str], str]) -> dict[str, Any]:
    """A copy with each path moved. A vertex or a column may be named like a file, and stays."""
    if not (files := referenced_files(problem)):
        return problem
    copy = json.loads(json.dumps(problem))  # Parts that were one object must each move once.
    probe = Path("probe/probe")
    for holder, place in list(_texts(copy)):
        if resolve(text := holder[place], None) in files:
            holder[place], is_path = str(probe), False
            with suppress(InputError):
                is_path = probe in referenced_files(copy)
            holder[place] = moved(text) if is_path else text
    return copy


def _texts(holder: Any) -> Iterator[tuple[Any, Any]]:
    """The list or mapping, and the place in it, of each text at any depth."""
    for place, part in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(part, str):
            yield holder, place
        elif isinstance(part, dict | list):
            yield from _texts(part)
