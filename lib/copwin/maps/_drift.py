"""Drifting particles in a NetCDF file of CF trajectories, as OpenDrift and Parcels write them.

A particle has no position before its release and after its end. One that ended by stranding is
still there to be found. Any other cannot be found where the file has no position for it.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._limits import check_array_size
from .._notes import count, note_read, warn
from ._extra import library
from ._grid import Floats, Grid, wrapped
from ._netcdf import Axis, axis_of, numbers, opened

_STILL_THERE = ("strand", "beach", "ashore", "seafloor", "seeded_on_land")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Drift:
    """Arrays [particle, observation] that are NaN where the file has nothing.

    Attributes:
        seconds: The time since 1970, in UTC.
        stranded: For each particle, whether it stays at its last position.
    """

    path: Path
    seconds: Floats
    lon: Floats
    lat: Floats
    stranded: NDArray[np.bool_]

    def times(self, first: datetime | None, step: float | None, steps: int) -> list[datetime]:
        """The time of each search. By default they are the file's own times."""
        known = np.unique(self.seconds[np.isfinite(self.seconds)])
        begin, end = _moment(known[0]), _moment(known[-1])
        first = begin if first is None else first.replace(tzinfo=first.tzinfo or UTC)
        if not begin <= first <= end:
            raise InputError(
                f"from: {_text(first)} is outside its tracks, {_text(begin)} to {_text(end)}"
            )
        if step is None:
            gaps = np.diff(known)
            if steps > 1 and (not gaps.size or np.ptp(gaps[:-1] if gaps.size > 1 else gaps) > 1):
                raise InputError("its times are not evenly spaced; give a `step` in seconds")
            step = float(gaps[0]) if gaps.size else 1.0
        if (most := int((end - first).total_seconds() / step + 1e-9) + 1) < steps:
            raise InputError(
                f"its tracks end at {_text(end)}, which is {count(most, 'step')} of {step:g} s "
                f"from {_text(first)}; shorten the horizon of {steps:,} or the `step`"
            )
        first = first.astimezone(UTC)
        return [min(first + timedelta(seconds=step * t), end) for t in range(steps)]

    def cells(self, grid: Grid, times: list[datetime]) -> NDArray[np.int32]:
        """The cell [particle, step] of each at these times, or -1 where it cannot be found."""
        wanted = np.array([(time - _EPOCH).total_seconds() for time in times])
        lon, lat = np.full((2, len(self.lon), len(times)), np.nan)
        for particle in range(len(self.lon)):
            lon[particle], lat[particle] = self._positions(particle, wanted)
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
            f"searched from {_text(times[0])} to {_text(times[-1])}",
            f"{present[:, 0].sum():,} are there at first and {present[:, -1].sum():,} at last",
            f"{self.stranded.sum():,} strand, and stay to be found" if self.stranded.any() else "",
        )
        return cells

    def _positions(self, particle: int, wanted: Floats) -> tuple[Floats, Floats]:
        """Linear between two observations, and NaN next to one that is missing."""
        order = np.argsort(self.seconds[particle])
        seconds, lon, lat = (row[particle][order] for row in (self.seconds, self.lon, self.lat))
        seen = np.flatnonzero(np.isfinite(seconds + lon + lat))
        if not seen.size:
            return wanted * np.nan, wanted * np.nan
        lon[seen] = np.unwrap(lon[seen], period=360)
        span = slice(seen[0], seen[-1] + 1)
        after = None if self.stranded[particle] else np.nan
        lon, lat = (np.interp(wanted, seconds[span], x[span], np.nan, after) for x in (lon, lat))
        return wrapped(lon), lat


def holds_tracks(path: Path) -> bool:
    """Whether a NetCDF file holds trajectories, and not a grid."""
    with opened(path) as dataset:
        is_stated = str(dataset.attrs.get("featureType")).lower() == "trajectory"
        return is_stated or not {"trajectory", "traj"}.isdisjoint(dataset.dims)


