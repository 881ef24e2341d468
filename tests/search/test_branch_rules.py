"""Each of the rules that branch and bound takes up in a long search, forced on small problems."""

from functools import cache, reduce
from math import inf

import networkx as nx
import numpy as np
import pytest
from general_oracle import mixes, variant_mixes
from numba import njit

from copwin import Problem, solve, verify_proof
from copwin.problem import plan_states
from copwin.search import _branch, _goals
from copwin.search._branch import Branching, _root, _workers
from copwin.search._branch._layout import layout_of, spread_mass
from copwin.search._branch._symmetry import find_relabellings
from copwin.search._branch._trail import new_trail
from copwin.search._budget import Budget
from copwin.search._cuts._cyclic import cyclic_cut, cyclic_rounding, new_cycle
from copwin.search._cuts._scope import Point, focus, new_scope
from copwin.search._improve import Improver
from copwin.search._kernels._lanes import LANES
from copwin.search._kernels._rows import entries_of
from copwin.search._meter import Limits, Meter
from copwin.search._network import unroll

RULES = {
    "passes": [],
    "cyclic cuts": [(_root.Root, "try_cyclic_cuts", lambda root, _: use_cyclic_cuts(root))],
    "cuts in mid-step": [(_branch, "_MANY_WAYS", 0.0)],
    "raised goals": [(_goals, "_OVERRUN", 0), (_goals, "_PROOF_OVERRUN", 2)],
}


def use_cyclic_cuts(root):
    root._workers.choose_cuts(cyclic=True)


@pytest.fixture
def hurried(monkeypatch):
    """The root gets one round, the passes begin at once, and threads share after every move."""
    monkeypatch.setattr(_root, "_ROUNDS_PER_SEARCH", 0.01)
    monkeypatch.setattr(_root, "_TRIAL_ROUNDS", 1)
    monkeypatch.setattr(_root, "_COARSE", 0)
    monkeypatch.setattr(_branch, "_DIVE_WORK", 0)
    monkeypatch.setattr(_workers, "_SHORTEST_TURN", 1000)
    monkeypatch.setattr(_workers, "_MOST_MEMO_BYTES", 1e6)
    return monkeypatch


def symmetric_team(seed):
    """On a ring or a star. It is often symmetric, and sometimes all but so."""
    random = np.random.default_rng(seed)
    team = [{"start": int(start)} for start in random.choice([0, 0, 0, 2], random.integers(2, 4))]
    team[0] |= [{}, {}, {"pod": 0.9}, {"end": 2}, {"end": 1}][random.integers(5)]
    return Problem(
        nx.cycle_graph(4) if seed % 2 else nx.star_graph(3),
        searchers=team,
        prior=[[1, 1, 1, 1], [0, 2, 1, 2], [0, 1, 1, 1], [1, 2, 1, 2.01]][random.integers(4)],
        pod=float(random.choice([0.3, 0.6])),
        motion={"stay": float(random.choice([0.5, 0.9]))},
        horizon=9 - 2 * len(team),
    )


def best_of_all_plans(core):
    """For a target that never leaves the map. Each row is a partial plan."""
    places, mass = np.array([[each.starts[0] for each in core.searchers]]), core.prior[None]
    for _ in range(core.horizon):
        for turn, searcher in enumerate(core.searchers):
            rows, heads = searcher.kind.moves.toarray()[places[:, turn]].nonzero()
            places, mass = places[rows], mass[rows] * (1 - searcher.kind.looks.toarray()[heads])
            places[:, turn] = heads
        mass = mass @ core.motions[0].toarray()
    ends = [each.kind.ends[own] for each, own in zip(core.searchers, places.T, strict=True)]
    return 1 - mass[np.all(ends, axis=0)].sum(axis=1).min()


@cache
def cases():
    """Teams, with their enumerated optima."""
    mixed = [
        (problem, values.max())
        for _, _, problem, paths, values in [*mixes(200), *variant_mixes(100)]
        if len(paths) > 1 and values.max() > 0
    ]
    return mixed + [(each, best_of_all_plans(each.core)) for each in map(symmetric_team, range(30))]


