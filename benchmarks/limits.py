"""How closely the solvers keep to a limit on time or work, and how soon they obey Ctrl-C.

python benchmarks/limits.py [cpu]

With `cpu` the solvers' clock is the process's own, for a machine that is busy with other work.
"""

import signal
import sys
from time import perf_counter, process_time

from copwin import Problem, load_graph, solve
from copwin.search import _meter, warm_up

SECONDS, WORK = 1, 1e6
DMEAN, COPWIN = {"bound": "dmean"}, {"bound": "copwin", "order": "td"}
SWEEP, AUTO, BRANCH, MILP = ({"method": name} for name in ("sweep", "auto", "branch", "milp"))
# The graph, the horizon, whether every vertex is a start, and the solvers.
CASES = [
    ("complete:1000", 100, False, [SWEEP, DMEAN, COPWIN, AUTO, BRANCH, MILP]),
    ("grid:100x100", 100, True, [SWEEP, DMEAN, AUTO, BRANCH]),
    ("grid:100x100", 1000, False, [SWEEP, DMEAN, AUTO]),
    ("king:300x300", 40, False, [SWEEP, DMEAN, {"bound": "none"}, AUTO, BRANCH]),
    ("king:1000x1000", 1000, False, [AUTO]),
    ("grid:60x60", 4, True, [COPWIN, MILP]),
    ("cycle:3000", 400, True, [SWEEP, AUTO]),
    ("king:11x11", 40, False, [SWEEP, DMEAN, AUTO, BRANCH, MILP]),
]


def instance(name: str, horizon: int, anywhere: bool) -> Problem:
    graph = load_graph(name)
    start = list(graph) if anywhere else 0
    motion = {"stay": 0.6}
    return Problem(graph, start=start, prior="uniform", pod=0.6, motion=motion, horizon=horizon)


def main(on_cpu: bool) -> None:
    clock, timer, alarm = perf_counter, signal.ITIMER_REAL, signal.SIGALRM
    if on_cpu:
        clock, timer, alarm = process_time, signal.ITIMER_PROF, signal.SIGPROF
    _meter.perf_counter = clock
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(alarm, lambda *_: signal.raise_signal(signal.SIGINT))

    def timed(problem: Problem, **options: object) -> str:
        began = clock()
        result = solve(problem, **options)
        return f"{clock() - began:.2f}" + " (proved)" * (result.status == "optimal")

    warm_up()
    print(
        f"| graph | T | starts | solver | seconds, limit {SECONDS} | seconds, Ctrl-C at {SECONDS} "
        f"| work, limit {WORK:.0e} | greedy's work |\n" + "| --- " * 8 + "|"
    )
    for name, horizon, anywhere, solvers in CASES:
        problem = instance(name, horizon, anywhere)
        greedy = solve(problem, method="greedy").work
        for options in solvers:
            limited = timed(problem, time_limit=SECONDS, **options)
            signal.setitimer(timer, SECONDS)
            interrupted = timed(problem, **options)
            signal.setitimer(timer, 0)
            work = (
                "" if options is MILP else f"{solve(problem, work_limit=WORK, **options).work:.1e}"
            )
            solver = "+".join(options.values())
            cells = f"`{name}`", horizon, len(problem.starts), solver, limited, interrupted
            row = " | ".join(map(str, [*cells, work, f"{greedy:.1e}"]))
            print(f"| {row} |", flush=True)


if __name__ == "__main__":
    main(on_cpu=sys.argv[1:] == ["cpu"])
