"""The lookahead-pathology study: its grid, tables, figures and verdicts."""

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
