import numpy as np
import pytest
from search_oracle import solved

from copwin import score
from copwin.search._greedy import offer_greedy_plan
from copwin.search._meter import Limits, Meter
from copwin.search._sweep._anneal import DRAWS, anneal, subgraph_around


def annealed(problem, seed):
    """The greedy plan's value, the last and best plans, and the table's value for the last."""
    meter = Meter(problem, Limits())
    offer_greedy_plan(meter)
    near = subgraph_around(meter.classic, meter.plan[0])
    plans = np.tile([len(near.vertices), *near.vertices.searchsorted(meter.plan[0])], (3, 1))
    found, draws = np.zeros(plans.shape), np.random.default_rng(seed).random((2000, DRAWS), "f4")
    for trials in draws, draws[:0]:
        anneal(near, plans, found, trials, 0.1)
    last, best = ([problem.vertices[v] for v in near.vertices[plans[row, 1:]]] for row in (0, 2))
    return meter.value, last, best, found[0].sum()


def test_the_table_scores_a_plan_as_moving_its_mass_does():
    for seed in range(300):
        problem, _ = solved(seed)
        _, last, _, value = annealed(problem, seed)
        assert value == pytest.approx(score(problem, last), abs=1e-6), seed


def test_annealing_keeps_plans_legal_and_mostly_finds_the_optimum():
    short = mended = 0
    for seed in range(300):
        problem, optimum = solved(seed)
        greedy, _, best, _ = annealed(problem, seed)
        assert greedy - 1e-6 <= score(problem, best) <= optimum + 1e-12, seed
        short += greedy < optimum - 1e-4
        mended += greedy < optimum - 1e-4 < score(problem, best)
    assert mended > 0.8 * short > 30
