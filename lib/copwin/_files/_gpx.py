"""GPX files, through gpxpy."""

from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import InputError
from .._limits import MAX_TABLE_BYTES
from ._access import read_text, reading_as

if TYPE_CHECKING:
    from gpxpy.gpx import GPX


def read_gpx(path: Path) -> "GPX":
    """The routes and tracks in a file, each of whose points lies on the Earth."""
    import gpxpy

    text = read_text(path, MAX_TABLE_BYTES)
    with reading_as("not readable as GPX", gpxpy.gpx.GPXException):
        gpx = gpxpy.parse(text.lstrip())
    routed = (point for route in gpx.routes for point in route.points)
    for point in (*routed, *gpx.walk(only_points=True)):
        if not (abs(point.longitude) <= 360 and abs(point.latitude) <= 90):
            raise InputError(f"lon {point.longitude:g}, lat {point.latitude:g} is not on the Earth")
    return gpx
