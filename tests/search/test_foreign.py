"""Functions and programs as methods: what they may hand in, and how they are held to limits."""

import gc
import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from itertools import count, product
from pathlib import Path

import networkx as nx
import numpy as np
import psutil
import pytest
from process_harness import SLOWNESS, assert_ended, needs_fork, posix_only

from copwin import InputError, Problem, read_problem, score, solve
from copwin._processes import _functions, _tree
from copwin.cli import main
from copwin.search import program_method, write_json

EXAMPLE = Path(__file__).parents[2] / "examples/next-paper"
KEYS = {"start": "a", "prior": {"c": 1}, "pod": 0.5, "motion": {"stay": 1}, "horizon": 3}
LINE = Problem(nx.path_graph("abc"), **KEYS)
POOR, GOOD = ["b", "b", "c"], ["b", "c", "c"]
LONG = 60 * SLOWNESS
"""A time limit that no test should meet."""
BASE = {"start": 0, "prior": {5: 2, 7: 1}, "pod": 0.6, "motion": {"stay": 0.6}, "horizon": 4}
GENERAL = {
    "classic": {},
    "team": {"start": None, "searchers": [{"start": [0, 2]}, {"start": 8, "radius": 1, "end": 6}]},
    "travel": {"travel": [[0, 1, 1], [1, 2, 1]], "done": [[None, 1]], "wait": False},
    "time": {"visibility": [1, 0.2, 0.5, 1], "reward": [4, 3, 2, 1]},
    "steps": {"motion": {"steps": [{"stay": 1}, {"drift": [[0, -1, 0.7]]}], "cycle": True}},
    "tracks": {"prior": None, "motion": {"tracks": [(1, 1, 4), (1, 2, 4), (2, 3, 1), (2, 4, 2)]}},
}


PYTHON = [sys.executable, "-S", "-u", "-c"]
PRINT_GOOD = """print('{"path": [1, 2, 2]}')"""


def program(script, problem=LINE, **limits):
    method = program_method([*PYTHON, f"import sys\n{script}"], {})
    return solve(problem, method=method, **{"time_limit": LONG} | limits)


def printing(line):
    return f"print({line!r})"


@pytest.fixture(params=["fork", "new Python"][not _functions.CAN_FORK :])
def either_way(request, monkeypatch):
    """Run the test as Linux starts a function, and as macOS and Windows do."""
    monkeypatch.setattr(_functions, "CAN_FORK", request.param == "fork")
    monkeypatch.setattr(_tree, "KNOWS_SHARING", request.param == "fork")


@pytest.mark.parametrize(
    "plan",
    [GOOD, np.array(GOOD), [GOOD], {"path": GOOD, "start": "a", "value": 1}, {"paths": [GOOD]}],
)
def test_a_function_returns_a_plan_in_any_form_and_we_score_it(plan):
    result = solve(LINE, method=lambda problem: plan)
    assert (result.path, result.value, result.status) == (tuple(GOOD), 0.75, "limit")


@pytest.mark.usefixtures("either_way")
def test_the_best_of_what_is_yielded_counts_and_a_bound_is_only_a_claim():
    def solver(problem, *, seed, time_limit, claim):
        assert (seed, time_limit) == (7, 10)
        yield POOR
        yield {"upper_bound": np.float32(claim)}
        yield GOOD
        return POOR

    result = solve(LINE, method=solver, seed=7, options={"claim": 0.75})
    assert [each.value for each in result.trace] == [0.5, 0.75]
    assert (result.claimed_bound, result.upper_bound, result.status) == (0.75, 1, "limit")


def test_the_seed_reaches_the_global_generators():
    def solver(problem):
        return {"path": GOOD, "upper_bound": random.random() + np.random.rand()}  # noqa: NPY002

    first, second, third = (solve(LINE, method=solver, seed=s).claimed_bound for s in (1, 1, 2))
    assert first == second != third


def test_a_function_cannot_change_the_problem_that_it_is_scored_on():
    def solver(problem):
        problem.pod[:] = 1
        problem.core.searchers[0].kind.looks.data[:] = 1
        return GOOD

    assert solve(LINE, method=solver).value == 0.75


