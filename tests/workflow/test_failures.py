"""Mistakes, crashes, kills and wrong bounds."""

import time
from contextlib import suppress

import psutil
import pytest
from process_harness import assert_ended

TROUBLED_BOUND = """
import time
from pathlib import Path

def bound(problem, mass, vertex, searches_left):
    if problem.pod[0] == 0.9 and Path("trouble").exists():
        {trouble}
    return 1.0
"""


def arrange_trouble(project, trouble):
    """Add a solver that, at one pod, misbehaves for as long as the file `trouble` exists."""
    project.append("mine.py", TROUBLED_BOUND.format(trouble=trouble))
    project.append("trouble", "")
    project.configure(solvers=["dmean", "mine.py:bound"])


def assert_recovers(project, *arguments):
    kept = project.stored()
    (project.folder / "trouble").unlink()
    project.run(*arguments)
    assert kept < project.stored()
    assert list(project.table().status) == ["optimal"] * 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("search: {horizons: [5]}", "unknown key 'horizons'; did you mean 'horizon'?"),
        ("search: {pod: [0.5], pod: [0.6]}", "duplicate key 'pod'"),
    ],
)
def test_a_mistake_is_refused_before_any_job(project, text, message):
    (project.folder / "grid.yaml").write_text(text)
    output = project.run(succeeds=False)
    assert message in output
    assert "Traceback" not in output
    assert not project.results.exists()


def test_a_crash_is_reported_fails_the_workflow_and_is_retried(project):
    arrange_trouble(project, "raise ZeroDivisionError('<oops>')")
    assert "Runs that crashed: 1" in project.run(succeeds=False)
    runs = project.table()
    assert list(runs.status) == ["optimal"] * 3 + ["error"]
    assert runs.value.isna().sum() == 1
    assert "ZeroDivisionError: &lt;oops&gt;" in project.report()

    assert_recovers(project)
    assert "oops" not in project.report()


def start_and_hang(project):
    """Snakemake, and all of its descendants once one of them hangs."""
    arrange_trouble(project, "Path('waiting').touch(); time.sleep(600)")
    # Quietly, since nothing reads its pipe, which on Windows holds only 4 kB.
    process = project.start("results/runs.csv", "--cores", "1", "--quiet", "all")
    deadline = time.monotonic() + 600
    while not (project.folder / "waiting").exists():
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return process, psutil.Process(process.pid).children(recursive=True)


def test_the_same_command_goes_on_after_kill_9(project):
    process, descendants = start_and_hang(project)
    try:
        assert "Another workflow is running" in project.run(succeeds=False)
    finally:
        for each in process, *descendants:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.communicate()
    assert list((project.folder / ".snakemake/locks").iterdir())
    assert list((project.folder / ".snakemake/incomplete").iterdir())
    assert_recovers(project, "results/runs.csv")


def test_workers_end_when_snakemake_alone_is_killed(project):
    process, descendants = start_and_hang(project)
    with process:
        process.kill()
        assert len(descendants) >= 2
        for each in descendants:
            assert_ended(each.pid)


def test_a_value_above_a_bound_fails_the_workflow(project):
    project.append("mine.py", "def too_low(problem, mass, vertex, searches_left): return 0.0\n")
    project.configure(solvers=["sweep", "mine.py:too_low"])
    output = project.run(succeeds=False)
    assert "Upper bounds that are wrong" in output
    assert "of too_low" in output
    assert len(project.table()) == 4
    assert not (project.results / "report.html").exists()
