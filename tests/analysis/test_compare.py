"""Pairs, tests and profiles, on made-up runs and on a grid that is nothing like the thesis's."""

from itertools import product
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import yaml
from matplotlib.pyplot import close
from scipy import stats

from copwin.study import compare
from copwin.study.compare._progress import ratios, shortfalls
from copwin.study.compare._statistics import holm, paired_test
from copwin.study.thesis import lookup_table

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    close("all")


def test_the_paired_test_on_the_data_of_hollander_and_wolfe():
    first = [1.83, 0.50, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.30, 1.0]
    second = [0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.06, 3.14, 1.29, 1.0]
    assert paired_test(np.subtract(first, second)) == pytest.approx((0.46, 0.01, 0.786, 20 / 512))


@pytest.mark.parametrize("size", [6, 17, 50, 120])
def test_the_interval_holds_just_the_shifts_that_the_test_accepts(size):
    leads = np.random.default_rng(size).normal(0.3, 1, size)
    _, low, high, _ = paired_test(leads)
    tried = low - 1e-7, low + 1e-7, high - 1e-7, high + 1e-7
    accepted = [stats.wilcoxon(leads - shift, correction=True).pvalue > 0.05 for shift in tried]
    assert accepted == [False, True, True, False]


@pytest.mark.parametrize("sign", [1, -1])
def test_with_tied_leads_the_interval_holds_0_just_if_the_test_accepts_it(sign):
    for wins, large in product(range(8, 21), range(0, 8, 3)):
        leads = [0.01] * wins + [-0.01] * (20 - wins) + [0.02] * large
        shift, low, high, p = paired_test(sign * np.array(leads))
        assert low <= shift <= high
        assert (low <= 0 <= high) == (p > 0.05)


def test_few_instances_give_no_interval_and_several_tests_are_adjusted():
    assert np.isnan(paired_test([1, 2, 3, 4, 5, 0]).low)
    assert paired_test([0, 0]).p == 1
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def ran(*points, status="limit", stopped_by="time"):
    """A run with these improvements, each a value and its seconds. It ends with the last."""
    trace = [[value, 1, 1, round(1000 * seconds), seconds] for value, seconds in points]
    end = dict(zip(["value", "nodes", "backtracks", "work", "seconds"], trace[-1], strict=True))
    end |= {"starts": [0], "paths": [[0]]}
    return end | {"status": status, "stopped_by": stopped_by, "upper_bound": 1, "trace": trace}


@pytest.fixture
def race(make_results):
    """A study of `a`, with two seeds and 2 s, and `b`. Each case has their runs on one instance."""

    def make(*cases, seconds=2):
        def outcome(run):
            return cases[run.settings["problem"]["horizon"] - 1][run.settings["seed"]]

        solvers = [
            {"name": "a", "method": "random", "seeds": [1, 2], "budget": {"time_limit": 2}},
            {"name": "b", "method": "sweep", "budget": {"time_limit": seconds}},
        ]
        cases = [dict(zip((1, 2, 0), case, strict=True)) for case in cases]
        horizons = list(range(1, len(cases) + 1))
        return compare.read_comparison(make_results(outcome, solvers=solvers, horizon=horizons))

    return make


def test_seeds_are_averaged_a_late_plan_counts_and_a_crash_finds_nothing(race):
    study = race(
        (ran((0.4, 2.01)), ran((0.6, 1)), ran((0.45, 1.9))),
        (ran((0.3, 1)), ran((0.3, 1)), ran((0.3 + 1e-8, 1))),
        (ran((0.8, 1)), "crash", ran((0.5, 1))),
    )
    (pair,) = compare.pairs(study)
    (duel,) = pair.values.values()
    assert duel[["first least", "first", "first most"]].to_numpy() == pytest.approx(
        np.array([[0.4, 0.5, 0.6], [0.3, 0.3, 0.3], [0, 0.4, 0.8]])
    )
    row = compare.pair_table([pair]).frame.iloc[0]
    assert row[["wins", "ties", "losses", "crashed"]].tolist() == [1, 1, 1, 1]
    assert row["mean lead"] == pytest.approx(-0.05 / 3)
    by_axis = compare.axis_table(study, pair).frame
    assert by_axis[["axis", "value", "wins", "losses"]].to_numpy().tolist() == [
        ["all", "", 1, 1],
        ["T", "1", 1, 0],
        ["T", "2", 0, 0],
        ["T", "3", 0, 1],
    ]
    assert study.solvers["a"].table["value"].fillna(-1).tolist() == [0.4, 0.3, -1]
    assert study.solvers["a"].trace["value"].tolist() == [0.4, 0.3]


