"""The studies: each a section of the config, a grid of runs, and the exhibits made from them.

`search`, `games` and `pathology` make runs. `compare` sets any solvers of the search study side by
side, and `thesis` is one use of it. `copwin.experiment` has the machinery that they share.
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["Batch", "Record", "Results", "Run", "load_results", "plain", "use_style"]
