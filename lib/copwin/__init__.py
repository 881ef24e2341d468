"""Search and pursuit on graphs. The names below load on first use, to keep start-up short."""

from pathlib import Path

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# `from copwin import *` must not replace a user's own `problem` or `graphs` with a package.
__all__ = [name for name in __all__ if not Path(__file__).with_name(name).is_dir()]
