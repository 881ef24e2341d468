"""Writes literature.csv, the best plan and bound for each of the papers' instances, from a study.

`make literature` runs the study, and then this.
"""

from pathlib import Path

import pandas as pd

TABLE = Path(__file__).with_suffix(".csv")

if __name__ == "__main__":
    runs = pd.read_csv("results/runs.csv").dropna(subset="value")
    runs["upper_bound"] = runs.groupby("name").upper_bound.transform("min")
    runs["open"] = runs.status != "optimal"
    ranked = runs.sort_values(["open", "value"], ascending=[True, False], kind="stable")
    best = ranked.drop_duplicates("name").sort_index().round({"seconds": 3})
    best[["name", "status", "value", "upper_bound", "seconds", "paths"]].to_csv(TABLE, index=False)
    print(f"{(~best.open).sum()} of {len(best)} proved")
