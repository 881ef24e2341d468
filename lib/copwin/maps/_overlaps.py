"""The area that each pixel of a raster has in common with each cell of a lattice.

A pixel's corners are projected into the lattice's rows and columns, where it is a quadrilateral.
By Green's theorem, its area inside the unit square of a cell is the integral of

    clip(y, 0, 1) dx    along its four sides, with x also clipped to [0, 1].

The areas are exact for straight sides, and a large pixel is first cut into pieces whose sides stay
nearly straight. GDAL's resampling by `sum` is not used: it projects the corners only roughly, and
before version 3.12 it loses mass at the edges of its chunks and around a pole.
"""

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._grid import Floats, Grid, wrapped

Indices = NDArray[np.int64]

_PIECES_AT_ONCE = 250_000
# A side of this length bends by a few centimetres.
_STRAIGHT_METRES = 1000.0


class Overlaps(NamedTuple):
    """Pixels and cells that meet, by index, with their common area as a share of each."""

    pixels: Indices
    cells: Indices
    of_pixel: Floats
    of_cell: Floats


def overlaps(
    target: Grid, source: Grid, wanted: NDArray[np.bool_] | None = None
) -> Iterator[Overlaps]:
    """A batch at a time. Pixels of `source` that are not `wanted` may be left out."""
    is_upright = not any(grid.transform[1] or grid.transform[3] for grid in (source, target))
    if is_upright and (source.crs == target.crs or source.system.equals(target.system, True)):
        return aligned_overlaps(target, source)
    return projected_overlaps(target, source, wanted)


def aligned_overlaps(target: Grid, source: Grid) -> Iterator[Overlaps]:
    """Where both grids have the same axes, rows meet rows and columns meet columns."""
    x = source.xy(0, np.arange(source.shape[1] + 1))[0]
    y = source.xy(np.arange(source.shape[0] + 1), 0)[1]
    down = _intervals(target.from_xy(y * 0, y)[0], target.shape[0])
    turns = [turn * target.period for turn in range(-2, 3)] if target.period else [0]
    parts = [_intervals(target.from_xy(x + turn, x * 0)[1], target.shape[1]) for turn in turns]
    across = Overlaps(*map(np.concatenate, zip(*parts, strict=True)))
    for rows in _batches(len(down.pixels), len(across.pixels)):
        yield Overlaps(
            np.add.outer(down.pixels[rows] * source.shape[1], across.pixels).ravel(),
            np.add.outer(down.cells[rows] * target.shape[1], across.cells).ravel(),
            np.outer(down.of_pixel[rows], across.of_pixel).ravel(),
            np.outer(down.of_cell[rows], across.of_cell).ravel(),
        )


def _intervals(edges: Floats, cells: int) -> Overlaps:
    """The overlaps along one axis, of the pixels between these edges with cells of length 1."""
    edges = _snapped(edges)
    direction = np.sign(edges[-1] - edges[0])
    cuts = np.union1d(edges, np.arange(cells + 1))
    cuts = cuts[(cuts >= max(edges.min(), 0)) & (cuts <= min(edges.max(), cells))]
    lengths, middles = np.diff(cuts), (cuts[:-1] + cuts[1:]) / 2
    pixels = np.searchsorted(edges * direction, middles * direction) - 1
    shares = lengths / np.abs(np.diff(edges))[pixels]
    return Overlaps(pixels, cuts[:-1].astype(np.int64), shares, lengths)


