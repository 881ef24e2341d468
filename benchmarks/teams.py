"""Branch and bound on the literature's hardest team instances.

python benchmarks/teams.py [proofs] [bounds]    writes the tables of docs/branch.md
python benchmarks/teams.py milp                 prints a comparison with our MILP on HiGHS
python benchmarks/teams.py against CHECKOUT     prints one with another checkout's default method
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from pages import ROOT, markdown, run_parts, write_table

from copwin import Result, solve
from copwin.problem import build_problem
from copwin.study.search import literature_problems

# Those that once took a second or more, and that every checkout has.
SLOW = [
    *(f"royset-sato-{size}" for size in ("n5-j3-t10", "n9-j3-t13", "n9-j3-t14", "n9-j3-t15")),
    "asfora-r1-j5-t10",
]
PROVED = ["royset-sato-n9-j3-t15", "royset-sato-n9-j15-t10", "asfora-r1-j5-t10"]
OPEN, WORK_LIMITS = ["royset-sato-n9-j15-t15", "lejeune-j15-t20"], (1e8, 1e9, 1e10)
AGAINST_THE_MILP = [
    *(f"royset-sato-n9-j{team}" for team in ("2-t10", "3-t9", "3-t10", "4-t10")),
    *(f"asfora-r{team}-t10" for team in ("0-j2", "1-j2")),
]
MILP_SECONDS = 45
# A first, short solve loads the kernels.
IN_A_CHECKOUT = """
import json, sys
from copwin import solve
from copwin.problem import build_problem
from copwin.study.search import literature_problems
problem = build_problem(literature_problems()[sys.argv[1]])
solve(problem, work_limit=3e8)
result = solve(problem)
print(json.dumps([result.status, result.value, result.seconds, result.work]))
"""


def solved(name: str, **options: object) -> Result:
    return solve(build_problem(literature_problems()[name]), **options)


def _timed_proofs() -> Iterator[list[str]]:
    for name in PROVED:
        row = [name]
        for method in "branch", "auto":
            solved(name, method=method, threads=2, work_limit=4e8)
            runs = [solved(name, method=method, threads=threads) for threads in (1, 2) * 5]
            if any(r.status != "optimal" or abs(r.value - runs[0].value) > 1e-6 for r in runs):
                raise SystemExit(f"on {name} the runs disagree: {runs}")
            one, two = (median(run.seconds for run in runs[first::2]) for first in (0, 1))
            row += [f"{one:.1f}", f"{one / two:.2f}"]
        yield row


def proofs() -> None:
    header = ["proof", "`branch` (s)", "speed-up", "the default (s)", "speed-up"]
    write_table("docs/branch.md", "teams-proofs", header, _timed_proofs(), part="proofs")


def bounds() -> None:
    def row(name: str) -> list[str]:
        results = (solved(name, method="branch", work_limit=work) for work in WORK_LIMITS)
        return [name, *(f"{result.upper_bound:.5f}" for result in results)]

    header = [
        "bound after work",
        *(f"{work:.0e}".replace("+0", "").replace("+", "") for work in WORK_LIMITS),
    ]
    write_table(
        "docs/branch.md", "teams-bounds", header, map(row, OPEN), part="bounds", timed=False
    )


def milp() -> None:
    rows, ratios = [], []
    for name in AGAINST_THE_MILP:
        ours, peer = solved(name), solved(name, method="milp", time_limit=MILP_SECONDS)
        if peer.value > ours.upper_bound or ours.value > peer.upper_bound:
            raise SystemExit(f"on {name} the MILP gives {peer}, and copwin {ours}")
        ratios.append(peer.seconds / ours.seconds)
        over = "" if peer.status == "optimal" else "> "
        rows.append([name, f"{ours.seconds:.3g}", f"{over}{peer.seconds:.3g}", f"{peer.gap:.1%}"])
    print(markdown(["instance", "copwin (s)", "MILP (s)", "MILP's gap"], rows))
    print(f"ratio in geometric mean: {geometric_mean(ratios):,.0f}")


def _solved_in(checkout: Path, name: str) -> tuple[float, float, int]:
    command = [sys.executable, "-P", "-c", IN_A_CHECKOUT, name]
    environment = os.environ | {"PYTHONPATH": str(checkout / "lib")}
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    status, value, seconds, work = json.loads(printed)
    if status != "optimal":
        raise SystemExit(f"{checkout} does not prove {name}")
    return value, seconds, work


def against(checkout: Path) -> None:
    if not (checkout / "lib/copwin").is_dir():
        raise SystemExit(f"{checkout} is no checkout of copwin")
    ratios = []
    for name in SLOW:
        (theirs, before, old), (ours, now, new) = (_solved_in(at, name) for at in (checkout, ROOT))
        if abs(ours - theirs) > 1e-6:
            raise SystemExit(f"on {name} the optimum is {theirs} there, and {ours} here")
        ratios.append(before / now)
        times = f"{before:.3g} s there, {now:.3g} s here, {ratios[-1]:.1f} times faster"
        print(f"{name}: {times}, with {old / new:.1f} times less work", flush=True)
    print(f"geometric mean: {geometric_mean(ratios):.1f} times faster")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["against", checkout]:
            against(Path(checkout).resolve())
        case ["milp"]:
            milp()
        case _:
            run_parts(proofs, bounds)
