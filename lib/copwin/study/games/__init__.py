"""The games study, and the drawing of played-out strategies.

`_config` is its section of the config, `_grid` lists its runs, and `_jobs` makes them. `_results`
turns them into tables and findings, `_figures` plots those, and `_play` draws one game.
`_rules` defines the variants for the report.
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [
    "GamesResults",
    "capture_figure",
    "cop_number_figure",
    "draw_play",
    "findings",
    "load_games",
    "play_figure",
    "randomness_figure",
    "rules",
    "seeing_figure",
]
