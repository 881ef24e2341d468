"""Delimited text as people save it, split into rows of cells that remember their lines."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .._errors import InputError
from .._limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS
from ._access import read_text
from ._numbers import is_number

# A comma comes last because it is also a decimal mark and a part of names.
_DELIMITERS = "\t;|,"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 200_000
_MOST_TITLE_ROWS = 30
_COMMENT = re.compile(r"^(?:[#%]+(?:[ \t].*)?|sep=.)$", re.MULTILINE)
_LAST_LEADING_COMMENT = re.compile(r"\A(?:(?:[#%].*)?\n)*[#%]+ ?(.*)\n(?=[^#%\n])")
_UNQUOTED_LINE = re.compile(r'^[^"\n]', re.MULTILINE)
_NETWORKX_EDGE_DATA = re.compile(r"[ ,\t]\{(?:'.*)?\}$", re.MULTILINE)

ColumnFinder = Callable[[Sequence[str]], Sequence[int] | None]


class Row(NamedTuple):
    """The cells of a row, without the spaces around them."""

    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """The number of cells, up to the last that is filled."""
        return max((column + 1 for column, cell in enumerate(self.cells) if cell), default=0)

    def pick(self, columns: Sequence[int]) -> list[str]:
        """The cells in these columns; a short row ends in empty ones."""
        return [self.cells[column] if column < len(self.cells) else "" for column in columns]


@dataclass(frozen=True)
class Table:
    """`rows` have something in them. `empty_rows` are nothing but delimiters."""

    delimiter: str
    rows: list[Row]
    empty_rows: list[Row]

    def headers(self, find_columns: ColumnFinder) -> Iterator[tuple[int, Sequence[int]]]:
        """The place of each early row in which `find_columns` finds its columns, and those."""
        for place, row in enumerate(self.rows[:_MOST_TITLE_ROWS]):
            if (columns := find_columns(row.cells)) is not None:
                yield place, columns

    def below(self, place: int) -> list[Row]:
        """The rows under the header at `place`, without repeats of it. None may be wider."""
        header = self.rows[place]
        rows = [row for row in self.rows[place + 1 :] if row.cells != header.cells]
        width = header.width
        for row in rows:
            if any(row.cells[width:]):
                raise InputError(
                    f"line {row.line} has {row.width} cells but the header has {width}; "
                    f"put quotes around a name or number that contains {self.delimiter!r}, "
                    "or head every column"
                )
        return rows


def words(heading: str) -> list[str]:
    """The words and numbers of a heading in lower case: `FromNode_1` gives from, node, 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def read_table(path: Path, find_columns: ColumnFinder, *, ragged: bool = False) -> Table:
    """Split a file at the delimiter that reveals a header, or else at the one most rows have.

    In a `ragged` table, many rows may have a single cell.
    """
    written = read_text(path, MAX_TABLE_BYTES)
    text = _NETWORKX_EDGE_DATA.sub("", _COMMENT.sub("", written))
    if "\0" in text:
        raise InputError("this is not UTF-8 text; save it as CSV in UTF-8")
    if (lines := text.count("\n")) > MAX_TABLE_ROWS:
        raise InputError(f"the file has {lines:,} lines; the limit is {MAX_TABLE_ROWS:,}")
    table = _split(text, _delimiter(text[:_SAMPLE_CHARACTERS], find_columns, ragged))
    if not table.rows:
        raise InputError("the file is empty")
    if header := _commented_header(written[:_SAMPLE_CHARACTERS], table, find_columns):
        table.rows.insert(0, header)
    elif _has_row_names(text, table):
        table.rows[0].cells.insert(0, "")
    return table


def _commented_header(text: str, table: Table, find_columns: ColumnFinder) -> Row | None:
    """A header as NumPy writes it, in a comment, if the columns are not in their usual order."""
    if (comment := _LAST_LEADING_COMMENT.match(text)) is None or ":" in comment[1]:
        return None
    line, first = text.count("\n", 0, comment.end()), table.rows[0]
    for row in _split(comment[1], table.delimiter, sample=True).rows:
        if row.width != first.width or first.line == line or any(table.headers(find_columns)):
            return None
        columns = list(find_columns(row.cells) or ())
        if columns != list(range(len(columns))) and any(map(is_number, first.cells)):
            return Row(line, row.cells)
    return None


def _has_row_names(text: str, table: Table) -> bool:
    """Whether R wrote the table: it quotes headings and row names, and heads no row name."""
    header, *rows = table.rows
    return (
        text.lstrip().partition("\n")[0].count('"') == 2 * len(header.cells) > 2
        and {len(row.cells) for row in rows} == {len(header.cells) + 1}
        and not _UNQUOTED_LINE.search(text)
    )


def _delimiter(text: str, find_columns: ColumnFinder, ragged: bool) -> str:
    def evidence(delimiter: str) -> tuple[bool, float]:
        sample = _split(text, delimiter, sample=True)
        # The wrong delimiter leaves quotes inside the cells.
        split = [
            row for row in sample.rows if len(row.cells) > 1 and '"' not in "".join(row.cells[:2])
        ]
        share = len(split) / max(len(sample.rows), 1)
        return any(sample.headers(find_columns)), share

    scores = {delimiter: evidence(delimiter) for delimiter in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    has_header, share = scores[best]
    return best if has_header or share >= 0.5 or (ragged and share) else " "


def _split(text: str, delimiter: str, *, sample: bool = False) -> Table:
    if delimiter == " ":
        text = text.replace("\t", " ")
    lines = islice(io.StringIO(text), _SAMPLE_ROWS if sample else None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    table = Table(delimiter, [], [])
    line = 1
    try:
        for cells in reader:
            row = Row(line, [cell.strip() for cell in cells])
            if delimiter == " ":
                del row.cells[row.width :]
            if any(row.cells):
                table.rows.append(row)
            elif len(row.cells) > 1:
                table.empty_rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        if not sample:
            raise InputError(f"line {line}: {error}; is a quote left open?") from None
    return table