def grid_team(size, horizon, side=5):
    keys = {"prior": {side * side // 2: 1}, "motion": {"stay": 0.6}, "horizon": horizon}
    team, pod = [{"start": 0}] * size, 1 - 0.4 ** (3 / size)
    return Problem(f"grid:{side}x{side}", searchers=team, pod=pod, **keys)


@pytest.mark.parametrize(("rule", "threads"), [*((rule, 1) for rule in RULES), ("passes", 3)])
def test_each_rule_proves_the_enumerated_optimum(rule, threads, hurried):
    for change in RULES[rule]:
        hurried.setattr(*change)
    searched = 0
    for number, (problem, optimum) in enumerate(cases()):
        result, unit = solve(problem, method="branch", threads=threads), problem.core.reward[0]
        assert result.status == "optimal", number
        assert result.value == pytest.approx(optimum, abs=1e-7 * unit), number
        searched += result.nodes > 3
    assert searched > 20


def test_the_rules_together_agree_with_a_plain_search_on_larger_teams(monkeypatch, request):
    problems = [grid_team(3, 6), grid_team(5, 5), grid_team(7, 4, side=3)]
    with monkeypatch.context() as plain:
        plain.setattr(_branch, "_DIVE_WORK", inf)
        plain.setattr(_branch, "_MANY_WAYS", inf)
        optima = [solve(problem, method="branch").value for problem in problems]
    request.getfixturevalue("hurried").setattr(*RULES["cyclic cuts"][0])
    for problem, optimum in zip(problems, optima, strict=True):
        for threads in 1, 2:
            result = solve(problem, method="branch", threads=threads)
            assert (result.status, result.value) == ("optimal", pytest.approx(optimum, abs=1e-8))


@njit
def cyclic_cut_at_the_root(network, layout, cycle, scope, point):
    focus(layout, scope, point)
    spread_mass(network, layout, scope, point.step, network.mass)
    return cyclic_cut(layout, cycle, scope, point)


def plain_cyclic_cut(network, chance, meetings):
    """The constant and each cell's worth, with a level for every count that can be reached."""
    cells, (heads, tails) = len(network.mass), entries_of(network.incoming)
    flow = np.zeros((cells, cells))
    flow[tails, heads] = network.incoming.weight
    levels = LANES * (len(network.origins) + 1) * len(network.first_cell)
    line = np.arange(levels) // LANES
    slope, leak = (1 - chance) ** line, 1 - flow.sum(axis=1)

    def risen(values, cell, way):
        whole, part = divmod(LANES * float(meetings[cell]), 1)
        near, far = (np.roll(values, way * (int(whole) + more)) for more in (0, 1))
        return (1 - part) * near + part * far

    mass, expected, before = np.zeros((3, cells, levels))
    for cell in range(cells):
        arriving = flow[:, cell] @ mass
        arriving[0] += network.mass[cell] * (cell < network.first_cell[1])
        mass[cell] = risen(arriving, cell, 1)
    for cell in reversed(range(cells)):
        expected[cell] = flow[cell] @ before + leak[cell] * slope
        before[cell] = risen(expected[cell], cell, -1)
    return leak @ mass @ (1 - slope * (1 + chance * line)), (mass * expected).sum(axis=1)


def test_a_cyclic_cut_is_its_formula_and_bounds_every_plan_for_any_x():
    for seed, keys, problem, paths, values in mixes(200):
        random, network = np.random.default_rng(seed), unroll(Meter(problem, Limits()))
        looks, chance = network.looks, float(network.looks.weight.max(initial=0))
        if not chance:
            continue
        seen = np.isin(np.arange(len(network.mass)), looks.index)
        meetings = random.choice([0, 0.1, 0.5, 0.95, 1, 1.3, 2.99, 3], len(seen)) * seen
        meetings = meetings.clip(max=len(paths)).astype(np.float32)
        layout = layout_of(network)
        scope, rounding = new_scope(layout), cyclic_rounding(layout.rounding)
        cycle = new_cycle(scope, (network.incoming, network.outgoing), chance, len(paths))
        point = Point(0, network.origins, 0.0, network.states >= 0, meetings)
        constant = cyclic_cut_at_the_root(network, layout, cycle, scope, point)
        expected, worth = plain_cyclic_cut(network, chance, meetings)
        assert constant == pytest.approx(expected, abs=rounding / 2), seed
        assert scope.worth[seen] == pytest.approx(worth[seen], abs=rounding / 2), seed
        gains = np.bincount(entries_of(looks)[0], looks.weight * scope.worth[looks.index])
        steps = np.repeat(np.arange(problem.horizon), np.diff(network.first_node))
        names = zip(network.owners, steps, network.states, strict=True)
        gain_of = dict(zip(names, gains, strict=False))
        picks, lengths = [random.integers(len(own), size=4) for own in paths], []
        for choice in zip(*picks, strict=True):
            plan = plan_states(problem, [own[at] for own, at in zip(paths, choice, strict=True)])
            team = zip(network.groups, plan, strict=True)
            lengths.append(
                [sum(gain_of.get((group, *at), 0) for at in enumerate(own)) for group, own in team]
            )
        lengths = reduce(np.add.outer, np.transpose(lengths))
        bounds = keys.get("reward", [1])[0] * (constant + lengths + rounding * (1 + lengths))
        assert (bounds >= values[np.ix_(*picks)]).all(), seed


def test_a_symmetry_keeps_every_arc_look_and_flow():
    def entries(rows, of_rows, of_columns):
        tails, heads = entries_of(rows)
        inside = tails < len(of_rows)
        moved = of_rows[tails[inside]], of_columns[heads[inside]], rows.weight[inside]
        return sorted(zip(*moved, strict=True))

    symmetric = 0
    for problem, _ in cases():
        network = unroll(Meter(problem, Limits()))
        turned = find_relabellings(problem.core, network, new_trail(problem.core, network).names)[0]
        kept = [
            (
                entries(network.arcs, nodes, nodes),
                entries(network.looks, nodes, cells),
                entries(network.incoming, cells, cells),
            )
            for nodes, cells in zip(turned.node_source.argsort(), turned.cell_image, strict=True)
        ]
        assert all(each == kept[0] for each in kept)
        symmetric += len(kept) > 1
    assert symmetric > 10


def test_a_mirror_shortens_the_search(monkeypatch):
    problem = grid_team(3, 10)
    first = solve(problem, method="improve", work_limit=3e7)
    mirrored = solve(problem, method="branch", initial=first)
    monkeypatch.setattr(_workers.Workers, "add_symmetries", lambda _: None)
    plain = solve(problem, method="branch", initial=first)
    assert mirrored.value == pytest.approx(plain.value, abs=1e-12)
    assert mirrored.work < 0.8 * plain.work


@pytest.mark.parametrize("threads", [1, 2])
def test_a_stop_in_any_pass_brackets_the_optimum_and_repeats(threads, hurried):
    problem = grid_team(3, 8)
    whole, bounds = solve(problem, method="branch"), set()
    for work in np.linspace(0.1, 0.9, 5) * whole.work:
        first, again = (
            solve(problem, method="branch", work_limit=work, threads=threads) for _ in range(2)
        )
        assert first.value - 1e-12 <= whole.value <= first.upper_bound
        for field in "paths", "upper_bound", "nodes", "work":
            assert getattr(first, field) == getattr(again, field)
        bounds.add(first.upper_bound)
    assert len(bounds) > 2


def test_more_work_buys_a_lower_bound_and_an_estimate_of_the_rest():
    meter = Meter(grid_team(3, 14, side=7), Limits())
    Improver(meter).run(Budget(meter, 2e7))
    branching, bounds = Branching(meter), set()
    assert branching.work_to_go == inf
    for _ in range(10):
        assert not branching.run(3e7)
        bounds.add(meter.upper_bound)
    assert len(bounds) >= 3
    assert meter.work < branching.work_to_go < inf


def test_passes_symmetries_and_cuts_in_mid_step_make_proofs_that_check(hurried, tmp_path):
    hurried.setattr(_branch, "_MANY_WAYS", 0.0)
    file, larger = tmp_path / "plan.proof", grid_team(3, 6)
    for problem, optimum in cases()[::-4]:
        solve(problem, method="branch", proof=file, threads=2)
        verdict = verify_proof(problem, file)
        assert (verdict.status, verdict.value) == ("optimal", pytest.approx(optimum, abs=1e-7))
    whole = solve(larger, method="branch", proof=file)
    assert verify_proof(larger, file).status == "optimal"
    for share in 0.3, 0.6, 0.9:
        stopped = solve(larger, method="branch", proof=file, work_limit=share * whole.work)
        verified = verify_proof(larger, file).upper_bound
        assert whole.value <= verified == pytest.approx(stopped.upper_bound, abs=1e-7)


def test_a_bound_from_cyclic_cuts_after_the_dive_is_in_the_proof(tmp_path):
    problem, file, bounds = grid_team(9, 9), tmp_path / "plan.proof", []
    for work in 1.5e7, 4e7:
        bounds.append(solve(problem, method="branch", proof=file, work_limit=work).upper_bound)
        assert verify_proof(problem, file).upper_bound == pytest.approx(bounds[-1], abs=1e-7)
    assert bounds[1] < bounds[0] - 0.002
