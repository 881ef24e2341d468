"""The relaxation: each rule alone against enumeration, and then the whole."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from general_oracle import mixes, variant_mixes

from copwin import Problem, solve
from copwin.problem import Tracks, plan_states
from copwin.search._budget import Budget
from copwin.search._cuts._lines import LEVELS, lines_for, shares_of_line_zero
from copwin.search._improve import Improver
from copwin.search._improve._setting import setting_of
from copwin.search._meter import Limits, Meter
from copwin.search._relaxation import Relaxation, _cut
from copwin.search._relaxation._cone import Cone
from copwin.search._relaxation._cut import Cut
from copwin.search._relaxation._paths import next_noise
from copwin.search._relaxation._regions import Region, split


def new_cut(problem, memory, resolution):
    cut = Cut(setting_of(Meter(problem, Limits())), problem.core, np.random.default_rng(0))
    list(cut.set_up())
    cut.set_resolution(resolution)
    list(cut.forward()), list(cut.backward())
    cut.steer(0.0, 0.0)
    cut.remember(memory)
    return cut


def bound_of(cut, negligible=0.0):
    list(cut.forward()), list(cut.discount(negligible)), list(cut.backward())
    return cut.bound


@pytest.mark.parametrize("cases", [mixes, variant_mixes])
def test_a_cut_bounds_every_plan_for_any_x_and_memory(cases):
    tight = 0
    for seed, _, problem, _, values in cases(300):
        random = np.random.default_rng(seed)
        cut = new_cut(problem, 1 + seed % 3, random.uniform(0.3, 10))
        for scale in 0, 0.3, 3:
            cut.meetings[:, :-1] = scale * random.random(cut.meetings[:, :-1].shape) ** 3
            bound = bound_of(cut, 0.2 * (seed % 2))
            assert bound >= values.max(), seed
            tight += 0 < bound < values.max() * 1.001
    assert tight > 30


def small_problem(seed, **keys):
    random = np.random.default_rng(seed)
    motion = random.random((4, 4)) * (random.random((4, 4)) < 0.6) + np.eye(4)
    keys = {"pod": random.uniform(0.3, 0.9, 4), "prior": random.random(4), "horizon": 4} | keys
    return Problem(nx.path_graph(4), start=1, motion=motion / motion.sum(axis=1)[:, None], **keys)


def slow_cut(core, x, resolution, memory):
    """The formula, with every trajectory and every path written out."""
    looks, motion = core.searchers[0].kind.looks.toarray(), core.motions[0].toarray()
    top, steps = looks.max(), range(core.horizon)
    lines, zero = lines_for(top, resolution), shares_of_line_zero(resolution)
    moves = core.searchers[0].kind.moves.toarray()
    paths = np.array([p for p in product(range(4), repeat=4) if moves[(1, *p[:-1]), p].all()])
    values = np.zeros(len(paths))
    for places in product(range(4), repeat=core.horizon):
        mass, levels = core.prior[places[0]] * motion[places[:-1], places[1:]].prod(), np.ones(1)
        for rise in x[steps, places] * resolution:
            levels = np.convolve(levels, [0] * int(rise) + [1 - rise % 1, rise % 1])
        levels = np.pad(levels, (0, LEVELS))[:LEVELS]
        constant = levels @ lines.constant[:LEVELS] + 1 - levels.sum()
        met = looks[paths, places] / top
        again = [1 - (1 - met[:, t + 1 : t + 1 + memory]).prod(axis=1) for t in steps]
        values += mass * (constant + levels @ lines.slope[:LEVELS] * top * met.sum(axis=1))
        values -= mass * (levels @ zero) * top**2 * (met * np.transpose(again)).sum(axis=1)
    return values.max()


@pytest.mark.parametrize(("memory", "radius"), [*product([1, 2, 3], [0, 1])])
def test_a_cut_is_its_formula_to_within_the_allowance(memory, radius):
    for seed in range(4):
        problem, resolution = small_problem(seed, radius=radius), 2.5 + 2 * seed
        cut, x = new_cut(problem, memory, resolution), np.random.default_rng(seed).random((4, 4))
        cut.meetings[:, :-1] = x = 0.01 + x**2
        x[0, 3] *= radius  # No look reaches it, so the cut takes it as 0.
        bound, exact = bound_of(cut), slow_cut(problem.core, x, resolution, memory)
        assert exact <= bound <= exact * (1 + 1e-4), seed


@pytest.mark.parametrize("cases", [mixes, variant_mixes])
def test_the_cone_and_the_rows_in_time_change_no_cut(cases, monkeypatch):
    def everything(core, graph, in_time, states, spots):
        return Cone(states, np.full(core.horizon, len(states)))

    def any_row_until_the_end(graph, horizon):
        return np.vstack([np.ones((horizon, len(graph.ends)), bool), graph.ends])

    fewer_states = fewer_rows = 0
    for seed, _, problem, _, _ in cases(200):
        quick = new_cut(problem, 1 + seed % 3, 4)
        with monkeypatch.context() as patch:
            patch.setattr(_cut, "cone_of", everything)
            patch.setattr(_cut, "rows_in_time", any_row_until_the_end)
            slow = new_cut(problem, 1 + seed % 3, 4)
        for _ in range(3):
            bound_of(quick), bound_of(slow)
            assert quick.estimate == pytest.approx(slow.estimate, rel=1e-5, abs=1e-12), seed
            if slow.estimate > -np.inf:
                slow.steer(0.5, 2.0)
                quick.meetings[:] = slow.meetings
        fewer_states += quick._cone.within.sum() < slow._cone.within.sum()
        fewer_rows += quick._allowed.sum() < slow._allowed.sum()
    assert fewer_states > 30
    assert fewer_rows > 5


@pytest.mark.parametrize(("pace", "within"), [(0, [2, 3, 4, 5]), (2, [2, 4, 6, 8])])
def test_the_cone_grows_as_fast_as_the_searcher_or_the_target_moves(pace, within):
    onward = np.eye(12)[(np.arange(12) + pace) % 12] + np.eye(12)[np.arange(12) - pace]
    keys = {"prior": "uniform", "pod": 0.5, "horizon": 4, "start": 0}
    motion = np.triu(np.tril(onward, 2), -2)
    problem = Problem("path:12", motion=motion / motion.sum(axis=1)[:, None], **keys)
    cone = new_cut(problem, 1, 4)._cone
    matter = set(cone.states)
    entered = [sorted(cone.states[:count]) for count in cone.within]
    assert entered == [sorted(matter & set(range(count))) for count in within]
    assert {*range(5)} <= matter


def test_a_track_is_left_out_if_no_searcher_could_meet_it_and_end_in_time():
    tracks = Tracks(np.array([[7, 7, 7, 1, 7, 7], [7, 7, 7, 7, 7, 3]]), np.array([0.3, 0.7]))
    keys = {"motion": {"tracks": tracks}, "pod": 1, "horizon": 6, "start": 0}
    assert new_cut(Problem("path:9", **keys), 1, 4).all_in_reach == pytest.approx(1, rel=1e-4)
    homing = Relaxation(Meter(Problem("path:9", end=[0], **keys), Limits()))
    while homing.bound == np.inf:
        homing.advance()
    assert (homing.bound, homing.by_cuts) == (pytest.approx(0.3, rel=1e-4), np.inf)


@pytest.mark.parametrize("cases", [mixes, variant_mixes])
def test_the_mass_that_enters_the_cone_bounds_every_plan(cases):
    informative = 0
    for seed, _, problem, _, values in cases(300):
        bound = new_cut(problem, 1, 4).all_in_reach
        assert bound >= values.max(), seed
        informative += bound < 0.99 * problem.core.reward[0]
    assert informative > 30


def first_cut(problem):
    cut = new_cut(problem, 1, 4)
    list(cut.forward()), list(cut.backward())
    return cut


def test_x_spreads_over_each_steps_rows_by_a_power_of_their_gains():
    keys = {"prior": [2, 1, 0.001, 2], "pod": 0.5, "motion": {"stay": 1}, "visibility": [1, 0.5]}
    cut = first_cut(Problem("path:4", searchers=[{"start": 1}] * 2, horizon=2, **keys))
    cut.meetings[:, :-1] = 1
    cut.spread(0.25, 2)
    by_step = np.array([[4, 1, 0, 0], [4, 1, 0, 4]]) / [[5], [9]] * [[1], [0.5]]
    assert cut.meetings[:, :-1] == pytest.approx(0.75 + 0.25 * 2 * by_step)


def test_the_best_rows_are_trusted_only_if_a_path_can_keep_up_with_them():
    keys = {"pod": 0.5, "horizon": 8, "start": 2}
    still = Problem("path:5", prior="uniform", motion={"stay": 1}, **keys)
    leaping = Problem("path:5", prior={0: 1}, motion=np.eye(5)[::-1], **keys)
    assert first_cut(still).trust_in_best_rows() == pytest.approx(1)
    assert first_cut(leaping).trust_in_best_rows() < 0.3


def test_the_first_rounds_settle_sooner_for_spreading(monkeypatch):
    def after_ten_rounds():
        relaxation = Relaxation(Meter(problem, Limits()))
        while len(relaxation.drawn) < 10:
            relaxation.advance()
        return relaxation.bound

    prior = 0.3 + np.random.default_rng(0).random((6, 6)).repeat(5, 0).repeat(5, 1).ravel() ** 4
    keys = {"prior": prior, "pod": 0.8, "motion": {"stay": 1}, "horizon": 150}
    problem = Problem("king:30x30", start=465, **keys)
    spread = after_ten_rounds()
    monkeypatch.setattr(Cut, "trust_in_best_rows", lambda cut: 0)
    assert spread < 0.9 * after_ten_rounds()


@pytest.mark.parametrize(("fall", "is_longer"), [(np.inf, False), (0, True)])
def test_a_memory_of_three_moves_waits_for_the_bound_to_level_off(fall, is_longer, monkeypatch):
    monkeypatch.setattr(Relaxation, "fall", fall)
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 12}
    relaxation = Relaxation(meter := Meter(Problem("cycle:30", start=0, **keys), Limits()))
    relaxation.run(Budget(meter, 1e8))
    assert relaxation._cut.memory > 2 if is_longer else relaxation._cut.memory == 2


def test_a_region_keeps_to_the_ends():
    cut = new_cut(small_problem(0, end=[0]), 1, 4)
    before = bound_of(cut)
    cut.enter(Region(np.inf, cut.meetings))
    assert bound_of(cut) == before < bound_of(new_cut(small_problem(0), 1, 4))


def test_a_sure_searcher_who_remembers_everything_is_bounded_by_the_optimum():
    for seed in range(10):
        problem = small_problem(seed, pod=1, horizon=5)
        assert bound_of(new_cut(problem, 4, 5)) == pytest.approx(solve(problem).value, rel=1e-4)


def test_every_plan_lies_in_one_region_and_below_its_bound():
    parted = 0
    for seed in range(25):
        problem, random = small_problem(seed), np.random.default_rng(seed)
        cut, core = new_cut(problem, 2, 6), problem.core
        cut.meetings[:, :-1] = random.random((4, 4)) / 4
        halves = split(cut.graph, Region(np.inf, cut.meetings), 0)
        regions = [quarter for half in halves for quarter in split(cut.graph, half, 0)]
        bounds = [cut.enter(region) or bound_of(cut) for region in regions]
        looks = cut.graph.looks
        row_of = {looks.index[looks.start[r]]: r for r in np.flatnonzero(np.diff(looks.start))}
        for path in product(range(4), repeat=4):
            if np.abs(np.diff([1, *path])).max() <= 1:
                holds = [all(rows[row_of[path[c - 1]]] for c, rows in r.fences) for r in regions]
                assert sum(holds) == 1, seed
                value = core.value(plan_states(problem, list(path)))
                assert value <= bounds[holds.index(True)], seed
        parted += len(set(bounds)) > 2
    assert parted > 15


@pytest.mark.parametrize("cases", [mixes, variant_mixes])
def test_the_bound_holds_however_long_it_runs(cases):
    for seed, _, problem, _, values in cases(40):
        relaxation = Relaxation(meter := Meter(problem, Limits(), seed=seed))
        relaxation.run(Budget(meter, 3e7))
        assert values.max() <= relaxation.bound < np.inf, seed


def test_more_work_gives_a_lower_bound_within_the_memory_limit():
    prior = 0.1 + np.random.default_rng(0).random(225) ** 4
    problem = Problem("grid:15x15", start=0, prior=prior, pod=0.8, motion={"stay": 0.8}, horizon=30)
    relaxation, bounds = Relaxation(meter := Meter(problem, Limits(gigabytes=0.02))), []
    for work in 1e7, 5e7, 5e8:
        relaxation.run(Budget(meter, work))
        bounds.append(relaxation.bound)
    assert bounds[0] > bounds[1] > bounds[2] > solve(problem, work_limit=1e8).value
    assert relaxation._cut.memory > 1
    assert sum(table.nbytes for table in relaxation._cut._paths) < 0.02e9 / 4


@pytest.mark.parametrize("pod", [0, 1e-50])
def test_the_bound_stays_finite_where_next_to_nothing_can_be_found(pod):
    problem = small_problem(0, pod=pod)
    relaxation = Relaxation(meter := Meter(problem, Limits()))
    relaxation.run(Budget(meter, 2e8))
    assert solve(problem, method="greedy").value <= relaxation.bound < 1e-9


def test_it_gives_up_on_a_bound_that_it_cannot_beat_in_time():
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 30}
    meter = Meter(Problem("grid:20x20", start=0, **keys), Limits(work=1e9))
    meter.tighten(1e-4)
    Relaxation(meter).run(Budget(meter, 1e8))
    assert meter.work < 3e7
    meter = Meter(meter.problem, meter.limits)
    Relaxation(meter).run(Budget(meter, 1e8))
    assert meter.work > 8e7


def test_it_waits_for_a_longer_turn_if_the_gap_is_narrow():
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 30}
    relaxation = Relaxation(meter := Meter(Problem("grid:20x20", start=0, **keys), Limits()))
    Improver(meter).run(Budget(meter, 0), is_early=True)
    turn = 50 * relaxation.round_work
    assert relaxation.is_afforded(turn)
    meter.tighten(1.3 * meter.value)
    assert not relaxation.is_afforded(turn)
    assert relaxation.is_afforded(3 * turn)
    relaxation.advance()
    assert relaxation.is_afforded(turn)


def test_its_fall_is_that_of_the_last_two_thirds_of_its_work():
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 30}
    relaxation = Relaxation(Meter(Problem("grid:20x20", start=0, **keys), Limits()))
    assert relaxation.fall == np.inf
    work, bounds = 0, {}
    while work < 3e7:
        work += relaxation.advance()
        bounds[work] = relaxation.bound
    then = min(bound for done, bound in bounds.items() if done <= work / 3)
    assert 0 < relaxation.fall == then - relaxation.bound < 1


def test_x_falls_short_by_what_the_draws_did_once_it_has_moved_all_the_way_to_them():
    """With so faint a look no count rises, so the gains are the same for every x."""
    prior = np.random.default_rng(0).random(25)
    keys = {"prior": prior, "pod": 1e-6, "motion": {"stay": 0.5}, "horizon": 6}
    problem = Problem("grid:5x5", searchers=[{"start": 0}, {"start": 7}], **keys)
    cut = new_cut(problem, 1, 1)
    list(cut.forward()), list(cut.backward())
    assert cut.x_shortfall == pytest.approx(cut.estimate)
    cut.steer(0.0, 0.0)
    assert abs(cut.drawn_shortfall) < 1e-5 * cut.estimate
    cut.steer(1.0, 3.0)
    assert cut.drawn_shortfall > 0.01 * cut.estimate
    list(cut.forward()), list(cut.backward())
    assert cut.x_shortfall == pytest.approx(cut.drawn_shortfall, rel=1e-3)


def test_the_noise_follows_the_shortfall_of_x_in_small_steps():
    assert next_noise(1, drawn_shortfall=1, x_shortfall=4) == pytest.approx(1)
    assert 1 < next_noise(1, 1, 5) < next_noise(1, 1, 50) == next_noise(1, 0, 50) < 2
    assert 1 > next_noise(1, 1, 3) > next_noise(1, 1, 0) == next_noise(1, 1, -1) > 0.5
