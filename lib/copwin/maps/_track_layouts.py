"""How a Dataset lays out its tracks: any of CF's ways (its chapter 9), or that of NOAA's GNOME."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._limits import check_array_size
from ._grid import Floats
from ._netcdf import Axis, axis_of, numbers
from ._times import is_dated

_PARTICLE_DIMENSIONS = ("traj", "particle", "drifter", "buoy")
_OBSERVATION_DIMENSIONS = ("obs", "time", "step")


class Layout(NamedTuple):
    """The variables of a file's tracks.

    Attributes:
        arranged: Turns a variable and its values into an array [particle, observation].
        names: What each particle is called, if its rows are matched by that.
    """

    lon: Any
    lat: Any
    time: Any
    arranged: Callable[[Any, Floats], Floats]
    names: Any = None


def layout_of(dataset: Any) -> Layout:
    lon, lat = _coordinate(dataset, "lon"), _coordinate(dataset, "lat")
    check_array_size(lon.size)
    by_time = dataset["particle_count"] if "particle_count" in dataset.variables else None
    if by_time is not None and lon.ndim == 1:
        return _by_time(dataset, lon, lat, by_time)
    time = _time(dataset, lon.dims)

    def spread(variable: Any, values: Floats) -> Any:
        if not set(variable.dims) <= set(lon.dims):
            raise InputError(f"{variable.name!r} does not lie along the tracks of {lon.name!r}")
        return type(lon.variable)(variable.dims, values).set_dims(dict(lon.sizes))

    if lon.ndim == 2:
        along = _observations(dataset, lon, time)
        return Layout(lon, lat, time, lambda *given: spread(*given).transpose(..., along).values)
    if lon.ndim != 1:
        raise InputError(
            f"its positions lie along {', '.join(map(str, lon.dims))}; save them along particle "
            "and time alone"
        )
    names, particles = _particles(dataset, lon)
    in_rows = _in_rows(particles)
    return Layout(lon, lat, time, lambda *given: in_rows(spread(*given).values), names)


def _coordinate(dataset: Any, axis: Axis) -> Any:
    found = [dataset[name] for name in dataset.variables if axis_of(dataset[name]) == axis]
    found = [variable for variable in found if variable.dims != (variable.name,)]
    if not found:
        raise InputError(f"it holds no tracks: no variable {axis} lies along trajectory and time")
    # Some files also hold where each particle began.
    return max(found, key=lambda variable: variable.size)


def _time(dataset: Any, dimensions: Any) -> Any:
    def evidence(variable: Any) -> tuple[bool, bool, bool]:
        names = variable.name, variable.attrs.get("standard_name")
        return is_dated(variable), names[0] == "time", names[1] == "time"

    variables = [dataset[name] for name in dataset.variables]
    along = [each for each in variables if each.dims and set(each.dims) <= set(dimensions)]
    if not any(any(evidence(variable)) for variable in along):
        raise InputError("its tracks have no time, with units such as 'seconds since 1970-01-01'")
    return max(along, key=lambda each: (evidence(each), each.size))


def _with(dataset: Any, attribute: str, value: str | None = None) -> list[Any]:
    found = [dataset[name] for name in dataset.variables if attribute in dataset[name].attrs]
    return [variable for variable in found if value in (None, variable.attrs[attribute])]


def _observations(dataset: Any, lon: Any, time: Any) -> Any:
    """Which of two dimensions runs along a track."""
    ids = [each.dims[0] for each in _with(dataset, "cf_role", "trajectory_id") if each.ndim == 1]
    clues = (
        [name for name in lon.dims if name not in ids],
        [name for name in lon.dims if not str(name).lower().startswith(_PARTICLE_DIMENSIONS)],
        time.dims,
        [name for name in lon.dims if str(name).lower().startswith(_OBSERVATION_DIMENSIONS)],
    )
    if clear := [clue[0] for clue in clues if len(clue) == 1]:
        return clear[0]
    # Times never repeat along a track, and mostly do from one particle to the next.
    repeats = [np.count_nonzero(np.diff(numbers(time), axis=axis) == 0) for axis in (0, 1)]
    return time.dims[0 if repeats[0] < repeats[1] else 1]


def _particles(dataset: Any, lon: Any) -> tuple[Any, NDArray[np.int64]]:
    """The particles' names, and the number of each observation's particle, in a ragged array."""
    for counts in _with(dataset, "sample_dimension"):
        return None, _repeated(counts, lon)
    for ids in (*_with(dataset, "instance_dimension"), *_with(dataset, "cf_role", "trajectory_id")):
        if ids.dims == lon.dims:
            is_given = ids.dtype.kind not in "iuf" or np.isfinite(numbers(ids))
            names, particles = np.unique(ids.values, return_inverse=True)
            return ids.attrs.get("names", names), np.where(is_given, particles, -1)
    return ["1"], np.zeros(lon.size, dtype=np.int64)


def _by_time(dataset: Any, lon: Any, lat: Any, counts: Any) -> Layout:
    """GNOME and LADiM write all the particles of one time, and then those of the next."""
    time, snapshots = _time(dataset, counts.dims), _repeated(counts, lon)
    ids = next((dataset[name] for name in ("id", "pid") if name in dataset.variables), None)
    if ids is None or ids.dims != lon.dims:
        raise InputError("it has no variable `id`, to follow a particle from one time to the next")
    names, particles = np.unique(ids.values, return_inverse=True)
    in_rows = _in_rows(np.where(snapshots < 0, -1, particles))

    def arranged(variable: Any, values: Floats) -> Floats:
        return in_rows(values[snapshots] if variable.dims == counts.dims else values)

    return Layout(lon, lat, time, arranged, names)


def _repeated(counts: Any, lon: Any) -> NDArray[np.int64]:
    """0 as often as the first count says, then 1, and so on. Rows that are left over get -1."""
    lengths = np.nan_to_num(numbers(counts)).astype(np.int64)
    if lengths.min(initial=0) < 0 or lengths.sum() > lon.size:
        raise InputError(
            f"{counts.name!r} counts {lengths.sum():,} positions, but there are {lon.size:,}; "
            "is the file cut short?"
        )
    if np.isfinite(numbers(lon)[lengths.sum() :]).any():
        raise InputError(f"{counts.name!r} counts only {lengths.sum():,} of its positions")
    numbered = np.arange(len(lengths)).repeat(lengths)
    return np.pad(numbered, (0, lon.size - len(numbered)), constant_values=-1)


def _in_rows(particles: NDArray[np.int64]) -> Callable[[Floats], Floats]:
    """What puts each observation into its particle's row, in the order of the file."""
    order = np.argsort(particles, kind="stable")[np.count_nonzero(particles < 0) :]
    lengths = np.bincount(particles[order], minlength=1)
    check_array_size(len(lengths) * int(lengths.max()))
    filled = np.arange(lengths.max()) < lengths[:, None]

    def in_rows(values: Floats) -> Floats:
        rows = np.full(filled.shape, np.nan)
        rows[filled] = values[order]
        return rows

    return in_rows
