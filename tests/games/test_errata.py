"""The cases on which the printed thesis, or a tempting shortcut, goes wrong."""

import random
from fractions import Fraction as F
from itertools import product

import pytest
from games.game_cases import C, K, P, connected_graphs

from copwin import games

GAMBLE = {"F": F(1, 2), "L": F(1, 2)}
PATIENCE = {"F": F(1, 10), "x": F(9, 10)}
CHOICE = {"s": [GAMBLE, PATIENCE], "x": [PATIENCE], "L": ["L"]}


def curve(game, rounds):
    return games.capture_curve(game, rounds, exact=True)


def test_a_cop_who_steps_onto_the_robber_has_caught_him():
    solution = games.solve(games.classic(K(2)), rounds=1)
    assert solution.probability((0, 1)) == solution.probability((1, 1), "robber") == 1


def test_placement_is_not_a_round():
    assert curve(games.classic(K(1)), 0) == [1]
    assert curve(games.classic(K(4)), 1) == [0, 1]


@pytest.mark.parametrize("graph", connected_graphs(5))
def test_the_relation_of_nowakowski_and_winkler_lags_by_one(graph):
    around = {v: {v, *graph[v]} for v in graph}
    below = {(x, x) for x in graph}
    for rounds in (1, 2, 3):
        solution = games.solve(games.classic(graph), rounds=rounds)
        for c, r in product(graph, graph):
            assert solution.probability((c, r)) == any((r, step) in below for step in around[c])
        below |= {
            (x, y)
            for x, y in product(graph, graph)
            if all(any((v, u) in below for u in around[y]) for v in around[x])
        }


def test_no_index_shift_helps_when_the_evader_can_be_forced_into_capture():
    places = range(5)
    pairs = list(product(places, places))
    early = late = False
    for rng in map(random.Random, range(20)):
        pursuer, evader = ({s: rng.sample(places, rng.randint(1, 2)) for s in pairs} for _ in "pe")
        final = set(rng.sample(pairs, 5))
        game = games.bonato_macgillivray(
            dict.fromkeys(places, places),
            pursuer_moves=lambda *state, moves=pursuer: moves[state],
            evader_moves=lambda *state, moves=evader: moves[state],
            final=lambda *state, final=final: state in final,
        )
        related = final
        for rounds in (1, 2, 3):
            solution = games.solve(game, rounds=rounds)
            won = {state for state in pairs if solution.probability(state, "robber") == 1}
            wider = related | {
                (p, q)
                for p, q in pairs
                if all(
                    (p, x) in final or any((y, x) in related for y in pursuer[p, x])
                    for x in evader[p, q]
                )
            }
            assert related <= won <= wider
            early, late, related = early or related < won, late or won < wider, wider
    assert (early, late) == (True, True)


def test_a_stall_at_the_number_of_states_is_not_convergence():
    game = games.Game(start="s", captured={"F"}, cop_actions=CHOICE)
    assert curve(game, 7)[1:] == [F(1, 2)] * 6 + [F(5217031, 10**7)]
    assert games.solve(game).value == 1
    assert games.solve(game).stationarity("s") == "asymptotic"
    assert games.solve(game).stationarity("L") == "zero"


@pytest.mark.parametrize("exact", [False, True])
def test_growth_at_the_number_of_states_can_still_end(exact):
    game = games.Game(start="s", captured={"F"}, robber_actions=CHOICE)
    values = curve(game, 9)
    assert values[4:6] == [F(3439, 10**4), F(40951, 10**5)]
    assert values[7:] == [F(1, 2)] * 3
    assert games.solve(game, exact=exact).stationarity("s") == "reached"


