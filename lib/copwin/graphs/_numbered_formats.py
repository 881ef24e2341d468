"""Formats that number their vertices: graph6, MatrixMarket, Pajek and DIMACS."""

import re
from collections.abc import Iterator
from typing import Any

import networkx as nx
from scipy import sparse

from .._errors import InputError
from .._files import check_size, is_number, read_text
from .._limits import MAX_TABLE_BYTES, check_array_size, check_graph_size
from .._messages import within
from .._notes import warn
from ._adjacency_files import matrix_listing
from ._listing import Edge, Listing, edges_of, numbered_nodes, parsing
from ._spec import GraphFile

_GRAPH6_EDGES_IN_BYTE = bytes(max(byte - 63, 0).bit_count() for byte in range(256))
_PAJEK_WORD = re.compile(r'"([^"]*)"|(\S+)')
_FROM_ZERO = "its vertex 1 is vertex 0 here"


def read_graph6(file: GraphFile) -> Iterator[Listing]:
    """The graph on each line of a graph6 file."""
    for number, line in enumerate(read_text(file.file).splitlines(), start=1):
        if code := line.strip().removeprefix(">>graph6<<").encode():
            with within(f"line {number}"), parsing("graph6"):
                if min(code) < 63:
                    raise ValueError(f"it never holds the character {chr(min(code))!r}")
                check_graph_size(
                    int((12 * len(code)) ** 0.5), sum(code.translate(_GRAPH6_EDGES_IN_BYTE))
                )
                graph = nx.from_graph6_bytes(code)
            yield Listing("graph6", edges_of(graph), graph.nodes)


def read_matrix_market(file: GraphFile) -> Iterator[Listing]:
    """The graph of a square matrix, its vertices numbered from 0 as SciPy numbers the rows."""
    from scipy.io import mminfo, mmread

    check_size(file.file)
    with parsing("MatrixMarket"):
        rows, columns, entries, storage, *_ = mminfo(file.file)
        if rows != columns:
            raise InputError(f"the matrix is {rows:,} x {columns:,}; a graph's must be square")
        check_array_size(entries)
        check_graph_size(rows, entries if storage == "coordinate" else 0)
        matrix = sparse.coo_array(mmread(file.file))
    yield matrix_listing("MatrixMarket", matrix, range(rows), file, _FROM_ZERO)


def read_pajek(file: GraphFile) -> Iterator[Listing]:
    """The graph in a Pajek file. Its vertices are the labels, or else are numbered from 0.

    networkx's reader needs a line for every vertex, and reads only the first list of edges.
    """
    nodes: dict[Any, Any] = {}
    edges: list[Edge] = []
    section = ""
    for number, line in enumerate(read_text(file.file, MAX_TABLE_BYTES).splitlines(), start=1):
        words = [quoted or bare for quoted, bare in _PAJEK_WORD.findall(line)]
        if not words or words[0].startswith("%"):
            continue
        with within(f"line {number}"), parsing("Pajek"):
            if words[0].startswith("*"):
                section = words[0].lower()
                if section == "*vertices":
                    if nodes:
                        raise InputError("a second *Vertices begins; keep one network in a file")
                    nodes = numbered_nodes(int(words[1]))
            elif section == "*vertices":
                place = dict(zip("xy", filter(is_number, words[2:4]), strict=False))
                label = {"label": words[1]} if len(words) > 1 else {}
                nodes[_among(nodes, words[0], 1)] = label | place
            elif section in ("*edges", "*arcs", "*edgeslist", "*arcslist"):
                is_list = section.endswith("list")
                tail = _among(nodes, words[0], 1)
                data = {} if is_list or len(words) < 3 else {"weight": words[2]}
                for head in words[1:] if is_list else [words[1]]:
                    edges.append(Edge(tail, _among(nodes, head, 1), "arcs" in section, data))
                check_graph_size(len(nodes), len(edges))
            else:
                raise InputError("only *Vertices, *Edges, *Arcs and their lists are read")
    names = {data["label"] for data in nodes.values() if "label" in data}
    if len(names) < len(nodes) and file.label is None:
        doubt = f"not every vertex has a label of its own, so {_FROM_ZERO}"
        warn(file.file, f"{doubt}; label them, or accept that with `label: id`")
    yield Listing("Pajek", edges, nodes, label="label")


def read_dimacs(file: GraphFile) -> Iterator[Listing]:
    """The `e` edges and one-way `a` arcs under a `p` line. Its vertices count from 1."""
    nodes: dict[Any, Any] = {}
    edges = []
    for number, line in enumerate(read_text(file.file, MAX_TABLE_BYTES).splitlines(), start=1):
        kind, *words = line.split() or ["c"]
        with within(f"line {number}"), parsing("DIMACS"):
            if kind == "p":
                nodes = numbered_nodes(int(words[-2]), first=1)
            elif kind in ("e", "a"):
                tail, head = (_among(nodes, word, 0) for word in words[:2])
                data = {"weight": words[2]} if len(words) > 2 else {}
                edges.append(Edge(tail, head, kind == "a", data))
                check_graph_size(len(nodes), len(edges))
            elif kind not in ("c", "n"):
                raise InputError(f"a line of DIMACS begins with c, p, n, e or a, not {kind!r}")
    yield Listing("DIMACS", edges, nodes)


def _among(nodes: dict[Any, Any], word: str, shift: int) -> int:
    if int(word) - shift not in nodes:
        raise InputError(f"the file counts {len(nodes):,} vertices, so there is no vertex {word}")
    return int(word) - shift
