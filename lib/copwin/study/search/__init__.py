"""The search study: a grid of instances, each given to every solver.

the config   _config, with its _axes and _solvers; _check looks at its files and graphs
instances    _instances, from a grid, from _problem_files or from the _literature
runs         _grid lists them, and _solve makes one
results      _results has the tables, with their _columns; _contradictions finds false bounds
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["SearchResults", "load_search"]
