"""From a raster's pixels to a lattice's cells, by the area that they have in common."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from .._errors import InputError
from .._notes import warn
from ._grid import Floats, Grid
from ._overlaps import overlaps

_NEGLIGIBLE = 1e-4
_PIXELS_CHECKED = 20_000


def mass_on(target: Grid, source: Grid, mass: Floats, path: Path) -> Floats:
    """The mass in each cell of `target`. What lies off it is left out, with a warning."""
    source, mass = _placed(source, target, path), np.nan_to_num(mass)
    if source == target or not mass.any():
        return mass if source == target else np.zeros(target.shape)
    # A power of two scales exactly, and keeps the sums from overflowing.
    exponent = np.frexp(mass.max())[1] if mass.max() > 1e200 else 0
    mass = np.ldexp(mass, -exponent).ravel()
    pooled, left = np.zeros(target.shape), mass.copy()
    for met in overlaps(target, source, mass > 0):
        moved = mass[met.pixels] * met.of_pixel
        np.add.at(pooled.ravel(), met.cells, moved)
        np.subtract.at(left, met.pixels, moved)
    left /= mass.sum()
    _check_conserved(target, source, left)
    if not pooled.any():
        raise InputError(f"none of its mass is on the map: it has {source}, and the map {target}")
    if left.sum() > _NEGLIGIBLE:
        share = f"{left.sum():.2%} of its mass is off the map"
        warn(path, f"{share}; values are those given that the target is on it")
    return pooled


def _check_conserved(target: Grid, source: Grid, left: Floats) -> None:
    """Refuse if a pixel gave more than it has, or kept some although it lies wholly on the map.

    `left` is the share of all mass that each pixel gave to no cell. The pixels that kept some are
    drawn in proportion to it, and nine points of each are projected afresh.
    """
    error, kept = -left.clip(max=0).sum(), left.clip(min=0).cumsum()
    if kept[-1] > _NEGLIGIBLE:
        drawn = np.searchsorted(kept, np.linspace(0, kept[-1], _PIXELS_CHECKED + 2)[1:-1])
        down, across = np.indices((3, 3)).reshape(2, -1, 1) / 2
        row, column = np.divmod(drawn, source.shape[1])
        points = target.projected(*source.xy(row + down, column + across), source.crs)
        rows, columns = target.from_xy(*points)
        inside = (rows >= 0) & (rows <= target.shape[0])
        inside &= (columns >= 0) & (columns <= target.shape[1])
        error += kept[-1] * inside.all(axis=0).mean()
    if not error <= _NEGLIGIBLE:
        raise InputError(
            f"resampling it would change its mass on the map by {error:.2%}; "
            "reproject it to the map's coordinate system in a GIS"
        )


def mean_on(target: Grid, source: Grid, values: Floats, path: Path) -> tuple[Floats, Floats]:
    """The mean over each cell of `target`, with 0 for no data, and the share of it that has data.

    Where a cell overhangs both the area's own raster and this one, that part does not count.
    """
    source, is_known = _placed(source, target, path), np.isfinite(values)
    layers = np.nan_to_num(values), is_known, np.ones_like(is_known)
    sums, known, reached = _integrals(target, source, *layers)
    if not known.any():
        raise InputError(f"it has no data on the map: it has {source}, and the map {target}")
    whole = np.ones(target.shape)
    if base := target.laid_over:
        ones = np.ones(base.shape, bool)
        on_base = reached if base == source else _integrals(target, base, ones)[0]
        whole[on_base > 0] = on_base[on_base > 0]
    whole = np.maximum(whole, reached)
    # Coordinates saved as float32 leave slivers along the edge.
    whole = np.where(known > 0.999 * whole, known, whole)
    return sums / whole, known / whole


def _integrals(target: Grid, source: Grid, *layers: np.ndarray) -> Floats:
    """The integral of each layer over each cell, whose area is 1."""
    if source == target:
        return np.array(layers, dtype=np.float64)
    sums = np.zeros((len(layers), *target.shape))
    for met in overlaps(target, source):
        for total, layer in zip(sums, layers, strict=True):
            np.add.at(total.ravel(), met.cells, layer.ravel()[met.pixels] * met.of_cell)
    return sums


def _placed(source: Grid, target: Grid, path: Path) -> Grid:
    if source.on_earth and not target.on_earth:
        raise InputError("it has a coordinate system but the map has none; give the map's `crs`")
    if target.on_earth and not source.on_earth:
        doubt = "it names no coordinate system, and is taken to be in the map's"
        warn(path, f"{doubt}; give its `crs` beside `file:`")
        return replace(source, crs=target.crs)
    return source
