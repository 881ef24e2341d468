"""A results folder of copwin's studies."""

from functools import cached_property

from ..experiment import ResultsFolder
from ._config import Config, parse_config


class Results(ResultsFolder):
    """Reads what the workflow has stored, its config too, and saves figures and tables there.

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
