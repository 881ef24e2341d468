"""The improver as a whole: against enumeration, against simple heuristics, and at its limits."""

import signal
import tracemalloc

import numpy as np
import pytest
from general_oracle import mixes, value_of
from scipy import sparse

from copwin import Problem, score, solve
from copwin.problem import plan_paths
from copwin.search._budget import Budget
from copwin.search._improve import IMPROVE, Improver
from copwin.search._meter import CHUNK_WORK, Limits, Meter

STILL, WANDERING = {"stay": 1}, {"stay": 0.7}


def bell(side, row, column, width):
    rows, columns = np.mgrid[:side, :side]
    return np.exp(-((rows - row) ** 2 + (columns - column) ** 2) / (2 * width**2))


def two_hills(motion, side=30, horizon=60, **keys):
    prior = 0.2 * bell(side, 3, 3, 2) + bell(side, 22, 20, 3)
    keys = keys if "searchers" in keys else {"start": 0} | keys
    return Problem(
        f"king:{side}x{side}", prior=prior, pod=0.7, motion=motion, horizon=horizon, **keys
    )


def improved(problem, work, **options):
    return solve(problem, method="improve", work_limit=work, **options)


def test_small_mixes_reach_the_optimum_and_every_offer_is_exact():
    for seed, keys, problem, _, values in mixes(400):
        meter, offers = Meter(problem, Limits()), []
        meter.offer = lambda *offer, m=meter, o=offers: (o.append(offer), Meter.offer(m, *offer))
        Improver(meter).run(Budget(meter, 5e6))
        for value, plan in offers:
            paths = plan_paths(problem, plan)
            assert value == pytest.approx(score(problem, {"paths": paths}), abs=1e-12), seed
        best = plan_paths(problem, meter.plan)
        assert meter.value == pytest.approx(value_of(keys, best), abs=1e-12), seed
        assert meter.value == pytest.approx(values.max(), abs=1e-7), seed


@pytest.mark.parametrize("keys", [{}, {"reward": np.linspace(50, 1, 30)}, {"radius": 1}])
@pytest.mark.parametrize("is_crude", [False, True])
def test_plans_are_compared_without_faint_mass_but_offered_exactly(monkeypatch, keys, is_crude):
    if is_crude:  # Only then would a plan that is not scored again show.
        monkeypatch.setattr("copwin.search._improve._improver._NEGLIGIBLE", 10)
    keys = {"prior": {1830: 1}, "pod": 0.6, "motion": {"stay": 0.6}, "horizon": 30, **keys}
    problem = Problem("king:60x60", searchers=[{"start": 1220}, {"start": 2440}], **keys)
    meter, offers = Meter(problem, Limits()), []
    meter.offer = lambda *offer: (offers.append(offer), Meter.offer(meter, *offer))
    improver = Improver(meter)
    improver.run(Budget(meter, 2e8))
    walker = improver._walker
    assert walker.work < walker.rescoring_work / 2
    for value, plan in offers:
        assert value == pytest.approx(problem.core.value(plan), rel=1e-13)
    narrow = walker.finish(walker.team.rows_of(meter.plan)).value
    assert (narrow == pytest.approx(meter.value, rel=1e-6)) != is_crude


def sent(to):
    """The motion in which each vertex leads to one other, or off the map for -1."""
    tails = np.flatnonzero(to >= 0)
    return sparse.csr_array((np.ones(len(tails)), (tails, to[tails])), (len(to), len(to)))


def test_mass_that_the_first_plans_catch_early_can_still_be_caught_late():
    """One part walks east and rests, and the other leaves the map at once."""
    to = np.arange(1600)
    to[821:828], to[819] = to[821:828] + 1, -1
    keys = {"prior": {821: 0.55, 819: 0.45}, "pod": 1, "motion": sent(to), "horizon": 15}
    assert improved(Problem("king:40x40", start=820, **keys), 1e8).value == pytest.approx(1)


def test_faint_mass_that_gathers_is_not_left_out():
    middle, prior = 45_150, np.full(90_000, 0.3 / 90_000)
    to = np.full(90_000, middle + 4)
    prior[[middle - 1, middle - 4]] += 0.5, 0.2
    to[[middle - 1, middle - 4]] = middle - 1, middle - 4
    problem = Problem(
        "king:300x300", start=middle, prior=prior, pod=0.9, motion=sent(to), horizon=8
    )
    assert improved(problem, 1e8).value > 0.79


def beam_search(problem, width=12):
    core = problem.core
    (searcher,) = core.searchers
    beam = [(0.0, core.prior, searcher.starts)]
    for step in range(core.horizon):
        children = [
            (value + gain, after, [state])
            for value, mass, states in beam
            for state in searcher.choices(step, states)
            for gain, after in [core.step(mass, step, [state])]
        ]
        beam = sorted(children, key=lambda child: -child[0])[:width]
    return beam[0][0]


