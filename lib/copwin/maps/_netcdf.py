"""Opening a NetCDF file, and finding its variables by the CF conventions."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .._errors import InputError
from .._limits import check_array_size
from ._extra import library
from ._grid import Floats

Axis = Literal["lon", "lat", "x", "y"]

_MARKS: dict[Axis, set[str]] = {
    "lon": {"lon", "longitude", "long", "degrees_east", "degree_east", "degrees_e"},
    "lat": {"lat", "latitude", "degrees_north", "degree_north", "degrees_n"},
    "x": {"x", "projection_x_coordinate", "easting", "rlon", "grid_longitude"},
    "y": {"y", "projection_y_coordinate", "northing", "rlat", "grid_latitude"},
}
# What NetCDF leaves in a float that was never written, whether or not the file declares it.
_UNWRITTEN = 9.969209968386869e36


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """The file as an xarray Dataset, whose values are read on demand and times left as numbers."""
    xarray = library("xarray")
    try:
        with warnings.catch_warnings(action="ignore"):
            library("netCDF4")
            with xarray.open_dataset(
                path.absolute(), engine="netcdf4", decode_times=False, decode_timedelta=False
            ) as dataset:
                yield dataset
    except InputError:
        raise
    except (OSError, RuntimeError, OverflowError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"not readable as NetCDF: {cause}") from None


def axis_of(variable: Any) -> Axis | None:
    """Which coordinate a variable holds, by its standard name, its units, its name or its axis."""
    attributes = variable.attrs
    clues = attributes.get("standard_name"), attributes.get("units"), variable.name
    for clue in (*clues, attributes.get("axis")):
        for axis, marks in _MARKS.items():
            if str(clue).lower() in marks:
                return axis
    return None


def numbers(variable: Any) -> Floats:
    """A variable's values, with NaN for no data."""
    check_array_size(variable.size)
    values = np.array(variable.values, dtype=np.float64)
    values[values == _UNWRITTEN] = np.nan
    return values
