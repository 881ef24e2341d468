"""The engine against literal recursion and against enumeration of all memoryless strategies."""

import runpy
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from games.game_cases import C, P, game_of, grid, hitting, literal_rounds, random_rules, strategies

from copwin import Problem, games, load_graph
from copwin.games import _linear
from copwin.search import copwin_table


def as_row(action):
    return action if isinstance(action, dict) else {action: F(1)}


@pytest.mark.parametrize("seed", range(100))
def test_rounds_follow_the_recursion(seed):
    rules = random_rules(seed, size=6)
    game = game_of(*rules)
    expected = literal_rounds(*rules, 5)[-1]
    exact, rounded = (games.solve(game, rounds=5, exact=exact) for exact in (True, False))
    for state in rules[0]:
        assert exact.probability(state) == expected[state]
        assert rounded.probability(state) == pytest.approx(expected[state], abs=1e-14)


@pytest.mark.parametrize("seed", range(200))
def test_limits_and_strategies_match_enumeration(seed):
    cops, robber = random_rules(seed)
    game = game_of(cops, robber)
    outcomes = [[hitting(c, r) for r in strategies(robber)] for c in strategies(cops)]
    for exact in (True, False):
        solution = games.solve(game, exact=exact)
        known = [state for state in cops if state != "L"]
        chase = {s: as_row(solution.cop_strategy(s)) for s in cops}
        flight = {s: as_row(solution.robber_strategy(s)) for s in cops}
        against_chase = [hitting(chase, other) for other in strategies(robber)]
        against_flight = [hitting(other, flight) for other in strategies(cops)]
        for s in known:
            value = max(min(outcome[s][0] for outcome in row) for row in outcomes)
            time = min(max(outcome[s][1] for outcome in row) for row in outcomes)
            found = solution.probability(s), solution.time(s)
            assert found == ((value, time) if exact else pytest.approx((value, time), abs=1e-11))
            assert min(outcome[s][0] for outcome in against_chase) == value
            assert max(outcome[s][0] for outcome in against_flight) == value
            assert max(outcome[s][1] for outcome in against_chase) == time
            assert min(outcome[s][1] for outcome in against_flight) == time


def test_stationarity_matches_a_long_recursion():
    seen = set()
    for seed in range(150):
        rules = random_rules(seed)
        late = literal_rounds(*rules, 40)[-1]
        exact, rounded = (games.solve(game_of(*rules), exact=exact) for exact in (True, False))
        for state in rules[0]:
            limit = exact.probability(state)
            expected = "zero" if limit == 0 else "reached" if late[state] == limit else "asymptotic"
            assert exact.stationarity(state) == rounded.stationarity(state) == expected, seed
            seen.add(expected)
    assert len(seen) == 3


@pytest.mark.parametrize("seed", range(40))
def test_winning_is_decided_exactly(seed):
    cops, robber = random_rules(seed)
    game = games.Game(start=0, captured={"F"}, cop_actions=cops, robber_actions=robber)
    for rounds in (1, 3, None):
        value = games.solve(game, rounds=rounds, exact=True).value
        for wanted in (value, min(1, value + F(1, 10**30)), 1):
            assert games.is_winning(game, probability=wanted, rounds=rounds) == (value >= wanted)


def test_a_value_that_rounds_to_one_is_not_a_sure_capture():
    game = games.drunk(C(5))
    assert games.solve(game, rounds=10**9).value == pytest.approx(1, abs=1e-15)
    assert not games.is_winning(game, rounds=10**9)
    assert games.is_winning(game)


@pytest.mark.parametrize("seed", range(20))
def test_induced_chain(seed):
    cops, robber = random_rules(seed)
    game = game_of(cops, robber)
    chain = games.induced_chain(
        game, lambda s: game.actions(s)[-1], lambda s: game.actions(s, "robber")[-1], exact=True
    )
    late = np.linalg.matrix_power(chain.matrix.toarray(), 2**16)
    captured = [state == "F" for state, _ in chain.nodes]
    assert chain.matrix.sum(axis=1) == pytest.approx(1)
    for state, expected in hitting(strategies(cops)[-1], strategies(robber)[-1]).items():
        assert (chain.hitting_probability(state), chain.hitting_time(state)) == expected
        row = late[chain.nodes.index((state, "cops"))]
        assert row[captured].sum() == pytest.approx(expected[0], abs=1e-9)


