"""The tables of the findings in Markdown pages, kept equal to the results."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from ..._errors import InputError
from ...experiment import ResultsFolder, Table, to_markdown, with_tables, write_text
from ..compare import solver_table
from ._claims import verdicts
from ._evidence import backtracks_to_published, plan_behind_dmean
from ._results_tables import graph_table
from ._study import Study, read_study


def _untimed_solver_table(study: Study) -> Table:
    """A page's tables should be the same on any machine."""
    table = solver_table(study)
    return Table(table.frame.drop(columns=["seconds", "seconds per node"]), table.formats)


TABLES: dict[str, Callable[[Study], Table]] = {
    "thesis-verdicts": verdicts,
    "thesis-standing": graph_table,
    "thesis-plan": plan_behind_dmean,
    "thesis-backtracks": backtracks_to_published,
    "optima-solvers": _untimed_solver_table,
}


def refreshed(page: str, study: Study) -> str:
    """A page's text, with the studies' tables made anew. The benchmarks' tables are kept."""

    def table_named(name: str) -> str | None:
        if not name.startswith(("thesis-", "optima-")):
            return None
        if name not in TABLES:
            raise InputError(f"no table is named {name!r}; choose from {', '.join(TABLES)}")
        table = TABLES[name](study)
        return to_markdown(table.frame, table.formats)

    return with_tables(page, table_named)


def refresh_pages() -> None:
    """Refresh the marked tables of Markdown pages from a results folder."""
    parser = ArgumentParser(prog="python -m copwin.study.thesis", description=refresh_pages.__doc__)
    parser.add_argument("results", type=ResultsFolder)
    parser.add_argument("pages", type=Path, nargs="+")
    arguments = parser.parse_args()
    try:
        study = read_study(arguments.results)
        for page in arguments.pages:
            write_text(page, refreshed(page.read_text(encoding="utf-8"), study))
    except (InputError, OSError) as error:
        parser.exit(2, f"{error}\n")
