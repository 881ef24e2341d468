"""The default method on problems that the sweep does not take, or could not finish."""

import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from copwin import InputError, Problem, score, solve
from copwin.search import _branch, _meter, _portfolio, _shares


def team_problem(side=9, horizon=16, searchers=3):
    team, centre = [{"start": 0}] * searchers, side * side // 2
    keys = {"prior": {centre: 1}, "pod": 0.6, "motion": {"stay": 0.6}, "horizon": horizon}
    return Problem(f"grid:{side}x{side}", searchers=team, **keys)


@pytest.mark.parametrize("work", [1, 1e6, 3e7, 3e8])
def test_any_limit_gives_a_plan_and_a_true_bound(work):
    problem = team_problem(horizon=12)
    result = solve(problem, work_limit=work)
    assert result.value - 1e-9 <= 0.5620091 <= result.upper_bound + 1e-6
    assert score(problem, result) == pytest.approx(result.value, abs=1e-12)
    assert result.work < 1.2 * work + 1e7


def test_a_work_limit_and_a_seed_give_the_same_run_every_time():
    first, second = (solve(team_problem(), work_limit=1e8, seed=3) for _ in range(2))
    assert first.stopped_by == "work"
    assert (first.paths, first.upper_bound) == (second.paths, second.upper_bound)


def test_it_stops_at_a_certified_gap():
    result = solve(team_problem(searchers=12), gap=0.05)
    assert (result.status, result.stopped_by) == ("limit", "gap")
    assert 0 < result.gap <= 0.05


@pytest.mark.parametrize("method", [None, "branch", "milp"])
def test_ctrl_c_keeps_the_plan(method):
    problem = team_problem()
    result = solve(problem, method=method, progress=lambda _: signal.raise_signal(signal.SIGINT))
    assert result.status == "interrupted"
    assert score(problem, result) == pytest.approx(result.value)


def test_a_small_team_problem_costs_no_more_inside_a_large_map():
    def inside(side):
        keys = {"prior": {3 * side + 3: 1}, "pod": 0.6, "motion": {"stay": 0.6}, "horizon": 6}
        return solve(Problem(f"grid:{side}x{side}", searchers=[{"start": 0}] * 2, **keys))

    small, large = inside(12), inside(150)
    assert (large.status, large.value) == ("optimal", pytest.approx(small.value, abs=1e-8))
    assert large.work < 3 * small.work


def test_a_long_classic_problem_on_a_small_map_is_still_proved():
    problem = Problem("path:4", start=0, prior="uniform", pod=0.1, motion={"stay": 0.5}, horizon=40)
    result = solve(problem)
    assert result.status == "optimal"
    assert result.value == pytest.approx(solve(problem, method="sweep").value, abs=1e-8)


def test_a_large_map_beats_the_simple_plans_and_is_bounded():
    prior = np.exp(-((np.indices((60, 60)) - 40) ** 2).sum(axis=0) / 50)
    problem = Problem("king:60x60", start=0, prior=prior, pod=0.8, motion={"stay": 0.8}, horizon=60)
    result = solve(problem, work_limit=1e9)
    straight_there = score(problem, [61 * min(step, 40) for step in range(1, 61)])
    assert max(straight_there, solve(problem, method="greedy").value) < result.value
    assert result.gap < 0.5


def hills(searchers=1, horizon=40):
    prior = 0.1 + np.random.default_rng(0).random(400) ** 4
    keys = {"prior": prior, "pod": 0.7, "motion": {"stay": 0.8}, "horizon": horizon}
    return Problem("grid:20x20", searchers=[{"start": 0}] * searchers, **keys)


@pytest.mark.parametrize(("searchers", "horizon"), [(1, 60), (3, 40)])
def test_where_no_proof_is_near_it_keeps_up_with_each_method_alone(searchers, horizon):
    problem = hills(searchers, horizon)
    default = solve(problem, work_limit=6e8)
    assert default.value > 0.975 * solve(problem, method="improve", work_limit=6e8).value
    assert default.upper_bound < 1.03 * solve(problem, method="branch", work_limit=6e8).upper_bound


@pytest.mark.parametrize(("grace", "others_begin"), [(1e9, False), (2e8, True)])
def test_the_others_wait_a_while_for_a_proof_that_is_near(monkeypatch, grace, others_begin):
    monkeypatch.setattr(_portfolio, "_LONGEST_HEAD_START", 1e8)
    monkeypatch.setattr(_portfolio, "_LONGEST_NEAR_A_PROOF", grace)
    keys = {"prior": {60: 1}, "pod": 0.9, "motion": {"stay": 0.9}, "horizon": 19}
    problem = Problem("king:11x11", start=0, **keys)
    default, alone = solve(problem), solve(problem, method="sweep")
    assert (default.status, default.value) == ("optimal", pytest.approx(alone.value, abs=1e-8))
    assert 2e8 < alone.work < 1e9
    assert (default.work > alone.work) == others_begin
    assert default.work < 1.5 * alone.work


