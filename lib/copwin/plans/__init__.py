"""A plan as a table, a CSV or GeoJSON file, a picture or an animation."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
