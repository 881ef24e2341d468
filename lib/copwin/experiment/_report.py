"""The report: one HTML page that holds every figure and table, and loads nothing."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import unescape
from typing import Any
from urllib.parse import quote

import yaml

from .._errors import InputError
from ._exhibits import Exhibit
from ._folder import ResultsFolder
from ._pages import render
from ._writing import write_text

_DOWNLOADS = {"csv": "CSV", "tex": "LaTeX", "pdf": "PDF", "png": "PNG"}
_STORED = "runs.csv", "traces.csv", "instances/", "provenance.json"
_CELL = re.compile(r"(?<=>)[^<>]+(?=</td>)")


def report(results: ResultsFolder, notebooks: Sequence[Mapping[str, Any]]) -> None:
    """The job that writes the page."""
    write_text(results.report_file, render_report(results, notebooks))


def refuse_crashes(results: ResultsFolder) -> None:
    """The job that fails if any run crashed."""
    if lines := crashes(results, results.provenance["config"]["studies"]):
        raise InputError(
            f"Runs that crashed: {len(lines)}. {results.report_file} lists them all, and the same "
            "command tries them again.\n" + "\n".join(lines[:10])
        )


def crashes(results: ResultsFolder, studies: Sequence[str]) -> list[str]:
    """A line for each run that crashed: which it was, and the last line of its error."""
    return [
        f"{study}: {_describe(record.labels or record.settings)}: "
        + record.error.strip().splitlines()[-1]
        for study in studies
        for record in results.records(study)
        if record.error
    ]


def render_report(results: ResultsFolder, notebooks: Sequence[Mapping[str, Any]]) -> str:
    """The page: every notebook's findings and terms, the contents, then a section for each."""
    config = results.provenance["config"]
    shown = {key: config[key] for key in ["studies", *config["studies"]]}
    given = {each["name"]: results.contribution(each["name"]) for each in notebooks}
    exhibits = [exhibit for part in given.values() for exhibit in part.exhibits]
    terms: dict[str, str] = {}
    for part in given.values():
        terms |= {term: text for term, text in part.terms.items() if term not in terms}

    def named(name: str) -> list[Exhibit]:
        if found := [exhibit for exhibit in exhibits if exhibit.name == name]:
            return found
        raise InputError(f"a finding cites {name!r}, but no notebook saves an exhibit so named")

    def links(exhibit: Exhibit) -> dict[str, str]:
        files = results.files_of(exhibit)
        return {
            text: files[form].relative_to(results.folder).as_posix()
            for form, text in _DOWNLOADS.items()
            if form in files
        }

    instances = {file.name for file in results.folder.glob("instances/*")}

    def linked(cell: re.Match[str]) -> str:
        file = unescape(cell[0])
        return f'<a href="instances/{quote(file)}">{cell[0]}</a>' if file in instances else cell[0]

    def table(name: str) -> str:
        """A cell that names an instance's file links to it. Only this page knows the way there."""
        return _CELL.sub(linked, results.table_files(name)["html"].read_text(encoding="utf-8"))

    return render(
        "report.html.jinja",
        notebooks=notebooks,
        given=given,
        terms=terms,
        named=named,
        links=links,
        stored=[name for name in _STORED if (results.folder / name).exists()],
        crashes=crashes(results, config["studies"]),
        provenance=results.provenance,
        config=yaml.safe_dump(shown, sort_keys=False, default_flow_style=None, allow_unicode=True),
        picture=lambda name: b64encode(results.figure_files(name)["png"].read_bytes()).decode(),
        table=table,
    )


def _describe(labels: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} {value}" for key, value in labels.items())