TRACKS = [
    (track, step + 1, 30 * (15 + track % 10) + min(29, track // 10 + step // 4))
    for track in range(80)
    for step in range(20, 60)
]


@pytest.mark.parametrize(
    "problem",
    [
        two_hills(STILL),
        two_hills(STILL, radius=1, end=0, wait=False),
        two_hills(STILL, reward=np.arange(60, 0, -1)),
        two_hills(WANDERING, travel=[(v, v + 31, 1) for v in range(0, 868, 2) if v % 30 < 29]),
        two_hills({"drift": [(0, 0, 0.7), (0, -1, 0.3)]}, visibility=[1, 1, 0.2] * 20),
        Problem("king:30x30", start=0, pod=0.7, motion={"tracks": TRACKS}, horizon=60),
    ],
)
def test_it_beats_a_beam_search(problem):
    result = improved(problem, 1e8)
    assert result.value == pytest.approx(score(problem, result), abs=1e-12)
    assert result.value > 1.05 * beam_search(problem)


def test_it_does_not_lose_to_a_spiral():
    keys = {"prior": bell(61, 30, 30, 15), "pod": 1, "motion": STILL, "radius": 1}
    problem = Problem("grid:61x61", start=30 * 61 + 30, horizon=600, **keys)
    legs = [[(1, 61, -1, -61)[leg % 4]] * 3 * (1 + leg // 2) for leg in range(30)]
    spiral = 30 * 61 + 30 + np.concatenate(legs).cumsum()[:600]
    assert improved(problem, 1e7).value >= score(problem, spiral.tolist())


def test_a_team_parts_to_search_two_far_hills():
    prior = bell(60, 5, 54, 2) + bell(60, 54, 5, 2)
    keys = {"prior": prior, "pod": 1, "motion": STILL, "horizon": 90}
    result = improved(Problem("king:60x60", searchers=[{"start": 0}] * 2, **keys), 1e8)
    assert result.value > 0.99 * result.upper_bound > 0.5  # what one hill holds


@pytest.mark.parametrize("motion", [STILL, WANDERING])
def test_a_work_limit_is_kept_and_the_seed_decides_the_plan(motion):
    problem = two_hills(motion, searchers=[{"start": 0}, {"start": 29, "pod": 0.4}])
    first, again, other = (improved(problem, 1.2e8, seed=seed) for seed in (1, 1, 2))
    assert (first.paths, first.value, first.work) == (again.paths, again.value, again.work)
    assert first.paths != other.paths
    assert first.stopped_by == "work"
    assert 1.2e8 <= first.work < 1.26e8


@pytest.mark.parametrize("motion", [STILL, WANDERING])
def test_ctrl_c_stops_it_within_a_few_chunks(monkeypatch, motion):
    problem, must_stop, pressed = two_hills(motion), Meter.must_stop, []
    IMPROVE.warm_up()

    def press(meter):
        if meter.work > 8e7 and not pressed:
            pressed.append(meter.work)
            signal.raise_signal(signal.SIGINT)
        return must_stop(meter)

    monkeypatch.setattr(Meter, "must_stop", press)
    result = solve(problem, method="improve")
    assert result.status == "interrupted"
    assert result.value == pytest.approx(score(problem, result), abs=1e-12)
    assert result.work < 8e7 + 2 * CHUNK_WORK


def test_it_goes_on_from_a_plan_that_another_solver_offers():
    problem = two_hills(STILL, horizon=200)
    good = Meter(problem, Limits())
    Improver(good).run(Budget(good, 1e8))
    meter = Meter(problem, Limits())
    improver, starts = Improver(meter), []
    improver.run(Budget(improver.meter, 1e6))
    assert meter.value < good.value
    meter.offer(good.value, good.plan)
    untimed = improver._annealing.untimed
    improver._annealing.untimed = lambda *given: (starts.append(given[0]), untimed(*given))[1]
    improver.run(Budget(improver.meter, 3e6))
    assert (starts[-1][:, 1:] == good.plan).all()


def test_the_memory_limit_holds_for_a_moving_target():
    keys = {"prior": "uniform", "pod": 0.5, "motion": WANDERING, "horizon": 150}
    problem = Problem("grid:70x70", start=0, **keys)
    # A first run, on a copy, loads the kernels and modules, which the limit does not count.
    solve(Problem("grid:70x70", start=0, **keys), method="improve", work_limit=5e8)
    peaks = []
    for gigabytes in 0.004, 2:
        meter = Meter(problem, Limits(gigabytes=gigabytes))
        tracemalloc.start()
        Improver(meter).run(Budget(meter, 5e8))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[0] < 4e6 < peaks[1]


@pytest.mark.parametrize("motion", [STILL, WANDERING])
def test_the_map_out_of_reach_costs_no_work(motion):
    found = []
    for side in 40, 200:
        keys = {"prior": {5 * side + 5: 1, 3 * side + 8: 1}, "pod": 0.6, "motion": motion}
        meter = Meter(Problem(f"king:{side}x{side}", start=0, horizon=12, **keys), Limits())
        Improver(meter).run(Budget(meter, 2e7))
        found.append((meter.value, meter.work))
    assert found[0] == pytest.approx(found[1], rel=0.02)


def test_it_stops_with_a_proof_when_the_bound_is_met():
    problem = Problem("grid:8x8", start=0, prior="uniform", pod=1, motion=STILL, horizon=50)
    result = solve(problem, method="improve")
    assert (result.status, result.value) == ("optimal", pytest.approx(50 / 64))


@pytest.mark.parametrize("method", ["improve", "auto"])
def test_it_ends_at_a_work_limit_that_leaves_too_little_for_another_plan(method):
    problem = two_hills(WANDERING, side=80, horizon=100)
    for limit in 1, 1.2e7, 2e7, 3e7:
        assert solve(problem, method=method, work_limit=limit).stopped_by == "work"


@pytest.mark.parametrize("seed", range(3))
def test_new_paths_for_a_large_team_leave_work_for_the_anneal(seed):
    team = [{"start": 465, "endurance": 20}] * 12
    keys = {"prior": "uniform", "pod": 0.7, "motion": {"stay": 0.8}, "horizon": 40}
    problem = Problem("grid:30x30", searchers=team, radius=1, **keys)
    short, long = (solve(problem, work_limit=work, seed=seed) for work in (5e7, 1.2e8))
    assert long.value > 0.99 * short.value