def then_yields(second):
    def solver(problem):
        yield GOOD
        yield second()

    return solver


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        (lambda problem: None, "gave no plan"),
        (lambda problem: 0.5, "plan is illegal"),
        (then_yields(lambda: ["c", "c", "c"]), "illegal: step 1: no edge leads"),
        (then_yields(lambda: {"path": GOOD, "start": "b"}), "may not start on 'b'"),
        (then_yields(lambda: {"upper_bound": float("nan")}), "upper_bound is not a number"),
        (then_yields(lambda: 1 / 0), "raised ZeroDivisionError"),
        (then_yields(lambda: sys.exit("no licence")), "status 1.*no licence"),
        pytest.param(
            then_yields(lambda: os.kill(os.getpid(), signal.SIGKILL)),
            "by a signal .Killed",
            marks=posix_only,
        ),
        (lambda problem, mass, vertex, left: 1.0, "cannot be called as a solver"),
    ],
)
def test_a_function_that_fails_is_told_why(solver, message):
    with pytest.raises(InputError, match=message):
        solve(LINE, method=solver)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (printing("searching"), "gave no plan; its last line was: searching"),
        (f"{PRINT_GOOD}; print('broken', file=sys.stderr); sys.exit(3)", "status 3.*broken"),
        (printing('{"path": [1, 2, -1]}'), "-1 is not an index"),
        (printing('{"path": [1, 2, true]}'), "True is not an index"),
        (printing('{"path": [1, 2]}'), "has 2 steps"),
        (printing('{"path": [1, 2, 2,]}'), "not valid JSON"),
    ],
)
def test_a_program_that_fails_is_told_why(script, message):
    with pytest.raises(InputError, match=message):
        program(script)


def test_other_lines_go_to_the_log_and_the_last_needs_no_newline(capsys):
    output = b'h\377llo\n{"heat": 1}\n{"path": [1,1,2]}\r\n{"path": [1,2,2]}'
    result = program(f"sys.stdout.buffer.write({output})")
    assert [each.value for each in result.trace] == [0.5, 0.75]
    assert capsys.readouterr().err == 'h\ufffdllo\n{"heat": 1}\n'


def test_arguments_are_filled_in_and_no_shell_reads_them(capsys):
    script = f"import sys; print(*sys.argv[1:]); {PRINT_GOOD}"
    command = [*PYTHON, script, "-s{seed}", "{time_limit}", "{word}", "{kept}"]
    solve(LINE, method=program_method(command, {"word": "$(a) {seed}"}), seed=3, time_limit=LONG)
    assert capsys.readouterr().err == f"-s3 {LONG} $(a) {{seed}} {{kept}}\n"


@pytest.mark.usefixtures("either_way")
def test_a_hanging_solver_is_ended_with_its_children_and_keeps_its_plan(tmp_path):
    def solver(problem):
        sleep = [*PYTHON, "import time; time.sleep(600)"]
        children = [subprocess.Popen(sleep, start_new_session=new) for new in (0, 1)]
        (tmp_path / "pids").write_text(json.dumps([os.getpid(), *(c.pid for c in children)]))
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        yield POOR
        time.sleep(600)

    result = solve(LINE, method=solver, time_limit=SLOWNESS)
    assert (result.value, result.stopped_by) == (0.5, "time")
    for pid in json.loads((tmp_path / "pids").read_text()):
        assert_ended(pid)


def test_a_child_left_behind_neither_delays_the_run_nor_outlives_it(capsys):
    sleep = [*PYTHON, "import time; time.sleep(600)"]
    leave = f"import subprocess; print(subprocess.Popen({sleep}, stdout=1, stderr=2).pid)"
    assert program(f"{leave}; {PRINT_GOOD}").stopped_by is None
    assert_ended(int(capsys.readouterr().err))


