"""Choosing the reader for a graph file, and saying what it found."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import networkx as nx

from .._errors import InputError
from .._files import TABLE_OPTIONS, first_bytes
from .._notes import count, note_read
from ._adjacency_files import read_adjacency_list, read_adjacency_matrix
from ._edge_list import read_edge_list
from ._listing import Listing, check_ids, simple_graph
from ._nested_formats import read_gexf, read_gml, read_graphml, read_node_link
from ._numbered_formats import read_dimacs, read_graph6, read_matrix_market, read_pajek
from ._spec import Format, GraphFile


class _Reader(NamedTuple):
    """`signature` is what only this format has near its beginning. It outranks the suffix."""

    read: Callable[[GraphFile], Iterator[Listing]]
    suffixes: tuple[str, ...]
    options: tuple[str, ...] = ("label",)
    signature: bytes | None = None


_READERS: dict[Format, _Reader] = {
    "edges": _Reader(
        read_edge_list,
        ("", ".csv", ".tsv", ".tab", ".txt", ".dat", ".edges", ".edgelist"),
        options=TABLE_OPTIONS,
    ),
    "adjacency-matrix": _Reader(read_adjacency_matrix, (), ("delimiter", "decimal")),
    "adjacency-list": _Reader(read_adjacency_list, (".adjlist",), ("delimiter",)),
    "graphml": _Reader(read_graphml, (".graphml", ".xml"), signature=rb"(?:^|>)\s*<graphml\b"),
    "gexf": _Reader(read_gexf, (".gexf",), signature=rb"(?:^|>)\s*<gexf\b"),
    "gml": _Reader(read_gml, (".gml",), signature=rb"^graph\s*\["),
    "graph6": _Reader(read_graph6, (".g6", ".graph6")),
    "node-link": _Reader(read_node_link, (".json",), signature=rb'\A\s*\{\s*"\w+"\s*:'),
    "pajek": _Reader(read_pajek, (".net", ".paj"), signature=rb"^\*[Vv]ertices\s+\d"),
    "matrix-market": _Reader(read_matrix_market, (".mtx",), options=()),
    "dimacs": _Reader(
        read_dimacs, (".dimacs", ".col", ".clq", ".gr"), (), rb"^p +(?:edges?|col|sp) +\d+ +\d+\s*$"
    ),
}


def read_graphs(file: GraphFile) -> Iterator[nx.Graph]:
    """Each graph in a file."""
    path = file.file
    reader = _READERS[kind := file.format or _format(path)]
    ignored = (option for option in (*TABLE_OPTIONS, "label") if option not in reader.options)
    file.refuse(ignored, f"the format {kind}")
    graphs = 0
    for listing in reader.read(file):
        graph = simple_graph(listing, directed=file.directed, label=file.label)
        if not len(graph):
            raise InputError("the graph has no vertices")
        if file.label is None:
            check_ids(listing, path)
        graph.name = path.stem
        graphs += 1
        yield graph
    if not graphs:
        raise InputError("the file is empty")
    facts = [count(graphs, "graph")] if graphs > 1 else [_size(graph, listing), listing.remark]
    note_read(path, listing.form, *facts)


def _format(path: Path) -> Format:
    beginning = first_bytes(path)
    for kind, reader in _READERS.items():
        if reader.signature and re.search(reader.signature, beginning, re.MULTILINE):
            return kind
    for kind, reader in _READERS.items():
        if path.suffix.lower() in reader.suffixes:
            return kind
    raise InputError(
        f"{path.suffix} is not a known kind of graph file; save it as .csv, or give "
        f"`format:` beside `file:`, one of {', '.join(_READERS)}. For a raster or drift tracks, "
        "write graph: {area: FILE}"
    )


def _size(graph: nx.Graph, listing: Listing) -> str:
    edges = graph.number_of_edges()
    kind = "directed edge" if graph.is_directed() else "undirected edge"
    size = f"{count(len(graph), 'vertex', 'vertices')} and {count(edges, kind)}"
    listed = len(listing.edges)
    return size + (f", of {listed:,} listed with loops and repeats" if listed > edges else "")
