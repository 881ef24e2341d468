"""Each of the sweep's rules alone, against enumeration."""

import networkx as nx
import numpy as np
import pytest
from search_oracle import all_gains, awkward_problem, random_state, roomy_problem, thesis_problem

from copwin import Problem
from copwin.search._kernels._lanes import padded_array
from copwin.search._kernels._rows import model_of
from copwin.search._sweep._arrays import Layer
from copwin.search._sweep._children import apply_dmean
from copwin.search._sweep._counted import count_for
from copwin.search._sweep._cuts import Descent, apply_cuts
from copwin.search._sweep._dominance import Rule, apply_dominance
from copwin.search._sweep._symmetry import find_symmetries, no_symmetries
from copwin.search._sweep._window import windows_of
from copwin.search._sweep._workers import Scratch


def layer_of(problem, left, vertex, values, masses):
    count = len(values)
    mass = padded_array(count, len(problem.vertices))
    mass[:, : len(problem.vertices)] = masses
    ceilings = np.full((count, len(problem.neighbours(vertex))), 99.0)
    zeros = np.zeros(count, np.int64)
    return Layer(left, zeros + vertex, np.array(values, float), mass, ceilings, zeros, zeros)


def best_by_move(problem, mass, vertex, left):
    paths, gains = all_gains(problem, mass, problem.neighbours(vertex), left)
    return np.array([gains[paths[:, 0] == move].max() for move in problem.neighbours(vertex)])


def all_alive(problem, left):
    return np.ones((left, len(problem.vertices)), bool)


def lower_to_dmean(problem, layer, alive=None, incumbent=-np.inf):
    """Returns the nodes that stay alive."""
    alive = all_alive(problem, layer.left) if alive is None else alive
    revived, space = np.zeros_like(alive), Scratch(problem.classic, 0).space
    model, states = model_of(problem.classic), len(layer.value)
    apply_dmean(model, layer, alive, revived, incumbent, space, 0, states)
    return revived


def close_dominated(problem, layer, rule, pool_bytes=1e6):
    """Returns the number of close calls."""
    scratch, alive = Scratch(problem.classic, pool_bytes), all_alive(problem, layer.left)
    arrays = alive, scratch.space, scratch.pool, scratch.games
    apply_dominance(model_of(problem.classic), layer, *arrays, rule, 0, len(layer.value))
    return scratch.games.close_calls[0]


def test_signed_bound_holds_for_masses_of_either_sign():
    for seed in range(2000):
        problem, random = awkward_problem(seed, most_searches=5), np.random.default_rng(seed)
        difference = random.integers(-2, 3, len(problem.vertices)) / 2
        vertex, left = problem.starts[0], problem.horizon
        layer = layer_of(problem, left, vertex, [0], difference)
        lower_to_dmean(problem, layer)
        truth = best_by_move(problem, difference, vertex, left)
        assert (layer.ceilings[0] >= truth - 1e-12).all(), seed
        assert left > 1 or layer.ceilings[0] == pytest.approx(truth)


def test_no_plan_that_beats_the_incumbent_passes_through_a_dead_node():
    died = 0
    for seed in range(1000):
        problem, random = awkward_problem(seed, most_searches=5), np.random.default_rng(seed)
        states = [random_state(problem, random, 2) for _ in range(12)]
        vertex, left = states[0][2], problem.horizon
        values, masses, _ = zip(*(state for state in states if state[2] == vertex), strict=True)
        moves = problem.neighbours(vertex)
        paths = all_gains(problem, masses[0], moves, left)[0]
        gains = np.array([all_gains(problem, mass, moves, left)[1] for mass in masses])
        totals = np.array(values)[:, None] + gains
        incumbent, nodes = np.quantile(totals, 0.9) + 1e-9, (np.arange(left)[::-1], paths)
        layer = layer_of(problem, left, vertex, values, masses)
        alive = lower_to_dmean(problem, layer, incumbent=incumbent)
        assert alive[nodes].all(axis=1)[totals.max(axis=0) > incumbent].all(), seed
        died += not alive[nodes].all()
        # Any set of nodes bounds the paths that keep to it.
        alive = random.random(alive.shape) < 0.8
        layer = layer_of(problem, left, vertex, values, masses)
        lower_to_dmean(problem, layer, alive)
        ceilings = layer.ceilings[:, np.searchsorted(moves, paths[:, 0])]
        assert (ceilings >= totals - 1e-12)[:, alive[nodes].all(axis=1)].all(), seed
    assert died > 400


def cut_ceilings(problem, state, left, meetings, rounds, least_gain, alive=None):
    value, mass, vertex = state
    model, layer = model_of(problem.classic), layer_of(problem, left, vertex, [value], mass)
    scratch, identity = Scratch(problem.classic, 0), no_symmetries(len(mass))
    alive = all_alive(problem, left) if alive is None else alive
    windows = windows_of(problem.classic, model, least_gain)
    for window in windows:
        shared = count_for(model), identity, meetings, meetings.copy(), layer
        own = scratch.reach(window), scratch.cut, Descent(-1.0, rounds, rounds), scratch.space.tally
        apply_cuts(window, window.folded(alive), *shared, *own, 0, 1)
    return layer.ceilings[0], windows[0].outside >= 0 and windows[0].serves[vertex]


