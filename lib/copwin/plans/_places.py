"""Where a plan's vertices lie on the Earth."""

from math import copysign

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ..graphs import coordinates, georeference

Point = tuple[float, float]

DECIMALS = 7
"""Of a degree: about a centimetre."""


def lon_lat(graph: nx.Graph, indices: NDArray[np.int64]) -> NDArray[np.float64] | None:
    """A row of longitude and latitude for each of these vertices, if the graph has them."""
    if grid := georeference(graph):
        return grid.centres(indices).round(DECIMALS)
    places = coordinates(graph)
    return None if places is None else np.array(list(places.values()))[indices]


def cut_at_antimeridian(line: list[Point]) -> list[list[Point]]:
    """The parts of a line on either side of longitude 180, as RFC 7946 asks in section 3.1.9.

    Each leg goes the shorter way round.

    Example:
        >>> cut_at_antimeridian([(170.0, 40.0), (-170.0, 50.0)])
        [[(170.0, 40.0), (180.0, 45.0)], [(-180.0, 45.0), (-170.0, 50.0)]]
    """
    parts = [line[:1]]
    for lon, lat in line[1:]:
        last_lon, last_lat = parts[-1][-1]
        edge = copysign(180, last_lon)
        if abs(lon - last_lon) > 180 and lon == -edge:
            lon = edge
        elif abs(lon - last_lon) > 180:
            share = (edge - last_lon) / (lon + 2 * edge - last_lon)
            crossing = round(last_lat + share * (lat - last_lat), DECIMALS)
            if last_lon != edge:
                parts[-1].append((edge, crossing))
            parts.append([(-edge, crossing)])
        parts[-1].append((lon, lat))
    return [part for part in parts if len(part) > 1]
