"""Where each vertex lies: on the Earth, if the graph says so, and on the page."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from math import cos, dist, isfinite, radians
from typing import Any, Protocol

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._files import LATITUDE_HEADINGS, LONGITUDE_HEADINGS, LonLat
from .._notes import warn
from ._cells import raster_shape, unbuilt_cells
from ._computed_positions import layout

Points = dict[Hashable, tuple[float, float]]

_LINESTRING = re.compile(r"LINESTRING *Z?M? *\(([^()]*)\)", re.IGNORECASE)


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
    return given_positions(graph) or layout(graph)


def given_positions(graph: nx.Graph) -> Points | None:
    """The same, or None for a graph that does not say where its vertices lie."""
    if cells := unbuilt_cells(graph):
        return {v: (float(v % cells.columns), float(-(v // cells.columns))) for v in graph}
    if points := _points(graph, lambda data: data["pos"]):
        return points
    if points := _lon_lat(graph):
        latitudes = [latitude for _, latitude in points.values()]
        squeeze = cos(radians((min(latitudes) + max(latitudes)) / 2))
        longitudes = np.array([lon for lon, _ in points.values()])
        if np.ptp(longitudes % 360) < 180 < np.ptp(longitudes):  # across the antimeridian
            points = {vertex: (lon % 360, lat) for vertex, (lon, lat) in points.items()}
        return {vertex: (lon * squeeze, lat) for vertex, (lon, lat) in points.items()}
    return _points(graph, _x_and_y)


def coordinates(graph: nx.Graph) -> Points | None:
    """The (longitude, latitude) of each vertex, or None unless all have them.

    On an area these are the cells' centres. `x` and `y` count only when the graph has a `crs`,
    as OSMnx's have. Any but EPSG:4326 needs the extra `maps`.

    Args:
        graph: Any networkx graph.

    Example:
        >>> graph = nx.Graph()
        >>> graph.add_node("Bergen", lon=5.32, lat=60.39)
        >>> coordinates(graph)
        {'Bergen': (5.32, 60.39)}
    """
    if (points := _lon_lat(graph)) or "crs" not in graph.graph:
        return points
    if not (points := _points(graph, _x_and_y)):
        return None
    given = np.array(list(points.values()))
    degrees = _unprojected(graph, given)
    if _on_earth(points) and np.ptp(given, axis=0).max() < 5 < np.abs(degrees - given).max():
        warn("graph", "its x and y look like degrees, but its `crs` is projected; correct that")
        return None
    return _on_earth(dict(zip(points, map(tuple, degrees.tolist()), strict=True)))


def edge_line(graph: nx.Graph, tail: Hashable, head: Hashable) -> NDArray[np.float64]:
    """A row of longitude and latitude for each bend of an edge, in order from `tail` to `head`.

    The bends are the inner points of its `geometry`, a LINESTRING in the graph's `crs`.
    """
    data = None if unbuilt_cells(graph) else graph.get_edge_data(tail, head)
    line = _LINESTRING.fullmatch(str((data or {}).get("geometry")).strip())
    if line is None:
        return np.empty((0, 2))
    try:
        points = np.array([point.split()[:2] for point in line[1].split(",")], float).reshape(-1, 2)
    except ValueError:
        raise InputError(f"the edge from {tail!r} to {head!r} has a malformed geometry") from None
    own = _x_and_y(graph.nodes[tail])
    start = np.array(_lon_and_lat(graph.nodes[tail]) if None in own else own, float)
    # An undirected edge has one line for both ways.
    if dist(points[-1], start) < dist(points[0], start):
        points = points[::-1]
    if dist(points[0], start) > np.hypot(*np.diff(points, axis=0).T).sum():
        doubt = f"the geometry of the edge from {tail!r} to {head!r} lies far from it"
        warn("graph", f"{doubt}, and is not followed; save it in the system of the vertices")
        return np.empty((0, 2))
    bends = _unprojected(graph, points[1:-1])
    return bends[np.isfinite(bends).all(axis=1)]


def _lon_lat(graph: nx.Graph) -> Points | None:
    """The coordinates, if the graph has them without a projection to undo."""
    if grid := georeference(graph):
        lon, lat = grid.centres(np.arange(len(graph))).T.tolist()
        return dict(zip(graph, zip(lon, lat, strict=True), strict=True))
    if unbuilt_cells(graph):
        return None
    points = _points(graph, _lon_and_lat)
    return _on_earth(points or (_points(graph, _x_and_y) if _is_in_degrees(graph) else None))


def _on_earth(points: Points | None) -> Points | None:
    fits = points and all(abs(lon) <= 180 and abs(lat) <= 90 for lon, lat in points.values())
    return points if fits else None


def _is_in_degrees(graph: nx.Graph) -> bool:
    return str(graph.graph.get("crs")).lower().endswith("epsg:4326")


def _unprojected(graph: nx.Graph, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of x and y in the graph's `crs` as rows of longitude and latitude, or of NaN."""
    if _is_in_degrees(graph) or "crs" not in graph.graph:
        return points
    try:
        return np.column_stack(_to_degrees(str(graph.graph["crs"])).transform(*points.T.tolist()))
    except ImportError:
        warn("graph", "its `crs` needs pyproj; install the extra copwin[maps]")
    except RuntimeError:  # pyproj's errors
        warn("graph", f"its `crs`, {str(graph.graph['crs'])[:60]!r}, is no system on the Earth")
    return np.full(points.shape, np.nan)


@lru_cache(maxsize=8)
def _to_degrees(crs: str) -> Any:
    from pyproj import Transformer

    return Transformer.from_crs(crs, "EPSG:4326", always_xy=True)


def _lon_and_lat(data: Mapping[str, Any]) -> tuple[Any, Any]:
    return _any(data, LONGITUDE_HEADINGS), _any(data, LATITUDE_HEADINGS)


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
