"""A drift model's particles as the target's tracks."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

import networkx as nx
from pydantic import BeforeValidator, Field

from .._errors import InputError
from .._files import Number, StrictModel, validated
from .._messages import within
from ..maps import grid_of, is_netcdf, read_drift
from ._ground import named_file
from ._tracks import Tracks, check_track_steps


def _time(value: Any) -> datetime:
    try:
        return datetime.fromisoformat(str(value))
    except ValueError:
        raise ValueError(f"write a time such as 2024-01-01T06:00Z, not {value!r}") from None


class SearchTimes(StrictModel):
    """When the first search is, and the seconds between two."""

    first: Annotated[datetime, BeforeValidator(_time)] | None = Field(None, alias="from")
    step: Annotated[Number, Field(gt=0, allow_inf_nan=False)] | None = None


def sampled_if_drift(motion: Mapping[str, Any], graph: nx.Graph, horizon: int) -> Any:
    """The motion's `tracks`. Those in a NetCDF file become the cells that they are searched in."""
    times = validated(SearchTimes, {key: motion[key] for key in motion if key != "tracks"})
    if path := named_file(motion["tracks"]):
        with within("tracks"), within(path):
            if is_netcdf(path):
                if (grid := grid_of(graph)) is None or not grid.on_earth:
                    raise InputError("drift needs a map; write graph: {area: FILE, cell: METRES}")
                drift = read_drift(path)
                check_track_steps(len(drift.lon), horizon)
                searches = drift.times(times.first, times.step, horizon)
                return Tracks(drift.cells(grid, searches), times=searches)
    if times.first or times.step:
        raise InputError("`from` and `step` apply only to tracks in a NetCDF file; remove them")
    return motion["tracks"]
