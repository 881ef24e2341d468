"""Search and pursuit on graphs. The names below load on first use, to keep start-up short."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
