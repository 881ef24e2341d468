import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from search_oracle import awkward_problem, best_gain, roomy_problem, solved, thesis_problem

from copwin import Problem, score, solve, verify_proof
from copwin.search._goals import Goals
from copwin.search._greedy import offer_greedy_plan
from copwin.search._kernels._watch import Watch
from copwin.search._meter import Limits, Meter
from copwin.search._sweep import _crop, _effort, _rounding, _Sweep, _workers


def after_one_pass(problem, width):
    """A pass with every rule, and none of the earlier passes that settle most small problems."""
    meter = Meter(problem, Limits(), None)
    offer_greedy_plan(meter)
    watch = Watch(meter)
    sweep = _Sweep(watch, _crop.crop(watch), 1, 1e9)
    sweep.add_symmetries()
    sweep.add_cuts()
    return meter, sweep.new_pass(width).run(sweep.root)


def test_sweep_proves_the_enumerated_optimum():
    for seed in range(2000):
        problem, optimum = solved(seed)
        result = solve(problem)
        assert (result.status, result.stopped_by) == ("optimal", None), seed
        assert result.value == pytest.approx(optimum, abs=1e-9), seed
        assert optimum - 1e-12 <= result.upper_bound <= result.value + 2e-9
        assert score(problem, result.path) == pytest.approx(result.value, abs=1e-14)
        assert result.path[0] in problem.neighbours(result.start)


@pytest.mark.parametrize("width", [1, 10**6])
def test_one_pass_from_a_greedy_plan_brackets_the_optimum(width, monkeypatch):
    monkeypatch.setattr(_effort, "_LAST_WIDTH", 0)
    unproved = 0
    for seed in range(1000):
        problem, optimum = solved(seed)
        meter, proved = after_one_pass(problem, width)
        assert meter.value - 1e-12 <= optimum <= meter.upper_bound + 1e-12, seed
        assert not proved or meter.value == pytest.approx(optimum, abs=1e-9)
        unproved += not proved
    assert unproved > 50 if width == 1 else unproved == 0


def test_sweep_agrees_with_finished_depth_first_search():
    for seed in range(90):
        problem = roomy_problem(seed)
        optimum = solve(problem, bound=["dmean", "copwin-tight"], order="td").value
        assert solve(problem).value == pytest.approx(optimum, abs=1e-9), seed
        meter, proved = after_one_pass(problem, 10**6)
        assert proved
        assert meter.value == pytest.approx(optimum, abs=1e-9), seed


@pytest.mark.parametrize(
    ("limit", "amounts", "reason"),
    [
        ("work_limit", np.geomspace(1, 3e7, 25), "work"),
        ("node_limit", range(1, 400, 16), "nodes"),
        ("memory_limit", np.geomspace(1e-6, 4e-4, 25), "memory"),
    ],
)
def test_a_stop_at_any_point_brackets_the_optimum(limit, amounts, reason, monkeypatch):
    monkeypatch.setattr(_workers, "_TASK_WORK", 1)
    stopped = 0
    for problem in map(roomy_problem, range(8)):
        optimum = solve(problem).value
        for amount in amounts:
            alone = solve(problem, method="sweep", **{limit: amount})
            # The default method goes on for long after its sweep has run out of memory.
            for result in alone, solve(problem, **{"work_limit": 3e7, limit: amount}):
                assert result.value - 1e-9 <= optimum <= result.upper_bound + 1e-12
                assert score(problem, result.path) == pytest.approx(result.value, abs=1e-14)
                assert result.status == "limit" or result.value == pytest.approx(optimum, abs=1e-9)
            stopped += alone.stopped_by == reason
    assert stopped > 50


def test_threads_prove_the_same_optimum(monkeypatch):
    monkeypatch.setattr(_workers, "_TASK_WORK", 100_000)
    for problem in map(roomy_problem, range(20)):
        result = solve(problem, threads=3)
        assert result.status == "optimal"
        assert result.value == pytest.approx(solve(problem).value, abs=1e-9)


def test_proofs_survive_a_spent_allowance_for_close_calls(monkeypatch):
    monkeypatch.setattr(_rounding, "ROUNDING_BUDGET", 0)
    for problem, optimum in map(solved, range(100)):
        assert solve(problem).value == pytest.approx(optimum, abs=1e-9)


