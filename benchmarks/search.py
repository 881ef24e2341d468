"""Benchmarks of the search solvers, on one core. Prints the tables of docs/benchmarks.md.

python benchmarks/search.py [peers] [easy] [nodes] [work] [growth] [threads]
python benchmarks/search.py versus --python OTHER_CHECKOUT/.venv/bin/python
"""

import argparse
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from copwin import Problem, Result, solve
from copwin.search import warm_up

ENDS = {
    "king:11x11": (0, 60),
    "grid:11x11": (0, 60),
    "hex:7x7": (0, 54),
    "hex-spokes:7x7": (0, 54),
    "tube": ("Richmond", "Baker Street"),
    "tunnels": (0, 5),
}
# Each graph meets each pod and each rho once, at horizons from 13 to 21.
PEER_INSTANCES = [
    (graph, (0.3, 0.6, 0.9)[(row + turn) % 3], rho, 13 + 2 * ((3 * row + turn) % 5))
    for row, graph in enumerate(ENDS)
    for turn, rho in enumerate((0.3, 0.6, 0.9))
] + [("grid:11x11", 0.6, 0.6, 13), ("grid:11x11", 0.6, 0.6, 17)]
PEER_SECONDS = 10
INSTANCES = list(product(ENDS, (0.3, 0.6, 0.9), (0.3, 0.6, 0.9), range(5, 26, 2)))
# Four that take a few seconds, then five that the release leaves open.
HARD_INSTANCES = [
    ("king:11x11", 0.6, 0.6, 25),
    ("king:11x11", 0.9, 0.6, 25),
    ("king:11x11", 0.9, 0.9, 21),
    ("tunnels", 0.9, 0.6, 23),
    ("king:11x11", 0.6, 0.9, 25),
    ("king:11x11", 0.9, 0.9, 23),
    ("king:11x11", 0.9, 0.9, 25),
    ("hex-spokes:7x7", 0.9, 0.9, 25),
    ("tunnels", 0.9, 0.6, 25),
]
EASY_SECONDS, SHORT_SECONDS, LONG_SECONDS, REPEATS = 0.1, 20, 100, 3
# Runs in the other checkout, so it keeps to the release's interface.
TIMER = """
import json, sys
from copwin import Problem, solve
for line in sys.stdin:
    graph, (start, target), pod, rho, horizon, seconds = json.loads(line)
    problem = Problem(
        graph, start=start, prior={target: 1}, pod=pod, motion={"stay": rho}, horizon=horizon
    )
    run = solve(problem, time_limit=seconds)
    print(json.dumps([run.status, run.value, run.upper_bound, run.seconds]), flush=True)
"""
SOLVERS = {
    **{bound: {"bound": bound} for bound in ("none", "mean", "dmean", "copwin", "copwin-tight")},
    **{f"{bound}+td": {"bound": bound, "order": "td"} for bound in ("dmean", "copwin")},
    "sweep": {},
}


def instance(
    graph: str, pod: float, rho: float, horizon: int, ends: tuple | None = None
) -> Problem:
    start, target = ends or ENDS[graph]
    motion = {"stay": rho}
    return Problem(graph, start=start, prior={target: 1}, pod=pod, motion=motion, horizon=horizon)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def peers() -> None:
    header("graph", "pod", "rho", "T", "optimum", "sweep (s)", "dmean+td (s)", "MILP (s)")
    ratios = {"dmean+td": [], "MILP": []}
    for name in PEER_INSTANCES:
        problem = instance(*name)
        sweep = solve(problem, time_limit=PEER_SECONDS)
        dfs = solve(problem, bound="dmean", order="td", time_limit=PEER_SECONDS)
        milp = solve(problem, method="milp", time_limit=PEER_SECONDS)
        outcomes = {
            "sweep": (sweep.value, sweep.status == "optimal", sweep.seconds),
            "dmean+td": (dfs.value, dfs.status == "optimal", dfs.seconds),
            "MILP": (milp.value, milp.status == "optimal", milp.seconds),
        }
        for solver, (value, proved, seconds) in outcomes.items():
            if value > sweep.upper_bound + 1e-9 or (proved and value < sweep.value - 2e-6):
                raise SystemExit(f"{solver} gives {value} on {name}, the sweep {sweep.value}")
            if solver in ratios and seconds >= 1:
                ratios[solver].append(min(seconds, PEER_SECONDS) / sweep.seconds)
        times = [f"{t:.3g}" if done else f"> {PEER_SECONDS}" for _, done, t in outcomes.values()]
        row(f"`{name[0]}`", *name[1:], f"{sweep.value:.6f}", *times)
    header("peer", "instances on which it needs 1 s or more", "the sweep is faster by")
    for solver, faster in ratios.items():
        row(solver, len(faster), f"{geometric_mean(faster):.0f} times")


def nodes() -> None:
    header("bound", "million nodes a second")
    problem = instance("grid:11x11", 0.6, 0.6, 17)
    for bound in ("copwin", "copwin-tight", "dmean", "mean"):
        runs = [solve(problem, bound=bound, time_limit=1) for _ in range(3)]
        row(bound, f"{median(run.nodes / run.seconds for run in runs) / 1e6:.2f}")


def work() -> None:
    header("solver", "least ns per unit", "median", "most")
    problems = [instance(graph, 0.6, *rest) for graph, *rest in product(ENDS, (0.3, 0.9), (15, 25))]
    for name, options in SOLVERS.items():
        runs = [solve(problem, work_limit=1e8, **options) for problem in problems]
        pace = [1e9 * run.seconds / run.work for run in runs]
        row(name, *(f"{pick(pace):.2f}" for pick in (min, median, max)))


