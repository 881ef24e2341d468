"""Whether a kind of file can be made. These need no plan, so a command asks before it solves."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import InputError

if TYPE_CHECKING:
    from ..problem import Problem

STILL_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg")
PLOT_SUFFIXES = (*STILL_SUFFIXES, ".gif")


def checked_suffix(file: Path, suffixes: Sequence[str]) -> str:
    """The file's suffix in lower case, if it is one of these."""
    if file.suffix.lower() not in suffixes:
        raise InputError(f"the name must end in one of {', '.join(suffixes)}")
    return file.suffix.lower()


def check_on_earth(problem: "Problem") -> None:
    """Refuse a problem whose routes could not be put on a map."""
    from ..graphs import coordinates, georeference

    if not georeference(problem.graph) and coordinates(problem.graph) is None:
        raise InputError(
            "a route needs a longitude and latitude for every vertex; use an `area` with a "
            "coordinate system, give the graph's nodes `lon` and `lat`, or name a CSV of them "
            "with `positions:` beside `file:`"
        )


def check_raster(problem: "Problem", file: Path) -> None:
    """Refuse a raster of a problem that has no cells, or with no library to write it."""
    from ..graphs import raster_shape
    from ..maps import library

    checked_suffix(file, (".tif", ".tiff"))
    if raster_shape(problem.graph) is None:
        raise InputError("a raster needs an `area`, a grid: or a king:, and this graph is none")
    library("rasterio")