def test_a_solver_ends_when_we_are_killed():
    code = (
        "import copwin, os, time\n"
        "def hang(problem): print(os.getpid()); time.sleep(600)\n"
        f"copwin.solve(copwin.Problem('path:8', **{BASE}), method=hang, time_limit=600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as parent:
        pid = int(parent.stderr.readline())
        parent.kill()
    assert_ended(pid)


@pytest.mark.parametrize(("after", "value"), [(0, 0.75), (600, 0.5)])
def test_a_late_plan_counts_only_from_a_solver_that_is_winding_up(monkeypatch, after, value):
    monkeypatch.setattr("copwin.search._foreign._referee.GRACE", 0.5 if after else LONG)

    def solver(problem, time_limit):
        yield POOR
        time.sleep(time_limit + 0.1)
        yield GOOD
        time.sleep(after)

    assert solve(LINE, method=solver, time_limit=0.7 * SLOWNESS).value == value


@pytest.mark.parametrize(
    ("stream", "text"),
    [(1, b"y\n"), (2, b"y\n"), (1, b"\0"), (1, b'{"path": [1, 1, 2]}\n'), (1, b"{\n")],
)
def test_a_flood_leaves_the_plan_and_a_short_log(capsys, stream, text):
    flood = f"import os\nwhile True: os.write({stream}, {text} * 4096)"
    result = program(f"{PRINT_GOOD}\n{flood}", time_limit=0.3 * SLOWNESS)
    assert (result.value, result.stopped_by) == (0.75, "time")
    assert len(capsys.readouterr().err) < 41_000


@pytest.mark.usefixtures("either_way")
def test_a_solver_that_eats_memory_is_ended_but_what_it_shares_with_us_is_free():
    ours = np.ones(20_000_000)  # A new Python gets a copy, before its run begins.

    def solver(problem, hungry):
        yield POOR
        held = np.ones(20_000_000) if hungry else ours
        time.sleep(600 if hungry else 0.3)
        yield GOOD[: len(held)]

    ends = [
        solve(LINE, method=solver, options={"hungry": h}, memory_limit=0.1, time_limit=LONG)
        for h in (True, False)
    ]
    assert [(end.value, end.stopped_by) for end in ends] == [(0.5, "memory"), (0.75, None)]


@pytest.fixture
def shared_library(tmp_path):
    """A mapped file of which we hold only half of each page, as when two Pythons run at once."""
    (file := tmp_path / "library").write_bytes(bytes(200_000_000))
    maps = [np.memmap(file, mode="r") for _ in range(2)]
    assert not any(each.any() for each in maps)
    yield
    file.unlink()


@needs_fork
@pytest.mark.usefixtures("shared_library")
@pytest.mark.parametrize(("limit", "stopped_by"), [(0.1, "memory"), (0.3, None)])
def test_memory_that_a_solver_shares_with_its_forks_counts_once(limit, stopped_by):
    ours = np.ones(20_000_000)

    def solver(problem):
        yield POOR
        pieces = []
        for _ in range(8):  # In pieces, so that it never holds much that no fork shares.
            pieces.append(np.ones(2_500_000))
            if not os.fork():
                time.sleep(600)
        time.sleep(600 if stopped_by else 0.5)
        yield GOOD[: len(ours)]

    assert solve(LINE, method=solver, memory_limit=limit, time_limit=LONG).stopped_by == stopped_by


@needs_fork
def test_neither_forks_that_come_and_go_nor_a_collection_count_our_memory_as_theirs():
    ours = np.ones(60_000_000), [[number] for number in range(1_500_000)]

    def solver(problem):
        yield POOR
        gc.collect()
        for _ in range(15):
            for pid in [os.fork() or time.sleep(0.03) or os._exit(0) for _ in ours]:
                os.waitpid(pid, 0)
            time.sleep(0.03)

    assert solve(LINE, method=solver, memory_limit=0.08, time_limit=LONG).stopped_by is None


def test_memory_counts_in_a_process_whose_parent_has_gone():
    eat = [*PYTHON, "import time; time.sleep(1); held = b'x' * 200_000_000; time.sleep(600)"]
    leave = [*PYTHON, f"import os, subprocess; subprocess.Popen({eat}); os._exit(0)"]
    script = f"{PRINT_GOOD}; import subprocess, time; subprocess.call({leave}); time.sleep(600)"
    assert program(script, memory_limit=0.15).stopped_by == "memory"


@pytest.mark.usefixtures("either_way")
def test_a_solver_from_a_file_may_use_a_pool_of_new_pythons(tmp_path):
    (tmp_path / "helper.py").write_text("def lower(name): return name.lower()")
    (tmp_path / "pooled.py").write_text(
        "import concurrent.futures, multiprocessing, helper\n"
        "def solver(problem):\n"
        "    spawn = multiprocessing.get_context('spawn')  # the default on Windows and macOS\n"
        "    with concurrent.futures.ProcessPoolExecutor(1, spawn) as pool:\n"
        "        return list(pool.map(helper.lower, 'BCC'))\n"
    )
    assert solve(LINE, method=f"{tmp_path}/pooled.py:solver", time_limit=LONG).value == 0.75


WARMS_UP = {
    "Numba": """
import numba, numpy as np

@numba.njit(parallel=True)
def total(numbers):
    return numbers.sum()

def work():
    assert total.signatures, "it would be compiled in the solver's time"
    total(np.ones(1000))

total(np.ones(1000))
""",
    "HiGHS": """
import highspy

def work():
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", 4)
    highs.setOptionValue("parallel", "on")
    x = highs.addBinaries(30)
    for row in 3, 7, 11:
        highs.addConstr(sum((i * row % 17 + 1) * x[i] for i in range(30)) <= 60)
    highs.maximize(sum((i * i % 23 + 1) * x[i] for i in range(30)))

work()
""",
    "Python": """
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(1)

def work():
    pool.submit(int).result()

work()
""",
}
SOLVES = f"""
def solver(problem):
    work()
    return [1, 2, 5, 5]

if __name__ == "__main__":
    import copwin
    problem = copwin.Problem("grid:3x3", **{BASE})
    print(*copwin.solve(problem, method=solver, time_limit={LONG}).path)
"""


@pytest.mark.parametrize("threads", WARMS_UP)
def test_a_solver_may_start_threads_when_it_is_imported(tmp_path, threads):
    (tmp_path / "warm.py").write_text(WARMS_UP[threads])
    (tmp_path / "mine.py").write_text(f"from warm import work\n{SOLVES}")
    (tmp_path / "p.json").write_text(json.dumps(BASE | {"graph": "grid:3x3"}))
    command = [sys.executable, "-m", "copwin", "solve", tmp_path / "p.json", "--json"]
    output = subprocess.check_output([*command, "--method", f"{tmp_path}/mine.py:solver"])
    assert json.loads(output)["path"] == [1, 2, 5, 5]


def test_a_solver_from_a_notebook_may_start_threads_too():
    code = f"import IPython; IPython.InteractiveShell().run_cell({WARMS_UP['Numba'] + SOLVES!r})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1 2 5 5\n"


def test_a_function_that_cannot_be_pickled_is_forked_or_else_refused(monkeypatch, caplog):
    lock = threading.Lock()

    def solver(problem):
        with lock:
            return GOOD

    if _functions.CAN_FORK:
        monkeypatch.setattr(_functions, "_has_thread_pool", lambda: True)
        assert solve(LINE, method=solver).value == 0.75
        assert "so it runs in a fork" in caplog.text
    monkeypatch.setattr(_functions, "CAN_FORK", False)
    with pytest.raises(InputError, match=r"solver cannot be sent .*_thread.lock.*FILE.py:FUNCTION"):
        solve(LINE, method=solver)


@pytest.mark.usefixtures("either_way")
def test_the_milp_runs_either_way():
    result = solve(LINE, method="milp", time_limit=LONG)
    assert (result.status, result.value) == ("optimal", 0.75)


@pytest.mark.usefixtures("either_way")
def test_ctrl_c_keeps_the_best_plan():
    def solver(problem):
        yield GOOD
        for _ in count():
            time.sleep(0.1)

    def interrupt(progress):
        if progress.value:
            signal.raise_signal(signal.SIGINT)

    result = solve(LINE, method=solver, progress=interrupt, time_limit=LONG)
    assert (result.status, result.value) == ("interrupted", 0.75)


@posix_only
def test_no_descriptor_is_left_open():
    before = psutil.Process().num_fds()
    solve(LINE, method=lambda problem: GOOD)
    with pytest.raises(InputError):
        program("sys.exit(1)")
    assert psutil.Process().num_fds() == before


def legal_paths(data, searcher):
    kind, paths = data["kinds"][searcher["kind"]], [[start] for start in searcher["starts"]]
    for _ in range(data["horizon"]):
        paths = [[*path, state] for path in paths for state in kind["moves"][path[-1]]]
    done = searcher["done"]
    return [p[1:] for p in paths if p[-1] in kind["ends"] and p[1 : 1 + len(done)] == done]


def value_by_the_manual(data, paths):
    mass, value = list(data["prior"]), 0
    for t in range(data["horizon"]):
        for searcher, path in zip(data["searchers"], paths, strict=True):
            looks = dict(data["kinds"][searcher["kind"]]["looks"][path[t]])
            for r in range(len(mass)):
                vertex = data["places"][t][r] if data["places"] else r
                found = mass[r] * looks.get(vertex, 0) * data["visibility"][t]
                mass[r], value = mass[r] - found, value + data["reward"][t] * found
        moved = [0] * len(mass)
        for r, row in enumerate(data["motions"][t % len(data["motions"])]):
            for s, probability in row:
                moved[s] += mass[r] * probability
        mass = moved
    return value


@pytest.mark.parametrize("case", GENERAL)
def test_the_exported_file_is_the_whole_problem(tmp_path, case):
    problem = Problem("grid:3x3", **BASE | GENERAL[case])
    write_json(problem, tmp_path / "p.json")
    data = json.loads((tmp_path / "p.json").read_text())
    plans = list(product(*(legal_paths(data, each) for each in data["searchers"])))
    for plan in random.Random(0).sample(plans, min(40, len(plans))):
        named = [[data["vertices"][x] if x < 9 else None for x in path] for path in plan]
        assert score(problem, named) == pytest.approx(value_by_the_manual(data, plan), abs=1e-12)
    best = max(plans, key=lambda plan: value_by_the_manual(data, plan))
    printed = program(printing(json.dumps({"paths": best})), problem)
    assert printed.value == pytest.approx(solve(problem, method="milp").value, abs=1e-6)


@pytest.mark.parametrize("case", [*GENERAL, "harbour", "raster"])
def test_any_problem_can_be_sent_to_a_new_python(case):
    if case in GENERAL:
        problem = Problem("grid:3x3", **BASE | GENERAL[case])
    else:
        problem = read_problem(EXAMPLE.parent / case / "problem.yaml")
    copy = pickle.loads(_functions._pickled(problem))
    assert (copy.digest, list(copy.graph.edges)) == (problem.digest, list(problem.graph.edges))


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize("case", GENERAL)
def test_the_example_program_plans_and_scores_any_problem(tmp_path, case):
    problem = Problem("grid:3x3", **BASE | GENERAL[case])
    write_json(problem, file := tmp_path / "p.json")
    line = subprocess.check_output(["node", EXAMPLE / "walks.js", file, "0", "1"], text=True)
    assert program(printing(line), problem).value == pytest.approx(json.loads(line)["value"])


def copwin(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code, *capsys.readouterr()


def test_the_commands(tmp_path, capsys):
    (file := tmp_path / "p.json").write_text(json.dumps(BASE | {"graph": "grid:3x3"}))
    method = f"{EXAMPLE}/anneal.py:solve"
    limit = "--time-limit", SLOWNESS
    status, out, _ = copwin(capsys, "solve", file, "--method", method, *limit, "--json")
    assert status == 0
    assert json.loads(out)["value"] == pytest.approx(
        score(Problem("grid:3x3", **BASE), json.loads(out))
    )
    for name, mark in ("out.json", '"horizon": 4'), ("out.mps", "ENDATA"):
        assert copwin(capsys, "export", file, tmp_path / name)[0] == 0
        assert mark in (tmp_path / name).read_text()
    for name, cause in ("p.json", "itself"), ("p.lp", ".json or .mps"), ("no/p.json", "No such"):
        status, _, error = copwin(capsys, "export", file, tmp_path / name)
        assert (status, cause in error) == (2, True)
