"""Node-link JSON, as networkx and D3 write it."""

import re
from collections.abc import Iterator
from typing import Any

from .._errors import InputError
from .._files import count_marks, read_json
from .._limits import check_graph_size
from .._messages import within
from ._listing import Edge, Listing
from ._names import VertexIndex
from ._parsing import parsing
from ._spec import GraphFile

_MARKS = [re.compile(rb'"id"\s*:'), re.compile(rb'"target"\s*:')]


def read_node_link(file: GraphFile) -> Iterator[Listing]:
    """The graph in a JSON object with `nodes`, and `links` or `edges` between their ids."""
    named, targets = count_marks(file.file, _MARKS)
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
