"""Where each vertex lies: on the Earth, if the graph says so, and on the page."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from math import cos, isfinite, radians
from typing import Any, Protocol

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._files import LATITUDE_HEADINGS, LONGITUDE_HEADINGS, LonLat
from ._cells import raster_shape, unbuilt_cells
from ._computed_positions import layout

Points = dict[Hashable, tuple[float, float]]


class Georeference(Protocol):
    """Where a lattice lies on the Earth. `copwin.maps` gives a graph one."""

    @property
    def on_earth(self) -> bool:
        """Whether its coordinate system is known."""

    def centres(self, cells: ArrayLike) -> NDArray[np.float64]:
        """A row of longitude and latitude for each of these cells."""

    def cell_at(self, place: LonLat) -> int:
        """The cell that holds a place."""


def georeference(graph: nx.Graph) -> Georeference | None:
    """Where a lattice lies on the Earth, if that is known."""
    grid: Georeference | None = graph.graph.get("georeference")
    return grid if grid and grid.on_earth and raster_shape(graph) else None


def positions(graph: nx.Graph) -> Points:
    """A point (x, y) for each vertex, y upwards.

    It comes from the vertices' `pos`, their longitude and latitude, or their `x` and `y`.
    A graph with none of these gets a layout, the same one every time.

    Args:
        graph: Any networkx graph.

    Example:
        >>> from copwin.graphs import load_graph
        >>> positions(load_graph("grid:2x3"))[5]
        (2.0, -1.0)
    """
    if cells := unbuilt_cells(graph):
        return {v: (float(v % cells.columns), float(-(v // cells.columns))) for v in graph}
    if points := _points(graph, lambda data: data["pos"]):
        return points
    if points := coordinates(graph):
        latitudes = [latitude for _, latitude in points.values()]
        squeeze = cos(radians((min(latitudes) + max(latitudes)) / 2))
        longitudes = np.array([lon for lon, _ in points.values()])
        if np.ptp(longitudes % 360) < 180 < np.ptp(longitudes):  # across the antimeridian
            points = {vertex: (lon % 360, lat) for vertex, (lon, lat) in points.items()}
        return {vertex: (lon * squeeze, lat) for vertex, (lon, lat) in points.items()}
    return _points(graph, _x_and_y) or layout(graph)


def coordinates(graph: nx.Graph) -> Points | None:
    """The (longitude, latitude) of each vertex, or None unless all have them.

    On an area these are the cells' centres. `x` and `y` count only when the graph's `crs` is
    EPSG:4326, as in OSMnx's files.

    Args:
        graph: Any networkx graph.

    Example:
        >>> graph = nx.Graph()
        >>> graph.add_node("Bergen", lon=5.32, lat=60.39)
        >>> coordinates(graph)
        {'Bergen': (5.32, 60.39)}
    """
    if grid := georeference(graph):
        lon, lat = grid.centres(np.arange(len(graph))).T.tolist()
        return dict(zip(graph, zip(lon, lat, strict=True), strict=True))
    if unbuilt_cells(graph):
        return None
    points = _points(
        graph, lambda data: (_any(data, LONGITUDE_HEADINGS), _any(data, LATITUDE_HEADINGS))
    )
    if points is None and str(graph.graph.get("crs")).lower().endswith("epsg:4326"):
        points = _points(graph, _x_and_y)
    on_earth = points and all(abs(lon) <= 180 and abs(lat) <= 90 for lon, lat in points.values())
    return points if on_earth else None


def _x_and_y(data: Mapping[str, Any]) -> tuple[Any, Any]:
    data = data.get("graphics", data)  # GML nests them.
    return _any(data, ["x"]), _any(data, ["y"])


def _any(data: Mapping[str, Any], names: Sequence[str]) -> Any:
    return next((value for key, value in data.items() if str(key).lower() in names), None)


def _points(graph: nx.Graph, pair: Callable[[Mapping[str, Any]], Any]) -> Points | None:
    points: Points = {}
    for vertex, data in graph.nodes(data=True):
        try:
            x, y = map(float, pair(data))
        except (AttributeError, KeyError, TypeError, ValueError):
            return None
        if not (isfinite(x) and isfinite(y)):
            return None
        points[vertex] = x, y
    return points
