"""The one step that fills in the options left out of a table: delimiter, header and columns."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from .._errors import InputError
from .._limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS
from .._notes import warn
from ._access import read_text
from ._delimited_text import Row, Table, TableFile, is_number, split

VERTEX_HEADINGS = (
    "vertex", "node", "vertex id", "node id", "id", "osmid", "cell", "name", "station",
)  # fmt: skip
LONGITUDE_HEADINGS = ("lon", "longitude", "lng", "long")
LATITUDE_HEADINGS = ("lat", "latitude")

_TAIL_WORDS = {"source", "src", "from", "start", "origin", "tail"}
_HEAD_WORDS = {"target", "dst", "dest", "destination", "to", "end", "head"}
# A comma comes last because it is also a decimal mark and a part of names.
_DELIMITERS = "\t;|,"
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 200_000
_MOST_TITLES = 30
_COMMENT = re.compile(r"^(?:[#%]+(?:[ \t].*)?|sep=.)$", re.MULTILINE)
_UNQUOTED_LINE = re.compile(r'^[^"\n]', re.MULTILINE)
_NETWORKX_EDGE_DATA = re.compile(r"[ ,\t]\{(?:'.*)?\}$", re.MULTILINE)

Places = dict[str, int]


class Columns(NamedTuple):
    """The columns that a reader needs.

    Attributes:
        headings: Those under which each role may stand, as lower-case words, the best first.
        optional: The roles that may be missing.
        rule: Finds the roles' columns in a header, where a list of headings cannot.
    """

    headings: Mapping[str, Sequence[str]]
    optional: Sequence[str] = ()
    rule: Callable[[Sequence[str]], Places | None] | None = None

    def find(self, cells: Sequence[str]) -> Places | None:
        """The column of each role, if these cells are a header that has them."""
        if self.rule:
            return self.rule(cells)
        found = {role: column(cells, headings) for role, headings in self.headings.items()}
        places = {role: place for role, place in found.items() if place is not None}
        return places if places and set(found) - set(places) <= set(self.optional) else None

    def stated(self, file: TableFile) -> dict[str, int | str]:
        """The user's `columns`, by role."""
        given = file.columns or {}
        stated = dict(zip(self.headings, given, strict=False) if type(given) is list else given)  # type: ignore[arg-type]
        if len(set(stated.values())) < len(given) or not set(stated) <= set(self.headings):
            raise InputError(f"`columns` needs a different column for each of {self}")
        return stated

    def headers(self, table: Table) -> Iterator[tuple[int, Places]]:
        """The place of each early row that would do as the header, and its columns."""
        stated, wanted = self.stated(table.given), self
        if not _are_numbers(stated):
            own = {role: [str(heading)] for role, heading in stated.items()}
            wanted = Columns({**self.headings, **own}, [*set(self.optional) - set(own)])
        for place, row in enumerate(table.rows[: _MOST_TITLES * (table.given.header is not False)]):
            if places := wanted.find(row.cells):
                is_numbered = stated and wanted is self
                yield place, self.numbered(table.given, row.width) if is_numbered else places

    def numbered(self, file: TableFile, width: int) -> Places:
        """The columns where no header names them: as the user numbers them, or else in order."""
        needed = [role for role in self.headings if role not in self.optional]
        if not (stated := self.stated(file)):
            return {role: place for place, role in enumerate(needed)}
        if not _are_numbers(stated):
            names = " and ".join(repr(str(heading)) for heading in stated.values())
            raise InputError(f"no header has the columns {names}, and the rest of {self}")
        if set(needed) - set(stated) or not set(stated.values()) <= {*range(1, width + 1)}:
            raise InputError(f"`columns` needs a number from 1 to {width} for each of {self}")
        return {role: int(number) - 1 for role, number in stated.items()}

    def select(self, table: Table, is_data: Callable[[str], bool] | None = None) -> Table:
        """The table below its header, with a column for each role.

        With `is_data`, which tells a cell of the data from a title, it needs no known header.
        """
        for place, places in self.headers(table):
            return table.from_row(place, places, headed=True)
        places, given = self.numbered(table.given, table.width), table.given
        if is_data is None and given.columns is None and given.header is None:
            raise InputError(f"it needs a header with {self}, or their `columns` beside `file:`")
        if given.header is None:
            is_data = is_data or is_number
            table = table.from_row(
                first_row(table, lambda row: any(map(is_data, row.cells))), places
            )
        else:
            first = first_row(table, lambda row: row.width > 1) if given.header else 0
            table = table.from_row(first % len(table.rows), places, headed=given.header)
        for row in () if given.columns else table.rows:
            if row.width > len(places):
                raise table.too_wide(row, f"or head the columns {self}")
        return table

    def __str__(self) -> str:
        return ", ".join("perhaps " * (role in self.optional) + role for role in self.headings)


