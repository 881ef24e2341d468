"""The machinery of experiments: runs and their store, the workflow's jobs, exhibits, the report.

It knows no study. Data flows one way: config -> runs -> records -> notebooks -> report. Names load
on first use, so that a job imports only what it needs.
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [
    "Batch",
    "Finding",
    "Record",
    "ResultsFolder",
    "Run",
    "Table",
    "data_of",
    "plain",
    "use_style",
    "with_data",
]
