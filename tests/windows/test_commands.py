"""What a newcomer types, on Windows. `make test-windows` runs this under Wine."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="see `make test-windows`")

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text("utf-8")
COMMANDS = [
    shlex.join(shlex.split(line, comments=True)[1:])
    for block in re.findall(r"```sh\n(.*?)```", README, re.DOTALL)
    for line in block.replace("\\\n", "").replace(".venv/bin/", "").splitlines()
    if line.startswith("copwin ") and not line.startswith("copwin reproduce")
]
OPTIMA = {"examples/grid.yaml": "0.297847", "examples/patrol.yaml": "0.520379"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands") / "José Łukasz"
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder


def python(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


def copwin(folder, command):
    return python(folder, "-m", "copwin", *shlex.split(command))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_of_the_readme(folder, command):
    output = copwin(folder, command)
    name, problem, *_ = *command.split(), ""
    if name == "solve" and problem in OPTIMA and "--method" not in command:
        assert "optimal" in output
        assert OPTIMA[problem] in output


def test_the_python_of_the_readme(folder):
    code = "\n".join(re.findall(r"```python\n(.*?)```", README, re.DOTALL))
    (folder / "readme.py").write_text(code, "utf-8")
    assert "0.297847" in python(folder, "readme.py")


def test_names_that_the_code_page_lacks_are_read_printed_and_written(folder):
    (folder / "sieć.csv").write_text("from,to\nŁódź,東京\n東京,Évry\n", "utf-8")
    keys = "start: Łódź, prior: {東京: 1}, pod: 0.5, motion: {stay: 1}, horizon: 1"
    (folder / "sieć.yaml").write_text(f"{{graph: sieć.csv, {keys}}}", "utf-8")
    assert "東京" in copwin(folder, "solve sieć.yaml --method milp --csv dzień.csv")
    assert "東京" in (folder / "dzień.csv").read_text("utf-8")
    copwin(folder, "export sieć.yaml sieć.mps")
    assert "ENDATA" in (folder / "sieć.mps").read_text("ascii")


def test_reproduce_makes_the_report_and_then_nothing(folder):
    """One study, to save minutes. tests/workflow/test_workbench.py runs the search study."""
    (folder / "one.yaml").write_text("studies: [pathology]")
    command = "reproduce --configfile config/smoke.yaml one.yaml"
    copwin(folder, command)
    report = folder / "results/report.html"
    assert "Tavčar, Luštrek and Gams" in report.read_text("utf-8")
    made = report.stat().st_mtime_ns
    copwin(folder, command)
    assert report.stat().st_mtime_ns == made
