"""Tables by vertex, by pair of vertices or by track, and a motion from a file."""

from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import normalize

from scipy import sparse

from .._errors import InputError
from .._files import (
    TABLE_OPTIONS,
    VERTEX_HEADINGS,
    Columns,
    Places,
    Table,
    TableFile,
    column,
    end_columns,
    is_number,
    read_columns,
    read_npy,
    read_sparse,
)
from .._messages import within
from .._notes import count, note_read
from ..graphs import VertexIndex, check_look_alikes
from ..maps import map_format
from ._values import shape_text

CHANCE_HEADINGS = ("probability", "prob", "p", "value", "weight")
TRACK_COLUMNS = Columns(
    {
        "track": ("track", "trajectory", "particle"),
        "step": ["step"],
        "vertex": VERTEX_HEADINGS,
        "weight": ("weight", "weights", "probability", "prob", "mass"),
    },
    optional=["weight"],
)


def read_motion(file: TableFile, order: int, index: VertexIndex) -> Any:
    """A dense or sparse matrix, as `Problem` takes for `motion`."""
    if read := {".npz": read_sparse, ".npy": read_npy}.get(file.file.suffix.lower()):
        file.refuse(TABLE_OPTIONS, "an array")
        size = shape_text((matrix := read(file.file)).shape)
        note_read(file.file, f"the motion, as a matrix of {size}", "from row to column")
        return matrix
    if form := map_format(file.file):
        raise InputError(f"{form} holds no transitions; for drift, write motion: {{tracks: FILE}}")
    entries = read_pairs(file, "probability", index)
    tails, heads = zip(*entries, strict=True)
    return sparse.coo_array((list(entries.values()), (tails, heads)), shape=(order, order))


def read_pairs(file: TableFile, third: str, index: VertexIndex) -> dict[Any, float]:
    """The number in the column `third` of a table, by the indices of a pair of vertices."""
    headings = {"from": ["from"], "to": ("to", *VERTEX_HEADINGS), third: (third, *CHANCE_HEADINGS)}

    def rule(cells: Sequence[str]) -> Places | None:
        ends = end_columns(cells) or Columns({"from": ["from"], "to": VERTEX_HEADINGS}).find(cells)
        if ends is None or any(map(is_number, cells)):
            return None
        others = [place for place, cell in enumerate(cells) if cell and place not in ends.values()]
        place = others[0] if len(others) == 1 else column(cells, headings[third])
        return None if place is None else ends | {third: place}

    table = read_columns(file, Columns(headings, rule=rule), lambda x: is_number(x) or x in index)
    heading = table.name(table.columns[third])
    if third == "steps" and table.header and not file.columns and "step" not in heading.lower():
        raise InputError(
            f"head the column {heading} `steps` if it counts further steps under way; for "
            "the lengths of a graph's edges, write {attribute: NAME, per_step: LENGTH}"
        )
    entries = table_entries(table, ["from", "to"], third, index)
    note_read(file.file, f"a table of {count(len(entries), 'pair')} of vertices", str(table))
    return entries


def read_tracks(file: TableFile) -> Iterator[tuple[str, list[Any]]]:
    """Each row's line, and its track, step, vertex and, if it has one, weight."""
    table = read_columns(file, TRACK_COLUMNS)
    names = [normalize("NFC", name) for name in table.text("track")]
    (steps,) = table.numbers("step").tolist()
    # Its sums may well pass for a step and a vertex.
    if names and names[-1].lower().rstrip(":") in ("total", "totals", "sum", "grand total"):
        raise InputError(f"line {table.lines[-1]} looks like a row of totals; remove it")
    check_look_alikes(names, file.file, "track")
    weights = {}
    if "weight" in table.columns:  # It may stand on only one of a track's rows.
        cells = [cell for cell in zip(table.lines, table.text("weight"), strict=True) if cell[1]]
        weights = {line: [x] for (line, _), x in zip(cells, table.parse(cells), strict=True)}
    else:
        advice = "head the tracks' weights `weight`, or give `columns` beside `file:`"
        table.doubt("columns", r"weigh|prob|likel|mass|^[pw]$", advice)
    size = f"{count(len(set(names)), 'track')} in {count(len(names), 'row')}"
    note_read(file.file, f"a table of {size}", str(table))
    for line, *row in zip(table.lines, names, steps, table.text("vertex"), strict=True):
        yield f"line {line}", [*row, *weights.get(line, ())]


def table_entries(
    table: Table, vertices: Sequence[str], number: str, index: VertexIndex
) -> dict[tuple[int, ...], float]:
    """The values in the column `number`, by the indices of the vertices in the other columns."""
    if not table.rows:
        raise InputError(f"it is empty; it needs rows of {', '.join(vertices)}, {number}")
    entries = {}
    (values,) = table.numbers(number).tolist()
    for line, value, *names in zip(table.lines, values, *map(table.text, vertices), strict=True):
        with within(f"line {line}"):
            key = tuple(index[name] for name in names)
            name = " to ".join(map(repr, names))
            if key in entries:
                raise InputError(f"duplicate row for {name}; keep one")
            if value < 0:
                raise InputError(f"{name} has the negative value {value:g}; it must be 0 or more")
            entries[key] = value
    return entries
