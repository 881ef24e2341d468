"""A graph drawn as a map that can be coloured by vertex: cells for a grid, else dots and lines."""

from math import ceil, floor, log10
from typing import Any

import networkx as nx
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from ..graphs import closed_cells, positions, raster_shape
from ..maps import grid_of

Floats = NDArray[np.float64]

CLOSED_COLOUR = "#8d857a66"

_MASS_COLOURS = ListedColormap(colormaps["Blues"](np.linspace(0, 0.92, 256)))
_EDGE_COLOUR = "#b4b9c0"
_OUTLINE_COLOUR = "#6b7280"
_MOST_RULED_CELLS = 40
_MOST_BLOCKS_ACROSS = 350
_MOST_VERTICES_SHOWN_WHOLE = 2000
_MOST_ARROWS = 500
_MOST_VECTOR_VERTICES = 3000


class BaseMap:
    """The geometry of a graph, worked out once and drawn on any number of axes.

    A large graph is cropped to the surroundings of the vertices in `around`.

    Attributes:
        points: Where each vertex is drawn.
        gap: The usual distance between neighbouring vertices.
        spacing: The same as a fraction of the view.
    """

    def __init__(self, graph: nx.Graph, *, cells: bool = True, around: ArrayLike = ()) -> None:
        self.shape = raster_shape(graph) if cells else None
        self.closed = closed_cells(graph) if cells else None
        self._grid = grid_of(graph) if cells else None
        if self.shape:
            rows, columns = np.divmod(np.arange(len(graph)), self.shape[1])
            self.points = np.column_stack([columns, -rows]).astype(float)
            self.gap, margin = 1.0, 0.5
        else:
            self.points = np.array(list(positions(graph).values()))
            index = {vertex: place for place, vertex in enumerate(graph)}
            ends = np.array([(index[a], index[b]) for a, b in graph.edges], int).reshape(-1, 2)
            self._segments = self.points[ends]
            self._one_way = np.array([not graph.has_edge(b, a) for a, b in graph.edges], bool)
            span = float(np.ptp(self.points, axis=0).max()) or 1.0
            gaps = np.asarray(KDTree(self.points).query(self.points, k=[2])[0])
            self.gap = float(np.clip(np.median(gaps), span / 1000, span / 10))
            margin = (span + 20 * self.gap) / 40
        self._view = np.array([self.points.min(axis=0) - margin, self.points.max(axis=0) + margin])
        if np.size(around) and len(self.points) > _MOST_VERTICES_SHOWN_WHOLE:
            self._view = _around(self.points[np.asarray(around)], self._view, 20 * self.gap)
        if self.shape:
            self._view = np.round(self._view - 0.5) + 0.5
        low, high = self._view
        self._in_view = ((self.points >= low) & (self.points <= high)).all(axis=1)
        width, height = high - low
        self.cropped = not self._in_view.all()
        self.spacing = float(self.gap / max(width, height, 1e-300))
        self.aspect = float(np.clip(height / width, 0.3, 1.6))
        self._block = ceil(max(width, height) / _MOST_BLOCKS_ACROSS)

    def draw(self, ax: Axes, size: float) -> Any:
        """Draw on axes about `size` points across, and return the artist that takes the colours."""
        low, high = self._view
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[], aspect="equal")
        ax.grid(visible=False)
        for spine in ax.spines.values():
            spine.set(visible=self.shape is not None, color=_EDGE_COLOUR)
        if self.shape is None:
            return self._draw_network(ax, diameter=min(0.55 * self.spacing * size, 12))
        return self._draw_cells(ax)

    def colour(self, artist: Any, mass: Floats) -> None:
        """Show `mass` on a scale from 0 to its peak in view."""
        artist.set_array(self._blocks(mass) if self.shape else mass)
        artist.set_clim(0, mass[self._in_view].max() or 1)

    def outline(self, vertices: NDArray[np.integer]) -> list[Floats]:
        """Lines around some vertices: the border of their cells, or else a ring about each."""
        if self.shape is None:
            angles = np.linspace(0, 2 * np.pi, 25)
            ring = 0.45 * self.gap * np.column_stack([np.cos(angles), np.sin(angles)])
            return [point + ring for point in self.points[vertices]]
        inside = set(map(tuple, self.points[vertices].tolist()))
        return [
            np.array([[2 * x + dx - dy, 2 * y + dy - dx], [2 * x + dx + dy, 2 * y + dy + dx]]) / 2
            for x, y in sorted(inside)
            for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))
            if (x + dx, y + dy) not in inside
        ]

    def _blocks(self, values: NDArray[Any]) -> NDArray[Any]:
        """The cells in view. If they are too small to see, the largest of each block of them."""
        width, height = (self._view[1] - self._view[0]).astype(int)
        cells = values[self._in_view].reshape(height, width)
        cells = np.maximum.reduceat(cells, np.arange(0, height, self._block), axis=0)
        return np.maximum.reduceat(cells, np.arange(0, width, self._block), axis=1)

    def _draw_cells(self, ax: Axes) -> Any:
        (left, bottom), (right, top) = self._view
        if max(right - left, top - bottom) <= _MOST_RULED_CELLS:
            rule: dict[str, Any] = {"color": _EDGE_COLOUR, "linewidth": 0.3, "zorder": 1}
            ax.vlines(np.arange(left, right), bottom, top, **rule)
            ax.hlines(np.arange(bottom, top), left, right, **rule)
        blank = self._blocks(np.zeros(len(self.points)))
        height, width = np.multiply(blank.shape, self._block)
        placed: dict[str, Any] = {"extent": (left, left + width, top - height, top), "vmin": 0}
        placed |= {"vmax": 1, "origin": "upper", "interpolation": "nearest"}
        image = ax.imshow(blank, _MASS_COLOURS, **placed)
        if self.closed is not None:
            ax.imshow(self._blocks(self.closed), ListedColormap(["none", CLOSED_COLOUR]), **placed)
        if self._grid and self._grid.on_earth:
            _draw_scale(ax, (right - left) * self._grid.cell_metres()[1])
        return image

    def _draw_network(self, ax: Axes, diameter: float) -> Any:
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
            c=np.zeros(len(self.points)),
            cmap=_MASS_COLOURS,
            vmin=0,
            vmax=1,
            edgecolors=_OUTLINE_COLOUR,
            linewidths=0.5 if diameter > 4 else 0.2,
            rasterized=crowded,
            zorder=3,
        )


def _draw_scale(ax: Axes, metres_across: float) -> None:
    """A bar of a round length, up to a quarter of the view."""
    power = 10.0 ** floor(log10(metres_across / 4))
    metres = max(digit * power for digit in (1, 2, 5) if digit * power <= metres_across / 3.999)
    look: dict[str, Any] = {"color": "#374151", "transform": ax.transAxes, "zorder": 6}
    look["path_effects"] = [withStroke(linewidth=2.5, foreground="white")]
    ax.plot([0.04, 0.04 + metres / metres_across], [0.04, 0.04], lw=1.2, **look)
    text = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
    ax.text(0.04, 0.055, text, size=7, va="bottom", **look)


def _around(points: Floats, whole: Floats, least: float) -> Floats:
    """A square half as wide again as the points, unless that is most of the map anyway."""
    reach = max(0.75 * float(np.ptp(points, axis=0).max()), least)
    if 2 * reach > 0.8 * np.ptp(whole, axis=0).max():
        return whole
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.clip([middle - reach, middle + reach], whole[0], whole[1])
