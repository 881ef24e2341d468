"""The vertex at a place: a row and a column, or a longitude and a latitude."""

from functools import cached_property

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._files import LonLat, RowCol
from ._cells import adjacency, raster_shape
from ._positions import coordinates, georeference

_EARTH_RADIUS = 6_371_008.8


class Locator:
    """Finds the index of the vertex at a place."""

    def __init__(self, graph: nx.Graph) -> None:
        self._graph = graph

    def __call__(self, place: LonLat | RowCol) -> int:
        if isinstance(place, RowCol):
            return self._cell(place)
        if (grid := georeference(self._graph)) is not None:
            return grid.cell_at(place)
        points, tolerance = self._network
        distances = _metres_between(points, [place.lon, place.lat])
        if distances.min() > tolerance:
            raise off_the_map(place, distances.min())
        return int(distances.argmin())

    def _cell(self, place: RowCol) -> int:
        if (shape := raster_shape(self._graph)) is None:
            raise InputError(f"{place} needs a grid:, a king: or an area; name a vertex instead")
        if not (0 <= place.row < shape[0] and 0 <= place.col < shape[1]):
            raise InputError(
                f"{place} is off the map, whose rows run from 0 to {shape[0] - 1} "
                f"and columns from 0 to {shape[1] - 1}"
            )
        return place.row * shape[1] + place.col

    @cached_property
    def _network(self) -> tuple[NDArray[np.float64], float]:
        """Where the vertices are, and how far from them all a place is still on the map."""
        if (places := coordinates(self._graph)) is None:
            raise InputError(
                "the graph has no longitudes and latitudes; give its `positions`, or an `area` or "
                "a prior with a coordinate system"
            )
        points = np.array(list(places.values()))
        tails, heads = adjacency(self._graph).nonzero()
        longest_edge = _metres_between(points[tails], points[heads]).max(initial=1)
        outermost = points[_metres_between(points, points[0]).argmax()]
        return points, max(longest_edge, _metres_between(points, outermost).max() / 10)


def _metres_between(first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
    """The great-circle distance between (longitude, latitude) pairs along the last axis."""
    (lon1, lat1), (lon2, lat2) = (np.radians(np.asarray(end)).T for end in (first, second))
    across = np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    haversine = np.minimum(np.sin((lat2 - lat1) / 2) ** 2 + across, 1)
    return 2 * _EARTH_RADIUS * np.arcsin(np.sqrt(haversine))


def off_the_map(place: LonLat, metres: float) -> InputError:
    """The refusal of a place at this distance from the map."""
    distance = f"{metres:,.0f} m" if metres < 1000 else f"{metres / 1000:,.1f} km"
    return InputError(
        f"{place} is {distance} off the map; check the signs, and that lon and lat are not swapped"
    )
