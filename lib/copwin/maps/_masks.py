"""The cells that a mask closes to the searchers."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._notes import count, note_read, warn
from ._formats import checked_format
from ._grid import Floats, Grid
from ._polygons import read_polygons
from ._reading import read_raster
from ._resampling import mean_on
from ._spec import MaskFile

_STRICT = "give `strict: true` beside `file:`"


def closed_by(
    path: Path, spec: MaskFile, grid: Grid | None, shape: tuple[int, int], diagonals: bool
) -> NDArray[np.bool_]:
    """Whether each cell is at least half covered, or with a strict mask, covered at all."""
    what, covered = _covered(path, spec, grid, shape)
    if spec.outside:
        covered = 1 - covered
    closed = covered > 1e-7 if spec.strict else covered >= 0.5 - 1e-9
    note_read(path, what, f"it closes {count(int(closed.sum()), 'cell')}")
    if not covered.any():
        warn(path, "it closes no cell, as it covers no part of the map")
    elif not closed.any():
        warn(path, f"it closes no cell, as none is half covered; {_STRICT} if a part should do")
    elif diagonals and not spec.strict and (gaps := _gaps_at_corners(closed)):
        where = count(gaps, "place")
        doubt = f"in {where} a searcher can pass between two closed cells that touch at a corner"
        warn(path, f"{doubt}; {_STRICT} to forbid that")
    return closed.ravel()


def _covered(
    path: Path, spec: MaskFile, grid: Grid | None, shape: tuple[int, int]
) -> tuple[str, Floats]:
    """What the file holds, and the share of each cell under its polygons or values other than 0."""
    if checked_format(path, spec) == "GeoJSON":
        polygons = read_polygons(path, spec.crs)
        return str(polygons), polygons.cover(grid)
    raster = read_raster(path, spec, "mask")
    covered = (np.nan_to_num(raster.values) != 0).astype(np.float64)
    if grid and raster.grid:
        covered = mean_on(grid, raster.grid, covered, path)[0]
    elif covered.shape != shape:
        raise InputError(
            f"it or the area has no place on the Earth, so it must have the area's "
            f"{shape[0]} x {shape[1]} cells, not {covered.shape[0]} x {covered.shape[1]}"
        )
    return str(raster), covered


def _gaps_at_corners(closed: NDArray[np.bool_]) -> int:
    """The squares of four cells in which one diagonal is closed and the other is open."""
    a, b, c, d = closed[:-1, :-1], closed[:-1, 1:], closed[1:, :-1], closed[1:, 1:]
    return int(((a == d) & (b == c) & (a != b)).sum())
