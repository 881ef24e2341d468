"""Problem files: their keys, and how they and the files they name become a `Problem`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Field, Tag

from .._errors import InputError
from .._files import (
    Number,
    StrictModel,
    Vertex,
    WholeNumber,
    is_number,
    read_document,
    resolve,
    validated,
)
from .._messages import within
from .._notes import notes_held
from ..graphs import VertexIndex
from ..maps import map_files
from ._data_files import read_motion
from ._doubts import doubt_pair, doubt_reach
from ._graph import GraphOrArea, files_of_graph, graph_for_horizon, stops_of
from ._ground import named_file
from ._motion import checked_motion
from ._problem import Problem
from ._value_files import ValuesFile, read_values

_FILE_KEYS = ("prior", "pod", "motion", "sees", "travel", "tracks")


def _file_in(value: Any) -> Path | None:
    """The path that `value` names, alone or as the `file` among its options."""
    keys = dict(value) if isinstance(value, Mapping | ValuesFile) else {}
    return named_file(keys.get("file")) or named_file(value)


def _form(value: Any) -> str:
    if isinstance(value, Mapping | StrictModel):
        return "<mapping>"
    if isinstance(value, list | tuple):
        return "<rows>" if value and isinstance(value[0], list | tuple) else "<list>"
    return "<text>" if isinstance(value, str) and not is_number(value) else "<number>"


def _triples(*kinds: Any, name: str, form: str) -> Any:
    def check(row: Any) -> Any:
        if not isinstance(row, list | tuple) or len(row) != 3:
            raise ValueError(f"write {name} as [{form}]")
        return row

    return list[Annotated[tuple[*kinds], BeforeValidator(check)]]  # type: ignore[valid-type]


def _file_or(form: Any) -> Any:
    return Annotated[
        Annotated[form, Tag("<given>")] | Annotated[str, Tag("<text>")],
        Discriminator(lambda value: "<text>" if named_file(value) else "<given>"),
        _FileAsText,
    ]


_FileAsText = BeforeValidator(lambda value: str(path) if (path := named_file(value)) else value)
Transitions: Any = _triples(
    Vertex, Vertex, Number, name="a transition", form="from, to, probability"
)
Drift: Any = _triples(
    WholeNumber, WholeNumber, Number, name="an offset", form="rows, columns, probability"
)
Sees: Any = _file_or(_triples(Vertex, Vertex, Number, name="an entry", form="from, vertex, factor"))
Delays: Any = _file_or(
    _triples(Vertex, Vertex, WholeNumber, name="an edge", form="from, to, steps")
)


class OneMotion(StrictModel):
    """A lazy walk, the transitions one by one, or a drift."""

    stay: Number | None = None
    transitions: Transitions | None = None
    drift: Drift | None = None


OneMotionSpec: Any = _file_or(OneMotion)


class Motion(OneMotion):
    """Besides, a motion for each step, or tracks and the times at which they are searched."""

    steps: list[OneMotionSpec] | None = None
    cycle: bool | None = None
    tracks: Annotated[str, _FileAsText] | None = None
    first: Any = Field(None, alias="from")
    step: Number | None = None


class TravelByLength(StrictModel):
    attribute: str
    per_step: Number


StartSpec = Annotated[
    Annotated[Vertex, Tag("<one>")] | Annotated[list[Vertex], Tag("<many>")],
    Discriminator(lambda value: "<many>" if isinstance(value, list | tuple) else "<one>"),
]
ValuesSpec = Annotated[
    Annotated[Number, Tag("<number>")]
    | Annotated[str, Tag("<text>")]
    | Annotated[ValuesFile, Tag("<file>")]
    | Annotated[dict[Vertex, Number], Tag("<mapping>")]
    | Annotated[list[Number], Tag("<list>")]
    | Annotated[list[list[Number]], Tag("<rows>")],
    Discriminator(lambda value: "<file>" if _file_in(value) else _form(value)),
    BeforeValidator(lambda value: {"file": path} if (path := named_file(value)) else value),
]
MotionSpec: Any = _file_or(Motion)
TravelSpec = Annotated[
    Annotated[TravelByLength, Tag("<mapping>")] | Annotated[Delays, Tag("<list>")],
    Discriminator(
        lambda value: "<list>" if _form(value) != "<mapping>" or named_file(value) else "<mapping>"
    ),
]


class SearcherKeys(StrictModel):
    """The keys that a searcher may set for itself."""

    start: StartSpec | None = None
    pod: ValuesSpec | None = None
    end: StartSpec | None = None
    wait: bool | None = None
    radius: WholeNumber | None = None
    sees: Sees | None = None
    travel: TravelSpec | None = None


class ProblemFile(SearcherKeys):
    """The keys of a problem file. Only their form is checked here; `Problem` checks the rest."""

    graph: GraphOrArea
    prior: ValuesSpec | None = None
    motion: MotionSpec
    horizon: WholeNumber
    searchers: list[SearcherKeys] | None = None
    visibility: list[Number] | None = None
    reward: list[Number] | None = None
    done: list[Any] | None = None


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
    stops = stops_of(spec.start, spec.end, spec.searchers)
    graph = graph_for_horizon(spec.graph, spec.horizon, stops=stops, base=base)
    index = VertexIndex(graph)

    def read(key: Any, value: Any) -> Any:
        """A key's value as `Problem` takes it."""
        if isinstance(value, ValuesFile):
            with within(key):
                return read_values(value, key, graph, index, base)
        if isinstance(value, StrictModel):
            fields = type(value).model_fields
            parts = {fields[name].alias or name: part for name, part in value if part is not None}
            return {key: read(key, part) for key, part in parts.items()}
        if key in ("searchers", "steps"):
            return [read("motion", each) for each in value]
        if key in ("start", "end"):
            doubt_pair(key, value, graph)
        if key in ("sees", "travel", "tracks") and isinstance(value, str):
            return resolve(value, base)
        if key == "motion" and isinstance(value, str):
            with within(key), within(path := resolve(value, base)):
                return checked_motion(read_motion(path, len(graph), index), list(graph))
        return value

    # First, as it may give the lattice its place on the Earth.
    prior = read("prior", spec.prior)
    others = read(None, spec.model_copy(update={"graph": None, "prior": None}))
    problem = Problem(graph, prior=prior, **others)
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
        if key in ("searchers", "steps") and isinstance(value, list):
            for each in value:
                yield from _files_named({"motion": each})
        elif key in _FILE_KEYS:
            yield from [path] if (path := _file_in(value)) else _files_named(value)
