"""From a file of tracks to a `Drift`: where each particle is when, and what became of it."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BeforeValidator

from .._errors import InputError
from .._files import StrictModel, TableFile
from .._notes import count, notes_dropped, warn
from ._drift import Drift
from ._grid import Floats
from ._netcdf import degrees_in, metres_in, numbers, stored_numbers
from ._times import EPOCH, Time, is_dated, seconds_of, time_text, zone_named
from ._track_formats import opened_tracks
from ._track_layouts import Layout, layout_of

Mask = NDArray[np.bool_]

# What the meaning of a `status` says of a particle.
_STRANDED = r"(?!un|no[nt]|never).*(strand|beach|ashore|ground|sea_?floor|landed|on_?land).*"
_GONE = r".*(out|off_|miss|gone|left|exit|remov|delet|retir|expir|dead|evapor|dispers).*"
# GNOME writes its flags as `2: in_water, 3: on_land`, and gives absent particles a position.
_ABSENT = {"not_released", "off_maps", "to_be_removed"}
_STATUS = re.compile(r"(?i)^(particle_?)?(stat(us|e)|fate)(_?(code|flag)s?)?$")
_NUMBERED_MEANING = re.compile(r"(\d+) *: *(\w+)")


def _known_zone(name: str) -> str:
    if zone_named(name) is None:
        raise ValueError(
            f"write an offset such as -05:00 or a zone such as Asia/Tokyo, not {name!r}"
        )
    return name


class TrackOptions(StrictModel):
    """What a file of tracks may leave open."""

    time_zone: Annotated[str, BeforeValidator(str), AfterValidator(_known_zone)] | None = None
    epoch: Time | None = None
    ended: Literal["stay", "vanish"] | None = None

    @property
    def zone(self) -> tzinfo | None:
        return zone_named(self.time_zone) if self.time_zone else None


def track_positions(file: TableFile) -> tuple[int, Floats, Floats]:
    """The number of tracks in a file, and all their longitudes and latitudes, whenever they are."""
    with notes_dropped():
        drift = read_drift(file, TrackOptions(time_zone="UTC", epoch=EPOCH))
    seen = np.isfinite(drift.lon + drift.lat)
    return len(seen), drift.lon[seen], drift.lat[seen]


def read_drift(file: TableFile, options: TrackOptions) -> Drift:
    """The tracks in a NetCDF, Zarr or Parquet file, or in a table."""
    path = file.file
    with opened_tracks(file, options.zone) as (form, dataset):
        layout = layout_of(dataset)
        seconds = layout.arranged(layout.time, seconds_of(layout.time, options.zone, options.epoch))
        lon, lat = (
            layout.arranged(axis, _degrees(axis, path)) for axis in (layout.lon, layout.lat)
        )
        statuses = _statuses(dataset, layout)
        weights = _weights(dataset, layout) if "is_table" in dataset.attrs else None
        attributes = dict(dataset.attrs)
        if weights is None and {"weight", "weights"} & set(dataset.variables):
            warn(path, "its weights are not read; save the tracks as a table if they should count")
    for meaning, holds in statuses.items():
        if meaning in _ABSENT:
            lon = np.where(holds, np.nan, lon)
        elif re.fullmatch(_GONE, meaning) and not re.fullmatch(_STRANDED, meaning):
            lon = np.where(_after_the_end(holds, seconds, np.isfinite(lon + lat)), np.nan, lon)
    seen = np.isfinite(seconds + lon + lat)
    if not seen.any():
        raise InputError("its tracks have no positions")
    if np.abs(lat[seen]).max() > 90 or np.abs(lon[seen]).max() > 720:
        names = f"{layout.lon.name!r} and {layout.lat.name!r}"
        raise InputError(f"{names} are not longitudes and latitudes")
    _check_repeats(path, layout, np.where(seen, seconds, np.nan), lon, lat)
    for doubt in _doubts(attributes, layout, options, seconds):
        warn(path, doubt)
    if not (kept := seen.any(axis=1)).all():
        warn(
            path, f"it has no position for {count(int((~kept).sum()), 'track')}; those do not count"
        )

    last = np.where(seen, seconds, -np.inf).max(axis=1)
    stays, has_ended = _fates(statuses, is_before_the_end=seconds < last[:, None])
    is_early = kept & (last < np.nanmax(seconds[kept]))
    if options.ended == "stay":
        stays |= is_early & ~has_ended
    elif options.ended is None and (unexplained := int((is_early & ~has_ended).sum())):
        warn(
            path,
            f"{unexplained:,} of its tracks end early, and no `status` says that they stranded or "
            "left. They cannot be found after that; if they stranded, give `ended: stay` beside "
            "`tracks:`",
        )
    is_over = bool(stays[kept].any() and (has_ended | is_early)[kept].all())
    weights = None if weights is None else weights[kept]
    return Drift(path, form, seconds[kept], lon[kept], lat[kept], stays[kept], is_over, weights)


def _degrees(variable: Any, path: Path) -> Floats:
    if metres_in(units := variable.attrs.get("units")):
        raise InputError(f"{variable.name!r} is in {units}; convert the tracks to degrees")
    return numbers(variable) * degrees_in(variable, path)


def _doubts(
    attributes: dict[str, Any], layout: Layout, options: TrackOptions, seconds: Floats
) -> Iterator[str]:
    gaps = np.diff(seconds, axis=1)
    if (gaps < 0).any() and not (gaps > 0).any() and not attributes.get("is_table"):
        yield (
            "its times run backward. It is searched forward in time, so a particle that stranded "
            "in a backward run cannot be found before that time"
        )
    if any(
        "flat" in str(attributes.get(f"parcels_{key}")).lower() for key in ("mesh", "grid_mesh")
    ):
        yield "its mesh is flat, so it may be in metres, but its positions are taken as degrees"
    if options.epoch and is_dated(layout.time):
        yield "its times have dates of their own, so `epoch` is ignored"
    if not options.time_zone and "unspecified time zone" in str(layout.time.attrs.get("comment")):
        yield "its time zone is unspecified, and taken as UTC; give `time_zone` beside `tracks:`"


def _check_repeats(path: Path, layout: Layout, seconds: Floats, lon: Floats, lat: Floats) -> None:
    """A particle in two places at once is most likely two particles."""
    order = np.argsort(seconds, axis=1)
    times, east, north = (np.take_along_axis(each, order, 1) for each in (seconds, lon, lat))
    twice = (np.diff(times) == 0) & ((np.diff(east) != 0) | (np.diff(north) != 0))
    for particle, observation in np.argwhere(twice)[:1]:
        name = particle + 1 if layout.names is None else repr(str(layout.names[particle]))
        doubt = f"track {name} is in two places at {time_text(times[particle, observation])}"
        if layout.names is not None:
            raise InputError(f"{doubt}; give each particle a name or number of its own")
        warn(path, f"{doubt}, and only one of them counts")


def _weights(dataset: Any, layout: Layout) -> Floats | None:
    """A track's weight may stand on all of its rows, or on only one."""
    if "weight" not in dataset.variables:
        return None
    rows = layout.arranged(dataset["weight"], numbers(dataset["weight"]))
    least, most = np.fmin.reduce(rows, axis=1), np.fmax.reduce(rows, axis=1)
    for particle in np.flatnonzero(least != most)[:1]:
        low, high = least[particle], most[particle]
        found = "none" if np.isnan(low) else f"{low:g} and {high:g}"
        raise InputError(f"track {str(layout.names[particle])!r} needs one weight, but has {found}")
    return least


