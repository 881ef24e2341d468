"""Where each vertex lies: on the Earth, if the graph says so, and on the page."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from math import cos, isfinite, radians
from typing import Any

import networkx as nx

from ._layout import layout

Points = dict[Hashable, tuple[float, float]]

LONGITUDE_NAMES = ("lon", "longitude", "lng", "long")
LATITUDE_NAMES = ("lat", "latitude")


def positions(graph: nx.Graph) -> Points:
    """A point (x, y) for each vertex, y upwards.

    It comes from the vertices' `pos`, their longitude and latitude, or their `x` and `y`.
    A graph with none of these gets a layout, the same one every time.
    """
    if points := _points(graph, lambda data: data["pos"]):
        return points
    if points := coordinates(graph):
        latitudes = [latitude for _, latitude in points.values()]
        squeeze = cos(radians((min(latitudes) + max(latitudes)) / 2))
        return {vertex: (lon * squeeze, lat) for vertex, (lon, lat) in points.items()}
    return _points(graph, _x_and_y) or layout(graph)


def coordinates(graph: nx.Graph) -> Points | None:
    """The (longitude, latitude) of each vertex, or None unless all have them.

    `x` and `y` count only when the graph's `crs` is EPSG:4326, as in OSMnx's files.
    """
    points = _points(graph, lambda data: (_any(data, LONGITUDE_NAMES), _any(data, LATITUDE_NAMES)))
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
