"""Edge lists in CSV or plain text.

The hard part is the first row: a header taken for an edge adds two vertices that nobody meant.
Headings that recur as vertices are no headings, and a first row that shares no vertex with the
others is rarely an edge. Where the evidence does not settle it, the user is asked.
"""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path

from .._errors import InputError
from .._files import Row, Table, end_columns, is_number, read_table, words
from ._names import check_look_alikes

_PAIRED_ENDINGS = {("a", "b"), ("u", "v"), ("i", "j"), ("x", "y"), ("1", "2")}
_STEMS = {"node", "vertex", "id", "name", "station", "stop", "end", "column", "col", "v", "x"}


def read_edges(
    path: Path, *, header: bool | None, columns: tuple[str, str] | None
) -> list[tuple[str, str]]:
    """The two names on each row. `header` and `columns` are None unless the user gave them."""
    if columns:
        table = read_table(path, lambda cells: _named_columns(cells, columns))
        found = next(table.headers(lambda cells: _named_columns(cells, columns)), None)
        if found is None:
            raise InputError(f"no header has the columns {columns[0]!r} and {columns[1]!r}")
    elif header is False:
        table, found = read_table(path, lambda _: None), None
    else:
        table = read_table(path, end_columns)
        found = _stated_header(table) if header else _evident_header(table)
    if found is None:
        edges = [_ends(_without_extras(row, table.delimiter), (0, 1)) for row in table.rows]
    else:
        edges = [_ends(row, found[1]) for row in table.below(found[0])]
    check_look_alikes(dict.fromkeys(chain.from_iterable(edges)))
    return edges


def _named_columns(cells: Sequence[str], headings: Sequence[str]) -> list[int] | None:
    names = [cell.casefold() for cell in cells]
    wanted = [heading.casefold() for heading in headings]
    return [names.index(name) for name in wanted] if set(wanted) <= set(names) else None


def _paired_columns(cells: Sequence[str]) -> tuple[int, int] | None:
    """Neighbouring headings such as u and v, or station1 and station2."""
    for i, (left, right) in enumerate(pairwise(words(cell) or [""] for cell in cells)):
        same_stem = left[:-1] == right[:-1] and set(left[:-1]) <= _STEMS
        if same_stem and (left[-1], right[-1]) in _PAIRED_ENDINGS and not is_number(cells[i]):
            return i, i + 1
    return None


def _first_pair(table: Table) -> int:
    """The place of the first row that is not a title."""
    return next((place for place, row in enumerate(table.rows) if row.width > 1), 0)


def _stated_header(table: Table) -> tuple[int, Sequence[int]]:
    place = _first_pair(table)
    fallback = place, _paired_columns(table.rows[place].cells) or (0, 1)
    return next(table.headers(end_columns), fallback)


def _evident_header(table: Table) -> tuple[int, Sequence[int]] | None:
    first = _first_pair(table)
    for place, columns in table.headers(end_columns):
        if _stands_apart(table, place, columns):
            return place, columns
        if place == first:
            raise _undecided(table.rows[place])
    for place, columns in table.headers(_paired_columns):
        # Among vertices called c, d and e, the row a, b is an edge.
        heading = table.rows[place].cells[columns[0]]
        alike = re.compile(re.escape(heading[:-1]) + (r"\d+" if heading[-1] == "1" else r"\D"))
        below = _names_below(table, place, columns)
        if below and not any(map(alike.fullmatch, below)) and _stands_apart(table, place, columns):
            return place, columns
    row = table.rows[first]
    names, below = row.pick((0, 1)), _names_below(table, first, (0, 1))
    if not below or not below.isdisjoint(names) or all(map(is_number, names)):
        return None
    if row.width == 2 and all(map(is_number, below)) and not any(map(is_number, names)):
        return first, (0, 1)
    raise _undecided(row)


def _names_below(table: Table, place: int, columns: Sequence[int]) -> set[str]:
    rows = (row for row in table.rows[place:] if row.cells != table.rows[place].cells)
    return {name for row in rows for name in row.pick(columns)}


def _stands_apart(table: Table, place: int, columns: Sequence[int]) -> bool:
    """Whether a row could be a header: neither it nor a title above it names a vertex."""
    below = _names_below(table, place, columns)
    titles = [row.pick(columns) for row in table.rows[:place] if row.width > 1]
    headings = table.rows[place].pick(columns)
    names = chain(headings, *titles)
    return below.isdisjoint(names) and set(headings).isdisjoint(chain(*titles))


def _undecided(row: Row) -> InputError:
    return InputError(
        f"line {row.line} ({', '.join(row.cells[:4])!r}) may be a header or an edge; head the "
        "columns source and target, or beside `file:` give `columns`, or `header: true` or `false`"
    )


def _without_extras(row: Row, delimiter: str) -> Row:
    """With no header to name them, further cells may be weights, but not parts of names."""
    if not all(is_number(cell) for cell in row.cells[2:] if cell):
        raise InputError(
            f"line {row.line} has {row.width} cells; put quotes around a name that contains "
            f"{delimiter!r}, or head the two columns source and target"
        )
    return row


def _ends(row: Row, columns: Sequence[int]) -> tuple[str, str]:
    tail, head = row.pick(columns)
    if "\n" in tail + head:
        raise InputError(f"line {row.line}: a name runs on to the next line; is a quote left open?")
    if not (tail and head):
        raise InputError(
            f"line {row.line}: an edge needs two vertices, but has only {tail or head!r}"
        )
    return tail, head
