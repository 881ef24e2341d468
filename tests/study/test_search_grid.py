from collections import Counter

import numpy as np
import pytest

from copwin import read_problem
from copwin.problem import build_problem
from copwin.study import Results
from copwin.study._readers import _built
from copwin.study.search._grid import BATCH_SECONDS, batches
from copwin.study.search._instances import instances
from copwin.study.search._problem_files import write_instances
from copwin.study.search._solve import solve_instance


def runs_of(config):
    return [run for batch in batches(config.search) for run in batch.runs]


def test_the_default_is_the_whole_grid(configure):
    runs = runs_of(configure())
    counts = Counter(run.labels["solver"] for run in runs)
    solvers = ["copwin", "dmean", "copwin+td", "dmean+td", "copwin-tight", "sweep"]
    assert counts == dict.fromkeys(solvers, 594) | {"cuts": 54, "none": 3 * 54}
    assert len({run.key for run in runs}) == len(runs)
    assert all(run.settings["limits"]["work_limit"] for run in runs)
    assert not any(run.settings["limits"]["time_limit"] for run in runs)


def test_the_default_budget_outlasts_the_thesis_on_the_costliest_instances(configure):
    most_published_backtracks = 11_603
    solvers = ["copwin", "dmean", "copwin+td", "dmean+td", "copwin-tight"]
    for run in runs_of(configure(pod=[0.3], rho=[0.3], horizon=[25], solvers=solvers)):
        if run.labels["table"] == "runs":
            result = solve_instance(**run.read()[0])
            enough = result["backtracks"] > most_published_backtracks
            assert enough or result["status"] == "optimal", (run.labels, result["backtracks"])


def test_the_thesis_preset_lifts_the_work_limit_and_keeps_a_hundred_cores_busy(configure):
    config = configure("thesis")
    for run in runs_of(config):
        limits = run.settings["limits"]
        assert limits["time_limit"] == 300
        assert limits["work_limit"] is limits["backtrack_limit"] is limits["node_limit"] is None
    seconds = [batch.seconds for batch in batches(config.search)]
    assert max(seconds) <= BATCH_SECONDS
    assert len(seconds) == 594
    assert max(seconds) < 0.25 * sum(seconds) / 100


def test_the_optima_preset_changes_only_the_sweep(configure):
    default = {run.key for run in runs_of(configure())}
    new = [run for run in runs_of(configure("optima")) if run.key not in default]
    assert [run.labels["solver"] for run in new] == ["sweep"] * 594
    before = configure().search.budget.sweep.seconds
    assert configure("optima").search.budget.sweep.seconds > 5 * before


@pytest.mark.parametrize(
    ("axis", "value", "added"),
    [("pod", 0.5, 6 * 3 * 11), ("rho", 0.5, 6 * 3 * 11), ("horizon", 6, 6 * 9)],
)
def test_a_new_value_keeps_every_key(configure, axis, value, added):
    config = configure()
    before = {run.key for run in runs_of(config)}
    after = runs_of(configure(**{axis: [value, *getattr(config.search, axis)]}))
    assert before < {run.key for run in after}
    assert len({run.labels["instance"] for run in after if run.key not in before}) == added


def test_without_17_the_nearest_horizon_counts_the_cuts(configure):
    runs = runs_of(configure(horizon=[4, 14, 20]))
    horizons = {(run.labels["table"], run.settings["problem"]["horizon"]) for run in runs}
    assert {pair for pair in horizons if pair[0] == "cuts"} == {("cuts", 14)}


def test_any_names_give_distinct_plain_file_names(configure):
    names = ["G*", "G+", "g", "G", "../up", "$(x) {y}", "é", "è", "a_pod0.3", "x" * 300, "-"]
    graphs = [{"name": name, "graph": "path:3", "start": 0, "prior": "uniform"} for name in names]
    config = configure(graphs=graphs, pod=[0.3], rho=[0.3], horizon=[3])
    files = [instance.file_name for instance in instances(config.search)]
    assert len({file.casefold() for file in files}) == len(names)
    for file in files:
        assert file[0].isalnum()
        assert file.isascii()
        assert len(file) < 100
        assert all(character.isalnum() or character in "._-" for character in file)


def test_problem_files_find_the_users_files_and_keys_follow_them(configure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "edges.csv": "from,to\nno,010\n010,1.10\n",
        "prior.csv": "vertex,weight\nno,1\n1.10,3\n",
        "pod.csv": "vertex,pod\nno,0.1\n010,0.2\n1.10,0.3\n",
        "motion.csv": "from,to,probability\nno,010,1\n010,no,0.5\n1.10,1.10,1\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    entry = {
        "name": "mine",
        "graph": {"file": "edges.csv", "directed": True},
        "start": "010",
        "prior": "prior.csv",
        "motion": {"transitions": "motion.csv"},
    }
    config = configure(graphs=[entry], pod=["pod.csv"], horizon=[3])
    (instance,) = instances(config.search)
    write_instances(Results(), {instance.file_name: instance.problem})

    written = read_problem(tmp_path / "results/instances" / instance.file_name)
    meant = build_problem(instance.problem)
    assert (written.vertices, written.starts) == (meant.vertices, (1,))
    assert np.array_equal(written.pod, [0.1, 0.2, 0.3])
    assert np.array_equal(written.prior, [0.25, 0, 0.75])
    assert np.array_equal(written.motion.toarray(), meant.motion.toarray())

    run = runs_of(config)[0]

    def key_as_read():
        _built.cache_clear()
        return run.read()[1]

    for name, text in files.items():
        (tmp_path / name).write_text(text.replace("\n", "\r\n"))
        assert key_as_read() == run.key, "the same content, saved otherwise"
    edits = {"edges.csv": "1.10,no\n", "prior.csv": "010,1\n", "motion.csv": "010,010,0.5\n"}
    keys = {run.key}
    for name, line in edits.items():
        (tmp_path / name).write_text(files[name] + line)
        keys.add(key_as_read())
    assert len(keys) == 1 + len(edits)


def test_a_problem_file_finds_a_file_named_at_any_depth(configure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ebb.csv").write_text("from,to,probability\n0,1,1\n1,0,1\n")
    motion = {"steps": ["ebb.csv", {"stay": 1}], "cycle": True}
    entry = {"name": "g", "graph": "path:2", "start": 0, "prior": "uniform", "motion": motion}
    (instance,) = instances(configure(graphs=[entry], pod=[0.5], horizon=[3]).search)
    write_instances(Results(), {instance.file_name: instance.problem})
    assert read_problem(instance.id).digest == build_problem(instance.problem).digest
