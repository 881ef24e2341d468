"""The wheel alone, outside the checkout, with each direct dependency at its lower bound."""

import json
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from workflow_harness import ROOT

import copwin

pytestmark = pytest.mark.wheel


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """The `copwin` of a new environment."""
    folder, uv = tmp_path_factory.mktemp("wheel"), (sys.executable, "-m", "uv")
    run(*uv, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, cwd=ROOT)
    run(*uv, "venv", "--python", sys.executable, "environment", cwd=folder)
    # To uv a wheel's own dependencies are not direct ones, so pyproject.toml names them again.
    wanted = *folder.glob("*.whl"), "--requirement", ROOT / "pyproject.toml"
    lowest = "--resolution", "lowest-direct", "--only-binary", "numba,numpy,pandas,scipy"
    run(*uv, "pip", "install", "--python", "environment", *lowest, *wanted, cwd=folder)
    return folder / "environment/bin/copwin"


def test_the_smoke_study_runs(command, tmp_path):
    run(command, "reproduce", "--configfile", "config/smoke.yaml", cwd=tmp_path)
    executed = {path.name for path in (tmp_path / "results/notebooks").glob("*.ipynb")}
    shipped = {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert executed == shipped - {"literature.ipynb", "proofs.ipynb"}
    versions = json.loads((tmp_path / "results/provenance.json").read_bytes())["versions"]
    assert versions["pandas"] != pd.__version__


def test_the_example_grid_runs(command, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run(command, "reproduce", "--configfile", "examples/extend.yaml", cwd=tmp_path)
    runs = pd.read_csv(tmp_path / "results/runs.csv")
    assert set(runs.solver) >= {"copwin", "dmean", "sweep", "reach"}
    harbour = runs.query("name == 'Harbour patrol' and horizon == 6 and pod == 0.5")
    proved = harbour.query("status == 'optimal'")
    best = copwin.solve(copwin.read_problem(tmp_path / harbour.instance.iloc[0])).value
    assert len(proved) >= 4
    assert list(proved.value) == pytest.approx([best] * len(proved))
    assert "Harbour patrol" in (tmp_path / "results/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("method", ["sweep", "dfs", "milp", "branch"])
def test_the_command_solves(command, method):
    file = ROOT / "examples/harbour/problem.yaml"
    printed = run(command, "solve", file, "--method", method, "--json", cwd=command.parent)
    best = copwin.solve(copwin.read_problem(file)).value
    assert json.loads(printed)["value"] == pytest.approx(best)


def test_the_command_prints_its_help(command):
    assert "--time-limit" in run(command, "solve", "--help", cwd=command.parent)
