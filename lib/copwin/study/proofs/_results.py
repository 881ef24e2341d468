"""The study's stored runs as tables."""

import numpy as np
import pandas as pd

from ...experiment import Finding, ResultsFolder

_RESULT_COLUMNS = (
    "status value upper_bound states proof_bytes plain_seconds solve_seconds check_seconds "
    "check_bytes"
)
# A shorter solve is mostly set-up.
_TIMED_SECONDS = 0.1


def load_proofs(results: ResultsFolder) -> pd.DataFrame:
    """A row for each instance, with the checker's verdict, or the status "error".

    `plain_seconds` is the CPU time of a solve without a proof, and `solve_seconds` with one.
    `check_bytes` is the most memory that the process held during the check.

    Args:
        results: The folder that the workflow wrote.
    """
    records = results.records("proofs")
    given = [record.settings["problem"].get("graph") for record in records]
    graphs = [{"graph": graph if isinstance(graph, str) else None} for graph in given]
    labels = pd.DataFrame([{**r.labels, **graph} for r, graph in zip(records, graphs, strict=True)])
    outcomes = [record.result or {"status": "error"} for record in records]
    return labels.join(pd.DataFrame(outcomes, columns=_RESULT_COLUMNS.split()))


def _summed_up(runs: pd.DataFrame) -> dict[str, float]:
    timed = runs[runs.plain_seconds >= _TIMED_SECONDS]
    return {
        "instances": len(runs),
        "confirmed": runs.status.eq("optimal").sum(),
        "timed": len(timed),
        "logged/plain": np.exp(np.log(timed.solve_seconds / timed.plain_seconds).mean()),
        "check/logged": np.exp(np.log(timed.check_seconds / timed.solve_seconds).mean()),
        "CPU minutes": (runs.plain_seconds + runs.solve_seconds + runs.check_seconds).sum() / 60,
        "largest MB": runs.proof_bytes.max() / 1e6,
        "memory MB": runs.check_bytes.max() / 1e6,
    }


def summary(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each entry of the config, and one for all.

    The ratios are geometric means over the instances that take 0.1 s or more without a proof.

    Args:
        runs: What `load_proofs` returns.
    """
    groups = [*runs.groupby("family", sort=False), ("all", runs)]
    return pd.DataFrame([{"entry": name, **_summed_up(own)} for name, own in groups])


def findings(runs: pd.DataFrame) -> list[Finding]:
    """How many optima the checker confirmed.

    Args:
        runs: What `load_proofs` returns.
    """
    counts = runs.status.value_counts()
    text = f"The checker confirms the optimum of {counts.get('optimal', 0):,} of {len(runs):,}"
    text += " instances from their proofs."
    if "limit" in counts:
        text += f" On {counts['limit']:,} it confirms a plan and a bound."
    if "error" in counts:
        text += f" On {counts['error']:,} the run or the check failed."
    return [Finding(text, ["proofs-summary"])]
