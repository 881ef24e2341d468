"""A data frame as CSV, HTML and Markdown. In each, text stays text."""

import html
import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._spreadsheets import inert

Format = str | Callable[[Any], str]
Formats = Mapping[Any, Format]

_LEFT = ' style="text-align: left"'
_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~]")


class Column(NamedTuple):
    """A column as it is printed."""

    titles: tuple[str, ...]
    """One for each row of the header."""
    cells: list[str]
    bold: list[bool]
    is_number: bool


def printed(table: pd.DataFrame, formats: Formats, bold: pd.DataFrame | None) -> list[Column]:
    """The columns of a table as text."""
    marked = np.zeros(table.shape, bool)
    if bold is not None:
        aligned = bold.reindex(index=table.index, columns=table.columns)
        marked = aligned.eq(True).fillna(False).to_numpy(bool)
    return [
        Column(
            tuple(map(str, key)) if table.columns.nlevels > 1 else (_one_line(key),),  # type: ignore[call-overload]
            [_text(value, formats.get(key)) for value in values],
            marked[:, place].tolist(),
            _is_number(values.dtype),
        )
        for place, (key, values) in enumerate(table.items())
    ]


def reheaded(
    table: pd.DataFrame, formats: Formats, bold: pd.DataFrame | None, headings: Mapping[str, str]
) -> tuple[pd.DataFrame, Formats, pd.DataFrame | None]:
    """A table with its formats and its bold cells, under the headings that a reader should see."""
    return (
        table.rename(columns=headings),
        {headings.get(column, column): form for column, form in formats.items()},
        None if bold is None else bold.rename(columns=headings),
    )


def spans(columns: Sequence[Column], level: int) -> list[tuple[str, int]]:
    """The titles in one row of the header, each with the number of columns under it."""
    groups = groupby(column.titles[: level + 1] for column in columns)
    return [(titles[-1], len(list(group))) for titles, group in groups]


def to_csv(table: pd.DataFrame) -> str:
    """Full precision, under a one-line header. An apostrophe guards text like a formula."""
    guarded = table.copy()
    for position, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            guarded.isetitem(position, table.iloc[:, position].map(_guard).array)
    header = [_guard(_one_line(column)) for column in table.columns]
    return guarded.to_csv(index=False, header=header, lineterminator="\n")


def to_html(table: pd.DataFrame, formats: Formats, bold: pd.DataFrame | None) -> str:
    """A `table` element. A number carries its exact value, to be sorted by."""
    columns = printed(table, formats, bold)
    head = [
        "".join(
            f'<th colspan="{span}" style="text-align: center">{html.escape(title)}</th>'
            for title, span in spans(columns, level)
        )
        for level in range(table.columns.nlevels - 1)
    ]
    head.append("".join(_html_title(column) for column in columns))
    cells = [_html_cells(column, table.iloc[:, place]) for place, column in enumerate(columns)]
    body = map("".join, zip(*cells, strict=True))
    thead, tbody = ("".join(f"<tr>{row}</tr>\n" for row in rows) for rows in (head, body))
    # The classes keep Jupyter from reading dollar signs as mathematics.
    return (
        '<table class="tex2jax_ignore mathjax_ignore">\n'
        f"<thead>\n{thead}</thead>\n<tbody>\n{tbody}</tbody>\n</table>\n"
    )


def in_a_box(table: str) -> str:
    """A table's HTML for a notebook, where a long one should scroll."""
    return f'<div style="max-height: 30em; overflow: auto">{table}</div>'


def to_markdown(table: pd.DataFrame, formats: Formats) -> str:
    """A pipe table."""

    def line(cells: Iterable[str]) -> str:
        escaped = (_MARKUP.sub(r"\\\g<0>", " ".join(cell.split())) for cell in cells)
        return f"| {' | '.join(escaped)} |\n"

    rules = ("--:" if pd.api.types.is_numeric_dtype(dtype) else "---" for dtype in table.dtypes)
    columns = ([_text(cell, formats.get(key)) for cell in table[key]] for key in table)
    return "".join(map(line, [map(_one_line, table.columns), rules, *zip(*columns, strict=True)]))


def _html_title(column: Column) -> str:
    title = html.escape(column.titles[-1]).replace("_", "_<wbr>")
    return f"<th{'' if column.is_number else _LEFT}>{title}</th>"


def _html_cells(column: Column, values: pd.Series) -> Iterator[str]:
    for text, is_bold, value in zip(column.cells, column.bold, values, strict=True):
        shown = f"<b>{html.escape(text)}</b>" if is_bold else html.escape(text)
        if column.is_number:
            exact = "" if pd.isna(value) else json.dumps(float(value))
            yield f'<td data-value="{exact}">{shown}</td>'
        else:
            yield f"<td{_LEFT}>{shown}</td>"


def _text(value: Any, form: Format | None) -> str:
    if pd.isna(value) is True:
        return "\N{EN DASH}"
    if form is not None:
        return form.format(value) if isinstance(form, str) else form(value)
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return f"{value:,}" if pd.api.types.is_integer(value) else str(value)


def _is_number(dtype: Any) -> bool:
    return pd.api.types.is_numeric_dtype(dtype) and not pd.api.types.is_bool_dtype(dtype)


def _one_line(column: Hashable) -> str:
    return " ".join(map(str, column)).strip() if isinstance(column, tuple) else str(column)


def _guard(cell: Any) -> Any:
    return inert(cell) if isinstance(cell, str) else cell
