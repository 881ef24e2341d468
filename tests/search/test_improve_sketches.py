"""What the improver puts in place of the whole problem: a view of the target, and a still one."""

import tracemalloc
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from general_oracle import mixes, variant_mixes

from copwin import Problem
from copwin.problem import Tracks
from copwin.search._budget import Budget
from copwin.search._improve import Improver
from copwin.search._improve._detours import redirect
from copwin.search._improve._edits import rng_from
from copwin.search._improve._mixing import Mixer
from copwin.search._improve._setting import setting_of
from copwin.search._improve._stills import mean_mass
from copwin.search._improve._timed import TimedAnnealer
from copwin.search._improve._view import in_view
from copwin.search._improve._walk import Walker
from copwin.search._meter import Limits, Meter
from copwin.search._relaxation import Relaxation


def walker_of(problem, seed=0):
    return Walker(Meter(problem, Limits(), seed=seed))


def wide_problem(seed, **more):
    random = np.random.default_rng(seed)
    keys = {"prior": 0.2 + random.random(1600), "pod": 0.7, "motion": {"stay": 0.3}, "horizon": 20}
    return Problem("grid:40x40", searchers=[{"start": 820}] * 2, radius=seed % 2, **keys, **more)


@pytest.mark.parametrize("seed", range(4))
def test_a_narrow_view_values_its_own_plan_exactly(seed):
    walker = walker_of(wide_problem(seed))
    team, walked = walker.team, walker.offer(walker.team.past)
    view = in_view(walker, walked.plan, 1e-6, 1.0)
    assert len(view.prior) < len(walker.target.prior)
    held, rng = team.holding(walked.plan, np.full(2, 20)), rng_from(walker.meter.random)
    annealer = TimedAnnealer(held, None, view, walked.plan, rng, 1e-3, 1e6)
    annealer.advance(0.0, 1_000_000)
    assert annealer._chain.values[0] == pytest.approx(walked.value, abs=1e-9)


@pytest.mark.parametrize("way", ["timed", "untimed"])
def test_steps_that_are_done_stay_as_they_are(way):
    improver = Improver(meter := Meter(wide_problem(0, done=[[820] * 8] * 2), Limits()))
    improver.run(Budget(meter, 1e6))
    plan = improver._annealing.best.plan
    plan[:, 9:] = plan[:, 8:9]
    found = getattr(improver._annealing, way)(plan, Budget(meter, 1e7)).plan
    assert (found[:, :9] == plan[:, :9]).all()
    assert (found != plan).any(axis=1).all()


def test_the_mean_mass_counts_only_the_steps_at_which_a_spot_can_be_seen():
    onward = np.eye(4, k=1) + np.diag([0, 0, 0, 1])
    problem = Problem("path:4", start=0, prior={0: 1}, pod=0.5, motion=onward, horizon=4)
    assert mean_mass(Meter(problem, Limits())) == pytest.approx([1 / 4, 1 / 4, 1 / 3, 1 / 2])


def test_a_redirected_plan_is_legal_and_keeps_its_past():
    changed = 0
    for seed, _, problem, paths, values in mixes(300):
        walker = walker_of(problem, seed)
        team, plan = walker.team, walker.offer(walker.team.past).plan
        redirect(walker.meter, route := plan.copy(), 0, team.fixed[0])
        walked = walker.finish(route)
        assert np.isclose(values, walked.value, atol=1e-12).any(), seed
        assert (walked.plan[0, : team.fixed[0] + 1] == plan[0, : team.fixed[0] + 1]).all(), seed
        changed += (walked.plan != plan).any() and len(paths[0]) > 1
    assert changed > 30


def mixed(walker, plans):
    return Mixer(walker, plans, work=1e9).mixed()


def test_a_mixed_team_takes_one_path_to_each_hill():
    keys = {"prior": {0: 0.6, 6: 0.4}, "pod": 0.9, "motion": {"stay": 1}, "horizon": 3}
    walker = walker_of(Problem("grid:1x7", searchers=[{"start": 3}] * 2, **keys))
    left, right, idle = [2, 1, 0], [4, 5, 6], [2, 3, 2]
    plans = [walker.team.rows_of(np.array(paths)) for paths in ([left, left], [idle, right])]
    assert sorted(mixed(walker, plans)[:, 1:].tolist()) == [left, right]


