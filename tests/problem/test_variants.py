"""Modes, duty, turns, closures and `apart`, against enumeration from the keys alone."""

from collections import Counter
from itertools import product

import networkx as nx
import numpy as np
import pytest
from general_oracle import finds, keep_apart, legal_walks, plan_misses, team_of, variant_mixes

from copwin import InputError, Problem, score
from copwin.problem import plan_paths, plan_states, steps

SEEDS = 500


def plan_at(paths, choice):
    return [own[pick] for own, pick in zip(paths, choice, strict=True)]


def state_paths(searcher):
    paths = [[state] for state in searcher.choices(0, searcher.starts).tolist()]
    for step in range(1, searcher.kind.horizon):
        paths = [[*path, x] for path in paths for x in searcher.choices(step, path[-1:]).tolist()]
    return paths


def test_the_mixes_hold_every_variant():
    words = Counter(
        w for _, _, problem, _, _ in variant_mixes(SEEDS) for w in problem.core.extensions
    )
    for word in "modes", "ready", "endurance", "open_end", "turn", "closed", "apart", "done":
        assert words[word] >= 30, word


def test_a_score_is_the_value_that_the_keys_define():
    for seed, keys, problem, paths, values in variant_mixes(SEEDS):
        for choice in np.random.default_rng(seed).integers(values.shape, size=(4, len(paths))):
            plan, value = plan_at(paths, choice), values[tuple(choice)]
            if value == -np.inf:
                with pytest.raises(InputError, match="must keep `apart`"):
                    score(problem, plan)
                continue
            assert score(problem, plan) == pytest.approx(value, abs=1e-12), seed
            assert sum(step.gain for step in steps(problem, plan)) == pytest.approx(value), seed
            if "modes" in keys:
                by_mode = problem.core.found_by_mode(plan_states(problem, plan))
                assert list(by_mode) == list(keys["modes"])
                expected = finds(keys, plan_misses(keys, plan))[0].sum(axis=0)
                assert list(by_mode.values()) == pytest.approx(expected, abs=1e-12), seed


def test_the_cores_states_walk_exactly_the_legal_paths():
    for seed, _, problem, paths, _ in variant_mixes(SEEDS):
        for searcher, legal in zip(problem.core.searchers, paths, strict=True):
            searches = searcher.kind.sites.searches[np.array(state_paths(searcher))].tolist()
            assert {tuple(v if v >= 0 else None for v in row) for row in searches} == set(legal), (
                seed
            )


def test_the_core_keeps_exactly_the_legal_plans_apart():
    """A solver sees only states, so these must tell which start a searcher has left."""
    for seed, keys, problem, paths, values in variant_mixes(SEEDS):
        core = problem.core
        if core.apart and values.size <= 150:
            plans = [np.array(plan) for plan in product(*map(state_paths, core.searchers))]
            apart = [plan for plan in plans if not core.clash(plan)]
            legal = {tuple(plan_at(paths, choice)) for choice in np.argwhere(values > -np.inf)}
            assert {plan_paths(problem, plan, core) for plan in apart} == legal, seed
            walks = [legal_walks(keys, searcher) for searcher in team_of(keys)]
            for plan in apart:
                named = plan_paths(problem, plan, core)
                starts = [
                    [each for each in own[path] if each[0] == searcher.start_before(states[0])]
                    for own, path, searcher, states in zip(
                        walks, named, core.searchers, plan, strict=True
                    )
                ]
                assert keep_apart(named, starts), seed
                assert not core.clash(plan_states(problem, named, core)), seed


def test_every_illegal_path_is_refused_with_its_step():
    for seed, keys, problem, paths, _ in variant_mixes(SEEDS):
        if len(paths) == 1 and (len(keys["graph"]) + 1) ** keys["horizon"] <= 300:
            for path in set(product([None, *keys["graph"]], repeat=keys["horizon"])) - {*paths[0]}:
                with pytest.raises(InputError) as refusal:
                    score(problem, {"path": path})
                assert str(refusal.value).startswith("step "), (seed, path)


@pytest.mark.parametrize("seed", range(40))
def test_endings_are_those_of_the_whole_graph_of_states(seed):
    random = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(7, 0.3, seed=seed, directed=True)
    nx.add_cycle(graph, range(7))
    travel = [(*edge, int(random.integers(6))) for edge in graph.edges if random.random() < 0.5]
    keys = {"start": list(graph), "end": [0], "wait": seed % 4 < 2}
    keys["travel"] = travel if seed % 3 else []
    problem = Problem(graph, **keys, prior="uniform", pod=1, motion={"stay": 1}, horizon=90)
    kind = problem.core.searchers[0].kind
    mask = kind.ends
    for moves_left in range(91):
        assert (kind.can_end(moves_left, np.arange(len(mask))) == mask).all()
        mask = kind.moves @ mask
