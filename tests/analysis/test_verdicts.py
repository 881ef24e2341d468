"""The rules behind the verdicts, on runs small enough to judge by eye."""

import pytest

from copwin.search import solve
from copwin.study import analysis, compare
from copwin.study.thesis._claims import verdict
from copwin.study.thesis._figures import typical_instances
from copwin.study.thesis._study import by_value_as_published

LOW = ("limit", (0.2, 10, 1), (0.2, 1000, 100))
HIGH = ("limit", (0.2, 100, 1), (0.5, 500, 50), (0.5, 1000, 100))
WIN = {"copwin": HIGH, "dmean": LOW}
LOSS = {"copwin": LOW, "dmean": HIGH}
TIE = {"copwin": LOW, "dmean": LOW}
CRASH = {"copwin": "crash", "dmean": HIGH}


def pair(study):
    return study.runs_with("copwin"), study.runs_with("dmean")


def row(study, measure, claim=None):
    table = analysis.verdicts(study).frame
    rows = table[(table["measure"] == measure) & (table["claim"] == claim if claim else True)]
    return rows.iloc[0]


def counts(verdict_row):
    return tuple(verdict_row[["verdict", "wins", "ties", "losses", "crashed"]])


@pytest.mark.parametrize(
    ("tally", "expected"),
    [
        ((3, 100, 2, 0), "reproduced"),
        ((2, 100, 3, 0), "not reproduced"),
        ((2, 5, 2, 0), "undecided"),
        ((3, 0, 1, 2), "undecided"),
        ((4, 0, 1, 2), "reproduced"),
        ((0, 0, 0, 9), "undecided"),
    ],
)
def test_a_verdict_stands_only_if_crashes_could_not_tip_it(tally, expected):
    assert verdict(*tally) == expected


def test_wins_ties_losses_and_crashes_are_counted_apart(invent):
    found = row(invent(WIN, WIN, WIN, TIE, LOSS, CRASH), "value at equal work")
    assert counts(found) == ("reproduced", 3, 1, 1, 1)
    assert found["evidence"] == "mean 0.380 against 0.260"


def test_the_verdict_turns_with_the_runs(invent):
    assert counts(row(invent(LOSS, TIE), "value at equal work")) == ("not reproduced", 0, 1, 1, 0)


def test_what_a_run_finds_after_its_rival_has_stopped_does_not_count(invent):
    late = ("limit", (0.2, 10, 1), (0.9, 1001, 99), (0.9, 2000, 200))
    runs = pair(invent({"copwin": late, "dmean": LOW}))
    assert by_value_as_published(*runs, "work")["outcome"].item() == "tie"
    assert by_value_as_published(*runs, "backtracks")["outcome"].item() == "win"


def test_a_finished_run_does_not_cut_its_rival_short(invent):
    quick = ("optimal", (0.5, 5, 1), (0.5, 6, 2))
    duel = by_value_as_published(*pair(invent({"copwin": HIGH, "dmean": quick})), "work")
    assert duel[["first", "second", "outcome"]].values.tolist() == [[0.5, 0.5, "tie"]]


def test_backtracks_stop_at_the_most_in_the_thesis(invent):
    long = ("optimal", (0.1, 1, 11_603), (0.3, 2, 11_604), (0.3, 3, 50_000))
    duel = by_value_as_published(*pair(invent({"copwin": long, "dmean": long})), "backtracks")
    assert duel["first"].item() == 0.1


def test_a_run_with_no_plan_yet_is_worth_nothing(invent):
    slow = ("limit", (0.4, 1500, 0), (0.4, 1500, 0))
    assert (
        by_value_as_published(*pair(invent({"copwin": slow, "dmean": LOW})), "work")["first"].item()
        == 0
    )


def test_sooner_is_judged_for_the_lesser_and_for_the_better_value(invent):
    study = invent(LOSS)
    assert counts(row(study, "work to reach the lesser value")) == ("reproduced", 1, 0, 0, 0)
    better = row(study, "work to reach the better value")
    assert counts(better) == ("not reproduced", 0, 0, 1, 0)
    assert better["evidence"] == "never reached on 1 against 0"


def test_work_within_a_factor_of_two_ties(invent):
    def proof(work):
        return "optimal", (0.5, work, 1), (0.5, work, 1)

    study = invent(*({"copwin": proof(work), "dmean": proof(100)} for work in (49, 51, 199, 201)))
    for duel in (
        compare.by_work_per_node(*pair(study)),
        compare.by_work_to_reach(*pair(study), better=True),
    ):
        assert list(duel["outcome"]) == ["win", "tie", "tie", "loss"]


def test_nobody_is_sooner_at_a_value_of_zero(invent):
    nothing = {"copwin": ("optimal", (0, 1, 1), (0, 1, 1)), "dmean": ("optimal", *[(0, 99, 1)] * 2)}
    assert row(invent(nothing), "work to reach the lesser value")["ties"] == 1


@pytest.mark.parametrize(
    ("cuts", "expected"),
    [
        ({"copwin": [1, 9], "dmean": [5, 4]}, ("reproduced", 1, 0, 0, 0)),
        ("crash", ("undecided", 0, 0, 0, 1)),
    ],
)
def test_cuts_are_summed_over_depths(invent, cuts, expected):
    assert counts(row(invent(TIE, TIE | {"cuts": cuts}), "children cut")) == expected


def test_a_crash_counts_in_every_test_that_needs_the_run(invent):
    table = analysis.verdicts(invent(CRASH)).frame
    tested = table[table["verdict"] != "not tested"]
    assert set(tested["crashed"]) == {1}
    assert set(tested["verdict"]) == {"undecided"}


def test_a_missing_solver_is_named(invent):
    found = row(invent(WIN), "value at equal work", "Still ahead with TD")
    assert found["verdict"] == "not tested"
    assert found["evidence"] == "needs the solvers copwin+td and dmean+td"


def test_solvers_are_known_by_their_bounds_and_not_their_names(invent):
    swapped = [{"name": "copwin", "bound": "dmean"}, {"name": "dmean", "bound": "copwin"}]
    assert row(invent(WIN, solvers=swapped), "value at equal work")["losses"] == 1


def test_seconds_count_only_under_a_time_limit(invent):
    assert not analysis.verdicts(invent(WIN)).frame["measure"].str.contains("seconds").any()
    assert row(invent(WIN, limits={"time_limit": 1}), "value at equal seconds")["wins"] == 1


def test_typical_instances_are_the_best_the_median_and_the_worst(invent):
    study = invent(LOSS, CRASH, WIN, TIE)
    study.instances["horizon"] = study.horizon
    loss, _, win, tie = study.instances.index
    assert typical_instances(study, *pair(study)) == {"Best": win, "Median": tie, "Worst": loss}


def test_a_value_read_off_a_trace_is_that_of_a_run_stopped_there(make_study):
    study = make_study(horizon=[9])
    runs, file = study.runs_with("copwin"), study.instances.index[0]
    problem = study.problem(file)
    assert len(runs.trace) > 3
    for count in runs.trace["backtracks"].astype(int) + 1:
        read = runs.value_within("backtracks", runs.table["horizon"] * 0 + count).item()
        assert read == solve(problem, bound="copwin", backtrack_limit=count).value
