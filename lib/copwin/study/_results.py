"""A results folder, as a notebook sees it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._errors import InputError
from ._files import read_json, replacing, write_text
from ._layout import Layout
from ._runs import FORMAT_VERSION, Record

if TYPE_CHECKING:
    import pandas as pd
    from IPython.display import HTML, Image
    from matplotlib.figure import Figure

    from ._config import Config
    from ._tables import Formats

DPI = 200


class Results(Layout):
    """Reads what the workflow has stored in `folder`, and saves figures and tables there."""

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """The versions, revision, config and processors behind the results."""
        return self._read(self.provenance_file)

    @cached_property
    def config(self) -> "Config":
        """The config that made the results. Its paths are relative to `folder`'s parent."""
        from ._config import parse_config

        return parse_config(self.provenance["config"])

    def records(self, study: str) -> list[Record]:
        """Every run of a study's grid, those that crashed included."""
        return [Record(**record) for record in self._read(self.records_file(study))["records"]]

    def save_figure(self, figure: "Figure", name: str) -> "Image":
        """Save a figure as PDF and PNG, and close it. A notebook shows the value returned."""
        import matplotlib.pyplot as plt
        from IPython.display import Image

        files = self.figure_files(name)
        for form, path in files.items():
            with replacing(path) as draft:
                undated = {"CreationDate": None} if form == "pdf" else None
                figure.savefig(draft, format=form, dpi=DPI, metadata=undated)
        plt.close(figure)
        return Image(files["png"].read_bytes(), width=round(figure.get_figwidth() * 120))

    def save_table(
        self,
        table: "pd.DataFrame",
        name: str,
        *,
        formats: "Formats | None" = None,
        bold: "pd.DataFrame | None" = None,
    ) -> "HTML":
        """Save a table, less its index, as CSV, LaTeX and HTML. A notebook shows what is returned.

        `formats` maps a column to a format such as `"{:.3f}"` or to a function, and `bold` is true
        at the cells to set in bold. Neither touches the CSV.
        """
        from IPython.display import HTML

        from ._tables import to_csv, to_html, to_latex

        files = self.table_files(name)
        page = to_html(table, formats or {}, bold, name)
        write_text(files["csv"], to_csv(table))
        write_text(files["tex"], to_latex(table, formats or {}, bold))
        write_text(files["html"], page)
        return HTML(page)

    def _read(self, path: Path) -> dict[str, Any]:
        if not path.exists():
            raise InputError(f"{path} does not exist; run the workflow first")
        stored = read_json(path)
        if stored["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"{path} has format {stored['format_version']}, and this copwin reads format "
                f"{FORMAT_VERSION}; run the workflow again"
            )
        return stored
