"""The three methods for lookahead pathology, side by side on one core.

    python benchmarks/pathology.py

Times are CPU seconds for 30,000 trees, the best of three runs. The simulation's cost is linear in
the trees, so on large ones it is timed on fewer and scaled up.
"""

import platform
import time
import timeit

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


def main() -> None:
    print(f"g = {GRANULARITY}, s = {SIMILARITY} (exact: s = 0), on {platform.machine()}\n")
    print("| b | exact (s) | sampler (s) | simulation (s) | trees simulated | sampler's speed-up |")
    print("|--:|--:|--:|--:|--:|--:|")
    for branching in (2, 3, 5, 10):
        model = Model(branching, GRANULARITY, SIMILARITY)
        simulated = min(TREES, LEAVES_TO_SIMULATE // model.leaves)
        exact = seconds(Model(branching, GRANULARITY), "exact", TREES)
        sampler = seconds(model, "sampler", TREES)
        simulation = seconds(model, "simulation", simulated)
        print(
            f"| {branching} | {exact:.4f} | {sampler:.2f} | {simulation:.2f} | {simulated:,} "
            f"| {simulation / sampler:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
