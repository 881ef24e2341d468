"""Edge lists in CSV or plain text.

The hard part is the first row: a header taken for an edge adds two vertices that nobody meant.
Headings that recur as vertices are no headings, and a first row that shares no vertex with the
others is rarely an edge. Where the evidence does not settle it, the user is asked.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

from .._errors import InputError
from .._files import Row, Table, end_columns, is_number, read_table, words
from ._edge_columns import directions, doubt_direction, edge_numbers
from ._listing import Edge, Listing
from ._names import check_look_alikes
from ._other_forms import doubt_count_line, doubt_further_columns, doubt_matrix
from ._spec import GraphFile

Header = tuple[int, Sequence[int]]

_PAIRED_ENDINGS = {("a", "b"), ("u", "v"), ("i", "j"), ("x", "y"), ("1", "2")}
_STEMS = {"node", "vertex", "id", "name", "station", "stop", "end", "column", "col", "v", "x"}


def read_edge_list(path: Path, spec: GraphFile) -> Iterator[Listing]:
    """An edge for each row. The options that the user gave settle the doubts that they answer."""
    places = [column - 1 for column in spec.columns or () if isinstance(column, int)]
    if spec.columns and len(places) < 2:
        names = [str(column) for column in spec.columns]
        table = read_table(path, lambda cells: _named_columns(cells, names))
        header = next(table.headers(lambda cells: _named_columns(cells, names)), None)
        if header is None:
            raise InputError(f"no header has the columns {names[0]!r} and {names[1]!r}")
        yield _listing(table, header, header[1], path, spec)
        return
    table = read_table(path, (lambda _: None) if spec.header is False else end_columns)
    if places:
        header = _header(_only(table, places), spec.header)
        yield _listing(table, header, places, path, spec)
        return
    in_doubt = spec.format is None and not any(table.headers(end_columns))
    in_doubt = in_doubt and not doubt_matrix(table, path)
    if (header := _header(table, spec.header)) is None:
        for row in table.rows:
            _check_extras(row, table.delimiter)
    listing = _listing(table, header, header[1] if header else (0, 1), path, spec)
    if header is None and in_doubt:
        doubt_further_columns(table.rows, path)
    if header is None and spec.header is None:
        doubt_count_line(table.rows, path)
    yield listing


def _listing(
    table: Table, header: Header | None, columns: Sequence[int], path: Path, spec: GraphFile
) -> Listing:
    headings = table.rows[header[0]].cells if header else []
    is_count = bool(headings) and all(map(is_number, filter(None, headings)))
    if header and not is_count:
        rows = table.below(header[0])
    else:
        headings, rows = [], table.rows[header[0] + 1 if header else 0 :]
    ends = [_ends(row, columns) for row in rows]
    check_look_alikes(dict.fromkeys(chain.from_iterable(ends)))
    if spec.directed is None:
        doubt_direction(headings, columns, path)
    numbers = edge_numbers(rows, headings, columns, table.delimiter)
    one_ways = directions(rows, headings if spec.directed is not False else [])
    edges = [
        Edge(*pair, one_way, data)
        for pair, one_way, data in zip(ends, one_ways, numbers, strict=True)
    ]
    used = [repr(headings[c]) if c < len(headings) else str(c + 1) for c in columns]
    remark = f"columns {used[0]} and {used[1]} of {max(row.width for row in table.rows)}"
    remark += "" if header else ", with no header"
    if numbers and numbers[0]:
        remark += f"; the edges keep their {', '.join(map(repr, numbers[0]))}"
    return Listing("an edge list", edges, remark=remark)


def _only(table: Table, places: Sequence[int]) -> Table:
    width = max(row.width for row in table.rows)
    if not all(0 <= place < width for place in places) or places[0] == places[1]:
        raise InputError(f"`columns` must be two of the numbers from 1 to {width}")
    return Table(table.delimiter, [Row(row.line, row.pick(places)) for row in table.rows], [])


def _header(table: Table, stated: bool | None) -> Header | None:
    if stated is None:
        return _evident_header(table)
    return _stated_header(table) if stated else None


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


def _stated_header(table: Table) -> Header:
    first = table.rows[0]
    is_count = first.width == 1 and is_number(first.cells[0])
    place = _first_pair(table)
    if is_count and all(map(is_number, table.rows[place].pick((0, 1)))):
        return place - 1 if place else 0, (0, 1)
    fallback = place, _paired_columns(table.rows[place].cells) or (0, 1)
    return next(table.headers(end_columns), fallback)


def _evident_header(table: Table) -> Header | None:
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


def _check_extras(row: Row, delimiter: str) -> None:
    """With no header to name them, further cells may be weights, but not parts of names."""
    if not all(is_number(cell) for cell in row.cells[2:] if cell):
        raise InputError(
            f"line {row.line} has {row.width} cells; put quotes around a name that contains "
            f"{delimiter!r}, or beside `file:` give the vertices' `columns`, such as [1, 2], "
            "or `format: adjacency-list` if a line lists a vertex's neighbours"
        )


def _ends(row: Row, columns: Sequence[int]) -> tuple[str, str]:
    tail, head = row.pick(columns)
    if "\n" in tail + head:
        raise InputError(f"line {row.line}: a name runs on to the next line; is a quote left open?")
    if not (tail and head):
        raise InputError(
            f"line {row.line}: an edge needs two vertices, but has only {tail or head!r}; "
            "give `header: true` if it is a count, or `format: adjacency-list` if a line lists "
            "a vertex's neighbours"
        )
    return tail, head
