"""Branch and bound with counted cuts, and the MILP, on every mix of keys against enumeration."""

from functools import reduce
from itertools import pairwise

import numpy as np
import pytest
from general_oracle import mixes, value_of
from numba import njit
from search_oracle import roomy_problem, thesis_problem

from copwin import InputError, Problem, score, solve
from copwin.problem import plan_states
from copwin.search._branch import _root
from copwin.search._branch._layout import layout_of, spread_mass
from copwin.search._cuts._counted import counted_cut, discount_arcs
from copwin.search._cuts._lines import LEVELS, lines_for
from copwin.search._cuts._scope import Point, focus, new_scope
from copwin.search._kernels._rows import entries_of
from copwin.search._meter import Limits, Meter
from copwin.search._network import unroll

BASE = {"start": 0, "prior": {10: 1}, "pod": 0.6, "motion": {"stay": 0.6}, "horizon": 6}
PAIR = [{"start": 0, "radius": 1}, {"start": 15, "end": 15, "travel": [[11, 15, 1]]}]
KNOWN = [
    ({}, 0.372065237),
    ({"end": 0}, 0.093476224),
    ({"wait": False, "motion": {"stay": 1}}, 0.84),
    ({"radius": 1}, 0.849932687),
    ({"sees": [[5, 10, 0.5], [5, 5, 0]]}, 0.474237276),
    ({"travel": [[0, 1, 1], [0, 4, 2]]}, 0.282683719),
    ({"visibility": [1, 1, 1, 0.2, 0.5, 1]}, 0.250474758),
    ({"reward": [6, 5, 4, 3, 2, 1]}, 1.011966042),
    ({"motion": {"drift": [[0, 0, 0.7], [0, -1, 0.3]]}}, 0.67660656),
    ({"motion": {"steps": [{"stay": 1}, {"stay": 0.2}], "cycle": True}}, 0.39008),
    ({"done": [[1, 2, 3]]}, 0.205366613),
    (
        {"start": None, "searchers": [{"start": 0}, {"start": 15, "pod": 0.3}], "horizon": 4},
        0.458117333,
    ),
    ({"start": None, "searchers": [{"start": 0}] * 2, "horizon": 5}, 0.493675520),
    (
        {"start": None, "searchers": PAIR, "horizon": 5, "visibility": [1, 0.5, 1, 1, 0.5]}
        | {"reward": [1, 1, 0.9, 0.8, 0.7]},
        0.723646236,
    ),
]


def team_on_a_grid(seed):
    """Too large to enumerate, and deep enough for dominance and dropped nodes to matter."""
    random = np.random.default_rng(seed)
    starts = random.choice([0, 2, 6], 2).tolist()
    return Problem(
        "grid:3x4",
        searchers=[{"start": start, "pod": random.choice([0.5, 0.5, 1])} for start in starts],
        prior=random.integers(0, 2, 12) + np.eye(12)[11],
        motion={"stay": float(random.choice([0.3, 0.8, 1]))},
        horizon=4,
        wait=bool(seed % 3),
    )


@pytest.mark.parametrize("method", [None, "branch", "milp"])
@pytest.mark.parametrize(("keys", "optimum"), KNOWN)
def test_known_optima(keys, optimum, method):
    result = solve(Problem("grid:4x4", **BASE | keys), method=method)
    assert (result.status, result.value) == ("optimal", pytest.approx(optimum, abs=1e-8))


@pytest.mark.parametrize(("method", "seeds"), [("branch", 3000), (None, 500), ("milp", 200)])
def test_a_whole_solve_proves_the_enumerated_optimum(method, seeds):
    for seed, keys, problem, paths, values in mixes(seeds):
        result, unit = solve(problem, method=method), keys.get("reward", [1])[0]
        assert (result.status, result.stopped_by) == ("optimal", None), seed
        assert result.value == pytest.approx(values.max(), abs=1e-7 * unit), seed
        assert values.max() - 1e-12 <= result.upper_bound <= result.value + 1e-6 * unit, seed
        assert all(path in own for path, own in zip(result.paths, paths, strict=True)), seed
        assert result.value == pytest.approx(value_of(keys, result.paths), abs=1e-12)


