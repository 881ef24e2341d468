"""A regular grid in a NetCDF file."""

from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InputError
from ._extra import library
from ._grid import LON_LAT, Grid
from ._netcdf import axis_of, numbers, opened
from ._raster import Raster

_METRES = {"km": 1000.0, "kilometer": 1000.0, "kilometre": 1000.0, "kilometers": 1000.0}


def read_grid(path: Path, variable: str | None, key: str) -> Raster:
    """The variable that is named, or else the one called `key`, or else the only gridded one.

    For the key `area` any will do, since only its extent counts.
    """
    with opened(path) as dataset:
        gridded = {str(name): array for name, array in dataset.data_vars.items() if _axes(array)}
        if not gridded:
            raise InputError(
                "no variable lies on a regular grid with coordinates lon and lat, or x and y"
            )
        if variable is None:
            is_any = len(gridded) == 1 or key == "area"
            variable = next(iter(gridded)) if is_any else key
        if variable not in gridded:
            raise InputError(f"give a `variable` beside `file:`, one of {', '.join(gridded)}")
        array = gridded[variable]
        down, across = _axes(array)
        others = [name for name in array.dims if name not in (down, across)]
        for name in others:
            if array.sizes[name] != 1 and key != "area":
                raise InputError(
                    f"{variable!r} has {array.sizes[name]} maps along {name!r}; save only one"
                )
        values = numbers(array.isel(dict.fromkeys(others, 0)).transpose(down, across))
        crs = _crs(dataset, array, axis_of(array[across]) == "lon")
        (f, e), (c, a) = _spacing(array[down]), _spacing(array[across])
    grid = Grid(crs, (a, 0.0, c, 0.0, e, f), (values.shape[0], values.shape[1]))
    return Raster(f"NetCDF, variable {variable!r}", values, grid)


def _axes(array: Any) -> tuple[Any, ...]:
    """The dimensions that run north and east, if it has both."""
    found: dict[Any, Any] = {
        axis_of(array[name]): name for name in array.dims if name in array.coords
    }
    pairs = [pair for pair in (("lat", "lon"), ("y", "x")) if set(pair) <= set(found)]
    return tuple(found[axis] for axis in pairs[0]) if pairs else ()


def _spacing(coordinate: Any) -> tuple[float, float]:
    """The outer edge of the first cell, and the step."""
    centres = numbers(coordinate) * _METRES.get(coordinate.attrs.get("units"), 1.0)
    if axis_of(coordinate) == "lon":
        centres = np.unwrap(centres, period=360)
    if len(centres) < 2:
        raise InputError(f"{coordinate.name!r} has one value, so its cells have no known size")
    even, step = np.linspace(centres[0], centres[-1], len(centres), retstep=True)
    if not step or not np.abs(centres - even).max() <= abs(step) / 10:
        raise InputError(f"{coordinate.name!r} is not evenly spaced; regrid the map")
    return float(centres[0] - step / 2), float(step)


def _crs(dataset: Any, array: Any, is_geographic: bool) -> str | None:
    mapping = array.attrs.get("grid_mapping", "spatial_ref")
    if mapping not in dataset.variables:
        return LON_LAT if is_geographic else None
    pyproj = library("pyproj")
    try:
        crs = pyproj.CRS.from_cf(dataset[mapping].attrs)
    except (pyproj.exceptions.CRSError, KeyError) as error:
        raise InputError(f"its grid mapping {mapping!r} is not understood: {error}") from None
    return LON_LAT if is_geographic and not crs.is_geographic else crs.to_wkt()
