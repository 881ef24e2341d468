import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from copwin import search
from copwin.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
GRID = EXAMPLES / "grid.yaml"
HARBOUR = EXAMPLES / "harbour" / "problem.yaml"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        if status == 2:
            assert (out, err.count("\n")) == ("", 1)
            return err
        return json.loads(out) if "--json" in arguments else out

    return run


def test_solve_and_score_agree_on_the_known_optimum(run):
    result = run("solve", GRID, "--json")
    assert result["value"] == pytest.approx(0.297847, abs=1e-6)
    assert (result["status"], result["stopped_by"], result["start"]) == ("optimal", None, 0)
    assert run("score", GRID, *result["path"], "--json") == pytest.approx(
        {"value": result["value"]}
    )


@pytest.mark.parametrize(
    "example", [EXAMPLES / "tube.yaml", EXAMPLES / "raster/problem.yaml", HARBOUR]
)
def test_the_examples_are_solved(run, example):
    assert "status       optimal" in run("solve", example)


@pytest.mark.parametrize("limit", ["node", "backtrack", "work"])
def test_limits_reach_the_solver(run, limit):
    result = run("solve", GRID, "--bound", "copwin", f"--{limit}-limit", "1e3", "--json")
    assert result["status"] == "limit"
    assert result["stopped_by"].startswith(limit)
    assert result["value"] < 0.297847 < result["upper_bound"]


def test_bounds(run):
    expected = {"mean": 0.413886, "dmean": 0.361468, "copwin": 0.996977, "copwin-tight": 0.954031}
    assert run("bounds", GRID, "--json") == pytest.approx(expected, abs=1e-6)


def test_graph(run):
    Path("g.csv").write_text("von,nach\nUlm,Bonn\n")
    assert run("graph", "g.csv", "--header", "--directed", "--json") == {
        "vertices": ["Ulm", "Bonn"],
        "edges": [["Ulm", "Bonn"]],
        "directed": True,
    }
    assert run("graph", "path:2") == "vertices  2\nedges     1\n\n0  > 1\n1  > 0\n"


def test_names_are_printed_as_they_are(run):
    Path("p.yaml").write_text(
        "{graph: {edges: [[-1, '[red]x[/]:smile:']]}, start: -1, prior: uniform, pod: 1, "
        "motion: {stay: 1}, horizon: 2}"
    )
    assert "[red]x[/]:smile:  0.500000  1.000000" in run("score", "p.yaml", -1, "[red]x[/]:smile:")


def test_files_are_written(run):
    result = run(
        "solve", HARBOUR, "--csv", "p.csv", "--geojson", "p.json", "--plot", "p.pdf", "--json"
    )
    assert len(Path("p.csv").read_bytes().splitlines()) == 9
    route = json.loads(Path("p.json").read_text())["features"][0]
    assert route["properties"] == {
        "start": result["start"],
        "value": pytest.approx(result["value"]),
    }
    assert Path("p.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plot", "plan.docx"], "must end in"),
        (["--csv", "nowhere/plan.csv"], "does not exist"),
        (["--csv", "."], "is a folder"),
        (["--csv", "g.csv"], "would overwrite an input"),
        (["--csv", "x.png", "--plot", "x.png"], "another output"),
        (["--geojson", "plan.json"], "longitude and latitude"),
    ],
)
def test_outputs_are_checked_before_solving(run, monkeypatch, options, message):
    Path("g.csv").write_text("0,60\n")
    Path("p.yaml").write_text(GRID.read_text().replace("grid:11x11", "g.csv"))
    monkeypatch.setattr(search, "solve", lambda *_, **__: pytest.fail("it began to solve"))
    assert message in run("solve", "p.yaml", *options, status=2)


def test_files_are_written_even_if_printing_fails(run, monkeypatch):
    monkeypatch.setattr("copwin.cli._search.print_json", Mock(side_effect=OSError("no space")))
    with pytest.raises(OSError, match="no space"):
        run("solve", HARBOUR, "--csv", "p.csv", "--json")
    assert len(Path("p.csv").read_bytes().splitlines()) == 9


def test_bad_input_is_one_line(run):
    assert "nowhere.yaml: No such file" in run("solve", "nowhere.yaml", status=2)
    assert "unknown bound 'dmaen'" in run("solve", GRID, "--bound", "dmaen", status=2)
    assert "step 2: no edge" in run("score", GRID, 1, *[60] * 16, status=2)
    assert "No such file" in run("graph", "two\nlines.csv", status=2)


def test_a_users_bound_and_order(run):
    Path("mine.py").write_text(
        "def everything(problem, mass, vertex, left): return mass.sum()\n"
        "def nothing(problem, mass, vertex, left): return 0.0\n"
        "def upwards(problem, mass, vertex, left): return problem.neighbours(vertex)\n"
    )
    assert run("check-bound", "mine.py:everything", "--problems", 20, "--json")["passed"]
    assert "not admissible" in run("check-bound", "mine.py:nothing", status=1)
    mine = run(
        "solve", HARBOUR, "--bound", "mine.py:everything", "--order", "mine.py:upwards", "--json"
    )
    assert mine["value"] == pytest.approx(run("solve", HARBOUR, "--json")["value"])


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_progress_shows_and_ctrl_c_prints_the_best_plan():
    command = [sys.executable, "-m", "copwin", "solve", GRID, "--bound", "none", "--json"]
    with subprocess.Popen(
        [*command, "--time-limit", "120"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background hands down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(line.startswith("best ") and "gap" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    assert (process.returncode, result["status"], len(result["path"])) == (130, "interrupted", 17)
