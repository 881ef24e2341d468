"""Graphs: built-in families, users' files, and where their vertices lie.

_load, _spec         `load_graph`, and what a user may write for it
_families            the built-ins' names; `_cells`, `_named` and `_random` build them
_graph_file          chooses a file's reader, which returns a `_listing`:
    _edge_list, _adjacency_files          delimited text
    _nested_formats, _numbered_formats    GraphML, GML and JSON; graph6, Pajek and DIMACS
_names, _places      finding a vertex by its name, or by where it is
_positions           vertices and edges on the Earth and the page; else `_computed_positions`
"""

from ._cells import Cells as Cells
from ._cells import Lattice as Lattice
from ._cells import adjacency as adjacency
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
