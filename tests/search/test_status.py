"""The status follows from the bound, whatever a solver says of itself."""

from itertools import product

import pytest

from copwin import InputError, Problem, score, solve
from copwin.search import Method
from copwin.search._greedy import offer_greedy_plan


def ring(**keys):
    keys = {"start": 0, "prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}} | keys
    return Problem("cycle:5", horizon=4, **keys)


def bounding(ceiling, allowance=0.0, says=False):
    """A method with the greedy plan, and a bound of `ceiling` times its value."""

    def search(meter):
        offer_greedy_plan(meter)
        meter.tighten(ceiling * meter.value, allowance)
        return says

    return Method(search=search)


def test_a_solver_cannot_call_its_own_plan_optimal():
    result = solve(ring(), method=Method(search=lambda meter: offer_greedy_plan(meter) or True))
    assert (result.status, result.upper_bound) == ("limit", 1)
    assert result.gap == pytest.approx(1 / result.value - 1)


@pytest.mark.parametrize("says", [False, True])
@pytest.mark.parametrize(
    ("pod", "ceiling", "allowance", "status"),
    [
        (0.5, 1, 0, "optimal"),
        (0.5, 1 + 1e-7, 5e-7, "optimal"),
        (0.5, 1 + 1e-5, 0, "limit"),
        (0.5, 1, 2e-6, "limit"),
        (1e-9, 1, 1e-7, "optimal"),
        (1e-9, 2, 0, "limit"),
    ],
)
def test_a_plan_is_optimal_when_the_bound_meets_it(pod, ceiling, allowance, status, says):
    assert solve(ring(pod=pod), method=bounding(ceiling, allowance, says)).status == status


def test_a_plan_that_is_sure_to_find_the_target_is_optimal_whoever_made_it():
    assert solve(ring(prior={1: 1}, pod=1), method="greedy").status == "optimal"


def test_a_method_gets_only_the_extensions_that_it_names():
    method = Method(search=offer_greedy_plan, takes={"end"})
    assert solve(ring(end=2), method=method).path[-1] == 2
    with pytest.raises(InputError, match=r"cannot solve a problem with reward;"):
        solve(ring(end=2, reward=[4, 3, 2, 1]), method=method)


@pytest.mark.parametrize("pod", [5e-13, 3e-12, 1e-11])
@pytest.mark.parametrize("how", ["dmean", lambda *_: 1.0, "sweep", "branch", "milp", "improve"])
def test_no_plan_exceeds_the_bound_where_all_are_nearly_tied(pod, how):
    problem = ring(prior={2: 3, 3: 1}, pod=pod)
    keys = {"bound": how} if how == "dmean" or callable(how) else {"method": how}
    result = solve(problem, **keys, **({"work_limit": 1e7} if how == "improve" else {}))
    walks = ([sum(moves[: t + 1]) % 5 for t in range(4)] for moves in product((-1, 0, 1), repeat=4))
    assert result.upper_bound >= max(score(problem, walk) for walk in walks) > 0
