"""Any way of writing the same tables gives the same problem, or a message that says why not."""

import csv
import io
import logging
import random

import networkx as nx
import pytest

from copwin import InputError
from copwin.graphs import load_graph
from copwin.problem import build_problem, referenced_files

NAMES = ["{}", "Quay {}", "Quay, {}", "Quay|{}", "Île;{}", "q{}"]
HEADINGS = {
    "graph": {"from": "source", "to": "target", "length": "length"},
    "prior": {"vertex": "node", "value": "prior"},
    "motion": {"from": "from", "to": "to", "probability": "probability"},
    "sees": {"from": "from", "to": "vertex", "factor": "factor"},
    "tracks": {"track": "track", "step": "step", "vertex": "vertex", "weight": "weight"},
}
USUAL = {"graph": "path:4", "start": 0, "pod": 0.5, "motion": {"stay": 1}, "horizon": 4}


def tables(draw):
    names = [*map(draw.choice(NAMES).format, range(6))]
    edges = [(names[u], names[v]) for u, v in nx.wheel_graph(6).edges]
    return names[0], {
        "graph": [[*edge, draw.randint(1, 11) / 4] for edge in edges],
        "prior": [[name, draw.randint(1, 99) / 100] for name in draw.sample(names, 4)],
        "motion": [[*edge, draw.randint(1, 19) / 100] for edge in edges],
        "sees": [[*edge, 0.25] for edge in draw.sample(edges, 3)],
        "tracks": [
            [track, step, draw.choice(names), weight]
            for track, weight in [("first", 0.5), ("second", 1.25)]
            for step in (1, 2, 3)
        ],
    }


