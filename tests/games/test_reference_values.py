"""Exact values of small games, for every variant. Floats must agree with the fractions."""

from collections import Counter
from fractions import Fraction as F
from math import inf

import networkx as nx
import pytest
from games.game_cases import C, K, P, connected_graphs, fractions, grid

from copwin import games

HALF = F(1, 2)


def check(compute, expected):
    assert compute(exact=True) == expected
    assert compute(exact=False) == pytest.approx(expected, abs=1e-12)


def check_time(game, expected, **options):
    check(lambda exact: games.solve(game, exact=exact, **options).capture_time, expected)


def test_census_up_to_order_seven():
    graphs, cop_win, longest = Counter(), Counter(), Counter()
    for graph in connected_graphs(7):
        time = games.solve(games.classic(graph)).capture_time
        assert (games.cop_number(graph) == 1) == (time < inf)
        graphs[len(graph)] += 1
        if time < inf:
            cop_win[len(graph)] += 1
            longest[len(graph)] = max(longest[len(graph)], time)
    assert list(graphs.values()) == [1, 1, 2, 6, 21, 112, 853]
    assert list(cop_win.values()) == [1, 1, 2, 5, 16, 68, 403]
    assert list(longest.values()) == [0, 1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(
    ("graph", "cops", "time"),
    [
        *[(P(5), 1, 2), (P(6), 1, 3), (K(4), 1, 1), (C(4), 1, inf), (grid(3, 3), 1, inf)],
        *[(C(4), 2, 1), (C(7), 2, 2), (grid(3, 3), 2, 2)],
        *[(nx.petersen_graph(), 2, inf), (nx.petersen_graph(), 3, 1)],
    ],
)
def test_classic_capture_time(graph, cops, time):
    check_time(games.classic(graph, cops=cops), time)


# V_1, V_2, V_3, the limit, the capture time, and then the time from a uniform start.
TABLE = [
    (lambda: games.drunk(P(5)), "1/2 1 1 1 3/2 1"),
    (lambda: games.drunk(C(5)), "1/3 7/9 25/27 1 2 6/5"),
    (lambda: games.drunk(C(6)), "0 4/9 20/27 1 3 3/2"),
    (lambda: games.drunk(grid(3, 3)), "1/3 7/9 25/27 1 21/10 62/45"),
    (lambda: games.evasive(K(3), capture_probability=1 / 3), "1/3 5/9 19/27 1 3"),
    (lambda: games.evasive(C(5), capture_probability="1/2"), "0 1/3 11/18 1 7/2"),
    (lambda: games.evasive(P(4)), "0 1/2 3/4 1 3"),
    (lambda: games.evasive(P(4), walk="adversarial"), "0 1/2 3/4 1 3"),
    (lambda: games.fast_evasive(K(3), survival=HALF), "1/2 3/4 7/8 1 2"),
    (lambda: games.fast_evasive(P(5)), "0 1/2 1/2 1 6"),
    (lambda: games.fast_evasive(P(5), zone="induced"), "1/2 1/2 3/4 1 3"),
    (lambda: games.fast_evasive(P(5), zone="touch"), "1/2 3/4 7/8 1 2"),
    (lambda: games.fast_evasive(C(5)), "0 0 0 0 inf"),
    (lambda: games.dynamic([C(5), P(5)], [[0, 1], [1, 0]]), "0 0 1 1 3"),
    (lambda: games.dynamic([C(5), P(5)], [[0.5, 0.5], [0.5, 0.5]]), "0 0 1/2 1 4"),
    (lambda: games.dynamic([C(4), K(4)], [[0.75, 0.25], [1, 0]]), "0 1/4 7/16 1 5"),
]


@pytest.mark.parametrize(("build", "row"), TABLE)
def test_values_and_times(build, row):
    game, expected = build(), fractions(row)
    check(lambda exact: games.capture_curve(game, 3, exact=exact)[1:], expected[:3])
    check(lambda exact: games.solve(game, rounds=3, exact=exact).value, expected[2])
    check(lambda exact: games.solve(game, exact=exact).value, expected[3])
    for start, time in zip(["adversarial", "uniform"], expected[4:], strict=False):
        check_time(game, time, start=start)


def check_state(game, state, rounds, expected):
    check(
        lambda exact: [games.solve(game, rounds=n, exact=exact).probability(state) for n in rounds],
        fractions(expected),
    )


def test_drunk_from_one_state_and_from_a_uniform_start():
    check_state(games.drunk(P(5)), (0, 4), [1, 2, 3, 4], "0 1/6 19/24 1")
    check(lambda exact: games.solve(games.drunk(P(5)), exact=exact).time((0, 4)), F(73, 24))
    check(
        lambda exact: games.capture_curve(games.drunk(C(5)), 2, exact=exact, start="uniform"),
        fractions("1/5 11/15 41/45"),
    )


def test_drunk_teams_and_their_cop_numbers():
    for cops, values in [(1, "0 1/9"), (2, "2/3 1"), (3, "1 1")]:
        curve = games.capture_curve(games.drunk(C(8), cops=cops), 2, exact=True)
        assert curve[1:] == fractions(values)
    numbers = [
        games.cop_number(C(8), game="drunk", probability=p, rounds=n)
        for p, n in [(HALF, 1), (1, 1), (1, 2)]
    ]
    assert numbers == [2, 3, 2]


@pytest.mark.parametrize(
    ("graph", "options", "time"),
    [
        *[(P(7), {}, 2), (C(5), {}, 1), (C(6), {}, inf), (grid(3, 3), {}, 1), (grid(3, 4), {}, 2)],
        (C(8), {"cops": 2}, 1),
        (grid(3, 3), {"cops": 2, "speed": 2, "radius": 0}, 2),
    ],
)
def test_fast_capture_time(graph, options, time):
    check_time(games.fast(graph, **options), time)


@pytest.mark.parametrize(
    ("zone", "values"), [("star", "0 1/2 1/2 1/2"), ("touch", "1/2 3/4 7/8 7/8")]
)
def test_fast_evasive_on_a_cycle_with_a_tail(zone, values):
    tadpole = C(6)
    nx.add_path(tadpole, [0, 6, 7])
    check_state(games.fast_evasive(tadpole, zone=zone), (0, 7), [1, 2, 3, None], values)


@pytest.mark.parametrize(
    ("graph", "options", "values"),
    [
        (C(5), {"cops": 2}, "4/5 4/5 4/5"),
        (C(8), {"cops": 2}, "3/8 1/2 5/8"),
        (C(9), {"cops": 2}, "2/9 4/9 4/9"),
        (grid(3, 3), {"cops": 2}, "7/54 23/54 1"),
        (grid(3, 3), {"cops": 2, "weighting": "path"}, "25/162 695/1458 1"),
        (grid(3, 3), {}, "0 0 0"),
    ],
)
def test_zombies(graph, options, values):
    game = games.zombies(graph, **options)
    check(
        lambda exact: [games.solve(game, rounds=n, exact=exact).value for n in (2, 3, None)],
        fractions(values),
    )


def test_zombie_number_asks_for_one_half():
    assert [games.cop_number(C(n), game="zombies") for n in (8, 9)] == [2, 3]


@pytest.mark.parametrize(
    ("graph", "pursuer_stays", "evader_stays", "time"),
    [
        *[(C(4), True, False, 2), (C(5), True, False, inf), (P(5), True, False, 1)],
        *[(C(4), False, False, inf), (P(4), False, True, 2)],
    ],
)
def test_bonato_macgillivray(graph, pursuer_stays, evader_stays, time):
    game = games.bonato_macgillivray(
        dict.fromkeys(graph, graph),
        pursuer_moves=lambda p, _: [*graph[p]] + [p] * pursuer_stays,
        evader_moves=lambda _, q: [*graph[q]] + [q] * evader_stays,
        final=lambda p, q: p == q,
    )
    check_time(game, time)


@pytest.mark.parametrize(
    ("graph", "robber", "rounds", "pair"),
    [(P(5), 4, 3, "19/24 17/6"), (C(6), 3, 2, "4/9 5/3"), (C(6), 3, 3, "20/27 22/9")],
)
def test_action_costs(graph, robber, rounds, pair):
    def priced(exact):
        table = games.action_costs(
            games.drunk(graph), lambda now, then: then.cops != now.cops, rounds=rounds, exact=exact
        )
        return list(table[(0,), robber])

    check(priced, fractions(pair))


def test_robber_breaks_ties_towards_the_higher_cost():
    game = games.Game(
        start="s",
        captured={"F"},
        cop_actions={"s": ["s"], "cheap": ["F"], "dear": ["F"]},
        robber_actions=lambda _: ["cheap", "dear"],
    )
    prices = {"s": 0, "cheap": 1, "dear": 5}
    assert games.action_costs(game, lambda state, _: prices[state], rounds=2)["s"] == (1, 5)


def test_ruin_chain_as_rows_and_as_a_matrix():
    rows = {0: {0: 1}} | {i: {i + 1: 1 / 3, i - 1: 1 - 1 / 3} for i in (1, 2, 3)} | {4: {4: 1}}
    matrix = [[row.get(j, 0) for j in range(5)] for row in rows.values()]
    for transitions in (rows, matrix):
        chain = games.markov_chain(transitions, start=2, targets={4})
        check_state(chain, 2, [2, 4, None], "1/9 13/81 1/5")


def test_betting_process():
    def bets(i):
        return [{i + stake: 0.4, i - stake: 0.6} for stake in range(1, min(i, 5 - i) + 1)] or [0]

    process = games.decision_process(bets, start=1, targets={5})
    check_state(process, 1, [3, 4, None], "8/125 64/625 64/589")


@pytest.mark.parametrize(
    ("graph", "cost"), [(P(5), "5/2"), (C(6), "3/2"), (nx.star_graph(3), "4/3"), (K(4), "4/3")]
)
def test_cost_of_randomness(graph, cost):
    check(lambda exact: games.cost_of_randomness(graph, exact=exact), F(cost))


def test_ratio_for_two_team_sizes():
    check(lambda exact: games.team_size_ratio(C(6), 2, 1, exact=exact), F(4, 9))