@pytest.mark.parametrize("through_a_window", [False, True])
def test_cut_holds_for_any_meetings_with_no_allowance_but_its_own(through_a_window):
    windowed = tight = 0
    for seed in range(1500):
        problem, random = awkward_problem(seed, most_searches=6), np.random.default_rng(seed)
        if problem.pod.max() == 0:
            continue
        done = int(random.integers(problem.horizon))
        state, left = random_state(problem, random, done), problem.horizon - done
        shape, moves = (left, len(problem.vertices)), problem.neighbours(state[2])
        meetings = random.choice([0, 0, 255, *random.integers(256, size=seed % 3)], (1, *shape))
        least_gain = random.uniform(0, 0.4) * problem.pod.max() * through_a_window
        rounds, alive = int(random.choice([1, 30])), random.random(shape) < random.choice([0.8, 1])
        ceilings, used = cut_ceilings(
            problem, state, left, meetings.astype(np.uint8), rounds, least_gain, alive
        )
        paths, gains = all_gains(problem, state[1], moves, left)
        slack = ceilings[np.searchsorted(moves, paths[:, 0])] - state[0] - gains
        slack = slack[alive[np.arange(left)[::-1], paths].all(axis=1)]
        assert (slack >= -1e-15).all(), seed
        assert (ceilings < 99).all()
        windowed += used
        tight += gains.max() > 0 and slack.min(initial=1) < 1e-4
    assert (windowed > 200) == through_a_window
    assert tight > 100


def test_cut_is_dmean_without_meetings_and_far_tighter_after_descent():
    problem = thesis_problem("king:11x11", 0.6, 0.9, 15)
    state, none = (0.0, problem.prior, 48), np.zeros((1, 15, 121), np.uint8)
    dmean = layer_of(problem, 15, 48, [0], problem.prior)
    lower_to_dmean(problem, dmean)
    first, last = (cut_ceilings(problem, state, 15, none, rounds, 0)[0] for rounds in (1, 100))
    assert first == pytest.approx(dmean.ceilings[0], rel=1e-3)
    assert last.max() < dmean.ceilings.max() / 2


@pytest.mark.parametrize("against_an_incumbent", [False, True])
@pytest.mark.parametrize("rounds", [1, 20])
def test_dominance_never_loses_the_best_state_for_any_completion(rounds, against_an_incumbent):
    closed = 0
    for seed in range(500 * rounds, 500 * rounds + 600):
        problem, random = awkward_problem(seed, most_searches=4), np.random.default_rng(seed)
        states = [random_state(problem, random, 4) for _ in range(20 if seed % 10 else 300)]
        vertex, left = states[0][2], problem.horizon
        states = sorted((state for state in states if state[2] == vertex), key=lambda s: -s[0])
        values, masses, _ = zip(*states, strict=True)
        moves = problem.neighbours(vertex)
        paths = all_gains(problem, masses[0], moves, left)[0]
        totals = np.array(
            [value + all_gains(problem, mass, moves, left)[1] for value, mass, _ in states]
        )
        incumbent = float(np.quantile(totals, 0.8)) * against_an_incumbent
        layer = layer_of(problem, left, vertex, values, masses)
        # The smaller pool has to give up slots.
        rule = Rule(incumbent, incumbent, rounds, 1e-14, 1000)
        close_dominated(problem, layer, rule, pool_bytes=1e6 if seed % 2 else 13_000)
        still_open = layer.ceilings[:, np.searchsorted(moves, paths[:, 0])] > 0
        best_kept = np.where(still_open, totals, incumbent).max(axis=0)
        assert (np.maximum(best_kept, incumbent) >= totals.max(axis=0) - 1e-12).all(), seed
        closed += np.isneginf(layer.ceilings).sum()
    assert closed > 3000


def test_a_mixture_closes_what_no_single_rival_can():
    motion = {"stay": 1}
    problem = Problem(nx.path_graph(3), start=1, prior="uniform", pod=1, motion=motion, horizon=3)
    masses = [[0.4, 0, 0], [0, 0, 0.4], [0.1, 0, 0.1]]
    for rounds, survives in [(1, True), (10, False)]:
        layer = layer_of(problem, 3, 1, [0.3, 0.3, 0.29], masses)
        close_dominated(problem, layer, Rule(0.0, 0.0, rounds, 0.0, 1000))
        assert (layer.ceilings.max(axis=1) > 0).tolist() == [True, True, survives]


@pytest.mark.parametrize("allowed", [0, 4, 1000])
def test_close_calls_stop_when_their_allowance_is_spent(allowed):
    # Each state is worth slightly more than the one before it, so every close call loses value.
    motion = {"stay": 1}
    problem = Problem(nx.path_graph(2), start=0, prior="uniform", pod=1, motion=motion, horizon=2)
    masses = [[0.1 + 1e-9 * rank] * 2 for rank in range(20)]
    layer = layer_of(problem, 2, 0, [0.3] * 20, masses)
    close_calls = close_dominated(problem, layer, Rule(0.0, 0.0, 5, 1e-6, allowed))
    assert np.isneginf(layer.ceilings).sum() == close_calls == min(allowed, 2 * 19)


@pytest.mark.parametrize(("graph", "count"), [("king:11x11", 8), ("grid:11x11", 8), ("hex:7x7", 1)])
def test_symmetries_are_found(graph, count):
    problem = thesis_problem(graph, 0.6, 0.6, 5)
    images = find_symmetries(problem.classic, model_of(problem.classic))[0].image
    assert len(np.unique(images, axis=0)) == len(images) == count


def test_symmetries_preserve_the_whole_problem():
    found = 0
    for problem in [*map(awkward_problem, range(600)), *map(roomy_problem, range(30))]:
        for image in find_symmetries(problem.classic, model_of(problem.classic))[0].image[1:]:
            for matrix in (problem.moves.toarray(), problem.motion.toarray()):
                assert (matrix[np.ix_(image, image)] == matrix).all()
            assert (problem.pod[image] == problem.pod).all()
            assert (problem.prior[image] == problem.prior).all()
            found += 1
    assert found > 200
