"""Bounds on the gain still to come, and orders of moves, for depth-first search."""
