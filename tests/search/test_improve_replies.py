"""The beam search that gives a searcher a new path."""

import numpy as np
import pytest
from general_oracle import mixes, variant_mixes

from copwin import Problem
from copwin.problem import Tracks
from copwin.search._improve import _replies, _reroute
from copwin.search._improve._setting import setting_of
from copwin.search._improve._walk import Walker
from copwin.search._meter import Limits, Meter


def rerouting(problem, width, seed=0, kept=0):
    """With the first steps of the greedy plan held."""
    team, _, target = setting_of(meter := Meter(problem, Limits(), seed=seed))
    walker = Walker(meter)
    first = walker.finish(team.past)
    gain = max(first.value, 0.01) / first.plan[:, 1:].size
    team = team.holding(first.plan, np.full(team.size, kept))
    return walker, first.plan, _reroute.Rerouter(meter, team, walker.apart, target, gain, width)


@pytest.fixture
def without_noise(monkeypatch):
    for name in ("_STEP_NOISE", "_ROW_NOISE", "_NEGLIGIBLE"):
        monkeypatch.setattr(_reroute, name, 0.0)


@pytest.mark.parametrize("width", [1, 3, 100])
@pytest.mark.parametrize("cases", [mixes, variant_mixes])
def test_a_new_path_needs_no_mending_and_leaves_the_rest_alone(cases, width):
    changed = 0
    for seed, _, problem, _, _ in cases(100):
        kept = seed % problem.core.horizon
        walker, plan, rerouter = rerouting(problem, width, seed, kept)
        route = rerouter.rebuilt(plan, [0])
        held = max(kept, walker.team.fixed[0]) + 1
        assert (route[1:] == plan[1:]).all(), seed
        assert (route[0, :held] == plan[0, :held]).all(), seed
        assert walker.apart or (walker.finish(route).plan == route).all(), seed
        changed += (route != plan).any()
    assert changed > 5


@pytest.mark.usefixtures("without_noise")
def test_the_last_two_steps_are_the_best_reply():
    """For so few steps, the best path to each row is enough."""
    compared = 0
    for seed, _, problem, _, _ in mixes(200):
        kept = problem.core.horizon - 2
        walker, plan, rerouter = rerouting(problem, 100, seed, kept)
        if walker.apart or kept < walker.team.fixed[0]:
            continue
        team, best, route = walker.team, 0.0, plan.copy()
        for middle in team.move_matrix[[plan[0, kept]]].indices:
            for last in team.move_matrix[[middle]].indices:
                route[0, -2:] = middle, last
                best = max(best, walker.finish(route).value)
        route = rerouter.rebuilt(plan, [0])
        assert walker.finish(route).value == pytest.approx(best, abs=1e-6), seed
        compared += 1
    assert compared > 50


@pytest.mark.usefixtures("without_noise")
def test_a_narrow_beam_crosses_empty_ground_to_the_mass():
    keys = {"prior": {399: 1}, "pod": 0.5, "motion": {"stay": 1}, "horizon": 20}
    walker, plan, rerouter = rerouting(Problem("king:20x20", start=0, **keys), width=2)
    assert walker.finish(plan).value == 0
    route = rerouter.rebuilt(plan, [0])
    assert walker.finish(route).value == pytest.approx(0.75)


@pytest.mark.usefixtures("without_noise")
@pytest.mark.parametrize("as_tracks", [False, True])
def test_a_narrow_beam_leaves_a_peak_for_a_far_ridge(as_tracks):
    """Were the peak paid for again and again, it would promise more than the ridge."""
    vertices, masses = [0, *range(12, 30)], np.array([150, *range(100, 118)])
    where = {"prior": dict(zip(vertices, masses, strict=True)), "motion": {"stay": 1}}
    if as_tracks:
        where = {"motion": {"tracks": Tracks(np.repeat([vertices], 27, axis=0).T, masses)}}
    problem = Problem("path:30", start=2, pod=1, horizon=27, **where)
    walker, plan, rerouter = rerouting(problem, width=1)
    found = walker.finish(rerouter.rebuilt(plan, [0])).value
    assert found == pytest.approx(masses[1:].sum() / masses.sum())


@pytest.mark.usefixtures("without_noise")
def test_for_a_still_target_a_prospect_is_what_some_path_finds(monkeypatch):
    """Every row gets a ledger here, and a sure look leaves no rounding in it."""
    monkeypatch.setattr(_reroute, "_POOR", 0.0)
    for seed in range(20):
        prior = np.random.default_rng(seed).integers(1, 1000, 9)
        problem = Problem("grid:3x3", start=0, prior=prior, pod=1, motion={"stay": 1}, horizon=6)
        walker, plan, rerouter = rerouting(problem, width=1)
        rerouter.rebuilt(plan, [0])
        moves, paths = walker.team.move_matrix, [[0]]
        for _ in range(5):
            paths = [[*path, head] for path in paths for head in moves[[path[-1]]].indices]
        found = np.array([prior[list(set(path[1:]))].sum() for path in paths]) / prior.sum()
        prospect = rerouter._prospects.longest[0, rerouter._prospects.number[0]]
        assert np.isclose(found, prospect).any(), seed
        assert prospect > np.median(found), seed


@pytest.mark.parametrize(
    "target",
    [{"prior": "uniform", "motion": {"stay": 0.5}}, {"motion": {"tracks": Tracks([[9] * 200])}}],
)
def test_the_estimate_of_memory_covers_the_arrays(target):
    keys = {"pod": 0.5, "horizon": 200, **target}
    walker, _, rerouter = rerouting(Problem("king:30x30", start=0, **keys), width=64)
    tables = rerouter._fields, rerouter._prospects, rerouter._labels
    size = sum(array.nbytes for table in tables for array in table)
    assert size < _reroute.reroute_cost(walker.team, walker.target, 64)[1] < 1.3 * size


def test_the_beams_cutoff_is_exact_at_any_scale():
    random = np.random.default_rng(0)
    for _ in range(200):
        ranks = random.integers(30, size=(size := random.integers(2, 60))) * 1e-9
        ranks -= 10 * (random.random(size) < 0.2)  # These clash.
        width = random.integers(1, size)
        best = np.sort(ranks)[-width:]
        assert _replies._cutoff.py_func(ranks, width)[:2] == (best[0], (best == best[0]).sum())