def test_large_systems_are_solved_as_well_as_small_ones(monkeypatch):
    """The first game suits the iterative solver, and the second defeats it."""
    steps = {i: {i - 1: 0.5, i + 1: 0.5} for i in range(1, 3000)}
    cases = [
        games.drunk(grid(3, 4), cops=2),
        games.markov_chain(steps | {3000: {2999: 1}}, start=3000, targets={0}),
    ]
    expected = [games.solve(cases[0], exact=True).capture_time, 3000**2]
    monkeypatch.setattr(_linear, "_MAX_FACTORISED", 0)
    assert [games.solve(game).capture_time for game in cases] == pytest.approx(expected, rel=1e-10)


def test_only_reachable_states_are_built():
    game = games.Game(start=1, captured=lambda n: n > 100, cop_actions=lambda n: [2 * n])
    assert list(game.states) == [2**i for i in range(8)]


def test_unordered_teams_equal_a_game_written_with_ordered_cops():
    graph = nx.lollipop_graph(3, 4)
    around = {v: [v, *graph[v]] for v in graph}
    written = games.Game(
        starts=[[(team, r) for r in graph] for team in product(graph, graph)],
        captured=lambda s: s[1] in s[0],
        cop_actions=lambda s: [(team, s[1]) for team in product(*map(around.get, s[0]))],
        robber_actions=lambda s: [{(s[0], x): 1 / len(around[s[1]]) for x in around[s[1]]}],
    )
    ours, theirs = (games.solve(g, exact=True) for g in (games.drunk(graph, cops=2), written))
    assert [ours.time(s) for s in written.states] == [theirs.time(s) for s in written.states]


def test_vertices_may_have_any_labels():
    graph = nx.MultiDiGraph(nx.grid_2d_graph(3, 3))
    graph.add_edges_from([((0, 0), (0, 0)), ((0, 0), (0, 1))])
    solution = games.solve(games.drunk(graph), exact=True)
    assert solution.capture_time == F(21, 10)
    assert solution.cop_strategy(((0, 0), (0, 1))) == (((0, 1),), (0, 1))


@pytest.mark.parametrize(
    "build",
    [
        lambda: games.drunk(grid(3, 4), cops=2, walk="simple"),
        lambda: games.evasive(C(6)),
        lambda: games.fast_evasive(P(5)),
        lambda: games.zombies(grid(3, 3), cops=2),
        lambda: games.dynamic([C(5), P(5)], [[0.5, 0.5], [0.5, 0.5]]),
    ],
)
@pytest.mark.parametrize("start", ["adversarial", "uniform"])
def test_simulated_play_agrees_with_the_values(build, start):
    game, rng, plays = build(), np.random.default_rng(5), 600
    finite, limit = games.solve(game, rounds=3, start=start), games.solve(game, start=start)
    for samples, expected in [
        ([finite.play(seed=rng).captured for _ in range(plays)], finite.value),
        ([limit.play(seed=rng).rounds for _ in range(plays)], limit.capture_time),
    ]:
        assert np.mean(samples) == pytest.approx(
            expected, abs=4 * np.std(samples) / plays**0.5 + 0.005
        )


def test_play_is_seeded_and_ends():
    solution = games.solve(games.evasive(C(9)))
    assert solution.play(seed=3) == solution.play(seed=3)
    assert len({solution.play(seed=seed) for seed in range(10)}) > 1
    endless = games.solve(games.classic(C(5))).play(max_rounds=7)
    assert games.solve(games.classic(C(5)), rounds=10**9).play(max_rounds=7) == endless
    assert (endless.captured, endless.rounds, len(endless.by_round)) == (False, 7, 8)


@pytest.mark.parametrize("name", ["tunnels", "grid:3x4"])
@pytest.mark.parametrize("stay", [0, 0.6])
def test_the_copwin_table_is_the_evasive_game(name, stay):
    graph = load_graph(name)
    pod = dict(zip(graph, np.linspace(0, 1, len(graph)), strict=True))
    problem = Problem(graph, start=0, prior="uniform", pod=pod, motion={"stay": stay}, horizon=5)
    game = games.evasive(graph, capture_probability=pod, walk=problem.motion)
    for rounds, layer in enumerate(copwin_table(problem)):
        solution = games.solve(game, rounds=rounds)
        values = [[solution.probability((c, r)) for r in graph] for c in graph]
        np.testing.assert_allclose(values, layer, atol=1e-12)


def test_the_example_with_two_robbers(capsys):
    path = Path(__file__).parents[2] / "examples" / "two_robbers.py"
    example = runpy.run_path(str(path), run_name="__main__")
    solution = example["solution"]
    assert f"expected rounds: {solution.capture_time}" in capsys.readouterr().out
    assert solution.time((0, None, 4)) == F(73, 24)  # the drunk game
    assert solution.time((0, 4, None)) == 4  # the classic game
    assert solution.value == 1
