"""The search solvers' speed, for docs/benchmarks.md.

python benchmarks/search.py [peers] [easy] [threads] [growth] [work]
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean, median

from pages import run_parts, write_table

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
HARD_INSTANCES = [
    ("king:11x11", 0.6, 0.6, 25),
    ("king:11x11", 0.9, 0.6, 25),
    ("king:11x11", 0.9, 0.9, 21),
    ("tunnels", 0.9, 0.6, 23),
]
EASY_SECONDS, REPEATS = 0.1, 3
SOLVERS = {
    **{bound: {"bound": bound} for bound in ("none", "mean", "dmean", "copwin", "copwin-tight")},
    **{f"{bound}+td": {"bound": bound, "order": "td"} for bound in ("dmean", "copwin")},
    "sweep": {"method": "sweep"},
}


def instance(
    graph: str, pod: float, rho: float, horizon: int, ends: tuple | None = None
) -> Problem:
    start, target = ends or ENDS[graph]
    motion = {"stay": rho}
    return Problem(graph, start=start, prior={target: 1}, pod=pod, motion=motion, horizon=horizon)


sweep = partial(solve, method="sweep")
dmean_td = partial(solve, bound="dmean", order="td")


def write(part: str, header: list[str], rows: list[list[object]]) -> None:
    write_table("docs/benchmarks.md", f"search-{part}", header, rows, part=part)


def peers() -> None:
    solvers = {"sweep": sweep, "dmean+td": dmean_td, "MILP": partial(solve, method="milp")}
    problems = [instance(*name) for name in PEER_INSTANCES]
    runs = {
        solver: [run(problem, time_limit=PEER_SECONDS) for problem in problems]
        for solver, run in solvers.items()
    }
    for name, *same in zip(PEER_INSTANCES, *runs.values(), strict=True):
        if max(run.value for run in same) > min(run.upper_bound for run in same) + 1e-9:
            raise SystemExit(f"the solvers contradict each other on {name}: {same}")
    rows = []
    for solver, own in runs.items():
        ratios = [
            min(run.seconds, PEER_SECONDS) / ours.seconds
            for run, ours in zip(own, runs["sweep"], strict=True)
            if run.seconds >= 1
        ]
        lead = f"{geometric_mean(ratios):.0f} times" if ratios else ""
        rows.append([solver, sum(run.status == "optimal" for run in own), len(ratios), lead])
    write(
        "peers", ["solver", "proved", "needs 1 s or more on", "there the sweep is faster by"], rows
    )


def easy() -> None:
    """The sweep beside dmean+td, on the instances that the latter proves at once."""
    ratios = {}
    for name in INSTANCES:
        problem = instance(*name)
        if dmean_td(problem, time_limit=EASY_SECONDS).status == "optimal":
            pairs = [(sweep(problem), dmean_td(problem)) for _ in range(REPEATS)]
            ratios[name] = median(ours.seconds / dfs.seconds for ours, dfs in pairs)
    worst = max(ratios, key=ratios.get)
    mean, where = geometric_mean(ratios.values()), "`{}`, pod {}, rho {}, T = {}".format(*worst)
    header = ["easy instances", "the sweep's time over dmean+td's", "at worst", "on"]
    write("easy", header, [[len(ratios), f"{mean:.2f}", f"{ratios[worst]:.2f}", where]])


def threads() -> None:
    rows = []
    for name in HARD_INSTANCES:
        runs = [[sweep(instance(*name), threads=n).seconds for n in (1, 2)] for _ in range(REPEATS)]
        one, two = sorted(runs, key=lambda pair: pair[0] / pair[1])[REPEATS // 2]
        rows.append([f"`{name[0]}`", *name[1:], f"{one:.3g}", f"{two:.3g}", f"{one / two:.2f}"])
    write("threads", ["graph", "pod", "rho", "T", "one thread (s)", "two (s)", "faster by"], rows)


def _in_a_new_process(side: int, horizon: int, target: int) -> tuple[Result, float]:
    result = solve(instance(f"king:{side}x{side}", 0.6, 0.6, horizon, (0, target)), time_limit=10)
    # getrusage would report the parent's peak if that is higher.
    status = Path("/proc/self/status").read_text()
    return result, int(status.split("VmHWM:")[1].split()[0]) / 1024


def growth() -> None:
    rows = []
    for side, horizon, away in (11, 17, 5), (11, 21, 5), (11, 25, 5), (100, 17, 5), (100, 100, 50):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            run, peak = pool.submit(_in_a_new_process, side, horizon, away * (side + 1)).result()
        outcome = f"{run.value:.4f}", f"{run.upper_bound:.4f}", f"{run.seconds:.3g}", f"{peak:.0f}"
        rows.append([f"`king:{side}x{side}`", horizon, *outcome])
    write("growth", ["graph", "T", "value", "upper bound", "seconds", "peak MB"], rows)


def work() -> None:
    problems = [instance(graph, 0.6, *rest) for graph, *rest in product(ENDS, (0.3, 0.9), (15, 25))]
    rows = []
    for name, options in SOLVERS.items():
        runs = [solve(problem, work_limit=1e8, **options) for problem in problems]
        pace = [1e9 * run.seconds / run.work for run in runs]
        rows.append([name, *(f"{pick(pace):.2f}" for pick in (min, median, max))])
    write("work", ["solver", "least ns per unit", "median", "most"], rows)


if __name__ == "__main__":
    warm_up()
    run_parts(peers, easy, threads, growth, work)
