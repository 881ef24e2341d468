"""Functions and programs in the workflow itself."""

import os

from workflow_harness import WORKBENCH_GRID


def test_a_failing_solver_costs_only_its_rows_and_a_new_seed_only_its_runs(project):
    crash = {"name": "crash", "python": "own.py:crash"}
    project.configure(**WORKBENCH_GRID | {"solvers": [crash, *WORKBENCH_GRID["solvers"]]})
    assert "Runs that crashed: 2" in project.run("--cores", "1", succeeds=False)
    runs = project.table()
    assert list(runs.status) == ["error", "optimal", *["limit"] * 4] * 2
    assert list(runs.stopped_by.dropna()) == ["time"] * 2
    assert ("status 9" if os.name == "nt" else "ended by a signal") in runs.error[0]
    assert (project.results / "report.html").exists()
    logs = "".join(log.read_text("utf-8") for log in project.results.glob("logs/search/batches/*"))
    assert logs.count("walked with the seed 2") == 2

    kept, more = project.stored(), {"name": "renamed", "python": "own.py:walk", "seeds": [1, 2, 3]}
    project.configure(**WORKBENCH_GRID | {"solvers": [more]})
    project.run("results/runs.csv", "--cores", "1")
    assert kept < project.stored()
    assert len(project.stored() - kept) == 2
