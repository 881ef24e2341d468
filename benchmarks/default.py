"""The default method on generated problems that it was not tuned on. Writes docs/default.md.

python benchmarks/default.py [mid_size] [varied] [peers]

The first two take 6 and 20 minutes of one core. Their limits are seconds of processor time, so that
other work on the machine matters less. Seeds below 7000 are for tuning.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import generated
from pages import run_parts, write_table

from copwin import Problem, Result, _compiling, solve
from copwin.search import write_mps

HELD_OUT, SEEDS = 7000, range(3)
PEER_SECONDS = 20
VARIED = {1: 48, 10: 12}  # how many problems are run with each limit


def solved(problem: Problem, seconds: float, **options: object) -> Result:
    _compiling.perf_counter = time.process_time
    try:
        return solve(problem, time_limit=seconds, **options)
    finally:
        _compiling.perf_counter = time.perf_counter


def mid_size_row(name: str, problem: Problem) -> list[str]:
    """The best known plan is the best of these runs, and of one of `improve` for 10 s."""
    short, long = ([solved(problem, each, seed=seed) for seed in SEEDS] for each in (1, 10))
    brief, longest = solved(problem, 3), solved(problem, 30, seed=len(SEEDS))
    others = brief, longest, solved(problem, 10, method="improve", seed=len(SEEDS))
    best = max(result.value for result in (*short, *long, *others))
    shares = [[result.value / best for result in runs] for runs in (short, long)]
    plans = [f"{mean(each):.1%} ({min(each):.1%})" for each in shares]
    return [name, f"{best:.6f}", *plans, f"{brief.gap:.1%}", f"{longest.gap:.1%}"]


def mid_size() -> None:
    header = ["problem", "best known", "plan, 1 s", "plan, 10 s", "gap, 3 s", "gap, 30 s"]
    rows = (mid_size_row(*generated.mid_size(HELD_OUT + each)) for each in range(5))
    write_table("docs/default.md", "default-mid-size", header, rows, part="mid_size")


def against_the_others(problem: Problem, seconds: float) -> tuple[float, float, float]:
    """The default's gap, and how far its plan and its bound are behind the best other method's.

    The methods that draw at random are taken in the mean of their seeds.
    """
    exact = ["branch"] if problem.core.extensions else ["branch", "sweep"]
    ours = [solved(problem, seconds, seed=seed) for seed in SEEDS]
    others = [[solved(problem, seconds, method="improve", seed=seed) for seed in SEEDS]]
    others += [[solved(problem, seconds, method=method)] for method in (*exact, "beam")]
    values, bounds = (
        [mean(getattr(result, field) for result in runs) for runs in (ours, *others)]
        for field in ("value", "upper_bound")
    )
    gap = mean(result.gap for result in ours)
    return gap, 1 - values[0] / max(values[1:]), bounds[0] / min(bounds[1:]) - 1


def _varied_rows() -> Iterator[list[str]]:
    for seconds, count in VARIED.items():
        rows = []
        for seed in range(HELD_OUT, HELD_OUT + count):
            name, problem = generated.varied(seed)
            rows.append(against_the_others(problem, seconds))
            print(name, f"{seconds} s:", *(f"{each:.2%}" for each in rows[-1]), flush=True)
        figures = (f"{median(each):z.1%} ({max(each):z.1%})" for each in zip(*rows, strict=True))
        behind = sum(plan > 0.01 or bound > 0.03 for _, plan, bound in rows)
        yield [f"{seconds} s", *figures, f"{behind} of {count}"]


def varied() -> None:
    header = ["limit", "gap", "plan below the best other's", "bound above the best other's"]
    header += ["behind"]
    write_table("docs/default.md", "default-varied", header, _varied_rows(), part="varied")


def by_scip(problem: Problem) -> tuple[float, float, float]:
    """SCIP's value, bound and seconds on the exported program."""
    from pyscipopt import Model

    model = Model()
    model.hideOutput()
    with TemporaryDirectory() as folder:
        write_mps(problem, file := Path(folder, "model.mps"))
        model.readProblem(str(file))
    model.setParams({"limits/time": PEER_SECONDS, "timing/clocktype": 1})
    model.optimize()
    return max(model.getPrimalbound(), 0), min(model.getDualbound(), 1), model.getSolvingTime()


def _peer_rows() -> Iterator[list[str]]:
    for name, problem in generated.small(HELD_OUT):
        ours, highs = (
            solved(problem, PEER_SECONDS),
            solve(problem, method="milp", time_limit=PEER_SECONDS),
        )
        runs = [*((r.value, r.upper_bound, r.seconds) for r in (ours, highs)), by_scip(problem)]
        if max(run[0] for run in runs) > min(run[1] for run in runs) + 1e-5:
            raise SystemExit(f"on {name} a value is above a bound: {runs}")
        yield [name, *(f"{value:.4f} to {bound:.4f}, {took:.2f} s" for value, bound, took in runs)]


def peers() -> None:
    header = ["problem", "the default", "HiGHS", "SCIP"]
    write_table("docs/default.md", "default-peers", header, _peer_rows(), part="peers")


if __name__ == "__main__":
    run_parts(mid_size, varied, peers)
