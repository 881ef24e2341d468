"""Wins, ties and losses, with a paired test over instances."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import pandas as pd

from ...experiment import Finding, Table, note
from ..search import axis_symbol
from ._comparison import Comparison
from ._duels import tally
from ._pairs import EQUAL, OWN, Pair, pair_of
from ._statistics import LEVEL, holm, paired_test


def _p(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}"


_FORMATS: dict[str, Any] = dict.fromkeys(["mean lead", "shift", "95% from", "to"], "{:+.2g}")
_FORMATS |= {"p": _p, "Holm p": _p}


def _judgement(duel: pd.DataFrame) -> dict[str, Any]:
    shift, low, high, p = paired_test(duel["lead"])
    counts = tally(duel) | {"crashed": int(duel["crashed"].sum())}
    test = {"shift": shift, "95% from": low, "to": high, "p": p}
    return counts | {"mean lead": duel["lead"].mean(), **test}


def _table(rows: list[dict[str, Any]]) -> Table:
    frame = pd.DataFrame(rows)
    idle = [] if frame["crashed"].any() else ["crashed"]
    idle += ["at"] if "at" in frame and frame["at"].nunique() == 1 else []
    return Table(frame.drop(columns=idle), _FORMATS)


def pair_table(listed: Sequence[Pair]) -> Table:
    """A row for each pair: the first solver's wins, ties and losses, and the test of its lead.

    The column `at` names the budget, if that is not the same in all rows.

    Args:
        listed: From `pairs` or `pair_of`. Holm's adjustment is over the rows of the table.

    Example:
        >>> from copwin.study import Results, compare
        >>> pair = compare.pair_of(compare.read_comparison(Results("results")), "sweep", "dmean")
        >>> compare.pair_table([pair]).frame.loc[0, ["ties", "p"]].astype(float).tolist()
        [3.0, 1.0]
    """
    rows = [
        {"first": pair.first, "second": pair.second, "at": pair.budget_title(budget)}
        | _judgement(duel)
        for pair in listed
        for budget, duel in pair.values.items()
    ]
    if not rows:
        return note("No pair is listed. Name some under `search.compare` in the config.")
    adjusted = holm([row["p"] for row in rows])
    return _table([row | {"Holm p": p} for row, p in zip(rows, adjusted, strict=True)])


def axis_table(study: Comparison, pair: Pair, axes: Sequence[str] | None = None) -> Table:
    """A pair at equal budget: in all, and at each value of each axis.

    Args:
        study: What `read_comparison` returns.
        pair: From `pairs` or `pair_of`.
        axes: Of `study.axes`, or `"graph"`. By default, all that vary.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> table = compare.axis_table(study, compare.pair_of(study, "sweep", "dmean"), ["graph"])
        >>> table.frame["value"].tolist()
        ['', 'Harbour patrol', 'tunnels']
    """
    duel = pair.values[EQUAL]
    rows = [{"axis": "all", "value": "", **_judgement(duel)}]
    for axis in ["graph", *study.axes] if axes is None else axes:
        groups = study.grouped(axis, duel.index)
        if len(groups) > 1 or axes is not None:
            rows += [
                {"axis": axis_symbol(axis), "value": value, **_judgement(duel.loc[members])}
                for value, members in groups.items()
            ]
    return _table(rows)


def _tallies(study: Comparison) -> dict[tuple[str, str], dict[str, int]]:
    every_two = combinations(study.by_seed, 2)
    return {names: tally(pair_of(study, *names).values[EQUAL]) for names in every_two}


def wins_table(study: Comparison) -> Table:
    """The wins, ties and losses of each row's solver against each column's, at equal budget.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.wins_table(study).frame.iloc[0, :3].tolist()
        ['copwin', '', '0 / 3 / 0']
    """
    names = list(study.by_seed)
    cells = {}
    for (first, second), counts in _tallies(study).items():
        cells[first, second] = "{wins} / {ties} / {losses}".format(**counts)
        cells[second, first] = "{losses} / {ties} / {wins}".format(**counts)
    rows = [[row, *(cells.get((row, column), "") for column in names)] for row in names]
    return Table(pd.DataFrame(rows, columns=["wins / ties / losses", *names]))


def solver_findings(study: Comparison) -> list[Finding]:
    """How all the solvers rank at equal budget, for the report's first screen.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> compare.solver_findings(compare.read_comparison(Results("results")))[0].text
        'At equal budget, no solver wins more instances than it loses against another.'
    """
    beaten = dict.fromkeys(study.by_seed, 0)
    if len(beaten) < 2:
        return []
    for (first, second), counts in _tallies(study).items():
        beaten[first] += counts["wins"] > counts["losses"]
        beaten[second] += counts["losses"] > counts["wins"]
    text = "At equal budget, no solver wins more instances than it loses against another."
    if any(beaten.values()):
        ranked = sorted(beaten, key=lambda name: -beaten[name])
        text = (
            "At equal budget, the solvers rank as follows, by how many of the others each beats on "
            f"more instances than it loses: {', '.join(f'{n} ({beaten[n]})' for n in ranked)}."
        )
    return [Finding(text, ["compare-wins", "compare-gaps"])]


def pair_findings(listed: Sequence[Pair]) -> list[Finding]:
    """A sentence or two about each pair, for the report's first screen.

    Args:
        listed: From `pairs` or `pair_of`.

    Example:
        >>> from copwin.study import Results, compare
        >>> pair = compare.pair_of(compare.read_comparison(Results("results")), "sweep", "dmean")
        >>> compare.pair_findings([pair])[0].text[:54]
        'At equal work, sweep beats dmean on 0 of 3 instances, '
    """
    rows = iter(pair_table(listed).frame.to_dict("records"))
    said = []
    for pair in listed:
        row, count = next(rows), len(pair.values[EQUAL])
        ahead = pair.first if row["shift"] > 0 else pair.second
        verdict = f"{ahead} is ahead" if row["Holm p"] <= LEVEL else "That may be chance"
        text = (
            f"At {pair.budget_title(EQUAL)}, {pair.first} beats {pair.second} on "
            f"{row['wins']:,} of {count:,} instances, "
            f"ties on {row['ties']:,} and loses on {row['losses']:,}."
        )
        if row["ties"] < count:
            text += f" {verdict} (Wilcoxon, Holm-adjusted p = {_p(row['Holm p'])})."
        if OWN in pair.values:
            text += " On their own budgets: {wins:,}, {ties:,} and {losses:,}.".format_map(
                {str(key): value for key, value in next(rows).items()}
            )
        if row.get("crashed"):
            text += f" Runs that crashed, and count as finding nothing: {row['crashed']:,}."
        said.append(Finding(text, ["compare-pairs", f"compare-values-{pair.slug}"]))
    return said
