import math
import subprocess
import sys

import numpy as np
import pytest

from copwin.pathology import (
    Model,
    _sampler,
    clustering_factor,
    matching_similarity,
    measure,
    threshold,
)
from copwin.pathology._estimate import Tally
from copwin.pathology._model import Children, decision_errors

# b, g, s, then E_1, E_5 and p, each with its standard error, and the clustering factor.
REFERENCE = [
    (2, 10, 0, (0.1217, 0.0003), (0.1222, 0.0003), (1.004, 0.004), 0.6236),
    (2, 10, 0.5, (0.1175, 0.0003), (0.0917, 0.0003), (0.780, 0.003), 0.5633),
    (2, 10, 0.9, (0.0509, 0.0002), (0.0231, 0.0002), (0.453, 0.003), 0.3665),
    (3, 10, 0.5, (0.2119, 0.0008), (0.1986, 0.0007), (0.937, 0.004), 0.6381),
    (3, 10, 0.9, (0.2247, 0.0008), (0.0507, 0.0004), (0.226, 0.002), 0.3880),
    (3, 10, 1, (0.0148, 0.0003), (0.00016, 0.00003), (0.011, 0.002), 0.1270),
    (5, 10, 0.5, (0.2710, 0.0010), (0.2954, 0.0010), (1.090, 0.005), None),
    (10, 10, 0.5, (0.2753, 0.0014), (0.3631, 0.0015), (1.319, 0.009), None),
]


def quantities(estimate):
    names = ["error_shallow", "error_deep", "pathology"]
    return [(getattr(estimate, name), getattr(estimate, f"{name}_se")) for name in names]


def assert_agree(ours, theirs):
    for (a, a_se), (b, b_se) in zip(ours, theirs, strict=True):
        assert a == pytest.approx(b, abs=4 * math.hypot(a_se, b_se))


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: str(row[:3]))
def test_sampler_reference_values(row):
    assert_agree(quantities(measure(Model(*row[:3]), method="sampler")), row[3:6])


@pytest.mark.parametrize("row", REFERENCE[:6], ids=lambda row: str(row[:3]))
def test_simulation_reference_values(row):
    found = measure(Model(*row[:3]), method="simulation")
    assert_agree(quantities(found), row[3:6])
    assert found.clustering == pytest.approx(row[6], abs=0.003)


@pytest.mark.parametrize(
    ("method", "model"),
    [
        ("sampler", Model(7, 4, noise=0.25, top_share=0.2)),
        ("sampler", Model(3, 5, requantise=True)),
        ("sampler", Model(10, 6, deep=12, tree_depth=12)),
        ("sampler", Model(10, 6, deep=12, tree_depth=12, requantise=True)),
        ("sampler", Model(2, 300, deep=2, tree_depth=2, requantise=True)),
        ("simulation", Model(2, 10, tree_depth=6)),
        ("simulation", Model(3, 7, shallow=2, deep=3, tree_depth=4, top_share=0.8)),
        ("simulation", Model(4, 3, deep=3, tree_depth=3, noise=0.4, requantise=True)),
    ],
)
def test_monte_carlo_agrees_with_the_exact_method(method, model):
    assert_agree(quantities(measure(model, method=method)), quantities(measure(model)))


@pytest.mark.parametrize("case", range(12))
def test_sampler_agrees_with_simulation_on_random_models(case):
    rng = np.random.default_rng(case)
    depth = rng.integers(2, 4)
    model = Model(
        rng.integers(2, 6),
        rng.integers(2, 15),
        rng.choice([0.1, 0.5, 0.95, 1]),
        noise=rng.uniform(0.2, 0.5),
        deep=depth,
        tree_depth=depth,
        top_share=rng.uniform(0.1, 0.9),
        requantise=case % 2,
    )
    sampled, simulated = (measure(model, method=method) for method in ("sampler", "simulation"))
    assert_agree(quantities(sampled), quantities(simulated))


@pytest.mark.parametrize(
    ("similarity", "expected"),
    [(0.4, [7, 13, 17, 18]), (0.6, [5, 7, 9, 11]), (0.8, [4, 5, 6, 8])],
)
def test_sampled_thresholds(similarity, expected):
    found = [threshold(Model(b, 2, similarity), trees=10_000) for b in (2, 3, 5, 10)]
    assert found == pytest.approx(expected, abs=2)


