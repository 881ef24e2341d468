"""Where each file of a results folder lies."""

from pathlib import Path

from ._runs import Store


class Layout:
    """The paths in a results folder."""

    def __init__(self, folder: str | Path = "results") -> None:
        self.folder = Path(folder)
        self.state = self.folder / ".state"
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

    def figure_files(self, name: str) -> dict[str, Path]:
        """A figure, by format."""
        return {form: self.folder / "figures" / f"{name}.{form}" for form in ("pdf", "png")}

    def table_files(self, name: str) -> dict[str, Path]:
        """A table, by format."""
        return {form: self.folder / "tables" / f"{name}.{form}" for form in ("csv", "tex", "html")}
