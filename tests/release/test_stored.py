"""Problem files, configs and results that were stored with a release open whole."""

import json
import shutil
import subprocess
import sys
from io import StringIO
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import copwin
from copwin._files import validated
from copwin.experiment._config_files import read_config
from copwin.study import Config, Results, analysis, games, pathology
from copwin.study.search import load_search

HERE = Path(__file__).parent
RELEASES = "c16bedd", "d090431"
PROBLEMS = {
    f"{release}/files/{file}": facts
    for release in RELEASES
    for file, facts in json.loads((HERE / release / "problems.json").read_bytes()).items()
}


def as_left_by(release, folder):
    """A user's folder, as a release left it."""
    shutil.copytree(HERE / release / "files", folder, dirs_exist_ok=True)
    shutil.unpack_archive(HERE / release / "results.tar.xz", folder, filter="data")
    return folder


@pytest.fixture
def folder(tmp_path):
    return as_left_by("c16bedd", tmp_path)


@pytest.fixture
def workbench(tmp_path):
    return as_left_by("d090431", tmp_path)


def reproduce(folder, *arguments):
    command = [sys.executable, "-m", "copwin", "reproduce", "--cores", "1", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_holds(table, stored):
    """`table` has the rows and columns of a stored CSV file, and maybe more columns."""
    table = pd.read_csv(StringIO(table.to_csv(index=False)))
    pd.testing.assert_frame_equal(table[stored.columns], stored, check_dtype=False, rtol=1e-9)


@pytest.mark.parametrize("file", PROBLEMS)
def test_a_problem_file_means_the_same(file):
    problem, then = copwin.read_problem(HERE / file), PROBLEMS[file]
    assert (len(problem.vertices), problem.moves.nnz) == (then["order"], then["moves"])
    assert (list(problem.vertices[:5]), list(problem.starts)) == (then["first"], then["starts"])
    plan = then.get("paths") or then["path"]
    assert copwin.score(problem, plan) == pytest.approx(then["value"], abs=1e-12)


@pytest.mark.parametrize(
    ("release", "file"),
    [
        (release, path.relative_to(files).as_posix())
        for release in RELEASES
        for files in [HERE / release / "files"]
        for pattern in ("config/*.yaml", "examples/extend.yaml", "examples/*/config.yaml")
        for path in sorted(files.glob(pattern))
    ],
)
def test_a_config_is_accepted(tmp_path, monkeypatch, release, file):
    monkeypatch.chdir(as_left_by(release, tmp_path))
    files = [HERE.parents[1] / "config/config.yaml", file]
    config = validated(Config, read_config(files, names=Config.NAME_KEYS))
    config.check()
    assert config.search.solvers


def test_the_config_and_every_record_open(folder):
    results = Results(folder / "results")
    assert results.provenance["revision"].startswith("c16bedd")
    assert results.config.search.horizon == [5]
    assert [graph.name for graph in results.config.search.graphs] == ["Harbour patrol", "tunnels"]
    for study in "search", "games", "pathology":
        stored = json.loads((folder / f"results/records/{study}.json").read_bytes())["records"]
        opened = [(r.labels, r.settings, r.result, r.error) for r in results.records(study)]
        assert opened == [(r["labels"], r["settings"], r["result"], None) for r in stored] != []


def test_the_search_study_opens(folder):
    results = Results(folder / "results")
    data = load_search(results)
    for name in "runs", "unbounded", "traces", "cuts":
        stored = pd.read_csv(folder / f"results/{name}.csv")
        assert_holds(getattr(data, name), stored.drop(columns="path", errors="ignore"))
    study = analysis.read_study(results)
    for run in data.runs.itertuples():
        assert copwin.score(study.problem(run.instance), run.path) == pytest.approx(run.value)


def test_load_results_is_the_way_into_every_study(folder):
    results = copwin.load_results(folder / "results")
    assert_holds(results.runs, pd.read_csv(folder / "results/runs.csv").drop(columns="path"))
    assert_holds(results.traces, pd.read_csv(folder / "results/traces.csv"))
    assert results.games.census["connected"].tolist() == [1, 1, 2]
    assert_holds(
        results.pathology.cells, pd.read_csv(folder / "results/tables/pathology-cells.csv")
    )


def test_the_games_study_opens(folder):
    data = games.load_games(Results(folder / "results"))
    for part, name in {
        "curves": "capture-limits",
        "cop_numbers": "cop-number-table",
        "randomness": "randomness-table",
        "census": "census",
        "seeing": "seeing-table",
    }.items():
        assert_holds(data.table(part), pd.read_csv(folder / f"results/tables/games-{name}.csv"))


def test_the_pathology_study_opens(folder):
    results = Results(folder / "results")
    study = pathology.read_study(results.config.pathology, results.records("pathology"))
    for part in "cells", "thresholds", "puzzles":
        stored = pd.read_csv(folder / f"results/tables/pathology-{part}.csv")
        assert_holds(getattr(study, part), stored)


def test_every_released_figure_and_table_is_made_from_the_old_results(folder):
    results = Results(folder / "results")
    search, played = analysis.read_study(results), games.load_games(results)
    trees = pathology.read_study(results.config.pathology, results.records("pathology"))
    drawn = "against_none cactus cuts distance graphs hardness incumbents profile values"
    figures = [(getattr(analysis, f"draw_{name}"), search) for name in drawn.split()]
    for name in "capture", "cop_number", "randomness", "seeing":
        figures.append((getattr(games, f"{name}_figure"), played))
    for name in "dependent", "independent", "puzzles", "thresholds":
        figures.append((getattr(pathology, f"plot_{name}"), trees))
    for draw, data in [*figures, (games.play_figure, results)]:
        assert draw(data).get_children()[1:], draw
        plt.close("all")
    tables = [f"{name}_table" for name in ("graph", "hardness", "optima", "results", "solver")]
    for name in [*tables, "backtracks_to_published", "plan_behind_dmean", "verdicts"]:
        getattr(analysis, name)(search).save(results, name)
        assert results.table_files(name)["csv"].stat().st_size
    assert len(pathology.verdicts(trees)) > len(pathology.puzzle_summary(trees)) == 1


def test_the_old_folder_takes_a_rerun(folder):
    results = folder / "results"
    runs = pd.read_csv(results / "runs.csv")[["instance", "name", "solver", "value", "status"]]
    tables = {
        name: pd.read_csv(results / f"tables/{name}.csv")
        for name in ("games-capture-limits", "games-cop-number-table", "pathology-cells")
    }
    stored = {path: path.read_bytes() for path in results.glob("store/*/*.json")}

    reproduce(folder, "--configfile", "tiny.yaml")

    assert_holds(pd.read_csv(results / "runs.csv"), runs)
    for name, table in tables.items():
        assert_holds(pd.read_csv(results / f"tables/{name}.csv"), table)
    assert all(path.read_bytes() == content for path, content in stored.items())
    assert "Harbour patrol" in (results / "report.html").read_text(encoding="utf-8")


def test_a_study_of_teams_maps_axes_and_seeds_opens(workbench):
    results, folder = copwin.load_results(workbench / "results"), workbench / "results"
    assert Results(folder).provenance["revision"].startswith("d090431")
    stored = pd.read_csv(folder / "runs.csv")
    assert_holds(results.runs, stored.drop(columns=["path", "paths", "starts", "start"]))
    assert_holds(results.traces, pd.read_csv(folder / "traces.csv"))
    for run in results.runs.query("status != 'refused'").itertuples():
        problem = copwin.read_problem(workbench / run.instance)
        assert copwin.score(problem, run.paths) == pytest.approx(run.value)


def test_a_rerun_of_that_study_keeps_its_values_and_verdicts(workbench):
    results, columns = workbench / "results", ["instance", "solver", "seed", "value", "status"]
    runs = pd.read_csv(results / "runs.csv")[columns]
    wins = pd.read_csv(results / "tables/compare-wins.csv")
    stored = {path: path.read_bytes() for path in results.glob("store/*/*.json")}

    targets = "results/runs.csv", "results/notebooks/compare.ipynb"
    reproduce(workbench, *targets, "--configfile", "tiny.yaml")

    assert_holds(pd.read_csv(results / "runs.csv"), runs)
    assert_holds(pd.read_csv(results / "tables/compare-wins.csv"), wins)
    assert all(path.read_bytes() == content for path, content in stored.items())