def test_a_plan_long_after_the_limit_counts_only_on_its_own_budget(race):
    late = ran((0.1, 1), (0.9, 2.11))
    study = race((late, late, ran((0.5, 2.09))))
    pair = compare.pair_of(study, "a", "b")
    assert pair.values["equal"][["first", "second"]].to_numpy().tolist() == [[0.1, 0.5]]
    assert pair.values["own"]["outcome"].tolist() == ["win"]
    assert study.solvers["a"].table["value"].tolist() == [0.9]


def test_a_failed_seed_counts_in_the_median_of_a_profile(race):
    lucky, failed = ran((0.8, 0.1)), ran((0.1, 2))
    study = race((lucky, failed, ran((0.8, 1))), (lucky, failed, failed))
    by_value = ratios(study, ["a", "b"], "seconds", 0.01)
    assert by_value["b"].to_numpy().tolist() == [[1], [np.inf]]
    assert by_value["a"].to_numpy().tolist() == [[1, np.inf], [1, np.inf]]


def test_the_table_of_instances_has_the_best_in_bold(race):
    proof = ran((0.6, 1.5), status="optimal", stopped_by=None) | {"upper_bound": 0.6}
    study = race((ran((0.6, 1)), ran((0.6, 1)), proof), (ran((0.7, 1)), "crash", ran((0.2, 1))))
    table = compare.instance_table(study)
    assert table.frame["b"].to_numpy().tolist() == [[0.6, 0.6, 1.5], [0.2, 1, 1]]
    assert table.frame["a", "value"].isna().tolist() == [False, True]
    assert table.bold["a"].to_numpy().tolist() == [[True, False, False], [False] * 3]
    assert table.bold["b"].to_numpy().tolist() == [[True] * 3, [True, True, False]]
    assert lookup_table(study).frame["found by"].tolist() == ["all", "a"]


def test_the_larger_budget_is_cut_to_the_smaller_unless_that_ended_in_a_proof(race):
    slow, proof = ran((0.2, 1), (0.9, 5)), ran((0.5, 1), status="optimal", stopped_by=None)
    study = race(
        (ran((0.5, 1)), ran((0.5, 1)), slow), (proof, proof, ran((0.2, 1), (0.5, 5))), seconds=10
    )
    pair = compare.pair_of(study, "a", "b")
    assert pair.values["equal"]["second"].tolist() == [0.2, 0.5]
    assert pair.values["own"]["second"].tolist() == [0.9, 0.5]
    assert compare.wins_table(study).frame["b"].tolist() == ["1 / 1 / 0", ""]
    assert "On their own budgets: 0, 1 and 1." in compare.pair_findings([pair])[0].text
    assert len(compare.draw_pair(study, pair).axes) == 2


