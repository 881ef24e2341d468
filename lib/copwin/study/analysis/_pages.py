"""Tables in Markdown pages, kept equal to the results.

A page marks a table's place with the lines `<!-- table: NAME -->` and `<!-- end of table -->`.
"""

import re
from collections.abc import Callable, Iterable

import pandas as pd

from ..._errors import InputError
from .._tables import _one_line, _text
from ._claims import headline, verdicts
from ._evidence import backtracks_to_published, plan_behind_dmean
from ._optima import solver_table
from ._study import Study
from ._table import Table
from ._thesis_tables import graph_table

TABLES: dict[str, Callable[[Study], Table]] = {
    "thesis-headline": headline,
    "thesis-verdicts": verdicts,
    "thesis-standing": graph_table,
    "thesis-plan": plan_behind_dmean,
    "thesis-backtracks": backtracks_to_published,
    "optima-solvers": solver_table,
}
_PLACE = re.compile(r"(<!-- table: (\S+) -->\n)(?:(?!<!-- ).)*(<!-- end of table -->)", re.DOTALL)
_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~]")


def refreshed(page: str, study: Study) -> str:
    """A page's text, with each marked table made anew."""

    def filled(place: re.Match[str]) -> str:
        opening, name, closing = place.groups()
        if name not in TABLES:
            raise InputError(f"no table is named {name!r}; choose from {', '.join(TABLES)}")
        return f"{opening}{to_markdown(TABLES[name](study))}{closing}"

    return _PLACE.sub(filled, page)


def to_markdown(table: Table) -> str:
    """A pipe table, in which text stays text."""
    frame = table.frame
    rules = ("--:" if pd.api.types.is_numeric_dtype(dtype) else "---" for dtype in frame.dtypes)
    columns = ([_text(cell, table.formats.get(key)) for cell in frame[key]] for key in frame)
    rows = [map(_one_line, frame.columns), rules, *zip(*columns, strict=True)]
    return "".join(map(_line, rows))


def _line(cells: Iterable[str]) -> str:
    escaped = (_MARKUP.sub(r"\\\g<0>", " ".join(cell.split())) for cell in cells)
    return f"| {' | '.join(escaped)} |\n"
