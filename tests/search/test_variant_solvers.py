"""The general methods on modes, duty, turns, closures and `apart`, against enumeration."""

import signal

import highspy
import networkx as nx
import numpy as np
import pytest
from general_oracle import variant_mixes

from copwin import InputError, Problem, score, solve
from copwin.problem import build_problem
from copwin.search import Method, _branch, write_mps
from copwin.search._improve import quick_bound
from copwin.search._meter import Limits, Meter
from copwin.search._method import EVERY_KEY
from copwin.study.search import literature_problems

STILL = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 1}, "apart": True}


def value_at(result, paths, values):
    """By the oracle, so -inf if the plan does not keep apart."""
    return values[tuple(map(list.index, paths, result.paths))]


def crossing(horizon, graph="path:4"):
    """Two who must trade ends. On a path they cannot, though every step has room for both."""
    team = [{"start": 0, "end": 3}, {"start": 3, "end": 0}]
    return Problem(graph, searchers=team, horizon=horizon, **STILL)


@pytest.mark.parametrize(("method", "seeds"), [("branch", 600), (None, 400), ("milp", 100)])
def test_a_whole_solve_proves_the_optimum_or_that_no_plan_is_legal(method, seeds):
    for seed, keys, problem, paths, values in variant_mixes(seeds):
        if values.max() == -np.inf:
            with pytest.raises(InputError, match="the team has no legal plan"):
                solve(problem, method=method)
            continue
        result, unit = solve(problem, method=method), keys.get("reward", [1])[0]
        assert (result.status, result.stopped_by) == ("optimal", None), seed
        assert result.value == pytest.approx(values.max(), abs=1e-7 * unit), seed
        assert values.max() - 1e-12 <= result.upper_bound <= result.value + 1e-6 * unit, seed
        assert result.value == pytest.approx(value_at(result, paths, values), abs=1e-12), seed


def test_the_search_needs_no_first_plan(monkeypatch):
    monkeypatch.setattr(_branch, "offer_first_plan", lambda meter: None)
    monkeypatch.setattr(_branch, "rule_out_crowding", lambda meter: None)
    monkeypatch.setattr(_branch, "_seek_a_plan", lambda *_: False)
    for seed, _, problem, _, values in variant_mixes(500):
        if values.max() == -np.inf:
            with pytest.raises(InputError, match="the team has no legal plan"):
                solve(problem, method="branch")
        else:
            found = solve(problem, method="branch").value
            assert found == pytest.approx(values.max(), abs=1e-7), seed


@pytest.mark.parametrize("method", [None, "branch", "improve"])
def test_a_stop_at_any_point_gives_a_legal_plan_and_a_true_bound_or_says_so(method):
    stopped = 0
    for seed, _, problem, paths, values in variant_mixes(400):
        try:
            result = solve(problem, method=method, work_limit=10 ** (4.5 + seed % 6 / 2))
        except InputError as refusal:
            result = str(refusal)
        if isinstance(result, str):
            is_proof = "the team has no legal plan" in result
            assert problem.core.apart, seed
            assert values.max() == -np.inf if is_proof else "raise the work" in result, seed
            continue
        assert result.value == pytest.approx(value_at(result, paths, values), abs=1e-12), seed
        assert result.upper_bound >= values.max() - 1e-12, seed
        stopped += result.status == "limit"
    assert stopped > 30


def test_the_improver_finds_the_optimum():
    missed = []
    for seed, _, problem, _, values in variant_mixes(300):
        if values.max() > -np.inf:
            result = solve(problem, method="improve", work_limit=2e7)
            missed += [seed] if result.value < values.max() - 1e-9 else []
    assert not missed


def test_the_quick_bound_holds():
    for seed, _, problem, _, values in variant_mixes(600):
        quick_bound(meter := Meter(problem, Limits()))
        assert meter.upper_bound >= values.max() * (1 - 1e-14), seed


@pytest.mark.parametrize("method", [None, "branch", "milp"])
def test_two_cannot_pass_on_a_path(method):
    with pytest.raises(InputError, match="the team has no legal plan"):
        solve(crossing(6 if method == "milp" else 40), method=method)