def work_before_the_others(monkeypatch, problem, limit):
    began = []

    def take_turns(portfolio, whole, *, searching):
        began.append(portfolio._meter.work)
        portfolio._meter.stop("work")

    monkeypatch.setattr(_portfolio._Portfolio, "_take_turns", take_turns)
    solve(problem, work_limit=limit)
    return began[0]


NEARLY_SURE = Problem(
    "grid:6x6", start=0, prior="uniform", pod=0.9, motion={"stay": 0.8}, horizon=150
)


@pytest.mark.parametrize("problem", [hills(1, horizon=60), NEARLY_SURE])
def test_the_others_do_not_wait_for_a_proof_that_is_far(monkeypatch, problem):
    monkeypatch.setattr(_portfolio, "_LONGEST_HEAD_START", 1e8)
    assert 1e8 <= work_before_the_others(monkeypatch, problem, 4e9) < 5e8


@pytest.mark.parametrize(
    ("horizon", "limit", "has_one"), [(15, 1e9, True), (40, 1e9, False), (40, 1e10, True)]
)
def test_a_short_limit_leaves_a_head_start_to_the_smallest_problems(
    monkeypatch, horizon, limit, has_one
):
    assert (work_before_the_others(monkeypatch, hills(8, horizon), limit) >= 1e8) == has_one


def test_a_debt_of_the_search_is_not_repaid_in_crumbs(monkeypatch):
    meter = _meter.Meter(team_problem(), _meter.Limits(work=1e9))
    portfolio, rounds = _portfolio._Portfolio(meter, 1), []

    def take_turns(whole, *, searching):
        rounds.append(whole)
        meter.spend(int(0.9 * whole.work))

    monkeypatch.setattr(portfolio, "_take_turns", take_turns)
    portfolio._search_turn = _portfolio.Budget(meter, 9e8)
    meter.spend(10**9 - 10**4)
    portfolio._between_searches()
    assert len(rounds) == 1


def test_costly_cuts_do_not_keep_the_others_from_their_turn(monkeypatch):
    """With a still target each state's cuts take all their rounds."""
    prior = np.exp(-((np.indices((19, 19)) - 9) ** 2).sum(axis=0) / 8).ravel()
    problem = Problem("king:19x19", start=160, prior=prior, pod=0.9, motion={"stay": 1}, horizon=60)
    visits = []

    def visit(portfolio):
        visits.append(portfolio._meter.work)

    monkeypatch.setattr(_portfolio._Portfolio, "_between_searches", visit)
    visits.append(solve(problem, work_limit=1e9).work)
    assert visits[-1] >= 1e9
    assert np.diff(visits).max() < 4e8


def test_under_a_limit_a_proof_that_takes_most_of_it_is_still_found():
    keys = {"prior": {60: 1}, "pod": 0.6, "motion": {"stay": 0.6}, "horizon": 24}
    problem = Problem("king:11x11", start=0, **keys)
    alone = solve(problem, method="sweep").work
    assert alone > 5e8
    assert solve(problem, work_limit=1.3 * alone).status == "optimal"


@pytest.mark.parametrize(("own_bound", "least", "most"), [(0.55, 0.8, 1), (0.75, 0, 0.05)])
def test_once_the_others_stall_the_search_gets_the_work_if_its_bound_is_near(
    own_bound, least, most
):
    meter = _meter.Meter(team_problem(horizon=20, searchers=2), _meter.Limits(work=1e10))
    meter.value, meter.upper_bound = 0.5, 0.55
    records = [_shares.Record(number, 0, 0) for number in (own_bound, -0.5)]
    assert least < 1 - sum(_shares.shares(meter, *records, fall=0)) < most


def test_the_work_of_guests_is_not_the_hosts_own():
    meter = _meter.toy_meter()
    with meter.hosting(lambda: meter.spend(100), gigabytes=0):
        meter.spend(7)
        meter.must_stop()
    assert (meter.work, meter.own_work) == (107, 7)


def test_two_threads_take_any_problem_and_keep_a_work_limit():
    assert solve(team_problem(horizon=12), threads=2).value == pytest.approx(0.5620091, abs=1e-6)
    first, second = (solve(hills(3, 150), threads=2, work_limit=2e8) for _ in range(2))
    assert (first.paths, first.upper_bound) == (second.paths, second.upper_bound)
    assert first.work < 2.4e8


