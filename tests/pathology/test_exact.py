import math

import pytest
from scipy.special import ndtr

from copwin.pathology import Model, measure, threshold


@pytest.mark.parametrize(
    ("model", "shallow", "deep", "ratio", "tolerance"),
    [
        (Model(2, 2), 0.00010174, 0.00089665, 8.8133, 1e-7),
        (Model(2, 5), 0.03933198, 0.06349489, 1.6143, 1e-7),
        (Model(2, 10), 0.12152662, 0.12168826, 1.0013, 1e-7),
        (Model(2, 50), 0.23382431, 0.20598704, 0.8809, 1e-7),
        (Model(3, 5), 0.05898720, 0.17516680, 2.9696, 1e-7),
        (Model(3, 10), 0.17980804, 0.27056156, 1.5047, 1e-7),
        (Model(5, 10), 0.20594087, 0.42459342, 2.0617, 1e-7),
        (Model(10, 10), 0.16841264, 0.49060331, 2.9131, 1e-7),
        (Model(2, 10, tree_depth=6), 0.120684, 0.143477, 1.1889, 1e-6),
        (Model(2, 10, requantise=True), 0.142716, 0.167636, 1.1746, 1e-6),
        (Model(3, 5, requantise=True), 0.115506, 0.366791, 3.1755, 1e-6),
    ],
)
def test_reference_values(model, shallow, deep, ratio, tolerance):
    found = measure(model)
    assert (found.method, found.reliable, found.pathology_se) == ("exact", True, 0)
    assert found.error_shallow == pytest.approx(shallow, abs=tolerance)
    assert found.error_deep == pytest.approx(deep, abs=tolerance)
    assert found.pathology == pytest.approx(ratio, abs=1e-4)


@pytest.mark.parametrize("noise", [0.02, 0.05, 0.1, 1, 100])
@pytest.mark.parametrize("top_share", [0.1, 0.5])
def test_two_children_of_two_values_have_a_closed_form(noise, top_share):
    # They differ with probability 2 p1 (1 - p1), by 1/2, and their noises by sigma sqrt(2) Z.
    expected = 2 * top_share * (1 - top_share) * ndtr(-0.5 / (noise * math.sqrt(2)))
    found = measure(Model(2, 2, noise=noise, top_share=top_share))
    assert found.error_shallow == pytest.approx(expected, rel=1e-8, abs=0)


def test_an_error_that_underflows_leaves_the_ratio_undefined():
    found = measure(Model(2, 2, noise=0.001))
    assert (found.pathology, found.reliable) == (None, False)


@pytest.mark.parametrize(
    ("branching", "expected"),
    list(enumerate([11, 38, 109, 252, 503, 907], start=2)),
)
def test_thresholds(branching, expected):
    assert threshold(Model(branching, 2)) == expected


@pytest.mark.parametrize(("branching", "expected"), [(8, 1515), (9, 2386), (10, 3589)])
def test_large_thresholds_are_where_the_ratio_crosses_one(branching, expected):
    before, at = (measure(Model(branching, g)).pathology for g in (expected - 1, expected))
    assert before > 1 > at


def test_a_threshold_is_found_up_to_the_limit_and_no_further():
    assert threshold(Model(3, 2), limit=38) == 38
    assert threshold(Model(3, 2), limit=37) is None


def test_rounded_heuristics_stay_pathological():
    assert measure(Model(3, 300, requantise=True)).pathology > 1
