"""Tables that are no plain edge list, although their first two columns would pass for one."""

import io
import logging

import networkx as nx
import numpy as np
import pytest

from copwin import InputError
from copwin.cli import main
from copwin.graphs import load_graph

KITE = nx.Graph([(0, 1), (1, 2), (2, 3), (3, 4), (1, 3), (0, 4), (1, 4)])
MATRIX = nx.to_numpy_array(KITE)


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "g.txt").write_text(text)
        return load_graph({"file": "g.txt", **options}, base=tmp_path)

    return read


def links(graph):
    return sorted(map(sorted, graph.edges))


def saved(array, **options):
    stream = io.StringIO()
    np.savetxt(stream, array, **options)
    return stream.getvalue()


def rows(pattern):
    return "".join(pattern.format(u=u, v=v, n=n) for n, (u, v) in enumerate(KITE.edges, start=1))


@pytest.mark.parametrize(
    "text",
    [
        saved(MATRIX),
        saved(MATRIX, fmt="%d", delimiter=","),
        saved(MATRIX * np.add.outer(range(5), range(5)) / 4, fmt="%.2f", delimiter="\t"),
        nx.to_pandas_adjacency(KITE).to_csv(),
        nx.to_pandas_adjacency(KITE, dtype=int).to_csv(index=False),
        nx.to_pandas_adjacency(KITE).to_csv(header=False),
        nx.to_pandas_adjacency(KITE, nonedge=np.nan).to_csv(sep=";", decimal=","),
    ],
)
def test_a_matrix_is_named_and_then_read(read, text):
    with pytest.raises(InputError, match="format: adjacency-matrix"):
        read(text)
    graph = read(text, format="adjacency-matrix")
    assert (list(graph), links(graph)) == (list(range(5)), links(KITE))
    assert not graph.is_directed()


def test_a_matrix_keeps_its_labels_and_its_direction(read, caplog):
    graph = read(",a,b,c\na,0,2,0\nb,0,0,1\nc,5,0,0\n", format="adjacency-matrix")
    assert list(graph.edges(data="weight")) == [("a", "b", 2), ("b", "c", 1), ("c", "a", 5)]
    assert not caplog.messages
    read("0,1,1\n0,0,1\n0,0,0\n", format="adjacency-matrix")
    assert "a triangle" in caplog.text
    with pytest.raises(InputError, match="same order"):
        read(",a,b,c\nb,0,0,1\na,0,2,0\nc,5,0,0\n", format="adjacency-matrix")


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        (
            "".join(f"{v};{';'.join(map(str, KITE[v]))}\n" for v in KITE),
            "format: adjacency-list",
            {"format": "adjacency-list"},
        ),
        ("5 7\n" + rows("{u} {v}\n"), "header: true", {"header": True}),
        ("5 7\n" + rows("{u} {v} 0.5\n"), "header: true", {"header": True}),
        (rows("{n},{u},{v}\n"), "columns: [2, 3]", {"columns": [2, 3]}),
    ],
)
def test_what_may_be_an_edge_list_gets_a_warning_that_an_option_settles(
    read, caplog, text, advice, options
):
    read(text)
    assert advice in caplog.text
    caplog.clear()
    assert links(read(text, **options)) == links(KITE)
    assert not caplog.messages


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        ("\n".join(nx.generate_adjlist(KITE)), "adjacency-list", {"format": "adjacency-list"}),
        ("0: 1 4\n1: 2 3 4\n2: 3\n3: 4\n4:\n", "", {"format": "adjacency-list"}),
        ("Harbour map\n0 1 4\n1 2 3 4\n2 3\n3 4\n", "", {"format": "adjacency-list"}),
        (rows("{u} {v} ferry\n"), r"`columns`, such as \[1, 2\]", {"columns": [1, 2]}),
        ("7\n" + rows("{u} {v}\n"), "header: true", {"header": True}),
    ],
)
def test_what_cannot_be_an_edge_list_is_refused_with_the_option(read, text, advice, options):
    with pytest.raises(InputError, match=advice or "line"):
        read(text)
    assert links(read(text, **options)) == links(KITE)


@pytest.mark.parametrize(
    "text",
    [
        rows("{u} {v} 2.5\n"),
        rows("{u} {v} {n}\n"),
        "# link,source,target\n" + rows("10{n},{u},{v}\n"),
        "# the list: from to\n" + rows("{u} {v} 3\n"),
        '"from" "to"\n' + rows('"{n}" {u} {v}\n'),
        '"from","to","kind"\n' + rows('"{n}",{u},{v},"bus"\n'),
        "Source,Target,Type\n" + rows("{u},{v},Undirected\n"),
    ],
)
def test_edge_lists_are_read_without_a_warning(read, caplog, text):
    assert links(read(text)) == links(KITE)
    assert not caplog.messages


def test_seeded_weighted_lists_are_never_refused_or_misread(read):
    random = np.random.default_rng(0)
    for seed in range(150):
        graph = nx.gnm_random_graph(random.integers(4, 8), random.integers(2, 7), seed=seed)
        text = "".join(f"{u} {v} {random.integers(1, 4)}\n" for u, v in graph.edges)
        assert links(read(text)) == links(graph)


def test_gephis_type_column_gives_each_edge_its_direction(read, caplog):
    text = "Source,Target,Type\na,b,Directed\nb,c,Undirected\n"
    assert list(read(text).edges) == [("a", "b"), ("b", "c"), ("c", "b")]
    assert not read(text, directed=False).is_directed()
    with pytest.raises(InputError, match="line 3: write Directed or Undirected"):
        read(text.replace("Undirected", "both"))
    read("from,to,oneway\na,b,yes\n")
    assert "'oneway' is ignored" in caplog.text


def test_edges_keep_their_numbers_and_the_shortest_of_parallel_ones(read):
    graph = read("from;to;length;name\na;b;7,5;x\nb;a;2,5;y\nb;c;;z\n")
    assert list(graph.edges(data=True)) == [("a", "b", {"length": 2.5}), ("b", "c", {})]


def test_one_line_says_what_was_read(read, caplog, tmp_path):
    caplog.set_level(logging.INFO, "copwin")
    read("km,to,from\n1,a,b\n1,b,a\n2,c,b\n")
    assert caplog.messages == [
        f"read {tmp_path / 'g.txt'}: an edge list; 3 vertices and 2 undirected edges, "
        "of 3 listed with loops and repeats; columns 'from' and 'to' of 3; "
        "the edges keep their 'km'"
    ]


def test_the_command_prints_notes_and_warnings_to_standard_error(tmp_path, capsys):
    (file := tmp_path / "g.txt").write_text(rows("{n},{u},{v}\n"))
    for options, beginnings in [([], ["warning:", "read"]), (["--columns", "2", "3"], ["read"])]:
        with pytest.raises(SystemExit):
            main(["graph", str(file), "--json", *options])
        output = capsys.readouterr()
        assert [line.split()[0] for line in output.err.splitlines()] == beginnings
        assert output.out.startswith("{")
