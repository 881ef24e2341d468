"""Graph files that say what they hold: GraphML, GML, graph6 and node-link JSON."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx

from .._errors import InputError
from .._files import accessing, check_size, read_json, read_text
from .._limits import check_graph_size
from .._messages import within
from ._names import VertexIndex

_GRAPH6_EDGES_IN_BYTE = bytes(max(byte - 63, 0).bit_count() for byte in range(256))


@contextmanager
def _parsing(kind: str) -> Iterator[None]:
    """networkx reports a malformed file with whatever exception it happens to meet."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"not valid {kind}: {error} is missing or unknown") from None
    except (
        nx.NetworkXError,
        ParseError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"not valid {kind}: {' '.join(str(error).split())[:200]}") from None


def read_graphml(path: Path) -> Iterator[nx.Graph]:
    """The graph in a GraphML file. Its vertices are the nodes' ids."""
    check_size(path)
    with accessing(), _parsing("GraphML"), warnings.catch_warnings(action="ignore"):
        graph = nx.read_graphml(path)
    yield graph


def read_gml(path: Path) -> Iterator[nx.Graph]:
    """The graph in a GML file. Its vertices are the labels if those differ, and else the ids."""
    with _parsing("GML"):
        graph = nx.parse_gml(read_text(path), label="id")
        names = {node: str(label) for node, label in nx.get_node_attributes(graph, "label").items()}
    yield nx.relabel_nodes(graph, names) if len(set(names.values())) == len(graph) else graph


def read_graph6(path: Path) -> Iterator[nx.Graph]:
    """The graph on each line of a graph6 file."""
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if code := line.strip().removeprefix(">>graph6<<").encode():
            with within(f"line {number}"), _parsing("graph6"):
                if min(code) < 63:
                    raise ValueError(f"it never holds the character {chr(min(code))!r}")
                check_graph_size(
                    int((12 * len(code)) ** 0.5), sum(code.translate(_GRAPH6_EDGES_IN_BYTE))
                )
                graph = nx.from_graph6_bytes(code)
            yield graph


def read_node_link(path: Path) -> Iterator[nx.Graph]:
    """The graph in a JSON object with `nodes`, and `links` or `edges` between their ids."""
    data = read_json(path)
    if not isinstance(data, dict) or "nodes" not in data or not {"links", "edges"} & set(data):
        raise InputError("node-link JSON needs an object with 'nodes', and 'links' or 'edges'")
    if not isinstance(data.get("directed", False), bool):
        raise InputError(f"'directed' must be true or false, not {data['directed']!r}")
    graph: nx.Graph = nx.DiGraph() if data.get("directed") else nx.Graph()
    with _parsing("node-link JSON"):
        links = data["links"] if "links" in data else data["edges"]
        check_graph_size(len(data["nodes"]), len(links))
        ids = [_hashable(node.get("id", place)) for place, node in enumerate(data["nodes"])]
        index = VertexIndex(ids)
        graph.graph.update(data.get("graph") or {})
        graph.add_nodes_from(zip(ids, data["nodes"], strict=True))
        for number, link in enumerate(links, start=1):
            with within(f"link {number}"):
                graph.add_edge(*(ids[index[_hashable(link[end])]] for end in ("source", "target")))
    yield graph


def _hashable(name: Any) -> Any:
    return tuple(map(_hashable, name)) if isinstance(name, list) else name
