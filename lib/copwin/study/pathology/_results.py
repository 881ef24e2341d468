"""The study's records as tables. A run that crashed keeps its row, empty and unreliable."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import pandas as pd

from ...experiment import Record
from ...pathology import HEURISTICS, Estimate
from ._config import PathologyConfig

_ESTIMATE = [field.name for field in fields(Estimate)]
_TEXT = {"moves", "heuristic", "method"}
_THRESHOLD = ["threshold", "at_least", "at_most", "limit"]
_WHOLE = {*_THRESHOLD, "granularity", "samples", "solvable", "max_distance"}

HEADINGS = {
    "branching": "b",
    "granularity": "g",
    "similarity": "s",
    "error_shallow": "shallow error",
    "error_deep": "deep error",
    "pathology": "p",
    "error_shallow_se": "s.e. shallow",
    "error_deep_se": "s.e. deep",
    "pathology_se": "s.e. of p",
    "at_least": "at least",
    "at_most": "at most",
    "clustering": "f",
    "max_distance": "greatest distance",
    "model_branching": "model b",
    "model_similarity": "model s",
}
"""What the report prints above the columns of a study's tables."""


@dataclass(frozen=True)
class Study:
    """What the study found.

    Attributes:
        config: its section of the config.
        cells: a row for each branching, granularity and similarity.
        thresholds: a row for each branching and similarity; `threshold` is empty if not found.
            Sampling error leaves it between `at_least` and `at_most`.
        puzzles: a row for each move set, heuristic and granularity (empty for none). The
            heuristic `model` is the tree model that is most like the puzzle.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> study.cells.columns[:3].tolist()
        ['similarity', 'branching', 'granularity']
    """

    config: PathologyConfig
    cells: pd.DataFrame
    thresholds: pd.DataFrame
    puzzles: pd.DataFrame

    @property
    def independent(self) -> pd.DataFrame:
        """The cells of the config's grid `independent`."""
        return self._cells_in({"similarity": [0.0], **self.config.independent.model_dump()})

    @property
    def dependent(self) -> pd.DataFrame:
        """The cells of the config's grid `dependent`."""
        return self._cells_in(self.config.dependent.model_dump())

    def _cells_in(self, axes: dict[str, list[float]]) -> pd.DataFrame:
        return self.cells[self.cells[list(axes)].isin(axes).all(axis=1)]

    def __str__(self) -> str:
        crashed = sum(
            table["crashed"].sum() for table in (self.cells, self.thresholds, self.puzzles)
        )
        flagged = (~self.cells["reliable"] & ~self.cells["crashed"]).sum()
        return (
            f"Cells: {len(self.cells):,}, of which {flagged:,} have too few errors to be used. "
            f"Trees for each sampled cell: {self.config.trees:,}.\n"
            f"Thresholds: {len(self.thresholds):,}. "
            f"Puzzle variants: {self.puzzles['moves'].nunique()}. Runs that crashed: {crashed}."
        )


def read_study(config: PathologyConfig, records: Iterable[Record]) -> Study:
    """The tables of `Results.records("pathology")`.

    Args:
        config: The config's `pathology` section.
        records: The study's runs.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> study.config.seed
        0
    """
    rows = pd.DataFrame(
        {**record.labels, **(record.result or {}), "crashed": record.error is not None}
        for record in records
    )

    def table(kind: str, keys: list[str], values: list[str]) -> pd.DataFrame:
        found = rows[rows["kind"] == kind].reindex(columns=[*keys, *values, "crashed"])
        for name in set(found) - _TEXT - {"crashed", "reliable"}:
            found[name] = found[name].astype("Int64" if name in _WHOLE else float)
        if "reliable" in found:
            found["reliable"] = found["reliable"].eq(True)
        return found.sort_values(keys, ignore_index=True)

    cells = table("cell", ["similarity", "branching", "granularity"], _ESTIMATE)
    thresholds = table("threshold", ["similarity", "branching"], _THRESHOLD)
    puzzles = table(
        "puzzle",
        ["branching", "moves", "heuristic", "granularity"],
        [*_ESTIMATE, "solvable", "max_distance", "model_branching", "model_similarity"],
    )
    return Study(
        config,
        cells.astype({"branching": int, "granularity": int}).drop(columns="clustering"),
        thresholds.astype({"branching": int}),
        puzzles.astype({"model_branching": "Int64"}),
    )


def puzzle_summary(study: Study) -> pd.DataFrame:
    """A row for each variant: its size, its pathology with unrounded heuristics, and its model.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> pathology.puzzle_summary(study)["moves"].tolist()
        ['S E NW']
    """
    names = {
        "branching": "b",
        "solvable": "solvable",
        "max_distance": "farthest",
        "clustering": "f",
        "model_branching": "model b",
        "model_similarity": "model s",
    }
    puzzles = study.puzzles
    real = puzzles["heuristic"] != "model"
    puzzles = puzzles.assign(clustering=puzzles["clustering"].where(real))
    summary = puzzles.groupby("moves", sort=False)[list(names)].first().rename(columns=names)
    for heuristic in HEURISTICS:
        rows = puzzles[(puzzles["heuristic"] == heuristic) & puzzles["granularity"].isna()]
        summary[f"p, {heuristic}"] = rows[rows["reliable"]].set_index("moves")["pathology"]
    return summary.reset_index()