_NO_COLUMNS = Columns({})


def read_columns(
    file: TableFile, wanted: Columns, is_data: Callable[[str], bool] | None = None
) -> Table:
    """The rows of a table, with a column for each role: see `Columns.select`."""
    return wanted.select(read_table(file, wanted), is_data)


def read_table(file: TableFile, wanted: Columns = _NO_COLUMNS, *, ragged: bool = False) -> Table:
    """Every row of a table but its comments. In a `ragged` one, many may have a single cell."""
    written = read_text(file.file, MAX_TABLE_BYTES)
    if "\0" in written:
        raise InputError("this is not UTF-8 text; save it as CSV in UTF-8")
    if (lines := written.count("\n")) > MAX_TABLE_ROWS:
        raise InputError(f"the file has {lines:,} lines; the limit is {MAX_TABLE_ROWS:,}")
    text = _NETWORKX_EDGE_DATA.sub("", _COMMENT.sub("", written))
    early = enumerate(written[:_SAMPLE_CHARACTERS].split("\n"), start=1)
    comments = [
        Row(n, [line.lstrip("#%").removeprefix(" ")]) for n, line in early if _COMMENT.match(line)
    ]
    excels = written[4] if re.match(r"sep=[\t;|,]\n", written) else None
    delimiter = file.delimiter or excels or _delimiter(text, file, wanted, ragged)
    rows = list(split(io.StringIO(text), delimiter))
    empty = [row for row in rows if len(row.cells) > 1 and not any(row.cells)]
    table = Table(file, delimiter, [row for row in rows if any(row.cells)], empty, comments)
    if not table.rows:
        raise InputError("the file is empty")
    if _has_row_names(text, table):
        table.rows[0].cells.insert(0, "")
    return _with_commented_header(table, wanted)


def first_row(table: Table, test: Callable[[Row], bool]) -> int:
    """The place of the first row that passes the test, or the number of rows."""
    return next((place for place, row in enumerate(table.rows) if test(row)), len(table.rows))


