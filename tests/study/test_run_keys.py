"""A run's key follows the code that the run executes, and little else."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from copwin import Problem
from copwin.experiment._sources import PACKAGE, source_files
from copwin.search import METHODS
from copwin.study.search._solve import solve_instance

PRINT_KEYS = """
import json
from copwin.experiment import Run
from copwin.study.search._grid import orders_for
from copwin.study.search._solvers import Solver

solvers = [Solver(name=name) for name in ("auto", "sweep", "branch", "dfs", "milp", "greedy")]
solvers.append(Solver(name="own", python="own.py:stay", files=["own.py"]))
keys = {}
for solver in solvers:
    orders = orders_for(solver)
    problem = {"graph": "tube", "start": "Bank", "prior": "uniform", "pod": 1, "horizon": 2}
    orders["settings"]["problem"] = problem | {"motion": {"stay": 1}}
    keys[solver.name] = Run(**orders).key
print(json.dumps(keys))
"""


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "copwin", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "own.py").write_bytes(b"def stay(problem, **_):\n    return ['Bank'] * 2\n")
    return tmp_path


def keys_in(folder):
    place = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder)}}
    return json.loads(subprocess.check_output([sys.executable, "-c", PRINT_KEYS], **place))


def test_an_edit_changes_the_keys_of_the_solvers_that_use_it_and_line_ends_change_none(checkout):
    before = keys_in(checkout)
    for file in checkout.rglob("*.py"):
        file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert keys_in(checkout) == before

    with (checkout / "copwin/search/_kernels/_rows.py").open("a") as file:
        file.write("# edited\n")
    changed = {name for name, key in keys_in(checkout).items() if key != before[name]}
    assert changed == {"auto", "sweep", "branch", "dfs", "milp", "greedy"}


def files_of(method):
    files = source_files(*METHODS[method].sources, "study/search/_solve.py")
    return {file.relative_to(PACKAGE).as_posix() for file in files}


@pytest.mark.parametrize(
    ("part", "methods"),
    [
        ("_jit/", " ".join(METHODS)),
        ("search/_improve/", " ".join(sorted(set(METHODS) - {"dfs"}))),
        ("search/_sweep/", "auto sweep"),
        ("search/_cuts/", "auto sweep branch"),
        ("search/_milp/", "milp"),
        ("problem/_core.py", " ".join(METHODS)),
        ("search/_foreign/", ""),
        ("graphs/_edge_list.py", ""),
        ("plans/", ""),
    ],
)
def test_a_key_follows_only_its_own_solver(part, methods):
    users = {name for name in METHODS if any(file.startswith(part) for file in files_of(name))}
    assert users == set(methods.split())


@pytest.mark.parametrize("method", METHODS)
def test_a_key_covers_every_function_that_a_solve_calls(method):
    problem = Problem("grid:3x3", start=0, prior="uniform", pod=1, motion={"stay": 0.5}, horizon=4)
    called, inside_problem = set(), []
    limits = {"work_limit": 1e7} if METHODS[method].counts_work else {"time_limit": 60}
    solve_instance(problem, method, {}, limits)  # Imports and compilation are not traced.

    def note(frame, event, _):
        file = Path(frame.f_code.co_filename)
        if event == "return" and inside_problem and inside_problem[-1] is frame:
            inside_problem.pop()
        elif event == "call" and not inside_problem and file.is_relative_to(PACKAGE):
            called.add(file.relative_to(PACKAGE).as_posix())
            if file.name == "_problem.py":  # What it works out is in the problem's digest.
                inside_problem.append(frame)

    sys.setprofile(note)
    try:
        solve_instance(problem, method, {}, limits)
    finally:
        sys.setprofile(None)
    assert "search/_meter.py" in called
    assert called <= files_of(method)
