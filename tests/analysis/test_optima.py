"""Distances, proofs and gaps, on made-up runs."""

import numpy as np
import pytest
from matplotlib.pyplot import close

from copwin.study import analysis, compare
from copwin.study.compare._profiles import performance_ratios


def run(status, value, work):
    return status, (value, work, 1), (value, work, 1)


CASES = (
    {"copwin": run("optimal", 0.4, 800), "dmean": run("optimal", 0.4, 100)},
    {"copwin": run("limit", 0.3, 900), "dmean": run("optimal", 0.6, 300)},
    {"copwin": run("limit", 0.8, 900), "dmean": run("limit", 0.6, 900)},
    {"copwin": run("optimal", 0.0, 10), "dmean": run("optimal", 0.0, 20)},
)
CRASH = {"copwin": "crash", "dmean": run("optimal", 0.5, 50)}


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    close("all")


def test_the_best_plan_is_the_optimum_only_if_proved(invent):
    grid = invent(*CASES).instances
    assert list(grid["best"]) == [0.4, 0.6, 0.8, 0]
    assert list(grid["proved"]) == [True, True, False, True]
    assert list(grid["gap"]) == pytest.approx([0, 0, 0.25, 0])


def test_solvers_are_measured_against_the_best_plan(invent):
    table = analysis.solver_table(invent(*CASES)).frame.set_index("solver")
    assert list(table["proved"]) == [2, 3]
    assert list(table["of them 0"]) == [1, 1]
    assert list(table["best value"]) == [3, 3]
    assert list(table["mean shortfall"]) == pytest.approx([0.5 / 4, 0.25 / 4])


def test_a_crash_is_never_averaged_away(invent):
    study = invent(*CASES, CRASH)
    table = analysis.solver_table(study).frame.set_index("solver")
    assert list(table["crashed"]) == [1, 0]
    assert list(table["mean shortfall"].isna()) == [True, False]
    assert analysis.optima_table(study).frame["", "crashed"].item() == "copwin"

    figure = analysis.draw_distance(study)
    spread, by_horizon = figure.axes
    assert [line.get_ydata()[-1] for line in spread.lines] == pytest.approx([0.8, 1])
    assert np.isnan(by_horizon.lines[0].get_ydata()[-1])
    assert [text.get_text() for text in figure.legends[0].texts] == ["copwin [1 crashed]", "dmean"]


def test_performance_ratios_are_to_the_quickest_proof(invent):
    ratios = performance_ratios(invent(*CASES), "work").fillna(-1)
    assert ratios.values.tolist() == [[8, 1], [-1, 1], [-1, -1], [1, 2]]


def test_the_profile_starts_at_the_share_of_quickest_proofs(invent):
    copwin, dmean = analysis.draw_profile(invent(*CASES)).axes[1].lines
    assert copwin.get_xydata()[:2].tolist() == [[1, 0.25], [8, 0.5]]
    assert dmean.get_xydata()[:2].tolist() == [[1, 0.5], [2, 0.75]]


def test_the_cactus_counts_proofs_and_ends_with_the_budget(invent):
    copwin = analysis.draw_cactus(invent(*CASES)).axes[1].lines[0]
    assert copwin.get_xydata()[1:].tolist() == [[10, 1], [800, 2], [900, 2]]


def test_an_open_instance_shows_its_gap(invent):
    study = invent(*CASES)
    (text,) = analysis.draw_hardness(study).axes[0].texts
    assert (text.get_text(), text.get_position()) == ("25", (2, 0))
    table = analysis.hardness_table(study).frame
    assert list(table.loc[table["axis"] == "T", "open"]) == [0, 0, 1, 0]


def test_a_comparison_of_any_pair_knows_nothing_of_the_thesis(invent):
    late = "limit", (0.1, 1, 1), (0.9, 50, 20_000), (0.9, 60, 30_000)
    early = "limit", (0.5, 1, 1), (0.5, 60, 30_000)
    made = invent({"mean": late, "sweep": early}, solvers=["mean", "sweep"])
    study = compare.read_comparison(made.layout)
    duel = compare.by_value(*study.solvers.values(), "backtracks")
    (ax,) = compare.draw_duels(study, {"At equal backtracks": duel}, "mean", "sweep").axes
    assert ax.get_title() == "At equal backtracks\nmean wins 1, ties 0, loses 0"
    assert study.axes == ["pod", "rho", "horizon"]
    assert len(compare.draw_distance(study).legends[0].texts) == 2
