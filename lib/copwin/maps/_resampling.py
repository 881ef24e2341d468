"""From a raster's cells to a lattice's, each shared out by the area that they have in common."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from .._errors import InputError
from .._notes import warn
from ._extra import library
from ._grid import Floats, Grid, transformer, wrapped

_ANY_PLANE = "EPSG:3857"
_NEGLIGIBLE = 1e-4


def mass_on(target: Grid, source: Grid, mass: Floats, path: Path) -> Floats:
    """The mass in each cell of `target`. What lies off it is left out, with a warning."""
    mass = np.nan_to_num(mass)
    pooled = _sums(target, _placed(source, target, path), mass)
    if not pooled.any() and mass.any():
        raise InputError(f"none of its mass is on the map: it has {source}, and the map {target}")
    if (lost := mass.sum() - pooled.sum()) > _NEGLIGIBLE * mass.sum():
        share = f"{lost / mass.sum():.2%} of its mass is off the map"
        warn(path, f"{share}; values are those given that the target is on it")
    return pooled


def mean_on(target: Grid, source: Grid, values: Floats, path: Path) -> Floats:
    """The mean over each cell of `target` of the values that are not NaN, or NaN if none is."""
    source = _placed(source, target, path)
    areas = _sums(target, source, np.isfinite(values).astype(np.float64))
    if not areas.any():
        raise InputError(f"it has no data on the map: it has {source}, and the map {target}")
    covered = areas > 1e-9 * areas.max()
    sums = _sums(target, source, np.nan_to_num(values))
    return np.divide(sums, areas, out=np.full(target.shape, np.nan), where=covered)


def _placed(source: Grid, target: Grid, path: Path) -> Grid:
    if source.on_earth and not target.on_earth:
        raise InputError("it has a coordinate system but the map has none; give the map's `crs`")
    if target.on_earth and not source.on_earth:
        doubt = "it names no coordinate system, and is taken to be in the map's"
        warn(path, f"{doubt}; give its `crs` beside `file:`")
        return replace(source, crs=target.crs)
    return source


def _sums(target: Grid, source: Grid, values: Floats) -> Floats:
    if source == target:
        return values
    if source.on_earth and source.system.is_geographic and not source.transform[1]:
        source, values = _columns_over(target, source, values)
    rasterio, warp = library("rasterio"), library("rasterio.warp")
    sums = np.zeros(target.shape)
    warp.reproject(
        values,
        sums,
        src_transform=rasterio.Affine(*source.transform),
        src_crs=source.crs or _ANY_PLANE,
        dst_transform=rasterio.Affine(*target.transform),
        dst_crs=target.crs or _ANY_PLANE,
        resampling=warp.Resampling.sum,
    )
    return sums


def _columns_over(target: Grid, source: Grid, values: Floats) -> tuple[Grid, Floats]:
    """The columns at the target's longitudes, written as it writes them and with no seam."""
    to_source = transformer(target.crs, source.crs).transform
    middle = to_source(*target.xy(target.shape[0] / 2, target.shape[1] / 2))[0]
    reach = np.abs(wrapped(to_source(*target.xy(*target.border()))[0], middle) - middle).max()
    width, b, _, d, e, f = source.transform
    lon = wrapped(source.xy(0, np.arange(source.shape[1]) + 0.5)[0], middle)
    near = np.flatnonzero(np.abs(lon - middle) <= reach + width)
    if not near.size:
        return source, np.zeros_like(values)
    west = float(lon[near].min())
    places = np.round((lon[near] - west) / width).astype(int)
    window = np.zeros((source.shape[0], places.max() + 1))
    window[:, places] = values[:, near]
    transform = width, b, west - width / 2, d, e, f
    return Grid(source.crs, transform, (window.shape[0], window.shape[1])), window
