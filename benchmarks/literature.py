"""Updates literature.csv, the best plan and bound for each of the papers' instances, from a study.

`make literature` runs the study, and then this. The table keeps the better of the old and the new
plan, and the lower of the two bounds, so a slower machine or a shorter run loses nothing.
The tables and the picture of docs/literature.md are then made from it, even with no study at hand.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from pages import ROOT, write_table
from proofs import with_checked

from copwin import InputError, score
from copwin.problem import build_problem
from copwin.study import use_style
from copwin.study.literature import draw_gaps
from copwin.study.literature._published import PAPERS, judged
from copwin.study.search import literature_problems

TABLE = Path(__file__).with_suffix(".csv")
COLUMNS = ["name", "status", "value", "upper_bound", "seconds", "paths"]
RUNS = ROOT / "results/runs.csv"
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


def _beside_gurobi(instances: pd.DataFrame) -> Iterator[list[str]]:
    for row in instances.itertuples():
        theirs = "" if pd.isna(row.published) else f"{row.published:.6g}"
        theirs += ", illegal here" * (row.standing == "illegal here")
        proof = "open" if pd.isna(row.published_bound) else f"open, {row.published_bound:.4f}"
        proof = f"{row.published_seconds:g} s" if row.standing == "optimum" else proof
        gap = f"{row.gap:.2%}" if row.gap else "proved"
        sizes = re.findall(r"\d+", row.Index)
        yield [*sizes, theirs, theirs and proof, f"{row.value:.6f}", gap]


def write_page(table: pd.DataFrame) -> None:
    write = partial(write_table, "docs/literature.md", timed=False)
    papers, rows = dict(iter(judged(table).instances.groupby("paper"))), []
    for key, own in papers.items():
        counts = len(own), own.seconds.count(), (own.verdict == "beaten").sum()
        rows.append([PAPERS[key].authors, *counts, f"{own.gap.max():.2%}"])
    header = ["paper", "instances", "we prove", "published values beaten", "our widest gap"]
    write("literature-proved", header, rows)
    header = ["J", "T", "Gurobi's best", "its time, or its bound", "ours", "our gap"]
    write("literature-royset", ["N", *header], _beside_gurobi(papers["royset-sato"]))
    write("literature-lejeune", header, _beside_gurobi(papers["lejeune"]))
    use_style()
    draw_gaps(judged(table)).savefig(ROOT / "docs/literature-gaps.png", dpi=200)


if __name__ == "__main__":
    table = pd.read_csv(TABLE)
    if RUNS.exists() and (runs := pd.read_csv(RUNS)).name.isin(literature_problems()).any():
        table = best_of(table, runs)
        with_checked(table, TABLE.name).to_csv(TABLE, index=False)
    write_page(table)
