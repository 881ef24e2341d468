"""Which plan gets a longer heat."""

import numpy as np
import pytest

from copwin import Problem
from copwin.search._improve._grounds import ground_of
from copwin.search._improve._shortlist import Entrant, Shortlist
from copwin.search._improve._team import Team
from copwin.search._improve._walk import Walked

KEYS = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}}


def test_hashed_grounds_have_about_the_cosines_of_the_full_ones():
    problem = Problem("king:40x40", searchers=[{"start": 820}] * 4, horizon=90, **KEYS)
    team, random = Team(problem.core), np.random.default_rng(0)
    moves, hashed, full = team.move_matrix.toarray(), [], []
    plan = team.past.copy()
    for number in range(16):
        for who in range(4) if number == 0 else [number % 4]:
            for step in range(90):
                plan[who, step + 1] = random.choice(np.flatnonzero(moves[plan[who, step]]))
        passed = np.sqrt(moves[plan[:, 1:]].reshape(4, 3, 30, -1).sum(axis=(0, 2))).ravel()
        full.append(passed / np.linalg.norm(passed))
        hashed.append(ground_of(team, plan))
    cosines = np.inner(full, full)
    assert np.inner(hashed, hashed) == pytest.approx(cosines, abs=0.1)
    assert cosines.min() < 0.6 < cosines[0, 1]


def order_of(*entries):
    """An entry is a name that begins with its direction, a value, and whether it is legal."""
    team = Team(Problem("path:21", start=10, horizon=9, **KEYS).core)
    shortlist, order, added = Shortlist(team), [], []
    for entry in entries:
        if entry == "pop":
            order.append(shortlist.pop())
        else:
            name, value, is_legal = entry
            path = 10 + (1 if name[0] == "e" else -1) * np.arange(1, 10)
            shortlist.add(entrant := Entrant(Walked(value, team.rows_of(path[None]), is_legal)))
            added.append((name, entrant))
    order += [shortlist.pop() for _ in range(len(shortlist))]
    return [name for popped in order for name, entrant in added if entrant is popped]


def test_a_plan_on_new_ground_passes_slightly_better_ones_on_old_ground():
    east, again = ("east", 1, True), ("east again", 0.999, True)
    west, poor = ("west", 0.995, True), ("west", 0.9, True)
    assert order_of(east, again, west) == ["east", "west", "east again"]
    assert order_of(east, "pop", again, west) == ["east", "west", "east again"]
    assert order_of(east, again, poor) == ["east", "east again", "west"]
    assert order_of(east, again, ("west", 2, False)) == ["east", "east again", "west"]


def test_only_the_best_plans_wait():
    order = order_of(*[(f"east {number}", number, True) for number in range(100)])
    assert order == [f"east {number}" for number in range(99, 39, -1)]
