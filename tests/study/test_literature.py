"""The papers' instances, their published values, and the table of our best plans."""

import json
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from copwin import InputError, score, solve
from copwin.experiment import data_of
from copwin.problem import build_problem
from copwin.study import literature
from copwin.study.literature._published import judged
from copwin.study.search import instances, literature_problems

TABLE = Path(__file__).parents[2] / "benchmarks" / "literature.csv"
QUICK = ["eagle-start0", "eagle-start5", "royset-sato-n9-j2-t10", "asfora-r1-j1-t3", "phung-ha-1"]


def verdicts(*runs):
    columns = ["name", "status", "value", "upper_bound", "seconds"]
    return judged(pd.DataFrame([(*run, 1.0) for run in runs], columns=columns))


def test_quick_instances_give_the_published_values():
    results = {name: solve(build_problem(literature_problems()[name])) for name in QUICK}
    study = verdicts(*((name, r.status, r.value, r.upper_bound) for name, r in results.items()))
    assert study.instances["verdict"].tolist() == ["confirmed"] * 4 + ["beaten"]
    assert results["phung-ha-1"].value == pytest.approx(0.188652, abs=1e-6)
    assert "2 of 2 are proved" in literature.findings(study)[0].text
    assert list(literature.paper_tables(study)) == ["eagle", "royset-sato", "asfora", "phung-ha"]
    figure = literature.draw_gaps(study)
    assert data_of(figure)["name"].tolist() == ["phung-ha-1"]
    plt.close(figure)


@pytest.mark.parametrize(
    ("run", "verdict"),
    [
        (("eagle-start0", "optimal", 0.77, 0.77), "contradicted"),
        (("eagle-start0", "limit", 0.79, 0.9), "contradicted"),
        (("eagle-start0", "limit", 0.77, 0.9), "not reached"),
        (("eagle-start0", "limit", 0.7786, 0.9), "matched"),
        (("eagle-start0", "error", None, None), "crashed"),
        (("royset-sato-n9-j3-t12", "optimal", 0.56201, 0.56201), "now proved"),
        (("lejeune-j15-t16", "optimal", 0.52, 0.52), "not comparable"),
        (("asfora-r0-j2-t10", "optimal", 2, 2), "new"),
    ],
)
def test_each_verdict(run, verdict):
    assert verdicts(("eagle-start1", "limit", 0, 1), run).instances["verdict"].iloc[1] == verdict


def test_a_config_names_them_by_pattern(configure):
    config = configure(graphs=[], problems=["literature:phung*", "literature:roy*-j15-*"])
    names = [instance.name for instance in instances(config.search)]
    assert names == ["phung-ha-1", "phung-ha-5", "royset-sato-n9-j15-t10", "royset-sato-n9-j15-t15"]
    assert len(instances(configure("literature").search)) == len(literature_problems())
    with pytest.raises(InputError, match="did you mean 'phung-ha-1'"):
        instances(configure(problems=["literature:phung-1"]).search)


def test_every_shipped_plan_scores_its_value_and_only_one_logged_value_is_contradicted():
    table = pd.read_csv(TABLE)
    assert sorted(table["name"]) == sorted(literature_problems())
    for row in table.itertuples():
        problem = build_problem(literature_problems()[row.name])
        assert score(problem, json.loads(row.paths)) == pytest.approx(row.value, abs=1e-12)
        slack = (row.upper_bound - row.value) / problem.core.reward[0]
        assert 0 <= slack <= (1e-6 if row.status == "optimal" else 1)
    # That log's value lies 5e-5 above the proved optimum, as docs/literature.md says.
    contradicted = judged(table).instances.query("verdict == 'contradicted'")
    assert list(contradicted.index) == ["royset-sato-n9-j15-t10"]


def test_the_table_keeps_the_better_plan_and_the_lower_bound(monkeypatch):
    monkeypatch.syspath_prepend(TABLE.parent)
    best_of = runpy.run_path(TABLE.with_suffix(".py"))["best_of"]

    def table(path, upper_bound, status="limit", name="asfora-r0-j1-t3", **wrong):
        value = score(build_problem(literature_problems()[name]), path)
        row = {"name": name, "status": status, "value": value, "upper_bound": upper_bound}
        return pd.DataFrame([row | {"seconds": 1.0, "paths": json.dumps([path])} | wrong])

    good, poor = [78, 68, 58], [79, 79, 69]
    for pair in (table(good, 0.9), table(poor, 0.5)), (table(poor, 0.5), table(good, 0.9)):
        assert best_of(*pair).to_dict("records") == table(good, 0.5).to_dict("records")
    assert best_of(table(good, 0.3, "optimal"), table(good, 0.9)).status.tolist() == ["optimal"]
    assert len(best_of(table(good, 0.9), table(good, 0.9, name="asfora-r1-j1-t3"))) == 2
    changed = table(good, 0.4, value=0.39)
    assert best_of(changed, table(poor, 0.5)).to_dict("records") == table(poor, 0.5).to_dict(
        "records"
    )
    with pytest.raises(SystemExit, match="beats a bound"):
        best_of(table(good, 0.9), table(poor, 0.2))
