"""What the figures share: panels, labels and legends."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import ceil
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from .._shown_once import ShownOnce
from ._style import TEXT_WIDTH, plain

_LEGEND_CHARACTERS = 96
_LEGEND_LINE_INCHES = 0.17


def label(text: object, width: int = 26) -> str:
    """A user's text as a plain label, wrapped or shortened lest it crowd out the data."""
    whole = str(text)
    half = width - 4
    if len(whole) > 2 * half:  # Long names tend to differ at one end or the other.
        return plain(f"{whole[:half]}\N{HORIZONTAL ELLIPSIS}\n{whole[-half:]}")
    return plain(fill(whole, width))


def crash_note(count: int, space: str = " ") -> str:
    """What to add to a label whose data lack this many runs."""
    return f"{space}[{count:,} crashed]" if count else ""


def columns_for(count: int, across: int = 3) -> int:
    """How many of `count` panels go in a row, for rows as even as may be."""
    return ceil(count / ceil(count / across))


def panels(
    count: int,
    height: float,
    *,
    across: int = 3,
    extra: float = 0.6,
    wide: bool = False,
    **options: Any,
) -> tuple[Figure, list[Axes]]:
    """A page-wide figure with `count` panels, each `height` inches high, and `extra` for labels.

    A lone panel is narrower than the page, unless `wide`.
    """
    columns = columns_for(count, across)
    rows = ceil(count / columns)
    width = TEXT_WIDTH if wide or columns > 1 else 0.65 * TEXT_WIDTH
    figure, grid = plt.subplots(
        rows,
        columns,
        figsize=(width, rows * height + extra),
        squeeze=False,
        FigureClass=ShownOnce,
        **options,
    )
    axes = list(grid.flat)
    for spare in range(count, len(axes)):
        axes[spare].remove()
        axes[spare - columns].tick_params(labelbottom=True)
    return figure, axes[:count]


def notice(text: str) -> Figure:
    """What stands in for a figure that this grid cannot fill."""
    figure = plt.figure(figsize=(TEXT_WIDTH, 0.6), FigureClass=ShownOnce)
    figure.text(0.5, 0.5, plain(text), ha="center", va="center", color="0.3")
    return figure


def legend_below(figure: Figure, entries: Iterable[tuple[Any, str]]) -> None:
    """Add a legend of artists and their labels, and the height that it needs."""
    handles, labels = zip(*entries, strict=True)
    lines = [text.split("\n") for text in labels]
    widest = max(len(line) for text in lines for line in text) + 8
    fitting = max(1, int(_LEGEND_CHARACTERS * figure.get_figwidth() / TEXT_WIDTH / widest))
    rows = ceil(len(labels) / fitting)
    columns = ceil(len(labels) / rows)
    # A handle is long enough to show the whole of a pattern of dashes.
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, handlelength=3)
    height = rows * max(map(len, lines)) * _LEGEND_LINE_INCHES
    figure.set_figheight(figure.get_figheight() + height)


@contextmanager
def layout_kept(figure: Figure) -> Iterator[None]:
    """Leave a figure's panels where they are. Placing them takes longer than drawing them."""
    engine = figure.get_layout_engine()
    with plt.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
        try:
            yield
        finally:
            figure.set_layout_engine(engine)


def label_decades(ax: Axes) -> None:
    """Label a logarithmic x axis at powers of ten, widening it if it has fewer than two."""
    low, high = np.log10(ax.get_xlim())
    if np.floor(high) <= np.ceil(low):
        ax.set_xlim(10 ** np.floor(low), 10 ** np.ceil(high))
    ax.xaxis.set_minor_locator(NullLocator())
