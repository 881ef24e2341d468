import numpy as np
import pytest
from search_oracle import awkward_problem, best_gain, random_state, roomy_problem, solved

from copwin import InputError, bounds, score, solve
from copwin.search import BOUNDS, ORDERS
from copwin.search._bounds._registry import TIE
from copwin.search._kernels import _rows


def as_a_users_own(part):
    return lambda *state: part(*state)


@pytest.mark.parametrize("name", BOUNDS)
def test_bound_is_admissible(name):
    for seed in range(300):
        problem, random = awkward_problem(seed), np.random.default_rng(seed)
        done = int(random.integers(problem.horizon))
        _, mass, vertex = random_state(problem, random, done)
        state = problem, mass, vertex, problem.horizon - done
        assert BOUNDS[name](*state) >= best_gain(*state) - 1e-12, seed


def test_root_bounds_hold_and_rank_as_expected():
    for seed in range(200):
        problem, optimum = solved(seed)
        root = bounds(problem)
        assert optimum - 1e-12 <= root["dmean"] <= root["mean"] + 1e-12, seed
        assert optimum - 1e-12 <= root["copwin-tight"] <= root["copwin"] + 1e-12, seed


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("bound", BOUNDS)
def test_finished_search_is_optimal(bound, order):
    for seed in range(200):
        problem, optimum = solved(seed)
        result = solve(problem, bound=bound, order=order)
        assert (result.status, result.stopped_by) == ("optimal", None)
        assert result.value == pytest.approx(optimum, abs=1e-11), seed
        assert result.upper_bound == min(1, result.value + TIE)
        assert score(problem, result.path) == pytest.approx(result.value, abs=1e-14)
        assert result.path[0] in problem.neighbours(result.start)


@pytest.mark.parametrize("bound", BOUNDS)
@pytest.mark.parametrize(
    ("limit", "amount", "reason"),
    [("node_limit", 2, "nodes"), ("backtrack_limit", 3, "backtracks"), ("work_limit", 1, "work")],
)
def test_limited_search_brackets_the_optimum(bound, limit, amount, reason):
    stopped = 0
    for seed in range(150):
        problem, optimum = solved(seed)
        result = solve(problem, bound=bound, **{limit: amount * (1 + seed % 9)})
        assert result.value - 1e-12 <= optimum <= result.upper_bound + 1e-11, seed
        assert score(problem, result.path) == pytest.approx(result.value, abs=1e-14)
        stopped += (result.status, result.stopped_by) == ("limit", reason)
    assert stopped > 20


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("names", [[name] for name in BOUNDS] + [["copwin", "none", "dmean"]])
def test_compiled_search_visits_what_the_plain_one_does(names, order):
    for problem in [*map(awkward_problem, range(25)), *map(roomy_problem, range(4))]:
        if len(problem.starts) > 1:
            continue
        fast = solve(problem, bound=names, order=order, node_limit=200)
        plain = solve(problem, bound=names, order=as_a_users_own(ORDERS[order]), node_limit=200)
        assert (fast.path, fast.nodes, fast.cuts) == (plain.path, plain.nodes, plain.cuts)
        assert [step[1:3] for step in fast.trace] == [step[1:3] for step in plain.trace]
        assert fast.upper_bound <= plain.upper_bound + 1e-12


def test_a_users_bound_is_solved_to_optimality_and_bracketed_at_a_limit():
    for seed in range(60):
        problem, optimum = solved(seed)
        own = as_a_users_own(BOUNDS["dmean"])
        assert solve(problem, bound=own).value == pytest.approx(optimum, abs=1e-11)
        assert solve(problem, bound=own, node_limit=9).upper_bound >= optimum - 1e-11


def test_a_work_limit_gives_the_same_run_every_time():
    first, second = (solve(roomy_problem(1), bound="copwin", work_limit=3e6) for _ in range(2))
    assert first.stopped_by == "work"
    assert (first.path, first.nodes, first.work) == (second.path, second.nodes, second.work)
    assert [step[:4] for step in first.trace] == [step[:4] for step in second.trace]


def test_trace_rises_to_the_result():
    result = solve(roomy_problem(1), bound="copwin", work_limit=2e7)
    columns = np.array(result.trace)
    assert len(columns) > 5
    assert (np.diff(columns, axis=0) >= 0).all()
    assert columns[-1, 0] == result.value
    assert columns[-1, -1] <= result.seconds


def test_sharing_reach_slots_changes_nothing(monkeypatch):
    roomy = solve(roomy_problem(0), bound="dmean")
    monkeypatch.setattr(_rows, "REACH_CACHE_BYTES", 600)
    cramped = solve(roomy_problem(0), bound="dmean")
    assert (cramped.value, cramped.nodes) == (roomy.value, roomy.nodes)


@pytest.mark.parametrize("bound", ["copwin", "dmean"])
def test_arrays_over_the_memory_limit_are_refused(bound):
    with pytest.raises(InputError, match="over the memory limit of 1e-06 GB"):
        solve(roomy_problem(0), bound=bound, memory_limit=1e-6)