def test_a_threshold_never_rests_on_too_few_errors():
    model = Model(2, 30, 0.9)
    assert measure(model, trees=200).pathology < 1
    assert threshold(model, limit=30, trees=200) is None


def test_standard_errors_match_the_spread_over_seeds():
    runs = np.array(
        [quantities(measure(Model(2, 6, 0.3), trees=2000, seed=seed)) for seed in range(150)]
    )
    assert runs[:, :, 0].std(axis=0) == pytest.approx(runs[:, :, 1].mean(axis=0), rel=0.2)


def test_tally_in_batches_matches_the_formulas():
    shallow, deep = errors = np.random.default_rng(0).random((2, 500))
    tally = Tally()
    for batch in np.array_split(errors, 7, axis=1):
        tally.add(batch)
    found = tally.estimate("sampler")
    ratio = deep.mean() / shallow.mean()
    spread = (deep - ratio * shallow).std(ddof=1)
    assert found.pathology == pytest.approx(ratio)
    assert found.pathology_se == pytest.approx(spread / shallow.mean() / math.sqrt(500))
    assert found.error_deep_se == pytest.approx(deep.std(ddof=1) / math.sqrt(500))


@pytest.mark.parametrize(("errors", "reliable"), [(99, False), (100, True)])
def test_a_ratio_needs_a_hundred_shallow_errors(errors, reliable):
    tally = Tally()
    tally.add(np.array([np.arange(1000) < errors, np.ones(1000)], float))
    found = tally.estimate("sampler")
    assert found.reliable is reliable
    assert ("unreliable" in str(found)) is not reliable


def test_no_shallow_error_leaves_the_ratio_undefined():
    found = measure(Model(2, 2, 0.5, noise=0.01), trees=1000)
    assert (found.error_shallow, found.pathology, found.reliable) == (0, None, False)


def test_ties_are_shared_out_and_any_best_child_is_right():
    true = np.array([[0.75, 0.25, 0.75]])
    children = Children(true, shallow=np.array([[0.6, 0.9, 1.4]]), deep=np.array([[0.6, 0.1, 0.2]]))
    assert decision_errors(Model(3, 2), children).ravel().tolist() == [0, 0]
    rounded = decision_errors(Model(3, 2, requantise=True), children)
    assert rounded.ravel() == pytest.approx([1 / 3, 0])


def test_results_depend_on_the_parameters_and_the_seed_alone():
    here = measure(Model(np.int64(3), 10, 1), trees=3000, seed=7)
    script = (
        "from copwin.pathology import *;print(repr(measure(Model(3, 10, 1.0), trees=3000, seed=7)))"
    )
    there = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert there.stdout.strip() == repr(here)
    assert measure(Model(3, 10, 1), trees=3000, seed=8) != here


def test_clustering_is_undefined_if_all_values_are_equal():
    assert clustering_factor(Model(2, 2, top_share=0.001), trees=3) is None


@pytest.mark.parametrize(
    ("model", "clustering", "similarity"),
    [(Model(4, 10), 0.38, 0.92), (Model(2, 10), 1, 0), (Model(2, 10), 0, 1)],
)
def test_matching_similarity(model, clustering, similarity):
    assert matching_similarity(model, clustering) == pytest.approx(similarity, abs=0.011)


def test_progress_counts_the_trees():
    seen = []
    measure(Model(10, 10, 0.5), trees=2000, progress=seen.append)
    assert len(seen) > 1
    assert seen == sorted(seen)
    assert seen[-1] == 2000


@pytest.mark.parametrize("granularity", [2, 3, 4, 10, 300])
def test_draws_do_not_depend_on_the_last_bits_of_the_shares(granularity, monkeypatch):
    """Those bits come from `exp`, and differ between processors."""
    model = Model(3, granularity, 0.5)
    shares, expected = (
        _sampler.class_probabilities(model),
        measure(model, method="sampler", trees=200),
    )
    for seed in range(6):
        ulps = np.random.default_rng(seed).integers(-4, 5, granularity)
        moved = shares + ulps * np.spacing(shares)
        monkeypatch.setattr(_sampler, "class_probabilities", lambda _, moved=moved: moved)
        assert measure(model, method="sampler", trees=200) == expected
