"""The quick bound: never below the optimum, and tight where the reasons for it are."""

import networkx as nx
import numpy as np
import pytest
from general_oracle import legal_paths, mixes, team_of, value_of

from copwin import Problem
from copwin.search._improve import quick_bound
from copwin.search._meter import Limits, Meter


def bound_of(problem, *work):
    meter = Meter(problem, Limits())
    quick_bound(meter, *work)
    return meter.upper_bound


def test_it_holds_for_every_mix():
    met = 0
    for seed, _, problem, _, values in mixes(1200):
        bound = bound_of(problem)
        assert bound >= values.max() * (1 - 1e-14), seed
        met += 0 < bound < values.max() * 1.001
    assert met > 200


def test_it_holds_for_footprints_on_a_still_target():
    """A long path makes a move bring fewer vertices into sight than a search sees."""
    for seed in range(150):
        random = np.random.default_rng(seed)
        keys = {
            "graph": nx.path_graph(12),
            "start": [int(random.integers(12))],
            "prior": random.random(12) + seed % 2,
            "pod": random.choice([0.3, 0.8, 1], 12) if seed % 3 else 1,
            "radius": int(random.integers(1, 3)),
            "motion": np.eye(12),
            "horizon": 3,
            "visibility": random.choice([0, 0.5, 1, 1, 1], 3),
            "reward": np.sort(random.choice([0.5, 1, 1], 3))[::-1],
        }
        best = max(value_of(keys, [path]) for path in legal_paths(keys, team_of(keys)[0]))
        assert bound_of(Problem(**keys)) >= best * (1 - 1e-14), seed


@pytest.mark.parametrize(
    ("keys", "optimum"),
    [
        ({"prior": {10: 1}, "pod": 0.5}, 1 - 0.5**3),
        ({"prior": {10: 1}, "pod": 0.5, "reward": np.arange(12, 0, -1)}, 3 / 2 + 2 / 4 + 1 / 8),
        ({"prior": {10: 1}, "pod": 0.5, "done": [[0]]}, 1 - 0.5**2),
        ({"prior": {13: 1}, "pod": 0.5}, 0),
        ({"prior": "uniform", "pod": 1, "radius": 1}, 14 / 40),
    ],
)
def test_it_counts_the_steps_to_get_there(keys, optimum):
    problem = Problem("path:40", start=0, motion={"stay": 1}, horizon=12, **keys)
    assert bound_of(problem) == pytest.approx(optimum, rel=0.01)


def test_a_footprint_counts_for_its_new_cells_alone():
    keys = {"prior": "uniform", "pod": 1, "radius": 1, "motion": {"stay": 1}, "horizon": 100}
    assert bound_of(Problem("grid:40x40", start=820, **keys)) == pytest.approx(302 / 1600, rel=0.01)


def test_a_moving_target_is_bounded_only_if_the_work_allows():
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 30}
    problem = Problem("cycle:100", start=0, **keys)
    assert bound_of(problem) == pytest.approx(0.15)
    assert bound_of(problem, 100) == 1
