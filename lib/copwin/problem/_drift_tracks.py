"""A drift model's particles as the target's tracks."""

from collections.abc import Mapping
from typing import Annotated, Any

import networkx as nx
from pydantic import Field

from .._errors import InputError
from .._files import Number, TableFile, read_table, validated
from .._messages import within
from ..maps import Drift, Time, TrackOptions, grid_of, read_drift, seconds_at, track_format
from ._data_files import TRACK_COLUMNS
from ._ground import named_table
from ._tracks import Tracks, check_track_steps


class DriftOptions(TrackOptions):
    """Besides, when the first search is, and the seconds between two."""

    first: Time | None = Field(None, alias="from")
    step: Annotated[Number, Field(gt=0, allow_inf_nan=False)] | None = None

    @property
    def first_seconds(self) -> float | None:
        return None if self.first is None else seconds_at(self.first, self.zone)


DRIFT_OPTIONS = {field.alias or name for name, field in DriftOptions.model_fields.items()}


def sampled_if_drift(motion: Mapping[str, Any], graph: nx.Graph, horizon: int) -> Any:
    """The motion's `tracks`. Those by longitude and latitude become the cells that they are in."""
    options = _options(motion)
    if (file := _drift_file(motion)) is None:
        for name in DRIFT_OPTIONS & {key for key in motion if motion[key] is not None}:
            raise InputError(
                f"`{name}` applies only to tracks by longitude and latitude; remove it"
            )
        return motion["tracks"]
    with within("tracks"), within(file.file):
        if (grid := grid_of(graph)) is None or not grid.on_earth:
            raise InputError("drift needs a map; write graph: {area: FILE, cell: METRES}")
        drift = read_drift(file, options)
        check_track_steps(len(drift.lon), horizon)
        searches = drift.times(options.first_seconds, options.step, horizon)
        return Tracks(drift.cells(grid, searches), drift.weights, searches)


def drift_of(motion: Any) -> tuple[Drift, DriftOptions] | None:
    """The particles at all of their times, if the motion is a file of those."""
    if not isinstance(motion, Mapping) or (file := _drift_file(motion)) is None:
        return None
    return read_drift(file, options := _options(motion)), options


def _options(motion: Mapping[str, Any]) -> DriftOptions:
    return validated(DriftOptions, {key: motion[key] for key in motion if key != "tracks"})


def _drift_file(motion: Mapping[str, Any]) -> TableFile | None:
    """The file of the tracks, unless they are by step and vertex."""
    if (file := named_table(motion.get("tracks"))) is None:
        return None
    with within("tracks"), within(file.file):
        if isinstance(file.columns, dict) and not {"time", "lon", "lat"}.isdisjoint(file.columns):
            return file
        if (form := track_format(file.file)) != "table":
            return file if form else None
        is_by_vertex = file.columns or any(TRACK_COLUMNS.headers(read_table(file, TRACK_COLUMNS)))
        return None if is_by_vertex else file
