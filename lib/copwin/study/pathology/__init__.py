"""The lookahead-pathology study: its grid, tables, figures and verdicts.

`_config` is its section of the config, `_grid` lists its runs, and `_jobs` makes them. `_results`
turns them into tables, `_figures` plots those, and `_claims` judges the paper, helped by `_growth`.
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [
    "Study",
    "batches",
    "findings",
    "plot_dependent",
    "plot_independent",
    "plot_puzzles",
    "plot_thresholds",
    "puzzle_summary",
    "read_study",
    "verdicts",
]
