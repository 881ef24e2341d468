import math

import numpy as np
import pytest

from copwin._errors import InputError
from copwin.pathology import Model, measure, threshold
from copwin.pathology._model import class_probabilities


def test_borders_shift_and_values_do_not():
    model = Model(2, 4, top_share=0.3)
    top = 0.7 ** (1 / 16)
    assert model.borders == pytest.approx([0, top / 3, 2 * top / 3, top, 1])
    assert model.values == pytest.approx([0.125, 0.375, 0.625, 0.875])
    assert class_probabilities(model) == pytest.approx(np.diff(model.borders))


@pytest.mark.parametrize("branching", [2, 10, 250])
def test_the_top_share_is_that_of_the_roots_children(branching):
    shares = class_probabilities(Model(branching, 7, top_share=0.3), branching**4)
    assert (shares[-1], shares.sum()) == pytest.approx((0.3, 1), abs=1e-12)


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (Model(2, 5, tree_depth=7), "exact"),
        (Model(2, 5, 0.1), "sampler"),
        (Model(2, 5, 0.1, deep=7, tree_depth=7), "sampler"),
        (Model(2, 5, 0.1, tree_depth=7), "simulation"),
        (Model(2, 50, 0.1), "simulation"),
        (Model(2, 5, 0.1, shallow=2), "simulation"),
    ],
)
def test_the_default_is_the_best_method_that_applies(model, method):
    assert measure(model, trees=1).method == method


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"branching": 1}, "branching must be a whole number from 2"),
        ({"branching": 2.5}, "branching must be a whole number"),
        ({"granularity": 1}, "granularity must"),
        ({"granularity": 10**9}, "granularity must"),
        ({"similarity": 1.01}, "similarity must be a number from 0 to 1"),
        ({"similarity": math.nan}, "similarity must"),
        ({"similarity": "0.5"}, "similarity must"),
        ({"noise": 0}, "noise must"),
        ({"top_share": 1}, "top_share must"),
        ({"shallow": 5}, "greater search depth"),
        ({"tree_depth": 4}, "raise tree_depth"),
        ({"tree_depth": 10**9}, "tree_depth must"),
        ({"branching": 1000}, "too large: 1000\\^5"),
    ],
)
def test_parameters_out_of_range_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Model(**{"branching": 2, "granularity": 5} | changes)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (Model(2, 5), {"trees": 0}, "trees must"),
        (Model(2, 5), {"seed": -1}, "seed must"),
        (Model(2, 5), {"method": "fast"}, "one of exact, sampler, simulation"),
        (Model(2, 5, 0.5), {"method": "exact"}, "independent leaves"),
        (Model(2, 5, tree_depth=6), {"method": "sampler"}, "use simulation"),
        (Model(30, 5), {"method": "simulation"}, "too large for the simulation"),
        (Model(10, 5, 0.5, tree_depth=8), {}, "too large for the simulation"),
        (Model(20, 5), {"method": "simulation"}, "at most 6,250 trees"),
        (Model(200, 100_000, 0.5), {}, "too large for the sampler"),
        (Model(2, 100_000, requantise=True), {}, "lower granularity"),
    ],
)
def test_what_a_method_cannot_do_is_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        measure(model, **options)


def test_a_threshold_needs_a_sensible_limit():
    with pytest.raises(InputError, match="limit must"):
        threshold(Model(2, 2), limit=1)
