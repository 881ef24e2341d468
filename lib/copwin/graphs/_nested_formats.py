"""Formats whose nodes and edges are nested records: GraphML, GEXF, GML and node-link JSON."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import networkx as nx
from networkx.readwrite.graphml import GraphMLReader

from .._errors import InputError
from .._files import count_marks, read_json, read_text
from .._limits import check_document_size, check_graph_size
from .._messages import within
from .._notes import count, warn
from ._listing import Edge, Listing, edges_of, parsing
from ._names import VertexIndex
from ._spec import GraphFile

_NS = f"{{{GraphMLReader.NS_GRAPHML}}}"
_GML_MARKS = [re.compile(mark) for mark in (rb"node\s*\[", rb"edge\s*\[", rb'[\w"]\s+[-\w"\[]')]
_TO_REWRITE = re.compile(
    r'"[^"]*"|#.*'  # Strings and comments are matched only to be passed over.
    r"|(?P<graph>\bgraph\s*\[)"
    r"|(?P<directed>\bdirected(?=\s+\d))"
    r"|(?P<mantissa>(?<![\w.])\d+(?=[eE][-+]?\d))"
)
# Every edge is parsed as it was written, and `directed` is kept as an attribute.
_REWRITTEN = {
    "graph": r"\g<0> directed 1 multigraph 1 ",
    "directed": "one_way",
    "mantissa": r"\g<0>.0",
    None: r"\g<0>",
}
_GEPHI_ID = re.compile(r'^([ \t]*(?:id|source|target)) ([^"\n]*[^"\s])', re.MULTILINE)
_JSON_MARKS = [re.compile(rb'"id"\s*:'), re.compile(rb'"target"\s*:')]
_XML_MARKS = [re.compile(mark) for mark in (rb"<node\s", rb"<edge\s", rb"<\w", rb"<!ENTITY")]


def read_graphml(file: GraphFile) -> Iterator[Listing]:
    """Each graph in a GraphML file, with those nested in it. Its vertices are the nodes' ids.

    networkx decodes the attributes. Its own walk loses nested graphs and refuses mixed ones.
    """
    _check_xml_size(file.file)
    with parsing("GraphML"):
        root = ElementTree.parse(file.file).getroot()
        for element in root.iter():
            if not element.tag.startswith("{"):
                element.tag = _NS + element.tag
        if root.find(f".//{_NS}hyperedge") is not None:
            raise InputError("it has hyperedges; replace each with edges between two nodes")
        listings = [_flattened(graph, root) for graph in root.findall(f"{_NS}graph")]
    if not listings:
        raise InputError("not valid GraphML: it has no <graph>")
    arrows = root.iterfind(".//{*}Arrows[@source='none'][@target='none']")
    if file.directed is None and listings[0].directed and (plain := len(list(arrows))):
        doubt = f"{count(plain, 'edge')} drawn without an arrow, but saved as one-way"
        warn(
            file.file,
            f"{doubt}; give `directed: false` to use edges both ways, or `directed: true`",
        )
    yield from listings


def _flattened(top: Element, root: Element) -> Listing:
    reader: Any = GraphMLReader()
    keys, _ = reader.find_graphml_keys(root)
    edges = []
    for graph in top.iter(f"{_NS}graph"):
        default = graph.get("edgedefault", top.get("edgedefault")) == "directed"
        for edge in graph.findall(f"{_NS}edge"):
            one_way = edge.get("directed", str(default)).lower() in ("true", "1")
            data = reader.decode_data_elements(keys, edge)
            edges.append(Edge(edge.attrib["source"], edge.attrib["target"], one_way, data))
    joined = {end for edge in edges for end in edge[:2]}
    nodes, boxes = {}, 0
    for node in top.iter(f"{_NS}node"):
        if node.find(f"{_NS}graph") is None or node.attrib["id"] in joined:
            nodes[node.attrib["id"]] = reader.decode_data_elements(keys, node)
        else:
            boxes += 1
    return Listing(
        "GraphML",
        edges,
        nodes,
        directed=top.get("edgedefault") == "directed",
        crs=reader.decode_data_elements(keys, top).get("crs"),
        remark=f"{count(boxes, 'group')} around other nodes left out" if boxes else "",
    )


def read_gexf(file: GraphFile) -> Iterator[Listing]:
    """The graph in a GEXF file. Its vertices are the labels if those differ, and else the ids."""
    _check_xml_size(file.file)
    with parsing("GEXF"):
        graph = nx.read_gexf(file.file)
    nodes = {
        node: data.get("viz", {}).get("position", {})
        | {key: value for key, value in data.items() if value is not None}
        for node, data in graph.nodes(data=True)
    }
    yield Listing("GEXF", edges_of(graph), nodes, graph.is_directed(), label="label")


def read_gml(file: GraphFile) -> Iterator[Listing]:
    """The graph in a GML file. Its vertices are the labels if those differ, and else the ids.

    The dialects of igraph and Gephi are first rewritten into the one that networkx parses.
    """
    nodes, edges, words = count_marks(file.file, _GML_MARKS)
    check_graph_size(nodes, edges)
    check_document_size(words // 2)
    text = read_text(file.file)
    if 'Creator "Gephi"' in text:
        text = _GEPHI_ID.sub(r'\1 "\2"', text)
    with parsing("GML"):
        text = _TO_REWRITE.sub(lambda match: match.expand(_REWRITTEN[match.lastgroup]), text)
        graph = nx.parse_gml(text, label="id")
    directed = bool(graph.graph.get("one_way"))
    listed = [
        Edge(tail, head, bool(data.pop("one_way", directed)), data)
        for tail, head, data in graph.edges(data=True)
    ]
    yield Listing("GML", listed, graph.nodes, directed, "label", graph.graph.get("crs"))


def read_node_link(file: GraphFile) -> Iterator[Listing]:
    """The graph in a JSON object with `nodes`, and `links` or `edges` between their ids."""
    named, targets = count_marks(file.file, _JSON_MARKS)
    check_graph_size(max(named - targets, 0), targets)  # A link may have an id too.
    data = read_json(file.file)
    if not isinstance(data, dict) or "nodes" not in data or not {"links", "edges"} & set(data):
        raise InputError("node-link JSON needs an object with 'nodes', and 'links' or 'edges'")
    if not isinstance(directed := data.get("directed", False), bool):
        raise InputError(f"'directed' must be true or false, not {directed!r}")
    with parsing("node-link JSON"):
        links = data["links"] if "links" in data else data["edges"]
        check_graph_size(len(data["nodes"]), len(links))
        ids = [_hashable(node.get("id", place)) for place, node in enumerate(data["nodes"])]
        index, edges = VertexIndex(ids), []
        for number, link in enumerate(links, start=1):
            with within(f"link {number}"):
                tail, head = (ids[index[_hashable(link.pop(end))]] for end in ("source", "target"))
            edges.append(Edge(tail, head, directed, link))
        nodes = dict(zip(ids, data["nodes"], strict=True))
        crs = dict(data.get("graph") or {}).get("crs")
    yield Listing("node-link JSON", edges, nodes, directed, crs=crs)


def _hashable(name: Any) -> Any:
    return tuple(map(_hashable, name)) if isinstance(name, list) else name


def _check_xml_size(path: Path) -> None:
    """Refuse an XML graph that is past the limits, without parsing it."""
    nodes, edges, elements, entities = count_marks(path, _XML_MARKS)
    check_graph_size(nodes, edges)
    check_document_size(elements)
    if entities:
        raise InputError("it defines XML entities, so its size cannot be told; write them out")
