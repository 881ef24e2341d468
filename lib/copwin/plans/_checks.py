"""Whether a kind of file can be made. These need no plan, so a command asks before it solves."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import InputError

if TYPE_CHECKING:
    from ..problem import Problem

STILL_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg")
PLOT_SUFFIXES = (*STILL_SUFFIXES, ".gif")
DEFAULT_ALTITUDE = 50.0


def checked_suffix(file: Path, suffixes: Sequence[str]) -> str:
    """The file's suffix in lower case, if it is one of these."""
    if file.suffix.lower() not in suffixes:
        raise InputError(f"the name must end in one of {', '.join(suffixes)}")
    return file.suffix.lower()


def check_on_earth(problem: "Problem", *, simplify: bool = False) -> None:
    """Refuse a problem whose routes could not be put on a map, or not be simplified."""
    from ..graphs import coordinates, georeference
    from ..maps import library

    if not georeference(problem.graph) and coordinates(problem.graph) is None:
        raise InputError(
            "a route needs a longitude and latitude for every vertex; use an `area` with a "
            "coordinate system, give the graph's nodes `lon` and `lat`, or name a CSV of them "
            "with `positions:` beside `file:`"
        )
    if simplify:
        library("pyproj")
        library("shapely")


def check_altitude(altitude: float) -> None:
    """Refuse a mission's altitude that is no height above home."""
    if not 0 <= altitude < float("inf"):
        raise InputError(f"the altitude must be 0 or more metres above home, not {altitude:g}")


def mission_files(problem: "Problem", file: Path) -> list[Path]:
    """A mission is for one vehicle, so a team needs a file for each searcher."""
    team = len(problem.core.searchers)
    if team == 1 or not file.name:
        return [file]
    return [file.with_stem(f"{file.stem}-{number}") for number in range(1, team + 1)]


def check_raster(problem: "Problem", file: Path) -> None:
    """Refuse a raster of a problem that has no cells, or with no library to write it."""
    from ..graphs import raster_shape
    from ..maps import library

    checked_suffix(file, (".tif", ".tiff"))
    if raster_shape(problem.graph) is None:
        raise InputError(
            "a raster needs an `area`, a grid: or a king:, but this graph is none of those"
        )
    library("rasterio")
