"""Graphs: built-in families, users' files, and where their vertices lie."""

from ._lattices import raster_shape as raster_shape
from ._load import GraphLike as GraphLike
from ._load import graph_files, load_graph, load_graphs
from ._load import known_order as known_order
from ._names import VertexIndex as VertexIndex
from ._positions import coordinates, positions
from ._spec import GraphSpec as GraphSpec
from ._spec import is_path as is_path

__all__ = ["coordinates", "graph_files", "load_graph", "load_graphs", "positions"]
