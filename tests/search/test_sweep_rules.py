"""Each of the sweep's rules alone, against enumeration."""

import networkx as nx
import numpy as np
import pytest
from search_oracle import all_gains, awkward_problem, random_state, roomy_problem, thesis_problem

from copwin import Problem
from copwin.search._cuts._lines import lines_for
from copwin.search._cuts._tighten import Rounds
from copwin.search._kernels._lanes import padded_array
from copwin.search._kernels._rows import model_of
from copwin.search._sweep._arrays import NO_GUIDES, Layer
from copwin.search._sweep._children import Children
from copwin.search._sweep._cutting import apply_cuts
from copwin.search._sweep._dmean import follow_dmean
from copwin.search._sweep._dominance import NO_TIE, Rule
from copwin.search._sweep._expand import expand
from copwin.search._sweep._symmetry import find_symmetries, no_symmetries
from copwin.search._sweep._workers import Scratch

DMEAN_ALONE = Rule(0, 0.0, 0)


def layer_of(problem, left, vertex, values, masses):
    count, size = len(values), len(problem.vertices)
    stored, own = padded_array(count, size), np.arange(count)
    stored[:, :size] = masses
    ceilings = np.full((count, len(problem.neighbours(vertex))), 99.0)
    places, values = 0 * own + vertex, np.array(values, float)
    return Layer(places, values, ceilings, own, places, 0 * own, own, left, stored, NO_GUIDES)


def all_alive(problem):
    return np.ones((problem.horizon, len(problem.vertices)), bool)


def nodes_of(paths):
    return np.arange(paths.shape[1])[::-1], paths


class Siblings:
    """States that have just searched one vertex, and every plan that goes on from each."""

    def __init__(self, problem, vertex, values, masses):
        self.problem, self.left = problem, problem.horizon
        self.states = vertex, values, np.array(masses, float)
        missed = np.array(masses, float)
        missed[:, vertex] *= 1 - problem.pod[vertex]
        moves = problem.neighbours(vertex)
        gains = [all_gains(problem, m, moves, self.left) for m in missed @ problem.motion.toarray()]
        self.paths = gains[0][0]
        self.totals = np.array(values)[:, None] + [own for _, own in gains]
        self._ranks = np.searchsorted(moves, self.paths[:, 0])

    @classmethod
    def at_random(cls, problem, random, count, searches):
        states = [random_state(problem, random, searches) for _ in range(count)]
        vertex = states[0][2]
        states = sorted((state for state in states if state[2] == vertex), key=lambda s: -s[0])
        return cls(problem, vertex, *list(zip(*states, strict=True))[:2])

    def expand(self, rule, cutoff, alive=None, pool_bytes=1e6, split=0):
        """Returns the ceiling of each state and path."""
        problem, model = self.problem, model_of(self.problem.classic)
        alive = all_alive(problem) if alive is None else alive
        parents, self.layer = (layer_of(problem, self.left, *self.states) for _ in range(2))
        children = Children(
            model, no_symmetries(len(model.pod)), parents, self.layer, alive, cutoff
        )
        own, count = Scratch(problem.classic, model, pool_bytes), len(self.totals)
        self.revived, ties = np.zeros_like(alive), np.full(count, NO_TIE)
        for span in (0, split), (split, count):
            expand(children, own.space, own.pool, own.tests, rule, ties, self.revived, *span, None)
        self.close_calls = own.tests.close_calls[0]
        return self.layer.ceilings[:, self._ranks]


def dmean_of(problem, layer):
    """The longest path from each move of the layer's first state."""
    model = model_of(problem.classic)
    space = Scratch(problem.classic, model, 0).space
    follow_dmean(model, layer, all_alive(problem), space, 0)
    return space.longest[space.region.entrance[problem.neighbours(layer.vertex[0])], 0]


