"""What a heuristic of your own pays to score a plan, and to make a move.

    python benchmarks/heuristics.py [LIB]

Times are CPU microseconds, the least of five runs. `score_many` gets 2,000 random legal plans.
LIB is the `lib` folder of another version, whose `core.value` is timed on the first problem too.
"""

import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable

import numpy as np

from copwin import Problem, read_problem
from copwin.problem import PartialPlan, score_many

PLANS, DISTINCT = 2000, 100
OTHER_VERSION = """
import time, timeit, numpy, copwin
keys = dict(start=0, prior="uniform", pod=0.6, motion=dict(stay=0.6), horizon=10)
core, plans = copwin.Problem("grid:5x5", **keys).core, numpy.array({plans})
call = lambda: [core.value(plan) for plan in plans]
print(min(timeit.repeat(call, timer=time.process_time, number=1, repeat=5)) * 1e6 / len(plans))
"""


def on_grid(side: int, horizon: int, team: int = 1, stay: float = 0.6) -> Problem:
    keys = {"start": 0, "prior": "uniform", "pod": 0.6, "motion": {"stay": stay}}
    return Problem(f"grid:{side}x{side}", **keys, horizon=horizon, searchers=[{}] * team)


def random_plan(problem: Problem, random: np.random.Generator) -> PartialPlan:
    plan = PartialPlan(problem)
    while plan.waiting:
        plan = plan.after(plan.waiting[0], random.choice(plan.moves(plan.waiting[0])))
    return plan


def random_plans(problem: Problem) -> np.ndarray:
    random = np.random.default_rng(0)
    return np.array([random_plan(problem, random).states for _ in range(DISTINCT)])


def microseconds(call: Callable[[], object], each_of: int) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=5)) * 1e6 / each_of


def row(problem: Problem) -> str:
    random, core, distinct = np.random.default_rng(0), problem.core, random_plans(problem)
    plans = distinct[random.integers(DISTINCT, size=PLANS)]
    alone = microseconds(lambda: [core.value(plan) for plan in distinct], DISTINCT)
    together = microseconds(lambda: score_many(problem, plans), PLANS)
    move = microseconds(lambda: random_plan(problem, random), plans[0].size)
    return f"{alone:,.0f} | {together:,.1f} | {alone / together:.0f} | {move:.0f}"


def in_another_version(lib: str) -> float:
    program = OTHER_VERSION.format(plans=random_plans(on_grid(5, 10)).tolist())
    environment = os.environ | {"PYTHONPATH": lib}
    return float(subprocess.check_output([sys.executable, "-c", program], env=environment))


def main() -> None:
    for lib in sys.argv[1:]:
        print(f"`core.value` of {lib} on the first problem: {in_another_version(lib):.0f}\n")
    problems = {
        "`grid:5x5`, T = 10": on_grid(5, 10),
        "the same with 3 searchers": on_grid(5, 10, team=3),
        **{
            f"`{name}.yaml`": read_problem(f"examples/variants/{name}.yaml")
            for name in ("apart", "camouflage", "fuel")
        },
        "`grid:50x50`, T = 50": on_grid(50, 50),
        "the same with a still target": on_grid(50, 50, stay=1),
    }
    print("| problem | `core.value` | `score_many` | ratio | a move |\n|---|--:|--:|--:|--:|")
    for name, problem in problems.items():
        print(f"| {name} | {row(problem)} |", flush=True)


if __name__ == "__main__":
    main()
