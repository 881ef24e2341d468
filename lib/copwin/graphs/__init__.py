"""Graphs: built-in families, users' files, and where their vertices lie."""

from ._load import graph_files, load_graph, load_graphs
from ._positions import coordinates, positions

__all__ = ["coordinates", "graph_files", "load_graph", "load_graphs", "positions"]
