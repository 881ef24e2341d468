"""The sentences, the table to look instances up in, and the figures' data follow the runs."""

import numpy as np
import pytest

from copwin import score
from copwin.experiment import data_of
from copwin.study import thesis

GOOD = ("limit", (0.5, 10, 1), (0.5, 1000, 100))
POOR = ("limit", (0.2, 10, 1), (0.2, 1000, 100))
WIN, LOSS = {"copwin": GOOD, "dmean": POOR}, {"copwin": POOR, "dmean": GOOD}


def said(findings):
    return " ".join(finding.text for finding in findings)


@pytest.mark.parametrize(
    ("cases", "verdict", "score"),
    [
        ([WIN, WIN, LOSS], "So it does here", "wins 2, ties 0 and loses 1."),
        ([LOSS], "Here it does not", "wins 0, ties 0 and loses 1."),
        ([LOSS, {"dmean": GOOD}], "undecided", "wins 0, ties 0 and loses 1 (1 crashed)."),
    ],
)
def test_the_verdict_follows_the_runs_and_no_cause_is_made_up(invent, cases, verdict, score):
    text = said(thesis.findings(invent(*cases)))
    assert verdict in text
    assert score in text
    assert ("cannot tell why" in text) == (verdict == "Here it does not")
    assert "almost nothing" not in text


def test_a_grid_without_the_thesis_s_solvers_says_nothing_of_them(make_study):
    study = make_study(solvers=["sweep"])
    assert thesis.findings(study) == []
    assert thesis.value_duels(study).empty
    assert "sweep" in thesis.terms(study)
    assert "copwin" not in thesis.terms(study)


def test_proofs_are_counted_with_their_budget(invent):
    proof = {"copwin": POOR, "dmean": ("optimal", *GOOD[1:])}
    text = said(thesis.optima_findings(invent(proof, LOSS, limits={"work_limit": 1234})))
    assert "proved on 1 of 2 instances. On the rest it is at most 100.0% above" in text
    assert "0.0% for dmean to 60.0% for copwin" in text
    assert "dmean makes 1 of them within 1,234 units of work" in text
    assert "README" not in text


def test_each_instance_is_listed_with_a_plan_worth_its_value(make_study):
    def crash(run):
        return "crash" if run.settings["problem"]["horizon"] == 4 else None

    study = make_study(crash, {"node_limit": 30}, horizon=[3, 4, 12])
    table = thesis.lookup_table(study).frame
    assert list(table["status"]) == ["proved", "no plan", "open"]
    for instance, row in table[table["status"] != "no plan"].iterrows():
        start, plan = row["start: plan"].split(": ")
        value = score(study.problem(instance), [int(vertex) for vertex in plan.split(", ")])
        assert (start, value) == ("0", pytest.approx(row["best value"]))
        assert row["upper bound"] >= row["best value"]


def test_a_figure_s_data_are_the_points_that_it_draws(make_study):
    study = make_study(limits={"node_limit": 30}, horizon=[5, 12])
    figure = thesis.draw_values(study)
    for ax, (_, rows) in zip(
        figure.axes, data_of(figure).groupby("equal", sort=False), strict=True
    ):
        np.testing.assert_array_equal(ax.lines[-1].get_xydata(), rows[["COPWIN", "DMEAN"]])
    figure = thesis.draw_incumbents(study)
    rows = data_of(figure).query("panel == 'Best' and solver == 'dmean'")
    steps = [line for line in figure.axes[0].lines if line.get_drawstyle() == "steps-post"]
    np.testing.assert_array_equal(steps[1].get_ydata(), rows["value"])
