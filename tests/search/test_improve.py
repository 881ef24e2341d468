"""The improver against enumeration, and at its limits."""

import pytest
from general_oracle import mixes, value_of

from copwin import score
from copwin.search._improve import Improver, quick_bound
from copwin.search._meter import Limits, Meter


def test_small_mixes_reach_the_optimum_with_exact_values():
    for seed, keys, problem, _, values in mixes(400):
        meter = Meter(problem, Limits())
        Improver(meter).run(4e6)
        result = meter.result(proved=False)
        assert result.value == pytest.approx(score(problem, result), abs=1e-12), seed
        assert result.value == pytest.approx(value_of(keys, result.paths), abs=1e-12), seed
        assert result.value == pytest.approx(values.max(), abs=1e-7), seed


def test_the_quick_bound_holds_for_every_mix():
    for seed, _, problem, _, values in mixes(1500):
        meter = Meter(problem, Limits())
        quick_bound(meter)
        assert meter.upper_bound >= min(values.max(), problem.core.reward[0]), seed
