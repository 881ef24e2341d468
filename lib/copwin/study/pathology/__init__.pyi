from ._claims import verdicts
from ._figures import plot_dependent, plot_independent, plot_puzzles, plot_thresholds
from ._grid import batches
from ._tables import Study, puzzle_summary, read_study

__all__ = [
    "Study",
    "batches",
    "plot_dependent",
    "plot_independent",
    "plot_puzzles",
    "plot_thresholds",
    "puzzle_summary",
    "read_study",
    "verdicts",
]
