"""Where a NetCDF variable's cells lie, by its coordinates and its CF grid mapping."""

import re
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InputError
from .._notes import warn
from ._extra import library
from ._grid import LON_LAT, Floats, Grid, system, wrapped
from ._netcdf import axis_of, degrees_in, is_radians, metres_in, numbers

_WKT = {"crs_wkt", "spatial_ref"}
# CF does not know these attributes, but ocean and weather models write them.
_PROJ = (
    "proj4_string", "proj4", "proj4text", "proj4_params", "proj_string", "epsg_code", "epsg",
    "esri_pe_string",
)  # fmt: skip
# Each projection has its own name for these, and pyproj takes 0 or 1 if a file has another's.
_SYNONYMS = (
    (
        "longitude_of_central_meridian",
        "longitude_of_projection_origin",
        "straight_vertical_longitude_from_pole",
    ),
    ("scale_factor_at_central_meridian", "scale_factor_at_projection_origin"),
)
_OBLIQUE = "oblique_mercator"  # CF has no parameter for the angle by which its grid is turned.
_CONES = ("lambert_conformal_conic", "albers_conical_equal_area")
_FIGURE = {"earth_radius", "semi_major_axis", "reference_ellipsoid_name", "horizontal_datum_name"}
_FALSE_ORIGIN = ("false_northing", "false_easting")
_HALF_THE_GLOBE = 2e7
_GIVE_CRS = "give its `crs` beside `file:`"


def axes_of(dataset: Any, array: Any) -> tuple[Any, ...]:
    """The coordinates along which it runs north and east, if it has both."""
    lines = [
        dataset[name]
        for name, variable in dataset.variables.items()
        if variable.ndim == 1 and variable.dims[0] in array.dims
    ]
    own = [line for line in lines if line.dims == (line.name,)]
    # A dimension's own coordinate comes first, unless nothing says that it does more than count.
    measured = [line for line in own if "units" in line.attrs or "grid_mapping" in array.attrs]
    for candidates in (measured, [*lines, *own]):
        found: dict[str | None, Any] = {axis_of(line): line for line in candidates}
        for down, across in (("lat", "lon"), ("y", "x")):
            if {down, across} <= set(found) and found[down].dims != found[across].dims:
                return found[down], found[across]
    return ()


def place_of(
    dataset: Any, array: Any, down: Any, across: Any, stated: str | int | None, path: Path
) -> Grid:
    """The grid of a variable along `down` and `across`, in the system `stated` or in its own."""
    mapping = {} if stated is not None else _mapping(dataset, array, across, path)
    crs = system(stated) if stated is not None else None
    is_geographic = axis_of(across) == "lon"
    if mapping:
        crs = _system(_in_metres(mapping, (down, across), path))
    if is_geographic and stated is None and not _is_lon_lat(crs, across):
        crs = system(LON_LAT)
    if crs is None and across.attrs.get("standard_name") == "grid_longitude":
        raise InputError(f"its pole is rotated, but no grid mapping says where to; {_GIVE_CRS}")
    (f, e), (c, a) = (_spacing(dataset, line, crs, path) for line in (down, across))
    grid = Grid(crs and crs.to_wkt(), (a, 0.0, c, 0.0, e, f), (down.size, across.size))
    if not is_geographic and crs and not _is_checked(dataset, array, grid, path):
        _doubt_mapping(mapping, crs, path)
        if mapping and crs.is_projected and _WKT.isdisjoint(mapping):
            for name in (line.name for line in (down, across) if "units" not in line.attrs):
                warn(path, f"{name!r} has no `units`, and is taken to be in those of its system")
    return grid


def _is_lon_lat(crs: Any, across: Any) -> bool:
    """Whether axes that pass for longitude and latitude are those of this system."""
    is_true = across.attrs.get("standard_name") == "longitude"
    return crs is not None and crs.is_geographic and not (is_true and crs.is_derived)


def _mapping(dataset: Any, array: Any, across: Any, path: Path) -> dict[str, Any]:
    """The attributes that describe its system. CF's long form is `crs: x y wgs84: lat lon`."""
    text = str(array.attrs.get("grid_mapping", "")).strip()
    _, *parts = re.split(r"(\S+)\s*:", text)
    long_form = zip(parts[::2], parts[1::2], strict=True)
    name = next((name for name, axes in long_form if across.name in axes.split()), text)
    around = dataset.attrs | array.attrs
    elsewhere = {key: around[key] for key in _PROJ if key in around}
    if (name or "spatial_ref") in dataset.variables:
        own = dict(dataset[name or "spatial_ref"].attrs)
        return own if own.keys() & {*_WKT, *_PROJ, *_FIGURE} else own | elsewhere
    if axis_of(across) == "lon":
        return {}
    if name and not parts:
        warn(path, f"its grid mapping {name!r} is not in the file")
    return elsewhere


