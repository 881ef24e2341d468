"""Opening a NetCDF file, and reading its variables by the CF conventions.

CF decides which values are missing (its section 2.5.1), how they are packed (8.1), which axis a
variable holds (4) and what a unit is (3.1). The missing values are those that the library netCDF4
masks, and the tests hold them to that. There are three exceptions, in which it would drop real
values without a word: `unwritten` has two, and `has_unpacked_range` the third.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .._errors import InputError
from .._files import first_bytes, is_number, reading_as
from .._limits import check_array_size
from .._notes import warn
from ._extra import library
from ._grid import Floats

Axis = Literal["lon", "lat", "x", "y"]

_MARKS: dict[Axis, str] = {
    "lon": "lon|long|longitude|degrees?_?e(ast)?",
    "lat": "lat|latitude|degrees?_?n(orth)?",
    "x": "x|projection_x_coordinate|easting|rlon|grid_longitude",
    "y": "y|projection_y_coordinate|northing|rlat|grid_latitude",
}


@contextmanager
def opened(path: Path, form: Literal["NetCDF", "Zarr"] = "NetCDF") -> Iterator[Any]:
    """The file as an xarray Dataset of the values as they are stored. `numbers` decodes them."""
    xarray, engine = library("xarray"), "netCDF4" if form == "NetCDF" else "zarr"
    as_stored = dict.fromkeys(["mask_and_scale", "decode_times", "decode_timedelta"], False)
    with reading_as(f"not readable as {form}"):
        library(engine)
        with xarray.open_dataset(path.absolute(), engine=engine.lower(), **as_stored) as dataset:
            # netCDF4 reads zeros where a classic file ends too soon.
            if form == "NetCDF" and first_bytes(path).startswith(b"CDF"):
                arrays = [each for each in dataset.variables.values() if each.dtype.kind in "iuf"]
                if path.stat().st_size < sum(each.nbytes for each in arrays):
                    raise InputError("the file is cut short; copy or download it again")
            yield dataset


def axis_of(variable: Any) -> Axis | None:
    """Which coordinate a variable holds. Its attributes count for more than its name."""
    standard_name, units, stated, name = (
        _axis_marked(clue)
        for clue in (*map(variable.attrs.get, ("standard_name", "units", "axis")), variable.name)
    )
    # CF gives `axis = "X"` to longitudes too, so the name may still tell the two apart.
    agree = (stated, name) in (("x", "lon"), ("y", "lat"))
    return standard_name or units or (name if agree else stated or name)


def _axis_marked(clue: object) -> Axis | None:
    text = str(clue).strip().lower()
    return next((axis for axis, marks in _MARKS.items() if re.fullmatch(marks, text)), None)


def metres_in(units: object) -> float | None:
    """The length of a unit such as `km`, `Meters`, `US_survey_feet` or `100 km`, if it is one."""
    factor, name = re.split(r"\s*\*?\s*(?=[a-df-z]|$)", str(units).strip().lower(), maxsplit=1)
    name = name.replace("_", " ").replace("meter", "metre").replace("feet", "foot")
    name = name.removeprefix("international ").removesuffix("s")
    for unit in library("pyproj.database").get_units_map(category="linear").values():
        if name in (unit.name.lower(), unit.proj_short_name):
            try:
                return float(factor or 1) * float(unit.conv_factor)
            except ValueError:
                return None
    return None


def degrees_in(variable: Any, path: Path) -> float:
    """The degrees in the unit of an angle, which is a degree unless it is a radian."""
    units = str(variable.attrs.get("units", "")).strip()
    if is_radians(units):
        return float(np.degrees(1))
    # Files that say degrees_west count to the east about as often as to the west.
    if not re.fullmatch(r"(?i)1?|(decimal.?)?(°|deg(ree)?s?)[ _]*(e|east|n|north)?", units):
        doubt = f"{variable.name!r} is in {units!r}, but is taken to be in degrees east or north"
        warn(path, f"{doubt}; convert it if it is not")
    return 1.0


def is_radians(units: object) -> bool:
    return bool(re.fullmatch("rad(ians?)?", str(units).strip().lower()))


def numbers(variable: Any) -> Floats:
    """A variable's values, unpacked, with NaN for those that are missing."""
    scale, offset = packing(variable)
    return stored_numbers(variable) * scale + offset


