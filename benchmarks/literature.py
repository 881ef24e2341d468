"""Updates literature.csv, the best plan and bound for each of the papers' instances, from a study.

`make literature` runs the study, and then this. The table keeps the better of the old and the new
plan, and the lower of the two bounds, so a slower machine or a shorter run loses nothing.
The table of the camouflage instances in docs/literature.md is then written from it.
"""

import json
import re
from pathlib import Path

import pandas as pd

from copwin import InputError, score
from copwin.problem import build_problem
from copwin.study.literature._published import judged
from copwin.study.search import literature_problems

TABLE = Path(__file__).with_suffix(".csv")
COLUMNS = ["name", "status", "value", "upper_bound", "seconds", "paths"]
PAGE = Path(__file__).parents[1] / "docs/literature.md"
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


def write_page(table: pd.DataFrame) -> None:
    """Replace the table between the page's two comments."""
    lines = [
        "| J | T | Gurobi's best | ours | our seconds, or our bound |",
        "|--:|--:|--:|--:|--:|",
    ]
    for row in judged(table).instances.query("paper == 'lejeune'").itertuples():
        theirs = "" if pd.isna(row.published) else f"{row.published:.6f}"
        theirs += ", illegal here" * (row.standing == "illegal here")
        proof = f"open, {row.upper_bound:.4f}" if row.gap else f"{row.seconds:.3g} s"
        cells = [*re.findall(r"\d+", row.Index), theirs, f"{row.value:.6f}", proof]
        lines.append(f"| {' | '.join(cells)} |")
    between = re.compile(r"(?<=this table -->\n).*?(?=<!-- end)", re.DOTALL)
    page = between.sub("\n" + "\n".join(lines) + "\n\n", PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    table = best_of(pd.read_csv(TABLE), pd.read_csv("results/runs.csv"))
    table.to_csv(TABLE, index=False)
    write_page(table)
    print(f"{table.status.eq('optimal').sum()} of {len(table)} proved")
