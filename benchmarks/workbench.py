"""What the pipeline adds to a run: starting the solver, checking its plan and storing the record.

Each solver here answers at once, so all of a batch's time is overhead.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from pages import write_table

import copwin

RUNS = 300
FEW = list(range(15))
PATH = [0] * 17
SOLVERS = {
    "Python function": {"python": "idle.py:solve"},
    "program": {"command": ["echo", json.dumps({"path": PATH})]},
    "Python function that starts threads on import": {"python": "pool.py:solve", "seeds": FEW},
    "built-in (greedy)": {"method": "greedy"},
}


def milliseconds_per_run(solver: dict) -> float:
    """The median time from one stored record to the next, in the workflow's own batch."""
    grid = {"name": "grid", "graph": "grid:11x11", "start": 0, "prior": {60: 1}}
    own = {"name": "idle", "seeds": list(range(RUNS)), "budget": {"time_limit": 0.15}}
    search = {"graphs": [grid], "pod": [0.6], "rho": [0.6], "horizon": [len(PATH)]}
    config = {"studies": ["search"], "search": search | {"solvers": [own | solver]}}
    with TemporaryDirectory() as folder:
        Path(folder, "idle.py").write_text(f"def solve(problem): return {PATH}\n")
        pool = "from multiprocessing.pool import ThreadPool\npool = ThreadPool(2)\n"
        Path(folder, "pool.py").write_text(f"{pool}from idle import solve\n")
        Path(folder, "config.json").write_text(json.dumps(config))
        command = [sys.executable, "-m", "copwin", "reproduce", "results/runs.csv", "--cores", "1"]
        command += ["--configfile", "config.json"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        runs = copwin.load_results(Path(folder, "results")).runs
        assert runs["value"].count() == len((own | solver)["seeds"]), runs["error"].dropna()
        ends = sorted(path.stat().st_mtime for path in Path(folder).glob("results/store/*/*.json"))
    # Over ten runs, since a file's time is kept only to a few milliseconds.
    return 100 * median(later - first for first, later in zip(ends, ends[10:], strict=False))


if __name__ == "__main__":
    rows = ([name, f"{milliseconds_per_run(solver):.1f}"] for name, solver in SOLVERS.items())
    write_table("docs/benchmarks.md", "workbench", ["solver", "ms a run"], rows)
