import json

import networkx as nx
import pytest

from copwin import InputError
from copwin.graphs import coordinates, load_graph, load_graphs

EDGES = [("Zoo", "Earl's Court"), ("Earl's Court", "Île, <A&B>")]


def write_node_link(key):
    return lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges=key)))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("g.GraphML", nx.write_graphml),
        ("g.gml", nx.write_gml),
        ("g.json", write_node_link("links")),
        ("g.json", write_node_link("edges")),
    ],
)
def test_names_order_and_direction_survive(tmp_path, kind, name, write):
    written = kind(EDGES + EDGES)
    written.add_node("Alone")
    write(written, tmp_path / name)
    graph = load_graph(name, base=tmp_path)
    assert list(graph) == list(written)
    assert list(graph.edges) == EDGES
    assert graph.is_directed() == written.is_directed()


def test_a_street_network_as_osmnx_saves_it(tmp_path):
    streets = nx.MultiDiGraph([(42, 7), (42, 7), (7, 7)], crs="epsg:4326")
    streets.nodes[42].update(x="-71.27", y="46.78", ref="north")
    streets.nodes[7].update(x="-71.28", y="46.77", ref="south")
    file = tmp_path / "streets.graphml"
    nx.write_graphml(streets, file)
    graph = load_graph(file)
    assert list(graph.edges) == [(42, 7)]
    assert coordinates(graph) == {42: (-71.27, 46.78), 7: (-71.28, 46.77)}
    assert load_graph({"file": file, "directed": False, "label": "ref"}).has_edge("south", "north")
    graph.graph["crs"] = "EPSG:32619"
    assert coordinates(graph) is None


def test_gml_falls_back_on_ids_when_labels_repeat(tmp_path):
    nodes = 'node [id 4 label "x"] node [id 2 label "x"]'
    (tmp_path / "g.gml").write_text(f"graph [{nodes} edge [source 4 target 2]]")
    assert list(load_graph(tmp_path / "g.gml").edges) == [(4, 2)]


def test_graph6_holds_one_graph_or_many(tmp_path):
    graphs = [nx.petersen_graph(), nx.path_graph(70), nx.empty_graph(1)]
    file = tmp_path / "many.g6"
    file.write_bytes(b"\r\n".join(map(nx.to_graph6_bytes, graphs)))
    assert [g.edges for g in load_graphs(file)] == [g.edges for g in graphs]
    with pytest.raises(InputError, match="several graphs"):
        load_graph(file)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.graphml", "<graphml><graph", "not valid GraphML"),
        ("g.gml", "graph [ node [", "not valid GML"),
        ("g.g6", "A_\nIhe\n", "line 2: not valid graph6"),
        ("g.g6", "0,1\n", "line 1: not valid graph6"),
        ("g.json", "[1, 2]", "needs an object with 'nodes'"),
        ("g.json", '{"nodes": [{"id": 1}, {"id": "1"}], "links": []}', "both written '1'"),
        ("g.json", '{"nodes": [{"id": 1}], "links": [{"source": 1}]}', "'target' is missing"),
        ("g.json", '{"nodes": [{}], "links": [{"source": 0, "target": 2}]}', "link 1.*'2'"),
        ("g.pickle", "", "not a known kind"),
    ],
)
def test_broken_files(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        load_graph(name, base=tmp_path)


@pytest.mark.parametrize("name", ["g.csv", "g.graphml", "g.gml", "g.g6", "g.json"])
def test_missing_and_oversized_files(tmp_path, name):
    with pytest.raises(InputError, match="No such file"):
        load_graph(tmp_path / name)
    with (tmp_path / name).open("wb") as sparse_file:
        sparse_file.truncate(600_000_000)
    with pytest.raises(InputError, match="600 MB; the limit"):
        load_graph(tmp_path / name)
