"""The options that every table takes, and the parsing of its cells and numbers.

Nothing here guesses: `_layout` fills in the options that the user left out.
"""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BeforeValidator, Discriminator, Tag

from .._errors import InputError
from .._notes import count, warn
from ._access import resolve
from ._models import StrictModel, VertexName

NO_DATA = {"", "nan", "na", "n/a", "#n/a"}
_NUMBER = re.compile(r"([-+\u2212]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def _one_character(name: str) -> str:
    mark = {"tab": "\t", r"\t": "\t", "space": " "}.get(name, name)
    if len(mark) != 1 or mark in '"\r\n':
        raise ValueError(f'write one character in quotes, such as ";", or tab or space: {name!r}')
    return mark


class TableFile(StrictModel):
    """A table, and what its file leaves open. `columns` are headings, or numbers from 1."""

    file: Path
    delimiter: Annotated[str, AfterValidator(_one_character)] | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    columns: (
        Annotated[
            Annotated[list[VertexName], Tag("<in order>")]
            | Annotated[dict[str, VertexName], Tag("<by role>")],
            Discriminator(lambda given: "<by role>" if isinstance(given, dict) else "<in order>"),
        ]
        | None
    ) = None

    def seen_from(self, base: str | Path | None) -> Self:
        """The same, with a path that starts from the folder `base`."""
        return self.model_copy(update={"file": resolve(self.file, base)})

    def refuse(self, options: Iterable[str], form: str) -> None:
        """Refuse any of these options, which a file of this form would ignore."""
        for option in options:
            if getattr(self, option) is not None:
                raise InputError(f"`{option}` does not apply to {form}; remove it")


TableSpec = Annotated[
    TableFile,
    BeforeValidator(lambda given: {"file": given} if isinstance(given, str | Path) else given),
]
TABLE_OPTIONS = ("delimiter", "decimal", "header", "columns")


class Row(NamedTuple):
    """The cells of a row, without the spaces around them."""

    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """The number of cells, up to the last that is filled."""
        return max((column + 1 for column, cell in enumerate(self.cells) if cell), default=0)

    def pick(self, columns: Iterable[int]) -> list[str]:
        """The cells in these columns; a short row ends in empty ones."""
        return [self.cells[column] if column < len(self.cells) else "" for column in columns]


@dataclass(frozen=True)
class Table:
    """A file's cells, and how they are laid out. `str` reports that.

    Attributes:
        rows: Those that have something in them, below the header once that is known.
        empty_rows: Those that are nothing but delimiters.
        skipped: The comments and titles.
        columns: The column of each role, such as "vertex", counted from 0.
    """

    given: TableFile
    delimiter: str
    rows: list[Row]
    empty_rows: list[Row]
    skipped: Sequence[Row] = ()
    header: Row | None = None
    columns: Mapping[str, int] = field(default_factory=dict)

    def from_row(self, first: int, columns: Mapping[str, int], *, headed: bool = False) -> Self:
        """The table from the row at `first`, which may be its header. No row may be wider."""
        rows, header = self.rows[first:], self.rows[first] if headed else None
        if header:
            rows, width = [row for row in rows if row.cells != header.cells], header.width
            for row in rows:
                if any(row.cells[width:]):
                    raise self.too_wide(row, "or head every column")
        skipped = sorted([*self.skipped, *self.rows[:first]])
        return replace(self, rows=rows, skipped=skipped, header=header, columns=columns)

    def too_wide(self, row: Row, advice: str) -> InputError:
        """The refusal of a row with more cells than it should have."""
        return InputError(
            f"line {row.line} has {row.width} cells; put quotes around a name or number that "
            f"contains {self.delimiter!r}, or give another `delimiter` beside `file:`, {advice}"
        )

    @property
    def width(self) -> int:
        """The number of columns."""
        return max((row.width for row in ([self.header] if self.header else self.rows)), default=0)

    @property
    def lines(self) -> list[int]:
        """The line of each row."""
        return [row.line for row in self.rows]

    def text(self, role: str | int) -> list[str]:
        """The cells in the column of a role, or at a place."""
        place = self.columns[role] if isinstance(role, str) else role
        return [row.cells[place] if place < len(row.cells) else "" for row in self.rows]

    def numbers(self, *roles: str, gaps: bool = False) -> NDArray[np.float64]:
        """A row of numbers for each of these columns, which share their decimal mark."""
        cells = [cell for role in roles for cell in zip(self.lines, self.text(role), strict=True)]
        return np.reshape(self.parse(cells, gaps=gaps), (len(roles), len(self.rows)))

    def parse(self, cells: Sequence[tuple[int, str]], *, gaps: bool = False) -> list[float]:
        """The value of each (line, text). With `gaps`, a cell that says it has no data is NaN."""
        values = []
        for line, text in cells:
            if match := _NUMBER.fullmatch(text):
                value = float(match[1].replace(",", ".").replace("\u2212", "-"))
                values.append(value / 100 if match[2] else value)
            elif gaps and text.lower() in NO_DATA:
                values.append(nan)
            else:
                cause = f"{text!r} is not a number" if text else "a number is missing"
                raise InputError(f"line {line}: {cause}; write one such as 1234.5")
        self._check_decimal_mark(cells)
        return values

    def _check_decimal_mark(self, cells: Sequence[tuple[int, str]]) -> None:
        marked = {mark: [cell for cell in cells if mark in cell[1]] for mark in ".,"}
        # Semicolons come with decimal commas, and there a point may group thousands.
        expected = self.given.decimal or ("," if self.delimiter == ";" else ".")
        if not (others := marked[other := ".,".replace(expected, "")]):
            return
        line, text = others[0]
        if self.given.decimal or marked[expected]:
            raise InputError(
                f"line {line} has {text!r}, but the decimal mark is {expected!r}; use one decimal "
                "mark, and no thousands separator"
            )
        if all(_MAYBE_THOUSANDS.fullmatch(text) for _, text in others):
            raise InputError(
                f"line {line}: {text!r} may be a decimal or thousands; give "
                f'`decimal: "{other}"` beside `file:`, or write {text[:-4]}{text[-3:]}'
            )

    def doubt(self, option: str | None, sign: str, advice: str) -> None:
        """Warn if text that the reading left out has a sign of an option that was not given.

        That text is the comments and titles, and the columns that no role uses. `sign` is a
        regular expression, and case does not count.
        """
        if option and getattr(self.given, option) is not None:
            return
        pattern = re.compile(sign, re.IGNORECASE | re.MULTILINE)
        left_out = {f"line {row.line}": [self.delimiter.join(row.cells)] for row in self.skipped}
        for place in range(self.width if self.columns else 0):
            if place not in self.columns.values():
                above = self.header.pick([place]) if self.header else []
                left_out[f"the column {self.name(place)}"] = [*above, *set(self.text(place))]
        for part, texts in left_out.items():
            if found := min(filter(pattern.search, texts), default=None):
                warn(self.given.file, f"{part} is ignored, but says {found[:60]!r}; {advice}")
                return

    def name(self, place: int) -> str:
        """A column's heading, or its number from 1."""
        heading = self.header.pick([place])[0] if self.header else ""
        return repr(heading) if heading else str(place + 1)

    def __str__(self) -> str:
        facts = [f"delimiter {self.delimiter!r}"] if self.delimiter != "," else []
        if self.columns:
            names = " and ".join(", ".join(map(self.name, self.columns.values())).rsplit(", ", 1))
            facts.append(
                f"columns {names} of {self.width}" + ", with no header" * (not self.header)
            )
        if any("," in cell and is_number(cell) for row in self.rows[:200] for cell in row.cells):
            facts.append("decimal commas")
        if self.skipped:
            facts.append(f"{count(len(self.skipped), 'line')} of comments or titles skipped")
        return "; ".join(facts)


def is_number(text: str) -> bool:
    """Whether a cell holds a number: with a decimal point or comma, or as a percentage."""
    return _NUMBER.fullmatch(text) is not None


def split(lines: Iterable[str], delimiter: str) -> Iterable[Row]:
    """The rows of some lines, the empty ones too. A run of spaces and tabs is one space."""
    if delimiter == " ":
        lines = (line.replace("\t", " ") for line in lines)
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            row = Row(line, [cell.strip() for cell in cells])
            if delimiter == " ":
                del row.cells[row.width :]
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quote left open?") from None
