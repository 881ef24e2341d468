"""One map from a NetCDF file: which variable, which of its times, and which cells have data."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InputError
from .._files import is_code, is_number
from .._notes import warn
from ._grid import Floats, Grid
from ._netcdf import axis_of, has_unpacked_range, opened, packing, stored_numbers, unwritten
from ._netcdf_places import axes_of, place_of
from ._raster import Raster
from ._spec import MapFile
from ._times import is_dated, seconds_at, seconds_of, time_text

_PER_AREA = re.compile(r"(?i)m(et(re|er)s?)? ?(\^|\*\*)?-2|(/|per) *(k?m\^?[2²]|sq)")
_LIKE_A_FILL_VALUE = re.compile(
    r"(?!missing_value|_FillValue)(?i:_?(fill|missing|no_?data)(_?val\w*)?)"
)


def read_grid(path: Path, spec: MapFile, key: str) -> Raster:
    """The variable that is named, or else the one called `key`, or else the only gridded one.

    For the key `area` any will do, since only its extent counts.
    """
    with opened(path) as dataset:
        array = _variable(dataset, spec.variable, key)
        down, across = axes_of(dataset, array)
        form = f"NetCDF, variable {array.name!r}"
        chosen = {name: 0 for name in array.dims if name not in down.dims + across.dims}
        if spec.time:
            times = _times(dataset, array, list(chosen))
            chosen |= dict.fromkeys(times.dims, _index_of(spec.time, times))
            form += f" at {time_text(seconds_at(spec.time))}"
        several = [name for name in chosen if array.sizes[name] != 1]
        several = [name for name in several if not spec.time or name not in times.dims]
        if spec.band is not None:
            if len(several) != 1 or not 1 <= spec.band <= array.sizes[several[0]]:
                sizes = " and ".join(f"{array.sizes[name]} along {name!r}" for name in several)
                raise InputError(f"`band` picks one map along one dimension; it has {sizes or 1}")
            chosen[several.pop()] = spec.band - 1
            form += f", band {spec.band}"
        if several and key != "area":
            raise InputError(
                f"{array.name!r} has {array.sizes[several[0]]} maps along {several[0]!r}; pick one "
                "beside `file:`, by its `time`, or by its number from 1 as `band`"
            )
        array = array.isel(chosen).transpose(*down.dims, *across.dims)
        grid = place_of(dataset, array, down, across, spec.crs, path)
        stored = _stored(array, spec.nodata, key, path)
    if key == "prior":
        _doubt_density(str(array.attrs.get("units")), grid, path)
    scale, offset = packing(array)
    if key == "pod" and str(array.attrs.get("units")).strip().lower() in ("%", "percent"):
        scale, offset, form = scale / 100, offset / 100, f"{form}, in percent"
    return Raster(form, stored, grid, (scale, offset), unwritten(array))


def _doubt_density(units: str, grid: Grid, path: Path) -> None:
    """A density is in proportion to the mass only where the cells are equally large."""
    if _PER_AREA.search(units) and grid.on_earth and grid.system.is_geographic:
        widths = np.cos(np.radians(grid.lon_lat([0.5, grid.shape[0] - 0.5], [0, 0])[:, 1]))
        if widths.min() < 0.98 * widths.max():
            doubt = f"it is a density, in {units}, but is read as the mass in each of its cells"
            warn(path, f"{doubt}, which differ in size; multiply it by their areas")


def _variable(dataset: Any, name: str | None, key: str) -> Any:
    arrays = {str(each): array for each, array in dataset.data_vars.items()}
    gridded = [each for each, array in arrays.items() if axes_of(dataset, array)]
    # The longitudes of a projected grid lie on it too, and are no map.
    gridded = [each for each in gridded if not axis_of(arrays[each])] or gridded
    if not gridded:
        if any(v.ndim == 2 and axis_of(dataset[n]) == "lon" for n, v in dataset.variables.items()):
            raise InputError(
                "its longitudes vary along two dimensions, as on a curvilinear grid or on tracks, "
                "which is not read as a raster; regrid it to a regular grid"
            )
        raise InputError(
            "no variable lies on a regular grid with coordinates lon and lat, or x and y; "
            "unstructured meshes, and variables inside groups, are not read"
        )
    if name is None:
        name = gridded[0] if len(gridded) == 1 or key == "area" else key
    if name not in arrays or not axes_of(dataset, arrays[name]):
        raise InputError(f"give a `variable` beside `file:`, one of {', '.join(gridded)}")
    return arrays[name]


def _times(dataset: Any, array: Any, dimensions: list[Any]) -> Any:
    """The variable that dates its maps. A forecast also says when it was made, which is not it."""
    dated = [
        dataset[name]
        for name, variable in dataset.variables.items()
        if is_dated(variable)
        and variable.ndim < 2
        and set(variable.dims) <= set(dimensions)
        and variable.attrs.get("standard_name") != "forecast_reference_time"
    ]
    if not dated:
        raise InputError(
            f"{array.name!r} has no times, with units such as 'hours since 2024-01-01'"
        )
    return max(dated, key=lambda times: (times.size, times.name == "time"))


def _index_of(time: datetime, times: Any) -> int:
    seconds = np.ravel(seconds_of(times))
    gaps = np.abs(seconds - seconds_at(time))
    if np.nanmin(gaps) > 1:
        first, last = time_text(np.nanmin(seconds)), time_text(np.nanmax(seconds))
        raise InputError(
            f"it has no map at {time_text(seconds_at(time))}; its times run from {first} to "
            f"{last}, and the nearest is {time_text(seconds[np.nanargmin(gaps)])}"
        )
    return int(np.nanargmin(gaps))


def _stored(array: Any, code: float | None, key: str, path: Path) -> Floats:
    """An integer that marks an unwritten cell is no data, unless `nodata: nan` keeps it."""
    fill, is_integer = unwritten(array), array.dtype.kind != "f"
    stored = stored_numbers(array, keep_unwritten=is_integer)
    if code is None and key != "area" and has_unpacked_range(array):
        doubt = "its valid range is in floats, against CF, and is taken to hold unpacked values"
        warn(path, f"{doubt}; give any `nodata` that it lets through, or else `nodata: nan`")
    for name, value in array.attrs.items() if code is None and key != "area" else ():
        is_mark = _LIKE_A_FILL_VALUE.fullmatch(name) and is_number(str(value))
        if is_mark and (mark := float(value)) and is_code(stored, mark).any():
            doubt = f"its {name} of {mark:g} is no attribute of CF, and is read as a value"
            warn(path, f"{doubt}; give `nodata: {mark:g}` beside `file:`, or else `nodata: nan`")
    keeps_all = code is not None and np.isnan(code)
    if fill is None or array.dtype.itemsize == 1 or keeps_all or fill not in stored:
        return stored
    stored[stored == fill] = np.nan
    # A map that is scaled to the whole range of its type has its peak there.
    if code is None and key != "area" and (key == "mask" or (stored / fill > 0.5).any()):
        doubt = f"{fill:.0f} is NetCDF's mark for an unwritten cell, and is read as no data"
        warn(path, f"{doubt}; give `nodata: {fill:.0f}` if so, or `nodata: nan` if it is a value")
    return stored
