"""A results folder of copwin's studies, and the one way into it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import InputError
from ..experiment import ResultsFolder
from . import games, pathology, search
from ._config import Config, parse_config

if TYPE_CHECKING:
    import pandas as pd


class Results(ResultsFolder):
    """Reads what the workflow has stored, its config too, and saves figures and tables there.

    Each table is read on first use, and kept.

    Args:
        folder: The folder that the workflow wrote, under any name.

    Example:
        >>> Results("results").report_file.as_posix()
        'results/report.html'
    """

    @cached_property
    def config(self) -> Config:
        """The config that made the results. Its paths are relative to `folder`'s parent."""
        return parse_config(self.provenance["config"])

    @property
    def runs(self) -> "pd.DataFrame":
        """A row for each run of the search study, as in `runs.csv`."""
        return self.search.runs

    @property
    def traces(self) -> "pd.DataFrame":
        """A row for each improvement during those runs, as in `traces.csv`."""
        return self.search.traces

    @cached_property
    def search(self) -> "search.SearchResults":
        """All the tables of the search study."""
        self._require("search")
        return search.load_search(self)

    @cached_property
    def games(self) -> "games.GamesResults":
        """The tables of the games study."""
        self._require("games")
        return games.load_games(self)

    @cached_property
    def pathology(self) -> "pathology.Study":
        """The tables of the pathology study."""
        self._require("pathology")
        return pathology.read_study(self.config.pathology, self.records("pathology"))

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"

    def _require(self, study: str) -> None:
        """An earlier config may have left records of a study that the present one lacks."""
        if study not in (studies := self.provenance["config"]["studies"]):
            raise InputError(f"{self.folder} holds no {study} study, only {', '.join(studies)}")


def load_results(folder: str | Path = "results") -> Results:
    """The results that the workflow stored, with their tables as data frames.

    `runs` and `traces` are the search study's main tables. `search`, `games` and `pathology` hold
    all the tables of each study, and `config` and `provenance` say how they were made.

    Args:
        folder: The folder that holds `report.html`, under any name.

    Example:
        >>> load_results("results").runs.loc[0, ["name", "solver", "status"]].tolist()
        ['Harbour patrol', 'copwin', 'optimal']
    """
    results = Results(folder)
    _ = results.provenance  # A wrong folder is refused here, not at some later use.
    return results
