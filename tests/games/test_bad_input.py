"""Every refusal names the state or the cause."""

from fractions import Fraction as F

import networkx as nx
import pytest
from games.game_cases import C, K, P

from copwin import InputError, games, load_graph

APART = nx.Graph([("a", "b"), ("c", "d")])


def defined(actions, **changes):
    return games.Game(**{"start": "s", "captured": {"F"}, "cop_actions": {"s": actions}} | changes)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: defined([{"F": 0.5, "s": 0.4}]), r"action 0 at state 's'.* sum to 0\.9,"),
        (lambda: defined([{"F": 1, "s": F(1, 10**12)}]), "state 's'.* not 1"),
        (lambda: defined(["F", {"F": 1.5, "s": -0.5}]), "action 1 at state 's'.* between 0 and 1"),
        (lambda: defined([{"F": float("nan")}]), "state 's'.* must be a number"),
        (lambda: defined([{}]), "state 's'.* sum to 0"),
        (lambda: defined([]), "state 's' is not captured and has no cop action"),
        (lambda: defined(["x"]), "state 'x' is not captured and has no cop action"),
        (lambda: defined(["F"], robber_actions={}), "state 's' .* no robber action"),
        (lambda: defined({"F": 1}), "at state 's' must be a list"),
        (lambda: defined([[1, 2]]), r"state \[1, 2\] is not hashable"),
        (lambda: defined(["F"], captured="F"), "captured must be a set"),
        (lambda: defined(["F"], start=None), "give either start"),
        (lambda: defined(["F"], start=None, starts=[(0, 1)]), "a list of states for each"),
        (lambda: defined(["F"], start=None, starts=[["s"], []]), "placement 1"),
        (lambda: games.solve(defined(["F"])).probability("t"), "'t' cannot be reached"),
        (lambda: games.solve(defined(["F"])).cop_strategy("F"), "captured"),
        (lambda: games.solve(defined(["F"]), rounds=2).cop_strategy("s", 3), "game of 2 rounds"),
        (lambda: games.solve(defined(["F"]), rounds=-1), "rounds must be"),
        (lambda: games.solve(defined(["F"]), start="random"), "adversarial, uniform"),
        (lambda: games.induced_chain(defined(["F"]), str, str), "'s' is not an action of the cops"),
        (lambda: games.solve(games.classic(P(3))).time((0, 7)), r"\(0, 7\) is not a state"),
        (lambda: games.classic(nx.Graph()), "no vertices"),
        (lambda: games.classic("petersen"), "load_graph"),
        (lambda: games.classic(nx.DiGraph([(0, 1)])), "from 0 to 1 is one-way"),
        (lambda: games.classic(P(3), cops=0), "cops must be"),
        (lambda: games.classic(P(3), cops=10**9), "at most 64"),
        (lambda: games.drunk(P(3), walk="adversarial"), "lazy, simple"),
        (lambda: games.drunk(P(2), walk=[[1, 0], [0.5, 0.4]]), "row 1 of walk"),
        (lambda: games.evasive(P(3), capture_probability={0: 1, 1: 1}), "at vertex 2"),
        (lambda: games.evasive(P(3), cops=2), "one cop"),
        (lambda: games.fast(P(3), speed=1.5), "speed must be a whole number"),
        (lambda: games.fast_evasive(P(3), survival="1/0"), "survival must be a number"),
        (lambda: games.dynamic([P(3), P(4)], [[0, 1], [1, 0]]), "vertex 3 is in only one"),
        (lambda: games.dynamic([P(3), C(3)], [[1]]), "2 x 2"),
        (lambda: games.dynamic([P(3), C(3)], [[1, 1], [1, 0]]), "row 0 of switching"),
        (lambda: games.build_variant("classic", P(3), walk="lazy"), "no option walk"),
        (lambda: games.cop_number(APART), "no path joins 'a' and 'c'"),
        (lambda: games.cop_number(P(3), probability=2), "between 0 and 1"),
        (lambda: games.cop_number(C(5), game="fast-evasive"), "1 cop cannot capture"),
        (lambda: games.cop_number(C(5), max_cops=1), "allow more cops"),
        (lambda: games.cost_of_randomness(K(1)), "undefined on one vertex"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


@pytest.mark.parametrize("name", games.VARIANTS)
def test_variants_need_a_connected_graph(name):
    with pytest.raises(InputError, match="not connected"):
        games.build_variant(name, APART)


def test_members_of_a_dynamic_family_need_not_be_connected():
    halves = [nx.empty_graph(3), nx.empty_graph(3)]
    halves[0].add_edge(0, 1)
    halves[1].add_edge(1, 2)
    assert games.solve(games.dynamic(halves, [[0, 1], [1, 0]])).capture_time == 2


@pytest.mark.parametrize("name", games.VARIANTS)
def test_a_huge_game_is_refused_with_its_size(name):
    with pytest.raises(InputError, match=r"100,000,00\d states .* needs about [\d,.]+ GB"):
        games.build_variant(name, P(10_000))


def test_other_sizes_past_a_limit():
    with pytest.raises(InputError, match=r"e\+\d+ GB"):
        games.drunk(load_graph("king:30x30"), cops=60)
    with pytest.raises(InputError, match=r"at least 2.* GB"):
        games.cop_number(C(10_000))
    with pytest.raises(InputError, match="states so far"):
        games.Game(start=0, captured=set(), cop_actions=lambda n: [n + 1], memory_limit=0.001)
    with pytest.raises(InputError, match="exact fractions are for"):
        games.solve(games.drunk(load_graph("king:20x20")), exact=True)


def test_rows_of_floats_may_miss_one_by_rounding():
    game = defined(
        [{"F": 0.1 + 0.2, "s": 1 - 0.1 - 0.2}, {"F": 0.1234567891234, "s": 0.8765432109}]
    )
    assert game.actions("s")[0] == {"F": F(3, 10), "s": F(7, 10)}
    assert sum(game.actions("s")[1].values()) == 1
