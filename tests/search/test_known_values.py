"""Values from the literature, and from an independent implementation."""

import pytest
from search_oracle import thesis_problem

from copwin import Problem, bounds, score, solve

OPTIMA_AT_17 = {
    "king:11x11": [0.131795, 0.225148, 0.604660, 0.322480, 0.509646, 0.896949],
    "hex:7x7": [0.127731, 0.200476, 0.486425, 0.300176, 0.468559, 0.848124],
    "tube": [0.196848, 0.257176, 0.554554, 0.435849, 0.553188, 0.882303],
    "tunnels": [0.523498, 0.565917, 0.723959, 0.848919, 0.890553, 0.976835],
}
PODS_AND_RHOS = [(pod, rho) for pod in (0.3, 0.9) for rho in (0.3, 0.6, 0.9)]


@pytest.mark.parametrize("method", ["sweep", "dfs"])
@pytest.mark.parametrize(("start", "optimum"), [(0, 0.778602), (4, 0.863125)])
def test_eagle_1984(method, start, optimum):
    motion = {"stay": 0.4}
    problem = Problem("grid:3x3", start=start, prior={8: 1}, pod=1, motion=motion, horizon=10)
    assert solve(problem, method=method).value == pytest.approx(optimum, abs=1e-6)


@pytest.mark.parametrize("method", ["sweep", "dfs"])
@pytest.mark.parametrize(
    ("horizon", "optimum"), [(5, 0), (11, 0.170613), (13, 0.223167), (17, 0.297847)]
)
def test_grid_optima(method, horizon, optimum):
    result = solve(thesis_problem("grid:11x11", 0.6, 0.6, horizon), method=method)
    assert result.value == pytest.approx(optimum, abs=1e-6)
    assert (len(result.path), result.gap) == (horizon, pytest.approx(0, abs=1e-9))


@pytest.mark.parametrize("graph", OPTIMA_AT_17)
def test_optima_at_horizon_17(graph):
    results = [solve(thesis_problem(graph, pod, rho, 17)) for pod, rho in PODS_AND_RHOS]
    assert {result.status for result in results} == {"optimal"}
    assert [result.value for result in results] == pytest.approx(OPTIMA_AT_17[graph], abs=2e-6)


@pytest.mark.parametrize(
    ("instance", "expected"),
    [
        (("grid:11x11", 0.6, 0.6, 17), [0.413886, 0.361468, 0.996977, 0.954031]),
        (("tunnels", 0.9, 0.3, 7), [0.835578, 0.665689, 0.975834, 0.766559]),
    ],
)
def test_root_bounds(instance, expected):
    by_name = dict(zip(["mean", "dmean", "copwin", "copwin-tight"], expected, strict=True))
    assert bounds(thesis_problem(*instance)) == pytest.approx(by_name, abs=1e-6)


@pytest.mark.parametrize(("order", "nodes"), [("index", 52_074), ("td", 47_673)])
def test_nodes_to_finish_with_dmean(order, nodes):
    assert solve(thesis_problem("grid:11x11", 0.6, 0.6, 17), order=order).nodes == nodes


def test_one_early_plan_gives_the_dmean_column_of_table_4_7():
    plan = (12, 24, 36, 48, 60, 72, 84, 96, 108, 120, 120, 120, 120, 108, 96, 84, 72)
    problems = [thesis_problem("king:11x11", pod, rho, 17) for pod, rho in PODS_AND_RHOS]
    published = [0.069, 0.107, 0.235, 0.192, 0.304, 0.671]
    assert [round(score(problem, plan), 3) for problem in problems] == published
    assert solve(problems[0], bound="none", backtrack_limit=1225).path == plan
