"""Each published value, with its source and standing, and what the runs make of it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...experiment import Finding, Formats, ResultsFolder, Table
from ..compare import percent
from ..search import literature_problems, load_search


class Paper(NamedTuple):
    authors: str
    publication: str
    values: str
    """Where the published values come from."""


PAPERS = {
    "eagle": Paper("Eagle (1984)", "Operations Research 32", "from its Table I, read second-hand"),
    "royset-sato": Paper(
        "Royset and Sato (2010)",
        "Naval Research Logistics 57",
        "not the paper's, but from the logs of a MILP on Gurobi 9.1, with one thread and "
        "900 s on another machine, in the repository "
        "wenbo5565/Route_Optimization_for_Multiple_Searchers",
    ),
    "phung-ha": Paper(
        "Phung and Ha (2020)",
        "Applied Soft Computing 97",
        "those of its particle swarm. Scenario 1 is from their code, and 5 is recovered from "
        "their figures",
    ),
    "asfora": Paper(
        "Asfora et al. (2020)",
        "IEEE Robotics and Automation Letters 5(4)",
        "not the paper's, but from their code, run on Gurobi. We have none for T = 10",
    ),
    "lejeune": Paper(
        "Lejeune, Royset and Ma",
        "a camouflaging target",
        "from the logs of a MILP on Gurobi 9.1, with one thread and 900 s on another machine, in "
        "the repository wenbo5565/Route_Optimization_for_Multiple_Searchers, which we take to be "
        "the paper's code. It counts endurance by class, so it allows plans that ours does not",
    ),
}
_VALUE = "{:.6f}"


class Literature(NamedTuple):
    """`instances` has a row for each of the papers' instances that was run, by name.

    `value` is the best of any solver, `upper_bound` the least, and `seconds` the quickest proof.

    Example:
        >>> Literature(pd.DataFrame({"verdict": ["confirmed"]})).instances.shape
        (1, 1)
    """

    instances: pd.DataFrame


def read_literature(results: ResultsFolder) -> Literature:
    """The papers' instances in a search study.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results
        >>> len(read_literature(Results("results")).instances)
        0
    """
    return judged(load_search(results).runs)


def judged(runs: pd.DataFrame) -> Literature:
    runs = runs[runs["name"].isin(literature_problems())]
    by_name, proofs = runs.groupby("name", sort=False), runs[runs["status"] == "optimal"]
    table = by_name.agg(value=("value", "max"), upper_bound=("upper_bound", "min"))
    table["seconds"] = proofs.groupby("name")["seconds"].min()
    table["gap"] = (table["upper_bound"] / table["value"] - 1).where(table["seconds"].isna(), 0.0)
    table["paper"] = [next(key for key in PAPERS if name.startswith(key)) for name in table.index]
    table = table.join(pd.read_csv(Path(__file__).with_name("published.csv"), index_col="name"))

    lead, proved = table["value"] - table["published"], table["seconds"].notna()
    ahead, claimed = lead > table["precision"], table["standing"] == "optimum"
    impossible = table["published"] - table["upper_bound"] > table["precision"]
    verdicts = {
        "crashed": table["value"].isna(),
        "new": table["published"].isna(),
        "not comparable": table["standing"] == "illegal here",
        "contradicted": impossible | (ahead & claimed),
        "beaten": ahead,
        "not reached": lead < -table["precision"],
        "confirmed": proved & claimed,
        "now proved": proved,
    }
    table["verdict"] = np.select(list(verdicts.values()), list(verdicts), "matched")
    return Literature(table)


def paper_tables(literature: Literature) -> dict[str, tuple[Paper, Table]]:
    """For each paper, by its short name: its published values beside ours.

    Args:
        literature: What `read_literature` gives.

    Example:
        >>> from copwin.study import Results
        >>> paper_tables(read_literature(Results("results")))
        {}
    """
    headings = {
        "published": "published",
        "standing": "standing",
        "published_bound": "their bound",
        "published_seconds": "their seconds",
        "value": "ours",
        "gap": "gap",
        "seconds": "seconds",
        "verdict": "verdict",
    }
    formats: Formats = {
        "published": "{:.6g}",
        "ours": _VALUE,
        "gap": lambda gap: percent(gap) if gap else "proved",
        "seconds": "{:.2f}",
    }
    tables = {}
    for key, rows in literature.instances.groupby("paper", sort=False):
        frame = rows[list(headings)].dropna(axis="columns", how="all").rename(columns=headings)
        frame.insert(0, "instance", rows.index.str.removeprefix(f"{key}-"))
        bold = pd.DataFrame({"ours": rows["verdict"] == "beaten"})
        tables[str(key)] = PAPERS[str(key)], Table(frame, formats, bold)
    return tables


def findings(literature: Literature) -> list[Finding]:
    """A sentence on each paper, for the report's first screen.

    Args:
        literature: What `read_literature` gives.

    Example:
        >>> from copwin.study import Results
        >>> findings(read_literature(Results("results")))
        []
    """
    found = []
    for key, rows in literature.instances.groupby("paper", sort=False):
        text = f"{PAPERS[str(key)].authors}: {rows['seconds'].count()} of {len(rows)} are proved"
        if (widest := rows["gap"].max()) > 0:
            text += f", and the widest gap is {percent(widest)}"
        counts = rows["verdict"].value_counts(sort=False).drop("new", errors="ignore")
        if len(counts):
            text += ". Of the published values: " + ", ".join(f"{n} {v}" for v, n in counts.items())
        found.append(Finding(f"{text}.", [f"literature-{key}"]))
    return found
