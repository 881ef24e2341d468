"""The passes that a recorded track makes through the cells of a map."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._limits import check_array_size
from ._grid import Floats, Grid

# A diagonal leg through a corner touches the cells beside it by no more than rounding.
_LEAST_SHARE_OF_A_CELL = 1e-3


class Passes(NamedTuple):
    """For each stay in a cell, in order: the cell, the time halfway, and the length in cells."""

    cells: NDArray[np.int64]
    seconds: Floats
    lengths: Floats


def passes_of(
    grid: Grid, lon: Floats, lat: Floats, seconds: Floats, joined: NDArray[np.bool_]
) -> Passes:
    """A track goes straight from each fix to the next, where `joined` says so for that leg."""
    fixes = np.column_stack(grid.rows_columns(lon, lat))
    is_placed = np.isfinite(fixes.sum(axis=1))
    fixes[~is_placed] = -1
    joined = joined & is_placed[:-1] & is_placed[1:]
    # A place along the track is a number: 2.5 lies halfway from fix 2 to fix 3.
    numbers = np.arange(len(fixes))
    crossings = [_crossings(fixes[:, axis], grid.shape[axis], joined) for axis in (0, 1)]
    cuts = np.unique(np.concatenate([numbers, *crossings]))
    is_flown = joined[cuts[:-1].astype(int)]
    begins, ends = cuts[:-1][is_flown], cuts[1:][is_flown]
    # A fix with no leg on either side still shows where the searcher was.
    alone = numbers[~np.append(joined, False) & ~np.append(False, joined)]
    begins, ends = (np.sort(np.append(each, alone)) for each in (begins, ends))

    def at(along: Floats) -> Floats:
        return np.column_stack([np.interp(along, numbers, axis) for axis in fixes.T])

    lengths = np.hypot(*(at(ends) - at(begins)).T)
    is_kept = (lengths >= _LEAST_SHARE_OF_A_CELL) | (begins % 1 == 0) | (ends % 1 == 0)
    begins, ends, lengths = begins[is_kept], ends[is_kept], lengths[is_kept]
    rows, columns = np.floor(at((begins + ends) / 2)).T
    inside = (rows >= 0) & (rows < grid.shape[0]) & (columns >= 0) & (columns < grid.shape[1])
    cells = np.where(inside, rows * grid.shape[1] + columns, -1).astype(np.int64)
    stretches = np.append(0, np.cumsum(~joined))[begins.astype(int)]
    is_new = np.append(True, (np.diff(cells) != 0) | (np.diff(stretches) != 0))
    entered, left = begins[is_new], ends[np.roll(is_new, -1)]
    middles = (np.interp(entered, numbers, seconds) + np.interp(left, numbers, seconds)) / 2
    lengths, on_map = np.add.reduceat(lengths, np.flatnonzero(is_new)), inside[is_new]
    return Passes(cells[is_new][on_map], middles[on_map], lengths[on_map])


def _crossings(places: Floats, lines: int, joined: NDArray[np.bool_]) -> Floats:
    """Where along the track one coordinate passes each of the grid's lines, from 0 to `lines`."""
    tails, heads = places[:-1], places[1:]
    first = np.floor(np.minimum(tails, heads)).clip(-1, lines) + 1
    last = np.ceil(np.maximum(tails, heads)).clip(0, lines + 1) - 1
    counts = ((last - first + 1).clip(0) * joined).astype(np.int64)
    check_array_size(int(counts.sum()))
    legs = np.arange(len(counts)).repeat(counts)
    crossed = first[legs] + np.arange(len(legs)) - (counts.cumsum() - counts)[legs]
    return legs + (crossed - tails[legs]) / (heads - tails)[legs]
