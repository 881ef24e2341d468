"""Files of tracks in any format, each opened as the xarray Dataset that NetCDF would give."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .._errors import InputError
from .._files import (
    LATITUDE_HEADINGS,
    LONGITUDE_HEADINGS,
    NO_DATA,
    TABLE_OPTIONS,
    Columns,
    TableFile,
    first_bytes,
    is_number,
    read_columns,
    reading_as,
    words,
)
from .._limits import check_array_size
from .._messages import within
from ..graphs import check_look_alikes
from ._extra import library
from ._formats import map_format
from ._netcdf import opened
from ._times import ZONE_SIGN, seconds_written

TrackFormat = Literal["NetCDF", "Zarr", "Parquet", "table"]

_IDS = "track", "trajectory", "traj", "particle", "drifter", "buoy"
_PLAIN_COLUMNS = Columns(
    {
        "track": (*_IDS, *(f"{name} id" for name in _IDS), "id", "pid", "name"),
        "time": ("time", "datetime", "date time", "timestamp", "time utc", "t", "date"),
        "lon": LONGITUDE_HEADINGS,
        "lat": LATITUDE_HEADINGS,
        "date": ["date"],
        "status": ["status"],
        "weight": ("weight", "weights", "probability", "prob"),
    },
    optional=("date", "status", "weight"),
)
# As in `Longitude (degrees east)`. Degrees west or south would need their sign turned.
_DEGREES = re.compile(r"(?i)(?:[\W_]+(?:deg|degrees?|dd|e|east|n|north|wgs ?84))*\W*$")
_COLUMNS = _PLAIN_COLUMNS._replace(rule=lambda cells: _PLAIN_COLUMNS.find(_without_degrees(cells)))
_CF_MARKS = {"track": "trajectory_id", "time": "time", "lon": "longitude", "lat": "latitude"}
_AHEAD = timezone(timedelta(hours=1))
_SECONDS_IN_UTC = {"standard_name": "time", "units": "seconds since 1970-01-01 UTC"}


def track_format(path: Path) -> TrackFormat | None:
    """The format of a file that may hold tracks by longitude and latitude."""
    if path.is_dir():
        return "Zarr" if (path / ".zgroup").exists() or (path / "zarr.json").exists() else None
    if form := map_format(path):
        return "NetCDF" if form == "NetCDF" else None
    if (beginning := first_bytes(path)).startswith(b"PAR1"):
        return "Parquet"
    lines = (set(words(line)) for line in beginning.decode("latin-1").splitlines())
    is_placed = any(line & {*LONGITUDE_HEADINGS} and line & {*LATITUDE_HEADINGS} for line in lines)
    return "table" if is_placed and not beginning.lstrip().startswith((b"{", b"<")) else None


def holds_tracks(file: TableFile) -> bool:
    """Whether a file holds tracks, and not a map, which has no `columns`."""
    if file.columns and not map_format(file.file):
        return True
    if (form := track_format(path := file.file)) == "table":  # A raster may have such a title.
        has_a_time = re.search(rb"(?i)time|date|\bt\b", first_bytes(path))
        return path.suffix.lower() in (".csv", ".tsv", ".txt") and bool(has_a_time)
    if form != "NetCDF":
        return form is not None
    with opened(path) as dataset:
        stated = (str(dataset.attrs.get(name)).lower() for name in ("featureType", "feature_type"))
        roles = [variable.attrs.get("cf_role") for variable in dataset.variables.values()]
        return (
            any("trajector" in name for name in stated)
            or not {"trajectory", "traj"}.isdisjoint(dataset.dims)
            or "trajectory_id" in roles
            or "particle_count" in dataset.variables
        )


@contextmanager
def opened_tracks(file: TableFile, zone: tzinfo | None) -> Iterator[tuple[str, Any]]:
    """What the user should know of the format, and the values as they are stored."""
    form = track_format(file.file) or "table"
    if form != "table":
        file.refuse(TABLE_OPTIONS, form)
    if form in ("NetCDF", "Zarr"):
        with opened(file.file, form) as dataset:
            yield form.removeprefix("NetCDF"), dataset
        return
    with reading_as(f"not readable as {form}"):
        yield _from_table(file, zone) if form == "table" else (form, _from_parquet(file.file, zone))


def _without_degrees(headings: Sequence[str]) -> list[str]:
    return [_DEGREES.sub("", heading[:100]) for heading in headings]


def _from_table(file: TableFile, zone: tzinfo | None) -> tuple[str, Any]:
    table = read_columns(file, _COLUMNS)
    if not table.rows:
        raise InputError("it has no rows below its header")
    names, times = table.text("track"), table.text("time")
    if "" in names:
        raise InputError(f"line {table.lines[names.index('')]}: the track has no name; give one")
    check_look_alikes(names, file.file, "track")
    if table.columns.get("date", table.columns["time"]) != table.columns["time"]:
        dates = zip(table.text("date"), times, strict=True)
        times = [time if re.match(r"\d{4}\D", time) else f"{date} {time}" for date, time in dates]
    lon, lat = table.numbers("lon", "lat", gaps=True)
    variables: dict[str, Any] = {"lon": (lon, {}), "lat": (lat, {}), "track": _names(names)}
    if all(map(is_number, set(times))):
        variables["time"] = table.numbers("time")[0], {"units": "seconds"}
    else:
        zone = UTC if "utc" in words(table.name(table.columns["time"])) else zone
        variables["time"] = _dates(times, [f"line {line}" for line in table.lines], zone)
        if not zone and seconds_written(times[0]) != seconds_written(times[0], _AHEAD):
            table.doubt(None, ZONE_SIGN, "times are in UTC, or in the `time_zone` beside `tracks:`")
    if "status" in table.columns:
        variables["status"] = _flags(table.text("status"))
    if "weight" in table.columns:
        variables["weight"] = table.numbers("weight", gaps=True)[0], {}
    else:
        advice = "head the tracks' weights `weight`, or give `columns` beside `file:`"
        table.doubt("columns", r"weigh|prob|likel|^[pw]$", advice)
    return str(table), _dataset(variables, {"is_table": True})


def _from_parquet(path: Path, zone: tzinfo | None) -> Any:
    """Parcels 4 keeps the CF attributes of each column as its metadata. Others have headings."""
    types = library("pyarrow").types
    with library("pyarrow.parquet").ParquetFile(path) as file:
        check_array_size(file.metadata.num_rows)
        schema = file.schema_arrow
        stated = {field.name: _decoded(field.metadata) for field in schema}
        marks = {name: own.get("cf_role", own.get("standard_name")) for name, own in stated.items()}
        roles = {}
        for role, headings in _COLUMNS.headings.items():
            marked = [name for name, mark in marks.items() if mark == _CF_MARKS.get(role, role)]
            headed = Columns({role: headings}).find(_without_degrees(schema.names)) or {}
            if names := marked or [schema.names[place] for place in headed.values()]:
                roles[role] = names[0]
            elif role not in _COLUMNS.optional:
                raise InputError(f"it has no column for the {role}, among {', '.join(stated)}")
        roles.pop("date", None)
        table = file.read(list(roles.values()))
    variables = {}
    for role, name in roles.items():
        column = table[name]
        if role == "track":
            if column.null_count:
                raise InputError(f"some rows have no {name!r}; name every row's track")
            variables[role] = _names(column.to_numpy())
        elif types.is_timestamp(column.type):
            seconds = (column.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "s")
            units = "seconds since 1970-01-01" + " UTC" * bool(column.type.tz)
            variables[role] = seconds, {"units": units}
        elif role == "status" and "flag_meanings" not in stated[name]:
            variables[role] = _flags([str(each or "") for each in column.to_pylist()])
        elif types.is_floating(column.type) or types.is_integer(column.type):
            variables[role] = column.to_numpy(), stated[name]
        elif role == "time":
            rows = [f"row {row + 1}" for row in range(len(column))]
            variables[role] = _dates(list(map(str, column.to_pylist())), rows, zone)
        else:
            raise InputError(f"its column {name!r} holds no numbers")
    attributes = _decoded(schema.metadata)
    return _dataset(variables, attributes | {"is_table": "parcels_version" not in attributes})


def _decoded(metadata: Mapping[bytes, bytes] | None) -> dict[str, Any]:
    return {key.decode(): text.decode(errors="replace") for key, text in (metadata or {}).items()}


def _names(names: Any) -> tuple[Any, dict[str, Any]]:
    """Tracks come in the order of their names, and numbered ones in the order of their numbers."""
    distinct, places = np.unique(names, return_inverse=True)
    if distinct.dtype.kind in "OU" and all(str(name).isdecimal() for name in distinct):
        order = np.argsort(list(map(int, distinct)), kind="stable")
        distinct, places = distinct[order], order.argsort()[places]
    return places, {"cf_role": "trajectory_id", "names": distinct}


def _dates(texts: list[str], rows: list[str], zone: tzinfo | None) -> tuple[Any, dict[str, str]]:
    seconds: dict[str, float] = {}
    for text, row in zip(texts, rows, strict=True):
        if text not in seconds:
            with within(row):
                seconds[text] = seconds_written(text, zone)
    return np.array([seconds[text] for text in texts]), _SECONDS_IN_UTC


def _flags(texts: list[str]) -> tuple[Any, dict[str, str]]:
    """Words, such as `active` and `on land`, as CF's flags. Numbers explain nothing."""
    distinct, codes = np.unique(texts, return_inverse=True)
    meanings = ["_".join(words(text)) for text in distinct]
    is_word = [any(map(str.isalpha, text)) and text.lower() not in NO_DATA for text in distinct]
    named = (meaning if word else "active" for meaning, word in zip(meanings, is_word, strict=True))
    return codes, {"flag_meanings": " ".join(named)}


def _dataset(variables: Mapping[str, tuple[Any, Any]], attributes: dict[str, Any]) -> Any:
    columns = {name: ("row", *variable) for name, variable in variables.items()}
    return library("xarray").Dataset(columns, attrs=attributes)
