"""From what a user writes for `graph` to simple networkx graphs."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias, get_args

import networkx as nx

from .._errors import InputError
from .._files import resolve, validated
from .._limits import check_graph_size
from .._messages import within
from . import _formats
from ._edge_list import read_edges
from ._families import built_in, built_in_order
from ._names import VertexIndex, labels, vertex_text
from ._position_table import add_positions
from ._spec import Format, GraphFile, InlineGraph, is_path

GraphLike: TypeAlias = "nx.Graph | str | Path | Mapping[str, Any] | GraphFile | InlineGraph"

_FORMAT_OF_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(["", ".csv", ".tsv", ".tab", ".txt", ".dat", ".edges", ".edgelist"], "edges"),
    ".graphml": "graphml",
    ".xml": "graphml",
    ".gml": "gml",
    ".g6": "graph6",
    ".graph6": "graph6",
    ".json": "node-link",
}
_READERS = {
    "graphml": _formats.read_graphml,
    "gml": _formats.read_gml,
    "graph6": _formats.read_graph6,
    "node-link": _formats.read_node_link,
}


def load_graph(spec: GraphLike, *, base: str | Path | None = None) -> nx.Graph:
    """The graph that `spec` gives, with no loops or parallel edges, its vertices in index order.

    Args:
        spec: A built-in's name such as `"grid:11x11"`, a path, `{"file": path, ...options}`,
            `{"edges": [...], "directed": False}`, or a networkx graph.
        base: The folder that relative paths start from; by default the working folder.
    """
    graph, *others = islice(load_graphs(spec, base=base), 2)
    if others:
        raise InputError(f"{graph_files(spec, base=base)[0]}: it holds several graphs; keep one")
    return graph


def load_graphs(spec: GraphLike, *, base: str | Path | None = None) -> Iterator[nx.Graph]:
    """Each graph of a graph6 file in turn, or the one graph that any other `spec` gives."""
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
    """The files that loading `spec` would read."""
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
    return _from_edges(spec.edges, spec.vertices or [], directed=spec.directed)


def _positioned(graph: nx.Graph, table: Path | None, base: str | Path | None) -> nx.Graph:
    if table:
        with within(path := resolve(table, base)):
            add_positions(graph, path)
    return graph


def _from_file(spec: GraphFile, base: str | Path | None) -> Iterator[nx.Graph]:
    path = resolve(spec.file, base)
    with within(path):
        graph = None
        for graph in _read(path, spec):
            graph.name = path.stem
            yield graph
        if graph is None:
            raise InputError("the file is empty")


def _read(path: Path, spec: GraphFile) -> Iterator[nx.Graph]:
    kind = spec.format or _FORMAT_OF_SUFFIX.get(path.suffix.lower())
    if kind is None:
        raise InputError(
            f"{path.suffix} is not a known kind of graph file; save it as .csv, or give "
            f"`format:` beside `file:`, one of {', '.join(get_args(Format))}"
        )
    for option in ["label"] if kind == "edges" else ["header", "columns"]:
        if getattr(spec, option) is not None:
            raise InputError(f"`{option}` does not apply to the format {kind}; remove it")
    if kind == "edges":
        edges = read_edges(path, header=spec.header, columns=spec.columns)
        yield _from_edges(edges, [], directed=bool(spec.directed))
    else:
        yield from (_relabelled(graph, spec) for graph in _READERS[kind](path))


def _from_edges(
    edges: Sequence[tuple[Hashable, Hashable]], vertices: Sequence[Hashable], *, directed: bool
) -> nx.Graph:
    label = labels(dict.fromkeys(chain(vertices, chain.from_iterable(edges))))
    check_graph_size(len(label), len(edges))
    graph: nx.Graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(label.values())
    graph.add_edges_from((label[tail], label[head]) for tail, head in edges if tail != head)
    return _simple(graph)


def _relabelled(read: nx.Graph, spec: GraphFile) -> nx.Graph:
    """A file's graph with copwin's labels, and without the data on its edges."""
    if spec.directed and not read.is_directed():
        raise InputError("the file's edges have no direction; remove `directed: true`")
    names = {}
    for node, data in read.nodes(data=True):
        if spec.label and spec.label not in data:
            raise InputError(f"node {node!r} has no {spec.label!r} to be its label")
        names[node] = vertex_text(data[spec.label] if spec.label else node)
    VertexIndex(names.values())  # Refuses two nodes of one name.
    graph = _from_edges(
        [(names[tail], names[head]) for tail, head in read.edges()],
        list(names.values()),
        directed=read.is_directed() and spec.directed is not False,
    )
    if "crs" in read.graph:
        graph.graph["crs"] = read.graph["crs"]
    for vertex, (_, data) in zip(graph, read.nodes(data=True), strict=True):
        graph.nodes[vertex].update(data)
    return graph


def _simple(graph: nx.Graph) -> nx.Graph:
    if not len(graph):
        raise InputError("the graph has no vertices")
    check_graph_size(len(graph), graph.number_of_edges())
    if graph.is_multigraph() or nx.number_of_selfloops(graph):
        graph = nx.DiGraph(graph) if graph.is_directed() else nx.Graph(graph)
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph
