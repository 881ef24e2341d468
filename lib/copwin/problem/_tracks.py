"""Sampled trajectories of the target, which are followed as they are."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._limits import MAX_TRACK_STEPS
from .._messages import within
from ._data_files import TRACK_COLUMNS, read_tracks
from ._ground import Ground, named_table, whole_number
from ._values import floats, shape_text


class Tracks(NamedTuple):
    """Trajectories of the target, for `motion={"tracks": ...}`.

    Args:
        places: The index of a vertex by track and step, or -1 where the track cannot be found.
        weights: One for each track; equal by default. They are normalised.
        times: The `datetime` of each step, if they are known.

    Example:
        >>> from copwin import Problem, score
        >>> motion = {"tracks": Tracks([[1, 2], [0, -1]], weights=[3, 1])}
        >>> score(Problem("path:3", start=0, pod=1, motion=motion, horizon=2), [1, 1])
        0.75
    """

    places: Any
    weights: Any = None
    times: Any = None

    def first_places(self, size: int) -> NDArray[Any]:
        """The weight on each of `size` vertices at the first step."""
        return np.bincount(self.places[:, 0] + 1, self.weights, size + 1)[1:]


def checked_tracks(given: Any, ground: Ground, horizon: int) -> Tracks:
    """Tracks as long as the horizon, with weights that sum to 1, from a file, rows or arrays."""
    if file := named_table(given):
        with within(file.file):
            return checked_tracks(_from_rows(read_tracks(file), ground, horizon), ground, horizon)
    if hasattr(given, "itertuples"):
        if (columns := TRACK_COLUMNS.find(list(map(str, given.columns)))) is None:
            raise InputError("the table needs columns track, step and vertex, and perhaps weight")
        given = given.iloc[:, list(columns.values())].itertuples(index=False)
    if not isinstance(given, Tracks):
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError("give a file, or rows of track, step, vertex and perhaps weight")
        given = _from_rows(((f"row {n}", row) for n, row in enumerate(given, 1)), ground, horizon)
    places = np.asarray(given.places)
    if places.ndim != 2 or not places.size or places.dtype.kind not in "iu":
        raise InputError("the places must be whole numbers, by track and step")
    if places.min() < -1 or places.max() >= len(ground.vertices):
        raise InputError(f"a place must be a vertex's index, below {len(ground.vertices)}, or -1")
    padded = _unseen(len(places), horizon)
    padded[:, : places.shape[1]] = places[:, :horizon]
    weights = np.ones(len(places)) if given.weights is None else floats(given.weights)
    if weights.shape != (len(places),):
        raise InputError(
            f"{len(places)} tracks need a weight each, not {shape_text(weights.shape)}"
        )
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise InputError("weights must be finite and 0 or more, and some above 0")
    weights = weights / weights.max()
    times = None if given.times is None else tuple(given.times[:horizon])
    if times is not None and len(times) < horizon:
        raise InputError(f"{horizon} steps need a time each, not {len(times)}")
    return Tracks(padded, weights / weights.sum(), times)


def check_track_steps(tracks: int, horizon: int) -> None:
    """Refuse too many tracks for this horizon."""
    if tracks * horizon > MAX_TRACK_STEPS:
        raise InputError(
            f"{tracks:,} tracks of {horizon:,} steps are too many; the limit is "
            f"{MAX_TRACK_STEPS:,} steps in all. Sample fewer"
        )


def _unseen(tracks: int, horizon: int) -> NDArray[np.int32]:
    check_track_steps(tracks, horizon)
    return np.full((tracks, horizon), -1, np.int32)


def _from_rows(rows: Iterable[tuple[str, Any]], ground: Ground, horizon: int) -> Tracks:
    numbers: dict[Any, int] = {}
    weights: dict[int, float] = {}
    places: dict[tuple[int, int], int] = {}
    for where, row in rows:
        with within(where):
            if (
                isinstance(row, str)
                or not isinstance(row, Iterable)
                or len(row := [*row]) not in (3, 4)
            ):
                raise InputError(f"write {row!r} as [track, step, vertex], perhaps with a weight")
            name, step, vertex, *weight = row
            if name is None or str(name) in ("", "nan", "<NA>"):
                raise InputError("the track has no name; give it on every row")
            track = numbers.setdefault(name, len(numbers))
            with within("step"):
                step = whole_number(step, least=1) - 1
            if (track, step) in places:
                raise InputError(f"track {name!r} has step {step + 1} twice; keep one")
            places[track, step] = ground.indices[vertex]
            if weight and weights.setdefault(track, own := float(floats(weight[0]))) != own:
                raise InputError(f"track {name!r} has the weights {weights[track]:g} and {own:g}")
    if not places:
        raise InputError("there are no tracks")
    if unweighted := [name for name in numbers if weights and numbers[name] not in weights]:
        raise InputError(f"track {unweighted[0]!r} has no weight, though others have")
    table = _unseen(len(numbers), horizon)
    for (track, step), vertex in places.items():
        if step < horizon:
            table[track, step] = vertex
    return Tracks(table, [weights.get(track, 1.0) for track in range(len(numbers))])