def _in_a_new_process(side: int, horizon: int, target: int) -> tuple[Result, float]:
    result = solve(instance(f"king:{side}x{side}", 0.6, 0.6, horizon, (0, target)), time_limit=10)
    # getrusage would report the parent's peak if that is higher.
    status = Path("/proc/self/status").read_text()
    return result, int(status.split("VmHWM:")[1].split()[0]) / 1024


def growth() -> None:
    header("graph", "T", "status", "greedy", "value", "upper bound", "seconds", "peak MB")
    cases = [(11, horizon, 5) for horizon in (13, 17, 21, 25)]
    cases += [(side, 17, 5) for side in (25, 50, 100)] + [(100, 100, 50)]
    for side, horizon, away in cases:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            run, peak = pool.submit(_in_a_new_process, side, horizon, away * (side + 1)).result()
        values = (f"{value:.4f}" for value in (run.trace[0].value, run.value, run.upper_bound))
        row(
            f"`king:{side}x{side}`",
            horizon,
            run.status,
            *values,
            f"{run.seconds:.3g}",
            f"{peak:.0f}",
        )


def easy() -> None:
    """The sweep beside dmean+td, on the instances that the latter proves at once."""
    ratios = {}
    for name in INSTANCES:
        problem, peer = instance(*name), {"bound": "dmean", "order": "td"}
        if solve(problem, time_limit=EASY_SECONDS, **peer).status == "optimal":
            pairs = [(solve(problem), solve(problem, **peer)) for _ in range(REPEATS)]
            ratios[name] = median(sweep.seconds / dfs.seconds for sweep, dfs in pairs)
    header("easy instances", "the sweep's time over dmean+td's", "at worst", "on")
    worst = max(ratios, key=ratios.get)
    row(len(ratios), f"{geometric_mean(ratios.values()):.2f}", f"{ratios[worst]:.2f}", worst)


def threads() -> None:
    header("graph", "pod", "rho", "T", "one thread (s)", "two (s)", "faster by")
    for name in HARD_INSTANCES:
        runs = [[solve(instance(*name), threads=n).seconds for n in (1, 2)] for _ in range(REPEATS)]
        one, two = sorted(runs, key=lambda pair: pair[0] / pair[1])[REPEATS // 2]
        row(f"`{name[0]}`", *name[1:], f"{one:.3g}", f"{two:.3g}", f"{one / two:.2f}")


class Run(NamedTuple):
    status: str
    value: float
    upper_bound: float
    seconds: float


Timer = Callable[[tuple, float], Run]


@contextmanager
def _other_checkout(python: str) -> Iterator[Timer]:
    # An inherited path would make the other Python run this checkout.
    variables = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-c", TIMER], env=variables, **pipes) as process:

        def timer(name: tuple, seconds: float) -> Run:
            request = json.dumps([name[0], ENDS[name[0]], *name[1:], seconds])
            print(request, file=process.stdin, flush=True)
            return Run(*json.loads(process.stdout.readline()))

        yield timer


def _this_checkout(name: tuple, seconds: float) -> Run:
    run = solve(instance(*name), time_limit=seconds)
    return Run(run.status, run.value, run.upper_bound, run.seconds)


def _attempts(timer: Timer, name: tuple) -> tuple[Run, Run]:
    """The run within the short limit, and a longer one if that proved nothing."""
    short = timer(name, SHORT_SECONDS)
    return short, short if short.status == "optimal" else timer(name, LONG_SECONDS)


def _print_speedups(slow: list[tuple[tuple[Run, Run], tuple[Run, Run]]]) -> None:
    header("limit (s)", "instances", "proved by the other", "faster by", "on those it proved")
    for attempt, limit in enumerate((SHORT_SECONDS, LONG_SECONDS)):
        pairs = [(other[attempt], this[attempt]) for other, this in slow]
        proved = [(other, this) for other, this in pairs if other.status == "optimal"]
        means = (
            geometric_mean(other.seconds / this.seconds for other, this in some)
            for some in (pairs, proved)
        )
        row(limit, len(pairs), len(proved), *(f"{mean:.2f}" for mean in means))


def versus(python: str) -> None:
    """The default solver beside another checkout's. A time-out counts as the time that it ran."""
    header("graph", "pod", "rho", "T", "the other (s)", "this (s)")
    within_short, slow = [], []
    with _other_checkout(python) as timer:
        for name in INSTANCES:
            other, this = _attempts(timer, name), _attempts(_this_checkout, name)
            runs = other + this
            if max(run.value for run in runs) > min(run.upper_bound for run in runs) + 1e-9:
                raise SystemExit(f"the two contradict each other on {name}: {runs}")
            within_short.append((other[0], this[0]))
            if other[0].seconds >= 1:
                slow.append((other, this))
                times = (
                    f"{'> ' * (run.status != 'optimal')}{run.seconds:.3g}" for _, run in slow[-1]
                )
                row(f"`{name[0]}`", *name[1:], *times)
    _print_speedups(slow)
    header("checkout", f"proved in {SHORT_SECONDS} s", "largest gap", "seconds in all")
    for checkout, runs in zip(("the other", "this"), zip(*within_short, strict=True), strict=True):
        gaps = [run.upper_bound / run.value - 1 for run in runs if run.status != "optimal"]
        seconds = sum(run.seconds for run in runs)
        row(checkout, len(runs) - len(gaps), f"{max(gaps, default=0):.2%}", f"{seconds:.0f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, easy, nodes, work, growth, threads)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; all by default")
    parser.add_argument("--python", help="another checkout's Python, which adds the part versus")
    arguments = parser.parse_args()
    if arguments.python:
        parts["versus"] = lambda: versus(arguments.python)
    chosen = arguments.parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"no part named {', '.join(unknown)}; versus needs --python")
    warm_up()
    for name in chosen:
        parts[name]()
