"""Searches already flown, from the tracks in GPX files.

A recorded track has gaps and keeps no step, so it is no plan. Each of its passes through a cell is
one search made in vain, and Bayes' rule turns those into a new prior:

    prior'[r] is proportional to prior[r] times the product over passes of (1 - chance[r]).

Without a clock, the passes come before the first step, and r is a vertex. With a clock, r is a
sampled track, and the chance depends on where it is at the step nearest to the time of the pass.
A track never changes, so the order of the searches does not matter.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._errors import InputError
from .._files import read_gpx, validated
from .._messages import within
from .._notes import count, note_read, notes_dropped, warn
from ..maps import Grid, grid_of, passes_of, pod_of_sweep, seconds_at, time_text
from ._core import Floats, entries_in
from ._drift_tracks import drift_of
from ._ground import Ground, named_file
from ._keys import FlownFile, flown_entries
from ._modes import Mode
from ._tracks import Tracks, check_track_steps

# A leg that takes this many times as long as the median one looks like a loss of the signal.
_LONG_LEG = 10
_SHORT_PASS = 0.1  # Of a cell.


class Sensors(NamedTuple):
    """For each searcher, the chance of detection by its vertex and the target's.

    `seen` is the factor of the target's mode, for a flight that has a `pod` of its own.
    """

    looks: Sequence[Any]
    seen: float = 1.0


class Clock(NamedTuple):
    """The target's tracks within the horizon, the `motion` that gave them, and the `visibility`."""

    tracks: Tracks
    motion: Any
    visibility: Floats | None


class _Flight(NamedTuple):
    """The passes of one GPX track. Row c of `looks` has the chances of a search from the cell c."""

    cells: NDArray[np.int64]
    seconds: Floats
    looks: sparse.csr_array


def prior_after(given: Any, ground: Ground, sensors: Sensors, prior: Floats) -> Floats:
    """The prior by vertex, given that the searches in `given` failed."""
    return _posterior(prior, _missed_vertices(given, ground, sensors))


def tracks_after(given: Any, ground: Ground, sensors: Sensors, clock: Clock) -> Tracks:
    """The target's tracks, weighted by the chance that the searches in `given` missed each."""
    missed = _missed_by_track(given, ground, sensors, clock)
    return clock.tracks._replace(weights=_posterior(clock.tracks.weights, missed))


def modes_after(
    given: Any, ground: Ground, sensors: Sequence[Sensors], modes: Sequence[Mode], visibility: Any
) -> list[Mode]:
    """The modes, given that the searches in `given` failed. Their weights change too.

    Each has its `sensors`, and its own prior and motion in place of those that it inherits.
    """
    masses, misses = [], []
    for mode, own in zip(modes, sensors, strict=True):
        if isinstance(mode.motion, Tracks):
            masses.append(mode.weight * mode.motion.weights)
            clock = Clock(mode.motion, mode.motion_as_given, visibility)
            misses.append(_missed_by_track(given, ground, own, clock))
        else:
            masses.append(mode.weight * np.asarray(mode.prior))
            misses.append(_missed_vertices(given, ground, own))
    joint = _posterior(np.concatenate(masses), np.concatenate(misses))
    after = []
    for mode, mass in zip(modes, np.split(joint, np.cumsum([*map(len, masses)])), strict=False):
        if not (weight := float(mass.sum())):
            after.append(mode._replace(weight=0.0))
        elif isinstance(mode.motion, Tracks):
            tracks = mode.motion._replace(weights=mass / weight)
            after.append(mode._replace(weight=weight, motion=tracks))
        else:
            after.append(mode._replace(weight=weight, prior=mass / weight))
    return after


def _missed_by_track(given: Any, ground: Ground, sensors: Sensors, clock: Clock) -> Floats:
    if clock.tracks.times is None:
        return np.append(_missed_vertices(given, ground, sensors), 1)[clock.tracks.places[:, 0]]
    grid = _grid(ground)
    return _missed_tracks(_flights(given, grid, sensors, is_timed=True), grid, clock)


def _missed_vertices(given: Any, ground: Ground, sensors: Sensors) -> Floats:
    missed = np.ones(len(ground.vertices))
    for flight in _flights(given, _grid(ground), sensors, is_timed=False):
        _miss(missed, flight.looks, flight.cells, 1.0)
    return missed


def _grid(ground: Ground) -> Grid:
    if (grid := grid_of(ground.graph)) is None or not grid.on_earth:
        raise InputError("a GPX track needs cells on the Earth; write graph: {area: FILE}")
    return grid


