"""`PartialPlan` and `score_many`, against enumeration from the keys and against `score`."""

from itertools import product
from math import inf
from pathlib import Path

import numpy as np
import pytest
from general_oracle import mixes, variant_mixes

from copwin import InputError, Problem, read_problem, score, solve
from copwin.problem import PartialPlan, plan_paths, plan_states, score_many, steps

KEYS = {"start": 0, "prior": {2: 1}, "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 3}


def cases(most_plans):
    return [case for case in mixes(40) + variant_mixes(200) if case[-1].size <= most_plans]


def completions(plan, random):
    """Every complete plan, with the searchers of each step in a random order."""
    if not plan.waiting:
        yield plan
        return
    who = random.choice(plan.waiting)
    for move, gain in zip(plan.moves(who), plan.gains(who), strict=True):
        longer = plan.after(who, move)
        assert abs(longer.value - plan.value - gain) < 1e-12
        yield from completions(longer, random)


def test_the_moves_make_exactly_the_legal_plans_and_their_values():
    for seed, _, problem, paths, values in cases(30):
        legal = {
            tuple(own[pick] for own, pick in zip(paths, choice, strict=True)): values[choice]
            for choice in np.ndindex(values.shape)
            if values[choice] > -inf
        }
        made = list(completions(PartialPlan(problem), np.random.default_rng(seed)))
        assert {plan.paths for plan in made} == legal.keys(), seed
        expected = pytest.approx([legal[plan.paths] for plan in made], abs=1e-12)
        assert [plan.value for plan in made] == expected, seed
        assert score_many(problem, [plan.states for plan in made]) == expected, seed


def test_the_mass_is_what_each_step_meets():
    for seed, _, problem, _, _ in cases(30):
        for whole in list(completions(PartialPlan(problem), np.random.default_rng(seed)))[:1]:
            plan = PartialPlan(problem)
            for step, moves in zip(steps(problem, whole), whole.states.T, strict=True):
                assert plan.mass == pytest.approx(step.mass), seed
                for who, move in enumerate(moves):
                    vertex = whole.paths[who][plan.step]
                    assert plan.vertices(who, move) == (-1 if vertex is None else vertex)
                    plan = plan.after(who, move)


def test_of_all_arrays_of_states_exactly_those_that_moves_make_are_scored():
    """Each plan has one or two of its states changed, to any other or to none."""
    spoilt = 0
    for seed, _, problem, _, _ in cases(30):
        random = np.random.default_rng(seed)
        made = list(completions(PartialPlan(problem), random))
        if not made:
            continue
        values = {plan.states.tobytes(): plan.value for plan in made}
        plans = np.array([plan.states for plan in made])[random.integers(len(made), size=200)]
        for _ in range(2):
            who, step = random.integers(plans.shape[1:], size=(200, 2)).T
            plans[range(200), who, step] = random.integers(-1, plans.max() + 2, 200)
        expected = [values.get(plan.tobytes(), -inf) for plan in plans]
        assert score_many(problem, plans, illegal=-inf) == pytest.approx(expected), seed
        spoilt += expected.count(-inf)
        with pytest.raises(InputError, match=rf"^plans\[{expected.index(-inf)}\]: "):
            score_many(problem, plans)
    assert spoilt > 5_000


def test_plans_that_keep_their_own_rules_are_still_checked_for_apart():
    problem = Problem("path:4", **KEYS, searchers=[{}, {"start": 1}], apart=True)
    plans = np.reshape(list(product(range(4), repeat=6)), (-1, 2, 3))[::7]
    for plan, value in zip(plans, score_many(problem, plans, illegal=-1), strict=True):
        if value == -1:
            with pytest.raises(InputError):
                score(problem, plan.tolist())
        else:
            assert score(problem, plan.tolist()) == pytest.approx(value)


def test_more_plans_than_are_scored_at_once():
    problem = Problem("grid:40x40", **KEYS)
    plans = np.tile([[1, 2, 2], [0, 1, 2], [1, 2, 3]], (50, 1))
    expected = [score(problem, plan) for plan in plans[:3].tolist()] * 50
    assert score_many(problem, plans.astype(np.uint8)) == pytest.approx(expected)
    plans[140] = 1, 3, 3
    with pytest.raises(InputError, match=r"plans\[140\]: step 2: no edge leads from '1' to '3'"):
        score_many(problem, plans)


@pytest.mark.parametrize(
    ("keys", "plans", "cause"),
    [
        ({}, [1, 2, 2], "N x 1 x 3, not"),
        ({}, [[1, 2]], "N x 1 x 3, not"),
        ({}, [[1, 2, 2], [1, 2]], "differ in length"),
        ({}, [[1, 2, 2.5]], "whole numbers"),
        ({}, [[1, None, 2]], "`plan_states` gives"),
        ({}, [[1, 2, -1]], "step 3: row 0 has -1, but that searcher's states are 0 to 3"),
        ({"searchers": [{}, {}]}, [[1, 2, 2], [1, 2, 2]], "N x 2 x 3, not"),
        ({"end": 0}, [[1, 2, 2]], "no `end`"),
        ({"done": [[0]]}, [[1, 2, 2]], "must begin with the searches in `done`"),
        ({"closed": [[3, 1, 1]]}, [[1, 2, 2]], "not the indices of vertices"),
    ],
)
def test_bad_plans_are_refused(keys, plans, cause):
    with pytest.raises(InputError, match=cause):
        score_many(Problem("path:4", **KEYS, **keys), plans)


def test_a_bad_move_is_refused_and_changes_nothing():
    problem = Problem("path:4", **KEYS, searchers=[{}, {}])
    plan = PartialPlan(problem).after(1, 1)
    with pytest.raises(InputError, match=r"2 is not among the moves of searcher 0, \[0 1\]"):
        plan.after(0, 2)
    with pytest.raises(InputError, match=r"not one of those waiting to move, \(0,\)"):
        plan.after(1, 1)
    with pytest.raises(InputError, match="has 0 steps"):
        score(problem, plan)
    with pytest.raises(InputError, match="not complete"):
        plan_paths(problem, plan.states)
    assert plan.states.tolist() == [[-1, -1, -1], [1, -1, -1]]


def test_a_result_goes_to_states_and_back():
    problem = read_problem("examples/variants/fuel.yaml")
    result = solve(problem, method="greedy")
    states = plan_states(problem, result)
    assert plan_paths(problem, states) == result.paths
    assert score_many(problem, [states]) == pytest.approx([result.value])


def test_the_example_for_teams_beats_greedy_and_keeps_apart():
    example = Path("examples/team_beam.py")
    assert len(example.read_text(encoding="utf-8").splitlines()) < 50
    keys = KEYS | {"prior": {12: 1}, "horizon": 5, "apart": True}
    problem = Problem("grid:4x4", **keys, searchers=[{"radius": 1, "ready": 3}, {"end": 5}])
    result = solve(problem, method=f"{example}:solve", time_limit=60)
    assert score(problem, result) == pytest.approx(result.value)
    assert result.value > solve(problem, method="greedy").value + 0.05
