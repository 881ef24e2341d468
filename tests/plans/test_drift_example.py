import json
import runpy
import shlex
from pathlib import Path

import gpxpy
import pytest
import rasterio

from copwin.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "drift"
COMMANDS = [
    line
    for line in (EXAMPLE / "run.sh").read_text().splitlines()
    if line.startswith(("python ", "copwin "))
]


def run(command, capsys):
    """As a shell would, but in this process and with little work for the solver."""
    command, _, output = command.partition(" > ")
    program, *arguments = shlex.split(command)
    if program == "python":
        runpy.run_path(*arguments)
        return None
    with pytest.raises(SystemExit, match=r"^0$"):
        main(arguments + ["--work-limit", "1e7"] * (arguments[0] == "solve"))
    printed = capsys.readouterr().out
    if output:
        Path(output).write_text(printed)
    return printed


def routes_in(file):
    routes = gpxpy.parse(Path(file).read_text()).routes
    return [[(p.longitude, p.latitude, p.time) for p in route.points] for route in routes]


def test_the_manual_shows_the_example_as_it_is():
    manual = (ROOT / "docs" / "drift.md").read_text()
    for text in (*COMMANDS, (EXAMPLE / "first.yaml").read_text()):
        assert text in manual


def test_it_goes_from_tracks_to_two_routes_and_plans_again(tmp_path, monkeypatch, capsys):
    for name in ("make_tracks.py", "first.yaml", "replan.py"):
        (tmp_path / name).write_text((EXAMPLE / name).read_text().replace("= 5000,", "= 500,"))
    monkeypatch.chdir(tmp_path)
    *_, printed = [run(command, capsys) for command in COMMANDS]

    first, second = routes_in("first.gpx"), routes_in("second.gpx")
    assert [len(route) for route in first + second] == [76, 76, 151, 151]
    assert [route[:76] for route in second] == first
    for route in first + second:
        assert route[-1][:2] == route[0][:2] == pytest.approx((4.72, 60.32), abs=0.005)
    with rasterio.open("first.tif") as raster:
        result = json.loads(Path("first.json").read_text())
        value = 0.8 * result["value"] + 0.2 * result["holdout"]["value"]
        assert raster.read(1).sum() == pytest.approx(1 - value)
    assert "from now on" in printed
    assert all(Path(name).stat().st_size for name in ("first.png", "second.png"))
