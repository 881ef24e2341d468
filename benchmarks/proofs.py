"""Writes proofs.csv, the size and the times of each checked proof, from the proofs study.

`make proofs` runs the study, and then this. It also fills the column `checked` of optima.csv and
literature.csv, and the table in docs/proofs.md. It fails if an optimum of theirs has no proof.
"""

from pathlib import Path

import pandas as pd
from pages import write_table

from copwin import load_results
from copwin.study import proofs

FOLDER = Path(__file__).parent
KEYS = {"optima.csv": ["graph", "pod", "rho", "horizon"], "literature.csv": ["name"]}
ROUNDING = 1e-8


def with_checked(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Say of each row whether a checked proof shows that its value is the optimum."""
    runs = pd.read_csv(FOLDER / "proofs.csv").query("status == 'optimal'")
    runs = runs[runs.family.str.startswith("literature:") == (name == "literature.csv")]
    shown = table[KEYS[name]].merge(runs, how="left", validate="1:1").set_axis(table.index)
    agrees = table.value.between(shown.value - ROUNDING, shown.upper_bound)
    return table.assign(checked=agrees.map({True: "yes", False: "no"}))


def write_page(runs: pd.DataFrame) -> None:
    entries = runs.family.str.startswith("literature:").map({False: "thesis", True: "literature"})
    table = proofs.summary(runs.assign(family=entries)).set_index("entry").drop(columns="timed")
    digits = [0, 0, 2, 2, 1, 0, 0]
    rows = [
        [entry, *(f"{cell:,.{places}f}" for cell, places in zip(cells, digits, strict=True))]
        for entry, *cells in table.itertuples()
    ]
    write_table("docs/proofs.md", "proofs", ["", *table.columns], rows, timed=False)


if __name__ == "__main__":
    runs = proofs.load_proofs(load_results("results"))
    seconds = dict.fromkeys(runs.filter(like="seconds"), 3)
    runs.round(seconds).to_csv(FOLDER / "proofs.csv", index=False)
    write_page(runs)
    unchecked = 0
    for name in KEYS:
        table = with_checked(pd.read_csv(FOLDER / name), name)
        as_written = pd.read_csv(FOLDER / name, dtype=str)
        as_written.assign(checked=table.checked).to_csv(FOLDER / name, index=False)
        if len(missing := table.query("status == 'optimal' and checked == 'no'")):
            print(f"{name} has optima without a checked proof:\n{missing[KEYS[name]]}")
        unchecked += len(missing)
    raise SystemExit(bool(unchecked))
