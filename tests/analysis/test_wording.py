"""What a reader of the exhibits is told: the words, the numbers on a graph, and the lines."""

import pytest
from matplotlib.pyplot import close

from copwin.experiment import data_of
from copwin.study import compare, thesis

GOOD = ("limit", (0.5, 10, 1), (0.5, 100, 9))
POOR = ("limit", (0.25, 10, 1), (0.25, 100, 9))


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    close("all")


def test_a_shortfall_is_never_printed_as_a_gap_but_keeps_its_column(invent):
    study = invent({"copwin": POOR, "dmean": GOOD})
    compare.summary_table(study).save(study.layout, "solvers")
    texts = {form: file.read_text() for form, file in study.layout.table_files("solvers").items()}
    assert "mean gap" in texts.pop("csv")
    for text in texts.values():
        assert "shortfall" in text
        assert "50.00" in text
        assert "gap" not in text
    assert compare.draw_gaps(study).axes[0].get_ylabel() == "mean shortfall"


def test_the_solvers_are_ranked_without_any_pair_being_listed(invent):
    better, worse = {"copwin": POOR, "dmean": GOOD}, {"copwin": GOOD, "dmean": POOR}
    (finding,) = compare.solver_findings(invent(better, better, worse))
    assert finding.text.endswith("dmean (1), copwin (0).")
    (finding,) = compare.solver_findings(invent(better, worse))
    assert "no solver wins more" in finding.text


def test_each_vertex_shows_its_number_at_its_place(make_study):
    figure = thesis.draw_graphs(make_study())
    shown = {text.get_text(): text.get_position() for text in figure.axes[0].texts}
    assert shown == {row.vertex: (row.x, row.y) for row in data_of(figure).itertuples()}


def test_the_two_bounds_incumbents_differ_in_grey(make_study):
    copwin, dmean, *_ = thesis.draw_incumbents(make_study()).legends[0].get_lines()
    assert copwin.get_linestyle() != dmean.get_linestyle()