@njit
def cut_at_the_root(network, layout, lines, scope, point):
    focus(layout, scope, point)
    spread_mass(network, layout, scope, point.step, network.mass)
    constant = counted_cut(layout, lines, scope, point)
    discount_arcs(layout, lines, scope, point)
    return constant


def plain_cut(network, lines, meetings):
    """The constant and each cell's worth, with a matrix for each rise of the count."""
    cells, incoming = len(network.mass), network.incoming
    flow = np.zeros((cells, cells))
    flow[incoming.index, np.repeat(np.arange(cells), np.diff(incoming.start))] = incoming.weight
    rises = np.zeros((cells, LEVELS + 1, LEVELS + 1))
    for cell, level in np.ndindex(cells, LEVELS + 1):
        whole, part = divmod(min(meetings[cell] * lines.resolution, LEVELS - 0.5), 1)
        rises[cell, level, min(LEVELS, level + int(whole))] += 1 - part
        rises[cell, level, min(LEVELS, level + int(whole) + 1)] += part
    mass, slope, leak = (
        np.zeros((2, cells, LEVELS + 1))[0],
        np.zeros((cells, LEVELS + 1)),
        1 - flow.sum(axis=1),
    )
    for cell in range(cells):
        arriving = flow[:, cell] @ mass
        arriving[0] += network.mass[cell] * (cell < network.first_cell[1])
        mass[cell] = arriving @ rises[cell]
    for cell in reversed(range(cells)):
        later = flow[cell] @ np.einsum("cij,cj->ci", rises, slope)
        slope[cell] = later + leak[cell] * lines.slope[: LEVELS + 1]
    return leak @ mass @ lines.constant[: LEVELS + 1], (mass * slope).sum(axis=1)


def test_a_cut_is_its_formula_and_bounds_every_plan_for_any_x():
    discounted = [0, 0]  # alone, and in a team
    for seed, keys, problem, paths, values in mixes(1200):
        random, network = np.random.default_rng(seed), unroll(Meter(problem, Limits()))
        if not len(network.looks.index):
            continue
        seen = np.isin(np.arange(len(network.mass)), network.looks.index)
        meetings = (random.choice([0, 0.1, 0.5, 1, 2.3, 40], len(seen)) * seen).astype(np.float32)
        lines = lines_for(float(network.looks.weight.max()), float(random.choice([0.7, 1, 4, 9.5])))
        layout, alive = layout_of(network), network.states >= 0
        scope, point = new_scope(layout), Point(0, network.origins, 0.0, alive, meetings)
        constant = cut_at_the_root(network, layout, lines, scope, point)
        if seed < 300:
            expected, worth = plain_cut(network, lines, meetings)
            assert constant == pytest.approx(expected, abs=layout.rounding / 10), seed
            assert scope.worth[seen] == pytest.approx(worth[seen], abs=layout.rounding / 10), seed
        looks, unit = network.looks, keys.get("reward", [1])[0]
        owners = np.repeat(np.arange(len(alive)), np.diff(looks.start))
        gains = np.bincount(owners, looks.weight * scope.worth[looks.index], len(alive))
        steps = np.repeat(np.arange(problem.horizon), np.diff(network.first_node))
        names = zip(network.owners, steps, network.states, strict=True)
        node_of = {name: node for node, name in enumerate(names)}
        arcs = zip(*entries_of(network.arcs), strict=True)
        discount_of = dict(zip(arcs, scope.discount, strict=True))
        picks = [random.integers(len(own), size=4) for own in paths]
        lengths = np.zeros((len(paths), 4))
        for trial, choice in enumerate(zip(*picks, strict=True)):
            plan = plan_states(
                problem, [own[pick] for own, pick in zip(paths, choice, strict=True)]
            )
            for searcher, (group, states) in enumerate(zip(network.groups, plan, strict=True)):
                nodes = [node_of[group, step, state] for step, state in enumerate(states)]
                discount = sum(map(discount_of.get, pairwise(nodes)))
                lengths[searcher, trial] = gains[nodes].sum() - discount
                discounted[len(paths) > 1] += discount > 0.01
        bounds = unit * (constant + reduce(np.add.outer, lengths) + layout.rounding)
        assert (bounds >= values[np.ix_(*picks)]).all(), seed
    assert min(discounted) > 25


