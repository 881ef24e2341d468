"""The bit-set path against the engine, and against cop numbers from the literature."""

import random
from math import inf

import networkx as nx
import pytest
from games.game_cases import C, P, grid

from copwin import games, load_graph
from copwin.games._bitsets import cops_win
from copwin.games._board import closed_neighbourhoods, numbered


@pytest.mark.parametrize(
    ("name", "number"),
    [
        *[("petersen", 3), ("heawood", 3), ("dodecahedron", 3), ("robertson", 4)],
        *[("torus:5x5", 3), ("hypercube:5", 3), ("grid:9x9", 2), ("cycle:130", 2)],
        *[("king:30x30", 1), ("path:5000", 1), ("path:1", 1)],
    ],
)
def test_known_cop_numbers(name, number):
    assert games.cop_number(load_graph(name)) == number


def sparse_graph(seed):
    rng = random.Random(seed)
    graph = nx.random_labeled_tree(rng.randint(2, 13), seed=seed)
    graph.add_edges_from(rng.sample(list(graph), 2) for _ in range(rng.randrange(len(graph))))
    return graph


@pytest.mark.parametrize(
    ("graph", "most"),
    [*((sparse_graph(seed), 3) for seed in range(60)), (P(70), 2), (C(64), 2), (grid(5, 13), 2)],
)
def test_bit_sets_find_the_engines_capture_time(graph, most):
    around = closed_neighbourhoods(graph, numbered(graph))
    times = [games.solve(games.classic(graph, cops=k + 1)).capture_time for k in range(most)]
    for cops, time in enumerate(times, 1):
        assert cops_win(around, cops, None, 1) == (time < inf)
        if 0 < time < inf:
            assert cops_win(around, cops, int(time), 1)
            assert not cops_win(around, cops, int(time) - 1, 1)
    assert games.cop_number(graph) == 1 + times.count(inf)


def test_few_rounds_need_more_cops():
    assert [games.cop_number(P(9), rounds=n) for n in range(5)] == [9, 3, 2, 2, 1]


def test_other_games_and_starts_go_through_the_engine():
    assert games.cop_number(C(6), game="fast") == 2
    assert games.cop_number(C(6), game="fast", radius=2) == 1
    assert games.cop_number(C(6), probability=0.5, start="uniform") == 1
    assert games.cop_number(C(6), probability=0.51, start="uniform") == 2
    assert games.cop_number(C(6), game=lambda g, cops: games.dynamic([g], [[1]], cops=cops)) == 2
