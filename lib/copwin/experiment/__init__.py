"""The machinery of experiments: runs and their store, the workflow's jobs, exhibits, the report.

It knows no study. Data flows one way: config -> runs -> records -> notebooks -> report. Names load
on first use, so that a job imports only what it needs.

    the config     _config_files reads it; _section is what its parts have in common
    the workflow   _pipeline is what the Snakefile knows; __main__ is one job; _logs is its log
    runs           _runs names them, by _digests of their _sources; _batch makes them;
                   _store keeps them, and _provenance says where they came from
    notebooks      _notebook executes one; _folder is where it reads, and adds its _exhibits
    figures        _canvas, _style
    tables         _table, written by _table_formats, _latex and _latex_text;
                   _marked_tables puts one into a page of the manual
    the report     _report, from _pages and the templates in pages/
    every file     _writing leaves no half of one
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