def test_signed_bound_holds_for_masses_of_either_sign():
    for seed in range(2000):
        problem, random = awkward_problem(seed, most_searches=5), np.random.default_rng(seed)
        difference = random.integers(-2, 3, len(problem.vertices)) / 2
        vertex, left = problem.starts[0], problem.horizon
        bounds = dmean_of(problem, layer_of(problem, left, vertex, [0], difference))
        paths, gains = all_gains(problem, difference, problem.neighbours(vertex), left)
        truth = [gains[paths[:, 0] == move].max() for move in problem.neighbours(vertex)]
        assert (bounds + 1e-12 >= truth).all(), seed
        assert left > 1 or bounds == pytest.approx(truth)


def test_no_plan_that_beats_the_incumbent_passes_through_a_dead_node():
    died = 0
    for seed in range(1000):
        problem, random = awkward_problem(seed, most_searches=5), np.random.default_rng(seed)
        states = Siblings.at_random(problem, random, 12, 2)
        totals, nodes = states.totals, nodes_of(states.paths)
        incumbent = np.quantile(totals, 0.9) + 1e-9
        states.expand(DMEAN_ALONE, incumbent)
        assert states.revived[nodes].all(axis=1)[totals.max(axis=0) > incumbent].all(), seed
        died += not states.revived[nodes].all()
        # Any set of nodes bounds the paths that keep to it.
        alive = random.random(states.revived.shape) < 0.8
        ceilings = states.expand(DMEAN_ALONE, -1.0, alive)
        assert (ceilings >= totals - 1e-12)[:, alive[nodes].all(axis=1)].all(), seed
    assert died > 400


def cut(problem, layer, inherited, rounds, cutoff, resolution=5.0):
    """Returns the guide that the layer's one state hands on, and the nodes that it revives."""
    model, guides = model_of(problem.classic), np.zeros_like(inherited)[None]
    own, alive = Scratch(problem.classic, model, 0), all_alive(problem)
    parents, layer = layer._replace(guides=inherited[None]), layer._replace(guides=guides)
    children = Children(model, no_symmetries(len(model.pod)), parents, layer, alive, cutoff)
    lines, revived = lines_for(model.top_pod, resolution), np.zeros_like(alive)
    apply_cuts(children, own.space, own.patch, lines, rounds, revived, 0, 1, None, None)
    return guides[0], revived


@pytest.mark.parametrize("against_an_incumbent", [False, True])
def test_a_cut_on_a_patch_holds_for_any_guide_with_no_allowance_but_its_own(against_an_incumbent):
    tight = dropped = 0
    for seed in range(2500):
        problem, random = awkward_problem(seed, most_searches=6), np.random.default_rng(seed)
        if problem.pod.max() == 0:
            continue
        done = int(random.integers(problem.horizon))
        (value, mass, vertex), left = random_state(problem, random, done), problem.horizon - done
        shape, moves = (left, len(problem.vertices)), problem.neighbours(vertex)
        guide = random.choice([1, 1, 255, *random.integers(1, 256, size=seed % 3)], shape)
        guide = (guide * (random.random(shape) < random.choice([0.6, 0.8, 1]))).astype(np.uint8)
        paths, gains = all_gains(problem, mass, moves, left)
        inside = guide[np.arange(left), paths].all(axis=1)
        paths, totals = paths[inside], value + gains[inside]
        if not len(paths):
            continue
        cutoff = np.quantile(totals, random.random()) - 1e-12 if against_an_incumbent else -1.0
        last, layer = int(random.choice([1, 30])), layer_of(problem, left, vertex, [value], mass)
        rounds = Rounds(0, last, int(random.choice([1, last])), 0.4, 2.0, 1 + seed % 5)
        handed, revived = cut(problem, layer, guide, rounds, cutoff, random.choice([1, 3.7, 8]))
        slack = layer.ceilings[0, np.searchsorted(moves, paths[:, 0])] - totals
        is_better, kept = totals > cutoff, handed[np.arange(left), paths].all(axis=1)
        assert (slack[is_better] >= -1e-15).all(), seed
        assert (kept & revived[nodes_of(paths)].all(axis=1))[is_better].all(), seed
        assert (layer.ceilings < 99).all()
        tight += gains.max() > 0 and slack[is_better].min() < 1e-4
        dropped += not kept.all()
    assert tight > 100
    assert (dropped > 100) == against_an_incumbent