def _after_the_end(is_gone: Mask, seconds: Floats, is_placed: Mask) -> Mask:
    """Some models go on writing the last position of a particle that has gone for good."""
    there = np.fmax.reduce(np.where(is_placed & ~is_gone, seconds, np.nan), axis=1, keepdims=True)
    gone = np.fmin.reduce(np.where(seconds > there, seconds, np.nan), axis=1, keepdims=True)
    return is_gone & (seconds > gone)


def _fates(statuses: dict[str, Mask], is_before_the_end: Mask) -> tuple[Mask, Mask]:
    """Which particles are stranded at their last position, and which have ended in any way."""
    stranded, ended = np.zeros((2, len(is_before_the_end)), dtype=bool)
    for meaning, holds in statuses.items():
        # One that was stranded earlier has floated off again.
        at_last = (holds & ~is_before_the_end).any(axis=1)
        if re.fullmatch(_STRANDED, meaning):
            stranded |= at_last
        elif re.fullmatch(_GONE, meaning):
            ended |= at_last
    return stranded, stranded | ended


def _statuses(dataset: Any, layout: Layout) -> dict[str, Mask]:
    """For each meaning of the status, where it holds."""
    statuses: dict[str, Any] = {}
    for name in filter(_STATUS.search, map(str, dataset.variables)):
        if "flag_meanings" in (status := dataset[name]).attrs:
            codes = layout.arranged(status, stored_numbers(status))
            is_known, bits = np.isfinite(codes), np.nan_to_num(codes).astype(np.int64)
            for meaning, mask, value in _flags(status.attrs):
                holds = is_known & (bits & mask != 0 if value is None else bits & mask == value)
                statuses[meaning] = holds | statuses.get(meaning, False)
    return statuses


def _flags(attributes: dict[str, Any]) -> list[tuple[str, int, int | None]]:
    """Each meaning, the bits that tell it, and their value, as in CF's section 3.5.

    With no value, any of the bits will do. The codes differ from file to file.
    """
    text = " ".join(map(str, np.atleast_1d(attributes["flag_meanings"]))).lower()
    if numbered := _NUMBERED_MEANING.findall(text):
        return [(meaning, -1, int(code)) for code, meaning in numbered]
    meanings = text.replace(",", " ").split()
    masks, values = (_integers(attributes.get(name)) for name in ("flag_masks", "flag_values"))
    if len(codes := masks or values or meanings) < len(meanings):
        # OpenDrift's ShipDrift has this meaning of two words, which CF forbids.
        meanings = " ".join(meanings).replace("ship stranded", "ship_stranded").split()
    if len(meanings) != len(codes) or (masks and values and len(masks) != len(values)):
        raise InputError(
            f"its `status` has {count(len(codes), 'code')} but the meanings {text!r}, so it is "
            "unclear which particles strand; join the words of each meaning with underscores"
        )
    matched: Any = values or ([None] * len(masks) if masks else range(len(meanings)))
    return list(zip(meanings, masks or [-1] * len(meanings), matched, strict=True))


def _integers(attribute: Any) -> list[int]:
    if isinstance(attribute, str):
        return list(map(int, re.findall(r"-?\d+", attribute)))
    return [] if attribute is None else list(map(int, np.atleast_1d(attribute)))
