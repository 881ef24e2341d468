"""Graphs: built-in families, users' files, and where their vertices lie."""

from ._adjacency import adjacency as adjacency
from ._cells import Cells as Cells
from ._cells import Lattice as Lattice
from ._cells import closed_cells as closed_cells
from ._cells import raster_shape as raster_shape
from ._load import GraphLike as GraphLike
from ._load import graph_files, load_graph, load_graphs
from ._load import known_order as known_order
from ._names import VertexIndex as VertexIndex
from ._names import check_look_alikes as check_look_alikes
from ._places import off_the_map as off_the_map
from ._positions import coordinates, positions
from ._positions import edge_line as edge_line
from ._positions import georeference as georeference
from ._positions import given_positions as given_positions
from ._spec import GraphSpec as GraphSpec
from ._spec import is_path as is_path

__all__ = ["coordinates", "graph_files", "load_graph", "load_graphs", "positions"]
