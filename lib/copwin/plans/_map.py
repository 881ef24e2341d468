"""A graph drawn as a map that can be coloured by vertex: cells for a grid, else dots and lines."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ..graphs import positions, raster_shape

_MASS_COLOURS = ListedColormap(colormaps["Blues"](np.linspace(0, 0.92, 256)))
_EDGE_COLOUR = "#b4b9c0"
_OUTLINE_COLOUR = "#6b7280"
_MOST_RULED_CELLS = 40
_MOST_VERTICES_SHOWN_WHOLE = 2000
_MOST_ARROWS = 500
_MOST_VECTOR_VERTICES = 3000


class Map:
    """The geometry of a graph, worked out once and drawn on any number of axes.

    A large graph is cropped to the surroundings of `route`. `spacing` is the usual distance
    between neighbouring vertices, as a fraction of the view.
    """

    def __init__(self, graph: nx.Graph, *, cells: bool = True, route: Sequence[int] = ()) -> None:
        self.shape = raster_shape(graph) if cells else None
        self.route = list(route)
        self.points = np.array(list(positions(graph).values()))
        index = {vertex: place for place, vertex in enumerate(graph)}
        edges = [] if self.shape else list(graph.edges)
        ends = np.array([(index[a], index[b]) for a, b in edges], dtype=int).reshape(-1, 2)
        self._segments = self.points[ends]
        self._one_way = np.array([not graph.has_edge(b, a) for a, b in edges], dtype=bool)
        span = float(np.ptp(self.points, axis=0).max()) or 1.0
        gaps = np.asarray(KDTree(self.points).query(self.points, k=[2])[0])
        gap = float(np.clip(np.median(gaps), span / 1000, span / 10))
        margin = 0.5 if self.shape else (span + 20 * gap) / 40
        self._whole = np.array([self.points.min(axis=0) - margin, self.points.max(axis=0) + margin])
        self._view = self._whole
        if route and len(self.points) > _MOST_VERTICES_SHOWN_WHOLE:
            self._view = _around(self.points[self.route], self._whole, least=20 * gap)
        self._in_view = ((self.points >= self._view[0]) & (self.points <= self._view[1])).all(
            axis=1
        )
        width, height = self._view[1] - self._view[0]
        self.cropped = not self._in_view.all()
        self.spacing = float(gap / max(width, height))
        self.aspect = float(np.clip(height / width, 0.3, 1.6))

    def draw(self, ax: Axes, size: float) -> Any:
        """Draw on axes about `size` points across, and return the artist that takes the colours."""
        blank = np.zeros(len(self.points))
        low, high = self._view
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[], aspect="equal")
        ax.grid(visible=False)
        for spine in ax.spines.values():
            spine.set(visible=self.shape is not None, color=_EDGE_COLOUR)
        if self.shape is None:
            return self._draw_network(ax, blank, diameter=min(0.55 * self.spacing * size, 12))
        if max(self.shape) <= _MOST_RULED_CELLS:
            rule: dict[str, Any] = {"color": _EDGE_COLOUR, "linewidth": 0.3, "zorder": 1}
            ax.vlines(np.arange(low[0], high[0]), low[1], high[1], **rule)
            ax.hlines(np.arange(low[1], high[1]), low[0], high[0], **rule)
        extent = tuple(self._whole.T.ravel())
        return ax.imshow(
            blank.reshape(self.shape), _MASS_COLOURS, vmin=0, vmax=1, extent=extent, origin="upper"
        )

    def colour(self, artist: Any, mass: NDArray[np.float64]) -> None:
        """Show `mass` on a scale from 0 to its peak in view."""
        artist.set_array(mass.reshape(self.shape or -1))
        artist.set_clim(0, mass[self._in_view].max() or 1)

    def _draw_network(self, ax: Axes, blank: NDArray[np.float64], diameter: float) -> Any:
        crowded = len(self.points) > _MOST_VECTOR_VERTICES
        width = float(np.clip(diameter / 6, 0.5, 0.9))
        edges = LineCollection(list(self._segments), color=_EDGE_COLOUR, linewidth=width, zorder=1)
        edges.set_rasterized(crowded)
        ax.add_collection(edges, autolim=False)
        if self._one_way.sum() <= _MOST_ARROWS:
            arrow = {
                "arrowstyle": "-|>",
                "color": _EDGE_COLOUR,
                "lw": 0,
                "shrinkA": 0,
                "shrinkB": 0,
            }
            for tail, head in self._segments[self._one_way]:
                tip = tail + 0.62 * (head - tail)
                ax.annotate("", tip, tail, arrowprops=arrow, size=1.6 * diameter, zorder=1)
        return ax.scatter(
            self.points[:, 0],
            self.points[:, 1],
            s=max(diameter, 2 if crowded else 3) ** 2,
            c=blank,
            cmap=_MASS_COLOURS,
            vmin=0,
            vmax=1,
            edgecolors=_OUTLINE_COLOUR,
            linewidths=0.5 if diameter > 4 else 0.2,
            rasterized=crowded,
            zorder=3,
        )


def _around(
    route: NDArray[np.float64], whole: NDArray[np.float64], least: float
) -> NDArray[np.float64]:
    """A square twice as wide as the route, unless that is most of the map anyway."""
    reach = max(float(np.ptp(route, axis=0).max()), least)
    if 2 * reach > 0.7 * np.ptp(whole, axis=0).max():
        return whole
    middle = (route.min(axis=0) + route.max(axis=0)) / 2
    return np.clip([middle - reach, middle + reach], whole[0], whole[1])