def _in_metres(mapping: dict[str, Any], lines: tuple[Any, Any], path: Path) -> dict[str, Any]:
    """CF gives a false origin in the unit of its axis, where pyproj expects metres."""
    mapping = dict(mapping)
    for name, line in zip(_FALSE_ORIGIN, lines, strict=True):
        unit = metres_in(line.attrs.get("units"))
        if name not in mapping or unit in (None, 1) or _WKT & set(mapping):
            continue
        if abs((np.nanmean(numbers(line)) - float(mapping[name])) * unit) < _HALF_THE_GLOBE:
            mapping[name] = float(mapping[name]) * unit
        else:
            doubt = f"its {name} is too large to be in {line.attrs['units']}, as CF has it"
            warn(path, f"{doubt}, and is taken to be in metres; {_GIVE_CRS} to be sure")
    return mapping


def _system(mapping: dict[str, Any]) -> Any:
    """WKT comes first, then CF's parameters, and a PROJ string fills in what those leave out."""
    pyproj = library("pyproj")
    proj, mapping = _proj_string(mapping), dict(mapping)
    for names in _SYNONYMS:
        for value in [mapping[name] for name in names if name in mapping][:1]:
            mapping = dict.fromkeys(names, value) | mapping
    parallel = mapping.get("standard_parallel")
    is_cone = mapping.get("grid_mapping_name") in _CONES
    if is_cone and isinstance(parallel, Real) and "latitude_of_projection_origin" in mapping:
        # With one parallel pyproj moves Lambert's origin to it, and gives Albers the equator too.
        mapping["standard_parallel"] = parallel, parallel
    try:
        if proj and not _WKT & set(mapping):
            if mapping.get("grid_mapping_name") in (None, _OBLIQUE):
                return pyproj.CRS(proj)
            if not _FIGURE & set(mapping):
                figure = pyproj.CRS(proj).ellipsoid
                axes = figure.semi_major_metre, figure.semi_minor_metre
                mapping["semi_major_axis"], mapping["semi_minor_axis"] = axes
        if "semi_major_axis" in mapping and not mapping.get("inverse_flattening"):
            # pyproj would pass over a sphere that is given by one axis, and use WGS 84.
            mapping.pop("inverse_flattening", None)
            mapping.setdefault("semi_minor_axis", mapping["semi_major_axis"])
        return pyproj.CRS.from_cf(mapping)
    except (pyproj.exceptions.CRSError, KeyError) as error:
        raise InputError(f"its grid mapping is not understood ({error}); {_GIVE_CRS}") from None


def _proj_string(mapping: dict[str, Any]) -> str | None:
    return next((str(mapping[name]) for name in _PROJ if name in mapping), None)


def _spacing(dataset: Any, line: Any, crs: Any, path: Path) -> tuple[float, float]:
    """The outer edge of the first cell, and the step, in the unit of the system."""
    centres, width = numbers(line), 0.0
    bounds = dataset.variables.get(str(line.attrs.get("bounds")))
    if bounds is not None and bounds.shape == (line.size, 2):
        # A coordinate may stand anywhere in its cell, such as on a corner.
        edges = numbers(bounds)
        if axis_of(line) == "lon":
            edges = wrapped(edges, centres[:, None])
        middles, width = edges.mean(axis=1), np.ptp(edges[0])
        # Those of a map of the globe are cut short at the poles, and an edit may leave them stale.
        is_even = np.allclose(np.ptp(edges, axis=1), width, rtol=0.1, atol=0)
        if is_even and np.abs(middles - centres).max() < 0.6 * width:
            centres = middles
    if axis_of(line) == "lon" or (axis_of(line) == "x" and crs and crs.is_geographic):
        centres = np.unwrap(centres, period=360)
    if len(centres) < 2 and not width:
        raise InputError(f"{line.name!r} has one value, so its cells have no known size")
    step = (centres[-1] - centres[0]) / (len(centres) - 1) if len(centres) > 1 else width
    even: Floats = centres[0] + step * np.arange(len(centres))
    if not step or not np.abs(centres - even).max() <= abs(step) / 10:
        raise InputError(f"{line.name!r} is not evenly spaced; regrid the map")
    unit = _unit(line, crs, path)
    return float(centres[0] - step / 2) * unit, float(step) * unit


