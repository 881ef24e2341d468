"""The figures, tables and verdicts of the search study. Nothing here solves anything.

Each function takes the `Study` that `read_study` returns, and works on any grid. Where the grid
lacks what a figure or table needs, it says so in place of the data.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
