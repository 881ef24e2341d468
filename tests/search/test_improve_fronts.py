"""A plan's ground, searched anew behind a front."""

import networkx as nx
import numpy as np
import pytest

from copwin import Problem
from copwin.search._budget import Budget
from copwin.search._improve import Improver
from copwin.search._improve._fronts import _laid_out, behind_a_front
from copwin.search._improve._team import stacked
from copwin.search._improve._walk import Walked, Walker
from copwin.search._meter import Limits, Meter


def walker_of(problem):
    return Walker(Meter(problem, Limits()))


def hill(side, width):
    across = np.exp(-((np.arange(side) - side // 2) ** 2) / (2 * width**2))
    return np.outer(across, across).ravel()


def on_a_hill(searchers, horizon=30, **keys):
    keys = {"prior": hill(21, 4), "pod": 0.8, "motion": {"stay": 0.9}} | keys
    return Problem("king:21x21", searchers=searchers, horizon=horizon, **keys)


@pytest.mark.parametrize("seed", range(3))
def test_a_lattice_is_laid_out_as_it_lies(seed):
    moves = on_a_hill([{"start": 0}]).core.searchers[0].kind.moves
    places = _laid_out(stacked([moves]), np.arange(441), np.random.default_rng(seed))
    true = np.indices((21, 21)).reshape(2, -1) - 10.0
    misfit = np.linalg.lstsq(places.T, true.T, rcond=None)[1]
    assert (misfit < 0.1 * (true**2).sum(axis=1)).all()


def delays(plan):
    """Between the first searches of two cells that lie side by side, in the mean."""
    first = np.full(441, np.nan)
    for column in range(plan.shape[1] - 1, 0, -1):
        first[plan[:, column]] = column
    first = first.reshape(21, 21)
    return np.nanmean([np.abs(np.diff(first)), np.abs(np.diff(first.T))])


def test_neighbours_are_searched_closer_in_time_than_by_greed():
    walker = walker_of(on_a_hill([{"start": 220}], horizon=100))
    greedy = walker.offer(walker.team.past).plan
    fronts = [behind_a_front(walker, greedy) for _ in range(9)]
    assert np.median([delays(plan) for plan in fronts]) < 0.7 * delays(greedy)
    assert all(np.isin(plan, greedy).mean() > 0.9 for plan in fronts)


DONE = [[199, 198], [221, 222], [223, 224]]


@pytest.mark.parametrize("keys", [{}, {"end": [0, 220]}, {"done": DONE}, {"apart": True}], ids=str)
def test_a_front_is_legal_and_keeps_the_past(keys, monkeypatch):
    problem = on_a_hill([{"start": start} for start in (220, 221, 222)], **keys)
    walker = walker_of(problem)
    team, plan = walker.team, walker.offer(walker.team.past).plan
    if not keys:  # Nothing is then left for the walk to mend.
        monkeypatch.setattr(walker, "finish", lambda route: Walked(0, route, is_legal=True))
    fronts = [each for _ in range(8) if (each := behind_a_front(walker, plan)) is not None]
    assert any((each != plan).any() for each in fronts)
    for each in fronts:
        assert np.where(team.past < 0, True, each == team.past).all()
        states = team.states_of(each)
        for who, step in np.ndindex(states.shape):
            assert states[who, step] in problem.core.next_states(states, step, who)


def test_a_road_has_no_front():
    keys = {"prior": "uniform", "pod": 0.8, "motion": {"stay": 0.9}, "horizon": 40}
    walker = walker_of(Problem("path:60", start=0, **keys))
    assert behind_a_front(walker, walker.offer(walker.team.past).plan) is None


@pytest.mark.parametrize(
    "graph",
    [nx.complete_graph(300), nx.random_regular_graph(24, 300, seed=0), nx.hypercube_graph(9)],
    ids=["complete", "regular", "hypercube"],
)
def test_a_front_is_cheap_where_everything_is_near(graph):
    prior = 1 + np.random.default_rng(0).random(len(graph))
    keys = {"prior": prior, "pod": 0.5, "motion": {"stay": 0.9}, "horizon": 60}
    graph = nx.convert_node_labels_to_integers(graph)
    walker = walker_of(Problem(graph, searchers=[{"start": 0}] * 4, **keys))
    plan, before = walker.offer(walker.team.past).plan, walker.meter.work
    behind_a_front(walker, plan)
    assert walker.meter.work - before < 1e7


def test_fronts_give_a_team_from_three_corners_many_of_its_best_plans():
    problem, shares = on_a_hill([{"start": corner} for corner in (0, 20, 440)], horizon=50), []
    for seed in range(3):
        improver = Improver(meter := Meter(problem, Limits(), seed=seed))
        improver.run(Budget(meter, 5e8))
        shares.append(improver._heats.fronts_share)
    assert np.mean(shares) > 0.3


def test_a_long_anneal_of_a_front_begins_cooler(monkeypatch):
    improver, starts = Improver(meter := Meter(on_a_hill([{"start": 220}]), Limits())), []
    heats = improver._heats
    monkeypatch.setattr(improver._annealing, "timed", lambda _, __, start: starts.append(start))
    for times in (1, 25, 1000):
        heats.with_front(improver._annealing.best.plan, Budget(meter, times * heats.shortest))
    assert 0 < starts[0] < starts[1] < starts[2] < 1
