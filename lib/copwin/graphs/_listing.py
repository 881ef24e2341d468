"""What a file lists, whatever its format, and the simple graph that this makes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain
from math import inf, isfinite
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import networkx as nx

from .._errors import InputError
from .._files import reading_as
from .._limits import check_graph_size
from .._notes import warn
from ._names import VertexIndex, labels, vertex_text

NOTHING: Mapping[str, Any] = MappingProxyType({})


class Edge(NamedTuple):
    """`one_way` is None where the file does not say."""

    tail: Hashable
    head: Hashable
    one_way: bool | None = None
    data: Mapping[str, Any] = NOTHING


@dataclass
class Listing:
    """A graph as its file has it.

    Attributes:
        form: The kind of file, in the user's words.
        nodes: The attributes of each node, by its id. Edges may bring more nodes.
        label: The attribute that names the nodes, if all have one of their own.
        remark: What else the user should know of how it was read.
    """

    form: str
    edges: Sequence[Edge]
    nodes: Mapping[Any, Mapping[str, Any]] = field(default_factory=dict)
    directed: bool = False
    label: str | None = None
    crs: object = None
    remark: str = ""

    def all_nodes(self) -> dict[Hashable, Mapping[str, Any]]:
        """The nodes in order of first appearance."""
        ends = chain.from_iterable(edge[:2] for edge in self.edges)
        return dict.fromkeys(chain(self.nodes, ends), NOTHING) | dict(self.nodes)


def simple_graph(
    listing: Listing, *, directed: bool | None = None, label: str | None = None
) -> nx.Graph:
    """The graph, without loops. Of parallel edges, one stays, with the least of each number."""
    nodes = listing.all_nodes()
    check_graph_size(len(nodes), len(listing.edges))
    vertex = _vertices(nodes, label or _own_label(nodes, listing.label))
    if directed is None:
        directed = listing.directed or any(edge.one_way for edge in listing.edges)
    elif directed and {edge.one_way for edge in listing.edges} == {False} and not listing.directed:
        raise InputError("the file's edges have no direction; remove `directed: true`")
    graph: nx.Graph = nx.DiGraph() if directed else nx.Graph()
    if listing.crs is not None:
        graph.graph["crs"] = listing.crs
    graph.add_nodes_from((vertex[node], dict(data)) for node, data in nodes.items())
    for tail, head, one_way, data in listing.edges:
        join(graph, vertex[tail], vertex[head], data)
        if directed and one_way is False:
            join(graph, vertex[head], vertex[tail], data)
    return graph


def check_ids(listing: Listing, path: Path) -> None:
    """Warn if the nodes have names that are also the ids of other nodes."""
    if not listing.nodes or _own_label(listing.nodes, listing.label):
        return
    ids = set(map(vertex_text, listing.nodes))
    for attribute in filter(None, (_own_label(listing.nodes, key) for key in ("name", "label"))):
        for node, data in listing.nodes.items():
            if (name := vertex_text(data[attribute])) in ids and name != vertex_text(node):
                doubt = f"the vertex {name!r} is the node with that id, not the one with that"
                warn(path, f"{doubt} {attribute}; give `label: {attribute}`, or `label: id`")
                return


def numbered_nodes(order: int, first: int = 0) -> dict[Hashable, Mapping[str, Any]]:
    """Nodes without attributes, numbered from `first`."""
    check_graph_size(order, 0)
    return dict.fromkeys(range(first, first + order), NOTHING)


def parsing(kind: str) -> AbstractContextManager[None]:
    """networkx reports a malformed file with whatever exception it happens to meet."""
    return reading_as(f"not valid {kind}", nx.NetworkXError, ParseError)


def edges_of(graph: nx.Graph) -> list[Edge]:
    """The edges of a graph that networkx read."""
    return [Edge(u, v, graph.is_directed(), data) for u, v, data in graph.edges(data=True)]


def _own_label(nodes: Mapping[Any, Mapping[str, Any]], attribute: str | None) -> str | None:
    if attribute is None:
        return None
    names = {str(data[attribute]) for data in nodes.values() if attribute in data}
    return attribute if len(names) == len(nodes) else None


def _vertices(
    nodes: Mapping[Hashable, Mapping[str, Any]], label: str | None
) -> dict[Hashable, Hashable]:
    names: dict[Hashable, Any] = {}
    for node, data in nodes.items():
        if label not in (None, "id", *data):
            raise InputError(f"node {node!r} has no {label!r} to be its label")
        names[node] = vertex_text(data.get(label, node) if label else node)
    if any(nodes.values()):
        VertexIndex(names.values())  # Refuses two nodes of one name.
    vertex = labels(names.values())
    return {node: vertex[name] for node, name in names.items()}


def join(graph: nx.Graph, tail: Hashable, head: Hashable, data: Mapping[str, Any]) -> None:
    """Add an edge. Of parallel ones, keep each number at its least, and the shortest's geometry."""
    if tail == head:
        return
    graph.add_edge(tail, head)
    if data:
        kept = graph[tail][head]
        old, new = dict(_numbers(kept)), dict(_numbers(data))
        is_shorter = new.get("length", inf) < old.get("length", inf)
        if is_shorter or not {"length", "geometry"} & set(kept):
            kept.pop("geometry", None)
            kept |= {"geometry": data["geometry"]} if "geometry" in data else {}
        kept |= {key: min(number, old.get(key, inf)) for key, number in new.items()}


def _numbers(data: Mapping[str, Any]) -> Iterable[tuple[str, float]]:
    """The attributes that are numbers. OSMnx saves them as text."""
    for key, value in data.items():
        try:
            if isfinite(number := float(value)):
                yield key, number
        except (TypeError, ValueError, OverflowError):
            continue