def projected_overlaps(
    target: Grid, source: Grid, wanted: NDArray[np.bool_] | None
) -> Iterator[Overlaps]:
    """The general case, of any two systems and any rotation."""
    longest = max(_STRAIGHT_METRES, min(target.nominal_metres()) / 4)
    down, across = (ceil(side / longest) for side in source.nominal_metres())
    pieces = source.divided((source.shape[0] * down, source.shape[1] * across))
    all_rows, columns = _window(pieces, target)
    for batch in _batches(len(all_rows), len(columns)):
        rows = all_rows[batch]
        pixels = np.add.outer(rows // down * source.shape[1], columns // across)
        taken = np.ones(pixels.shape, bool) if wanted is None else wanted.ravel()[pixels]
        if not taken.any():
            continue
        for met in _quadrilaterals(target, *_corners(target, pieces, rows, columns, taken)):
            shares = met.of_pixel / (down * across)
            yield met._replace(pixels=pixels[taken][met.pixels], of_pixel=shares)


def _window(source: Grid, target: Grid) -> tuple[Indices, Indices]:
    """The rows and columns near the target. Far from it, its projection may fold or tear."""
    near: list[list[Indices]] = [[], []]
    for points in target.extent_in(source):
        for axis, (places, size) in enumerate(zip(points, source.shape, strict=True)):
            if (is_projected := np.isfinite(places)).all():
                low, high = places.min(), places.max()
            else:
                low, high = 0, size * is_projected.any()
            margin = 2 + (high - low) / 50
            ends = np.clip([low - margin, high + margin], 0, size).astype(np.int64)
            near[axis].append(np.arange(*ends))
    return np.unique(np.concatenate(near[0])), np.unique(np.concatenate(near[1]))


def _corners(
    target: Grid, source: Grid, rows: Indices, columns: Indices, taken: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """The x and y [corner, pixel] in the target's system. A shared corner is projected once."""
    lines = np.union1d(rows, rows + 1), np.union1d(columns, columns + 1)
    i, j = np.nonzero(taken)
    i = np.searchsorted(lines[0], rows)[i] + np.array([[0], [0], [1], [1]])
    j = np.searchsorted(lines[1], columns)[j] + np.array([[0], [1], [1], [0]])
    x, y = target.projected(*source.xy(lines[0][:, None], lines[1]), source.crs)
    return x[i, j], y[i, j]


def _quadrilaterals(target: Grid, x: Floats, y: Floats) -> Iterator[Overlaps]:
    """The overlaps of quadrilaterals, by their position in the arrays of corners."""
    whole = np.flatnonzero(np.isfinite(x + y).all(axis=0))
    # Indexing would put the corners last in memory, where NumPy reduces them slowly.
    x, y, turns = x.take(whole, axis=1), y.take(whole, axis=1), [0.0]
    if period := target.period:
        x = wrapped(x, x[0], period)
        # One that lies across the seam of a map of the whole globe meets both of its ends.
        is_global = np.ptp(target.xy(*target.border())[0]) > period / 2
        turns += [-period, period] * int(is_global)
    for turn in turns:
        rows, columns = map(_snapped, target.from_xy(x + turn, y))
        met = _on_cells(rows, columns, target.shape)
        yield met._replace(pixels=whole[met.pixels])


def _on_cells(y: Floats, x: Floats, shape: tuple[int, int]) -> Overlaps:
    dx, dy = np.roll(x, -1, axis=0) - x, np.roll(y, -1, axis=0) - y
    bends = dx * np.roll(dy, -1, axis=0) - dy * np.roll(dx, -1, axis=0)
    area = np.abs(bends.sum(axis=0)) / 4
    # A pixel at a pole may come out twisted or flat. It goes whole to the cell of its middle.
    is_point = (area == 0) | (np.abs(bends).sum(axis=0) > 4 * area * (1 + 1e-9))
    area[is_point] = 0
    first, extent = [], []
    is_single = np.ones(len(area), bool)
    for places, size in zip((y, x), shape, strict=True):
        middle = np.floor(places.mean(axis=0)).clip(0, size - 1)
        is_near = (places.max(axis=0) >= 0) & (places.min(axis=0) <= size)
        low = np.where(is_point, middle, np.floor(places.min(axis=0)))
        high = np.where(is_point, middle + is_near, np.ceil(places.max(axis=0)))
        is_single &= high - low == 1
        first.append(low.clip(0, size).astype(np.int64))
        extent.append(high.clip(0, size).astype(np.int64) - first[-1])
    # Each is paired with all the cells of its bounding box.
    counts = extent[0] * extent[1]
    pixels = np.repeat(np.arange(len(area)), counts)
    within = np.arange(len(pixels)) - np.repeat(counts.cumsum() - counts, counts)
    rows, columns = np.divmod(within, extent[1][pixels])
    rows, columns = rows + first[0][pixels], columns + first[1][pixels]
    common, shares = area[pixels], np.ones(len(pixels))
    cut = np.flatnonzero(~is_single[pixels])
    x, y = x.take(pixels[cut], axis=1), y.take(pixels[cut], axis=1)
    common[cut] = _area_in_square(x - columns[cut], y - rows[cut])
    shares[cut] = common[cut] / area[pixels[cut]]
    is_real = (common > 1e-12) | (shares > 1e-12)
    return Overlaps(*(a[is_real] for a in (pixels, rows * shape[1] + columns, shares, common)))


def _area_in_square(x: Floats, y: Floats) -> Floats:
    area = np.zeros(x.shape[1])
    for side in range(4):
        (x0, x1), (y0, y1) = x[[side - 1, side]], y[[side - 1, side]]
        left, right = x0.clip(0, 1), x1.clip(0, 1)
        slope = _ratio(y1 - y0, x1 - x0, 0)
        ends = y0 + (left - x0) * slope, y0 + (right - x0) * slope
        low, high = np.minimum(*ends), np.maximum(*ends)
        bottom, top = low.clip(0, 1), high.clip(0, 1)
        integral = (top - bottom) * (top + bottom) / 2 + (high - np.maximum(low, 1)).clip(0)
        area += (right - left) * _ratio(integral, high - low, bottom)
    return np.abs(area)


def _ratio(numerator: Floats, denominator: Floats, otherwise: Any) -> Floats:
    out = np.zeros_like(numerator) + otherwise
    return np.divide(numerator, denominator, out=out, where=denominator != 0)


def _snapped(places: Floats) -> Floats:
    """Rounding must not move a sliver of a pixel across the line that it ends on."""
    lines = np.round(places)
    return np.where(np.abs(places - lines) < 1e-7, lines, places)


def _batches(rows: int, columns: int) -> Iterator[slice]:
    step = max(1, _PIECES_AT_ONCE // max(columns, 1))
    return (slice(first, first + step) for first in range(0, rows, step))
