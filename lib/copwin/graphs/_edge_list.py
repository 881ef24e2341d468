"""Edge lists in CSV or plain text.

The hard part is the first row: a header taken for an edge adds two vertices that nobody meant.
Headings that recur as vertices are no headings, and a first row that shares no vertex with the
others is rarely an edge. Where the evidence does not settle it, the user is asked.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from .._errors import InputError
from .._files import (
    NO_DATA,
    PLAIN_INTEGER,
    Columns,
    Places,
    Table,
    column,
    end_columns,
    first_row,
    is_number,
    read_table,
    words,
)
from .._notes import warn
from ._adjacency_files import ONE_WAY, matrix_evidence
from ._listing import NOTHING, Edge, Listing
from ._names import check_look_alikes
from ._spec import GraphFile

_ENDS = Columns({"from": ("from", "source"), "to": ("to", "target")}, rule=end_columns)
_PAIRED_ENDINGS = {("a", "b"), ("u", "v"), ("i", "j"), ("x", "y"), ("1", "2")}
_STEMS = {"node", "vertex", "id", "name", "station", "stop", "end", "column", "col", "v", "x"}
_IS_ONE_WAY = {"directed": True, "undirected": False, "mutual": False, "": None}
_HEAD_FIRST = r"^(to|target|dst)\W+(from|source|src)\b"
_AS_LIST = "`format: adjacency-list` if a line lists a vertex's neighbours"


def read_edge_list(file: GraphFile) -> Iterator[Listing]:
    """An edge for each row, which keeps the row's numbers."""
    table = read_table(file, _ENDS)
    is_stated = file.format or file.columns or any(_ENDS.headers(table))
    rival = None if is_stated else matrix_evidence(table)
    table = _below_header(table)
    ends = list(zip(table.text("from"), table.text("to"), strict=True))
    for row, (tail, head) in zip(table.rows, ends, strict=True):
        # With no header to name them, further cells may be weights, but not parts of names.
        if not (table.header or file.columns or all(map(is_number, filter(None, row.cells[2:])))):
            raise table.too_wide(row, f"or the vertices' `columns`, such as [1, 2], or {_AS_LIST}")
        if "\n" in tail + head:
            raise InputError(f"line {row.line}: a name has a line break; is a quote left open?")
        if not (tail and head):
            raise InputError(
                f"line {row.line}: an edge needs two vertices, but has only {tail or head!r}; "
                f"give `header: true` if it is a count, or {_AS_LIST}"
            )
    if rival := rival or (None if is_stated or table.header else _other_reading(table)):
        warn(file.file, f"only its first two columns are read as vertices; {rival}")
    check_look_alikes(chain.from_iterable(ends), file.file)
    kept: dict[str, Sequence[object]] = {**_numbers(table), **_geometry(table)}
    data = (dict(zip(kept, row, strict=True)) for row in zip(*kept.values(), strict=True))
    one_ways = _directions(table) if file.directed is not False else None
    if one_ways is None:
        table.doubt("directed", *ONE_WAY)
    if file.directed and not table.header:
        table.doubt("columns", _HEAD_FIRST, "give `columns: [2, 1]` if the heads come first")
    edges = [
        Edge(*pair, one_way, next(data, NOTHING))
        for pair, one_way in zip(ends, one_ways or [None] * len(ends), strict=True)
    ]
    names = f"; the edges keep their {', '.join(map(repr, kept))}" if kept else ""
    yield Listing("an edge list", edges, remark=f"{table}{names}")


def _below_header(table: Table) -> Table:
    """Fill in `header` and `columns`."""
    given, rows = table.given, table.rows
    for place, columns in _ENDS.headers(table):
        if given.header or given.columns or _stands_apart(table, place, columns):
            return table.from_row(place, columns, headed=True)
    ends = _ENDS.numbered(given, table.width)
    first = first_row(table, lambda row: row.width > 1) % len(rows)
    if given.header is False:
        return table.from_row(0, ends)
    for place, row in enumerate(rows[: first + 30]):
        found = _paired_columns(row.pick(ends.values()) if given.columns else row.cells)
        columns = ends if given.columns else found or ends
        if found and (place == first if given.header else _is_paired(table, place, columns)):
            return table.from_row(place, columns, headed=True)
    names, below = rows[first].pick(ends.values()), _names_below(table, first, ends)
    is_edge = not below or not below.isdisjoint(names) or all(map(is_number, names))
    if given.header:
        # A line of numbers counts the edges, and names no column.
        if is_edge and first and is_number(rows[first - 1].cells[0]):
            return table.from_row(first, ends)
        is_count = all(map(is_number, filter(None, rows[first].cells)))
        return table.from_row(first + is_count, ends, headed=not is_count)
    if is_edge and not end_columns(rows[first].cells):
        if _counts_the_rest(table, below):
            doubt = f"line {rows[0].line} is read as an edge, but seems to count the edges"
            warn(given.file, f"{doubt}; give `header: true` to skip it, or `header: false`")
        return table.from_row(0, ends)
    is_above_numbers = below and all(map(is_number, below)) and not any(map(is_number, names))
    if (is_above_numbers and (rows[first].width == 2 or given.columns)) or (
        end_columns(names) and _stands_apart(table, first, ends)
    ):
        return table.from_row(first, ends, headed=True)
    raise InputError(
        f"line {rows[first].line} ({', '.join(rows[first].cells[:4])!r}) may be a header or an "
        "edge; head the columns source and target, or beside `file:` give `columns`, or "
        "`header: true` or `false`"
    )


