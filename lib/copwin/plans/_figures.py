"""Pictures and animations of a plan over the moving probability map."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .._errors import InputError
from .._shown_once import ShownOnce
from ..graphs import load_graph
from ..problem import Problem
from ._base_map import BaseMap
from ._checks import PLOT_SUFFIXES, checked_suffix
from ._panel import PLAIN_TEXT, Panel
from ._scored import ScoredPlan

_PANELS = 6
_PANEL_INCHES = 3.0
_FINE_PANEL_INCHES = 4.2
_FRAME_INCHES = 5.0
_KEY_INCHES = (1.35, 0.19)
_FINE_SPACING = 1 / 100
_POINTS_PER_INCH = 72
_MOST_FRAMES = 120
_COLOUR_NOTE = "Blue: the probability that the target is there and not yet found"


def draw_graph(graph: nx.Graph | str, *, labels: bool = False, ax: Axes | None = None) -> Axes:
    """Draw a graph's vertices and edges.

    Args:
        graph: A networkx graph, a built-in's name or a path.
        labels: Whether to write the vertices' names.
        ax: The axes to draw on; new ones by default.

    Example:
        >>> ax = draw_graph("cycle:3", labels=True)
        >>> [text.get_text() for text in ax.texts]
        ['0', '1', '2']
        >>> plt.close()
    """
    loaded = load_graph(graph)
    chart = BaseMap(loaded, cells=False)
    ax = ax or _new_figure(figsize=(7, 7 * chart.aspect)).add_subplot()
    chart.draw(ax, _points_across(ax))
    for vertex, point in zip(loaded, chart.points, strict=True) if labels else ():
        ax.annotate(
            fill(str(vertex), 12, break_long_words=False),
            point,
            (0, 7),
            textcoords="offset points",
            ha="center",
            size=5.5,
            **PLAIN_TEXT,
        )
    return ax


def draw_step(problem: Problem, path: Any, step: int, *, ax: Axes | None = None) -> Axes:
    """Draw the searchers at one step, over the undetected mass that they meet there.

    Args:
        problem: The problem.
        path: A plan, in any form that `score` takes.
        step: The step, counted from 1.
        ax: The axes to draw on; new ones by default.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> draw_step(Problem("path:3", **keys), [1, 1], 2).get_title("left").splitlines()
        ['Step 2, at 1', '75.0% found']
        >>> plt.close()
    """
    scored = ScoredPlan.of(problem, path)
    if step not in range(1, problem.horizon + 1):
        raise InputError(f"the step must be from 1 to {problem.horizon}, not {step!r}")
    ax = ax or _new_figure().add_subplot()
    Panel(ax, _chart(scored), _points_across(ax), scored).show(next(scored.snapshots([int(step)])))
    return ax


def draw_plan(problem: Problem, path: Any, *, panels: int = 6) -> Figure:
    """Draw evenly spaced steps of a plan side by side, each on its own colour scale.

    Args:
        problem: The problem.
        path: A plan, in any form that `score` takes.
        panels: The most steps to draw. They begin after those that all searchers have `done`, and
            leave out those at either end in which nobody is on duty.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> len(draw_plan(Problem("path:3", **keys), [1, 1]).axes)
        2
        >>> plt.close()
    """
    if panels < 1:
        raise InputError(f"draw at least one panel, not {panels}")
    scored = ScoredPlan.of(problem, path)
    return _draw_panels(_new_figure(), scored, panels)


def save_plot(problem: Problem, path: Any, file: str | Path) -> None:
    """Write the picture that `draw_plan` makes or, to a `.gif`, an animation of the steps.

    Args:
        problem: The problem.
        path: A plan, in any form that `score` takes.
        file: The file to write, ending in `.png`, `.pdf`, `.svg`, `.jpg` or `.gif`.

    Example:
        >>> import tempfile
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     save_plot(Problem("path:3", **keys), [1, 1], file := Path(folder, "plan.gif"))
        ...     file.read_bytes()[:3]
        b'GIF'
    """
    suffix, scored = checked_suffix(Path(file), PLOT_SUFFIXES), ScoredPlan.of(problem, path)
    if suffix != ".gif":
        _draw_panels(Figure(layout="constrained"), scored, _PANELS).savefig(file, dpi=180)
        return
    first, *rest = _frames(scored)
    # About ten seconds in all, then a pause on the finished plan.
    pace = int(np.clip(10_000 / (len(rest) + 1), 80, 600))
    durations = [pace] * len(rest) + [2000]
    first.save(file, save_all=True, append_images=rest, duration=durations, loop=0)


def _new_figure(**options: Any) -> Figure:
    return plt.figure(FigureClass=ShownOnce, layout="constrained", **options)


def _draw_panels(figure: Figure, scored: ScoredPlan, panels: int) -> Figure:
    chart, horizon = _chart(scored), scored.core.horizon
    first = min(horizon, 1 + int(scored.made.min()))
    if len(busy := np.flatnonzero(scored.on_duty[:, first - 1 :].any(axis=0)) + first):
        first, horizon = int(busy[0]), int(busy[-1])
    steps = _spread(first, horizon, panels)
    columns = 2 if len(steps) == 4 else min(len(steps), 3)
    rows = ceil(len(steps) / columns)
    inches = _FINE_PANEL_INCHES if chart.spacing < _FINE_SPACING else _PANEL_INCHES
    inches = inches if columns > 1 else _FRAME_INCHES
    for place, snapshot in enumerate(scored.snapshots(steps), start=1):
        ax = figure.add_subplot(rows, columns, place)
        panel = Panel(ax, chart, inches * _POINTS_PER_INCH, scored)
        panel.show(snapshot)
    width = columns * (inches + 0.7)
    legend = _add_legend(figure, panel, width, "outside lower center")
    figure.set_size_inches(width, rows * (inches * chart.aspect + _title_inches(scored)) + legend)
    return figure


def _frames(scored: ScoredPlan) -> Iterator[Image.Image]:
    chart, figure = _chart(scored), Figure(dpi=110)
    canvas = FigureCanvasAgg(figure)
    # Fixed margins, or the map would jump about as the colour bar's labels change.
    ax = figure.add_axes((0, 0, 1, 1))
    panel = Panel(ax, chart, _FRAME_INCHES * _POINTS_PER_INCH, scored)
    width, tall = _FRAME_INCHES + 1.1, _FRAME_INCHES * chart.aspect
    below = _add_legend(figure, panel, width, "lower center") + 0.15
    figure.set_size_inches(width, height := below + tall + _title_inches(scored))
    ax.set_position((0.2 / width, below / height, _FRAME_INCHES / width, tall / height))
    for snapshot in scored.snapshots(_spread(1, scored.core.horizon, _MOST_FRAMES)):
        panel.show(snapshot)
        canvas.draw()
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        # Other methods dull the thin routes, and without k-means the pale blues turn green.
        yield pixels.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1000)


def _chart(scored: ScoredPlan) -> BaseMap:
    """A map that holds the routes, and all that is seen from them."""
    team = range(len(scored.paths))
    shown = [part for who in team for part in (scored.stops(who)[1], scored.in_sight(who))]
    return BaseMap(scored.problem.graph, around=np.concatenate(shown))


def _title_inches(scored: ScoredPlan) -> float:
    return 0.7 if scored.core.modes else 0.55


def _spread(first: int, last: int, count: int) -> set[int]:
    """Up to `count` steps, evenly spaced, that include the last."""
    return set(np.linspace(last, first, min(count, last - first + 1)).round().astype(int).tolist())


def _points_across(ax: Axes) -> float:
    box = ax.get_window_extent()
    return min(box.width, box.height) / ax.figure.dpi * _POINTS_PER_INCH


def _add_legend(figure: Figure, panel: Panel, inches: float, place: Any) -> float:
    """Add a legend at most so wide, and return the height that it needs."""
    keys = panel.keys()
    rows = ceil(len(keys) / (inches // _KEY_INCHES[0]))
    figure.legend(
        list(keys.values()),
        list(keys),
        loc=place,
        ncols=ceil(len(keys) / rows),
        frameon=False,
        fontsize=8,
        title=_COLOUR_NOTE + " (map cropped)" * panel.chart.cropped,
        title_fontsize=8,
    )
    return 0.4 + rows * _KEY_INCHES[1]