def test_the_others_go_on_when_the_search_runs_out_of_memory():
    problem = hills(searchers=2)
    alone = solve(problem, method="branch", memory_limit=0.01)
    assert alone.stopped_by == "memory"
    assert solve(problem, memory_limit=0.01, work_limit=alone.work + 1e8).stopped_by == "work"
    unlimited = solve(problem, memory_limit=0.01)
    assert (unlimited.stopped_by, unlimited.gap < alone.gap) == ("memory", True)


def test_with_no_limit_it_ends_though_the_relaxation_never_beats_the_trivial_bound():
    problem = Problem("grid:4x4", start=0, prior="uniform", pod=1, motion={"stay": 0.5}, horizon=28)

    def give_up(progress):
        assert progress.work < 3e9

    assert solve(problem, memory_limit=0.002, progress=give_up).stopped_by == "memory"


def test_a_limit_on_nodes_ends_a_solve_that_can_make_none():
    assert solve(team_problem(), node_limit=10, memory_limit=1e-4).stopped_by == "memory"
    assert solve(team_problem(), node_limit=10).stopped_by == "nodes"
    with pytest.raises(InputError, match="improve makes no nodes"):
        solve(team_problem(), method="improve", node_limit=10)


def test_no_general_problem_compiles_a_kernel_after_the_warm_up():
    program = """
import gc, numba
from copwin.problem import build_problem
from copwin.search import solve, warm_up
from copwin.study.search import literature_problems
from general_oracle import mixes
warm_up()
kernels = [k for k in gc.get_objects() if isinstance(k, numba.core.dispatcher.Dispatcher)]
before = [len(kernel.signatures) for kernel in kernels]
for name in "asfora-r1-j3-t10", "phung-ha-1", "royset-sato-n9-j15-t10":
    solve(build_problem(literature_problems()[name]), work_limit=1e8)
for _, _, problem, _, _ in mixes(100):
    solve(problem)
grown = [k.__name__ for k, count in zip(kernels, before) if len(k.signatures) > count]
assert not grown, grown
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1])
    assert run.returncode == 0


@pytest.mark.parametrize("method", [None, "improve"])
def test_time_may_run_out_between_any_two_readings_of_the_clock(monkeypatch, method):
    problem = hills(2, 120)
    for readings in range(3, 900, 23):
        ticks = count()
        monkeypatch.setattr(_meter, "clock", lambda ticks=ticks: next(ticks) / 1e3)
        result = solve(problem, method=method, time_limit=readings / 1e3)
        assert (result.stopped_by, result.value < result.upper_bound) == ("time", True), readings


def test_it_ends_with_the_search_even_where_values_are_tiny():
    keys = {"prior": "uniform", "pod": 1e-4, "motion": {"stay": 0.8}, "horizon": 5}
    problem = Problem("grid:5x5", searchers=[{"start": 0}] * 2, **keys)
    result = solve(problem, work_limit=1e9)
    assert (result.status, result.work < 2e8) == ("optimal", True)


def test_it_gives_up_without_a_plan_or_the_memory_to_search(monkeypatch):
    monkeypatch.setattr(_shares, "_MOST_WORK_WITHOUT_A_PLAN", 1e8)
    monkeypatch.setattr(_branch, "_MOST_SEEKING_WORK", 1e7)
    team = [{"start": 1, "end": [10]}, {"start": 10, "end": [1]}]
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.8}, "horizon": 14, "apart": True}
    with pytest.raises(InputError, match="raise the memory limit"):
        solve(Problem("path:12", searchers=team, **keys), memory_limit=1e-5)


def test_a_limit_on_nodes_starts_the_search_at_once_on_a_large_problem():
    result = solve(hills(1, 200), node_limit=1, work_limit=2e8)
    assert result.stopped_by == "nodes"


def test_the_search_is_not_set_up_with_the_crumbs_of_a_last_round(monkeypatch):
    hosted = []
    monkeypatch.setattr(_portfolio._Portfolio, "_host", lambda *given: hosted.append(given))
    assert solve(hills(2, 120), work_limit=6e8).stopped_by == "work"
    assert not hosted


def test_without_limits_a_classic_problem_costs_no_more_than_with_the_sweep():
    problem = Problem(
        "king:11x11", start=0, prior={60: 1}, pod=0.6, motion={"stay": 0.6}, horizon=22
    )
    assert 2e8 < solve(problem).work <= solve(problem, method="sweep").work


def test_the_search_keeps_its_share_while_no_plan_is_legal():
    team = [{"start": 0, "end": 11}, {"start": 11, "end": 0}, {"start": 6}]
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.6}, "horizon": 20}
    with pytest.raises(InputError, match="has no legal plan"):
        solve(Problem("path:12", searchers=team, apart=True, **keys), work_limit=2e10)
