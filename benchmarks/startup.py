"""How soon `copwin solve` answers, with no compiled kernels and with them.

python benchmarks/startup.py [OTHER_CHECKOUT]

Another checkout's code takes turns with this one's, on the same Python and libraries.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = ["examples/grid.yaml", "examples/patrol.yaml", "examples/grid.yaml --plot plan.gif"]
COLD_RUNS, WARM_RUNS = 3, 9


def seconds(checkout: Path, command: str, cache: Path) -> float:
    problem, *options = command.split()
    variables = os.environ | {"PYTHONPATH": str(checkout / "lib"), "NUMBA_CACHE_DIR": str(cache)}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    arguments = [sys.executable, "-m", "copwin", "solve", ROOT / problem, *options]
    start = perf_counter()
    subprocess.run(arguments, env=variables, cwd=cache, capture_output=True, check=True)
    return perf_counter() - start


def medians(checkouts: list[Path], command: str) -> list[tuple[float, ...]]:
    """For each checkout, the seconds with an empty cache and with a full one."""
    with TemporaryDirectory() as folder:
        times = []
        for run in range(COLD_RUNS + WARM_RUNS):
            times.append([])
            for index, checkout in enumerate(checkouts):
                (cache := Path(folder, f"{index}-{min(run, COLD_RUNS - 1)}")).mkdir(exist_ok=True)
                times[-1].append(seconds(checkout, command, cache))
    return [(median(own[:COLD_RUNS]), median(own[COLD_RUNS:])) for own in zip(*times, strict=True)]


def main() -> None:
    checkouts = {"this": ROOT} | {name: Path(name).resolve() for name in sys.argv[1:]}
    print("| `copwin solve` | checkout | first run (s) | later runs (s) |\n|---|---|--:|--:|")
    for command in COMMANDS:
        for name, (cold, warm) in zip(
            checkouts, medians([*checkouts.values()], command), strict=True
        ):
            print(f"| `{command}` | {name} | {cold:.1f} | {warm:.2f} |", flush=True)


if __name__ == "__main__":
    main()
