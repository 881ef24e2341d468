"""The instances of a study: the points of its grid, and whole problem files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from glob import glob
from itertools import product
from pathlib import Path
from typing import Any

from ..._errors import InputError
from ..._files import resolve
from ..._messages import within
from ...experiment import ResultsFolder, digest, slug
from ...problem import PROBLEM_KEYS
from ._axes import Level, is_number, key_of, keys_set, levels, shown, value_on
from ._columns import axis_symbol, column_of
from ._config import GraphEntry, SearchConfig
from ._literature import PREFIX, literature_names, literature_problems
from ._problem_files import instances_folder, read_keys

BASE_AXES = ("pod", "rho", "horizon")


@dataclass(frozen=True)
class Instance:
    """One point of the grid, or one problem file."""

    name: str
    """That of its graph's entry, or of its file."""
    problem: dict[str, Any]
    """The keys of a problem file, with paths relative to the working directory."""
    levels: dict[str, Level]
    """Where it lies on each of the config's `axes`."""
    pattern: str | None = None
    """The entry of `problems` that found its file."""

    @property
    def horizon(self) -> int:
        return self.problem["horizon"]

    @property
    def family(self) -> str:
        """The entry of the config that it comes from."""
        return self.pattern or self.name

    @cached_property
    def axes(self) -> dict[str, Any]:
        """Its value on each axis, by the axis's column: a number, a path, a mapping and so on."""
        own = {column_of(axis): level.value for axis, level in self.levels.items()}
        return {axis: value_on(axis, self.problem) for axis in BASE_AXES} | own

    @property
    def cells(self) -> dict[str, float | str | None]:
        """Its entries in the tables. But for `axes`, one that is no number is None."""
        numbers = {axis: value if is_number(value) else None for axis, value in self.axes.items()}
        return numbers | {column_of(axis): level.shown for axis, level in self.levels.items()}

    @property
    def labels(self) -> dict[str, str]:
        """Its axis values as short text."""
        cells = self.cells.items()
        return {a: str(shown(a, self.axes[a]) if cell is None else cell) for a, cell in cells}

    @property
    def name_parts(self) -> dict[str, str]:
        """Its graph and axis values, as parts of a file name."""
        parts = {"graph": slug(self.name)}
        for column, value in self.axes.items():
            if is_number(value):
                parts[column] = f"{axis_symbol(column)}{value}"
            elif value is not None:
                parts[column] = f"{key_of(axis_symbol(column))}-{digest(value)[:6]}"
        return parts

    @cached_property
    def file_name(self) -> str:
        parts = [slug(self.name)] if self.pattern else dict.fromkeys(self.name_parts.values())
        return "_".join(parts) + ".yaml"

    @cached_property
    def id(self) -> str:
        """What the tables call it: the path at which the workflow writes its problem file."""
        return (instances_folder(ResultsFolder()) / self.file_name).as_posix()


def instances(config: SearchConfig) -> list[Instance]:
    """The grid and then the problem files, in the config's order. It reads those files."""
    return [*_grid(config), *instances_in_files(config)]


def stored_instances(config: SearchConfig, results: ResultsFolder) -> list[Instance]:
    """The same from the records, since the user's files may have changed or gone."""
    records = results.records("search") if config.problems else []
    found = {r.labels["name"]: r for r in records if "pattern" in r.labels}
    files = [
        _whole(name, record.settings["problem"], record.labels["pattern"], config)
        for name, record in found.items()
    ]
    return [*_grid(config), *_in_order(files, config)]


def _grid(config: SearchConfig) -> Iterator[Instance]:
    return (instance for entry in config.graphs for instance in instances_on(entry, config))


def instances_on(entry: GraphEntry, config: SearchConfig) -> Iterator[Instance]:
    """The instances on one graph. `axes` override its keys, which replace the base axes."""
    for point in product(*(levels(axis, given) for axis, given in config.axes.items())):
        changes = {key: value for level in point for key, value in level.keys.items()}
        own = _overridden(entry.given, changes)
        free = [axis for axis in BASE_AXES if not _settles(own, key_of(axis))]
        for values in product(*(getattr(config, axis) for axis in free)):
            problem = dict(own)
            for axis, value in zip(free, values, strict=True):
                problem |= keys_set(axis, value)
            yield Instance(entry.name, problem, dict(zip(config.axes, point, strict=True)))


def _overridden(given: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A key replaces its other forms, and tracks take the place of `prior`."""
    replaced = {form for key in changes if changes[key] is not None for form in _forms_of(key)}
    kept = {key: value for key, value in given.items() if key in changes or key not in replaced}
    keys = {key: value for key, value in (kept | changes).items() if value is not None}
    team, motion = keys.get("searchers", []), changes.get("motion")
    if changes.get("start") is not None and _settles({"searchers": team}, "start"):
        raise InputError("search.axes: `start` has no effect, as each searcher has its own")
    if isinstance(motion, Mapping) and "tracks" in motion and "prior" not in changes:
        keys.pop("prior", None)
    return keys


def _forms_of(key: str) -> set[str]:
    """The key, and any other that gives the same thing in another way."""
    meanings = {name: rules.instead_of or name for name, rules in PROBLEM_KEYS.items()}
    return {name for name in meanings if meanings[name] == meanings[key]}


def _settles(keys: dict[str, Any], key: str) -> bool:
    """Whether an axis for this key would be of no effect."""
    forms = _forms_of(key)
    owners = keys.get("modes" if key == "motion" else "searchers")
    entries = list(owners.values()) if isinstance(owners, dict) else owners
    is_own = isinstance(entries, list) and [isinstance(e, dict) and forms & {*e} for e in entries]
    return bool(forms & keys.keys() or (is_own and all(is_own)))


def instances_in_files(config: SearchConfig) -> list[Instance]:
    """The instances of `problems`, each named by its file, with its folder if need be."""
    patterns: dict[Path, str] = {}
    published: dict[str, str] = {}
    for position, pattern in enumerate(config.problems):
        if pattern.startswith(PREFIX):
            with within(f"search.problems.{position}"):
                published = dict.fromkeys(literature_names(pattern), pattern) | published
            continue
        path = resolve(pattern, None)
        matches = [path] if path.is_file() else map(Path, glob(str(path), recursive=True))  # noqa: PTH207
        if not (files := [file for file in matches if file.is_file()]):
            raise InputError(f"search.problems.{position}: no file matches {pattern!r}")
        known = {file.resolve() for file in patterns}
        patterns |= {file: pattern for file in files if file.resolve() not in known}
    names = [entry.name for entry in config.graphs]
    stems = Counter([*(file.stem for file in patterns), *names, *literature_problems()])
    found = [
        _whole(name, literature_problems()[name], published[name], config) for name in published
    ]
    for file, pattern in patterns.items():
        name = file.stem if stems[file.stem] == 1 else file.as_posix()
        with within(f"search.problems ({file})"):
            found.append(_whole(name, read_keys(file), pattern, config))
    return _in_order(found, config)


def _whole(name: str, problem: dict[str, Any], pattern: str, config: SearchConfig) -> Instance:
    values = {axis: value_on(axis, problem) for axis in config.axes}
    own = {axis: Level(value, shown(axis, value), {}) for axis, value in values.items()}
    return Instance(name, problem, own, pattern)


def _in_order(files: list[Instance], config: SearchConfig) -> list[Instance]:
    def place(instance: Instance) -> tuple[int, str, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), instance.name)  # 9 before 10
        return config.problems.index(instance.family), padded, instance.name

    return sorted(files, key=place)
