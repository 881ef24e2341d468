"""From what a user writes for `graph` to simple networkx graphs."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import networkx as nx

from .._errors import InputError
from .._files import resolve, validated
from .._limits import check_graph_size
from .._messages import within
from .._notes import notes_held
from ._cells import unbuilt_cells
from ._families import built_in, built_in_order
from ._graph_file import read_graphs
from ._listing import NOTHING, Edge, Listing, join, simple_graph
from ._names import VertexIndex
from ._position_table import add_positions
from ._spec import GraphFile, InlineGraph, is_path

GraphLike: TypeAlias = "nx.Graph | str | Path | Mapping[str, Any] | GraphFile | InlineGraph"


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
        for graph in _from_file(source, base):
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
    paths = [getattr(source, option, None) for option in ("file", "positions")]
    return [resolve(path, base) for path in paths if path]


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


def _positioned(graph: nx.Graph, table: Path | None, base: str | Path | None) -> nx.Graph:
    if table:
        with within(path := resolve(table, base)):
            add_positions(graph, path)
    return graph


def _from_file(spec: GraphFile, base: str | Path | None) -> Iterator[nx.Graph]:
    with within(path := resolve(spec.file, base)):
        yield from read_graphs(path, spec)


def _simple(graph: nx.Graph) -> nx.Graph:
    if unbuilt_cells(graph) is not None:
        return graph
    if not len(graph):
        raise InputError("the graph has no vertices")
    check_graph_size(len(graph), graph.number_of_edges())
    if graph.is_multigraph() or nx.number_of_selfloops(graph):
        given, graph = graph, nx.DiGraph(graph) if graph.is_directed() else nx.Graph(graph)
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
        for tail, head, data in given.edges(data=True):
            join(graph, tail, head, data)
    return graph