def packing(variable: Any) -> tuple[float, float]:
    """The scale and the offset that turn a stored number into its value."""
    scale, offset = variable.attrs.get("scale_factor", 1), variable.attrs.get("add_offset", 0)
    return float(scale), float(offset)


def stored_numbers(variable: Any, *, keep_unwritten: bool = False) -> Floats:
    """A variable's numbers before they are unpacked, with NaN for those that are missing."""
    check_array_size(variable.size)
    stored = _as_stored(variable.values, variable)
    codes = [variable.attrs.get(name, ()) for name in ("_FillValue", "missing_value")]
    fill = unwritten(variable)
    if fill is not None and variable.dtype.itemsize > 1 and not keep_unwritten:
        codes.append(fill)
    low, high = _valid_range(variable)
    missing = np.isin(stored, np.hstack([_as_stored(code, variable) for code in codes]))
    return np.where(missing | (stored < low) | (stored > high), np.nan, stored)


def unwritten(variable: Any) -> float | None:
    """What NetCDF leaves in a cell that was never written, unless the file means it as a value.

    Where the file declares a valid range, that range decides. A byte has too few values to spare
    one, so its 255 is never taken as missing: it is for the caller to doubt.
    """
    fill = library("netCDF4").default_fillvals.get(variable.dtype.str[1:])
    if fill is None or ("_FillValue" in variable.attrs and variable.dtype.kind != "f"):
        return None
    low, high = _valid_range(variable)
    # The signed type's default lies in the middle of an unsigned range.
    is_valid = _is_unsigned(variable) or np.isfinite(high if fill > 0 else low)
    return None if is_valid else float(fill)


def _stated_range(variable: Any) -> tuple[Any, Any]:
    """The ends of its valid range as the file writes them, with None for one that it leaves out."""
    if isinstance(ends := variable.attrs.get("valid_range"), str):
        ends = [float(end) for end in re.findall(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?", ends)]
    if np.size(ends) == 2:
        return ends[0], ends[1]
    return variable.attrs.get("valid_min"), variable.attrs.get("valid_max")


def has_unpacked_range(variable: Any) -> bool:
    """CF wants the range of packed integers in their own type, but some files give it unpacked.

    That is assumed if it is in floats, and the integers can hold it once it is packed.
    """
    scale, offset = packing(variable)
    ends = np.array([end for end in _stated_range(variable) if end is not None])
    if variable.dtype.kind not in "iu" or ends.dtype.kind != "f" or not ends.size or not scale:
        return False
    fits = np.abs((ends - offset) / scale).max() <= 256.0**variable.dtype.itemsize
    return bool(fits) and (scale, offset) != (1, 0)


def _valid_range(variable: Any) -> tuple[float, float]:
    """The least and the greatest stored number that is not missing."""
    (scale, offset), is_unpacked = packing(variable), has_unpacked_range(variable)
    limits = [-np.inf, np.inf]
    for side, end in enumerate(_stated_range(variable)):
        if end is not None and is_unpacked:
            limits[side if scale > 0 else 1 - side] = round((float(end) - offset) / scale, 0)
        elif end is not None:
            limits[side] = float(_as_stored(end, variable))
    return limits[0], limits[1]


def _as_stored(values: Any, variable: Any) -> Floats:
    """Numbers as the variable holds them: a float32 of 0.1, or -1 for an unsigned byte's 255."""
    array = np.asarray(values)
    if isinstance(values, str) and not is_number(values):
        return np.array(np.nan)
    if variable.dtype.kind == "f":
        with np.errstate(over="ignore"):
            array = array.astype(variable.dtype)
    elif array.dtype == variable.dtype and _is_unsigned(variable):
        array = array.astype(f"u{array.dtype.itemsize}")
    return array.astype(np.float64)


def _is_unsigned(variable: Any) -> bool:
    """Classic NetCDF has no unsigned types, and marks them with an attribute."""
    return variable.dtype.kind == "i" and str(variable.attrs.get("_Unsigned")).lower() == "true"
