"""A prior or a pod as a list of points, whose columns the user names.

Points by row and column, or by longitude and latitude on a map, fall into their cells. On a
lattice with no place on the Earth, coordinates must be those of a raster's cells.
"""

from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Literal

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._files import (
    column,
    is_number,
    parse_numbers,
    raster_of_points,
    read_npy,
    read_table,
    without_no_data,
)
from .._notes import count, warn
from ..graphs import raster_shape
from ..maps import grid_of
from ._values import Floats

Role = Literal["row", "col", "lon", "lat", "x", "y", "value", "skip"]

_PAIRS = [("col", "row"), ("lon", "lat"), ("x", "y")]
_LONG_HEADINGS = {"lon": ["longitude"], "lat": ["latitude"], "col": ["column"]}


def read_points(
    path: Path, roles: Sequence[Role], no_data: float | None, graph: nx.Graph, is_mass: bool
) -> tuple[Floats, str]:
    """A raster, and how it came about. A mass adds up in a cell, and is 1 if it has no column."""
    named = sorted(role for role in roles if role != "skip")
    pair = next((p for p in _PAIRS if named in (sorted(p), sorted([*p, "value"]))), None)
    if pair is None or not (is_mass or "value" in named):
        raise InputError("`columns` needs row and col, lon and lat, or x and y, and one value")
    if (shape := raster_shape(graph)) is None:
        raise InputError("points need a grid:, a king: or an area; give values by vertex instead")
    columns = _columns(path, roles)
    across, down = (columns[role] for role in pair)
    if not np.isfinite(across + down).all():
        raise InputError(f"point {np.argmin(np.isfinite(across + down)) + 1} has no position")
    values = without_no_data(columns.get("value", np.ones(len(across))), no_data, path)
    if (values < 0).any():
        raise InputError(f"point {np.argmax(values < 0) + 1} has a negative value")
    facts = f"{count(len(values), 'point')}; columns {', '.join(roles)}"
    grid = grid_of(graph)
    if pair == ("col", "row"):
        cells = _numbered_cells(down, across, shape)
    elif pair == ("lon", "lat") and grid and grid.on_earth:
        cells = grid.cells_at(across, down)
        if off := int((cells < 0).sum()):
            warn(path, f"{off:,} of its {len(cells):,} points are off the map, and are left out")
    elif (raster := raster_of_points(across, down, values)) is not None:
        return raster, facts
    else:
        raise InputError(
            "the points are not all the cells of a raster, so where they fall on the lattice is "
            "unknown; give them as row and col, or as lon and lat on an `area`"
        )
    return _gathered(cells[cells >= 0], values[cells >= 0], shape, is_mass), facts


def _columns(path: Path, roles: Sequence[Role]) -> dict[str, Floats]:
    wanted = {role: place for place, role in enumerate(roles) if role != "skip"}
    if path.suffix.lower() == ".npy":
        array = read_npy(path)
        _check_width(array.shape[1] if array.ndim == 2 and array.size else 0, roles)
        return {role: array[:, place].astype(np.float64) for role, place in wanted.items()}
    table = read_table(path, lambda _: None)
    rows = list(dropwhile(lambda row: not any(map(is_number, row.cells)), table.rows))
    for heading in table.rows[: len(table.rows) - len(rows)]:
        for role in set(wanted) - {"value"}:
            place = column(heading.cells, [role, *_LONG_HEADINGS.get(role, ())])
            if place not in (None, wanted[role]):
                raise InputError(f"line {heading.line} puts {role} elsewhere than `columns` does")
    _check_width(max((row.width for row in rows), default=0), roles)
    cells = [(row.line, cell) for row in rows for cell in row.pick(list(wanted.values()))]
    numbers = np.reshape(parse_numbers(cells, table.delimiter, gaps=True), (len(rows), -1))
    return dict(zip(wanted, numbers.T, strict=True))


def _check_width(width: int, roles: Sequence[Role]) -> None:
    if width != len(roles):
        raise InputError(
            f"it has {width} columns of points but `columns` names {len(roles)}; "
            "write `skip` for one to ignore"
        )


def _numbered_cells(rows: Floats, columns: Floats, shape: tuple[int, int]) -> NDArray[np.int32]:
    good = np.isin(rows, np.arange(shape[0])) & np.isin(columns, np.arange(shape[1]))
    if not good.all():
        first = np.argmin(good)
        raise InputError(
            f"point {first + 1} is at row {rows[first]:g}, column {columns[first]:g}, but the "
            f"rows run from 0 to {shape[0] - 1} and the columns from 0 to {shape[1] - 1}"
        )
    return (rows * shape[1] + columns).astype(np.int32)


def _gathered(
    cells: NDArray[np.int32], values: Floats, shape: tuple[int, int], is_mass: bool
) -> Floats:
    known, size = ~np.isnan(values), shape[0] * shape[1]
    sums = np.bincount(cells[known], values[known], minlength=size).astype(np.float64)
    if not is_mass:
        with np.errstate(invalid="ignore"):
            sums /= np.bincount(cells[known], minlength=size)
    return sums.reshape(shape)
