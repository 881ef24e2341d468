"""A data frame as CSV, LaTeX, HTML and Markdown. In each, text stays text."""

import html
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .._spreadsheets import inert

if TYPE_CHECKING:
    from pandas.io.formats.style import Styler

Format = str | Callable[[Any], str]
Formats = Mapping[Any, Format]

LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After the end of a row, LaTeX would read a bare [ or * as an option.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "\N{LESS-THAN OR EQUAL TO}": r"$\le$",
        "\N{GREATER-THAN OR EQUAL TO}": r"$\ge$",
        "\N{INFINITY}": r"$\infty$",
        "\N{GREEK SMALL LETTER RHO}": r"$\rho$",
    }
)
_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~]")


def to_csv(table: pd.DataFrame) -> str:
    """Full precision, under a one-line header. An apostrophe guards text like a formula."""
    guarded = table.copy()
    for position, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            guarded.isetitem(position, table.iloc[:, position].map(_guard).array)
    header = [_guard(_one_line(column)) for column in table.columns]
    return guarded.to_csv(index=False, header=header, lineterminator="\n")


def to_latex(table: pd.DataFrame, formats: Formats, bold: pd.DataFrame | None) -> str:
    """A `tabular` for the booktabs package."""
    return _styled(table, formats, bold, lambda text: text.translate(LATEX_ESCAPES)).to_latex(
        column_format="".join("r" if _is_number(dtype) else "l" for dtype in table.dtypes),
        hrules=True,
        multicol_align="c",
        convert_css=True,
    )


def to_html(table: pd.DataFrame, formats: Formats, bold: pd.DataFrame | None, name: str) -> str:
    """A `table` element, with its id made from `name`."""
    styled = _styled(table, formats, bold, html.escape).set_uuid(name)
    words = [
        {"selector": f"td.col{position}", "props": "text-align: left"}
        for position, dtype in enumerate(table.dtypes)
        if not _is_number(dtype)
    ]
    return styled.set_table_styles(words).to_html()  # type: ignore[arg-type]


def to_markdown(table: pd.DataFrame, formats: Formats) -> str:
    """A pipe table."""

    def line(cells: Iterable[str]) -> str:
        escaped = (_MARKUP.sub(r"\\\g<0>", " ".join(cell.split())) for cell in cells)
        return f"| {' | '.join(escaped)} |\n"

    rules = ("--:" if pd.api.types.is_numeric_dtype(dtype) else "---" for dtype in table.dtypes)
    columns = ([_text(cell, formats.get(key)) for cell in table[key]] for key in table)
    return "".join(map(line, [map(_one_line, table.columns), rules, *zip(*columns, strict=True)]))


def _styled(
    table: pd.DataFrame, formats: Formats, bold: pd.DataFrame | None, escape: Callable[[str], str]
) -> "Styler":
    cells = pd.DataFrame(
        {
            position: [escape(_text(value, formats.get(column))) for value in values]
            for position, (column, values) in enumerate(table.items())
        }
    ).set_axis(table.columns, axis="columns")
    styled = cells.style.hide(axis="index").format_index(lambda text: escape(str(text)), axis=1)
    if bold is not None:
        marked = bold.reindex(index=table.index, columns=table.columns).eq(True).fillna(False)
        styled.apply(lambda _: np.where(marked, "font-weight: bold", ""), axis=None)
    return styled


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
