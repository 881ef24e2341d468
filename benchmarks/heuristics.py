"""What a heuristic of your own pays to score a plan, and to make a move.

    python benchmarks/heuristics.py

Times are CPU microseconds, the least of five runs. `score_many` gets 2,000 random legal plans.
"""

import time
import timeit
from collections.abc import Callable

import numpy as np
from pages import ROOT, write_table

from copwin import Problem, read_problem
from copwin.problem import PartialPlan, score_many

PLANS, DISTINCT = 2000, 100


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


def row(problem: Problem) -> list[str]:
    random, core, distinct = np.random.default_rng(0), problem.core, random_plans(problem)
    plans = distinct[random.integers(DISTINCT, size=PLANS)]
    alone = microseconds(lambda: [core.value(plan) for plan in distinct], DISTINCT)
    together = microseconds(lambda: score_many(problem, plans), PLANS)
    move = microseconds(lambda: random_plan(problem, random), plans[0].size)
    return [f"{alone:,.0f}", f"{together:,.1f}", f"{move:.0f}"]


def main() -> None:
    problems = {
        "`grid:5x5`, T = 10": on_grid(5, 10),
        "the same with 3 searchers": on_grid(5, 10, team=3),
        **{
            f"`{name}.yaml`": read_problem(ROOT / f"examples/variants/{name}.yaml")
            for name in ("apart", "camouflage", "fuel")
        },
        "`grid:50x50`, T = 50": on_grid(50, 50),
        "the same with a still target": on_grid(50, 50, stay=1),
    }
    header = ["problem", "`core.value`", "`score_many`", "a move of `PartialPlan`"]
    rows = ([name, *row(problem)] for name, problem in problems.items())
    write_table("docs/heuristics.md", "heuristics", header, rows)


if __name__ == "__main__":
    main()
