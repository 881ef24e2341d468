"""The study's stored runs as tables. A run that crashed keeps its row, with "error" for a note."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import pandas as pd

from ...experiment import Finding, Record, ResultsFolder

Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class GamesResults:
    """A table for each part of the study, with rows in the config's order.

    Example:
        >>> from copwin.study import Results, games
        >>> data = games.load_games(Results("results"))
        >>> data.table("census").columns[:3].tolist()
        ['order', 'connected graphs', 'cop-win']
    """

    curves: pd.DataFrame
    """graph, variant, states, limit, capture_time, note, and `curve`: the values from round 0."""
    cop_numbers: pd.DataFrame
    """graph, variant, probability, rounds, cops, tried, note. No `cops` means above `tried`."""
    randomness: pd.DataFrame
    """family, graph, vertices, cops, cost, note."""
    census: pd.DataFrame
    """order, connected, cop_win, longest, most_cops, note."""
    seeing: pd.DataFrame
    """problem, horizon, hidden, upper_bound, status, visible, note."""

    def table(self, part: str) -> pd.DataFrame:
        """A part as it is printed: under plain headings, and with no empty column of notes."""
        frame: pd.DataFrame = getattr(self, part).drop(columns="curve", errors="ignore")
        if part == "cop_numbers":
            frame = _by_rounds(frame)
        elif frame["note"].isna().all():
            frame = frame.drop(columns="note")
        return frame.rename(columns=_HEADINGS)


_HEADINGS = {
    "limit": "probability in the limit",
    "capture_time": "expected rounds",
    "cost": "cost of randomness",
    "connected": "connected graphs",
    "cop_win": "cop-win",
    "longest": "longest capture time",
    "most_cops": "largest cop number",
    "hidden": "hidden target",
    "upper_bound": "upper bound",
    "visible": "visible target",
    "probability": "p",
}
_COUNTS = {"states", "cops", "tried", "vertices", "connected", "cop_win", "longest", "most_cops"}


def cop_number_labels(numbers: pd.DataFrame) -> "pd.Series[str]":
    """Each cop number as text: "2", ">4" or "error"."""
    found = (
        numbers["cops"]
        .astype(str)
        .where(numbers["cops"].notna(), ">" + numbers["tried"].astype(str))
    )
    return found.where(numbers["note"].isna(), "error")


def rounds_label(rounds: float) -> str:
    return "\N{INFINITY}" if rounds == inf else f"{rounds:.0f}"


def _by_rounds(numbers: pd.DataFrame) -> pd.DataFrame:
    keys = ["graph", "variant", "probability"]
    wide = numbers.assign(label=cop_number_labels(numbers)).pivot(
        index=keys, columns="rounds", values="label"
    )
    wide = wide.rename(columns=lambda rounds: f"n = {rounds_label(rounds)}")
    return numbers[keys].drop_duplicates().join(wide, on=keys)


def _one_row(record: Record) -> Iterable[Row]:
    return [record.result or {}]


def _demands(record: Record) -> Iterator[Row]:
    for i, (probability, rounds) in enumerate(record.settings["demands"]):
        row = {"probability": probability, "rounds": inf if rounds is None else rounds}
        if record.result:
            row |= {"cops": record.result["numbers"][i], "tried": record.result["tried"]}
        yield row


def tabulate(records: Sequence[Record]) -> GamesResults:
    def frame(
        kind: str, columns: str, rows: Callable[[Record], Iterable[Row]] = _one_row
    ) -> pd.DataFrame:
        table = pd.DataFrame(
            [
                {**record.labels, "note": "error" if record.error else None, **row}
                for record in records
                if record.labels["kind"] == kind
                for row in rows(record)
            ],
            columns=[*columns.split(), "note"],
        )
        return table.astype(dict.fromkeys(_COUNTS.intersection(table.columns), "Int64"))

    return GamesResults(
        curves=frame("capture_curve", "graph variant states limit capture_time curve"),
        cop_numbers=frame("cop_numbers", "graph variant probability rounds cops tried", _demands),
        randomness=frame("randomness", "family graph vertices cops cost"),
        census=frame("census", "order connected cop_win longest most_cops"),
        seeing=frame("seeing", "problem horizon hidden upper_bound status visible"),
    )


def load_games(results: ResultsFolder) -> GamesResults:
    """The games study in a results folder.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results, games
        >>> data = games.load_games(Results("results"))
        >>> data.census["connected"].tolist()
        [1, 1, 2]
    """
    return tabulate(results.records("games"))


def findings(data: GamesResults) -> list[Finding]:
    """What the robber gains by choosing, and the searcher by seeing. Crashed runs take no part.

    Args:
        data: What `load_games` returns.

    Example:
        >>> import copwin
        >>> from copwin.study import games
        >>> games.findings(copwin.load_results("results").games)[0].evidence
        ['games-randomness', 'games-seeing']
    """
    said = {}
    costs = data.randomness["cost"].dropna()
    if len(costs):
        ends = dict.fromkeys(f"{cost:.1f}" for cost in (costs.min(), costs.max()))
        said["games-randomness"] = (
            f"A robber who chooses lasts {' to '.join(ends)} times as long as a drunk one."
        )
    proved = data.seeing[data.seeing["status"] == "optimal"]
    leads = proved["visible"] - proved["hidden"]
    if (leads > 0.01).any():  # A smaller lead might not show in two decimals.
        most = proved.iloc[leads.argmax()]
        said["games-seeing"] = (
            f"Seeing the target helps a searcher most on {most['problem']} at T = "
            f"{most['horizon']}: {most['visible']:.2f} against a proved {most['hidden']:.2f}."
        )
    return [Finding(" ".join(said.values()), list(said))] if said else []
