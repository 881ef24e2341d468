"""The improver's sequence of short jobs."""

import runpy
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from copwin import Problem, solve
from copwin.search._budget import Budget
from copwin.search._improve import Improver
from copwin.search._improve._exploring import Explorer, SourceRecord
from copwin.search._improve._heats import Heats
from copwin.search._meter import Limits, Meter


def uneven(motion, **keys):
    prior = np.random.default_rng(0).random(144) ** 6
    team = [{"start": 0}] * 2
    return Problem("grid:12x12", searchers=team, prior=prior, pod=0.7, motion=motion, **keys)


@pytest.fixture
def jobs(monkeypatch):
    """Each job's source, and the best value after it."""
    done, do = [], Explorer._do

    def noting(explorer, job, budget):
        do(explorer, job, budget)
        done.append((job.source, explorer._walker.meter.value))

    monkeypatch.setattr(Explorer, "_do", noting)
    return done


def explore(problem, rounds, seed=0):
    improver = Improver(meter := Meter(problem, Limits(), seed=seed))
    for work in rounds:
        improver.run(Budget(meter, work), is_early=True)
        meter.random.random()  # Another part of the solver may draw too.


def test_the_jobs_depend_on_the_seed_and_not_on_the_rounds(jobs):
    runs, problem = [], uneven({"stay": 0.7}, horizon=25)
    for rounds, seed in ([2e8], 0), ([1e7, 1.3e7, 4e7, 7e7], 0), ([2e8], 1):
        explore(problem, rounds, seed)
        runs.append(jobs.copy())
        jobs.clear()
    whole, in_rounds, other_seed = runs
    assert 15 < len(in_rounds) < len(whole)
    assert in_rounds == whole[: len(in_rounds)]
    assert in_rounds != other_seed[: len(in_rounds)]
    sources = {"seed", "detour", "front", "rebuilt", "crossed", "mutated", "strayed", "heat 1"}
    assert sources <= dict(whole).keys()


@pytest.mark.parametrize("source", ["crossed", "mutated", "strayed"])
def test_each_kind_of_child_can_better_the_best_plan(jobs, source, monkeypatch):
    monkeypatch.setattr(Heats, "fronts_share", 0)
    prior, team = np.random.default_rng(0).random(400) ** 6, [{"start": 210}] * 4
    keys = {"prior": prior, "pod": 0.7, "motion": {"stay": 0.9}, "horizon": 20}
    problem = Problem("grid:20x20", searchers=team, **keys)

    def gains(seed):
        jobs.clear()
        explore(problem, [4e8], seed)
        return {name for (_, before), (name, after) in pairwise(jobs) if after > before}

    assert any(source in gains(seed) for seed in range(40))


def test_a_large_team_spends_little_on_comparing_plans():
    team = [{"start": 6 * each} for each in range(60)]
    keys = {"prior": "uniform", "pod": 0.3, "motion": {"stay": 0.7}, "horizon": 4}
    meter = Meter(Problem("grid:20x20", searchers=team, **keys), Limits())
    (improver := Improver(meter)).run(Budget(meter, 3e8), is_early=True)
    assert 0 < improver._explorer._population.upkeep < 0.25 * meter.work


def test_a_source_that_falls_short_gets_less_work(jobs, monkeypatch):
    def detours():
        jobs.clear()
        explore(uneven({"stay": 0.7}, horizon=25), [8e8])
        return [source for source, _ in jobs].count("detour")

    before, detour = detours(), Explorer._detour

    def spoilt(explorer, budget):
        entrant = detour(explorer, budget)
        return entrant._replace(found=entrant.found._replace(value=entrant.found.value / 2))

    monkeypatch.setattr(Explorer, "_detour", spoilt)
    assert 0 < detours() < 0.7 * before


def test_promise_falls_with_each_poor_outcome_but_never_to_nothing():
    record = SourceRecord()
    assert record.promise(1) == 1
    record.values.extend([1, 0.97, 0])
    assert record.promise(1) == pytest.approx((2 + np.exp(-1)) / 4)
    record.values.extend([0] * 1000)
    assert record.promise(1) == pytest.approx(1 / 201)


def test_the_jobs_of_a_chain_count_as_its_last():
    record = SourceRecord()
    for value, goes_on in [(5, False), (1, False), (2, True), (3, True), (4, False), (6, True)]:
        record.note(value, 10, goes_on=goes_on)
    assert (list(record.values), record.jobs, record.spent) == ([5, 3, 3, 3, 6, 6], 6, 60)
    for value in range(300):
        record.note(value, 10, goes_on=True)
    assert set(record.values) == {299}


def test_only_rebuilding_makes_chains(jobs, monkeypatch):
    chained, note = [], SourceRecord.note

    def noting(record, *outcome, goes_on):
        chained.append(goes_on)
        note(record, *outcome, goes_on=goes_on)

    monkeypatch.setattr(SourceRecord, "note", noting)
    explore(uneven({"stay": 0.7}, horizon=25), [2e8])
    sources = [source for (source, _), goes_on in zip(jobs, chained, strict=True) if goes_on]
    assert set(sources) == {"rebuilt"}
    assert len(sources) < [source for source, _ in jobs].count("rebuilt")


def test_a_team_that_keeps_apart_gets_new_paths_for_a_still_target_too():
    """Without them, tours that clash on these roads are mended to plans worth 0.43."""
    generated = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/generated.py"))
    name, problem = generated["varied"](25)
    assert "still, apart" in name
    for seed in range(3):
        assert solve(problem, method="improve", work_limit=1e8, seed=seed).value > 0.65


def test_new_paths_get_less_work_as_fronts_lead(jobs, monkeypatch):
    children, rebuilt = [], []
    for share in (0, 0.25, 0.5):
        monkeypatch.setattr(Heats, "fronts_share", share)
        jobs.clear()
        solve(uneven({"stay": 0.8}, horizon=20), method="improve", work_limit=3e8)
        sources = [source for source, _ in jobs]
        children.append(sum(map(sources.count, ("crossed", "mutated", "strayed"))))
        rebuilt.append(sources.count("rebuilt") / sources.count("detour"))
    assert children[0] > children[1] > children[2] == 0
    assert rebuilt[0] > 2 * rebuilt[2]


@pytest.mark.parametrize(("side", "is_rebuilt"), [(12, True), (70, False)])
def test_a_tour_is_rebuilt_only_where_that_is_quick(jobs, side, is_rebuilt):
    """One slow try would take all the work for exploring."""
    keys = {"prior": np.random.default_rng(0).random(side**2), "pod": 0.7, "motion": {"stay": 1}}
    problem = Problem(f"grid:{side}x{side}", start=0, horizon=4 * side, **keys)
    solve(problem, method="improve", work_limit=1e9)
    assert len(jobs) > 5
    assert any(source == "rebuilt" for source, _ in jobs) == is_rebuilt
