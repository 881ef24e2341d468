"""Writing a long plan on a large map: five searchers, 5,000 steps, 1,000 x 1,000 cells.

    python benchmarks/plans.py

Times are CPU seconds of one run, and each includes checking and replaying the plan.
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from copwin import Problem, plans

SIDE, SEARCHERS, HORIZON = 1000, 5, 5000
WRITERS = {
    "plan.csv": plans.write_csv,
    "left.tif": plans.write_remaining,
    "plan.png": plans.save_plot,
    "plan.gif": plans.save_plot,
}


def main() -> None:
    random = np.random.default_rng(0)
    starts = np.linspace(0.1 * SIDE, 0.9 * SIDE, SEARCHERS).astype(int)
    walks = starts[:, None] + random.integers(-1, 2, (2, SEARCHERS, HORIZON)).cumsum(axis=2)
    rows, columns = walks.clip(0, SIDE - 1)
    problem = Problem(
        f"king:{SIDE}x{SIDE}",
        searchers=[{"start": start * SIDE + start} for start in starts.tolist()],
        prior=random.random((20, 20)),
        pod=0.6,
        motion={"stay": 1},
        horizon=HORIZON,
    )
    paths = (rows * SIDE + columns).tolist()
    print("| file | seconds | MB |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            began, file = time.process_time(), Path(folder, name)
            write(problem, paths, file)
            print(
                f"| {name} | {time.process_time() - began:.1f} | {file.stat().st_size / 1e6:.1f} |"
            )


if __name__ == "__main__":
    main()
