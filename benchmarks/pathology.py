"""The three methods for lookahead pathology, side by side on one core.

    python benchmarks/pathology.py

Times are CPU seconds for 30,000 trees, the best of three runs. The simulation's cost is linear in
the trees, so on large ones it is timed on fewer and scaled up.
"""

import time
import timeit

from pages import write_table

from copwin.pathology import Model, measure

TREES = 30_000
LEAVES_TO_SIMULATE = 30_000_000
GRANULARITY = 10
SIMILARITY = 0.5


def seconds(model: Model, method: str, trees: int) -> float:
    measure(model, method=method, trees=1)  # compiling is not timed
    times = timeit.repeat(
        lambda: measure(model, method=method, trees=trees),
        timer=time.process_time,
        repeat=3,
        number=1,
    )
    return min(times) * TREES / trees


def row(branching: int) -> list[object]:
    model = Model(branching, GRANULARITY, SIMILARITY)
    exact = seconds(Model(branching, GRANULARITY), "exact", TREES)
    sampler = seconds(model, "sampler", TREES)
    simulation = seconds(model, "simulation", min(TREES, LEAVES_TO_SIMULATE // model.leaves))
    return [branching, f"{exact:.4f}", f"{sampler:.2f}", f"{simulation:.2f}"]


if __name__ == "__main__":
    header = ["b", "`exact`", "`sampler`", "`simulation`"]
    write_table("docs/pathology.md", "pathology", header, map(row, (2, 3, 5, 10)))
