"""The default method on large maps, in 4 minutes. Writes the table of docs/large-maps.md.

Its limits are seconds of processor time on one core, so that other work matters less.
"""

import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from pages import write_table
from scipy.ndimage import gaussian_filter

from copwin import Problem, _compiling, solve
from copwin.problem import Tracks

STILL = {"stay": 1}


def hills(side: int, count: int) -> np.ndarray:
    """Bells of random places, widths and heights."""
    random, (rows, columns) = np.random.default_rng(0), np.ogrid[:side, :side]
    prior = np.zeros((side, side))
    for row, column, width, height in random.uniform(
        [0.1 * side, 0.1 * side, 0.02 * side, 0.5],
        [0.9 * side, 0.9 * side, 0.08 * side, 2],
        (count, 4),
    ):
        prior += height * np.exp(-((rows - row) ** 2 + (columns - column) ** 2) / (2 * width**2))
    return prior


def terrain(side: int) -> np.ndarray:
    """A lost person: a bell about the centre, over patches of likely and unlikely ground."""
    rows, columns = np.ogrid[:side, :side]
    bell = np.exp(-((rows - side / 2) ** 2 + (columns - side / 2) ** 2) / (side / 3) ** 2)
    noise = gaussian_filter(np.random.default_rng(0).normal(size=(side, side)), 3)
    return bell * np.array([0, 1, 1.6])[np.digitize(noise / noise.std(), [-0.8, 1.2])]


def drifters(side: int, count: int, horizon: int) -> Tracks:
    """Particles that spread, each at its own speed, on a current to the east."""
    random = np.random.default_rng(0)
    speeds = random.normal([0, 0.15], 0.04, (count, 1, 2))
    moves = speeds + random.normal(0, 0.2, (count, horizon, 2))
    cells = (random.normal([side / 2, side / 4], 4, (count, 1, 2)) + moves.cumsum(axis=1)).round()
    rows, columns = np.moveaxis(cells.clip(0, side - 1).astype(int), 2, 0)
    return Tracks(rows * side + columns, np.ones(count))


def posed(lattice: str, side: int, start: int, team: int, **keys: object) -> Problem:
    return Problem(f"{lattice}:{side}x{side}", searchers=[{"start": start}] * team, **keys)


CASES = {
    "terrain": lambda: posed(
        "king", 600, 180_300, 1, prior=terrain(600), pod=0.8, motion=STILL, horizon=1000
    ),
    "drone": lambda: posed(
        "grid", 120, 7260, 1, prior=terrain(120), pod=1, radius=1, motion=STILL, horizon=3333
    ),
    "million": lambda: posed(
        "king", 1000, 500_500, 5, prior=hills(1000, 12), pod=0.8, motion=STILL, horizon=5000
    ),
    "urgent": lambda: posed(
        "king",
        300,
        45_150,
        2,
        prior=terrain(300),
        pod=0.8,
        motion=STILL,
        horizon=500,
        reward=np.linspace(1, 0.002, 500),
    ),
    "datum": lambda: posed(
        "king", 100, 0, 1, prior={5050: 1}, pod=0.6, motion={"stay": 0.6}, horizon=100
    ),
    "wanderer": lambda: posed(
        "king", 150, 0, 3, prior=hills(150, 4), pod=0.8, motion={"stay": 0.8}, horizon=250
    ),
    "drifters": lambda: posed(
        "king", 120, 0, 2, pod=0.8, motion={"tracks": drifters(120, 5000, 200)}, horizon=200
    ),
}


SECONDS = 30


def measure(case: str) -> list[str]:
    """A row, with the process's peak memory."""
    _compiling.perf_counter = time.process_time
    problem = CASES[case]()
    greedy, first = solve(problem, method="greedy"), solve(problem, time_limit=1)
    last = solve(problem, time_limit=SECONDS)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    values = (f"{result.value:.6f}" for result in (greedy, first, last))
    return [f"`{case}`", *values, f"{last.upper_bound:.4f}", f"{last.gap:.1%}", f"{peak:.2f}"]


def rows() -> Iterator[list[str]]:
    for case in CASES:
        # A process for each case, so that the peak is its own.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            row = pool.submit(measure, case).result()
        print(*row, flush=True)
        yield row


if __name__ == "__main__":
    header = ["case", "greedy", "1 s", f"{SECONDS} s", "bound", "gap", "peak (GB)"]
    write_table("docs/large-maps.md", "large-maps", header, rows())
