"""A team with very many searches to make: the quick ways to plan and score, against the plain."""

import signal

import numpy as np
import pytest
from general_oracle import variant_mixes

from copwin import Problem, solve
from copwin.problem import Core, _finds
from copwin.search._improve import fill_greedily
from copwin.search._meter import Limits, Meter


def crowd(**keys):
    team = [{"start": 14 * who, "pod": 0.002 + who / 1e4} for who in range(64)]
    prior = np.random.default_rng(0).random((30, 30))
    keys |= {"searchers": team, "prior": prior, "motion": {"stay": 0.6}, "horizon": 160}
    return Problem("grid:30x30", **keys)


def test_whole_steps_find_what_single_searches_do(monkeypatch):
    monkeypatch.setattr(_finds, "_LOOKS_AT_ONCE", 5)
    for seed, _, problem, _, _ in variant_mixes(400):
        core, random = problem.core, np.random.default_rng(seed)
        plan = np.array(
            [random.integers(len(s.kind.ends), size=core.horizon) for s in core.searchers]
        )
        if core.modes:
            assert _finds.finds_of(core, plan) == pytest.approx(core.found_in_modes(plan)), seed
        plan[random.random(plan.shape) < 0.2] = -1
        assert _finds.finds_of(core, plan).sum(axis=2) == pytest.approx(core.found(plan)), seed


def test_the_kernel_fills_a_plan_as_the_greedy_method_does():
    problem = crowd()
    whole, plan = solve(problem, method="greedy"), problem.core.fixed()
    plan[:, :3] = np.array(whole.paths)[:, :3]
    assert fill_greedily(Meter(problem, Limits()), plan) == pytest.approx(whole.value)
    assert plan.tolist() == list(map(list, whole.paths))


@pytest.mark.parametrize("method", [None, "branch", "milp", "improve", "greedy", "random", "beam"])
@pytest.mark.parametrize("cause", ["time", "interrupt"])
def test_after_a_stop_no_search_is_made_one_by_one(monkeypatch, method, cause):
    problem = crowd(reward=list(range(160, 0, -1)), modes={"open": {}, "hidden": {"seen": 0.5}})
    monkeypatch.setattr(Core, "look", lambda *_: pytest.fail("a search was made in Python"))
    monkeypatch.setattr("copwin.search._meter._REPORT_SECONDS", 0)
    stop = {"progress": lambda _: signal.raise_signal(signal.SIGINT)}
    result = solve(problem, method=method, **{"time_limit": 1e-6} if cause == "time" else stop)
    monkeypatch.undo()
    found = np.transpose([each for each, _ in problem.core.replay(np.array(result.paths))])
    assert result.stopped_by == cause
    assert result.value == pytest.approx((found * problem.core.reward).sum())
    assert result.detection == pytest.approx(found.sum())
