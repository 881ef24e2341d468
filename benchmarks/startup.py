"""How soon `copwin solve` answers, with no compiled kernels and with them."""

import os
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from pages import ROOT, write_table

PROBLEMS = ["examples/grid.yaml", "examples/patrol.yaml"]
COLD_RUNS, WARM_RUNS_AFTER_EACH = 3, 3


def seconds(problem: str, cache: str) -> float:
    variables = os.environ | {"PYTHONPATH": str(ROOT / "lib"), "NUMBA_CACHE_DIR": cache}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    arguments = [sys.executable, "-m", "copwin", "solve", ROOT / problem]
    start = perf_counter()
    subprocess.run(arguments, env=variables, cwd=cache, capture_output=True, check=True)
    return perf_counter() - start


def row(problem: str) -> list[str]:
    cold, warm = [], []
    for _ in range(COLD_RUNS):
        with TemporaryDirectory() as cache:
            cold.append(seconds(problem, cache))
            warm += [seconds(problem, cache) for _ in range(WARM_RUNS_AFTER_EACH)]
    return [f"`{problem}`", f"{median(cold):.1f}", f"{median(warm):.2f}"]


if __name__ == "__main__":
    header = ["`copwin solve`", "first run (s)", "later runs (s)"]
    write_table("docs/benchmarks.md", "startup", header, map(row, PROBLEMS))
