"""Problem files: their keys, and how they and the files they name become a `Problem`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Discriminator, Tag, model_validator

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
from ..graphs import GraphSpec, VertexIndex, graph_files, is_path
from ._data_files import read_motion, read_values
from ._motion import checked_motion
from ._problem import Problem, graph_for_horizon
from ._values import pod_vector, prior_vector


def _named_file(value: Any) -> str | None:
    """The path, if `value` is one, or is `{file: path}` or `{transitions: path}`."""
    if isinstance(value, Mapping) and set(value) in ({"file"}, {"transitions"}):
        (value,) = value.values()
    if isinstance(value, Path) or (
        isinstance(value, str) and is_path(value) and not is_number(value)
    ):
        return str(value)
    return None


def _form(value: Any) -> str:
    if isinstance(value, Mapping | Motion):
        return "<mapping>"
    if isinstance(value, list | tuple):
        return "<rows>" if value and isinstance(value[0], list | tuple) else "<list>"
    return "<text>" if isinstance(value, str) and not is_number(value) else "<number>"


def _triple(transition: Any) -> Any:
    if not isinstance(transition, list | tuple) or len(transition) != 3:
        raise ValueError("write a transition as [from, to, probability]")
    return transition


class Motion(StrictModel):
    """A lazy walk, or the transitions one by one."""

    stay: Number | None = None
    transitions: list[Annotated[tuple[Vertex, Vertex, Number], BeforeValidator(_triple)]] | None = (
        None
    )

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.stay is None) == (self.transitions is None):
            raise ValueError("give either `stay` or `transitions`")
        return self


_FileAsText = BeforeValidator(lambda value: _named_file(value) or value)

StartSpec = Annotated[
    Annotated[Vertex, Tag("<one>")] | Annotated[list[Vertex], Tag("<many>")],
    Discriminator(lambda value: "<many>" if isinstance(value, list | tuple) else "<one>"),
]
ValuesSpec = Annotated[
    Annotated[Number, Tag("<number>")]
    | Annotated[str, Tag("<text>")]
    | Annotated[dict[Vertex, Number], Tag("<mapping>")]
    | Annotated[list[Number], Tag("<list>")]
    | Annotated[list[list[Number]], Tag("<rows>")],
    Discriminator(_form),
    _FileAsText,
]
MotionSpec = Annotated[
    Annotated[Motion, Tag("<mapping>")] | Annotated[str, Tag("<text>")],
    Discriminator(lambda value: "<text>" if _named_file(value) else "<mapping>"),
    _FileAsText,
]


class ProblemFile(StrictModel):
    """The keys of a problem file. Only their form is checked here; `Problem` checks the rest."""

    graph: GraphSpec
    start: StartSpec
    prior: ValuesSpec
    pod: ValuesSpec
    motion: MotionSpec
    horizon: WholeNumber


def read_problem(path: str | Path) -> Problem:
    """The problem in a YAML or JSON file. Paths in it are relative to the file."""
    with within(path):
        content = read_document(path)
        if content is None:
            raise InputError("the file is empty")
        return build_problem(content, base=Path(path).parent)


def build_problem(
    content: Mapping[str, Any] | ProblemFile, *, base: str | Path | None = None
) -> Problem:
    """The problem that a problem file's keys describe. Paths are relative to the folder `base`."""
    spec = validated(ProblemFile, content)
    graph = graph_for_horizon(spec.graph, spec.horizon, base=base)
    index = VertexIndex(graph)
    prior: Any = spec.prior
    pod: Any = spec.pod
    motion: Any = spec.motion
    if name := _named_file(prior):
        with within("prior"), within(path := resolve(name, base)):
            prior = prior_vector(read_values(path, "prior", graph, index), graph, index)
    if name := _named_file(pod):
        with within("pod"), within(path := resolve(name, base)):
            pod = pod_vector(read_values(path, "pod", graph, index), graph, index)
    if name := _named_file(motion):
        with within("motion"), within(path := resolve(name, base)):
            motion = checked_motion(read_motion(path, len(graph), index), list(graph))
    else:
        motion = {key: value for key, value in motion if value is not None}
    return Problem(
        graph, start=spec.start, prior=prior, pod=pod, motion=motion, horizon=spec.horizon
    )


def referenced_files(
    content: Mapping[str, Any] | ProblemFile, *, base: str | Path | None = None
) -> list[Path]:
    """The files that `build_problem` would read. `content` may lack keys, or have others."""
    keys = dict(content)
    names = [_named_file(keys.get(key)) for key in ("prior", "pod", "motion")]
    files = graph_files(keys["graph"], base=base) if "graph" in keys else []
    return files + [resolve(name, base) for name in names if name]
