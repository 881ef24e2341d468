"""The search study: a grid of instances, each given to every solver."""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["SearchResults", "load_search"]
