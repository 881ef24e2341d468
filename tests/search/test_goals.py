"""When a pass of branch and bound settles for a higher goal."""

from math import inf

import pytest

from copwin.search._goals import Goals

VALUE = 0.5


def trying_a_proof(affordable):
    goals = Goals(root_bound=0.6, root_work=1e6)
    for depth, work in (0.1, 1e6), (0.2, 4e6):
        goals.goal, goals.spent = 0.6 - depth**2, work
        goals.end_pass()
    goals.begin_pass(VALUE, affordable)
    assert (goals.goal, goals.expected_work(VALUE)) == (-inf, pytest.approx(2e7, rel=0.01))
    return goals


@pytest.mark.parametrize(
    ("at_first", "left", "settles"),
    [(inf, inf, False), (1e9, 5e8, False), (1e9, 3e8, True), (4e7, 8e6, False), (4e7, 3e6, True)],
)
def test_a_proof_gives_way_in_time_for_a_bound_whoever_took_the_work(at_first, left, settles):
    goals = trying_a_proof(at_first)
    goals.note(1e6, VALUE, left)
    assert goals.goal == (pytest.approx(0.53) if settles else -inf)


def test_without_a_limit_a_proof_gives_way_once_it_takes_far_more_than_expected():
    goals = trying_a_proof(inf)
    goals.note(5e8, VALUE, inf)
    assert goals.goal == -inf
    goals.note(2e8, VALUE, inf)
    assert VALUE < goals.goal < goals.proved