def test_the_search_alone_finds_the_optimum_from_a_random_plan(monkeypatch):
    monkeypatch.setattr(_root, "_ROUNDS_PER_SEARCH", 0.01)
    monkeypatch.setattr(_root, "_TRIAL_ROUNDS", 1)
    for seed, _, problem, _, values in mixes(1000):
        first = solve(problem, method="random", seed=seed)
        result = solve(problem, method="branch", initial=first)
        assert result.value == pytest.approx(values.max(), abs=1e-7), seed


def test_it_agrees_with_the_sweep_and_with_the_milp_on_larger_problems():
    for problem in map(roomy_problem, range(40)):
        optimum = solve(problem, method="sweep").value
        assert solve(problem, method="branch").value == pytest.approx(optimum, abs=1e-8)
    for problem in map(team_on_a_grid, range(4)):
        optimum = solve(problem, method="milp").value
        assert solve(problem, method="branch").value == pytest.approx(optimum, abs=1e-6)


@pytest.mark.parametrize(
    ("limit", "amounts", "reason"),
    [
        ("work_limit", np.geomspace(1, 2e7, 12), "work"),
        ("node_limit", range(1, 40, 4), "nodes"),
        ("memory_limit", np.geomspace(1e-6, 3e-4, 12), "memory"),
        ("gap", [0.5, 0.1, 0.01], "gap"),
    ],
)
def test_a_stop_at_any_point_brackets_the_optimum(limit, amounts, reason):
    stopped = 0
    for problem in [*map(roomy_problem, range(4)), *map(team_on_a_grid, range(6))]:
        optimum = solve(problem, method="branch").value
        for amount in amounts:
            result = solve(problem, method="branch", **{limit: amount})
            assert result.value - 1e-8 <= optimum <= result.upper_bound
            assert score(problem, result) == pytest.approx(result.value, abs=1e-14)
            assert result.status == "limit" or result.value == pytest.approx(optimum, abs=1e-8)
            assert limit != "gap" or result.gap <= amount
            stopped += result.stopped_by == reason
    assert stopped > 5


@pytest.mark.parametrize("method", [None, "sweep", "dfs", "branch", "milp", "greedy"])
def test_no_method_returns_less_than_its_initial_plan(method):
    problem = roomy_problem(1)
    best = solve(problem)
    result = solve(problem, method=method, initial={"path": best.path}, time_limit=1e-9)
    assert result.value == pytest.approx(best.value, abs=1e-14)
    with pytest.raises(InputError, match="initial: the plan has 0 steps"):
        solve(problem, method=method, initial=[])


@pytest.mark.parametrize("method", ["branch", "milp"])
def test_tiny_masses_give_the_true_optimum(method):
    prior = {0: 1, 9: 1e-11, 13: 3e-11, 15: 2e-11}
    keys = {"start": 14, "prior": prior, "pod": 0.5, "motion": {"stay": 1}, "horizon": 3}
    problem = Problem("path:16", **keys)
    assert solve(problem, method=method).value == pytest.approx(
        solve(problem).value, rel=1e-6, abs=0
    )


def test_the_milp_refuses_a_limit_that_it_cannot_count():
    with pytest.raises(InputError, match="milp counts no work"):
        solve(roomy_problem(0), method="milp", work_limit=1e6)


def test_rounding_does_not_make_the_program_infeasible():
    problem = thesis_problem("grid:11x11", 0.3, 0.9, 13)
    result = solve(problem, method="milp", gap=0.1)
    assert result.value <= 0.3425505 <= result.upper_bound + 1e-6
