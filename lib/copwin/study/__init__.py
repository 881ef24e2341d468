"""Studies: grids of runs, their stored results, and the figures and tables made from them.

Data flows one way: config -> runs -> tables -> notebooks -> report. The names below load on
first use, so that a job imports only what it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
