"""Where the cells of a raster or a lattice lie."""

from dataclasses import dataclass, field, replace
from functools import cache
from math import hypot
from typing import Any, Self

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._files import LonLat
from ..graphs import off_the_map, raster_shape
from ._extra import library

Floats = NDArray[np.float64]
Transform = tuple[float, float, float, float, float, float]

LON_LAT = "EPSG:4326"
EARTH_RADIUS = 6.371e6


@dataclass(frozen=True)
class Grid:
    """Rows and columns of equal cells in a coordinate system.

    Attributes:
        crs: The system, as text that PROJ reads, or None if it is unknown.
        transform: (a, b, c, d, e, f), where x = a column + b row + c and y = d column + e row + f.
            The top left corner of the first cell is at row 0, column 0.
        laid_over: For an area's cells, the grid of its raster, which the outer cells may overhang.
    """

    crs: str | None
    transform: Transform
    shape: tuple[int, int]
    laid_over: "Grid | None" = field(default=None, compare=False, repr=False)

    @property
    def on_earth(self) -> bool:
        """Whether its coordinate system is known."""
        return self.crs is not None

    @property
    def system(self) -> Any:
        """The coordinate system as a `pyproj.CRS`."""
        return system(self.crs)

    def xy(self, rows: ArrayLike, columns: ArrayLike) -> tuple[Floats, Floats]:
        """The coordinates, in its own system, of fractional rows and columns."""
        a, b, c, d, e, f = self.transform
        rows, columns = np.asarray(rows, float), np.asarray(columns, float)
        return a * columns + b * rows + c, d * columns + e * rows + f

    def lon_lat(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        """Longitude, from -180 to 180, and latitude along a last axis."""
        lon, lat = transformer(self.crs, LON_LAT).transform(*self.xy(rows, columns))
        with np.errstate(invalid="ignore"):
            return np.stack([np.where(np.abs(lon) > 180, wrapped(lon), lon), lat], axis=-1)

    @property
    def middle(self) -> tuple[float, float]:
        """The coordinates of its centre."""
        x, y = self.xy(self.shape[0] / 2, self.shape[1] / 2)
        return float(x), float(y)

    @property
    def period(self) -> float | None:
        """How far x runs in one turn of the globe, if it repeats as longitudes do."""
        return _period(self.crs) if self.on_earth else None

    def rows_columns(self, lon: ArrayLike, lat: ArrayLike) -> tuple[Floats, Floats]:
        """The fractional rows and columns of points, which may be off the grid or NaN."""
        return self.from_xy(*self.projected(lon, lat, LON_LAT))

    def projected(self, x: ArrayLike, y: ArrayLike, crs: str | None) -> tuple[Floats, Floats]:
        """Points of another system in its own, on the turn of the globe that is nearest to it."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        if crs != self.crs:
            x, y = map(np.asarray, transformer(crs, self.crs).transform(x, y))
        with np.errstate(invalid="ignore"):
            return (wrapped(x, self.middle[0], self.period) if self.period else x), y

    def from_xy(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """The inverse of `xy`."""
        a, b, c, d, e, f = self.transform
        with np.errstate(invalid="ignore"):
            x, y, determinant = x - c, y - f, a * e - b * d
            return (a * y - d * x) / determinant, (e * x - b * y) / determinant

    def extent_in(self, other: "Grid") -> list[tuple[Floats, Floats]]:
        """Points all over it, as rows and columns of another grid.

        If that grid's x repeats, the points come once for each turn of the globe that it may lie
        on. Among them is any pole that this grid holds, where its border says least of its inside.
        """
        inner = np.indices((33, 33)).reshape(2, -1) / 32 * np.array(self.shape)[:, None]
        points = [np.array(self.shape)[:, None] / 2, np.array(self.border()), inner]
        if self.on_earth:
            poles = np.array(self.rows_columns([0, 0], [-90, 90]))
            points.append(poles[:, ((poles.T >= 0) & (self.shape >= poles.T)).all(axis=1)])
        x, y = other.projected(*self.xy(*np.hstack(points)), self.crs)
        if not (period := other.period):
            return [other.from_xy(x, y)]
        with np.errstate(invalid="ignore"):
            x = wrapped(x, x[0], period)
            if np.ptp(x) > period / 2:
                x[1:3] = x[0] - period / 2, x[0] + period / 2
        return [other.from_xy(x + turn * period, y) for turn in (-1, 0, 1)]

    def cells_at(self, lon: ArrayLike, lat: ArrayLike) -> NDArray[np.int32]:
        """The cell that holds each point, or -1."""
        rows, columns = map(np.floor, self.rows_columns(lon, lat))
        inside = (rows >= 0) & (rows < self.shape[0]) & (columns >= 0) & (columns < self.shape[1])
        with np.errstate(invalid="ignore"):
            return np.where(inside, rows * self.shape[1] + columns, -1).astype(np.int32)

    def centres(self, cells: ArrayLike) -> Floats:
        """A row of longitude and latitude for each of these cells."""
        rows, columns = np.divmod(cells, self.shape[1])
        return self.lon_lat(rows + 0.5, columns + 0.5)

    def cell_at(self, place: LonLat) -> int:
        """The cell that holds a place, or the nearest if it is less than a cell off the grid."""
        if not self.cells_off(place) < 1:
            raise off_the_map(place, self.metres_off(place))
        row, column = np.clip(self._at(place), 0, np.subtract(self.shape, 1)).astype(int).tolist()
        return row * self.shape[1] + column

    def cells_off(self, place: LonLat) -> float:
        """How many rows or columns a place lies beyond the border."""
        at = self._at(place)
        return float(np.abs(at - np.clip(at, 0, self.shape)).max())

    def metres_off(self, place: LonLat) -> float:
        """How far a place off the grid lies from its border."""
        lon, lat = self.lon_lat(*self.border()).T
        there = np.full_like(lon, place.lon), np.full_like(lat, place.lat)
        return float(np.nanmin(_geodesics().inv(lon, lat, *there)[2]))

    def border(self) -> tuple[Floats, Floats]:
        """The rows and columns of many points around the edge."""
        along = np.linspace(0, 4, 1025)
        rows = np.interp(along, range(5), [0, 0, 1, 1, 0])
        columns = np.interp(along, range(5), [0, 1, 1, 0, 0])
        return rows * self.shape[0], columns * self.shape[1]

    def divided(self, shape: tuple[int, int]) -> Self:
        """The same rectangle in other cells."""
        a, b, c, d, e, f = self.transform
        down, across = self.shape[0] / shape[0], self.shape[1] / shape[1]
        transform = a * across, b * down, c, d * across, e * down, f
        return replace(self, transform=transform, shape=shape)

    def holding(self, place: LonLat) -> Self:
        """The grid with as many more rows and columns as it takes to hold a place."""
        cell = np.floor(self._at(place)).astype(int)
        first, last = np.minimum(cell, 0), np.maximum(cell + 1, self.shape)
        a, b, _, d, e, _ = self.transform
        c, f = map(float, self.xy(*first))
        return replace(self, transform=(a, b, c, d, e, f), shape=tuple((last - first).tolist()))

    def cell_metres(self) -> tuple[float, float]:
        """The height and width on the ground of the middle cell."""
        row, column = self.shape[0] / 2, self.shape[1] / 2
        ends = self.lon_lat(row + np.array([-0.5, 0, 0.5, 0]), column + np.array([0, -0.5, 0, 0.5]))
        height, width = _geodesics().inv(*ends[:2].T, *ends[2:].T)[2].tolist()
        return height, width

    def nominal_metres(self) -> tuple[float, float]:
        """The height and width of a cell by its system's unit, which is a metre if unknown."""
        a, b, _, d, e, _ = self.transform
        unit = self.system.axis_info[0].unit_conversion_factor if self.on_earth else 1.0
        unit *= EARTH_RADIUS if self.on_earth and self.system.is_geographic else 1
        return hypot(b, e) * unit, hypot(a, d) * unit

    def __str__(self) -> str:
        cells = f"{self.shape[0]:,} x {self.shape[1]:,} cells"
        if not self.on_earth:
            return f"{cells} in no known coordinate system"
        height, width = (float(f"{side:.3g}") for side in self.cell_metres())
        lon, lat = self.lon_lat(self.shape[0] / 2, self.shape[1] / 2)
        return f"{cells} of {height:,g} x {width:,g} m around lon {lon:.4f}, lat {lat:.4f}"

    def _at(self, place: LonLat) -> Floats:
        return np.array(self.rows_columns(place.lon, place.lat))


def grid_of(graph: nx.Graph) -> Grid | None:
    """The grid of a lattice that was laid on a map."""
    return graph.graph.get("georeference") if raster_shape(graph) else None


def wrapped(lon: ArrayLike, around: ArrayLike = 0.0, period: float = 360) -> Floats:
    """The same longitudes, written within half a turn of `around`."""
    return np.asarray(lon) - period * np.round(np.subtract(lon, around) / period)


@cache
def _period(crs: str) -> float | None:
    """Besides longitudes, x repeats in a cylindrical projection such as Mercator's."""
    if system(crs).is_geographic:
        return round(2 * float(np.pi / system(crs).axis_info[0].unit_conversion_factor), 6)
    x, _ = transformer(LON_LAT, crs).transform(*np.meshgrid([1.0, 2, 3, 4], [10.0, 50]))
    with np.errstate(invalid="ignore"):
        # The median passes over the one step that may cross the projection's seam.
        low, high = np.median(np.diff(x), axis=1).tolist()
    return 360 * abs(low) if abs(low - high) < 1e-9 * abs(low) else None


def _geodesics() -> Any:
    return library("pyproj").Geod(ellps="WGS84")


@cache
def system(crs: str | int) -> Any:
    """A `pyproj.CRS` of the plane or the globe."""
    pyproj = library("pyproj")
    try:
        return pyproj.CRS.from_user_input(crs)
    except pyproj.exceptions.CRSError:
        raise InputError(
            f"{crs!r} is not a known coordinate system; give one such as EPSG:32631"
        ) from None


@cache
def transformer(source: str, target: str) -> Any:
    """From one system to another, with x or longitude first in both."""
    pyproj = library("pyproj")
    try:
        return pyproj.Transformer.from_crs(system(source), system(target), always_xy=True)
    except pyproj.exceptions.ProjError:
        name = system(target if source == LON_LAT else source).name
        raise InputError(f"its coordinate system, {name}, is not tied to the Earth") from None
