"""Numbers that a float cannot hold are used as written, or refused."""

import json
from decimal import Decimal
from fractions import Fraction as F
from math import inf

import pytest
from games.game_cases import C, P

from copwin import InputError, games
from copwin.cli import main

TINY = F(1, 10**400)


def test_the_command_keeps_a_tiny_probability(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["game", "evasive", "path:3", "--capture-probability", "1e-400", "--exact", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert (printed["value"], printed["capture_time"]) == ("1", str(10**400))


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("1e-400", TINY),
        (Decimal("1e-400"), TINY),
        ("1.2345e-322", F(12345, 10**326)),
        ("0.99999999999999999999", 1 - F(1, 10**20)),
        ("0.30", F(3, 10)),
        (str(1 / 3), F(1, 3)),
    ],
)
def test_text_counts_as_written(given, meant):
    game = games.evasive(P(1), capture_probability=given)
    assert games.solve(game, rounds=1, exact=True).value == meant


def test_a_demand_near_0_or_1_is_not_rounded():
    assert games.cop_number(C(5), probability="1e-400") == 2
    halving = games.evasive(P(1))
    assert games.is_winning(halving, probability="0.99999999999999999999", rounds=67)
    assert not games.is_winning(halving, probability="0.99999999999999999999", rounds=66)


def test_a_huge_time_stands_beside_an_endless_one():
    actions = {"slow": [{"held": TINY, "slow": 1 - TINY}], "safe": ["safe"]}
    game = games.Game(starts=[["slow", "safe"], ["slow"]], captured={"held"}, cop_actions=actions)
    solution = games.solve(game, exact=True, start="uniform")
    assert (solution.capture_time, solution.time("safe")) == (10**400, inf)


@pytest.mark.parametrize("order", [3, 40])  # The small game is solved in fractions anyway.
@pytest.mark.parametrize("probability", ["1e-400", 1e-320])
def test_a_time_beyond_floats_is_refused(order, probability):
    solution = games.solve(games.evasive(P(order), capture_probability=probability))
    assert solution.value == 1
    with pytest.raises(InputError, match="exact fractions"):
        _ = solution.capture_time


def test_a_cost_beyond_floats_is_refused():
    with pytest.raises(InputError, match="exact fractions"):
        games.action_costs(games.classic(P(2)), lambda *_: 10**400, rounds=1)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("1e-999999999", "at most 1,000 decimal places"),
        ("1e999999999", "must be a number"),
        ("-1e-400", "between 0 and 1"),
        ("1.00000000000000000001", "between 0 and 1"),
    ],
)
def test_a_number_out_of_range_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        games.fast_evasive(P(2), survival=given)
