"""Limits and Ctrl-C end a solve soon, and leave a true result. Work stands in for the clock."""

import signal
from itertools import count

import numpy as np
import pytest
from search_oracle import roomy_problem

from copwin import Problem, load_graph, score, solve
from copwin.search import _meter, copwin_table
from copwin.search._bounds import _visible_target
from copwin.search._kernels._watch import SMALL_WORK, Watch

SWEEP, DMEAN, COPWIN = {"method": "sweep"}, {"bound": "dmean"}, {"bound": "copwin", "order": "td"}


def large(name, horizon, *, anywhere=False):
    graph = load_graph(name)
    start, motion = list(graph) if anywhere else 0, {"stay": 0.6}
    return Problem(graph, start=start, prior="uniform", pod=0.6, motion=motion, horizon=horizon)


def at_each_look(monkeypatch, action):
    """Call `action(meter, work)` whenever long work looks at the limits."""
    look = Watch.look

    def spy(self, work=0):
        action(self.meter, work)
        look(self, work)

    monkeypatch.setattr(Watch, "look", spy)


@pytest.fixture(scope="module")
def dense():
    """One longest path takes 3e7 units of work, and the bounds of one node 1e9."""
    return large("complete:300", 150)


@pytest.mark.parametrize("options", [SWEEP, DMEAN])
def test_little_work_passes_between_looks(monkeypatch, dense, options):
    looks = []
    at_each_look(monkeypatch, lambda meter, work: looks.append(meter.work + work))
    result = solve(dense, work_limit=2e8, **options)
    assert result.stopped_by == "work"
    assert np.diff([work for work in sorted(looks) if work > 5e7]).max() < 6e6
    assert 2e8 <= result.work < 2.06e8 + solve(dense, method="greedy").work


@pytest.mark.parametrize(
    ("name", "horizon", "options"),
    [
        ("grid:40x40", 300, SWEEP),
        ("grid:40x40", 300, DMEAN),
        ("complete:300", 50, SWEEP),
        ("complete:300", 50, DMEAN),
        ("grid:40x40", 5, COPWIN),
    ],
)
def test_set_up_keeps_to_a_small_work_limit(name, horizon, options):
    problem = large(name, horizon, anywhere=True)
    result, greedy = solve(problem, work_limit=1e6, **options), solve(problem, method="greedy")
    assert (result.stopped_by, result.value) == ("work", greedy.value)
    assert result.work <= greedy.work + 1e6 + SMALL_WORK


@pytest.mark.parametrize("limit", [1.1e8, 1.3e8, 1.5e8])
def test_the_roots_cuts_keep_to_a_work_limit(limit):
    keys = {"prior": "uniform", "pod": 0.7, "motion": {"stay": 0.6}, "horizon": 40}
    problem = Problem("grid:30x30", searchers=[{"start": 465}] * 2, **keys)
    assert solve(problem, method="branch", work_limit=limit).work < 1.1 * limit


def test_the_roots_cuts_keep_to_a_time_limit_where_work_is_slow(monkeypatch):
    keys = {"prior": "uniform", "pod": 0.7, "motion": {"stay": 0.6}, "horizon": 40}
    problem = Problem("grid:30x30", searchers=[{"start": 465}] * 2, **keys)
    spend, seconds = _meter.Meter.spend, [0.0]

    def slowly(meter, work, *counts):
        seconds[0] += 6e-9 * work
        spend(meter, work, *counts)

    monkeypatch.setattr(_meter.Meter, "spend", slowly)
    monkeypatch.setattr(_meter, "clock", lambda: seconds[0])
    for limit in 0.6, 0.8, 1.0:
        assert 0.9 * limit < solve(problem, method="branch", time_limit=limit).seconds < limit


@pytest.mark.parametrize(
    "options", [SWEEP, DMEAN, COPWIN, {"order": lambda p, m, v, k: range(300)}]
)
@pytest.mark.parametrize("reason", ["time", "interrupt"])
def test_the_time_limit_or_ctrl_c_ends_long_work_at_the_next_look(monkeypatch, options, reason):
    looks = count(1)

    def third(meter, work):
        if next(looks) == 3 and meter.limits.seconds == 1000:
            if reason == "time":
                monkeypatch.setattr(_meter.Meter, "seconds", 1001)
            else:
                signal.raise_signal(signal.SIGINT)

    problem = large("complete:300", 40, anywhere=True)
    solve(roomy_problem(0), node_limit=1, **({} if options is SWEEP else DMEAN))  # Warms up.
    at_each_look(monkeypatch, third)
    result = solve(problem, time_limit=1000, **options)
    assert (result.stopped_by, result.nodes) == (reason, 0)
    assert next(looks) <= 7  # Each of the sweep's first passes tries for a last plan.
    assert score(problem, result.path) == pytest.approx(result.value)


def test_an_error_from_a_signal_handler_leaves_the_kernel(monkeypatch, dense):
    def fail(work):
        raise TimeoutError

    monkeypatch.setattr(Watch, "look", lambda self, work=0: 1e6 <= work < 2e6 and fail(work))
    with pytest.raises(TimeoutError):
        solve(dense, work_limit=1e8, **DMEAN)


@pytest.mark.parametrize("options", [SWEEP, {"threads": 2}])
def test_a_sweep_abandoned_anywhere_leaves_a_true_bound(monkeypatch, options):
    """Small problems, in which a tick looks at once and is sometimes told to stop."""
    random, abandoned = np.random.default_rng(0), 0
    problems = [(problem, solve(problem).value) for problem in map(roomy_problem, range(12))]

    def run(self, call, tally, whole=Watch.run):
        def hasty():
            tally[1] = random.integers(20_000)
            return call()

        return whole(self, hasty, tally)

    def sometimes(meter, work):
        if random.random() < 0.1:
            meter.stop("interrupt")

    monkeypatch.setattr(Watch, "run", run)
    at_each_look(monkeypatch, sometimes)
    for problem, best in problems * 5:
        result = solve(problem, **options)
        abandoned += result.status == "interrupted"
        assert score(problem, result.path) == pytest.approx(result.value)
        assert result.value - 1e-12 <= best <= result.upper_bound + 1e-12
    assert abandoned >= 10


def test_a_half_expanded_node_stays_in_the_bound():
    """Only the first child, 199, leads to a sure find. The limit falls while it is expanded."""
    prior, motion = {199: 0.4, 0: 0.6}, {"transitions": [(0, 1, 1)]}
    problem = Problem("complete:200", start=0, prior=prior, pod=1, motion=motion, horizon=10)
    result = solve(problem, work_limit=1.2e7, **DMEAN)
    assert (result.stopped_by, result.nodes, result.value) == ("work", 1, 0.6)
    assert result.upper_bound >= score(problem, [199] + [1] * 9) == 1


def test_tables_built_in_blocks_are_the_same(monkeypatch):
    problem = roomy_problem(1)
    table, whole = copwin_table(problem), solve(problem, node_limit=2000, **COPWIN)
    monkeypatch.setattr(_visible_target, "CHUNK_WORK", 1)
    in_blocks = solve(problem, node_limit=2000, **COPWIN)
    assert np.array_equal(copwin_table(problem), table)
    assert (in_blocks.value, in_blocks.work, in_blocks.cuts) == (
        whole.value,
        whole.work,
        whole.cuts,
    )
