"""What a user may write for `graph`: a built-in, a path, a file with options, or the edges."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Tag

from .._files import StrictModel, TableFile, TableSpec, VertexName

Format = Literal[
    "edges",
    "adjacency-matrix",
    "adjacency-list",
    "graphml",
    "gexf",
    "gml",
    "graph6",
    "node-link",
    "pajek",
    "matrix-market",
    "dimacs",
]


class GraphFile(TableFile):
    """A graph in a file. A table's options are for delimited text, and `label` for the rest."""

    format: Format | None = None
    directed: bool | None = None
    label: str | None = None
    positions: TableSpec | None = None


def _pair(edge: Any) -> Any:
    if not isinstance(edge, list | tuple) or len(edge) != 2:
        raise ValueError("write an edge as [from, to], and quote a name that holds a comma")
    return edge


class InlineGraph(StrictModel):
    """A graph written out. `vertices` fixes their order, and may list ones without an edge."""

    edges: list[Annotated[tuple[VertexName, VertexName], BeforeValidator(_pair)]]
    directed: bool = False
    vertices: list[VertexName] | None = None
    positions: TableSpec | None = None


def is_path(text: str) -> bool:
    """A name with a dot or a slash is a path."""
    return any(mark in text for mark in "./\\")


def _form(spec: Any) -> str:
    if isinstance(spec, GraphFile) or (isinstance(spec, Mapping) and "file" in spec):
        return "<file>"
    return "<edges>" if isinstance(spec, InlineGraph | Mapping) else "<name>"


GraphSpec = Annotated[
    Annotated[str, Tag("<name>")]
    | Annotated[GraphFile, Tag("<file>")]
    | Annotated[InlineGraph, Tag("<edges>")],
    Discriminator(_form),
]