@pytest.mark.parametrize("method", [None, "branch", "milp", "improve"])
@pytest.mark.parametrize("keys", [{"end": 50}, {"searchers": [{"start": 0}] * 4}])
def test_too_few_vertices_are_noticed_at_once(method, keys):
    team = {"searchers": [{"start": start} for start in range(6)]}
    with pytest.raises(InputError, match="the team has no legal plan"):
        solve(Problem("grid:20x20", horizon=40, **STILL | team | keys), method=method)


@pytest.mark.parametrize("method", [None, "branch", "improve"])
def test_two_groups_pass_through_one_door(method):
    rooms = nx.disjoint_union(*[nx.grid_2d_graph(4, 4)] * 2)
    nx.add_path(rooms, [15, 32, 33, 34, 16])
    team = [{"start": start, "end": 31 - start} for start in (0, 1, 2, 29, 30, 31)]
    problem = Problem(rooms, searchers=team, horizon=26, **STILL | {"motion": {"stay": 0.7}})
    result = solve(problem, method=method, work_limit=2e9, gap=100)
    assert score(problem, result) == pytest.approx(result.value)


@pytest.mark.parametrize(("horizon", "optimum"), [(15, 0.510095), (20, 0.638608)])
def test_three_searchers_are_proved_optimal_against_camouflage(horizon, optimum):
    problem = build_problem(literature_problems()[f"lejeune-j3-t{horizon}"])
    result = solve(problem, work_limit=4e9)
    assert (result.status, round(result.value, 6)) == ("optimal", optimum)


def test_the_improver_moves_sorties_in_time():
    problem = build_problem(literature_problems()["lejeune-j15-t15"])
    assert solve(problem, method="improve", work_limit=3e8).value > 0.545  # 0.498 if it cannot


def test_a_heuristic_without_a_plan_says_so_and_passes_on_ctrl_c():
    with pytest.raises(InputError, match="though one may exist; raise the work limit"):
        solve(crossing(8), method="improve", work_limit=1e7)
    with pytest.raises(KeyboardInterrupt):
        solve(crossing(8), method="improve", progress=lambda _: signal.raise_signal(signal.SIGINT))


def test_no_method_can_report_a_clash():
    problem = crossing(3, "cycle:6")
    legal, swapping = [[1, 2, 3], [4, 5, 0]], [[1, 2, 3], [2, 1, 0]]

    def offering(*plans):
        def search(meter):
            for rank, plan in enumerate(plans):
                meter.offer(0.1 + rank, plan)

        return Method(search=search, takes=EVERY_KEY)

    assert solve(problem, method=offering(legal, swapping)).paths == tuple(map(tuple, legal))
    with pytest.raises(InputError, match="no plan that keeps `apart` was found"):
        solve(problem, method=offering(swapping))


@pytest.mark.parametrize("stay", [1, 0.7])
def test_a_crowd_keeps_apart_on_a_large_map_and_loses_little(stay):
    prior = np.exp(-((np.indices((30, 30)) - 20) ** 2).sum(axis=0) / 30)
    team = [{"start": start, "end": start} for start in range(6)]
    keys = {"searchers": team, "prior": prior, "pod": 0.5, "motion": {"stay": stay}, "horizon": 90}
    free, apart = (Problem("grid:30x30", **keys, apart=each) for each in (False, True))
    result = solve(apart, method="improve", work_limit=4e8)
    assert score(apart, result) == pytest.approx(result.value)
    assert result.value > 0.96 * solve(free, method="improve", work_limit=4e8).value


def test_the_exported_program_keeps_apart(tmp_path):
    keys = {"searchers": [{"start": 0}, {"start": 1, "pod": 1}], "prior": {0: 1, 1: 0.1}}
    maxima = []
    for apart in False, True:
        problem = Problem("path:3", **STILL | keys | {"apart": apart}, horizon=1)
        write_mps(problem, tmp_path / "model.mps")
        highs = highspy.Highs()
        highs.silent()
        highs.readModel(str(tmp_path / "model.mps"))
        highs.run()
        maxima.append(abs(highs.getObjectiveValue()))
    assert maxima == pytest.approx([1.05 / 1.1, 0.6 / 1.1])
