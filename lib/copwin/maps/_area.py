"""A lattice of square cells, north up, over a raster, polygons or drifting particles."""

from collections.abc import Iterable
from dataclasses import replace
from math import hypot
from pathlib import Path

import networkx as nx
import numpy as np

from .._errors import InputError
from .._files import LonLat, TableFile, resolve
from .._limits import check_lattice_size
from .._messages import within
from .._notes import count, note_read, warn
from ..graphs import Cells, Lattice, off_the_map
from ._formats import checked_format
from ._grid import LON_LAT, Floats, Grid, transformer
from ._masks import closed_by
from ._polygons import read_polygons
from ._reading import as_the_area, read_raster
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
    if spec.area.bounds or spec.area.south_up:
        graph.graph["area"] = path, spec.area
    if grid:
        graph.graph["georeference"] = grid
    cells = str(grid or f"{shape[0]:,} x {shape[1]:,} cells")
    note_read(path, f"the extent of {what}", f"a {spec.lattice} lattice of {cells}", grown)
    if spec.mask:
        with within("mask"), within(path := resolve(spec.mask.file, base)):
            mask = as_the_area(spec.mask, path, graph)
            graph.graph["closed"] = closed_by(path, mask, grid, shape, spec.lattice == "king")
            graph.graph["corners_closed"] = mask.strict
    return graph


def _laid(path: Path, spec: Area) -> tuple[str, Grid | None, tuple[int, int]]:
    """What the file holds, and the cells over it."""
    if holds_tracks(file := spec.area.model_copy(update={"file": path})):
        file.refuse(MapFile.model_fields.keys() - TableFile.model_fields.keys(), "tracks")
        if spec.cell is None:
            raise InputError("tracks have no cells of their own; give a `cell` in metres")
        number, lon, lat = track_positions(file)
        tracks = _around(lon, lat, spec.cell)
        return count(number, "track"), tracks, tracks.shape
    if checked_format(path, spec.area) == "GeoJSON":
        if spec.cell is None:
            raise InputError("polygons have no cells of their own; give a `cell` in metres")
        polygons = read_polygons(path, spec.area.crs)
        lon, lat = polygons.outline().T
        box = _around(lon, lat, spec.cell)
        return f"{polygons}, whose outside is open unless a mask closes it", box, box.shape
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
    if grid:
        grid = replace(grid, laid_over=raster.grid)
    rows, columns = grid.shape if grid else raster.values.shape
    return raster.form, grid, (rows, columns)


def pod_of_sweep(width: float, grid: Grid | None) -> float:
    """Koopman's random search: a track as long as a cell's side covers width / side of it."""
    return float(-np.expm1(-width / _cell_side(grid)))


def _cell_side(grid: Grid | None) -> float:
    """The side in metres of the cells, which must be square and on a map."""
    if grid is None:
        raise InputError("it needs cells of a known size; write graph: {area: FILE, cell: METRES}")
    height, width = grid.nominal_metres()
    if not grid.on_earth:
        warn("graph", "the map names no coordinate system, and is taken to be in metres")
    elif not np.allclose(grid.cell_metres(), (height, width), rtol=_MOST_SCALE_ERROR, atol=0):
        height, width = grid.cell_metres()
    if abs(height / width - 1) > _MOST_SCALE_ERROR:
        raise InputError(
            f"it needs square cells, not {height:,.0f} x {width:,.0f} m; "
            "write graph: {area: FILE, cell: METRES}"
        )
    return (height + width) / 2


def _is_true_to_the_ground(grid: Grid) -> bool:
    """Whether its system is in metres and north up here, as UTM is and Web Mercator is not."""
    if not grid.system.is_projected:
        return False
    x, y = grid.middle
    unit = Grid(grid.crs, (1, 0, x, 0, -1, y), (1, 1))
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
        raise InputError(
            "it covers a pole or half the globe, so its cells cannot all face north; crop it"
        )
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


def _check_size(rows: float, columns: float) -> None:
    cells = int(min(float(rows) * float(columns), 1e18))
    check_lattice_size(cells, 4 * cells)
