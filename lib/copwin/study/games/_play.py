"""A played-out game, drawn on its graph."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.optimize import linear_sum_assignment

from ... import games
from ..._errors import InputError
from ..._files import validated
from ..._shown_once import ShownOnce
from ...experiment import COLOURS, TEXT_WIDTH, ResultsFolder, with_data
from ...graphs import load_graph
from ...plans import BaseMap
from ._config import GamesConfig

_COP: dict[str, Any] = {"marker": "o", "color": COLOURS[0], "markersize": 9}
_ROBBER: dict[str, Any] = {"marker": "D", "color": COLOURS[1], "markersize": 6}
_CAUGHT: dict[str, Any] = {"marker": "X", "color": COLOURS[1], "markersize": 7}


def draw_play(graph: nx.Graph, play: games.Play, *, panels: int = 12) -> Figure:
    """The opening and the end of each round, with arrows for the moves of that round.

    A play with more rounds than `panels` has its first rounds drawn, and its last.

    Args:
        graph: The graph of the game.
        play: From the `play()` of its solution.
        panels: The most panels to draw.

    Example:
        >>> graph = nx.path_graph(5)
        >>> play = games.solve(games.classic(graph)).play()
        >>> draw_play(graph, play).axes[-1].get_title()
        'round 2: captured'
    """
    positions = _positions(play)
    if panels < 1:
        raise InputError(f"panels must be 1 or more, not {panels}")
    shown = [*range(len(positions) - 1)[: panels - 1], len(positions) - 1]
    chart = BaseMap(graph, cells=False)
    points = dict(zip(graph, chart.points, strict=True))
    rows = ceil(len(shown) / (4 if chart.aspect > 0.5 else 2))
    columns = ceil(len(shown) / rows)
    width = TEXT_WIDTH / max(columns, 2)
    size = (width * columns, 0.35 + rows * (0.3 + width * chart.aspect))
    figure = plt.figure(figsize=size, layout="constrained", FigureClass=ShownOnce)
    for place, number in enumerate(shown, 1):
        ax = figure.add_subplot(rows, columns, place)
        chart.draw(ax, 45 * width)
        caught = play.captured and number == shown[-1]
        title = f"round {number}" if number else "start"
        ax.set_title(title + ": captured" * caught, size=9)
        now, before = positions[number], positions[max(number - 1, 0)]
        _arrows(ax, graph, points, before.cops, now.cops, _COP["color"])
        _arrows(ax, graph, points, [before.robber], [now.robber], _ROBBER["color"])
        for vertex, count in Counter(now.cops).items():
            ax.plot(*points[vertex], **_COP, zorder=5, clip_on=False)
            if count > 1:
                x, y = points[vertex]
                ax.text(
                    x,
                    y,
                    str(count),
                    color="white",
                    size=6,
                    ha="center",
                    va="center_baseline",
                    zorder=6,
                )
        look = _CAUGHT if caught else _ROBBER
        ax.plot(*points[now.robber], **look, mec="white", mew=0.6, zorder=7, clip_on=False)
    keys = {"cop": _COP, "robber": _ROBBER} | ({"capture": _CAUGHT} if play.captured else {})
    handles = [Line2D([], [], linestyle="none", **look) for look in keys.values()]
    figure.legend(
        handles, list(keys), loc="outside lower center", ncols=3, frameon=False, fontsize=8
    )
    marks = [
        (number, player, str(vertex), *points[vertex])
        for number, now in enumerate(positions)
        for player, vertex in [*(("cop", cop) for cop in now.cops), ("robber", now.robber)]
    ]
    return with_data(figure, pd.DataFrame(marks, columns=["round", "player", "vertex", "x", "y"]))


def _positions(play: games.Play) -> list[Any]:
    """Where everyone is after each round. A jailed robber is shown where he was last free."""
    positions = list(play.by_round)
    if positions[-1] == games.JAIL and len(play.states) > 1:
        positions[-1] = play.states[-2]
    if not all(isinstance(state, games.Position | games.DynamicPosition) for state in positions):
        raise InputError("only a play whose states are Position(cops, robber) can be drawn")
    return positions


def _arrows(
    ax: Axes,
    graph: nx.Graph,
    points: dict[Hashable, Any],
    tails: Sequence[Hashable],
    heads: Sequence[Hashable],
    colour: str,
) -> None:
    """Cops are alike, so a state does not say who went where. Pair them off along edges."""
    strain = [[0 if a == b else 1 if graph.has_edge(a, b) else 1000 for b in heads] for a in tails]
    arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "linewidth": 1.2}
    for i, j in np.transpose(linear_sum_assignment(np.array(strain))).tolist():
        if tails[i] != heads[j]:
            tail, head = points[tails[i]], points[heads[j]]
            ax.annotate("", tail + 0.85 * (head - tail), tail, arrowprops=arrow, size=7, zorder=4)


def play_figure(results: ResultsFolder) -> Figure:
    """The game that the config names, played out between optimal strategies.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results, games
        >>> games.play_figure(Results("results")).axes[0].get_title()
        'start'
    """
    config = validated(GamesConfig, results.provenance["config"]["games"])
    graph = load_graph(config.play.graph.graph, base=results.folder.parent)
    options = config.options_of(config.play.variant)
    game = games.build_variant(config.play.variant.game, graph, **options)
    return draw_play(graph, games.solve(game).play(seed=config.play.seed))
