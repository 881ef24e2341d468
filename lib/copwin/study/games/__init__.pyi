from ._figures import capture_figure, cop_number_figure, randomness_figure, seeing_figure
from ._play import draw_play, play_figure
from ._tables import GamesResults, load_games

__all__ = [
    "GamesResults",
    "capture_figure",
    "cop_number_figure",
    "draw_play",
    "load_games",
    "play_figure",
    "randomness_figure",
    "seeing_figure",
]