def _flights(given: Any, grid: Grid, sensors: Sensors, *, is_timed: bool) -> list[_Flight]:
    flights = []
    for spec in _files(given):
        with within(spec.file):
            flights += _flights_in(spec, grid, sensors, is_timed=is_timed)
    return flights


def _posterior(prior: Floats, missed: Floats) -> Floats:
    left = prior * missed
    if not left.any():
        raise InputError("these searches could not have missed the target; give them a lower `pod`")
    found = max(0.0, 1 - left.sum())
    note_read("flown", f"a chance of {found:.6f} was spent in vain", "the results are from now on")
    return left / left.sum()


def _files(given: Any) -> list[FlownFile]:
    files = []
    for entry in map(dict, flown_entries(given)):
        found = {"file": path} if (path := named_file(entry.get("file"))) else {}
        files.append(validated(FlownFile, entry | found))
    if not files:
        raise InputError("the list is empty; name a GPX file, or remove the key")
    if len({spec.file.resolve() for spec in files}) < len(files):
        raise InputError("a file is listed twice, so its searches would count twice; keep one")
    return files


def _flights_in(spec: FlownFile, grid: Grid, sensors: Sensors, *, is_timed: bool) -> list[_Flight]:
    gpx = read_gpx(spec.file)
    tracks = [track for track in gpx.tracks if track.get_points_no()]
    if not tracks:
        hint = "; a route is only a plan, whose searches go in `done`" * bool(gpx.routes)
        raise InputError(f"it has no track with points{hint}")
    flights = []
    for track in tracks:
        fixes = [
            (
                point.longitude,
                point.latitude,
                seconds_at(point.time) if point.time else np.nan,
                part,
            )
            for point, part, _ in track.walk()
        ]
        lon, lat, seconds, segments = _with_a_fix(np.transpose(fixes), grid, spec.file)
        if (is_timed or spec.max_gap) and (untimed := int(np.isnan(seconds).sum())):
            need = "the target drifts" if is_timed else "`max_gap` is given"
            raise InputError(f"{untimed:,} of its points have no time, but need one as {need}")
        joined = (np.diff(segments) == 0) & ~(np.abs(np.diff(seconds)) > (spec.max_gap or np.inf))
        if spec.max_gap is None:
            _doubt_long_legs(spec.file, grid.rows_columns(lon, lat), np.diff(seconds), joined)
        passes = passes_of(grid, lon, lat, seconds, joined)
        _doubt_wavering(spec.file, passes.cells, passes.lengths)
        looks = _looks(spec, track.name, sensors, grid)
        flights.append(_Flight(passes.cells, passes.seconds, looks))
    if not (cells := np.concatenate([flight.cells for flight in flights])).size:
        raise InputError(f"its track is nowhere on the map, which has {grid}")
    points = count(sum(track.get_points_no() for track in tracks), "point")
    through = f"{count(len(cells), 'pass', 'passes')} through {count(len(set(cells)), 'cell')}"
    note_read(spec.file, f"{count(len(tracks), 'track')} of {points}", through)
    return flights


def _with_a_fix(fixes: Floats, grid: Grid, path: Path) -> Floats:
    """Some loggers write 0, 0 while they have no fix, and a leg to there would cross the map."""
    is_lost = ~fixes[:2].any(axis=0) & (grid.cells_at(0, 0) < 0)
    if is_lost.all() or not is_lost.any():
        return fixes
    warn(path, f"it has {count(int(is_lost.sum()), 'point')} at 0, 0; those are left out")
    return fixes[:, ~is_lost]


def _doubt_wavering(path: Path, cells: NDArray[np.int64], lengths: Floats) -> None:
    """A GPS that stands on a border seems to pass to and fro."""
    if (returns := int(((cells[:-2] == cells[2:]) & (lengths[1:-1] < _SHORT_PASS)).sum())) > 2:
        doubt = f"{returns:,} times it crosses a cell's border and comes straight back"
        warn(path, f"{doubt}, and each counts as a search; if the GPS wavered, simplify the track")


def _doubt_long_legs(path: Path, places: Any, durations: Floats, joined: NDArray[np.bool_]) -> None:
    if not (usual := durations[joined & (durations > 0)]).size:
        return
    is_far = np.hypot(*np.diff(places)) > 2
    if (long := durations[joined & is_far & (durations > _LONG_LEG * np.median(usual))]).size:
        warn(
            path,
            f"it has {count(len(long), 'gap')} of up to {long.max():,.0f} s, counted as searched "
            "along a straight line; to leave such out, give `max_gap` in seconds beside `file:`",
        )


