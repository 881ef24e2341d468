"""Graphs: built-in families, users' files, and where to draw the vertices."""

from ._load import load_graph
from ._positions import positions

__all__ = ["load_graph", "positions"]
