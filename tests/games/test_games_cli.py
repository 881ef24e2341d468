"""The `game` and `cop-number` commands."""

import csv
import json

import networkx as nx
import pytest

from copwin.cli import main


@pytest.fixture
def run(capsys):
    def run(command, *more, status=0):
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *map(str, more)])
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == status, err
        return out, err

    return run


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("game drunk cycle:5 --rounds 2 --exact", {"value": "7/9"}),
        ("game drunk cycle:5 --start uniform --exact", {"value": "1", "capture_time": "6/5"}),
        ("game drunk path:5 --walk simple --start uniform --exact", {"capture_time": "4/5"}),
        ("game classic cycle:4", {"value": 0, "capture_time": None}),
        ("game classic cycle:4 --exact", {"value": "0", "capture_time": None}),
        ("game classic petersen --cops 3", {"value": 1, "capture_time": 1}),
        ("game evasive complete:3 --capture-probability 1/3 --exact", {"capture_time": "3"}),
        ("game fast grid:3x3 --cops 2 --speed 2 --radius 0", {"capture_time": 2}),
        ("game fast cycle:6 --speed inf", {"capture_time": None}),
        ("game fast-evasive path:5 --survival 0.5 --zone induced --exact", {"capture_time": "3"}),
        ("game zombies grid:3x3 --cops 2 --weighting path --rounds 2 --exact", {"value": "25/162"}),
        ("cop-number robertson", {"cop_number": 4}),
        ("cop-number cycle:8 --game drunk --probability 1/2 --rounds 1", {"cop_number": 2}),
        ("cop-number cycle:9 --game zombies", {"cop_number": 3}),
    ],
)
def test_json(run, command, expected):
    result = json.loads(run(command, "--json")[0])
    assert {key: result[key] for key in expected} == expected
    assert ("capture_time" in result) == (command.startswith("game") and "--rounds" not in command)


def test_play_and_plot(run, tmp_path):
    out, _ = run("game classic path:5 --play --plot", tmp_path / "play.png")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[:2] == ["value 1", "capture time 2"]
    assert lines[-2:] == ["round 2 cops 0, robber 0", "end captured"]
    assert (tmp_path / "play.png").read_bytes().startswith(b"\x89PNG")


def test_an_endless_play_is_cut_short(run):
    out, _ = run("game classic cycle:4 --play --play-limit 3")
    assert [line.split()[:2] for line in out.splitlines()[-2:]] == [
        ["round", "3"],
        ["end", "still"],
    ]


def write_graph6(path, graphs):
    path.write_bytes(b"".join(nx.to_graph6_bytes(graph, header=False) for graph in graphs))
    return path


def test_a_row_for_each_graph_of_a_file(run, tmp_path):
    path = write_graph6(
        tmp_path / "a.g6", [nx.path_graph(3), nx.cycle_graph(4), nx.petersen_graph()]
    )
    rows = list(csv.DictReader(run("cop-number", path)[0].splitlines()))
    assert [(row["vertices"], row["cop_number"]) for row in rows] == [
        *[("3", "1"), ("4", "2"), ("10", "3")]
    ]
    assert [row["graph6"] for row in rows] == path.read_text().split()
    assert json.loads(run("cop-number --json", path)[0])["cop_number"] == [1, 2, 3]


def test_a_refused_graph_costs_no_other_row(run, tmp_path):
    path = write_graph6(tmp_path / "a.g6", [nx.empty_graph(2), nx.cycle_graph(4)])
    out, err = run("cop-number --json", path, status=2)
    assert json.loads(out)["cop_number"] == [None, 2]
    assert "graph 1: the graph is not connected" in err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("game sober path:3", "one of classic, drunk"),
        ("game classic path:3 --survival 0.5", "no option survival"),
        ("game evasive path:3 --capture-probability 50%", "such as 0.25 or 1/3"),
        ("game drunk king:11x11 --cops 4", "GB"),
        ("game drunk path:3 --play --seed -1", "seed must be"),
        ("game drunk path:3 --plot play.doc", ".png"),
        ("cop-number path:3 --rounds -1", "rounds must be"),
    ],
)
def test_bad_input_is_one_line(run, command, message):
    out, err = run(command, status=2)
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
