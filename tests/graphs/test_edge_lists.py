import pytest

from copwin import InputError
from copwin.graphs import coordinates, graph_files, load_graph

NAMES = ["Earl's Court", "Quay, north", "Île Verte"]
CLEAN = 'source,target\nEarl\'s Court,"Quay, north"\n"Quay, north",Île Verte\n'
ROWS = CLEAN.removeprefix("source,target\n")


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "edges.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_graph({"file": "edges.csv", **options}, base=tmp_path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        ROWS,
        CLEAN.replace(" ", "\xa0", 2),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Links of the harbour, 2024\nDraft\n\n" + CLEAN + ",\n\n",
        "# a comment\n" + CLEAN + CLEAN,
        *(f"{header}\n{ROWS}" for header in ["FROM,To", "a,b", "u,v", "Station 1,Station 2"]),
        "FromNodeId,ToNodeId\n" + ROWS,
        "sep=;\nfrom;to;km\nEarl's Court;Quay, north;1,5\nQuay, north;Île Verte;2,5\n",
        "Earl's Court\tQuay, north\nQuay, north \tÎle Verte\n",
        ',to,from\n0,"Quay, north",Earl\'s Court\n1,Île Verte,"Quay, north"\n',
        '"Earl\'s Court"  "Quay, north"\n"Quay, north" "I\u0302le Verte" \n',
    ],
)
def test_every_way_to_save_a_list_gives_the_same_graph(read, text):
    graph = read(text)
    assert list(graph) == NAMES
    assert list(graph.edges) == [(NAMES[0], NAMES[1]), (NAMES[1], NAMES[2])]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("5 3\n1 2\n", [(5, 3), (1, 2)]),
        ("1 2 0.5\n2\t3 1.5\n3 4 1\n", [(1, 2), (2, 3), (3, 4)]),
        ("0 1 {'weight': 1, 'km': 2}\n1 2 {}\n", [(0, 1), (1, 2)]),
        ("von,nach\n1,2\n", [(1, 2)]),
        ("a,b\nb,c\n", [("a", "b"), ("b", "c")]),
        ("node1,node2\nnode2,node3\n", [("node1", "node2"), ("node2", "node3")]),
        ("007,7\n7,NA\n", [("007", "7"), ("7", "NA")]),
        ("#1,#2\n#2,#3\n", [("#1", "#2"), ("#2", "#3")]),
        ("p,q\nstart,end\nq,r\n", [("p", "q"), ("q", "r"), ("start", "end")]),
        ("1,1\n1,2\n2,1\n", [(1, 2)]),
    ],
)
def test_edges_are_neither_lost_nor_invented(read, text, edges):
    assert list(read(text).edges) == edges


@pytest.mark.parametrize(
    "text", ["von,nach\nUlm,Bonn\n", "a,b\nc,d\n", "source,target\ntarget,sink\n", "A1,A2\nB1,B2\n"]
)
def test_a_doubtful_first_row_is_left_to_the_user(read, text):
    with pytest.raises(InputError, match=r"line 1 .* may be a header or an edge"):
        read(text)
    assert read(text, header=True).number_of_edges() == 1
    assert read(text, header=False).number_of_edges() == 2


def test_columns_and_direction(read):
    graph = read("Titel\nkm,Von,Nach\n3,Ulm,Bonn\n", columns=["nach", "von"], directed=True)
    assert list(graph.edges) == [("Bonn", "Ulm")]
    assert not graph.has_edge("Ulm", "Bonn")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "edges.csv: the file is empty"),
        ("source,target\n", "no vertices"),
        ("source,target\na,b\nc\n", "line 3: an edge needs two vertices"),
        ("source,target\nQuay, north,b\n", "line 2 has 3 cells.*quotes"),
        ("Baker Street Bond Street\nBond Street Bank\n", "line 1 has 4 cells"),
        ('source,target\na,"b\nb,c\n', "line 2.*quote left open"),
        ("source,target\nEarl's,b\nb,Earl\u2019s\n", "look like one vertex"),
        ("source,target\nA b,c\nc,A  b\n", "look like one vertex"),
        ("source,target\n1,2.0\n2,3.0\n", "look like one vertex"),
        ("source,target,from,to\n1,2,3,4\n", "may hold the vertices"),
        (CLEAN.encode("cp1252"), "line 3 is not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_positions_from_a_table(read, tmp_path):
    (tmp_path / "places.csv").write_text("Latitude;Name;Longitude\n50,5;p;-4,25\n51;q;3\n")
    assert coordinates(read("p,q\n", positions="places.csv")) == {"p": (-4.25, 50.5), "q": (3, 51)}
    with pytest.raises(InputError, match=r"places\.csv: no row for vertex 'r'"):
        read("p,q\nq,r\n", positions="places.csv")
    spec = {"file": "edges.csv", "positions": "places.csv"}
    assert graph_files(spec, base=tmp_path) == [tmp_path / "edges.csv", tmp_path / "places.csv"]


def test_inline_edges_find_vertices_by_text():
    graph = load_graph({"edges": [[2, "1"], ["2", 3]], "vertices": [3, 2, 1, 0]})
    assert list(graph) == [3, 2, 1, 0]
    assert sorted(graph[2]) == [1, 3]
    with pytest.raises(InputError, match="no vertex '4'"):
        load_graph({"edges": [[1, 4]], "vertices": [1, 2]})
    with pytest.raises(InputError, match="unknown key 'direct'; did you mean 'directed'"):
        load_graph({"edges": [], "direct": True})
