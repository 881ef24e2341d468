"""The checker's network and bounds, against enumeration straight from a problem's keys."""

from functools import cache
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from general_oracle import mixes, variant_mixes
from proof_harness import plain_checker
from search_oracle import all_gains, awkward_problem

from copwin.problem import plan_states
from copwin.search._cuts._lines import lines_by_level
from copwin.search._foreign import problem_json

CHECKER = plain_checker()
RULES = CHECKER.rules
TABLES = [*map(lines_by_level, [0.4, 1, 3, 8]), np.arange(40)[:, None] // 8, [[0], [3], [0], [1]]]


def root_of(net):
    live = np.arange(net.horizon * net.width, dtype=np.int32)
    return SimpleNamespace(
        step=0, places=np.sort(net.origins), value=0.0, mass=net.prior, live=live
    )


def length_of(net, lengths, plan):
    paths = plan + net.firsts[:, None] + net.width * np.arange(net.horizon)
    arcs = (pair for path in paths for pair in pairwise([*path, net.horizon * net.width]))
    return sum(lengths[RULES.arc_to(net, *pair)] for pair in arcs)


@cache
def cases():
    """Each problem's network, with its best plan and some others, and their values."""
    found = []
    for seed, _, problem, paths, values in [*mixes(130), *variant_mixes(130)]:
        legal = np.argwhere(values > -np.inf)
        if len(legal):
            picks = [
                np.unravel_index(values.argmax(), values.shape),
                *legal[:: 1 + len(legal) // 3],
            ]
            plans = [[own[at] for own, at in zip(paths, pick, strict=True)] for pick in picks]
            states = [plan_states(problem, plan, problem.core) for plan in plans]
            worth = [values[tuple(pick)] for pick in picks]
            net = CHECKER.unroll(problem_json(problem))
            found.append((seed, net, list(zip(states, worth, strict=True))))
    return found


def test_the_export_gives_a_plan_its_enumerated_value():
    for seed, net, plans in cases():
        for plan, value in plans:
            assert CHECKER._plan_value(net, plan) == pytest.approx(value, abs=1e-12), seed


def test_the_findable_mass_the_plain_bound_and_any_cut_bound_every_plan():
    tight = 0
    for seed, net, plans in cases():
        random, root, cells = np.random.default_rng(seed), root_of(net), net.horizon * net.size
        patch = (random.random(cells) < 0.3).astype(np.uint8)
        live, findable, listed, upstream = RULES._focus(net, -1.0, root, root.live, patch)
        assert findable @ net.prior >= plans[0][1] - 1e-12, seed
        spread = RULES._unsearched(net, 0, net.prior, upstream)
        cuts = [(0.0, RULES._plain_lengths(net, live, spread))]
        for inside in upstream, np.flatnonzero(listed):
            most = random.choice([8, 60, 256])
            rises = (random.integers(0, most, cells) * (random.random(cells) < 0.5)).astype(
                np.uint8
            )
            line = CHECKER._lines(net.top_chance, TABLES[random.integers(len(TABLES))])
            cuts.append(RULES._counted(net, live, spread, inside, rises, line, 10**9))
        for plan, value in plans:
            bounds = [constant + length_of(net, lengths, plan) for constant, lengths in cuts]
            assert min(bounds) >= value - 1e-12, seed
            tight += value > 0.01 and min(bounds[1:]) < 1.02 * value
    assert tight > 50


def test_the_signed_bound_holds_for_a_mass_of_either_sign():
    for seed in range(100):
        problem = awkward_problem(seed, most_searches=5)
        net = CHECKER.unroll(problem_json(problem))
        mass, root = np.random.default_rng(seed).normal(size=net.size), root_of(net)
        spread = RULES._unsearched(net, 0, mass, np.arange(net.horizon * net.size))
        longest = RULES._longest(net, root.live, RULES._plain_lengths(net, root.live, spread))
        paths, gains = all_gains(problem, mass, problem.neighbours(problem.starts[0]), net.horizon)
        assert (longest[paths[:, 0]] >= gains - 1e-12).all(), seed
