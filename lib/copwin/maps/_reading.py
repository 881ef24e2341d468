"""A raster from any kind of file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from .._errors import InputError
from .._files import TABLE_OPTIONS, parse_raster, read_npy, read_table, without_no_data
from .._notes import warn
from ._formats import map_format
from ._gdal import read_band
from ._grid import LON_LAT, Grid, system
from ._netcdf_grids import read_grid
from ._raster import Raster
from ._spec import MapFile

_FORMATS_OF_OPTION = {
    "variable": ["NetCDF"],
    "band": ["GeoTIFF"],
    "crs": ["GeoTIFF", "ESRI ASCII", "NetCDF"],
}


def read_raster(path: Path, spec: MapFile, key: str) -> Raster:
    """The raster at `path`, north up, which the user gave for `key` with the options in `spec`."""
    form = map_format(path)
    check_options(spec, form)
    if form == "NetCDF":
        raster = read_grid(path, spec.variable, key)
    elif form:
        raster = read_band(path, form, spec.band or (1 if key == "area" else None))
    else:
        raster = _plain(path, spec)
    if key != "area":
        raster = replace(raster, values=without_no_data(raster.values, spec.nodata, path))
    if raster.grid:
        raster = replace(raster, grid=_in_its_system(raster.grid, spec.crs, path))
    elif spec.crs is not None:
        raise InputError("the file does not say where its cells are, so `crs` cannot place it")
    return raster.north_up()


def check_options(spec: MapFile, form: str | None) -> None:
    """Refuse an option that a file of this format would ignore."""
    spec.refuse(TABLE_OPTIONS if form else (), str(form))
    for option, forms in _FORMATS_OF_OPTION.items():
        if getattr(spec, option) is not None and form not in forms:
            raise InputError(f"`{option}` applies only to {' or '.join(forms)}; remove it")


def _plain(path: Path, spec: MapFile) -> Raster:
    if path.suffix.lower() != ".npy":
        spec.refuse(("header", "columns"), "a raster")
        table = read_table(spec.model_copy(update={"file": path}))
        return Raster("a table", parse_raster(table, (0, 0)))
    array = read_npy(path)
    if (array := array.squeeze() if array.ndim > 2 else array).ndim != 2 or not array.size:
        raise InputError("a raster needs rows and columns")
    return Raster("a NumPy array", array.astype(np.float64))


def _in_its_system(grid: Grid, stated: str | int | None, path: Path) -> Grid:
    if stated is not None:
        grid = replace(grid, crs=system(stated).to_wkt())
    x, y = grid.xy(*grid.border())
    cell = np.abs(grid.transform[:2]).max()
    fits_the_globe = np.abs(x).max() <= 360 + cell and np.abs(y).max() <= 90 + cell
    if grid.on_earth and not (grid.system.is_geographic or grid.system.is_projected):
        grid = replace(grid, crs=None)
    elif grid.on_earth and grid.system.is_geographic and not fits_the_globe:
        raise InputError("its coordinates are no longitudes and latitudes; give its `crs`")
    elif not grid.on_earth and fits_the_globe and cell < 1:
        doubt = "it names no coordinate system, and is taken to be in longitude and latitude"
        warn(path, f"{doubt}; give its `crs` beside `file:`, such as {LON_LAT}")
        grid = replace(grid, crs=LON_LAT)
    return grid