def words(heading: str) -> list[str]:
    """The words and numbers of a heading in lower case: `FromNode_1` gives from, node, 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def column(cells: Sequence[str], headings: Iterable[str]) -> int | None:
    """The column under the first of `headings` that is there, whatever its case or punctuation."""
    spellings = [cell.casefold() for cell in cells], [" ".join(words(cell)) for cell in cells]
    for heading in map(str.casefold, headings):
        for names in spellings:
            if names.count(heading) > 1:
                raise InputError(f"two columns are headed {heading!r}; keep one")
            if heading in names:
                return names.index(heading)
    return None


def end_columns(cells: Sequence[str]) -> Places | None:
    """The columns headed like `from` and `to`, or `source_id` and `target_id`."""
    names = [words(cell) or [""] for cell in cells]
    pairs = [
        (len(tail), i, j)
        for i, tail in enumerate(names)
        if tail[0] in _TAIL_WORDS
        for j, head in enumerate(names)
        if head[0] in _HEAD_WORDS and head[1:] == tail[1:]
    ]
    if not pairs:
        return None
    (length, i, j), *others = sorted(pairs)
    if others and others[0][0] == length:
        rivals = ", ".join(repr(cells[k]) for k in sorted({i, j, *others[0][1:]}))
        raise InputError(f"{rivals} may hold the vertices; give two of these headings as `columns`")
    return {"from": i, "to": j}


def _are_numbers(stated: Mapping[str, int | str]) -> bool:
    return all(isinstance(name, int) for name in stated.values())


def _delimiter(text: str, file: TableFile, wanted: Columns, ragged: bool) -> str:
    """The one that reveals a header, or else the one that most rows have."""
    lines = list(islice(io.StringIO(text[:_SAMPLE_CHARACTERS]), _SAMPLE_LINES))
    samples: dict[str, list[Row]] = {mark: [] for mark in _DELIMITERS + " "}
    for mark, rows in samples.items():
        with suppress(InputError):
            rows.extend(row for row in split(lines, mark) if any(row.cells))

    def evidence(mark: str) -> tuple[bool, float]:
        rows = samples[mark]
        # The wrong delimiter leaves quotes inside the cells.
        parted = sum(len(row.cells) > 1 and '"' not in "".join(row.cells[:2]) for row in rows)
        return any(wanted.headers(Table(file, mark, rows, []))), parted / max(len(rows), 1)

    best = max(_DELIMITERS, key=evidence)
    has_header, share = evidence(best)
    if has_header:
        return best
    spaced = Table(file, " ", samples[" "], [])
    fits = (len({row.width for row in spaced.rows[at:]}) == 1 for at, _ in wanted.headers(spaced))
    if not (share >= 0.5 or (ragged and share)) or (best != "\t" and any(fits)):
        return " "
    for rival in "" if best == "\t" else ";|, ".replace(best, ""):
        # Decimal commas are no sign of a delimiter, nor are the spaces in names.
        held = [cell for row in samples[best] for cell in row.cells if rival in cell]
        cells = [cell for row in samples[rival] for cell in row.cells]
        has_decimals = any(is_number(x) and not x.strip("-,").isdecimal() for x in cells)
        is_sign = not all(map(is_number, held)) and (rival != " " or has_decimals)
        if is_sign and evidence(rival)[1] >= share:
            doubt = f"it is split at {best!r}, but {rival!r} would do as well"
            warn(file.file, f"{doubt}; give its `delimiter` beside `file:`")
    return best


def _with_commented_header(table: Table, wanted: Columns) -> Table:
    """NumPy writes the header as a comment. It counts if it is stated, or reorders the columns."""
    first = table.rows[0]
    above = [row for row in table.skipped if row.line < first.line]
    if not above or any(wanted.headers(table)):
        return table
    line, (text,) = above[-1]
    header = Row(line, next(iter(split([text], table.delimiter))).cells)
    others = [row for row in table.skipped if row.line != line]
    headed = replace(table, rows=[header, *table.rows], skipped=others)
    if ":" in text or header.width != first.width or not any(wanted.headers(headed)):
        return table
    places = list((wanted.find(header.cells) or {}).values())
    is_needed = places != list(range(len(places))) and any(map(is_number, first.cells))
    # `header: true` may also mean a first line that counts the rows below it.
    is_count = len(table.rows) > 2 and str(len(table.rows) - 1) in first.cells[1:]
    return headed if is_needed or not places or (table.given.header and not is_count) else table


def _has_row_names(text: str, table: Table) -> bool:
    """Whether R wrote the table: it quotes headings and row names, and heads no row name."""
    header, *rows = table.rows
    return (
        text.lstrip().partition("\n")[0].count('"') == 2 * len(header.cells) > 2
        and {len(row.cells) for row in rows} == {len(header.cells) + 1}
        and not _UNQUOTED_LINE.search(text)
    )
