"""`python run.py [PYTEST'S ARGUMENTS]` runs the tests of what depends on the system.

Each group has a Python of its own, and two run at a time. Under Wine, a worker of pytest-xdist that
had run hundreds of tests could allocate no more, and which tests a worker gets is a matter of luck.
"""

import subprocess
import sys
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


def passes(group):
    options = "--quiet", "-p", "no:cacheprovider", "-k", f"not ({LEFT_OUT})", *sys.argv[1:]
    command = [sys.executable, "-m", "pytest", *options, *(f"tests/{p}" for p in group.split())]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    sys.stdout.buffer.write(f"\n{group}\n".encode() + done.stdout)
    sys.stdout.flush()
    return done.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        passed = list(pool.map(passes, GROUPS))
    print(f"\n{sum(passed)} of {len(GROUPS)} groups passed")
    sys.exit(not all(passed))