def test_a_cut_is_dmean_without_meetings_and_far_tighter_after_descent():
    problem, none = thesis_problem("king:11x11", 0.6, 0.9, 15), np.ones((15, 121), np.uint8)
    dmean, first, last = (layer_of(problem, 15, 48, [0], problem.prior) for _ in range(3))
    for layer, rounds in (first, 1), (last, 100):
        cut(problem, layer, none, Rounds(0, rounds, rounds, 0.4, 2.0, 1), -1.0)
    assert first.ceilings[0] == pytest.approx(np.minimum(dmean_of(problem, dmean), 1), rel=1e-3)
    assert last.ceilings.max() < dmean_of(problem, dmean).max() / 2


@pytest.mark.parametrize("against_an_incumbent", [False, True])
@pytest.mark.parametrize("rounds", [1, 20])
def test_dominance_never_loses_the_best_state_for_any_completion(rounds, against_an_incumbent):
    closed = 0
    for seed in range(500 * rounds, 500 * rounds + 600):
        problem, random = awkward_problem(seed, most_searches=4), np.random.default_rng(seed)
        states = Siblings.at_random(problem, random, 20 if seed % 10 else 300, 4)
        totals, split = states.totals, int(random.integers(len(states.totals)))
        incumbent = float(np.quantile(totals, 0.8)) * against_an_incumbent
        # The smaller pool has to give up slots.
        pool_bytes = 1e6 if seed % 20 else 30_000
        ceilings = states.expand(Rule(rounds, 1e-14, 1000), incumbent, None, pool_bytes, split)
        best_kept = np.where(ceilings > 0, totals, incumbent).max(axis=0)
        assert (np.maximum(best_kept, incumbent) >= totals.max(axis=0) - 1e-12).all(), seed
        closed += np.isneginf(states.layer.ceilings).sum()
    assert closed > 3000


def on_a_still_path(values, masses):
    keys = {"start": 1, "prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": 3}
    return Siblings(Problem(nx.path_graph(3), **keys), 1, values, masses)


def test_a_mixture_closes_what_no_single_rival_can():
    states = on_a_still_path([0.3, 0.3, 0.29], [[0.4, 0, 0], [0, 0, 0.4], [0.1, 0, 0.1]])
    for rounds, survives in [(1, True), (10, False)]:
        ceilings = states.expand(Rule(rounds, 0.0, 1000), 0.0)
        assert (ceilings.max(axis=1) > 0).tolist() == [True, True, survives]


def test_single_precision_closes_no_state_that_is_better_by_less_than_it_can_see():
    for seed in range(300):
        random = np.random.default_rng(seed)
        mass, edge = random.random(3) / 3, 10 ** random.uniform(-12, -7)
        for gain, survives in (edge, True), (-edge, False):
            states = on_a_still_path([0.3, 0.3 - edge / 2], [mass, mass + gain])
            ceilings = states.expand(Rule(20, 1e-15, 0), 0.0)
            assert (ceilings[1].max() > 0) == survives, seed


@pytest.mark.parametrize("allowed", [0, 4, 1000])
def test_close_calls_stop_when_their_allowance_is_spent(allowed):
    # Each state is worth slightly more than the one before it, so every close call loses value.
    states = on_a_still_path([0.3] * 20, [[0.1 + 1e-9 * rank] * 3 for rank in range(20)])
    states.expand(Rule(5, 1e-6, allowed), 0.0)
    assert np.isneginf(states.layer.ceilings).sum() == states.close_calls == min(allowed, 3 * 19)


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