def read_drift(path: Path) -> Drift:
    """The trajectories in a file, as full arrays or as contiguous ragged ones."""
    with opened(path) as dataset:
        lon, lat = _coordinate(dataset, "lon"), _coordinate(dataset, "lat")
        time = _time(dataset, lon)
        seconds = _by_particle(dataset, _seconds(time), lon, time)
        x, y = (_by_particle(dataset, axis, lon, time) for axis in (lon, lat))
        seen = np.isfinite(seconds + x + y)
        if not seen.any():
            raise InputError("its tracks have no positions")
        if np.abs(y[seen]).max() > 90 or np.abs(x[seen]).max() > 720:
            raise InputError(f"{lon.name!r} and {lat.name!r} are no longitudes and latitudes")
        last = np.where(seen, seconds, -np.inf).argmax(axis=1)
        particles = np.arange(len(x))
        status = dataset.variables.get("status")
        stranded: Any = np.zeros(len(x), dtype=bool)
        if status is not None and (codes := _flags(status)) is not None:
            status = _by_particle(dataset, dataset["status"], lon, time)
            stranded = np.isin(status, codes).any(axis=1) & seen.any(axis=1)
        elif early := int((seconds[particles, last] < np.nanmax(seconds)).sum()):
            doubt = f"{early:,} of its tracks end early, and no `status` with `flag_meanings` says"
            warn(path, f"{doubt} that they stranded; they cannot be found after that")
    return Drift(path, seconds, x, y, stranded)


def _coordinate(dataset: Any, axis: Axis) -> Any:
    found = [dataset[name] for name in dataset.variables if axis_of(dataset[name]) == axis]
    found = [variable for variable in found if variable.dims != (variable.name,)]
    if not found:
        raise InputError(f"it holds no tracks: no variable {axis} lies along trajectory and time")
    # Some files also hold where each particle began.
    return max(found, key=lambda variable: variable.size)


def _time(dataset: Any, lon: Any) -> Any:
    variables = [dataset[name] for name in dataset.variables]
    for variable in sorted(variables, key=lambda variable: variable.name != "time"):
        is_dated = " since " in str(variable.attrs.get("units"))
        if is_dated and variable.dims and set(variable.dims) <= set(lon.dims):
            return variable
    raise InputError("its tracks have no time, with units such as 'seconds since 1970-01-01'")


def _seconds(time: Any) -> Any:
    check_array_size(time.size)
    xarray = library("xarray")
    dates = xarray.decode_cf(xarray.Dataset({"dates": time.variable.to_base_variable()}))["dates"]
    if dates.dtype.kind != "M":
        raise InputError(f"its calendar, {time.attrs.get('calendar')}, has no real dates")
    return ((dates - np.datetime64("1970-01-01", "ns")) / np.timedelta64(1, "s")).round(3)


def _by_particle(dataset: Any, variable: Any, lon: Any, time: Any) -> Floats:
    """A variable as an array [particle, observation]."""
    check_array_size(lon.size)
    spread = variable.variable.set_dims(dict(lon.sizes))
    if lon.ndim == 2:
        along = [name for name in time.dims if not str(name).startswith("traj")][-1]
        return numbers(spread.transpose(..., along))
    if lon.ndim != 1 or any("instance_dimension" in v.attrs for v in dataset.variables.values()):
        raise InputError("save its positions as arrays along trajectory and time")
    counts = [v for v in dataset.variables.values() if "sample_dimension" in v.attrs]
    lengths = counts[0].values.astype(int) if counts else np.array([lon.size])
    check_array_size(len(lengths) * int(lengths.max()))
    rows = np.full((len(lengths), lengths.max()), np.nan)
    rows[np.arange(lengths.max()) < lengths[:, None]] = numbers(spread)
    return rows


def _flags(status: Any) -> list[int] | None:
    """The codes of a particle that stays where it ended. They differ from file to file."""
    if "flag_meanings" not in status.attrs:
        return None
    meanings = str(status.attrs["flag_meanings"]).lower().split()
    codes = np.atleast_1d(status.attrs.get("flag_values", range(len(meanings)))).tolist()
    pairs = zip(codes, meanings, strict=True)
    return [int(code) for code, name in pairs if any(word in name for word in _STILL_THERE)]


def _moment(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=float(seconds))


def _text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat().replace("+00:00", "Z")