def test_gaps_and_profiles_against_a_direct_count(race):
    proof = ran((0.1, 0.1), (0.8, 0.4), status="optimal", stopped_by=None)
    cases = [
        (ran((0.4, 0.2), (0.8, 0.8)), ran((0.2, 0.3), (0.4, 2)), proof),
        (ran((0.5, 0.1)), ran((0.25, 0.1), (0.5, 0.3)), ran((0.25, 0.5), (0.5, 1))),
    ]
    study = race(*cases)

    def gap(run, best, x):
        return 1 - max([v for v, *_, seconds in run["trace"] if seconds <= x], default=0) / best

    for row in shortfalls(study, ["a", "b"], "seconds").itertuples():
        sides = [0, 1] if row.solver == "a" else [2]
        means = [(gap(cases[0][s], 0.8, row.x) + gap(cases[1][s], 0.5, row.x)) / 2 for s in sides]
        assert (row.least, row.y, row.most) == pytest.approx(
            (min(means), np.mean(means), max(means))
        )
    by_value, by_proof = (ratios(study, ["a", "b"], "seconds", within) for within in (0.01, None))
    assert by_value["a"].to_numpy() == pytest.approx(np.array([[2, np.inf], [1, 1.5]]))
    assert by_value["b"].to_numpy().tolist() == [[1], [5]]
    assert by_proof["b"].to_numpy().tolist() == [[1], [np.inf]]


def exhibits_of(results, notebook):
    for cell in nbformat.read(NOTEBOOKS / f"{notebook}.ipynb", 4).cells:
        if cell.cell_type == "code" and "parameters" in cell.metadata.get("tags", ()):
            names = {"folder": results.folder}
        elif cell.cell_type == "code":
            exec(cell.source, names)
    return {path.stem: pd.read_csv(path) for path in results.folder.glob(f"*/{notebook}-*.csv")}


def test_both_notebooks_on_teams_files_seeds_refusals_and_no_count_of_work(make_results, tmp_path):
    keys = {"graph": "cycle:6", "prior": {3: 1}, "pod": 0.5, "motion": {"stay": 0.5}}
    for horizon, team in product((2, 3), (1, 2)):
        whole = keys | {"horizon": horizon, "searchers": [{"start": 0}] * team}
        (tmp_path / f"p{horizon}-{team}.yaml").write_text(yaml.safe_dump(whole))
    (tmp_path / "idle.py").write_text("def solve(problem): return [0] * problem.horizon")
    (tmp_path / "pod.csv").write_text("vertex,pod\n" + "".join(f"{v},0.4\n" for v in range(7)))
    solvers = [{"name": "random", "seeds": [1, 2, 3]}, "milp", "mean"]
    results = make_results(
        lambda run: (
            "crash" if run.labels["name"][-2:] == "-2" and run.labels["solver"] == "$i_&" else None
        ),
        axes={"reward": [None, [5, 4, 3, 2, 1]], "pod": [0.5, "pod.csv"]},
        problems=["p*.yaml"],
        solvers=[*solvers, {"name": "$i_&", "python": "idle.py:solve"}],
        compare=[["random", "mean"], ["$i_&", "milp"]],
    )
    made = exhibits_of(results, "compare")
    summary = made["compare-solvers"][["runs", "refused", "crashed", "proved"]]
    assert summary.to_numpy().tolist() == [[24, 0, 0, 0], [8, 0, 0, 8], [4, 4, 0, 4], [8, 0, 2, 0]]
    assert made["compare-pairs"]["at"].tolist() == ["equal work", "equal time"]
    assert len(made["compare-values-random-vs-mean"]) == 4
    assert set(made["compare-gaps"]["effort"]) == {"seconds"}
    assert len(made) == 6 + 2 * 3

    made = exhibits_of(results, "optima")
    assert made["optima-solvers"]["total work"].notna().tolist() == [True, False, True, False]
    assert made["optima-hardness"]["seconds to prove"].count() == 8
    assert "optima-results" not in made


def test_both_notebooks_with_one_solver_that_proves_nothing(make_results, tmp_path):
    (tmp_path / "idle.py").write_text("def solve(problem): return [0] * problem.horizon")
    results = make_results(solvers=[{"name": "idle", "python": "idle.py:solve"}], horizon=[1])
    assert exhibits_of(results, "compare")["compare-solvers"]["mean value"].tolist() == [0]
    assert exhibits_of(results, "optima")["optima-solvers"]["worst certified gap"].isna().all()
