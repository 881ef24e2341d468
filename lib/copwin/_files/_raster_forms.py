"""What passes for a raster and is not one: labels around it, a list of points, a no-data code.

An array that cannot be meant as it stands is refused. One that can gets a warning.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._notes import warn

Floats = NDArray[np.float64]
Labels = Literal["none", "rows", "columns", "both"]

_AS_IT_IS = "or `labels: none` if every cell is a value"
_LARGEST_OF_A_TYPE = (255, 32767, 65535, 2**31 - 1, 2**32 - 1)
_NO_DATA_CODES = (99, 999, 9999, 99999, *_LARGEST_OF_A_TYPE)
_MOST_STRETCH = 3


def margins(labels: Labels | None) -> tuple[int, int]:
    """How many rows at the top, and how many columns on the left, are labels."""
    return int(labels in ("columns", "both")), int(labels in ("rows", "both"))


def without_labels(raster: Floats, labels: Labels | None) -> Floats:
    """The values alone. Labels that are coordinates put north at the top and west on the left."""
    top, left = margins(labels)
    if not (top or left):
        return raster
    if raster.ndim != 2 or min(raster.shape) < 2:
        raise InputError("only a raster of several rows and columns can have `labels`")
    values, beside, above = raster[top:, left:], raster[top:, 0], raster[0, left:]
    if left and _is_axis(beside) and beside[0] < beside[1] and not _counts(beside):
        values = values[::-1]
    if top and _is_axis(above) and above[0] > above[1]:
        values = values[:, ::-1]
    return values


def doubt_raster(raster: Floats, grid: tuple[int, int], path: Path) -> None:
    """Refuse or warn if `raster`, given for a grid of this shape, has another form's marks."""
    rows, columns = raster.shape
    stretch = rows * grid[1] / (columns * grid[0])
    is_stretched = not 1 / _MOST_STRETCH <= stretch <= _MOST_STRETCH
    points = "give their `columns` beside `file:`, such as [x, y, value], [lat, lon] or [row, col]"
    if raster.shape != grid and columns in (2, 3) and _lists_points(raster, is_stretched):
        raise InputError(f"it looks like a list of points, not a raster; {points}, {_AS_IT_IS}")
    if labels := _evident_labels(raster):
        top, left = margins(labels)
        edge = {"rows": "column", "columns": "row", "both": "row and column"}[labels]
        doubt = (
            f"its first {edge} may hold labels, such as an index or coordinates; "
            f"give `labels: {labels}` beside `file:`, {_AS_IT_IS}"
        )
        fits = (rows - top, columns - left) == grid
        if fits or (labels == "both" and np.isnan(raster[0, 0]) and raster.shape != grid):
            raise InputError(doubt)
        warn(path, doubt)
    elif is_stretched:
        doubt = f"a raster of {rows} x {columns} is stretched over a grid of {grid[0]} x {grid[1]}"
        warn(path, f"{doubt}; if it is a list of points, {points}, {_AS_IT_IS}")


def is_code(values: Floats, code: float) -> NDArray[np.bool_]:
    """A no-data code that was saved as float32, or with six digits, is not exactly itself."""
    return np.isclose(values, code, rtol=1e-5, atol=0)


def without_no_data(values: Floats, code: float | None, path: Path) -> Floats:
    """`values` with NaN for `code`. With no code, one that dwarfs all other values is queried."""
    if code is not None:
        return np.where(is_code(values, code), np.nan, values)
    finite = values[np.isfinite(values)]
    if not finite.size:
        return values
    low, high = finite.min(), finite.max()
    rest = finite.max(where=finite < high, initial=0)
    suspect = low if low < 0 else high
    doubt = f"{suspect:g} looks like a no-data value; give `nodata: {suspect:g}` beside `file:`"
    if (low <= -99 and finite.min(where=finite > low, initial=0) == 0) or (
        high >= 1e19 and 0 < rest < high / 1e12
    ):
        raise InputError(doubt + (", as no value may be negative" if low < 0 else ""))
    # The largest number of a type needs to stand out less, as beside percentages in bytes.
    gap = 2 if high in _LARGEST_OF_A_TYPE else 100
    if (high >= 1e19 and not rest) or (high in _NO_DATA_CODES and 0 < rest < high / gap):
        warn(path, f"{doubt}, or `nodata: nan` if it is a weight")
    return values


def raster_of_points(x: Floats, y: Floats, values: Floats) -> Floats | None:
    """The values north up, if the points are the cells of a regular grid, each listed once."""
    (xs, column), (ys, row) = (np.unique(axis, return_inverse=True) for axis in (x, -y))
    cells = row * len(xs) + column
    if len(xs) * len(ys) != len(x) or len(np.unique(cells)) < len(x):
        return None
    if not all(len(axis) == 1 or _is_axis(axis) for axis in (xs, ys)):
        return None
    return values[np.argsort(cells)].reshape(len(ys), len(xs))


def _lists_points(table: Floats, is_stretched: bool) -> bool:
    x, y = table[:, 0], table[:, 1]
    if not np.isfinite(table[:, :2]).all():
        return False
    if (raster := raster_of_points(x, y, x)) is not None:
        return min(raster.shape) > 1 and raster.size > 4
    # Coordinates of one area differ little for their size, and are no probabilities.
    return is_stretched and all(
        0 < np.ptp(axis) < np.abs(axis).min() / 5 and np.abs(axis).min() > 1 for axis in (x, y)
    )


def _evident_labels(raster: Floats) -> Labels | None:
    """Labels are evenly spaced, and unlike a gradient, the line next to them is not."""

    def has_labels(table: Floats, skip: int) -> bool:
        first, *second = table[skip:].T[:2]
        least = 2 if skip and np.isnan(table[0, 0]) else 3
        if len(first) < least or not second or not _is_axis(first):
            return False
        is_gradient = len(first) > 2 and _is_axis(second[0])
        return not is_gradient and (_counts(first) or np.abs(first).max() > 1 or least == 2)

    if has_labels(raster, 1) and has_labels(raster.T, 1):
        return "both"
    if has_labels(raster, 0):
        return "rows"
    return "columns" if has_labels(raster.T, 0) else None


def _is_axis(line: Floats) -> bool:
    """Whether the numbers rise or fall in equal steps, as far as rounding lets them."""
    steps = np.diff(line)
    if not steps.size or not np.isfinite(steps).all() or not steps[0]:
        return False
    return bool(np.allclose(steps, steps.mean(), rtol=0.05, atol=0))


def _counts(line: Sequence[float] | Floats) -> bool:
    return line[0] in (0, 1) and bool((np.diff(line) == 1).all())
