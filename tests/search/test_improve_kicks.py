"""Kicks reach what the untimed annealer's small changes cannot, and keep its books right."""

import networkx as nx
import numpy as np
import pytest
from tour_oracle import check_books, long_still_problems

from copwin import Problem, solve
from copwin.search._budget import Budget
from copwin.search._improve import _kicks
from copwin.search._improve._edits import rng_from
from copwin.search._improve._kicks import Kicker
from copwin.search._improve._untimed import UntimedAnnealer
from copwin.search._improve._walk import Walker
from copwin.search._meter import Limits, Meter

SIDE = 40


def annealed(problem, seed=0, route=None):
    meter = Meter(problem, Limits(), seed=seed)
    walker = Walker(meter)
    team, first = walker.team, walker.offer(walker.team.past if route is None else route(walker))
    gain, rng = first.value / (team.size * team.horizon), rng_from(meter.random)
    annealer = UntimedAnnealer(team, team.looks, problem.core.prior, 1.0, first.plan, rng, gain)
    for progress in np.linspace(0.6, 1, 40):
        annealer.advance(progress, 200_000)
    return meter, annealer, gain


def shore_and_island(**keys):
    """The island is richer, and lies beyond six columns of nothing."""
    prior = np.zeros((SIDE, SIDE))
    prior[:, :10], prior[8:13, 16:21] = 1, 3
    keys = {"prior": prior, "pod": 0.9, "motion": {"stay": 1}, "horizon": 200, **keys}
    return Problem(f"king:{SIDE}x{SIDE}", start=0, **keys), np.flatnonzero(prior == 3)


@pytest.mark.parametrize("keys", [{}, {"end": [0]}], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_a_kick_reaches_an_island_that_the_anneal_does_not(seed, keys):
    problem, island = shore_and_island(**keys)
    meter, annealer, gain = annealed(problem, seed)
    assert not np.isin(island, annealer.stops(0)).any()
    Kicker(meter, annealer, gain).run(Budget(meter, 5e7))
    assert np.isin(island, annealer.stops(0)).all()


def test_a_bypass_drops_a_long_way_round_over_nothing(monkeypatch):
    """The path goes the wrong way round a ring, which no small change can mend."""
    monkeypatch.setattr(_kicks, "_TO_BYPASS", 1)
    ring = [(i, (i + 1) % 60) for i in range(60)]
    line = [(i, i + 1) for i in range(59, 200)]
    prior = np.concatenate([np.zeros(60), np.ones(141)])
    keys = {"prior": prior, "pod": 0.9, "motion": {"stay": 1}, "horizon": 100}
    problem = Problem(nx.Graph(ring + line), start=1, **keys)
    meter, annealer, gain = annealed(
        problem, route=lambda walker: walker.team.rows_of(np.arange(2, 102)[None])
    )
    assert 30 in annealer.stops(0)
    Kicker(meter, annealer, gain).run(Budget(meter, 1e8))
    assert 30 not in annealer.stops(0)


def test_kicked_paths_stay_legal_and_lose_no_surplus(monkeypatch):
    monkeypatch.setattr(_kicks, "_SLACK", 0)
    monkeypatch.setattr(_kicks, "_MENDING_WORK", 500)
    changed = 0
    for seed, problem in long_still_problems():
        meter, annealer, gain = annealed(problem, seed)
        surplus, route = annealer.surplus, annealer.route()
        Kicker(meter, annealer, gain).run(Budget(meter, 1e7))
        assert annealer.surplus >= surplus - 1e-12, seed
        check_books(meter, annealer)
        changed += (annealer.route() != route).any()
    assert changed > 20


def test_a_long_run_kicks_and_still_repeats(monkeypatch):
    problem, runs = shore_and_island(pod=0.5, horizon=400)[0], []
    run = Kicker.run
    monkeypatch.setattr(Kicker, "run", lambda *both: runs.append(run(*both)))
    one, other = (solve(problem, method="improve", work_limit=8e8) for _ in range(2))
    assert runs
    assert one.paths == other.paths
