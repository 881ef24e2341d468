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


def test_signed_bound_holds_for_masses_of_either_sign():
    for seed in range(2000):
        problem, random = awkward_problem(seed, most_searches=5), np.random.default_rng(seed)
        difference = random.integers(-2, 3, len(problem.vertices)) / 2
        model, vertex, left = model_of(problem.classic), problem.starts[0], problem.horizon
        layer = layer_of(problem, left, vertex, [0], difference)
        apply_dmean(model, layer, Scratch(problem.classic, model).space, 0, 1)
        truth = best_by_move(problem, difference, vertex, left)
        assert (layer.ceilings[0] >= truth - 1e-12).all(), seed
        assert left > 1 or layer.ceilings[0] == pytest.approx(truth)


def cut_ceilings(problem, state, left, marks, rounds, least_gain):
    value, mass, vertex = state
    model, layer = model_of(problem.classic), layer_of(problem, left, vertex, [value], mass)
    scratch, identity = Scratch(problem.classic, model), no_symmetries(len(mass))
    windows = windows_of(problem.classic, model, least_gain)
    for window in windows:
        arrays = scratch.space_for(window), scratch.cut, Descent(-1.0, rounds)
        apply_cuts(window, identity, marks, marks.copy(), layer, *arrays, 0, 1)
    return layer.ceilings[0], windows[0].outside >= 0 and windows[0].serves[vertex]


@pytest.mark.parametrize("through_a_window", [False, True])
def test_cut_holds_for_any_marks(through_a_window):
    windowed = 0
    for seed in range(1500):
        problem, random = awkward_problem(seed, most_searches=6), np.random.default_rng(seed)
        if problem.pod.max() == 0:
            continue
        done = int(random.integers(problem.horizon))
        state, left = random_state(problem, random, done), problem.horizon - done
        shape = 1, left, len(problem.vertices)
        marks = random.choice([0, 0, 255, *random.integers(256, size=seed % 3)], shape)
        least_gain = random.uniform(0, 0.4) * problem.pod.max() * through_a_window
        rounds = int(random.choice([1, 30]))
        ceilings, used = cut_ceilings(
            problem, state, left, marks.astype(np.uint8), rounds, least_gain
        )
        truth = state[0] + best_by_move(problem, *state[1:], left)
        assert (ceilings >= truth - 1e-12).all(), seed
        assert (ceilings < 99).all()
        windowed += used
    assert (windowed > 200) == through_a_window


def test_cut_is_dmean_without_marks_and_far_tighter_after_descent():
    problem = thesis_problem("king:11x11", 0.6, 0.9, 15)
    state, unmarked = (0.0, problem.prior, 48), np.zeros((1, 15, 121), np.uint8)
    model, dmean = model_of(problem.classic), layer_of(problem, 15, 48, [0], problem.prior)
    apply_dmean(model, dmean, Scratch(problem.classic, model).space, 0, 1)
    assert cut_ceilings(problem, state, 15, unmarked, 1, 0)[0] == pytest.approx(dmean.ceilings[0])
    assert cut_ceilings(problem, state, 15, unmarked, 40, 0)[0].max() < dmean.ceilings.max() / 2


@pytest.mark.parametrize("against_an_incumbent", [False, True])
@pytest.mark.parametrize("rounds", [1, 20])
def test_dominance_never_loses_the_best_state_for_any_completion(rounds, against_an_incumbent):
    closed = 0
    for seed in range(500 * rounds, 500 * rounds + 600):
        problem, random = awkward_problem(seed, most_searches=4), np.random.default_rng(seed)
        states = [random_state(problem, random, 4) for _ in range(20)]
        vertex, left = states[0][2], problem.horizon
        states = sorted((state for state in states if state[2] == vertex), key=lambda s: -s[0])
        values, masses, _ = zip(*states, strict=True)
        moves = problem.neighbours(vertex)
        paths = all_gains(problem, masses[0], moves, left)[0]
        totals = np.array(
            [value + all_gains(problem, mass, moves, left)[1] for value, mass, _ in states]
        )
        incumbent = float(np.quantile(totals, 0.8)) * against_an_incumbent
        model, layer = model_of(problem.classic), layer_of(problem, left, vertex, values, masses)
        scratch, rule = (
            Scratch(problem.classic, model),
            Rule(incumbent, incumbent, rounds, 1e-14, 1000),
        )
        arrays = scratch.space, scratch.games, scratch.sketches(len(states))
        apply_dominance(model, layer, *arrays, rule, 0, len(states))
        still_open = layer.ceilings[:, np.searchsorted(moves, paths[:, 0])] > 0
        best_kept = np.where(still_open, totals, incumbent).max(axis=0)
        assert (np.maximum(best_kept, incumbent) >= totals.max(axis=0) - 1e-12).all(), seed
        closed += np.isneginf(layer.ceilings).sum()
    assert closed > 3000


def test_a_mixture_closes_what_no_single_rival_can():
    motion = {"stay": 1}
    problem = Problem(nx.path_graph(3), start=1, prior="uniform", pod=1, motion=motion, horizon=3)
    model, masses = model_of(problem.classic), [[0.4, 0, 0], [0, 0, 0.4], [0.1, 0, 0.1]]
    for rounds, survives in [(1, True), (10, False)]:
        layer, scratch = (
            layer_of(problem, 3, 1, [0.3, 0.3, 0.29], masses),
            Scratch(problem.classic, model),
        )
        arrays = scratch.space, scratch.games, scratch.sketches(3)
        apply_dominance(model, layer, *arrays, Rule(0.0, 0.0, rounds, 0.0, 1000), 0, 3)
        assert (layer.ceilings.max(axis=1) > 0).tolist() == [True, True, survives]


@pytest.mark.parametrize("allowed", [0, 4, 1000])
def test_close_calls_stop_when_their_allowance_is_spent(allowed):
    # Each state is worth slightly more than the one before it, so every close call loses value.
    motion = {"stay": 1}
    problem = Problem(nx.path_graph(2), start=0, prior="uniform", pod=1, motion=motion, horizon=2)
    masses = [[0.1 + 1e-9 * rank] * 2 for rank in range(20)]
    model, layer = model_of(problem.classic), layer_of(problem, 2, 0, [0.3] * 20, masses)
    scratch = Scratch(problem.classic, model)
    arrays = scratch.space, scratch.games, scratch.sketches(20)
    apply_dominance(model, layer, *arrays, Rule(0.0, 0.0, 5, 1e-6, allowed), 0, 20)
    closed = np.isneginf(layer.ceilings).sum()
    assert closed == scratch.games.close_calls[0] == min(allowed, 2 * 19)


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
