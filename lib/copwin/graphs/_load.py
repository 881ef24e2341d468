"""From what a user writes for `graph` to simple networkx graphs."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import networkx as nx

from .._errors import InputError
from .._files import (
    LATITUDE_HEADINGS,
    LONGITUDE_HEADINGS,
    VERTEX_HEADINGS,
    Columns,
    TableFile,
    read_columns,
    resolve,
    validated,
)
from .._limits import check_graph_size
from .._messages import within
from .._notes import count, note_read, notes_held
from ._cells import unbuilt_cells
from ._families import built_in, built_in_order
from ._graph_file import read_graphs
from ._listing import NOTHING, Edge, Listing, join, simple_graph
from ._names import VertexIndex
from ._spec import GraphFile, InlineGraph, is_path

GraphLike: TypeAlias = "nx.Graph | str | Path | Mapping[str, Any] | GraphFile | InlineGraph"

_AXES = {"lon": LONGITUDE_HEADINGS, "lat": LATITUDE_HEADINGS, "x": ["x"], "y": ["y"]}
_POSITIONS = Columns({"vertex": VERTEX_HEADINGS, **_AXES}, optional=list(_AXES))


def load_graph(spec: GraphLike, *, base: str | Path | None = None) -> nx.Graph:
    """The graph that `spec` gives, with no loops or parallel edges, its vertices in index order.

    Args:
        spec: A built-in's name such as `"grid:11x11"`, a path, `{"file": path, ...options}`,
            `{"edges": [...], "directed": False}`, or a networkx graph.
        base: The folder that relative paths start from; by default the working folder.

    Example:
        >>> sorted(load_graph("grid:2x3")[1])
        [0, 2, 4]
        >>> list(load_graph({"edges": [["quay", "pier"]], "directed": True}).edges)
        [('quay', 'pier')]
    """
    with notes_held():
        graph, *others = islice(load_graphs(spec, base=base), 2)
        if others:
            file = graph_files(spec, base=base)[0]
            raise InputError(f"{file}: it holds several graphs; keep one")
    return graph


def load_graphs(spec: GraphLike, *, base: str | Path | None = None) -> Iterator[nx.Graph]:
    """Each graph of a graph6 or GraphML file in turn, or the one that any other `spec` gives.

    Args:
        spec: As for `load_graph`.
        base: The folder that relative paths start from.

    Example:
        >>> [len(graph) for graph in load_graphs("petersen")]
        [10]
    """
    source = _source(spec)
    if isinstance(source, nx.Graph):
        yield _simple(source)
    elif isinstance(source, str):
        with within(source):
            graph = _simple(built_in(source))
        yield graph
    elif isinstance(source, InlineGraph):
        yield _positioned(_inline(source), source.positions, base)
    else:
        for graph in _from_file(source.seen_from(base)):
            yield _positioned(graph, source.positions, base)


def graph_files(spec: GraphLike, *, base: str | Path | None = None) -> list[Path]:
    """The files that loading `spec` would read.

    Args:
        spec: As for `load_graph`.
        base: The folder that relative paths start from.

    Example:
        >>> [file.name for file in graph_files({"file": "roads.csv", "positions": "towns.csv"})]
        ['roads.csv', 'towns.csv']
    """
    source = _source(spec)
    files = [source, getattr(source, "positions", None)]
    return [resolve(file.file, base) for file in files if isinstance(file, TableFile)]


def known_order(spec: GraphLike) -> int:
    """How many vertices `spec` has, if its name tells; otherwise 0."""
    source = _source(spec)
    if not isinstance(source, str):
        return 0
    with within(source):
        return built_in_order(source)


def _source(spec: GraphLike) -> nx.Graph | str | GraphFile | InlineGraph:
    if isinstance(spec, Path) or (isinstance(spec, str) and is_path(spec)):
        return GraphFile(file=Path(spec))
    if isinstance(spec, Mapping):
        return validated(GraphFile, spec) if "file" in spec else validated(InlineGraph, spec)
    if isinstance(spec, nx.Graph | str | GraphFile | InlineGraph):
        return spec
    raise InputError(f"expected a graph, a built-in's name or a path, not {type(spec).__name__}")


def _inline(spec: InlineGraph) -> nx.Graph:
    if spec.vertices is not None:
        index = VertexIndex(spec.vertices)
        with within("edges"):
            for name in chain.from_iterable(spec.edges):
                index[name]
    edges = [Edge(*ends) for ends in spec.edges]
    listing = Listing("edges", edges, dict.fromkeys(spec.vertices or [], NOTHING))
    return _simple(simple_graph(listing, directed=spec.directed))


def _positioned(graph: nx.Graph, table: TableFile | None, base: str | Path | None) -> nx.Graph:
    if table:
        with within((table := table.seen_from(base)).file):
            _add_positions(graph, table)
    return graph


def _add_positions(graph: nx.Graph, file: TableFile) -> None:
    """Give every vertex the longitude and latitude, or the x and y, that a table lists for it."""
    table = read_columns(file, _POSITIONS)
    on_earth = {"lon", "lat"} <= set(table.columns)
    if not (on_earth or {"x", "y"} <= set(table.columns)):
        raise InputError("name its columns vertex, longitude, latitude; or vertex, x, y")
    points = table.numbers(*(("lon", "lat") if on_earth else ("x", "y"))).T.tolist()
    vertices, index, places = list(graph), VertexIndex(graph), {}
    for line, name, (x, y) in zip(table.lines, table.text("vertex"), points, strict=True):
        with within(f"line {line}"):
            if (vertex := vertices[index[name]]) in places:
                raise InputError(f"duplicate vertex {name!r}; keep one row")
            if on_earth and not (abs(x) <= 180 and abs(y) <= 90):
                raise InputError(
                    f"{x:g}, {y:g} is not a longitude and latitude; name the columns x and y"
                )
            places[vertex] = {"lon": x, "lat": y} if on_earth else {"pos": (x, y)}
    if missing := [vertex for vertex in graph if vertex not in places]:
        raise InputError(f"no row for vertex {str(missing[0])!r}; every vertex needs one")
    nx.set_node_attributes(graph, places)
    note_read(file.file, f"the positions of {count(len(places), 'vertex', 'vertices')}", str(table))


def _from_file(file: GraphFile) -> Iterator[nx.Graph]:
    with within(file.file):
        yield from read_graphs(file)


def _simple(graph: nx.Graph) -> nx.Graph:
    if unbuilt_cells(graph) is not None:
        return graph
    if not len(graph):
        raise InputError("the graph has no vertices")
    check_graph_size(len(graph), graph.number_of_edges())
    if graph.is_multigraph() or nx.number_of_selfloops(graph):
        given, graph = graph, nx.DiGraph(graph) if graph.is_directed() else nx.Graph(graph)
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
        for _, _, data in graph.edges(data=True):  # networkx mixes those of parallel edges.
            data.pop("geometry", None)
            data.pop("length", None)
        for tail, head, data in given.edges(data=True):
            join(graph, tail, head, data)
    return graph