def test_tracks_are_mixed_by_where_they_are_at_each_step():
    tracks = Tracks([[0, 0, 1, 2], [6, 6, 6, 6], [4, 4, 4, 4]], [0.6, 0.3, 0.1])
    problem = Problem("grid:1x7", start=3, pod=0.9, motion={"tracks": tracks}, horizon=3)
    walker, paths = walker_of(problem), ([2, 2, 2], [2, 1, 1], [2, 1, 2], [4, 5, 6])
    for pair in combinations(paths, 2):
        plans = [walker.team.rows_of(np.array([path])) for path in pair]
        best = max(walker.finish(plan).value for plan in plans)
        assert walker.finish(mixed(walker, plans)).value == best


def test_a_short_anneal_on_many_tracks_keeps_a_good_plan():
    random = np.random.default_rng(0)
    places = np.clip(
        random.integers(100, size=(1000, 1)) + random.integers(2, size=(1000, 16)), 0, 99
    )
    team = [{"start": 55}] * 2
    problem = Problem(
        "king:10x10", searchers=team, pod=0.7, motion={"tracks": Tracks(places)}, horizon=15
    )
    (improver := Improver(meter := Meter(problem, Limits()))).run(Budget(meter, 5e7))
    before, team = meter.value, setting_of(meter).team
    found = improver._annealing.timed(team.rows_of(meter.plan), Budget(meter, 1e6))
    assert found.value >= before - 1e-12


def test_a_tour_that_clashes_is_mended():
    team, prior = [{"start": start} for start in range(6)], np.random.default_rng(0).random(80) ** 8
    keys = {"prior": prior, "pod": 0.3, "motion": {"stay": 1}, "horizon": 40}
    problem = Problem(nx.random_labeled_tree(80, seed=0), searchers=team, apart=True, **keys)
    (improver := Improver(meter := Meter(problem, Limits()))).run(Budget(meter, 1e7))
    team = setting_of(meter).team
    for _ in range(5):
        assert improver._annealing.untimed(team.rows_of(meter.plan), Budget(meter, 2e7)).is_legal


@pytest.mark.parametrize("cases", [mixes, variant_mixes])
def test_a_team_mixed_from_the_relaxations_paths_is_a_plan(cases):
    legal = 0
    for seed, _, problem, _, values in cases(40):
        walker = walker_of(problem, seed)
        relaxation = Relaxation(walker.meter)
        relaxation.run(Budget(walker.meter, 5e6))
        if (walked := walker.offer(mixed(walker, relaxation.drawn))).is_legal:
            assert np.isclose(values, walked.value, rtol=0, atol=1e-12).any(), seed
            legal += 1
    assert legal > 20


def test_mixing_keeps_within_the_memory_limit():
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 1}, "radius": 2, "horizon": 50}
    problem = Problem("grid:20x20", searchers=[{"start": 210}] * 20, **keys)
    walker = Walker(Meter(problem, Limits(gigabytes=0.02)))
    plans = [walker.finish(walker.team.past).plan] * 100
    mixed(walker, plans)
    tracemalloc.start()
    mixed(walker, plans)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 0.02e9 / 8


def test_mixing_crowded_tracks_keeps_to_its_work():
    tracks = Tracks(np.random.default_rng(0).integers(4, size=(2000, 101)))
    keys = {"pod": 0.1, "motion": {"tracks": tracks}, "radius": 1, "horizon": 100}
    walker = walker_of(Problem("king:2x2", searchers=[{"start": 0}] * 10, **keys))
    plans = [walker.finish(walker.team.past).plan] * 10
    Mixer(walker, plans, work=1e6)  # The first also indexes the tracks.
    before = walker.meter.work
    Mixer(walker, plans, work=1e6)
    assert walker.meter.work - before <= 1e6
