"""The proofs study: each instance of the search study is solved with a proof, which is checked.

`_config` is its section of the config, `_grid` lists its runs, `_jobs` makes them, and `_results`
turns them into tables.
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["findings", "load_proofs", "summary"]
