"""A matrix of numbers in delimited text. An empty cell is NaN."""

from itertools import dropwhile

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from ._delimited_text import NO_DATA, Row, Table, is_number
from ._raster_forms import Labels, margins


def parse_raster(
    table: Table, expected: tuple[int, int], labels: Labels | None = None
) -> NDArray[np.float64]:
    """The table as a matrix, its `labels` included, with NaN for those that are text.

    The `expected` shape settles whether empty margins belong to it.
    """
    filled = list(dropwhile(_is_title, table.rows))
    if not filled:
        raise InputError("the file holds no numbers")
    top, left = margins(labels)
    expected = expected[0] + top, expected[1] + left
    if top:
        missing = len(filled[-1].cells) - len(filled[0].cells)
        filled[0] = Row(filled[0].line, ["nan"] * missing + [*map(_label, filled[0].cells)])
    if left:
        filled = [Row(row.line, [_label(row.cells[0]), *row.cells[1:]]) for row in filled]
    if is_header(filled[0]):
        raise InputError(
            f"line {filled[0].line} is a header, but not a known one; head a table's columns "
            "vertex and value, or beside `file:` give `labels: columns` for a raster, or "
            "`columns` such as [row, col, value] for a list of points"
        )
    titles = table.rows[: len(table.rows) - len(filled)]
    empty = [row for row in table.empty_rows if not titles or row.line > filled[0].line]
    width = len(filled[0].cells)
    for row in filled:
        if len(row.cells) != width:
            raise InputError(
                f"line {row.line} has {len(row.cells)} cells but line {filled[0].line} has "
                f"{width}; a raster's rows must be equally long"
            )
    rows = sorted(filled + empty)
    cells = [(row.line, cell) for row in rows for cell in row.pick(range(width))]
    raster = np.reshape(table.parse(cells, gaps=True), (len(rows), width))
    if labels is None and _numbers_the_columns(raster, rows[0]):
        raise InputError(
            f"line {rows[0].line} seems to number the columns; beside `file:` give "
            "`labels: columns`, or `both` if the rows have labels too, or else `none`"
        )
    written = np.reshape([bool(text) for _, text in cells], raster.shape)
    trimmed = raster[written.any(axis=1)][:, written.any(axis=0)]
    if trimmed.shape == raster.shape or raster.shape == expected:
        return raster
    if trimmed.shape == expected:
        return trimmed
    raise InputError(
        "a whole row or column is empty, and may or may not be part of the map; "
        "delete it, or fill it with 0 or NaN"
    )


def is_header(row: Row) -> bool:
    """Whether no cell of a row could be a raster's."""
    return not any(is_number(cell) or cell.lower() in NO_DATA for cell in row.cells)


def _label(cell: str) -> str:
    return cell if is_number(cell) or not cell else "nan"


def _is_title(row: Row) -> bool:
    first = row.cells[0]
    return row.width == 1 and not is_number(first) and first.lower() not in NO_DATA


def _numbers_the_columns(raster: NDArray[np.float64], first: Row) -> bool:
    has_corner = not first.cells[0]
    labels = first.cells[has_corner:]
    counts = [[str(i + origin) for i in range(len(labels))] for origin in (0, 1)]
    has_fractions = any(not cell.is_integer() for cell in raster[np.isfinite(raster)].tolist())
    return len(labels) > 1 and labels in counts and (has_corner or has_fractions)
