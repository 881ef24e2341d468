"""Problem files: how their keys, and the files that those name, become a `Problem`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

from .._errors import InputError
from .._files import StrictModel, TableFile, read_document, resolve, validated
from .._messages import within
from .._notes import notes_held
from ..graphs import VertexIndex
from ..maps import MapFile, map_files
from ._doubts import doubt_pair, doubt_reach
from ._graph import Loaded, files_of_graph, graph_for_horizon
from ._ground import named_file, named_table
from ._keys import KEYS, Key, ProblemFile
from ._problem import Problem
from ._searchers import stops_of
from ._value_files import read_values


def read_problem(path: str | Path) -> Problem:
    """The problem in a YAML or JSON file.

    Args:
        path: The file. Paths in it are relative to it.

    Example:
        >>> read_problem("examples/grid.yaml")
        <Problem on grid:11x11: 121 vertices, horizon 17>
    """
    with within(path):
        content = read_document(path)
        if content is None:
            raise InputError("the file is empty")
        return build_problem(content, base=Path(path).parent)


@notes_held()
def build_problem(
    content: Mapping[str, Any] | ProblemFile, *, base: str | Path | None = None
) -> Problem:
    """The problem that a problem file's keys describe.

    Args:
        content: The keys. Unlike those of `Problem`, any of them may name a file.
        base: The folder that relative paths start from; by default the working folder.

    Example:
        >>> keys = {"graph": "path:3", "start": 0, "prior": "uniform", "pod": 0.5}
        >>> build_problem(keys | {"motion": {"stay": 1}, "horizon": 2})
        <Problem on path:3: 3 vertices, horizon 2>
    """
    spec = validated(ProblemFile, content)
    graph = graph_for_horizon(spec.graph, spec.horizon, stops=stops_of(dict(spec)), base=base)
    index = VertexIndex(graph)

    def read(key: Any, value: Any) -> Any:
        """A key's value as `Problem` takes it."""
        if isinstance(value, MapFile):
            with within(key):
                return read_values(value, key, graph, index, base)
        if isinstance(value, StrictModel) and not isinstance(value, TableFile):
            fields = type(value).model_fields
            parts = {fields[name].alias or name: part for name, part in value if part is not None}
            return {key: read(key, part) for key, part in parts.items()}
        rules = KEYS.get(key, Key())
        if rules.each and isinstance(value, Mapping):
            return {name: read(rules.each, entry) for name, entry in value.items()}
        if rules.each:
            return [read(rules.each, entry) for entry in value]
        if rules.stop:
            doubt_pair(key, value, graph)
        if not (rules.file and (file := named_table(value))):
            return value
        file = file.seen_from(base)
        if not rules.load:
            return file
        with within(key), within(file.file):
            return rules.load(file, graph, index)

    # First, as it may give the lattice its place on the Earth.
    prior = read("prior", spec.prior)
    others = read(None, spec.model_copy(update={"graph": None, "prior": None}))
    problem = Problem(cast(Any, Loaded(graph)), prior=prior, **others)
    doubt_reach(problem.core)
    return problem


def referenced_files(
    content: Mapping[str, Any] | ProblemFile, *, base: str | Path | None = None
) -> list[Path]:
    """The files that `build_problem` would read. `content` may lack keys, or have others."""
    keys = dict(content)
    files = files_of_graph(keys["graph"], base) if "graph" in keys else []
    return files + [file for name in _files_named(keys) for file in map_files(resolve(name, base))]


def _files_named(keys: Any) -> Iterator[Path]:
    for key, value in dict(keys).items() if isinstance(keys, Mapping | StrictModel) else ():
        rules = KEYS.get(key, Key())
        if rules.each and isinstance(value, list | Mapping) and not named_file(value):
            for entry in value.values() if isinstance(value, Mapping) else value:
                is_key = rules.each in KEYS
                yield from _files_named({rules.each: entry} if is_key else entry)
        elif rules.file:
            yield from [path] if (path := named_file(value)) else _files_named(value)