def written(key, rows, draw):
    """The text of a table in some dialect, and the options that describe that."""
    roles = list(HEADINGS[key])
    delimiter, decimal = draw.choice(",;|\t "), draw.choice("..,")
    header = draw.choice(["known", "known", "foreign", "comment", None])
    order = list(range(len(roles)))
    if header and draw.random() < 0.5 and header != "foreign":
        draw.shuffle(order)
    above = [f"spalte_{role}" if header == "foreign" else HEADINGS[key][role] for role in roles]
    body = [[str(x).replace(".", decimal) for x in row] for row in rows]
    stream = io.StringIO()
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(stream, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(
        [row[i] for i in order] for row in [above] * bool(header) + body
    )
    titles = ["", "# Made on a Tuesday\n", *["Survey\n\n"] * (header in ("known", "foreign"))]
    text = draw.choice(titles) + "# " * (header == "comment") + stream.getvalue()
    text = draw.choice(["", "\ufeff"]) + text.replace("\n", draw.choice(["\n", "\r\n"]))
    options = {"delimiter": delimiter, "decimal": decimal}
    if header != "comment":
        options["header"] = bool(header)
    options["columns"] = {role: order.index(i) + 1 for i, role in enumerate(roles)}
    options["columns"].pop("length", None)
    return text, options


def content(problem):
    core = problem.core
    target = problem.motion.toarray() if core.places is None else core.places
    arrays = core.prior, target, core.searchers[0].kind.looks.toarray()
    return problem.vertices, sorted(problem.graph.edges), [array.tolist() for array in arrays]


@pytest.mark.parametrize("key", HEADINGS)
def test_every_dialect_gives_the_same_problem_or_says_why(key, tmp_path, caplog):
    def read(**file):
        file = {"file": "t.csv", **file}
        keys = USUAL | {"graph": {"edges": [row[:2] for row in rows["graph"]]}, "start": start}
        keys |= {"motion": {key: file}} if key == "tracks" else {"prior": "uniform", key: file}
        assert referenced_files(keys, base=tmp_path) == [tmp_path / "t.csv"]
        caplog.clear()
        return content(build_problem(keys, base=tmp_path))

    unaided = 0
    for seed in range(40):
        start, rows = tables(draw := random.Random(seed))
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([HEADINGS[key].values(), *rows[key]])
        expected = read()
        text, options = written(key, rows[key], draw)
        (tmp_path / "t.csv").write_bytes(text.encode())
        assert read(**options) == expected, text
        assert "t.csv" not in caplog.text, text
        try:
            is_same = read() == expected
        except InputError as refusal:
            is_same, said = False, str(refusal)
        else:
            said = caplog.text
        assert is_same or "`" in said, (text, said)
        unaided += is_same
    assert unaided >= 15


@pytest.fixture
def read(tmp_path):
    def read(text, key="graph", **options):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        file = {"file": "t.csv", **options}
        if key == "graph":
            return load_graph(file, base=tmp_path)
        keys = {"motion": {key: file}} if key == "tracks" else {"graph": "grid:4x4", key: file}
        return build_problem(USUAL | keys, base=tmp_path)

    return read


@pytest.mark.parametrize(
    ("text", "key", "sign", "options"),
    [
        ("# Directed graph\n0 1\n1 2\n", "graph", "`directed", {"directed": True}),
        ("% asym unweighted\n1 2\n2 3\n", "graph", "asym", {"directed": False}),
        ("One-way streets\nfrom,to\na,b\n", "graph", "One-way", {"directed": True}),
        ("from,to,kind\na,b,directed\n", "graph", "column 'kind'", {"directed": True}),
        ("1 2 0,5\n2 3 1,5\n", "graph", "`delimiter`", {"delimiter": "space"}),
        ('from,to,km\na,b,"1,500"\n', "graph", "'km' is ignored", {"decimal": ","}),
        ("# east [m], north [m], p\n5,7,1\n9,2,3\n", "prior", "line 1", {"labels": "none"}),
        ("0,3,.1\n1,1,.2\n3,2,.7\n", "prior", "cells", {"columns": ["row", "col", "value"]}),
        ("id,prob,weight\n1,0.5,9\n", "prior", "'weight'", {"columns": {"value": "weight"}}),
        ("track,step,vertex,w\na,1,0,2\n", "tracks", "'w'", {"columns": {"weight": "w"}}),
    ],
)
def test_what_is_left_out_and_could_matter_gets_a_warning(read, caplog, text, key, sign, options):
    read(text, key)
    assert sign in caplog.text
    caplog.clear()
    read(text, key, **options)
    assert "t.csv" not in caplog.text


def test_what_is_left_out_and_cannot_matter_gets_none(read, caplog):
    read("# Undirected graph\nfrom,to,line\na,b,red\n")
    read("# Last seen at noon\n4,2,3\n0.5,1,2\n", "prior")
    assert not caplog.messages


def test_a_header_in_a_comment_costs_no_row_and_reverses_no_edge_in_silence(read, caplog):
    assert read("# vertex,prior\n1,1\n2,3\n", "prior", header=True).prior[1] == 0.25
    assert list(read("# to,from\np,q\n", header=True, directed=True).edges) == [("q", "p")]
    assert list(read("# from to\n3 2\n0 1\n1 2\n", header=True)) == [0, 1, 2]
    read("# to,from\np,q\n", directed=True)
    assert "`columns: [2, 1]`" in caplog.text


def test_a_slip_in_a_cell_or_a_name_is_named(read, caplog):
    graph = read("from,to,km\na,b,100\nb,c,l20\n")
    assert list(graph.edges(data="km")) == [("a", "b", 100), ("b", "c", None)]
    assert "line 3: 'l20'" in caplog.text
    read("from,to\nBank,Oval\nOval,bank\n")
    assert "'Bank' and 'bank'" in caplog.text
    read("track,step,vertex\nbuoy,1,0\nBuoy,2,1\n", "tracks")
    assert "'buoy' and 'Buoy' look like one track" in caplog.text
    composed = read("track,step,vertex\nbou\xe9e,1,0\nboue\u0301e,2,1\n", "tracks")
    assert len(composed.core.prior) == 1


@pytest.mark.parametrize("corner", ['"",', ""])
def test_a_matrix_from_r_takes_the_names_of_its_rows(read, corner):
    text = corner + '"V1","V2","V3"\n"p",0,1,0\n"q",1,0,1\n"r",0,1,0\n'
    with pytest.raises(InputError, match="format: adjacency-matrix"):
        read(text)
    assert list(read(text, format="adjacency-matrix").edges) == [("p", "q"), ("q", "r")]


def test_the_options_that_were_filled_in_are_reported(read, caplog):
    caplog.set_level(logging.INFO, "copwin")
    read("Survey\nP;Node\n0,25;1\n", "prior")
    assert caplog.messages[0].endswith(
        "delimiter ';'; columns 'Node' and 'P' of 2; decimal commas; "
        "1 line of comments or titles skipped"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"delimiter": "comma"}, "one character"),
        ({"columns": [1, 1]}, "a different column for each of from, to"),
        ({"columns": [1, 2, 3]}, "a different column for each"),
        ({"columns": {"form": 1}}, "for each of from, to"),
        ({"columns": [1, 9]}, "a number from 1 to 2"),
        ({"columns": ["von", "nach"]}, "no header has the columns 'von' and 'nach'"),
        ({"format": "gml", "delimiter": ";"}, "`delimiter` does not apply"),
    ],
)
def test_faulty_options_are_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read("from,to\na,b\n", **options)
