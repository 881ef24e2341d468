"""Which plans breed, and what their children are."""

import numpy as np
import pytest
from general_oracle import mixes, variant_mixes

from copwin import Problem
from copwin.search._improve import _population
from copwin.search._improve._detours import redirected
from copwin.search._improve._population import Population
from copwin.search._improve._walk import Walked, Walker
from copwin.search._meter import Limits, Meter

ARMS = {"n": -21, "s": 21, "w": -1, "e": 1}


def on_a_cross(prior="uniform"):
    """Two searchers in the middle, and a function for the plan that sends each along an arm."""
    team = [{"start": 220}] * 2
    problem = Problem(
        "grid:21x21", searchers=team, prior=prior, pod=0.5, motion={"stay": 1}, horizon=9
    )
    walker = Walker(Meter(problem, Limits()))

    def along(arms):
        paths = [220 + ARMS[arm] * np.arange(1, 10) for arm in arms]
        return walker.team.rows_of(np.array(paths))

    return walker, along


@pytest.mark.parametrize(
    ("entries", "kept"),
    [
        ([("ns", 1.0), ("we", 0.99), ("ne", 0.995)], {1.0, 0.995}),
        ([("ns", 1.0), ("we", 0.99), ("sn", 0.995)], {1.0, 0.99}),  # The same ground, swapped.
        ([("ns", 1.0), ("we", 0.99), ("ns", 1.005)], {1.005, 0.99}),
        ([("ns", 1.0), ("we", 0.9), ("ns", 0.995)], {1.0, 0.995}),
        ([("ns", 1.0), ("we", 0.99), ("ns", 0.995), ("we", 0.992), ("ew", 0.991)], {1.0, 0.992}),
    ],
)
def test_a_poor_member_goes_or_else_the_poorer_on_the_same_ground(monkeypatch, entries, kept):
    monkeypatch.setattr(_population, "_SIZE", 2)
    walker, along = on_a_cross()
    population = Population(walker)
    for arms, value in entries:
        population.add(Walked(value, along(arms), is_legal=True))
    assert {population.any_parent().value for _ in range(50)} == kept


def test_a_clash_or_a_second_copy_does_not_join():
    walker, along = on_a_cross()
    population = Population(walker)
    for value, is_legal in (1, True), (1, True), (2, False):
        population.add(Walked(value, along("ns"), is_legal))
    assert len(population) == 1


def test_a_child_can_have_the_good_path_of_each_parent():
    prior = np.ones((21, 21))
    prior[:10, 10] = prior[10, 11:] = 50
    walker, along = on_a_cross(prior)
    population = Population(walker)
    for arms in "ns", "ee":
        population.add(walker.finish(along(arms)))
    values = [walker.finish(population.crossed()).value for _ in range(20)]
    assert max(values) == pytest.approx(walker.finish(along("ne")).value)
    assert max(values) > 1.2 * max(population.any_parent().value for _ in range(20))


@pytest.mark.parametrize("cases", [mixes, variant_mixes])
def test_a_searcher_only_inherits_a_path_that_it_could_take(cases):
    children = 0
    for seed, _, problem, _, _ in cases(150):
        walker = Walker(Meter(problem, Limits(), seed=seed))
        population, plan, team = (
            Population(walker),
            walker.finish(walker.team.past).plan,
            walker.team,
        )
        for _ in range(6):
            population.add(walker.finish(plan := redirected(walker, plan)))
        if team.size == 1 or len(population) < 2:
            continue
        children += 1
        for path in population._with_paths_of(*population._members[:2]):
            assert team.move_matrix.toarray()[path[:-1], path[1:]].all(), seed
    assert children > 10
