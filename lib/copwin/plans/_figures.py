"""Pictures and animations of a plan over the moving probability map."""

from collections.abc import Hashable, Iterable, Iterator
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
from ..graphs import load_graph
from ..problem import Problem
from ._formats import plot_suffix
from ._map import Map
from ._scene import PLAIN_TEXT, Scene, moments
from ._table import route_indices

_PANEL_INCHES = 3.0
_FRAME_INCHES = 5.0
_POINTS_PER_INCH = 72
_MOST_FRAMES = 120
_COLOUR_NOTE = "Colour: the probability that the target is there and not yet found"


def draw_graph(graph: nx.Graph | str, *, labels: bool = False, ax: Axes | None = None) -> Axes:
    """Draw a graph's vertices and edges, and with `labels` the vertices' names."""
    loaded = load_graph(graph)
    chart = Map(loaded, cells=False)
    ax = ax or plt.subplots(figsize=(7, 7 * chart.aspect), layout="constrained")[1]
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


def draw_step(
    problem: Problem, path: Iterable[Hashable], step: int, *, ax: Axes | None = None
) -> Axes:
    """Draw the searcher at `step`, counted from 1, over the undetected mass that it meets there."""
    plan = list(path)
    moment = next(moments(problem, plan, [step]), None)
    if moment is None:
        raise InputError(f"the step must be from 1 to {problem.horizon}, not {step!r}")
    ax = ax or plt.subplots(layout="constrained")[1]
    Scene(ax, _chart(problem, plan), _points_across(ax)).show(moment)
    return ax


def draw_plan(problem: Problem, path: Iterable[Hashable], *, panels: int = 6) -> Figure:
    """Draw evenly spaced steps of a plan side by side, each on its own colour scale."""
    if panels < 1:
        raise InputError(f"draw at least one panel, not {panels}")
    plan = list(path)
    chart = _chart(problem, plan)
    shown = list(moments(problem, plan, _spread(problem.horizon, panels)))
    columns = 2 if len(shown) == 4 else min(len(shown), 3)
    rows = ceil(len(shown) / columns)
    inches = _PANEL_INCHES if columns > 1 else _FRAME_INCHES
    size = (columns * (inches + 0.7), rows * (inches * chart.aspect + 0.55) + 0.6)
    figure = plt.figure(figsize=size, layout="constrained")
    for place, moment in enumerate(shown, start=1):
        ax = figure.add_subplot(rows, columns, place)
        scene = Scene(ax, chart, inches * _POINTS_PER_INCH)
        scene.show(moment)
    _add_legend(figure, scene)
    return figure


def save_plot(problem: Problem, path: Iterable[Hashable], file: str | Path) -> None:
    """Write the picture that `draw_plan` makes or, to a `.gif`, an animation of the steps."""
    if plot_suffix(Path(file)) == ".gif":
        first, *rest = _frames(problem, list(path))
        # About ten seconds in all, then a pause on the finished plan.
        pace = int(np.clip(10_000 / (len(rest) + 1), 80, 600))
        durations = [pace] * len(rest) + [2000]
        first.save(file, save_all=True, append_images=rest, duration=durations, loop=0)
        return
    figure = draw_plan(problem, path)
    try:
        figure.savefig(file, dpi=180)
    finally:
        plt.close(figure)


def _frames(problem: Problem, plan: list[Hashable]) -> Iterator[Image.Image]:
    shown = moments(problem, plan, _spread(problem.horizon, _MOST_FRAMES))
    chart = _chart(problem, plan)
    width, height = _FRAME_INCHES + 1.1, _FRAME_INCHES * chart.aspect + 1.3
    figure = Figure(figsize=(width, height), dpi=110)
    canvas = FigureCanvasAgg(figure)
    # Fixed margins, or the map would jump about as the colour bar's labels change.
    ax = figure.add_axes((0.2 / width, 0.75 / height, _FRAME_INCHES / width, 1 - 1.3 / height))
    scene = Scene(ax, chart, _FRAME_INCHES * _POINTS_PER_INCH)
    _add_legend(figure, scene, "lower center")
    for moment in shown:
        scene.show(moment)
        canvas.draw()
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        yield pixels.quantize(method=Image.Quantize.MAXCOVERAGE)


def _chart(problem: Problem, plan: list[Hashable]) -> Map:
    return Map(problem.graph, route=route_indices(problem, plan))


def _spread(horizon: int, count: int) -> set[int]:
    """Up to `count` steps, evenly spaced, that include the last."""
    return set(np.linspace(horizon, 1, min(count, horizon)).round().astype(int).tolist())


def _points_across(ax: Axes) -> float:
    box = ax.get_window_extent()
    return min(box.width, box.height) / ax.figure.dpi * _POINTS_PER_INCH


def _add_legend(figure: Figure, scene: Scene, place: Any = "outside lower center") -> None:
    legend = figure.legend(
        handles=scene.legend_handles,
        loc=place,
        ncols=4,
        frameon=False,
        fontsize=8,
        title=_COLOUR_NOTE + " (map cropped)" * scene.chart.cropped,
        title_fontsize=8,
    )
    legend.get_lines()[2].set_markersize(8)
