"""What a change solves again, and what it does not."""

import shutil

import pytest
from workflow_harness import SMALL_NOTEBOOK, TINY_GRID, Project

TABLE = "results/runs.csv"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("incremental"))
    project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    shutil.copytree(finished.folder, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path)


def test_a_second_run_does_nothing_even_without_snakemakes_records(finished):
    assert "Nothing to be done" in finished.run()
    (finished.folder / ".snakemake").rename(finished.folder / "aside")
    assert "Nothing to be done" in finished.run()
    shutil.rmtree(finished.folder / ".snakemake")
    (finished.folder / "aside").rename(finished.folder / ".snakemake")


def test_new_values_solve_only_the_new_runs_and_dropping_them_drops_their_rows(project):
    before, rows = project.stored(), project.table()
    project.configure(rho=[0.6, 0.3], solvers=[*TINY_GRID["solvers"], "mean"])
    project.run(TABLE)
    assert before < project.stored()
    # Four instances, each with four solvers, the bound none and the count of cuts.
    assert (len(before), len(project.stored())) == (2 * 5, 4 * 6)
    assert len(project.table()) == 4 * 4

    extended = project.stored()
    project.configure()
    shutil.rmtree(project.folder / ".snakemake")
    project.run(TABLE)
    assert project.stored() == extended
    assert project.table().equals(rows)
    assert len(list(project.results.glob("instances/*.yaml"))) == 2


def test_reordering_renaming_and_editing_readers_plots_and_notebooks_solve_nothing(project):
    before = project.stored()
    graph = TINY_GRID["graphs"][0] | {"name": "L'anneau $1 <b>"}
    project.configure(graphs=[graph], pod=[0.9, 0.5], solvers=TINY_GRID["solvers"][::-1])
    project.append("lib/copwin/experiment/_style.py", "EDITED = True\n")
    project.append("lib/copwin/graphs/_edge_list.py", "EDITED = True\n")
    project.write_notebook(SMALL_NOTEBOOK.replace('"status"', '"name"'))
    project.run()
    assert project.stored() == before
    first = project.table().iloc[0]
    assert (first["name"], first.pod, first.solver) == (graph["name"], 0.9, "sweep")
    assert "anneau $1 &lt;b&gt;" in project.report()


def test_an_edited_solver_leaves_no_stale_row(project):
    project.append(
        "lib/copwin/search/_solve.py",
        "import dataclasses\n"
        "_solve_before = solve\n"
        "def solve(*given, **options):\n"
        "    return dataclasses.replace(_solve_before(*given, **options), nodes=-1)\n",
    )
    shutil.rmtree(project.folder / ".snakemake")
    project.run(TABLE)
    assert set(project.table().nodes) == {-1}


def test_an_edited_budget_or_graph_file_leaves_no_stale_row(project):
    shutil.rmtree(project.folder / ".snakemake")
    before = project.table().query("solver == 'sweep'").value
    project.append("ring.csv", "a,d\n")
    project.configure(budget={"dfs": {"node_limit": 5}})
    project.run(TABLE)
    runs = project.table()
    assert set(runs.query("solver != 'sweep'").node_limit) == {5}
    assert "nodes" in set(runs.stopped_by)
    assert (runs.query("solver == 'sweep'").value > before + 0.01).all()


def test_a_deleted_exhibit_is_remade_even_where_tmpdir_is_too_long_for_a_socket(project):
    (project.results / "tables/n.tex").unlink()
    (long := project.folder / ("t" * 100)).mkdir()
    project.run(TMPDIR=str(long))
    assert (project.results / "tables/n.tex").exists()
    assert "Count." in project.report()


def test_an_exhibit_that_is_no_longer_saved_is_removed(project):
    project.write_notebook(SMALL_NOTEBOOK.replace('"n"', '"m"'))
    project.run()
    assert {path.stem for path in (project.results / "tables").iterdir()} == {"m"}


def test_the_command_line_lifts_a_limit_and_the_log_notes_an_idle_one(project):
    budget = "{dfs: {work_limit: null, node_limit: 99}, sweep: {time_limit: 60}}"
    output = project.run(TABLE, "--config", f"search={{budget: {budget}}}")
    assert project.table().query("solver != 'sweep'").work_limit.isna().all()
    assert output.count("warning: search.budget.sweep: its work_limit") == 1
