"""GML, rewritten from the dialects of igraph and Gephi into the one that networkx parses."""

import re
from collections.abc import Iterator

import networkx as nx

from .._files import count_marks, read_text
from .._limits import check_document_size, check_graph_size
from ._listing import Edge, Listing
from ._parsing import parsing
from ._spec import GraphFile

_MARKS = [re.compile(mark) for mark in (rb"node\s*\[", rb"edge\s*\[", rb'[\w"]\s+[-\w"\[]')]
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


def read_gml(file: GraphFile) -> Iterator[Listing]:
    """The graph in a GML file. Its vertices are the labels if those differ, and else the ids."""
    nodes, edges, words = count_marks(file.file, _MARKS)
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