def test_a_value_that_stalls_every_second_round():
    game = games.Game(
        start=0,
        captured={"F"},
        cop_actions=lambda s: {0: [{1: 0.75, "L": 0.25}], 2: [3], 4: [1]}.get(s, [s]),
        robber_actions=lambda s: {1: [{"F": 0.5, 2: 0.5}], 3: [4]}.get(s, [s]),
    )
    assert curve(game, 8) == [F(3, 4) * (1 - F(1, 2 ** ((n + 1) // 2))) for n in range(9)]
    assert curve(game, 8)[7:] == [F(45, 64)] * 2
    assert games.solve(game, exact=True).value == F(3, 4)
    assert games.solve(game).stationarity(0) == "asymptotic"


def test_an_optimal_chain_without_a_cycle_says_nothing_of_stationarity():
    game = games.Game(start="s", captured={"F"}, robber_actions=CHOICE | {"s": ["F", PATIENCE]})
    assert curve(game, 12) == [1 - F(9, 10) ** n for n in range(13)]
    assert games.solve(game).stationarity("s") == "asymptotic"


def test_finite_strategies_depend_on_the_rounds_left():
    again = {"F": F(1, 10), "s": F(9, 10)}

    def solved(actions):
        rules = {"s": actions, "L": ["L"]}
        return games.solve(
            games.decision_process(rules, start="s", targets={"F"}), rounds=2, exact=True
        )

    best = solved([GAMBLE, again])
    assert best.value == F(11, 20)
    assert [best.cop_strategy("s", left) for left in (2, 1)] == [again, GAMBLE]
    assert [solved([only]).value for only in (GAMBLE, again)] == [F(1, 2), F(19, 100)]


@pytest.mark.parametrize("odds", [1e-9, F(1, 10**30)])
def test_a_tiny_change_between_rounds_is_no_error_bound(odds):
    rules = {"s": [GAMBLE, {"F": odds, "x": 1 - odds}], "x": ["s"], "L": ["L"]}
    solution = games.solve(games.decision_process(rules, start="s", targets={"F"}))
    assert solution.value == 1
    assert solution.capture_time == pytest.approx(2 / odds - 1, rel=1e-12)


def test_a_tiny_gain_each_round_adds_up():
    rare = F(1, 10**20)
    rules = {"s": [GAMBLE, {"F": 3 * rare, "L": rare, "s": 1 - 4 * rare}], "L": ["L"]}
    assert games.solve(games.decision_process(rules, start="s", targets={"F"})).value == 0.75


def test_the_limit_is_the_least_solution():
    assert games.solve(games.classic(C(4))).value == 0


def test_the_cop_does_not_stand_still_where_every_value_is_one():
    play = games.solve(games.classic(P(9))).play(state=(0, 8))
    assert (play.captured, play.rounds) == (True, 8)


def test_time_is_optimised_among_the_sure_strategies():
    rules = {"s": [{"F": 0.01, "s": 0.99}, "x"], "x": ["F"]}
    solution = games.solve(games.decision_process(rules, start="s", targets={"F"}))
    assert (solution.capture_time, solution.cop_strategy("s")) == (2, "x")


def test_a_fast_evasive_robber_cannot_stay_put_for_free():
    assert curve(games.fast_evasive(K(1)), 2) == [0, F(1, 2), F(3, 4)]


def test_a_chain_takes_one_step_a_round():
    assert curve(games.markov_chain({0: {1: 1}, 1: {2: 1}}, start=0, targets={2}), 2) == [0, 0, 1]


def test_certain_capture_on_contact_is_not_the_drunk_game():
    assert curve(games.drunk(P(5)), 1) == [0, F(1, 2)]
    assert curve(games.evasive(P(5), capture_probability=1), 1) == [0, 0]


@pytest.mark.parametrize("graph", connected_graphs(5))
def test_relations_between_the_variants(graph):
    def table(game, rounds):
        solution = games.solve(game, rounds=rounds)
        return [solution.probability(position) for position in product(graph, graph)]

    for rounds in (1, 2, 3):
        classic = table(games.classic(graph), rounds)
        assert all(map(float.__ge__, table(games.drunk(graph), rounds), classic))
        assert table(games.fast(graph, speed=1, radius=0), rounds) == classic
        deadly = games.fast_evasive(graph, survival=0, zone="touch")
        assert table(deadly, rounds) == table(games.fast(graph), rounds)
