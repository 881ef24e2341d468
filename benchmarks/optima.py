"""Writes optima.csv, the best plan and bound for each instance, from a study's runs.

`make optima` runs the study with the sweep's long budget, and then this. An instance that the
run leaves open keeps its row if the table already holds a proof.
"""

from pathlib import Path

import pandas as pd
from proofs import with_checked

from copwin import read_problem

RESULTS = Path("results")
TABLE = Path(__file__).with_suffix(".csv")
INSTANCE = ["graph", "pod", "rho", "horizon"]
OUTCOME = ["status", "value", "upper_bound", "seconds", "path"]

if __name__ == "__main__":
    runs = pd.read_csv(RESULTS / "runs.csv")
    best = runs[runs.solver == "sweep"].copy()
    problems = [read_problem(instance) for instance in best.instance]
    best["start"] = [problem.vertices[problem.starts[0]] for problem in problems]
    best["target"] = [problem.vertices[problem.prior.argmax()] for problem in problems]
    best["seconds"] = best.seconds.round(3)
    which = ["graph", "start", "target", "pod", "rho", "horizon"]
    best = best[[*which, *OUTCOME]].set_index(INSTANCE)
    print(f"this run proved {(best.status == 'optimal').sum()} of {len(best)}")
    if TABLE.exists():
        earlier = pd.read_csv(TABLE).set_index(INSTANCE)
        still_open = best.index[best.status != "optimal"]
        kept = earlier.index[earlier.status == "optimal"].intersection(still_open)
        best.loc[kept, OUTCOME] = earlier.loc[kept, OUTCOME]
    with_checked(best.reset_index()[[*which, *OUTCOME]], TABLE.name).to_csv(TABLE, index=False)
    proved = best.status == "optimal"
    print(f"{proved.sum()} of {len(best)} proved, {(best.seconds[proved] < 1).sum()} in under 1 s")
    print(f"largest gap: {(best.upper_bound / best.value - 1).mask(proved, 0).max():.2%}")
