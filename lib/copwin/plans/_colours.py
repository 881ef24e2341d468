"""A searcher has one colour, in pictures and on maps. None is blue, which shows the mass."""

_COLOURS = ("#d55e00", "#009e73", "#b5369b", "#222222", "#d9a400", "#6a3d9a", "#8c510a", "#7a9a01")


def searcher_colour(searcher: int) -> str:
    """The colour of a searcher counted from 0, as `#rrggbb`."""
    return _COLOURS[searcher % len(_COLOURS)]