def _paired_columns(cells: Sequence[str]) -> Places | None:
    """Neighbouring headings such as u and v, or station1 and station2."""
    for i, (left, right) in enumerate(pairwise(words(cell) or [""] for cell in cells)):
        same_stem = left[:-1] == right[:-1] and set(left[:-1]) <= _STEMS
        if same_stem and (left[-1], right[-1]) in _PAIRED_ENDINGS and not is_number(cells[i]):
            return {"from": i, "to": i + 1}
    return None


def _is_paired(table: Table, place: int, columns: Places) -> bool:
    """Whether such a row is a header. Among vertices called c, d and e, a, b is an edge."""
    heading, below = table.rows[place].cells[columns["from"]], _names_below(table, place, columns)
    alike = re.compile(re.escape(heading[:-1]) + (r"\d+" if heading[-1] == "1" else r"\D"))
    is_unlike = bool(below) and not any(map(alike.fullmatch, below))
    return is_unlike and _stands_apart(table, place, columns)


def _names_below(table: Table, place: int, columns: Places) -> set[str]:
    rows = (row for row in table.rows[place:] if row.cells != table.rows[place].cells)
    return {name for row in rows for name in row.pick(columns.values())}


def _stands_apart(table: Table, place: int, columns: Places) -> bool:
    """Whether a row could be a header: neither it nor a title above it names a vertex."""
    above = (row.pick(columns.values()) for row in table.rows[:place] if row.width > 1)
    titles, headings = set(chain(*above)), table.rows[place].pick(columns.values())
    below = _names_below(table, place, columns)
    return below.isdisjoint([*headings, *titles]) and titles.isdisjoint(headings)


def _counts_the_rest(table: Table, vertices: set[str]) -> bool:
    cells, edges = table.rows[0].cells[: table.rows[0].width], len(table.rows) - 1
    is_count = edges > 1 and str(edges) in cells[1:] and all(map(PLAIN_INTEGER.match, cells))
    return is_count and len(vertices) <= int(cells[0]) <= 2 * len(vertices)


def _other_reading(table: Table) -> str | None:
    """What else a table with no header may be, if its further columns could hold vertices.

    An adjacency list and a list with numbered rows both never repeat their first cell.
    """
    first, second, third = map(table.text, range(3))
    further = set(third) - {""}
    if not further or len(set(first)) < len(first) or not all(map(PLAIN_INTEGER.match, further)):
        return None
    is_path = first[1:] == second[:-1] and not further <= set(first)
    is_weight = is_path or further.isdisjoint(first + second) or any(map(str.__eq__, second, third))
    if is_weight and len({row.width for row in table.rows}) == 1:
        return None
    return f"give {_AS_LIST}, `columns: [2, 3]` if the first numbers the rows, or `format: edges`"


def _directions(table: Table) -> list[bool | None] | None:
    """Whether each edge is one-way, if a column says so as Gephi's Type does."""
    place = column(table.header.cells, ("type", "edge type", "edgetype")) if table.header else None
    kinds = [] if place is None else [text.lower() for text in table.text(place)]
    if "directed" not in kinds:
        return None
    for line, kind in zip(table.lines, kinds, strict=True):
        if kind not in _IS_ONE_WAY:
            raise InputError(f"line {line}: write Directed or Undirected, not {kind!r}")
    return [_IS_ONE_WAY[kind] for kind in kinds]


def _geometry(table: Table) -> dict[str, list[str]]:
    """The line of each edge, which GeoPandas heads `geometry` and GDAL heads `WKT`."""
    place = column(table.header.cells, ("geometry", "wkt")) if table.header else None
    return {} if place is None else {"geometry": table.text(place)}


def _numbers(table: Table) -> dict[str, list[float]]:
    """The further columns that are mostly numbers. With no header, the third is `weight`."""
    columns = {}
    for place, name in enumerate(table.header.cells) if table.header else [(2, "weight")]:
        if not name or place in table.columns.values():
            continue
        cells = list(zip(table.lines, table.text(place), strict=True))
        filled = [cell for cell in cells if cell[1].lower() not in NO_DATA]
        slips = [cell for cell in filled if not is_number(cell[1])]
        if not filled or 2 * len(slips) > len(filled):
            continue
        for line, text in slips[:1]:
            doubt = f"line {line}: {text!r} is not a number, so its edge has no {name!r}"
            warn(table.given.file, f"{doubt}; correct the cell, or empty it")
        try:
            columns[name] = table.parse([(n, x * is_number(x)) for n, x in cells], gaps=True)
        except InputError as error:
            warn(table.given.file, f"the column {name!r} is ignored, because of {error}")
    return columns
