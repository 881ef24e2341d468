"""`python run.py [PYTEST'S ARGUMENTS]` runs the tests of what depends on the system.

Each group has a Python of its own, and two run at a time. Under Wine, a worker of pytest-xdist that
had run hundreds of tests could allocate no more, and which tests a worker gets is a matter of luck.
A Python under Wine can also hang, though seldom. So a group that passes its time limit is ended and
run once more. It stops at its first failure, so that no failure is hidden by a later hang.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

GROUPS = [  # the longest first
    "search/test_foreign.py test_processes.py",
    "workflow/test_workbench.py",
    "windows",
    "workflow/test_failures.py::test_workers_end_when_snakemake_alone_is_killed",
    "files/test_problem_files.py files/test_raster_forms.py graphs/test_edge_lists.py "
    "graphs/test_formats.py graphs/test_streets.py",
    "maps/test_areas.py maps/test_drift.py maps/test_netcdf.py maps/test_polygons.py",
    "maps/test_rasters.py",
    "maps/test_track_files.py",
    "plans/test_routes.py plans/test_tables.py",
]
# These take minutes under Wine, to test what no system changes.
LEFT_OUT = (
    "in_any_form or function_that_fails or exported_file or global_generators"
    " or (any_way_of_writing_tracks and not -0)"
)
GROUP_SECONDS = 600
STACKS_AFTER_SECONDS = 300  # in one test, so that a hang shows where it is


def exit_code(group):
    """None if the group hangs."""
    options = ["--quiet", "--exitfirst", "-p", "no:cacheprovider", "-k", f"not ({LEFT_OUT})"]
    options += ["-o", f"faulthandler_timeout={STACKS_AFTER_SECONDS}", *sys.argv[1:]]
    command = [sys.executable, "-m", "pytest", *options, *(f"tests/{p}" for p in group.split())]
    # A pipe would stay open for as long as any child of the tests lived.
    with tempfile.TemporaryFile() as log:
        try:
            done = subprocess.run(command, stdout=log, stderr=log, timeout=GROUP_SECONDS)
            code, heading = done.returncode, group
        except subprocess.TimeoutExpired:
            code, heading = None, f"{group}: HUNG, and was ended after {GROUP_SECONDS} s"
        log.seek(0)
        sys.stdout.buffer.write(f"\n{heading}\n".encode() + log.read())
    sys.stdout.flush()
    return code


def passes(group):
    code = exit_code(group)
    return (exit_code(group) if code is None else code) == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        passed = list(pool.map(passes, GROUPS))
    print(f"\n{sum(passed)} of {len(GROUPS)} groups passed")
    sys.exit(not all(passed))
