"""What each annealer believes of a plan, against the plan's score."""

import numpy as np
import pytest
from general_oracle import mixes
from tour_oracle import check_books, long_still_problems

from copwin import Problem
from copwin._jit import kernel
from copwin.problem import Tracks, plan_paths, plan_states
from copwin.search._improve import _fields
from copwin.search._improve._edits import rng_from
from copwin.search._improve._setting import setting_of
from copwin.search._improve._untimed import UntimedAnnealer
from copwin.search._improve._walk import Walker
from copwin.search._meter import Limits, Meter

step_back, step_forward, price = _fields.step_back, _fields.step_forward, _fields.price
guess = _fields.guess


@kernel
def gain_of_draft(looks, target, fields, plan, who, draft, first, last, commit):
    for step in range(len(target.reward) - 1, -1, -1):
        step_back(looks, target, fields, plan, step)
    for step in range(last):
        step_forward(target, fields, step)
    return price(looks, target, fields, plan[who], draft, first, last, 0.0, commit)[0]


def test_a_change_is_priced_as_the_difference_of_two_scores():
    for seed, _, problem, paths, _ in mixes(400):
        random, core = np.random.default_rng(seed), problem.core
        team, _, target = setting_of(Meter(problem, Limits()))
        old, other = (
            plan_states(problem, {"paths": [own[random.integers(len(own))] for own in paths]})
            for _ in range(2)
        )
        who, (first, last) = (
            random.integers(team.size),
            sorted(random.integers(team.horizon, size=2)),
        )
        new = old.copy()
        new[who, first : last + 1] = other[who, first : last + 1]
        kept, fresh = _fields.fields_for(target), _fields.fields_for(target)
        change = who, team.rows_of(new)[who], first, last
        for commit in False, True:
            gain = gain_of_draft(team.looks, target, kept, team.rows_of(old), *change, commit)
            assert gain == pytest.approx(core.value(new) - core.value(old), abs=1e-7), seed
        gain_of_draft(team.looks, target, fresh, team.rows_of(new), *change, False)
        assert kept.mass[: last + 1] == pytest.approx(fresh.mass[: last + 1], abs=1e-7), seed
        assert kept.miss == pytest.approx(fresh.miss, abs=1e-7), seed


@kernel
def guess_at_draft(looks, target, fields, tally, plan, draft, first, last):
    gain_of_draft(looks, target, fields, plan, 0, draft, last, last, False)
    return guess(looks, target, fields, tally, plan[0], draft, first, last)[0]


@pytest.mark.parametrize("radius", [0, 1])
@pytest.mark.parametrize("tracked", [False, True])
def test_a_guess_is_exact_where_time_does_not_matter_and_leaves_no_trace(radius, tracked):
    random = np.random.default_rng(radius)
    target_keys = {"prior": random.random(16), "motion": {"stay": 1}}
    if tracked:
        target_keys = {
            "motion": {"tracks": Tracks(random.integers(16, size=(40, 1)).repeat(12, 1))}
        }
    team_keys = {"searchers": [{"start": 0}, {"start": 5}], "radius": radius, "horizon": 12}
    problem = Problem("grid:4x4", pod=0.7, **team_keys, **target_keys)
    team, _, target = setting_of(Meter(problem, Limits()))
    fields, tally = _fields.fields_for(target), np.zeros(team.rows, np.int32)
    for _ in range(50):
        old, (first, last) = random.integers(16, size=(2, 12)), sorted(random.integers(12, size=2))
        new = old.copy()
        new[0, first : last + 1] = random.integers(16, size=last + 1 - first)
        change = team.rows_of(old), team.rows_of(new)[0], first, last
        gain = guess_at_draft(team.looks, target, fields, tally, *change)
        assert gain == pytest.approx(problem.core.value(new) - problem.core.value(old), abs=1e-9)
        assert not any(each.any() for each in (tally, fields.inflow, fields.outflow, fields.listed))


@pytest.mark.parametrize("pod", [0.5, 0.9, 1])
@pytest.mark.parametrize("keys", [{"motion": {"stay": 0.5}}, {"reward": [1, 0.8, 0.6, 0.4]}])
def test_a_guess_does_not_compound_the_losses_of_searches_on_one_vertex(pod, keys):
    keys = {"motion": {"stay": 1}, **keys}
    problem = Problem("grid:4x4", start=5, prior="uniform", pod=pod, horizon=4, **keys)
    team, _, target = setting_of(Meter(problem, Limits()))
    old, new = np.array([[5, 5, 5, 5]]), np.array([[5, 6, 10, 9]])
    scratch = _fields.fields_for(target), np.zeros(team.rows, np.int32)
    change = team.rows_of(old), team.rows_of(new)[0], 1, 3
    gain = guess_at_draft(team.looks, target, *scratch, *change)
    assert gain > 0.5 * (problem.core.value(new) - problem.core.value(old)) > 0


def test_floating_paths_stay_legal_and_their_books_stay_right():
    checked = 0
    for _, problem in long_still_problems():
        meter, core = Meter(problem, Limits()), problem.core
        team = setting_of(meter).team
        plan = Walker(meter).offer(team.past).plan
        annealer = UntimedAnnealer(
            team, team.looks, core.prior, 1.0, plan, rng_from(meter.random), 0.01
        )
        annealer.advance(0.0, 3_000_000)
        check_books(meter, annealer)
        mended = Walker(meter).offer(annealer.route())
        paths = plan_paths(problem, team.states_of(mended.plan))
        assert core.value(plan_states(problem, {"paths": paths})) == pytest.approx(mended.value)
        checked += 1
    assert checked > 40


@pytest.mark.parametrize("count", [1, 5, 85])
def test_a_few_tracks_on_a_wide_map_are_told_apart(count):
    """Their hash table is smaller than the map, so vertices collide in it."""
    random = np.random.default_rng(count)
    places = random.integers(-1, 300, (count, 400))
    tracks = Tracks(places, np.ones(count))
    problem = Problem("complete:300", start=0, pod=0.1, motion={"tracks": tracks}, horizon=400)
    walker = Walker(Meter(problem, Limits()))
    for path in random.integers(300, size=400), places[0].clip(0):
        found = walker.finish(walker.team.rows_of(path[None]))
        assert found.value == pytest.approx(problem.core.value(walker.team.states_of(found.plan)))
