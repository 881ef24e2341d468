"""The published numbers, and the instances that they may be compared with."""

import pytest

from copwin.search import build_problem
from copwin.study import analysis
from copwin.study.thesis._published import MOST_BACKTRACKS, identify, published_table

KING = {"graph": "king:11x11", "start": 0, "prior": {60: 1}}
THESIS = {"pod": [0.3, 0.9], "rho": [0.3, 0.6, 0.9], "horizon": [17]}
BRIEF = {"work_limit": None, "backtrack_limit": 1500}


def symbol(**place):
    known = identify(build_problem(place | {"pod": 0.5, "motion": {"stay": 0.5}, "horizon": 3}))
    return known and known.symbol


@pytest.fixture
def king(make_study):
    return make_study(graphs=[{"name": "mine", **KING}], limits=BRIEF, **THESIS)


def test_the_table_has_each_setting_once():
    table = published_table()
    assert len(table) == len(table.groupby(["symbol", "pod", "rho"])) == 6 * 2 * 3
    assert table.filter(like="backtracks").max().max() == MOST_BACKTRACKS


def test_the_default_graphs_are_the_six_of_the_thesis(default_graphs):
    places = [{key: graph[key] for key in KING} for graph in default_graphs]
    assert [symbol(**place) for place in places] == ["G*", "G+", "GH", "GV", "GT", "GL"]


def test_a_graph_is_recognised_however_it_is_written():
    assert symbol(graph="king:11x11", start=["0"], prior={"60": 7, 3: 0}) == "G*"


@pytest.mark.parametrize(
    "change",
    [
        {"graph": "king:9x9"},
        {"graph": "torus:11x11"},
        {"start": 1},
        {"start": [0, 1]},
        {"prior": {61: 1}},
        {"prior": {60: 99, 61: 1}},
    ],
)
def test_another_graph_start_or_prior_is_not_the_thesis_s(change):
    assert symbol(**KING | change) is None


def test_a_namesake_gets_no_published_values(make_study):
    graphs = [{"name": "king", **KING, "start": 1}, {"name": "other", **KING}]
    study = make_study(graphs=graphs, pod=[0.3], rho=[0.6, 0.5], horizon=[17], limits=BRIEF)
    for table, column in (
        (analysis.results_table(study), ("published value", "DMEAN")),
        (analysis.optima_table(study), ("published", "DMEAN")),
    ):
        assert list(table.frame[column].fillna(-1)) == [-1, -1, 0.107, -1]
    standings = analysis.graph_table(study).frame["standing"]
    assert list(standings) == ["not in the thesis", "recovered"]


@pytest.mark.parametrize("axes", [{"start": [1, 0]}, {"searchers": [2, None]}])
def test_an_axis_that_changes_the_problem_takes_its_published_values_away(make_study, axes):
    grid = {"pod": [0.3], "rho": [0.6], "horizon": [17], "axes": axes}
    study = make_study(lambda run: "crash", graphs=[{"name": "king", **KING}], **grid)
    frame = analysis.results_table(study).frame
    assert list(frame["published value", "DMEAN"].fillna(-1)) == [-1, 0.107]
    assert frame["", *axes].nunique() == 2


def test_a_share_of_the_optimum_is_given_only_on_the_recovered_graph(make_study, default_graphs):
    graphs = [default_graphs[0], default_graphs[-1]]
    study = make_study(graphs=graphs, pod=[0.3], rho=[0.3], horizon=[17], limits=BRIEF)
    frame = analysis.optima_table(study).frame
    assert list(frame["", "thesis"]) == ["G*, recovered", "GL, stand-in"]
    assert list(frame["published", "COPWIN"]) == [0.072, 0.318]
    king, tunnels = frame["published", "share"].fillna(-1)
    assert (king, tunnels) == (0.072 / study.instances["best"].iloc[0], -1)


def test_another_horizon_gets_no_published_values(make_study):
    study = make_study(graphs=[{"name": "king", **KING}], pod=[0.3], rho=[0.3], limits=BRIEF)
    frame = analysis.results_table(study).frame
    assert list(frame["", "T"]) == [5]
    assert not any("published" in group for group, _ in frame.columns)
    assert "none of the published" in analysis.plan_behind_dmean(study).frame["note"].item()


def test_one_plan_gives_the_published_dmean_column(king):
    frame = analysis.plan_behind_dmean(king).frame
    assert list(frame["value", "the plan"].round(3)) == [0.069, 0.107, 0.235, 0.192, 0.304, 0.671]
    assert frame["value", "the plan"].round(3).equals(frame["value", "published DMEAN"])
    assert set(frame["backtracks", "none"].dropna()) == {1225}


def test_the_findings_explain_the_thesis_from_the_backtracks(king):
    verdict, *_, why = analysis.findings(king)
    assert "Here it does not" in verdict.text
    assert "cut almost nothing" in why.text
    assert "1,253 to 1,264 backtracks" in why.text
    assert "no bound takes 1,225, and our DMEAN 169 to 177" in why.text


def test_the_published_seconds_to_a_worse_value_are_not_marked(king):
    table = analysis.results_table(king)
    values, seconds = table.frame["published value"], table.frame["published seconds"]
    assert ((values["DMEAN"] < values["COPWIN"]) & (seconds["DMEAN"] < seconds["COPWIN"])).any()
    assert not table.bold["published seconds", "DMEAN"].any()


def test_a_value_out_of_reach_has_no_backtracks(king):
    frame = analysis.backtracks_to_published(king).frame
    ours, bound = frame["our backtracks"], frame["published", "bound"]
    assert ours.loc[bound == "COPWIN", "none"].isna().all()
    assert (ours.loc[bound == "DMEAN", "dmean"] < ours.loc[bound == "DMEAN", "none"]).all()


def test_table_4_7_shows_the_last_improvement_and_marks_the_better(invent):
    copwin = ("limit", (0.2, 10, 1), (0.3, 20, 7), (0.3, 1000, 100))
    dmean = ("limit", (0.5, 500, 7), (0.5, 1000, 90))
    table = analysis.results_table(invent({"copwin": copwin, "dmean": dmean}))
    cells, bold = table.frame.iloc[0], table.bold.iloc[0]
    assert list(cells[["value", "seconds", "backtracks"]]) == [0.5, 0.3, 0.5, 0.02, 7, 7]
    assert list(bold[bold].index) == [("value", "DMEAN")]


@pytest.mark.parametrize(
    ("copwin", "marked"),
    [
        ((0.5, 400, 6), {"seconds", "backtracks"}),
        ((0.6, 400, 8), {"value", "seconds"}),
        ((0.5002, 500, 7), set()),  # It is ahead, but not in the digits shown.
        ((0.4998, 400, 6), set()),  # It is quicker, but to a worse value.
    ],
)
def test_table_4_7_marks_only_a_lead_that_shows_and_is_earned(invent, copwin, marked):
    value, work, backtracks = copwin
    dmean = ("limit", (0.5, 500_000, 7), (0.5, 10**6, 90))
    copwin = ("limit", (value, round(1000 * work), backtracks), (value, 10**6, 90))
    table = analysis.results_table(invent({"copwin": copwin, "dmean": dmean}))
    bold = table.bold.xs("COPWIN", axis=1, level=1).iloc[0]
    assert set(bold[bold].index) == marked


def test_table_4_7_keeps_the_extreme_pods(make_study):
    frame = analysis.results_table(make_study(pod=[0.6, 0.2, 0.8])).frame
    assert list(frame["", "pod"]) == ["0.2", "0.8"]
