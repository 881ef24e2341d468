"""A results folder: where each file lies, and how notebooks read and add to it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._errors import InputError
from ._exhibits import Contribution, Exhibit, Finding, data_of, declare, with_data
from ._runs import FORMAT_VERSION, Record
from ._store import Store
from ._writing import read_json, replacing, write_text

if TYPE_CHECKING:
    import pandas as pd
    from IPython.display import HTML, Image
    from matplotlib.figure import Figure

    from ._table_formats import Formats

DPI = 200


class ResultsFolder:
    """Reads what the workflow has stored, and saves figures and tables beside it.

    Args:
        folder: The folder that the workflow wrote, under any name.

    Example:
        >>> ResultsFolder("results").records_file("search").as_posix()
        'results/records/search.json'
    """

    def __init__(self, folder: str | Path = "results") -> None:
        self.folder = Path(folder)
        self.state = self.folder / ".state"
        self.logs = self.folder / "logs"
        self.provenance_file = self.folder / "provenance.json"
        self.report_file = self.folder / "report.html"

    def store(self, study: str) -> Store:
        """Every run that a study has made in this folder."""
        return Store(self.folder / "store" / study)

    def records_file(self, study: str) -> Path:
        """The runs of a study's present grid."""
        return self.folder / "records" / f"{study}.json"

    def notebook_file(self, name: str) -> Path:
        """An executed notebook."""
        return self.folder / "notebooks" / f"{name}.ipynb"

    def notebook_page(self, name: str) -> Path:
        """An executed notebook as a web page."""
        return self.notebook_file(name).with_suffix(".html")

    def exhibits_file(self, notebook: str) -> Path:
        """The list of what a notebook saved."""
        return self.folder / "exhibits" / f"{notebook}.json"

    def figure_files(self, name: str) -> dict[str, Path]:
        """A figure, by format."""
        return {form: self.folder / "figures" / f"{name}.{form}" for form in ("pdf", "png")}

    def figure_data_file(self, name: str) -> Path:
        """The data that a figure shows."""
        return self.folder / "figures" / f"{name}.csv"

    def table_files(self, name: str) -> dict[str, Path]:
        """A table, by format."""
        return {form: self.folder / "tables" / f"{name}.{form}" for form in ("csv", "tex", "html")}

    def files_of(self, exhibit: Exhibit) -> dict[str, Path]:
        """An exhibit, by format."""
        if exhibit.kind == "table":
            return self.table_files(exhibit.name)
        data = {"csv": self.figure_data_file(exhibit.name)} if exhibit.has_data else {}
        return self.figure_files(exhibit.name) | data

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """The versions, revision, config and processors behind the results."""
        return self._read(self.provenance_file)

    def exhibits(self, notebook: str) -> list[Exhibit]:
        """What a notebook saved when the workflow last executed it, in order."""
        return self.contribution(notebook).exhibits

    def contribution(self, notebook: str) -> Contribution:
        """A notebook's exhibits, findings and terms."""
        return Contribution.gather([self._read(self.exhibits_file(notebook))])

    def records(self, study: str) -> list[Record]:
        """Every run of a study's grid, those that crashed included."""
        return [Record(**record) for record in self._read(self.records_file(study))["records"]]

    def save_figure(
        self,
        figure: "Figure",
        name: str,
        *,
        title: str = "",
        caption: str = "",
        data: "pd.DataFrame | None" = None,
    ) -> "Image":
        """Save a figure as PDF and PNG, and close it. A notebook shows the value returned.

        The `data` that it shows, or else those that it carries, are saved as CSV. The report lists
        it under its `title`, and shows it with its `caption`.
        """
        import matplotlib.pyplot as plt
        from IPython.display import Image

        from ._canvas import layout_kept
        from ._table_formats import to_csv

        shown = data_of(figure if data is None else with_data(figure, data))
        if shown is None:
            self.figure_data_file(name).unlink(missing_ok=True)
        else:
            write_text(self.figure_data_file(name), to_csv(shown))
        files = self.figure_files(name)
        with replacing(files["png"]) as draft:
            figure.savefig(draft, format="png", dpi=DPI)
        fonts = plt.rc_context({"pdf.fonttype": 42})  # Publishers refuse Type 3 fonts.
        with replacing(files["pdf"]) as draft, layout_kept(figure), fonts:
            figure.savefig(draft, format="pdf", dpi=DPI, metadata={"CreationDate": None})
        plt.close(figure)
        declare([Exhibit("figure", name, caption, title, has_data=shown is not None)])
        return Image(files["png"].read_bytes(), width=round(figure.get_figwidth() * 120))

    def save_table(
        self,
        table: "pd.DataFrame",
        name: str,
        *,
        title: str = "",
        caption: str = "",
        formats: "Formats | None" = None,
        bold: "pd.DataFrame | None" = None,
        headings: Mapping[str, str] | None = None,
    ) -> "HTML":
        """Save a table, less its index, as CSV, LaTeX and HTML. A notebook shows what is returned.

        `formats` maps a column to a format such as `"{:.3f}"` or to a function, `bold` is true at
        the cells to set in bold, and `headings` maps a column to the words to print above it. None
        of them touches the CSV. The report lists it under its `title`, with its `caption`.
        """
        from IPython.display import HTML

        from ._latex import to_latex
        from ._table_formats import in_a_box, reheaded, to_csv, to_html

        files = self.table_files(name)
        shown = reheaded(table, formats or {}, bold, headings or {})
        page = to_html(*shown)
        write_text(files["csv"], to_csv(table))
        write_text(files["tex"], to_latex(*shown))
        write_text(files["html"], page)
        declare([Exhibit("table", name, caption, title)])
        return HTML(in_a_box(page))

    def save_summary(
        self, findings: Iterable[Finding] = (), terms: Mapping[str, str] | None = None
    ) -> "HTML":
        """Give the report's first screen some findings, and the meanings of their terms.

        All is plain text. Of a term that several notebooks define, the first meaning is shown.
        A notebook shows what is returned.
        """
        from IPython.display import HTML

        listed, terms = list(findings), terms or {}
        declare(findings=listed, terms=terms)
        said = "".join(f"<p>{escape(finding.text)}</p>" for finding in listed)
        meant = "".join(f"<li><b>{escape(t)}</b>: {escape(terms[t])}</li>" for t in terms)
        return HTML(f'<div class="tex2jax_ignore mathjax_ignore">{said}<ul>{meant}</ul></div>')

    def _read(self, path: Path) -> dict[str, Any]:
        if not path.exists():
            raise InputError(
                f"{path} does not exist; run the workflow first, or name the folder that it wrote"
            )
        try:
            stored = read_json(path)
        except ValueError:
            raise InputError(f"{path} is damaged; delete it and run the workflow again") from None
        if stored["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"{path} has format {stored['format_version']}, and this copwin reads format "
                f"{FORMAT_VERSION}; run the workflow again"
            )
        return stored
