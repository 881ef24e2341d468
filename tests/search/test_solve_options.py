import signal
import subprocess
import sys
from pathlib import Path

import pytest
from search_oracle import roomy_problem, thesis_problem

from copwin import InputError, score, solve
from copwin.search import BOUNDS, check_bound, load_extension

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_bound.py"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "bfs"}, "unknown method 'bfs'"),
        ({"bound": "dmaen"}, "unknown bound 'dmaen'; choose from none, mean, dmean"),
        ({"order": "best"}, "unknown order 'best'"),
        ({"bound": []}, "at least one bound"),
        ({"method": "sweep", "bound": "dmean"}, "has no option bound"),
        ({"time_limit": -1}, "time limit must be a number above 0"),
        ({"work_limit": float("nan")}, "work limit"),
        ({"threads": 0}, "threads must be"),
        ({"method": "dfs", "threads": 2}, "dfs has no option threads"),
        ({"bound": lambda *state: None}, "returned None"),
        ({"order": lambda *state: [0, 0]}, "must list each"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        solve(roomy_problem(0), **options)


@pytest.mark.parametrize("method", ["sweep", "dfs"])
def test_ctrl_c_returns_the_best_plan_so_far(method):
    problem = thesis_problem("king:11x11", 0.9, 0.9, 25)
    result = solve(
        problem,
        method=method,
        work_limit=1e10,
        progress=lambda _: signal.raise_signal(signal.SIGINT),
    )
    assert (result.status, result.stopped_by) == ("interrupted", "interrupt")
    assert 0 < score(problem, result.path) == pytest.approx(result.value)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("method", ["sweep", "dfs"])
def test_a_time_limit_stops_with_a_plan(method):
    result = solve(thesis_problem("king:11x11", 0.9, 0.9, 25), method=method, time_limit=1e-9)
    assert (result.status, result.stopped_by, len(result.path)) == ("limit", "time", 25)


def test_nothing_is_compiled_or_loaded_after_the_warm_up():
    program = """
import gc, numba
from copwin.search import BOUNDS, solve, warm_up
from search_oracle import awkward_problem, roomy_problem
warm_up()
kernels = [k for k in gc.get_objects() if isinstance(k, numba.core.dispatcher.Dispatcher)]
before = sum(len(kernel.signatures) for kernel in kernels)
for problem in [*map(awkward_problem, range(30)), *map(roomy_problem, range(6))]:
    solve(problem)
    solve(problem, bound=list(BOUNDS), order="td")
    solve(problem, bound="none", node_limit=10)
assert sum(len(kernel.signatures) for kernel in kernels) == before > 0
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1])
    assert run.returncode == 0


def test_the_example_bound_and_order_are_sound():
    bound, order = (load_extension(f"{EXAMPLE}:{name}") for name in ("reach_bound", "greedy_order"))
    assert check_bound(bound, problems=60) is None
    problem = thesis_problem("tunnels", 0.6, 0.6, 7)
    assert solve(problem, bound=bound, order=order).value == pytest.approx(solve(problem).value)


def test_the_checker_catches_a_bound_that_is_slightly_low():
    found = check_bound(lambda *state: 0.999 * BOUNDS["dmean"](*state))
    assert found.bound < found.gain
    assert len(found.path) == found.searches_left
    assert f"gains {found.gain:.9g}" in str(found)


@pytest.mark.parametrize(
    ("source", "reference", "message"),
    [
        ("", "mine.py", "FILE.py:FUNCTION"),
        ("", "other.py:bound", "No such file"),
        ("bound = 3", "mine.py:bound", "defines no function 'bound'"),
        ("def bound(:", "mine.py:bound", "fails to load: SyntaxError"),
    ],
)
def test_a_bad_extension_is_refused_by_name(tmp_path, source, reference, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=message):
        load_extension(reference, base=tmp_path)
