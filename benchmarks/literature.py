"""Updates literature.csv, the best plan and bound for each of the papers' instances, from a study.

`make literature` runs the study, and then this. The table keeps the better of the old and the new
plan, and the lower of the two bounds, so a slower machine or a shorter run loses nothing.
"""

import json
from pathlib import Path

import pandas as pd

from copwin import InputError, score
from copwin.problem import build_problem
from copwin.study.search import literature_problems

TABLE = Path(__file__).with_suffix(".csv")
COLUMNS = ["name", "status", "value", "upper_bound", "seconds", "paths"]
ROUNDING = 1e-9


def still_holds(row: pd.Series) -> bool:
    """Whether an old plan is worth what it was. If not, the instance has changed."""
    try:
        problem = build_problem(literature_problems()[row["name"]])
        return abs(score(problem, json.loads(row["paths"])) - row["value"]) < ROUNDING
    except (KeyError, InputError):
        return False


def best_of(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """A row for each instance. Of equal plans a proved one is kept, and then the new one."""
    kept = old[[still_holds(row) for _, row in old.iterrows()]]
    runs = pd.concat([new.dropna(subset="value")[COLUMNS], kept], ignore_index=True)
    by_name = runs.groupby("name")
    runs["upper_bound"], most = by_name.upper_bound.transform("min"), by_name.value.transform("max")
    if len(wrong := runs.name[most > runs.upper_bound + ROUNDING]):
        raise SystemExit(f"a plan beats a bound on {', '.join(wrong.unique())}; the table is kept")
    runs["upper_bound"] = runs.upper_bound.clip(lower=most)
    runs = runs[runs.value >= most - 1e-12].assign(open=runs.status != "optimal")
    best = runs.sort_values("open", kind="stable").drop_duplicates("name")
    proved = runs.name.map(by_name.status.agg(lambda statuses: statuses.eq("optimal").any()))
    best = best.assign(status=best.status.mask(proved, "optimal"))
    order = best.name.str.replace(r"\d+", lambda digits: digits[0].zfill(4), regex=True)
    return best.loc[order.sort_values().index, COLUMNS].round({"seconds": 3})


if __name__ == "__main__":
    table = best_of(pd.read_csv(TABLE), pd.read_csv("results/runs.csv"))
    table.to_csv(TABLE, index=False)
    print(f"{table.status.eq('optimal').sum()} of {len(table)} proved")
