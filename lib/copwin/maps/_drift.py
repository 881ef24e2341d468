"""A drift model's particles, and the cells that they are in when the searches are made.

A particle has no position before its release and after its end. One that ended by stranding is
still there to be found. Any other cannot be found where the file has no position for it.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._notes import count, note_read, warn
from ._grid import Floats, Grid, wrapped
from ._times import seconds_at, time_at, time_text

# The last time that Python can write, with a day to spare.
_END_OF_TIME = seconds_at(datetime(9999, 12, 30))


@dataclass(frozen=True)
class Drift:
    """Arrays [particle, observation] that are NaN where the file has nothing.

    Attributes:
        form: How the file holds them, for the user to check.
        seconds: The time since 1970, in UTC.
        stranded: For each particle, whether it stays at its last position.
        is_over: Whether no particle drifts on after the file's last time.
        weights: One for each particle, if the file has them.
    """

    path: Path
    form: str
    seconds: Floats
    lon: Floats
    lat: Floats
    stranded: NDArray[np.bool_]
    is_over: bool
    weights: Floats | None

    @property
    def span(self) -> tuple[float, float]:
        """The first and the last time at which it is known where the particles are."""
        end = _END_OF_TIME if self.is_over else np.nanmax(self.seconds)
        return float(np.nanmin(self.seconds)), float(end)

    def schedule(self, first: float | None, step: float | None) -> tuple[float, float | None]:
        """The time of the first search and the seconds between two; by default the file's own."""
        begin, end = self.span
        if first is not None and not begin <= first <= end:
            span = f"{time_text(begin)} to {time_text(np.nanmax(self.seconds))}"
            raise InputError(f"from: {time_text(first)} is outside its tracks, {span}")
        if step is None:
            gaps = np.diff(np.unique(self.seconds[np.isfinite(self.seconds)]))
            is_even = gaps.size and np.ptp(gaps[:-1] if gaps.size > 1 else gaps) <= 1
            step = float(gaps[0]) if is_even else None
        return begin if first is None else first, step

    def times(self, first: float | None, step: float | None, steps: int) -> list[datetime]:
        """The time of each search."""
        (first, step), end = self.schedule(first, step), self.span[1]
        if step is None and steps > 1:
            raise InputError("its times are not evenly spaced; give a `step` in seconds")
        step = step or 1.0
        if (most := (end - first) / step + 1e-9 + 1) < steps:
            raise InputError(
                f"its tracks end at {time_text(end)}, which is {count(int(most), 'step')} of "
                f"{step:g} s from {time_text(first)}; "
                f"shorten the horizon of {steps:,} or the `step`"
            )
        return [time_at(min(first + step * t, end)) for t in range(steps)]

    def positions(self, seconds: Floats) -> tuple[Floats, Floats]:
        """The longitude and the latitude [particle, time], or NaN where it cannot be found."""
        lon, lat = np.full((2, len(self.lon), len(seconds)), np.nan)
        for particle in range(len(self.lon)):
            lon[particle], lat[particle] = self._positions(particle, seconds)
        return lon, lat

    def cells(self, grid: Grid, times: list[datetime]) -> NDArray[np.int32]:
        """The cell [particle, step] of each at these times, or -1 where it cannot be found."""
        seconds = np.array(list(map(seconds_at, times)))
        lon, lat = self.positions(seconds)
        cells = grid.cells_at(lon, lat)
        present = np.isfinite(lon + lat)
        if (cells < 0).all():
            raise InputError(f"no particle is on the map at any search; the map has {grid}")
        if (off := present & (cells < 0)).any():
            doubt = f"{off.any(axis=1).sum():,} of its {len(cells):,} particles are off the map"
            warn(self.path, f"{doubt} at some search, and cannot be found then")
        note_read(
            self.path,
            f"the tracks of {count(len(cells), 'particle')}",
            self.form,
            f"searched from {time_text(seconds[0])} to {time_text(seconds[-1])}",
            f"{present[:, 0].sum():,} are there at first and {present[:, -1].sum():,} at last",
            f"{self.stranded.sum():,} strand, and stay to be found" if self.stranded.any() else "",
        )
        return cells

    def _positions(self, particle: int, wanted: Floats) -> tuple[Floats, Floats]:
        """Linear between two observations, and NaN next to one that is missing."""
        order = np.argsort(self.seconds[particle])
        seconds, lon, lat = (row[particle][order] for row in (self.seconds, self.lon, self.lat))
        seen = np.flatnonzero(np.isfinite(seconds + lon + lat))
        lon[seen] = np.unwrap(lon[seen], period=360)
        span = slice(seen[0], seen[-1] + 1)
        after = None if self.stranded[particle] else np.nan
        lon, lat = (np.interp(wanted, seconds[span], x[span], np.nan, after) for x in (lon, lat))
        return wrapped(lon), lat
