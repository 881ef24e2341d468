"""A table with its formatting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from ._folder import ResultsFolder
from ._table_formats import Formats, in_a_box, reheaded, to_html

if TYPE_CHECKING:
    from IPython.display import HTML


@dataclass(frozen=True)
class Table:
    """A data frame, and how to print it. A notebook shows it as the report would.

    Args:
        frame: The data, at full precision.
        formats: By column, a format such as `"{:.3f}"` or a function.
        bold: True at the cells to set in bold.
        headings: By column, the words to print above it. The CSV keeps the column's name.

    Example:
        >>> Table(pd.DataFrame({"value": [0.12345]}), {"value": "{:.2f}"}).frame.shape
        (1, 1)
    """

    frame: pd.DataFrame
    formats: Formats = field(default_factory=dict)
    bold: pd.DataFrame | None = None
    headings: Mapping[str, str] = field(default_factory=dict)

    def _repr_html_(self) -> str:
        return in_a_box(to_html(*reheaded(self.frame, self.formats, self.bold, self.headings)))

    def save(
        self, results: ResultsFolder, name: str, *, title: str = "", caption: str = ""
    ) -> "HTML":
        """Save it as CSV, LaTeX and HTML. A notebook shows what is returned."""
        return results.save_table(
            self.frame,
            name,
            title=title,
            caption=caption,
            formats=self.formats,
            bold=self.bold,
            headings=self.headings,
        )


def note(text: str) -> Table:
    """What stands in for a table that this grid cannot fill."""
    return Table(pd.DataFrame({"note": [text]}))
