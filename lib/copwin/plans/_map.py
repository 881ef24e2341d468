"""A graph drawn as a map that can be coloured by vertex: cells for a grid, else dots and lines."""

from typing import Any

import networkx as nx
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ..graphs import positions
from ..graphs._lattices import raster_shape

_MASS_COLOURS = ListedColormap(colormaps["Blues"](np.linspace(0, 0.92, 256)))
_EDGE_COLOUR = "#b4b9c0"
_OUTLINE_COLOUR = "#6b7280"
_MOST_RULED_CELLS = 40
_MOST_ARROWS = 500
_MOST_VECTOR_VERTICES = 3000


class Map:
    """The geometry of a graph, worked out once and drawn on any number of axes."""

    def __init__(self, graph: nx.Graph, *, cells: bool = True) -> None:
        self.shape = raster_shape(graph) if cells else None
        self.points = np.array(list(positions(graph).values()))
        index = {vertex: place for place, vertex in enumerate(graph)}
        edges = [] if self.shape else list(graph.edges)
        ends = np.array([(index[a], index[b]) for a, b in edges], dtype=int).reshape(-1, 2)
        self._segments = self.points[ends]
        self._one_way = np.array([not graph.has_edge(b, a) for a, b in edges], dtype=bool)
        self._span = float(np.ptp(self.points, axis=0).max()) or 1.0
        gaps = KDTree(self.points).query(self.points, k=2)[0][:, 1]
        self.spacing = float(np.clip(np.median(gaps) / self._span, 0.004, 0.1))
        self._margin = 0.5 if self.shape else (0.03 + self.spacing / 2) * self._span
        width, height = np.ptp(self.points, axis=0) + 2 * self._margin
        self.aspect = float(np.clip(height / width, 0.3, 1.6))

    def draw(self, ax: Axes, size: float) -> Any:
        """Draw on axes about `size` points across, and return the artist that takes the colours."""
        blank = np.zeros(len(self.points))
        low, high = self.points.min(axis=0) - self._margin, self.points.max(axis=0) + self._margin
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[], aspect="equal")
        ax.grid(visible=False)
        for spine in ax.spines.values():
            spine.set(visible=self.shape is not None, color=_EDGE_COLOUR)
        if self.shape is None:
            return self._draw_network(ax, blank, diameter=min(0.72 * self.spacing * size, 16))
        if max(self.shape) <= _MOST_RULED_CELLS:
            rule: dict[str, Any] = {"color": _EDGE_COLOUR, "linewidth": 0.3, "zorder": 1}
            ax.vlines(np.arange(low[0], high[0]), low[1], high[1], **rule)
            ax.hlines(np.arange(low[1], high[1]), low[0], high[0], **rule)
        extent = (low[0], high[0], low[1], high[1])
        return ax.imshow(
            blank.reshape(self.shape), _MASS_COLOURS, vmin=0, vmax=1, extent=extent, origin="upper"
        )

    def colour(self, artist: Any, mass: NDArray[np.float64]) -> None:
        """Show `mass` on a scale from 0 to its peak."""
        artist.set_array(mass.reshape(self.shape or -1))
        artist.set_clim(0, mass.max() or 1)

    def _draw_network(self, ax: Axes, blank: NDArray[np.float64], diameter: float) -> Any:
        crowded = len(self.points) > _MOST_VECTOR_VERTICES
        width = float(np.clip(diameter / 8, 0.25, 0.9))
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
                ax.annotate("", tip, tail, arrowprops=arrow, size=diameter, zorder=1)
        return ax.scatter(
            self.points[:, 0],
            self.points[:, 1],
            s=max(diameter, 2) ** 2,
            c=blank,
            cmap=_MASS_COLOURS,
            vmin=0,
            vmax=1,
            edgecolors=_OUTLINE_COLOUR,
            linewidths=0.5 if diameter > 4 else 0,
            rasterized=crowded,
            zorder=3,
        )