def test_scouts_keep_the_proof(monkeypatch):
    problems = list(map(roomy_problem, range(40)))
    optima = [solve(problem, bound="dmean", order="td").value for problem in problems]
    small = {"_MOVES_PER_SCOUT": 8, "_FEWEST_SCOUTED": 12}
    for name, value in small.items():
        monkeypatch.setattr(_effort, name, value)
    for problem, optimum in zip(problems, optima, strict=True):
        meter, proved = after_one_pass(problem, 10**6)
        assert proved
        assert meter.value == pytest.approx(optimum, abs=1e-9)
        assert meter.upper_bound >= optimum - 1e-12


def rough_hill(seed, stay, horizon):
    hill = 0.1 + np.exp(-((np.indices((10, 10)) - 5) ** 2).sum(axis=0) / 4)
    prior = hill * np.random.default_rng(seed).uniform(0.7, 1.3, hill.shape)
    keys = {"prior": prior, "pod": 0.8, "motion": {"stay": stay}, "horizon": horizon}
    return Problem("king:10x10", start=1, **keys)


def test_a_pass_that_makes_no_progress_gives_way_to_cuts(monkeypatch):
    problem = rough_hill(0, stay=1, horizon=14)
    assert solve(problem, method="sweep", work_limit=4e8).status == "optimal"
    monkeypatch.setattr(_effort, "_PLAIN_WORK", np.inf)
    assert solve(problem, method="sweep", work_limit=4e8).gap > 0.02


def test_beginning_again_with_cuts_keeps_the_optimum_and_its_proof(monkeypatch, tmp_path):
    stalls, file = [], tmp_path / "a.proof"

    def has_stalled(effort, *_):
        stalls.append(effort.plain_bound < np.inf)
        return stalls[-1]

    monkeypatch.setattr(_effort.Effort, "has_stalled", has_stalled)
    monkeypatch.setattr("copwin.search._sweep._TIGHT_DMEAN", np.inf)
    for problem in (rough_hill(seed, 1 - seed / 20, horizon=11) for seed in range(10)):
        optimum = solve(problem, bound="dmean", order="td").value
        result = solve(problem, method="sweep", proof=file)
        assert (result.status, result.value) == ("optimal", pytest.approx(optimum, abs=1e-9))
        assert optimum - 1e-12 <= verify_proof(problem, file).upper_bound <= optimum + 1e-6
    assert sum(stalls) >= 5


def test_a_pass_that_settles_for_a_bound_does_not_claim_a_proof(monkeypatch):
    monkeypatch.setattr(_effort.Effort, "affordable_moves", lambda *_: 3)
    unproved = 0
    for problem, optimum in map(solved, range(600)):
        meter, proved = after_one_pass(problem, 10**6)
        assert meter.value - 1e-12 <= optimum <= meter.upper_bound + 1e-12
        assert not proved or meter.upper_bound <= optimum + 2e-9
        unproved += not proved
    assert unproved > 20


def test_a_limit_that_rules_out_a_proof_is_spent_on_the_gap(monkeypatch):
    problem = thesis_problem("tunnels", 0.9, 0.6, 21)
    rationed = solve(problem, work_limit=2e8)
    monkeypatch.setattr(_effort.Effort, "affordable_moves", lambda _, count, *__: count)
    assert 0 < rationed.gap < 0.7 * solve(problem, work_limit=2e8).gap


def test_what_is_left_after_a_failed_proof_goes_to_goals_within_reach(monkeypatch):
    problem = Problem(
        "king:9x9", start=0, prior="uniform", pod=0.6, motion={"stay": 0.9}, horizon=20
    )
    aimed = solve(problem, method="sweep", work_limit=1e9)
    monkeypatch.setattr(Goals, "begin_pass", lambda goals, *_: setattr(goals, "goal", -np.inf))
    assert 0 < aimed.gap < 0.8 * solve(problem, method="sweep", work_limit=1e9).gap


def test_passes_with_goals_keep_the_optimum_and_their_proof(monkeypatch, tmp_path):
    goals_tried, begin_pass, file = [], Goals.begin_pass, tmp_path / "a.proof"

    def noting(goals, value, affordable):
        begin_pass(goals, value, affordable)
        goals_tried.append(goals.goal > value)

    monkeypatch.setattr(Goals, "begin_pass", noting)
    monkeypatch.setattr(_effort.Effort, "affordable_moves", lambda *_: 3)
    for problem in (rough_hill(seed, 1 - seed / 20, horizon=11) for seed in range(5)):
        optimum = solve(problem, bound="dmean", order="td").value
        result = solve(problem, method="sweep", work_limit=1e7, proof=file)
        assert result.value - 1e-12 <= optimum <= result.upper_bound + 1e-12
        assert verify_proof(problem, file).upper_bound == pytest.approx(
            result.upper_bound, abs=1e-5
        )
    assert sum(goals_tried) >= 5


