import json

import networkx as nx
import pytest
from scipy.io import mmwrite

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
        ("g.gexf", nx.write_gexf),
        ("g.net", nx.write_pajek),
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


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_text(text)
        return load_graph({"file": name, **options}, base=tmp_path)

    return read


def graphml(*graphs):
    return f'<graphml xmlns:y="http://www.yworks.com/xml/graphml">{"".join(graphs)}</graphml>'


def test_graphml_groups_give_up_their_nodes_and_edges(read):
    inner = '<node id="a"/><node id="b"/><edge source="a" target="b"/>'
    text = graphml(
        f'<graph edgedefault="directed"><node id="box"><graph edgedefault="undirected">{inner}'
        '</graph></node><node id="c"/><node id="d"/><edge source="b" target="c"/>'
        '<edge source="c" target="d" directed="false"/></graph>'
    )
    graph = read("g.graphml", text)
    assert list(graph) == ["a", "b", "c", "d"]
    assert sorted(map("".join, graph.edges)) == ["ab", "ba", "bc", "cd", "dc"]
    assert "box" in read("g.graphml", text.replace('source="c"', 'source="box"'))


def test_a_second_graphml_graph_is_not_dropped(read):
    with pytest.raises(InputError, match="several graphs"):
        read("g.graphml", graphml(*['<graph><node id="a"/></graph>'] * 2))


def test_one_way_edges_drawn_without_arrows_are_queried(read, caplog):
    line = '<data key="k"><y:PolyLineEdge><y:Arrows source="none" target="none"/></y:PolyLineEdge>'
    text = graphml(
        '<key id="k" for="edge" yfiles.type="edgegraphics"/><graph edgedefault="directed">'
        f'<edge source="a" target="b">{line}</data></edge></graph>'
    )
    read("g.graphml", text, directed=True)
    assert not caplog.messages
    read("g.graphml", text)
    assert "directed: false" in caplog.text


def test_gml_as_igraph_and_gephi_write_it(read):
    nodes = 'node [id 0 lon -5e-05 lat 1E+1 note "graph [ 2e3"] node [id 1 lon 1.5e-3 lat 2]'
    graph = read("g.gml", f"graph [{nodes} {'edge [source 0 target 1] ' * 2}]")
    assert list(graph.edges) == [(0, 1)]
    assert coordinates(graph) == {0: (-5e-05, 10), 1: (0.0015, 2)}
    assert graph.nodes[0]["note"] == "graph [ 2e3"
    for default in (0, 1):
        text = (
            f'graph\n[\nCreator "Gephi"\ndirected {default}\n'
            + "".join(f"node\n[\nid {name}\n]\n" for name in ["Old quay", "2nd pier", "Fort"])
            + "edge\n[\nsource Fort\ntarget 2nd pier\ndirected 1\n]\n"
            + "edge\n[\nsource Old quay\ntarget Fort\ndirected 0\n]\n]"
        )
        edges = {("Fort", "2nd pier"), ("Old quay", "Fort"), ("Fort", "Old quay")}
        assert set(read("g.gml", text).edges) == edges


def test_names_that_are_other_nodes_ids_are_queried(read, caplog):
    text = 'graph [node [id 0 name "1"] node [id 1 name "2"]]'
    assert list(read("g.gml", text, label="name")) == [1, 2]
    assert list(read("g.gml", text, label="id")) == [0, 1]
    assert not caplog.messages
    read("g.gml", text)
    assert "label: name" in caplog.text


def test_pajek_with_both_kinds_of_edges_or_without_labels(read, caplog):
    text = '*Vertices 3\n1 "Old quay" 0.1 0.2\n2 b\n3 c\n*Arcs\n1 2 4.5\n*Edgeslist\n3 1 2\n'
    edges = [("Old quay", "b"), ("Old quay", "c"), ("b", "c"), ("c", "Old quay"), ("c", "b")]
    assert list(read("g.net", text).edges) == edges
    assert not caplog.messages
    graph = read("g.net", "*Vertices 4\n*Edges\n1 2\n2 3\n")
    assert (list(graph), list(graph.edges)) == ([0, 1, 2, 3], [(0, 1), (1, 2)])
    assert "its vertex 1 is vertex 0" in caplog.text


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("store", [nx.to_scipy_sparse_array, nx.to_numpy_array])
def test_matrix_market(tmp_path, kind, store):
    written = nx.cycle_graph(4, kind)
    mmwrite(tmp_path / "g.mtx", store(written))
    graph = load_graph(tmp_path / "g.mtx")
    assert (graph.edges, graph.is_directed()) == (written.edges, written.is_directed())


def test_a_format_is_known_by_its_content_before_its_suffix(read):
    graph = read("g.txt", "c a path\np edge 4 2\ne 1 2\ne 2 3\n")
    assert (list(graph), list(graph.edges)) == ([1, 2, 3, 4], [(1, 2), (2, 3)])
    assert list(read("g.gml", graphml('<graph><node id="a"/></graph>'))) == ["a"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.graphml", "<node id=1 " * 11),
        ("g.gexf", "<edge id=1 " * 11),
        ("g.gml", "node [ " * 11),
        ("g.json", '{"id": ' * 11),
        ("g.json", "[" + "0," * 101),
        ("g.graphml", "<data " * 101),
        ("g.net", "*Vertices 11"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n11 11 1\nbroken"),
    ],
)
def test_sizes_are_refused_before_parsing(read, monkeypatch, name, text):
    for limit, value in [("VERTICES", 10), ("EDGES", 10), ("DOCUMENT_ITEMS", 100)]:
        monkeypatch.setattr(f"copwin._limits.MAX_{limit}", value)
    with pytest.raises(InputError, match="the limit"):
        read(name, text)
