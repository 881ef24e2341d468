"""The baselines, against enumeration from the keys and against patterns written out by hand."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from general_oracle import (
    keep_apart,
    legal_walks,
    mixes,
    team_of,
    value_of,
    variant_keys,
    variant_mixes,
)

from copwin import InputError, Problem, score, solve

PATTERNS = ("parallel-sweep", "expanding-square")
BASELINES = ("greedy", "random", "beam", *PATTERNS)
STILL = {"pod": 0.5, "motion": {"stay": 1}}


def is_legal(keys, paths):
    walks = [legal_walks(keys, searcher) for searcher in team_of(keys)]
    starts = list(map(dict.get, walks, paths))
    return all(starts) and (not keys.get("apart") or keep_apart(paths, starts))


@pytest.mark.parametrize("method", ["greedy", "random", "beam"])
def test_a_plan_is_legal_on_any_mix_and_is_found_if_there_is_one(method):
    impossible = 0
    for seed, keys, problem, _, values in mixes(40) + variant_mixes(200):
        if values.max() < 0:
            impossible += 1
            with pytest.raises(InputError, match="no legal plan"):
                solve(problem, method=method, seed=seed)
            continue
        result = solve(problem, method=method, seed=seed)
        assert is_legal(keys, result.paths), seed
        assert result.value == pytest.approx(value_of(keys, result.paths), abs=1e-12), seed
    assert impossible


def test_a_beam_wide_enough_for_all_plans_is_exact():
    for seed, _, problem, _, values in mixes(60) + variant_mixes(200):
        if values.max() >= 0:
            assert solve(problem, width=10_000).value == pytest.approx(values.max()), seed


def on_a_lattice(seed):
    """A mix of keys, on a grid or a king's graph in place of its own graph."""
    keys = variant_keys(seed, most_vertices=5, most_steps=4)
    size = len(keys["graph"])
    rows = 2 if size in (4, 6) else 1
    graph = Problem(
        f"{('grid', 'king')[seed % 2]}:{rows}x{size // rows}",
        **STILL | {"start": 0, "prior": "uniform", "horizon": 1},
    ).graph.copy()
    nx.set_node_attributes(graph, {v: divmod(v, size // rows) for v in graph}, "pos")
    for own in keys, *keys.get("searchers", []):
        if "travel" in own:
            own["travel"] = [(*edge, (seed + sum(edge)) % 3) for edge in graph.edges]
    return keys | {"graph": graph}


@pytest.mark.parametrize("method", PATTERNS)
def test_a_pattern_is_legal_on_any_mix(method):
    flown = 0
    for seed in range(120):
        keys = on_a_lattice(seed)
        try:
            result = solve(Problem(**keys), method=method)
        except InputError:
            walks = [legal_walks(keys, searcher) for searcher in team_of(keys)]
            for paths in product(*walks):
                assert not keep_apart(paths, list(map(dict.get, walks, paths))), seed
            continue
        flown += 1
        assert is_legal(keys, result.paths), seed
        assert result.value == pytest.approx(value_of(keys, result.paths), abs=1e-12), seed
    assert flown > 70


def test_the_parallel_sweep_mows_a_uniform_map_from_the_nearest_corner():
    problem = Problem("grid:3x4", start=11, prior="uniform", horizon=14, **STILL)
    path = solve(problem, method="parallel-sweep").path
    assert path == (11, 10, 9, 8, 4, 5, 6, 7, 3, 2, 1, 0, 1, 2)


def test_the_expanding_square_goes_to_the_likeliest_cell_and_spirals_out():
    prior = np.pad(np.pad([[3]], 1, constant_values=2), 1)
    problem = Problem("grid:5x5", start=10, prior=prior, horizon=12, **STILL)
    path = solve(problem, method="expanding-square").path
    moves = np.diff(path[1:])
    assert path[:2] == (11, 12)
    assert set(path[1:10]) == {6, 7, 8, 11, 12, 13, 16, 17, 18}
    assert np.flatnonzero(np.diff(moves)).tolist() == [0, 1, 3, 5, 8]


@pytest.mark.parametrize("method", PATTERNS)
@pytest.mark.parametrize(
    ("graph", "team", "horizon"),
    [
        ("grid:9x9", [{}], 90),
        ("king:9x9", [{}, {}], 65),
        ("grid:9x9", [{}, {}, {}], 50),
        ("grid:9x9", [{"radius": 1}, {}], 50),
        ("torus:9x9", [{}], 90),
    ],
)
def test_a_pattern_leaves_no_gaps(method, graph, team, horizon):
    keys = STILL | {"pod": 1, "start": 40, "prior": "uniform", "horizon": horizon}
    result = solve(Problem(graph, **keys, searchers=team), method=method)
    assert result.value > (0.9 if "radius" in team[0] else 1 - 1e-9)


def test_a_sweep_crosses_the_seam_of_a_torus():
    prior = dict.fromkeys([0, 8, 72, 80], 1)
    problem = Problem("torus:9x9", start=0, prior=prior, horizon=4, **STILL)
    assert set(solve(problem, method="parallel-sweep").path) == prior.keys()


@pytest.mark.parametrize("method", ["beam", *PATTERNS])
def test_a_distant_target_is_approached_where_greedy_stands_still(method):
    problem = Problem("grid:30x30", start=0, prior={25 * 30 + 25: 1}, horizon=52, **STILL)
    assert solve(problem, method="greedy").value == 0
    assert solve(problem, method=method).value >= 0.5


@pytest.mark.parametrize("method", BASELINES)
def test_a_team_that_must_land_in_turn_is_untangled(method):
    keys = STILL | {"start": 0, "end": 0, "endurance": 20, "prior": "uniform", "horizon": 24}
    problem = Problem("king:9x9", **keys, searchers=[{}] * 8, apart=True)
    result = solve(problem, method=method)
    assert score(problem, result) == pytest.approx(result.value)


@pytest.mark.parametrize("method", PATTERNS)
@pytest.mark.parametrize("graph", ["cycle:9", nx.grid_2d_graph(3, 3)])
def test_a_pattern_is_refused_off_a_lattice(method, graph):
    start = 0 if isinstance(graph, str) else (0, 0)
    problem = Problem(graph, start=start, prior="uniform", horizon=3, **STILL)
    with pytest.raises(InputError, match=f"{method} cannot solve .* not a lattice"):
        solve(problem, method=method)


@pytest.mark.parametrize("method", ["beam", *PATTERNS])
@pytest.mark.parametrize("limit", [{"work_limit": 1}, {"node_limit": 1}, {"memory_limit": 1e-9}])
def test_a_baseline_has_a_plan_at_any_limit(method, limit):
    problem = Problem("grid:6x6", start=0, end=35, prior="uniform", horizon=15, **STILL)
    result = solve(problem, method=method, **limit)
    assert score(problem, result) == pytest.approx(result.value)


@pytest.mark.parametrize("width", [0, 2.5, True, "9"])
def test_a_bad_width_is_refused(width):
    with pytest.raises(InputError, match="the width must be a whole number"):
        solve(Problem("path:3", start=0, prior="uniform", horizon=2, **STILL), width=width)
