"""How near each baseline comes to the best plan that any method finds, on seeded lattices.

    python benchmarks/baselines.py

The beam's ranking was tuned on other draws of the same kind.
"""

import time

import numpy as np
from pages import write_table

from copwin import Problem, solve

SEEDS = range(30)
BASELINES = "beam", "expanding-square", "parallel-sweep", "greedy", "random"
WORK = 3e8


def instance(seed: int) -> Problem:
    """Up to three heaps of mass, and up to three searchers in a corner who may have to return."""
    random = np.random.default_rng(seed)
    side = int(random.integers(8, 25))
    cells, prior = np.mgrid[:side, :side].T, np.zeros((side, side))
    for _ in range(random.integers(1, 4)):
        squares = np.square(cells - random.integers(side, size=2)).sum(axis=2)
        prior += random.random() * np.exp(-squares / (2 * random.uniform(0.5, side / 5) ** 2))
    return Problem(
        f"{random.choice(['grid', 'king'])}:{side}x{side}",
        start=0,
        end=0 if random.random() < 0.3 else None,
        prior=np.where(prior < prior.max() / 1000, 0, prior),
        pod=random.choice([0.3, 0.6, 0.9]),
        motion={"stay": random.choice([0.5, 0.9, 1])},
        horizon=int(side * random.uniform(2, 3.5)),
        searchers=[{}] * random.integers(1, 4),
    )


def main() -> None:
    problems = list(map(instance, SEEDS))
    values, seconds = {}, {}
    for method in BASELINES:
        solve(problems[0], method=method)  # Compiling is not timed.
        began = time.process_time()
        values[method] = np.array([solve(problem, method=method).value for problem in problems])
        seconds[method] = (time.process_time() - began) / len(problems)
    improved = [solve(problem, method="improve", work_limit=WORK).value for problem in problems]
    best = np.max([improved, *values.values()], axis=0)
    rows = []
    for method, own in values.items():
        shares = own[best > 0] / best[best > 0]
        cells = (f"{of(shares):.0%}" for of in (np.mean, np.median, np.min))
        rows.append([f"`{method}`", *cells, f"{seconds[method]:.3f}"])
    header = ["method", "mean", "median", "worst", "mean CPU seconds"]
    write_table("docs/baselines.md", "baselines", header, rows)


if __name__ == "__main__":
    main()
