"""Times as users and files write them. Within copwin they are seconds since 1970, in UTC."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import numpy as np
from pydantic import BeforeValidator

from .._errors import InputError
from ._extra import library
from ._grid import Floats
from ._netcdf import numbers

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# Names that stand for several zones, such as CST, BST and IST, are left out.
_HOURS_AHEAD = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5},
    **{"MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10},
}
ZONE_SIGN = r"time.?zone|\btz\b|local time|(UTC|GMT) ?[-+]0?[1-9]|(?-i:\b({}|C[SD]T|BST)\b)".format(
    "|".join(name for name, hours in _HOURS_AHEAD.items() if hours and name != "WEST")
)
"""What shows that a text speaks of another zone than UTC."""
_OFFSET = re.compile(r"(?:UTC|GMT)? *([-+]?)(\d\d?):?([0-5]\d)?")
_DATE_AND_ZONE = re.compile(
    r"(\d{1,4})[-/](\d\d?)[-/](\d\d?)"
    r"(?:[T_ ]+(\d\d?)(?::?(\d\d?)(?::?(\d\d?(?:[.,]\d*)?))?)?)?(?![\d:]) *(.*)"
)
_SINCE = re.compile(r"(?i) +(since|after|from|ref|@) +")  # All mean the same to UDUNITS.


def _time(value: Any) -> datetime:
    try:
        return datetime.fromisoformat(str(value))
    except ValueError:
        raise ValueError(f"write a time such as 2024-01-01T06:00Z, not {value!r}") from None


Time = Annotated[datetime, BeforeValidator(_time)]
"""A user's time, in ISO 8601. It may lack a zone."""


def zone_named(name: str) -> tzinfo | None:
    """The zone that `UTC`, `EST`, `-05:00` or `Europe/Oslo` names, if it is one of those."""
    if name.upper() in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[name.upper()]))
    if (offset := _OFFSET.fullmatch(name.upper())) and int(offset[2]) < 24:
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-ahead if offset[1] == "-" else ahead)
    try:
        return ZoneInfo(name) if "/" in name else None
    except (KeyError, OSError, ValueError):
        return None


def seconds_at(time: datetime, zone: tzinfo | None = None) -> float:
    """A time, which is in `zone`, or else in UTC, if it names none."""
    return (time.replace(tzinfo=time.tzinfo or zone or UTC) - EPOCH).total_seconds()


def time_at(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=float(seconds))


def time_text(seconds: float) -> str:
    return time_at(seconds).isoformat().replace("+00:00", "Z")


def seconds_written(text: str, zone: tzinfo | None = None) -> float:
    """A date and time as text, with the year first."""
    parts = _DATE_AND_ZONE.fullmatch(re.sub(r"^(\d{4})(\d\d)(\d\d)T", r"\1-\2-\3T", text))
    if not parts or len(parts[1]) < 4 or re.match(r"(?i)[ap]\.?m\b", parts[7]):
        raise InputError(f"write the time {text!r} as 2024-01-31T18:00Z is, with the year first")
    year, month, day, hour, minute = (int(part or 0) for part in parts.groups()[:5])
    try:
        time = datetime(year, month, day, hour, minute, tzinfo=_zone(parts[7], zone))
    except ValueError as error:
        raise InputError(f"{text!r} is not a valid time: {error}") from None
    if time.utcoffset() != time.replace(fold=1).utcoffset():
        raise InputError(f"the clocks change at {text!r}; write the times in UTC")
    return seconds_at(time) + float((parts[6] or "0").replace(",", "."))


def is_dated(variable: Any) -> bool:
    """Whether its units count from a reference time."""
    return bool(_SINCE.search(str(variable.attrs.get("units"))))


def seconds_of(variable: Any, zone: tzinfo | None = None, epoch: datetime | None = None) -> Floats:
    """A CF variable of times, with NaN for those that are missing.

    Args:
        zone: That of its reference time, unless its units name one.
        epoch: The reference time, if its units have none.
    """
    units = str(variable.attrs.get("units", "seconds"))
    unit, since, reference = (*_SINCE.split(units, maxsplit=1), "", "")[:3]
    if re.match(r"\d\d?[-/.]\d\d?[-/.]\d{4}", reference):
        raise InputError(f"in {units!r} the day or the month may come first; put the year first")
    if not since and epoch is None:
        raise InputError(
            "its times have no date; if they count from some time, in seconds or in units that "
            "they state, give that as `epoch` beside `tracks:`, such as 2024-01-01T06:00Z"
        )
    reference, zone_name = reference.strip(), ""
    if parts := _DATE_AND_ZONE.fullmatch(reference):
        # xarray and cftime take any zone that they do not know as UTC, without a word.
        reference, zone_name = reference[: parts.start(7)].strip(), parts[7]
    elif letters := re.search(r"[A-Za-z]{2,}$", reference):
        reference, zone_name = reference[: letters.start()].strip(), letters[0]
    own = _zone(zone_name, zone)
    values = numbers(variable)
    known = np.abs(values) < 2.0**63  # xarray stores a missing time as the least int64.
    distinct, places = np.unique(values[known], return_inverse=True)
    calendar = variable.attrs.get("calendar", "standard")
    attributes = {
        "units": f"{unit.lower()} since {reference or '1970-01-01'}",
        "calendar": calendar,
    }
    xarray = library("xarray")
    dates = xarray.decode_cf(xarray.Dataset({"dates": ("n", distinct, attributes)}))["dates"].values
    if distinct.size and dates.dtype.kind != "M":
        raise InputError(f"its calendar, {calendar}, has no real dates")
    seconds = np.full(values.shape, np.nan)
    if distinct.size:
        local = ((dates - np.datetime64("1970-01-01", "ns")) / np.timedelta64(1, "s")).round(3)
        # The times count on from the first, whatever the clocks do later.
        shift = seconds_at(time_at(local[0]).replace(tzinfo=own)) - local[0]
        seconds[known] = local[places] + (shift if since or not epoch else seconds_at(epoch, zone))
    return seconds


def _zone(name: str, otherwise: tzinfo | None) -> tzinfo:
    """The zone that a file names. `otherwise` stands in for none, or for an unknown name."""
    if zone := (name and zone_named(name)) or otherwise:
        return zone
    if name:
        raise InputError(
            f"the time zone {name!r} is unknown, or may mean several; write an offset such as "
            "-06:00 in its place, or for tracks give that as `time_zone` beside `tracks:`"
        )
    return UTC