def _unit(line: Any, crs: Any, path: Path) -> float:
    """A coordinate's unit, measured in that of the system, which is a metre if there is none."""
    units = str(line.attrs.get("units", "")).strip()
    if crs is not None and crs.is_geographic:
        return degrees_in(line, path)
    if is_radians(units):
        raise InputError(f"{line.name!r} is in radians, as a satellite's view is; regrid it")
    if metres := metres_in(units):
        return metres / (crs.axis_info[0].unit_conversion_factor if crs else 1)
    if crs and units not in ("", "1"):
        doubt = f"{line.name!r} is in {units!r}, which is no unit of its coordinate system"
        warn(path, f"{doubt}, and is taken to be in the {crs.axis_info[0].unit_name}")
    return 1.0


def _is_checked(dataset: Any, array: Any, grid: Grid, path: Path) -> bool:
    """Compare the grid with the longitude and latitude of each cell, if the file has them too."""
    fields = [name for name, v in dataset.variables.items() if set(v.dims) == set(array.dims)]
    found = {axis_of(dataset[name]): dataset[name].transpose(*array.dims) for name in fields}
    if not {"lon", "lat"} <= set(found):
        return False
    some = tuple(slice(0, None, max(1, size // 10)) for size in grid.shape)
    lon, lat = numbers(found["lon"][some]), numbers(found["lat"][some])
    centres = np.meshgrid(*(np.arange(n)[s] + 0.5 for n, s in zip(grid.shape, some, strict=True)))
    misses = np.hypot(*(np.array(grid.rows_columns(lon, lat)) - np.transpose(centres, (0, 2, 1))))
    if (worst := misses.max(where=np.isfinite(lon + lat), initial=0)) > 0.25:
        doubt = f"its coordinate system puts cells up to {worst:,.1f} cells away from"
        warn(path, f"{doubt} its own {found['lon'].name} and {found['lat'].name}; {_GIVE_CRS}")
    return True


def _doubt_mapping(mapping: dict[str, Any], crs: Any, path: Path) -> None:
    """Warn if the file's descriptions of its system disagree, or leave out the Earth's shape."""
    descriptions = [{"semi_major_axis": mapping.get("earth_radius"), **mapping}]
    if proj := _proj_string(mapping):
        with suppress(InputError):
            descriptions.append(_parameters(system(proj)))
    used = _parameters(crs)
    for stated in descriptions:
        if name := next((key for key in used if _differ(key, stated.get(key), used[key])), None):
            doubt = f"its grid mapping gives {name} as both {stated[name]} and {used[name]}"
            warn(path, f"{doubt}, and the second counts; {_GIVE_CRS} to be sure")
            break
    if mapping.get("grid_mapping_name") == _OBLIQUE and {*_WKT, *_PROJ}.isdisjoint(mapping):
        warn(path, f"its oblique Mercator is taken to be turned by no skew angle; {_GIVE_CRS}")
    # Models use a sphere, which moves a map by kilometres. Surveys in UTM never do.
    is_stated = not mapping or not {*_WKT, *_PROJ, *_FIGURE}.isdisjoint(mapping)
    if crs.is_projected and not is_stated and mapping["grid_mapping_name"] != "transverse_mercator":
        doubt = "its grid mapping gives no shape of the Earth, which is taken to be WGS 84"
        warn(path, f"{doubt}; if its model uses a sphere, {_GIVE_CRS}")


def _parameters(crs: Any) -> dict[str, Any]:
    """A system in CF's terms. The false origin is left out, as its unit varies."""
    parameters = crs.to_cf()
    if parameters.get("grid_mapping_name") == "polar_stereographic":
        pole = np.copysign(90, parameters.get("standard_parallel", 1))
        parameters.setdefault("latitude_of_projection_origin", pole)
    return {name: value for name, value in parameters.items() if name not in _FALSE_ORIGIN}


def _differ(name: str, stated: Any, used: Any) -> bool:
    """Whether both are numbers, and unequal by more than rounding."""
    stated, used = np.atleast_1d(stated, used)
    if not {stated.dtype.kind, used.dtype.kind} <= set("iuf") or max(stated.size, used.size) > 2:
        return False
    stated = wrapped(stated, used) if "longitude" in name else stated
    return not np.allclose(np.sort(stated), np.sort(used), rtol=1e-5, atol=1e-4)
