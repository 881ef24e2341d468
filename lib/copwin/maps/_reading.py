"""A raster from any kind of file, with the options that its user gave."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import networkx as nx
import numpy as np

from .._errors import InputError
from .._files import (
    is_code,
    is_header,
    parse_raster,
    read_npy,
    read_table,
    without_labels,
    without_no_data,
)
from .._notes import count, warn
from ._formats import checked_format
from ._gdal import read_band
from ._grid import LON_LAT, Floats, Grid, system
from ._netcdf_grids import read_grid
from ._raster import Raster
from ._spec import MapFile

Spec = TypeVar("Spec", bound=MapFile)

_PLACING = ("bounds", "crs", "south_up")


def read_raster(path: Path, spec: MapFile, key: str) -> Raster:
    """The raster at `path`, north up, which the user gave for `key` with the options in `spec`."""
    form = checked_format(path, spec)
    if form == "NetCDF":
        raster = read_grid(path, spec, key)
    else:
        raster = read_band(path, form, spec, key) if form else _plain(path, spec)
    values, grid = raster.values, raster.grid
    if key != "area":
        values = _unpacked(raster, spec.nodata, path)
        if raster.packing != (1, 0):
            values = _at_their_limits(values, min(abs(raster.packing[0]) / 2, 1e-4), key)
    if spec.south_up:
        if grid:
            raise InputError("the file itself says which way is north; remove `south_up`")
        values = values[::-1]
    if spec.bounds:
        west, south, east, north = spec.bounds
        whole = Grid(None, (east - west, 0, west, 0, south - north, north), (1, 1))
        grid = whole.divided((values.shape[0], values.shape[1]))
    if grid:
        grid = _in_its_system(grid, spec.crs, path)
    elif spec.crs is not None:
        raise InputError("the file does not say where its cells are; give its `bounds` too")
    return Raster(raster.form + ", south up" * bool(spec.south_up), values, grid).north_up()


def as_the_area(spec: Spec, path: Path, graph: nx.Graph) -> Spec:
    """`spec`, with the place that the user gave to the area, if this is the area's own file."""
    if "area" not in graph.graph or spec.bounds:
        return spec
    area_path, area = graph.graph["area"]
    if path.resolve() == area_path.resolve():
        missing = [option for option in _PLACING if getattr(spec, option) is None]
        return spec.model_copy(update={option: getattr(area, option) for option in missing})
    is_array = path.suffix.lower() == ".npy" and not spec.columns
    if area.south_up and spec.south_up is None and is_array:
        doubt = "it is read north up, although the area's file is south up"
        warn(path, f"{doubt}; give `south_up: true` or `false` beside `file:`")
    return spec


def _plain(path: Path, spec: MapFile) -> Raster:
    spec.refuse(("header", "columns"), "a raster")
    if path.suffix.lower() == ".npy":
        spec.refuse(("delimiter", "decimal"), "an array")
        array = read_npy(path).astype(np.float64)
        form, array = "a NumPy array", array.squeeze() if array.ndim > 2 else array
    else:
        table = read_table(spec.model_copy(update={"file": path}))
        if (first := table.rows[0]).width > 1 and is_header(first) and not spec.labels:
            raise InputError(
                f"line {first.line} is a header; beside `file:` give `labels: columns` for a "
                "raster, or for tracks their `columns`, unless headed id, time, lon and lat"
            )
        form, array = "a table", parse_raster(table, (0, 0), spec.labels)
    if array.ndim != 2 or not array.size:
        raise InputError("a raster needs rows and columns")
    return Raster(form, without_labels(array, spec.labels))


def _unpacked(raster: Raster, code: float | None, path: Path) -> Floats:
    """`nodata` is a stored number, as in GDAL and CF. If none matches, an unpacked one may."""
    (scale, offset), stored = raster.packing, raster.values
    if code is None and (mark := raster.unwritten) is not None and mark in stored:
        cells = count(int((stored == mark).sum()), "cell")
        doubt = f"{mark:g}, in {cells}, is read as a value, but NetCDF leaves it in unwritten bytes"
        warn(path, f"{doubt}; give `nodata: {mark:g}` beside `file:`, or `nodata: nan` to keep it")
        return stored * scale + offset
    if (scale, offset) == (1, 0):
        return without_no_data(stored, code, path)
    values = stored * scale + offset
    if code is None:
        # Packed numbers may well be negative, so then only the values can show a code.
        without_no_data(values if offset else stored, None, path)
        return values
    as_stored, as_value = is_code(stored, code), is_code(values, code)
    if as_stored.any() and (as_value & ~as_stored).any():
        doubt = f"`nodata: {code:g}` is taken as a stored number, before the scale and offset"
        warn(path, f"{doubt}; for the value {code:g}, give {(code - offset) / scale:g}")
    return np.where(as_stored if as_stored.any() else as_value, np.nan, values)


def _at_their_limits(values: Floats, slack: float, key: str) -> Floats:
    """Packing rounds, so that 0 may unpack to just below it, and a pod of 1 to just above."""
    zero = (-slack < values) & (values < (slack if key == "mask" else 0))
    one = (key == "pod") & (values > 1) & (values < 1 + slack)
    return np.select([zero, one], [0, 1], values)


def _in_its_system(grid: Grid, stated: str | int | None, path: Path) -> Grid:
    if stated is not None:
        grid = replace(grid, crs=system(stated).to_wkt())
    x, y = grid.xy(*grid.border())
    cell = np.abs(grid.transform[:2]).max()
    # Longitudes may run on past 360, as those of a map across Greenwich and of some models do.
    fits_the_globe = np.abs(x).max() <= 720 + cell and np.abs(y).max() <= 90 + cell
    if grid.on_earth and not (grid.system.is_geographic or grid.system.is_projected):
        grid = replace(grid, crs=None)
    elif grid.on_earth and grid.system.is_geographic and not fits_the_globe:
        raise InputError("its coordinates are not longitudes and latitudes; give its `crs`")
    elif not grid.on_earth and fits_the_globe and cell < 1 and np.abs(x).max() <= 360 + cell:
        doubt = "it names no coordinate system, and is taken to be in longitude and latitude"
        warn(path, f"{doubt}; give its `crs` beside `file:`, such as {LON_LAT}")
        grid = replace(grid, crs=LON_LAT)
    return grid
