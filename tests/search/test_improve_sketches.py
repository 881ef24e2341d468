"""What the improver puts in place of the whole problem: a view of the target, and a still one."""

import networkx as nx
import numpy as np
import pytest
from general_oracle import mixes

from copwin import Problem
from copwin.problem import Tracks
from copwin.search._budget import Budget
from copwin.search._improve import Improver
from copwin.search._improve._detours import redirect
from copwin.search._improve._edits import rng_from
from copwin.search._improve._setting import setting_of
from copwin.search._improve._stills import mean_mass
from copwin.search._improve._timed import TimedAnnealer
from copwin.search._improve._view import in_view
from copwin.search._improve._walk import Walker
from copwin.search._meter import Limits, Meter


def walker_of(problem, seed=0):
    return Walker(Meter(problem, Limits(), seed=seed))


def wide_problem(seed):
    random = np.random.default_rng(seed)
    keys = {"prior": 0.2 + random.random(1600), "pod": 0.7, "motion": {"stay": 0.3}, "horizon": 20}
    return Problem("grid:40x40", searchers=[{"start": 820}] * 2, radius=seed % 2, **keys)


@pytest.mark.parametrize("seed", range(4))
def test_a_narrow_view_values_its_own_plan_exactly(seed):
    walker = walker_of(wide_problem(seed))
    team, walked = walker.team, walker.offer(walker.team.past)
    view = in_view(walker, team, walked.plan, 1e-6, 1.0)
    assert len(view.prior) < len(walker.target.prior)
    held, rng = team.holding(walked.plan, np.full(2, 20)), rng_from(walker.meter.random)
    annealer = TimedAnnealer(held, None, view, walked.plan, rng, 1e-3, 1e6)
    annealer.advance(0.0, 1_000_000)
    assert annealer._chain.values[0] == pytest.approx(walked.value, abs=1e-9)


@pytest.mark.parametrize("way", ["timed", "untimed"])
def test_steps_that_are_held_stay_as_they_are(way):
    improver = Improver(meter := Meter(wide_problem(0), Limits()))
    improver.run(Budget(meter, 1e6))
    plan, team = improver._annealing.best.plan, improver._walker.team
    plan[1, 9:] = plan[1, 8]
    held = team.holding(plan, np.array([20, 8]))
    found = getattr(improver._annealing, way)(held, plan, Budget(meter, 1e7)).plan
    assert (found[0] == plan[0]).all()
    assert (found[1, :9] == plan[1, :9]).all()
    assert (found[1] != plan[1]).any()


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
    found = improver._annealing.timed(team, team.rows_of(meter.plan), Budget(meter, 1e6))
    assert found.value >= before - 1e-12


def test_a_tour_that_clashes_is_mended():
    team, prior = [{"start": start} for start in range(6)], np.random.default_rng(0).random(80) ** 8
    keys = {"prior": prior, "pod": 0.3, "motion": {"stay": 1}, "horizon": 40}
    problem = Problem(nx.random_labeled_tree(80, seed=0), searchers=team, apart=True, **keys)
    (improver := Improver(meter := Meter(problem, Limits()))).run(Budget(meter, 1e7))
    team = setting_of(meter).team
    for _ in range(5):
        assert improver._annealing.untimed(
            team, team.rows_of(meter.plan), Budget(meter, 2e7)
        ).is_legal
