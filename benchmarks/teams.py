"""Benchmarks on the literature's team instances, on one core. Prints the tables of its page.

python benchmarks/teams.py [milp] [large]
"""

import sys
from statistics import geometric_mean

from copwin import Result, solve
from copwin.problem import build_problem
from copwin.study.search import literature_problems

AGAINST_THE_MILP = [
    *(f"royset-sato-n9-j{team}" for team in ("2-t10", "3-t9", "3-t10", "4-t10")),
    *(f"asfora-r{team}-t10" for team in ("0-j2", "1-j2")),
]
LARGE_TEAMS = ["royset-sato-n9-j15-t10", "royset-sato-n9-j15-t15", "asfora-r1-j5-t10"]
MILP_SECONDS, LARGE_SECONDS = 45, 30


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def solved(name: str, **options: object) -> Result:
    return solve(build_problem(literature_problems()[name]), **options)


def milp() -> None:
    header("instance", "optimum", "copwin (s)", "MILP (s)", "MILP's gap", "ratio")
    ratios = []
    for name in AGAINST_THE_MILP:
        ours, peer = solved(name), solved(name, method="milp", time_limit=MILP_SECONDS)
        if peer.value > ours.upper_bound or ours.value > peer.upper_bound:
            raise SystemExit(f"on {name} the MILP gives {peer}, and copwin {ours}")
        ratios.append(peer.seconds / ours.seconds)
        over = "" if peer.status == "optimal" else "> "
        times = f"{ours.seconds:.3g}", f"{over}{peer.seconds:.3g}"
        row(name, f"{ours.value:.6f}", *times, f"{peer.gap:.1%}", f"{over}{ratios[-1]:,.0f}")
    print(f"\ngeometric mean: {geometric_mean(ratios):,.0f}")


def large() -> None:
    header("instance", "value", "upper bound", "gap")
    for name in LARGE_TEAMS:
        result = solved(name, time_limit=LARGE_SECONDS)
        row(name, f"{result.value:.6f}", f"{result.upper_bound:.6f}", f"{result.gap:.2%}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["milp", "large"]:
        {"milp": milp, "large": large}[part]()