def _looks(spec: FlownFile, name: str | None, sensors: Sensors, grid: Grid) -> sparse.csr_array:
    looks = sensors.looks
    given = [key for key in ("searcher", "pod", "sweep_width") if getattr(spec, key) is not None]
    if len(given) > 1:
        raise InputError(f"give its `{given[0]}` or its `{given[1]}`, not both")
    pod = spec.pod if spec.sweep_width is None else pod_of_sweep(spec.sweep_width, grid)
    if pod is not None:
        return pod * sensors.seen * sparse.eye_array(looks[0].shape[0], format="csr")
    if spec.searcher is None and all(not (looks[0] != other).nnz for other in looks[1:]):
        return looks[0]
    named = re.fullmatch(r"Searcher ([1-9]\d*)", name or "")
    if (number := spec.searcher or (int(named[1]) if named else None)) is None:
        raise InputError(
            "the searchers' sensors differ; give its `searcher` or `pod` beside `file:`"
        )
    if number > len(looks):
        raise InputError(f"there is no searcher {number}, as the team has {len(looks)}")
    return looks[number - 1]


def _miss(missed: Floats, looks: sparse.csr_array, cells: NDArray[np.int64], factor: float) -> None:
    """Multiply `missed` by the chance that a search from each of `cells` misses each vertex."""
    entries = entries_in(looks, cells)[1]
    np.multiply.at(missed, looks.indices[entries], 1 - factor * looks.data[entries])


def _missed_tracks(flights: Sequence[_Flight], grid: Grid, clock: Clock) -> Floats:
    seconds = np.concatenate([flight.seconds for flight in flights])
    steps, places = _steps(seconds, grid, clock)
    if not (is_known := np.isin(steps, list(places))).all():
        first, last = map(time_text, np.sort(seconds[~is_known])[[0, -1]].round())
        doubt = f"from {first} to {last} fall outside the times of the target's tracks"
        if not is_known.any():
            raise InputError(f"all its passes, {doubt}; check the dates and the time zones")
        warn(
            "flown", f"{count(int((~is_known).sum()), 'pass', 'passes')} {doubt}, and do not count"
        )
    if (steps[is_known] > 0).any():
        warn(
            "flown",
            f"it lasts until {time_text(round(seconds.max()))}, but the plan begins at "
            f"{time_text(seconds_at(clock.tracks.times[0]))}; to plan from now, move `from` later",
        )
    missed = np.ones(len(clock.tracks.places))
    visibility = {} if clock.visibility is None else dict(enumerate(clock.visibility))
    ends = np.cumsum([len(flight.cells) for flight in flights])
    for step, there in places.items():
        factor = visibility.get(step, 1.0)
        by_vertex = np.ones(grid.shape[0] * grid.shape[1] + 1)  # The last entry is for -1.
        for flight, own in zip(flights, np.split(steps, ends[:-1]), strict=True):
            _miss(by_vertex, flight.looks, flight.cells[own == step], factor)
        missed *= by_vertex[there]
    return missed


def _steps(seconds: Floats, grid: Grid, clock: Clock) -> tuple[NDArray[np.int64], dict[int, Any]]:
    """The step nearest to each time, from 0, and the tracks' cells at each that is known.

    The steps run on before the first and after the last, as far as the drift model's file does.
    """
    times = np.array(list(map(seconds_at, clock.tracks.times)))
    steps = np.searchsorted((times[1:] + times[:-1]) / 2, seconds, side="right")
    places = {step: clock.tracks.places[:, step] for step in set(steps.tolist())}
    if not (is_outside := (seconds < times[0]) | (seconds > times[-1])).any():
        return steps, places
    with notes_dropped():
        drift, options = drift_of(clock.motion) or (None, None)
    if len(times) > 1:
        length = times[1] - times[0]
    elif not (length := drift and options and drift.schedule(times[0], options.step)[1]):
        raise InputError("the length of a step is unknown; give the motion a `step` in seconds")
    beyond = np.floor((seconds - times[steps]) / length + 0.5).astype(np.int64)
    steps = np.where(is_outside, steps + beyond, steps)
    places = {step: cells for step, cells in places.items() if step in steps}
    if drift:
        others = np.setdiff1d(steps, range(len(times)))
        moments, (begin, end) = times[0] + others * length, drift.span
        is_known = (begin <= moments) & (moments <= end)
        check_track_steps(len(drift.lon), int(is_known.sum()))
        cells = grid.cells_at(*drift.positions(moments[is_known]))
        places |= dict(zip(others[is_known].tolist(), cells.T, strict=True))
    return steps, places