@pytest.mark.parametrize("negligible", [0, 5])
def test_a_crop_takes_no_more_off_a_plan_than_it_charges(monkeypatch, negligible):
    for name, value in {"_SMALL_MAP": 0, "_LARGEST_SHARE": 1, "_NEGLIGIBLE": negligible}.items():
        monkeypatch.setattr(_crop, name, value)
    smaller = charged = 0
    for seed in range(600):
        problem = awkward_problem(seed, most_vertices=12, most_searches=3)
        gains = [best_gain(problem, problem.prior, at, problem.horizon) for at in problem.starts]
        meter = Meter(problem, Limits())
        offer_greedy_plan(meter)
        part, result = _crop.crop(Watch(meter)), solve(problem)
        assert max(gains) - 1e-12 <= result.upper_bound <= result.value + part.dropped + 2e-9, seed
        assert score(problem, result.path) == pytest.approx(result.value, abs=1e-14)
        smaller += part.problem.size < len(problem.vertices)
        charged += part.dropped > 0
    assert smaller > 100
    assert (charged > 4) == bool(negligible)


def test_the_work_follows_the_reach_and_not_the_map():
    search = {"start": 0, "pod": 0.6, "motion": {"stay": 0.6}, "horizon": 17}
    small, large = (
        solve(Problem(f"king:{side}x{side}", prior={5 * side + 5: 1}, **search))
        for side in (20, 100)
    )
    assert large.status == "optimal"
    assert large.value == pytest.approx(small.value, abs=1e-8)
    assert large.work < 1.5 * small.work


def test_narrow_passes_do_not_put_off_their_searches():
    assert solve(thesis_problem("king:11x11", 0.9, 0.9, 25), work_limit=2e8).value > 0.92


def test_a_target_out_of_reach_leaves_no_gap():
    result = solve(thesis_problem("grid:11x11", 0.6, 0.6, 5))
    assert (result.status, result.value, result.gap) == ("optimal", 0, 0)


def test_a_work_limit_gives_the_same_run_every_time():
    problem = thesis_problem("tube", 0.9, 0.9, 21)
    first, second = (solve(problem, work_limit=1e8) for _ in range(2))
    assert first.stopped_by == "work"
    assert (first.path, first.work, first.upper_bound) == (
        second.path,
        second.work,
        second.upper_bound,
    )


@pytest.mark.parametrize(
    ("options", "reason"), [({"method": "sweep"}, "memory"), ({"work_limit": 2e9}, "work")]
)
def test_arrays_stay_under_the_memory_limit(options, reason):
    problem = thesis_problem("tunnels", 0.9, 0.9, 25)
    solve(problem, work_limit=5e8)  # Loading the kernels takes memory too.
    tracemalloc.start()
    result = solve(problem, memory_limit=0.005, **options)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.stopped_by == reason
    assert 1e6 < peak < 5e6


def test_a_large_map_beats_the_greedy_plan_and_is_bounded():
    motion = {"stay": 0.6}
    problem = Problem("king:100x100", start=0, prior={5050: 1}, pod=0.6, motion=motion, horizon=100)
    result = solve(problem, method="sweep", work_limit=2e8)
    greedy = result.trace[0].value
    assert greedy < 0.1 < result.value <= result.upper_bound < 1
    assert score(problem, result.path) == pytest.approx(result.value)


def test_progress_closes_in_on_the_optimum(monkeypatch):
    monkeypatch.setattr("copwin.search._meter._REPORT_SECONDS", 0)
    reports = []
    result = solve(thesis_problem("tube", 0.6, 0.9, 13), progress=reports.append)
    assert reports[0].gap > reports[-1].gap
    for earlier, later in pairwise([*reports, result]):
        assert earlier.value <= later.value <= later.upper_bound <= earlier.upper_bound


@pytest.mark.parametrize("seed", range(8))
def test_value_is_how_often_a_simulated_target_is_found(seed):
    problem, random, targets = roomy_problem(seed), np.random.default_rng(seed), 40_000
    result, size = solve(problem), len(problem.vertices)
    # Place `size` is off the map, which a target never leaves.
    cumulative = np.vstack([problem.motion.toarray().cumsum(axis=1), np.zeros(size)])
    place, found = random.choice(size, targets, p=problem.prior), np.zeros(targets, bool)
    for vertex in map(problem.index, result.path):
        found |= (place == vertex) & (random.random(targets) < problem.pod[vertex])
        place = (cumulative[place] <= random.random(targets)[:, None]).sum(axis=1)
    assert found.mean() == pytest.approx(result.value, abs=4 * 0.5 / targets**0.5)
