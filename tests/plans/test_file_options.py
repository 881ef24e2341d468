import json
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from plan_cases import write_area

from copwin import search
from copwin.cli import main

FILES = {"csv": "a.csv", "geojson": "a.json", "gpx": "a.gpx", "kml": "a.kml", "remaining": "a.tif"}
FILES["gpx-track"] = "track.gpx"
OPTIONS = " ".join(f"--{option} {file}" for option, file in FILES.items())


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 2}
    keys["searchers"] = [{"start": 0}, {"start": [1, 3]}]
    Path("area.json").write_text(json.dumps({"graph": {"area": write_area("area.tif")}, **keys}))
    Path("path.json").write_text(json.dumps({"graph": "path:4", **keys}))
    Path("plan.json").write_text(json.dumps({"paths": [[1, 2], [2, 2]], "starts": [0, 3]}))

    def run(command, status=0):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return err if status else out

    return run


def test_solve_and_score_write_the_same_files(run):
    Path("plan.json").write_text(run(f"solve area.json --method greedy --json {OPTIONS}"))
    solved = {file: Path(file).read_bytes() for file in FILES.values()}
    for file in solved:
        Path(file).unlink()
    run(f"score area.json --plan plan.json {OPTIONS}")
    assert {file: Path(file).read_bytes() for file in solved} == solved


@pytest.mark.parametrize("output", ["--csv a.csv", "--gpx a.gpx", "--simplify --gpx-track a.gpx"])
def test_plan_and_initial_read_our_own_files(run, output):
    scored, file = run(f"score area.json --plan plan.json {output}"), output.split()[-1]
    assert run(f"score area.json --plan {file}") == scored
    assert "value" in run(f"solve area.json --method greedy --initial {file}")


def test_score_keeps_the_starts_of_its_plan(run):
    run("score area.json --plan plan.json --geojson a.json")
    lines = json.loads(Path("a.json").read_text())["features"][:2]
    assert [line["properties"]["start"] for line in lines] == [0, 3]


def test_a_team_is_printed_side_by_side(run):
    assert run("score path.json --plan plan.json").splitlines()[:2] == [
        "step  searcher 1  searcher 2      gain     total",
        "   1           1           2  0.250000  0.250000",
    ]


@pytest.mark.parametrize("command", ["solve {} --initial plan.json", "score {} --plan plan.json"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("path.json --gpx a.gpx", "--gpx a.gpx: a route needs a longitude and latitude"),
        ("path.json --kml a.kml", "--kml a.kml: a route needs a longitude and latitude"),
        ("path.json --remaining a.tif", "a raster needs an `area`"),
        ("area.json --remaining a.png", "must end in one of .tif, .tiff"),
        ("area.json --remaining area.tif", "would overwrite an input"),
        ("area.json --geojson plan.json", "would overwrite an input"),
        ("area.json --gpx nowhere/a.gpx", "does not exist"),
        ("area.json --gpx a-2.txt --mission a.txt", "--mission a-2.txt: this would overwrite"),
        ("area.json --mission a.txt --altitude -5", "--altitude: the altitude must be 0 or more"),
        ("area.json --altitude 5", "applies only to --mission"),
        ("area.json --simplify", "--simplify needs a route"),
        ("area.json --holdout 0.2", "--holdout: only sampled tracks"),
    ],
)
def test_files_are_checked_before_any_work(run, monkeypatch, command, arguments, message):
    monkeypatch.setattr(search, "solve", lambda *_, **__: pytest.fail("it began to solve"))
    assert message in run(f"{command.format(arguments)} --csv a.csv", status=2)
    assert not Path("a.csv").exists()


def test_a_missing_library_is_named_before_solving(run, monkeypatch):
    Path("grid.json").write_text(Path("path.json").read_text().replace("path:4", "grid:2x2"))
    monkeypatch.setitem(sys.modules, "rasterio", None)
    monkeypatch.setattr(search, "solve", lambda *_, **__: pytest.fail("it began to solve"))
    assert "copwin[maps]" in run("solve grid.json --remaining a.tif", status=2)


def test_one_file_that_fails_does_not_cost_the_others(run, monkeypatch):
    monkeypatch.setattr("copwin.plans.write_csv", Mock(side_effect=OSError("the disk is full")))
    refusal = run(f"score area.json --plan plan.json {OPTIONS}", status=2)
    assert "--csv a.csv: the disk is full" in refusal
    assert [file for file in FILES.values() if not Path(file).exists()] == ["a.csv"]


@pytest.mark.parametrize(
    ("file", "message"),
    [("a.gif", "must end in"), ("folder.png", "is a folder"), ("link.png", "overwrite an input")],
)
def test_a_game_checks_its_picture_in_the_same_way(run, file, message):
    Path("graph.csv").write_text("0,1\n")
    Path("folder.png").mkdir()
    Path("link.png").symlink_to("graph.csv")
    assert message in run(f"game classic graph.csv --plot {file}", status=2)
