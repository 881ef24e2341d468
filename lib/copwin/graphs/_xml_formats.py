"""GraphML and GEXF."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import networkx as nx
from networkx.readwrite.graphml import GraphMLReader

from .._errors import InputError
from .._notes import count, warn
from ._listing import Edge, Listing, edges_of
from ._parsing import check_xml_size, parsing
from ._spec import GraphFile

_NS = f"{{{GraphMLReader.NS_GRAPHML}}}"


def read_graphml(file: GraphFile) -> Iterator[Listing]:
    """Each graph in a GraphML file, with those nested in it. Its vertices are the nodes' ids.

    networkx decodes the attributes. Its own walk loses nested graphs and refuses mixed ones.
    """
    check_xml_size(file.file)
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
    check_xml_size(file.file)
    with parsing("GEXF"):
        graph = nx.read_gexf(file.file)
    nodes = {
        node: data.get("viz", {}).get("position", {})
        | {key: value for key, value in data.items() if value is not None}
        for node, data in graph.nodes(data=True)
    }
    yield Listing("GEXF", edges_of(graph), nodes, graph.is_directed(), label="label")
