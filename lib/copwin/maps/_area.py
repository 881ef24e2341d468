"""A lattice of square cells, north up, over a raster or over drifting particles."""

from collections.abc import Iterable
from math import hypot
from pathlib import Path

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._files import LonLat, resolve
from .._limits import check_lattice_size
from .._messages import within
from .._notes import count, note_read, warn
from ..graphs import Cells, Lattice, off_the_map
from ._grid import LON_LAT, Floats, Grid, transformer
from ._reading import read_raster
from ._resampling import mean_on
from ._spec import Area, MapFile
from ._track_formats import holds_tracks
from ._track_reading import track_positions

_MOST_SCALE_ERROR = 0.01
_MOST_DEGREES_OFF_NORTH = 5


def area_graph(
    spec: Area, places: Iterable[LonLat], horizon: int, base: str | Path | None = None
) -> nx.Graph:
    """The lattice, grown to hold `places`, unless one is too far off for this horizon."""
    with within(path := resolve(spec.area.file, base)):
        what, grid, shape = _laid(path, spec)
    grown = ""
    if grid and grid.on_earth:
        grid = _grown(grid, places, horizon)
        grown = "grown to hold the searchers" if grid.shape != shape else ""
        shape = grid.shape
    _check_size(*shape)
    graph = Lattice.of(Cells(*shape, diagonals=spec.lattice == "king"))
    graph.name = path.stem
    if grid:
        graph.graph["georeference"] = grid
    cells = str(grid or f"{shape[0]:,} x {shape[1]:,} cells")
    note_read(path, f"the extent of {what}", f"a {spec.lattice} lattice of {cells}", grown)
    if spec.mask:
        with within("mask"), within(path := resolve(spec.mask.file, base)):
            graph.graph["closed"] = _closed(path, spec.mask, grid, shape)
    return graph


def _laid(path: Path, spec: Area) -> tuple[str, Grid | None, tuple[int, int]]:
    """What the file holds, and the cells over it."""
    if holds_tracks(path):
        if spec.cell is None:
            raise InputError("tracks have no cells of their own; give a `cell` in metres")
        number, lon, lat = track_positions(path)
        tracks = _around(lon, lat, spec.cell)
        return count(number, "track"), tracks, tracks.shape
    raster = read_raster(path, spec.area, "area")
    grid = raster.grid
    if spec.cell is not None:
        if grid is None:
            raise InputError("the file does not say how large its cells are; remove `cell`")
        if not grid.on_earth:
            doubt = "it names no coordinate system, and is taken to be in metres"
            warn(path, f"{doubt}; give its `crs` beside `file:`")
        if not grid.on_earth or _is_true_to_the_ground(grid):
            grid = _from_its_corner(grid, spec.cell)
        else:
            lon, lat = grid.lon_lat(*grid.border()).T
            grid = _around(lon, lat, spec.cell)
    rows, columns = grid.shape if grid else raster.values.shape
    return raster.form, grid, (rows, columns)


def _is_true_to_the_ground(grid: Grid) -> bool:
    """Whether its system is in metres and north up here, as UTM is and Web Mercator is not."""
    if not grid.system.is_projected:
        return False
    x, y = grid.xy(grid.shape[0] / 2, grid.shape[1] / 2)
    unit = Grid(grid.crs, (1, 0, float(x), 0, -1, float(y)), (1, 1))
    if not np.allclose(unit.cell_metres(), 1, rtol=0, atol=_MOST_SCALE_ERROR):
        return False
    lon, lat = unit.lon_lat(0, 0)
    down, across = unit.rows_columns(lon, min(lat + 0.001, 90))
    return bool(abs(np.degrees(np.arctan2(across, -down))) <= _MOST_DEGREES_OFF_NORTH)


def _from_its_corner(grid: Grid, cell: float) -> Grid:
    x, y = grid.xy(*grid.border())
    rows, columns = (np.ceil(np.ptp(axis) / cell * (1 - 1e-9)) for axis in (y, x))
    _check_size(rows, columns)
    transform = cell, 0.0, float(x.min()), 0.0, -cell, float(y.max())
    return Grid(grid.crs, transform, (int(rows), int(columns)))


def _around(lon: Floats, lat: Floats, cell: float) -> Grid:
    """Cells of equal area that hold the points, in a projection centred on them."""
    # Longitudes are compared as seen from one of the points, for the sake of the antimeridian.
    east = (lon - lon[0] + 180) % 360 - 180
    if not np.ptp(east) < 180:
        raise InputError("it holds a pole or half the globe, where no cells are north up; crop it")
    middle = (lon[0] + (east.min() + east.max()) / 2 + 180) % 360 - 180, (lat.min() + lat.max()) / 2
    crs = "+proj=laea +lon_0={:.6f} +lat_0={:.6f} +datum=WGS84 +units=m".format(*middle)
    x, y = transformer(LON_LAT, crs).transform(lon, lat)
    rows, columns = (np.floor(np.ptp(axis) / cell * (1 + 1e-9)) + 1 for axis in (y, x))
    _check_size(rows, columns)
    left, top = (x.min() + x.max() - columns * cell) / 2, (y.min() + y.max() + rows * cell) / 2
    return Grid(crs, (cell, 0.0, float(left), 0.0, -cell, float(top)), (int(rows), int(columns)))


def _grown(grid: Grid, places: Iterable[LonLat], horizon: int) -> Grid:
    """A place is too far off if no searcher could fly in from it, and the map is small beside."""
    grown = grid
    for place in places:
        if not grid.cells_off(place) <= max(horizon, hypot(*grid.shape)):
            raise off_the_map(place, grid.metres_off(place))
        grown = grown.holding(place)
    return grown


def _closed(
    path: Path, spec: MapFile, grid: Grid | None, shape: tuple[int, int]
) -> NDArray[np.bool_]:
    """Whether each cell is at least half covered by values other than 0."""
    raster = read_raster(path, spec, "mask")
    covered = (np.nan_to_num(raster.values) != 0).astype(np.float64)
    if grid and raster.grid:
        covered = mean_on(grid, raster.grid, covered, path)
    elif covered.shape != shape:
        raise InputError(
            f"it or the area has no place on the Earth, so it must have the area's "
            f"{shape[0]} x {shape[1]} cells, not {covered.shape[0]} x {covered.shape[1]}"
        )
    closed = (covered >= 0.5 - 1e-9).ravel()
    note_read(path, str(raster), f"what is not 0 closes {count(int(closed.sum()), 'cell')}")
    if not closed.any():
        warn(path, "it closes no cell; a cell is closed where at least half of it is not 0")
    return closed


def _check_size(rows: float, columns: float) -> None:
    cells = int(min(float(rows) * float(columns), 1e18))
    check_lattice_size(cells, 4 * cells)
