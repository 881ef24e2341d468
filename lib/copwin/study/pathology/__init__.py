"""The lookahead-pathology study: its grid, tables, figures and verdicts."""

import lazy_loader

# The workflow's jobs import this package too, and must not wait for pandas and matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
