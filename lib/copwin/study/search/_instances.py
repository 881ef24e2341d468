"""The instances of the grid, and their problem files."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from ..._files import resolve
from ...experiment import ResultsFolder, digest, slug
from ...problem import referenced_files
from ._config import GraphEntry, SearchConfig


@dataclass(frozen=True)
class Instance:
    """One point of the grid."""

    name: str
    """That of its graph's entry."""
    axes: dict[str, Any]
    """Its value on each axis: a number, a path or a mapping."""
    problem: dict[str, Any]
    """The keys of a problem file, with paths relative to the working directory."""

    @property
    def horizon(self) -> int:
        return self.problem["horizon"]

    @property
    def numbers(self) -> dict[str, float | None]:
        """Its axis values, with None for each that is no number."""
        return {a: v if isinstance(v, int | float) else None for a, v in self.axes.items()}

    @property
    def labels(self) -> dict[str, str]:
        """Its axis values as short text."""
        return {a: "custom" if isinstance(v, dict) else str(v) for a, v in self.axes.items()}

    @property
    def name_parts(self) -> dict[str, str]:
        """Its graph and axis values, as parts of a file name."""
        parts = {"graph": slug(self.name)}
        for axis, number in self.numbers.items():
            if number is None:
                parts[axis] = f"{_key_of(axis)}-{digest(self.axes[axis])[:6]}"
            else:
                parts[axis] = f"{axis_symbol(axis)}{number}"
        return parts

    @cached_property
    def file_name(self) -> str:
        return "_".join(self.name_parts.values()) + ".yaml"

    @cached_property
    def id(self) -> str:
        """What the tables call it: the path at which the workflow writes its problem file."""
        return (instances_folder(ResultsFolder()) / self.file_name).as_posix()


def axis_symbol(axis: str) -> str:
    """An axis in short, for headings and file names."""
    return "T" if axis == "horizon" else axis


def instances_on(entry: GraphEntry, config: SearchConfig) -> Iterator[Instance]:
    """The instances on one graph. A key of the entry's own replaces the axis that would set it."""
    own = entry.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
    axes: dict[str, list[Any]] = {"pod": config.pod, "rho": config.rho, "horizon": config.horizon}
    for axis in axes:
        if _key_of(axis) in own:
            axes[axis] = [_axis_value(axis, own[_key_of(axis)])]
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        keys = {_key_of(axis): _key_value(axis, value) for axis, value in point.items()}
        yield Instance(entry.name, point, own | {k: v for k, v in keys.items() if k not in own})


# An axis sets the problem's key of its name, but for rho, which is short for a lazy walk.
def _key_of(axis: str) -> str:
    return "motion" if axis == "rho" else axis


def _key_value(axis: str, value: Any) -> Any:
    return {"stay": value} if axis == "rho" else value


def _axis_value(axis: str, value: Any) -> Any:
    stay = value.get("stay") if axis == "rho" and isinstance(value, dict) else None
    return float(stay) if isinstance(stay, int | float) else value


def instances(config: SearchConfig) -> list[Instance]:
    """The whole grid, in the config's order."""
    return [instance for entry in config.graphs for instance in instances_on(entry, config)]


def instances_folder(results: ResultsFolder) -> Path:
    """Where the problem files lie."""
    return results.folder / "instances"


def write_instances(results: ResultsFolder, problems: dict[str, dict[str, Any]]) -> None:
    """Replace the folder of problem files, all at once."""
    folder = instances_folder(results)
    draft = results.state / "instances.draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for file_name, problem in problems.items():
        moved = {key: _seen_from(folder, key, value) for key, value in problem.items()}
        text = yaml.safe_dump(moved, sort_keys=False, default_flow_style=None, allow_unicode=True)
        (draft / file_name).write_text(text, encoding="utf-8")
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def _seen_from(folder: Path, key: str, value: Any) -> Any:
    """A problem's value, with any path in it made relative to `folder`."""
    files = referenced_files({key: value})

    def moved(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: moved(each) for name, each in part.items()}
        if isinstance(part, list):
            return list(map(moved, part))
        if isinstance(part, str) and resolve(part, None) in files:
            return os.path.relpath(resolve(part, None).resolve(), folder.resolve())
        return part

    return moved(value) if files else value
