"""Tables by vertex, by pair of vertices or by track, and a motion from a file."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any

from scipy import sparse

from .._errors import InputError
from .._files import (
    VERTEX_HEADINGS,
    Row,
    Table,
    column,
    end_columns,
    is_number,
    parse_numbers,
    read_npy,
    read_sparse,
    read_table,
)
from .._messages import within
from .._notes import count, note_read
from ..graphs import VertexIndex
from ..maps import map_format
from ._values import shape_text

CHANCE_HEADINGS = ("probability", "prob", "p", "value", "weight")


def read_motion(path: Path, order: int, index: VertexIndex) -> Any:
    """A dense or sparse matrix, as `Problem` takes for `motion`."""
    if read := {".npz": read_sparse, ".npy": read_npy}.get(path.suffix.lower()):
        matrix = read(path)
        note_read(
            path, f"the motion, as a matrix of {shape_text(matrix.shape)}", "from row to column"
        )
        return matrix
    if form := map_format(path):
        raise InputError(f"{form} holds no transitions; for drift, write motion: {{tracks: FILE}}")
    entries = read_pairs(path, "probability", index)
    tails, heads = zip(*entries, strict=True)
    return sparse.coo_array((list(entries.values()), (tails, heads)), shape=(order, order))


def read_pairs(path: Path, third: str, index: VertexIndex) -> dict[Any, float]:
    """The number in the column `third` of a table, by the indices of a pair of vertices."""

    def find_columns(cells: Sequence[str]) -> tuple[int, int, int] | None:
        return _pair_columns(cells, (third, *CHANCE_HEADINGS))

    table = read_table(path, find_columns)
    header = next(table.headers(find_columns), None)
    headings = ["from", "to", third]
    if header and third == "steps":
        (heading,) = table.rows[header[0]].pick(header[1][2:])
        if "step" not in heading.lower():
            raise InputError(
                f"head the column {heading!r} `steps` if it counts further steps under way; for "
                "the lengths of a graph's edges, write {attribute: NAME, per_step: LENGTH}"
            )
    entries = table_entries(table, header, headings, index)
    size = count(len(entries), "pair")
    note_read(path, f"a table of {size} of vertices", columns_text(table, header, headings))
    return entries


def track_columns(cells: Sequence[str]) -> list[int] | None:
    """The columns headed track, step, vertex and perhaps weight."""
    track, step = column(cells, ("track", "trajectory", "particle")), column(cells, ["step"])
    vertex = column(cells, VERTEX_HEADINGS)
    if track is None or step is None or vertex is None:
        return None
    weight = column(cells, ("weight", "weights", "probability", "prob", "mass"))
    return [track, step, vertex, *([] if weight is None else [weight])]


def read_tracks(path: Path) -> Iterator[tuple[str, list[Any]]]:
    """Each row's line, and its track, step, vertex and, if it has one, weight."""
    table = read_table(path, track_columns)
    if (header := next(table.headers(track_columns), None)) is None:
        raise InputError("it needs a header with track, step and vertex, and perhaps weight")
    rows = [(row.line, row.pick(header[1][:3]), row.cells) for row in table.below(header[0])]
    for line, (track, _, _), _ in rows[-1:]:
        # Its sums may well pass for a step and a vertex.
        if track.lower().rstrip(":") in ("total", "totals", "sum", "grand total"):
            raise InputError(f"line {line} looks like a row of totals; remove it")
    steps = parse_numbers([(line, picked[1]) for line, picked, _ in rows], table.delimiter)
    # A track's weight may stand on one of its rows only.
    weighted = [(n, text) for n, _, row in rows for at in header[1][3:] for text in row[at:][:1]]
    weighted = [(line, text) for line, text in weighted if text]
    weights = dict(zip(dict(weighted), parse_numbers(weighted, table.delimiter), strict=True))
    size = count(len({picked[0] for _, picked, _ in rows}), "track")
    note_read(
        path, f"a table of {size} in {count(len(rows), 'row')}", columns_text(table, header, [])
    )
    for (line, (track, _, vertex), _), step in zip(rows, steps, strict=True):
        yield f"line {line}", [track, step, vertex, *([weights[line]] if line in weights else [])]


def _pair_columns(cells: Sequence[str], headings: Sequence[str]) -> tuple[int, int, int] | None:
    if any(map(is_number, cells)):
        return None
    ends: Any = end_columns(cells) or (column(cells, ["from"]), column(cells, VERTEX_HEADINGS))
    if None in ends:
        return None
    chance = column(cells, headings)
    others = [place for place, cell in enumerate(cells) if cell and place not in ends]
    if chance is None and len(others) == 1:
        chance = others[0]
    return None if chance is None else (ends[0], ends[1], chance)


def columns_text(
    table: Table, header: tuple[int, Sequence[int]] | None, headings: Sequence[str]
) -> str:
    """Which of a table's columns were used."""
    if header is None:
        return f"its columns taken as {', '.join(headings)}"
    row = table.rows[header[0]]
    return f"columns {', '.join(map(repr, row.pick(header[1])))} of {row.width}"


def table_entries(
    table: Table,
    header: tuple[int, Sequence[int]] | None,
    headings: Sequence[str],
    index: VertexIndex,
) -> dict[tuple[int, ...], float]:
    """The number in the last column, by the indices of the vertices in those before it."""
    rows = table.below(header[0]) if header else _positional_rows(table, headings, index)
    columns = header[1] if header else range(len(headings))
    if not rows:
        raise InputError(f"it is empty; it needs rows of {', '.join(headings)}")
    picked = [(row.line, row.pick(columns)) for row in rows]
    values = parse_numbers([(line, cells[-1]) for line, cells in picked], table.delimiter)
    entries = {}
    for (line, (*names, text)), value in zip(picked, values, strict=True):
        with within(f"line {line}"):
            key = tuple(index[name] for name in names)
            name = " to ".join(map(repr, names))
            if key in entries:
                raise InputError(f"duplicate row for {name}; keep one")
            if value < 0:
                raise InputError(f"{name} has the negative value {text}; it must be 0 or more")
            entries[key] = value
    return entries


def _positional_rows(table: Table, headings: Sequence[str], index: VertexIndex) -> list[Row]:
    """The rows of a table with no known header, after any that hold no number and no vertex."""

    def is_heading(row: Row) -> bool:
        return not any(is_number(cell) or cell in index for cell in row.cells)

    rows = list(dropwhile(is_heading, table.rows))
    for row in rows:
        if row.width > len(headings):
            raise InputError(
                f"line {row.line} has {row.width} cells; head the columns {', '.join(headings)}, "
                f"and quote what contains {table.delimiter!r} (only a prior or pod on grid: or "
                "king: may be a raster)"
            )
    return rows
