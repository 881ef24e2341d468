"""The marks of a table that is no edge list, although its first two columns would pass for one.

A table that cannot be meant as an edge list is refused. One that can gets a warning.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from .._errors import InputError
from .._files import PLAIN_INTEGER, Row, Table
from .._notes import warn
from ._adjacency_files import square

_AS_EDGES = "or `format: edges`"


def doubt_matrix(table: Table, path: Path) -> bool:
    """Whether the table may be an adjacency matrix, after a warning if so."""
    found = square(table)
    if found is None or (order := len(found.rows)) < 3 - bool(found.above and found.beside):
        return False
    entries = [[_zero_as_empty(cell) for cell in row.cells] for row in found.rows]
    symmetric = entries == [list(column) for column in zip(*entries, strict=True)]
    no_loops = not any(entries[i][i] for i in range(order))
    two_values = len({entry for row in entries for entry in row} - {""}) == 1 and no_loops
    doubt = f"it looks like a {order} x {order} adjacency matrix; give `format: adjacency-matrix`"
    if (found.above and found.beside) or two_values or (symmetric and (order > 3 or no_loops)):
        raise InputError(f"{doubt} beside `file:`")
    if doubtful := no_loops or symmetric or order > 4:
        warn(path, f"only its first two columns are read, but {doubt}, {_AS_EDGES}")
    return doubtful


def doubt_further_columns(rows: Sequence[Row], path: Path) -> None:
    """Warn if the cells that are taken for weights seem to be vertices."""
    if _lists_neighbours(rows):
        doubt = "only its first two columns are read, but it looks like an adjacency list"
        warn(path, f"{doubt}; give `format: adjacency-list`, {_AS_EDGES}")
    elif _numbers_its_rows(rows):
        doubt = "the first column is read as vertices, but seems to number the rows"
        warn(path, f"{doubt}; give `columns: [2, 3]`, or `columns: [1, 2]`")


def doubt_count_line(rows: Sequence[Row], path: Path) -> None:
    """Warn if the first row gives the numbers of the vertices and the edges below it."""
    first, *rest = rows
    cells = first.cells[: first.width]
    if len(rest) < 2 or not all(map(PLAIN_INTEGER.match, cells)):
        return
    order = len({name for row in rest for name in row.cells[:2]})
    if str(len(rest)) in cells[1:] and order <= int(cells[0]) <= 2 * order:
        doubt = f"line {first.line} is read as an edge, but seems to count the vertices and edges"
        warn(path, f"{doubt}; give `header: true` to skip it, or `header: false`")


def _zero_as_empty(cell: str) -> str:
    mantissa = cell.lower().partition("e")[0]
    return cell if mantissa.strip("+-0.,") else ""


def _lists_neighbours(rows: Sequence[Row]) -> bool:
    lists = {row.cells[0]: row.cells[1 : row.width] for row in rows}
    further = {name for names in lists.values() for name in names[1:]}
    if len(lists) < len(rows) or not further:
        return False
    if len({row.width for row in rows}) > 1:
        return all(name in lists or PLAIN_INTEGER.match(name) for name in further)
    return all(tail in lists.get(head, ()) for tail, heads in lists.items() for head in heads)


def _numbers_its_rows(rows: Sequence[Row]) -> bool:
    if len(rows) < 3 or any(row.width < 3 for row in rows):
        return False
    first, second, third = zip(*(row.cells[:3] for row in rows), strict=True)
    if not all(map(PLAIN_INTEGER.match, first + third)):
        return False
    counts = all(int(b) - int(a) == 1 for a, b in pairwise(first))
    is_path = first[1:] == second[:-1]
    joins = all(map(str.__ne__, second, third)) and not set(second).isdisjoint(third)
    return counts and joins and not is_path
