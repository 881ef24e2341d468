"""A prior or a pod as a list of points, whose columns the user names.

Points by row and column, or by longitude and latitude on a map, fall into their cells. On a
lattice with no place on the Earth, coordinates must be those of a raster's cells.
"""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._files import (
    LATITUDE_HEADINGS,
    LONGITUDE_HEADINGS,
    Columns,
    column,
    is_number,
    raster_of_points,
    read_npy,
    read_table,
    without_no_data,
)
from .._notes import count, warn
from ..graphs import raster_shape
from ..maps import MapFile, grid_of
from ._values import Floats

AS_POINTS = (
    "give its `columns` beside `file:`, such as [row, col, value], if it is a list of points, "
    "or else `labels: none`"
)
_PAIRS = [("col", "row"), ("lon", "lat"), ("x", "y")]
_HEADINGS = {"lon": LONGITUDE_HEADINGS, "lat": LATITUDE_HEADINGS, "col": ("col", "column")}


def lists_points(file: MapFile) -> bool:
    """Whether `columns` names a pair of coordinates."""
    return any(set(pair) <= set(file.columns or ()) for pair in _PAIRS)


def could_be_cells(array: Floats, shape: tuple[int, int]) -> bool:
    """Whether each row could be a different cell of the grid, from 0 or 1, and its value."""
    if array.shape == shape or array.shape[1] != 3 or len(array) < 3:
        return False
    pairs = np.unique(array[:, :2], axis=0)
    return len(pairs) == len(array) and bool(np.isin(pairs, range(max(shape) + 1)).all())


def read_points(file: MapFile, graph: nx.Graph, is_mass: bool) -> tuple[Floats, str]:
    """A raster, and how it came about. A mass adds up in a cell, and is 1 if it has no column."""
    named = [str(role) for role in file.columns or () if role != "skip"]
    pair = next((p for p in _PAIRS if sorted(named) in (sorted(p), sorted([*p, "value"]))), None)
    if pair is None or not (is_mass or "value" in named):
        raise InputError("`columns` needs row and col, lon and lat, or x and y, and one value")
    if (shape := raster_shape(graph)) is None:
        raise InputError("points need a grid:, a king: or an area; give values by vertex instead")
    numbers, layout = _numbers(file, named)
    columns = dict(zip(named, numbers, strict=True))
    across, down = (columns[role] for role in pair)
    if not np.isfinite(across + down).all():
        raise InputError(f"point {np.argmin(np.isfinite(across + down)) + 1} has no position")
    values = without_no_data(columns.get("value", np.ones(len(across))), file.nodata, file.file)
    if (values < 0).any():
        raise InputError(f"point {np.argmax(values < 0) + 1} has a negative value")
    facts = f"{count(len(values), 'point')} of {', '.join(named)}; {layout}"
    grid = grid_of(graph)
    if pair == ("col", "row"):
        cells = _numbered_cells(down, across, shape)
    elif pair == ("lon", "lat") and grid and grid.on_earth:
        cells = grid.cells_at(across, down)
        if off := int((cells < 0).sum()):
            warn(
                file.file, f"{off:,} of its {len(cells):,} points are off the map, and are left out"
            )
    elif (raster := raster_of_points(across, down, values)) is not None:
        return raster, facts
    else:
        raise InputError(
            "the points are not all the cells of a raster, so where they fall on the lattice is "
            "unknown; give them as row and col, or as lon and lat on an `area`"
        )
    return _gathered(cells[cells >= 0], values[cells >= 0], shape, is_mass), facts


def _numbers(file: MapFile, roles: list[str]) -> tuple[Floats, str]:
    """The column of each role. A list of `columns` gives the role of every column in turn."""
    wanted, listed = Columns(dict.fromkeys(roles, ())), file.columns
    if isinstance(listed, list):
        file = file.model_copy(update={"columns": {role: listed.index(role) + 1 for role in roles}})
    if file.file.suffix.lower() == ".npy":
        array = read_npy(file.file)
        width = array.shape[1] if array.ndim == 2 and array.size else 0
        numbers = array.T[list(wanted.numbered(file, width).values())].astype(np.float64)
        layout = "a NumPy array"
    else:
        table = wanted.select(read_table(file, wanted), is_number)
        for line, cells in (
            [*table.skipped, *filter(None, [table.header])] if isinstance(listed, list) else ()
        ):
            for role in set(roles) - {"value"}:
                place = column(cells, _HEADINGS.get(role, [role]))
                if len(cells) > 1 and place not in (None, table.columns[role]):
                    raise InputError(f"line {line} puts {role} elsewhere than `columns` does")
        numbers, width, layout = table.numbers(*roles, gaps=True), table.width, str(table)
    if isinstance(listed, list) and width != len(listed):
        raise InputError(
            f"it has {width} columns of points but `columns` names {len(listed)}; "
            "write `skip` for one to ignore"
        )
    return numbers, layout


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
