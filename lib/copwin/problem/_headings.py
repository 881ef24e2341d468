"""The direction of a move, for a searcher that cannot turn on the spot."""

from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np

from .._errors import InputError
from ..graphs import coordinates, given_positions, raster_shape
from ._core import Floats

_RUN_KEYS_STOP_HERE = True  # It builds the problem, whose digest is in a run's key.

Compass = Callable[[Any, Any], Floats]
"""The heading in degrees from each tail to each head, by index; NaN where the two coincide."""


def lattice_shape(graph: nx.Graph) -> tuple[int, int] | None:
    """The rows and columns of a `grid`, a `king`, a `torus` or an area."""
    rows, columns = raster_shape(graph) or graph.graph.get("torus_shape", (0, 0))
    # A lattice whose vertices were reordered keeps its attributes, but not their meaning.
    is_intact = rows * columns == len(graph) and all(v == index for index, v in enumerate(graph))
    return (rows, columns) if is_intact else None


def compass_of(graph: nx.Graph) -> Compass:
    """By rows and columns on a lattice, and otherwise by bearings or by the vertices' positions."""
    if shape := lattice_shape(graph):
        rows, columns = shape
        offset = _wrapped if "torus_shape" in graph.graph else lambda offsets, _: offsets
        return lambda tails, heads: _angle(
            offset(heads % columns - tails % columns, columns),
            offset(tails // columns - heads // columns, rows),
        )
    if places := coordinates(graph):
        lon, lat = np.radians(list(places.values())).T
        return lambda tails, heads: _bearing(lat[tails], lat[heads], lon[heads] - lon[tails])
    if points := given_positions(graph):
        x, y = np.transpose(list(points.values()))
        return lambda tails, heads: _angle(x[heads] - x[tails], y[heads] - y[tails])
    raise InputError(
        "it needs headings, but the graph is no lattice, and not every vertex has a position; "
        "give each `x` and `y`, or `lon` and `lat`, as with the graph's option `positions`"
    )


def turn_between(before: Floats, after: Floats) -> Floats:
    """The degrees from one heading to another, the shorter way round."""
    return np.abs((after - before + 180) % 360 - 180)


def _wrapped(offsets: Any, side: int) -> Any:
    return offsets - side * np.round(offsets / side)


def _angle(east: Any, north: Any) -> Floats:
    return np.where((east == 0) & (north == 0), np.nan, np.degrees(np.arctan2(east, north)))


def _bearing(start: Floats, end: Floats, eastward: Floats) -> Floats:
    """The course on which the great circle between two latitudes sets out."""
    north = np.sin(end - start) + 2 * np.sin(start) * np.cos(end) * np.sin(eastward / 2) ** 2
    return _angle(np.sin(eastward) * np.cos(end), north)
