"""Both SLURM routes against a local run, and a disk that really fills. See `make test-cluster`."""

import subprocess

import pytest
from workflow_harness import WORKBENCH_GRID, Project

pytestmark = pytest.mark.cluster

GRID = {"horizon": [4, 12], "budget": {"dfs": {"work_limit": 1_000_000}}}
KILLED_ONCE = """
import os, subprocess, time
from pathlib import Path

def bound(problem, mass, vertex, searches_left):
    if not Path("cancelled").exists():
        Path("cancelled").touch()
        subprocess.run(["scancel", os.environ["SLURM_JOB_ID"]])
        time.sleep(600)
    return 1.0
"""
PROFILE = [
    *("--profile", "workflow/profiles/slurm"),
    *("--slurm-no-account", "--slurm-init-seconds-before-status-checks", "3"),
]


def tables(project):
    names = ("runs", "unbounded", "traces", "cuts")
    return [project.table(name).drop(columns="seconds", errors="ignore").to_csv() for name in names]


def jobs_run_in(project):
    """SLURM's own record of each job."""
    listed = subprocess.check_output(["scontrol", "--oneliner", "show", "jobs"], text=True)
    return [line for line in listed.splitlines() if f"WorkDir={project.folder} " in line]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("local"))
    project.configure(**GRID)
    project.run()
    assert "work" in set(project.table().stopped_by)
    return tables(project)


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path)
    project.configure(**GRID)
    return project


def test_one_allocation(project, local):
    project.append("job.sh", '#!/bin/sh\nexec "$@" --cores "$SLURM_CPUS_PER_TASK"\n')
    project.run(before=["sbatch", "--wait", "--cpus-per-task=2", "job.sh"])
    assert len(jobs_run_in(project)) == 1
    assert tables(project) == local
    assert (project.results / "report.html").exists()


def test_a_job_for_each_batch(project, local):
    project.run(*PROFILE)
    jobs = jobs_run_in(project)
    assert len(jobs) == 3  # Two batches and the notebook.
    assert sum("TimeLimit=00:11:00" in job and "MinMemoryNode=1212M" in job for job in jobs) == 2
    assert tables(project) == local
    assert (project.results / "report.html").exists()


def test_functions_and_programs_give_the_same_rows_as_at_home_and_resume(project, tmp_path_factory):
    home = Project.create(tmp_path_factory.mktemp("home"))
    for each, arguments in (home, []), (project, PROFILE):
        each.configure(**WORKBENCH_GRID)
        each.run("results/runs.csv", *arguments)
    assert jobs_run_in(project)
    assert list(project.table().status) == ["optimal", *["limit"] * 4] * 2
    assert tables(project) == tables(home)

    kept, more = project.stored(), {"name": "walk", "python": "own.py:walk", "seeds": [1, 2, 3]}
    project.configure(**WORKBENCH_GRID | {"solvers": [more]})
    project.run("results/runs.csv", *PROFILE)
    assert kept < project.stored()
    assert len(project.stored() - kept) == 2


def test_a_cancelled_job_is_retried_with_more_time(project):
    project.append("mine.py", KILLED_ONCE)
    project.configure(solvers=["dmean", "mine.py:bound"])
    project.run("results/runs.csv", *PROFILE)
    assert sum("TimeLimit=00:22:00" in job for job in jobs_run_in(project)) == 1
    assert list(project.table().status) == ["optimal"] * 4


def test_the_same_command_goes_on_after_a_full_disk(project):
    """This needs no SLURM, but it does need root, to mount a small disk."""
    project.configure(pod=[step / 20 for step in range(1, 20)])
    project.results.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=500k", "none", project.results], check=True)
    try:
        assert "No space left on device" in project.run(succeeds=False)
        kept = project.stored()
        subprocess.run(["mount", "-o", "remount,size=20m", project.results], check=True)
        project.run()
        assert set() < kept < project.stored()
        assert list(project.table().status) == ["optimal"] * 19 * 3
    finally:
        subprocess.run(["umount", project.results], check=True)
