"""The thesis's Figures 4.4, 4.6 and 4.8."""

import json
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from ...experiment import (
    BLUE,
    GREY,
    RED,
    columns_for,
    crash_note,
    label,
    label_decades,
    legend_below,
    notice,
    panels,
    plain,
    with_data,
)
from ...graphs import positions
from ...plans import draw_graph
from ...problem import Problem
from ..compare import Runs, by_value, by_work_to_reach, colours_of, graph_label
from ._study import Study

RHO = "\N{GREEK SMALL LETTER RHO}"
_AROUND: dict[str, Any] = {
    "mfc": "none",
    "mew": 1.3,
    "zorder": 5,
    "clip_on": False,
    "in_layout": False,
}
_MOST_NUMBERED, _LONGEST_NUMBER = 200, 3
_LINES: list[dict[str, Any]] = [{"color": RED}, {"color": BLUE, "linestyle": (0, (3, 1))}]
_EFFORT_LABELS = {"seconds": "time (s)", "backtracks": "backtracks"}


def draw_graphs(study: Study) -> Figure:
    """Figure 4.4: each graph, with the searcher's start and the target's likeliest vertex.

    The vertices of a small graph show their numbers, so that a plan can be followed on it.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.draw_graphs(study).axes[1].get_title()
        'tunnels (GL, stand-in)'
    """
    figure, axes = panels(len(study.problems), height=2.9, across=2, extra=0.15)
    vertices = []
    for ax, (name, problem) in zip(axes, study.problems.items(), strict=True):
        draw_graph(problem.graph, ax=ax)
        points = np.array(list(positions(problem.graph).values()))
        (start,) = ax.plot(*points[list(problem.starts)].T, "s", mec=BLUE, ms=11, **_AROUND)
        peak = points[[problem.prior.argmax()]] if np.ptp(problem.prior) else points[:0]
        (target,) = ax.plot(*peak.T, "D", mec=RED, ms=10, **_AROUND)
        _number(ax, problem, points)
        ax.set_title(graph_label(study, name))
        _square(ax)
        vertices.append(_vertex_table(name, problem, points))
    legend_below(figure, [(start, "searcher's start"), (target, "peak of the prior")])
    return with_data(figure, pd.concat(vertices))


def draw_cuts(study: Study) -> Figure:
    """Figure 4.6: the cuts of each bound by depth, summed over pod and rho.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.draw_cuts(study).axes[0].get_xlabel()
        'depth, of T = 5'
    """
    cuts, grid, horizon = study.data.cuts, study.instances, study.cuts_horizon
    lost = grid[(grid["horizon"] == horizon) & ~grid.index.isin(cuts["instance"])]
    colours = colours_of(study, study.config.cuts.bounds)
    figure, axes = panels(len(study.problems), height=1.75, sharex=True, sharey=True)
    totals = cuts.groupby(["name", "bound", "depth"], sort=False, as_index=False)[["cuts"]].sum()
    lines = {}
    for ax, name in zip(axes, study.problems, strict=True):
        for bound in study.config.cuts.bounds:
            own = totals[(totals["name"] == name) & (totals["bound"] == bound)]
            counts = own.set_index("depth")["cuts"]
            marker = "^" if bound == "copwin" else "o"
            style: dict[str, Any] = {"marker": marker, "ms": 3.5, "lw": 0.8}
            (lines[bound],) = ax.plot(counts.where(counts > 0), color=colours[bound], **style)
        ax.set_title(graph_label(study, name) + crash_note((lost["name"] == name).sum(), "\n"))
        ax.grid(axis="y")
    most = max([10, *totals["cuts"]])
    axes[0].set(ylim=(0.6, 2 * most), xlim=(0.5, horizon + 0.5), yscale="log")
    axes[0].xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes[0].yaxis.set_minor_locator(NullLocator())
    for ax in axes[-columns_for(len(axes)) :]:
        ax.set_xlabel(f"depth, of T = {horizon}")
    figure.supylabel("children cut")
    legend_below(figure, [(line, label(bound)) for bound, line in lines.items()])
    return with_data(figure, totals)


def draw_incumbents(study: Study) -> Figure:
    """Figure 4.8: incumbents over time where COPWIN fares best, at the median, and worst.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.draw_incumbents(study).axes[0].get_xlabel()
        'time (s)'
    """
    copwin, dmean = study.runs_with("copwin"), study.runs_with("dmean")
    if not (copwin and dmean):
        return notice("This figure needs the solvers copwin and dmean.")
    picks = typical_instances(study, copwin, dmean)
    if not picks:
        return notice(f"On every instance with T = {study.horizon}, copwin or dmean crashed.")
    figure, axes = panels(2 * len(picks), height=1.9, across=len(picks), sharey="col")
    drawn = []
    for column, (role, file) in enumerate(picks.items()):
        courses = [_course(runs, file) for runs in (copwin, dmean)]
        instance = study.instances.loc[file].to_dict()
        drawn += [course.assign(panel=role, best=instance["best"]) for course in courses]
        for ax, effort in zip(axes[column :: len(picks)], _EFFORT_LABELS, strict=True):
            lines = [
                _staircase(ax, c, effort, line) for c, line in zip(courses, _LINES, strict=True)
            ]
            best = ax.axhline(instance["best"], color=GREY, linestyle=":", linewidth=1)
            ax.set(xscale="log", xlabel=_EFFORT_LABELS[effort])
            ax.set_ylim(0, 1.08 * instance["best"] or 1)
            label_decades(ax)
            ax.set_ylabel("" if column else "incumbent's value")
        setting = f"pod {instance['pod_label']}, {RHO} {instance['rho_label']}, T {study.horizon}"
        axes[column].set_title(label(f"{role}: {instance['name']}") + "\n" + label(setting))
    shown = study.instances["horizon"] == study.horizon
    names = {"COPWIN": copwin, "DMEAN": dmean}
    labels = [name + crash_note(runs.crashed[shown].sum()) for name, runs in names.items()]
    entries = [*zip(lines, labels, strict=True), (best, "best plan known")]
    if (copwin.proved | dmean.proved)[list(picks.values())].any():
        entries.append((Line2D([], [], color="0.2", marker="o", linestyle=""), "proved optimal"))
    legend_below(figure, entries)
    return with_data(figure, study.with_settings(pd.concat(drawn).set_index("instance")))


def typical_instances(study: Study, copwin: Runs, dmean: Runs) -> dict[str, str]:
    """The best, median and worst instance for COPWIN: by value at equal work, then by work."""
    leads = pd.DataFrame(
        {
            "value": by_value(copwin, dmean, "work")["lead"].round(6),
            "work": by_work_to_reach(copwin, dmean, better=True)["lead"],
        }
    )
    leads = leads[study.instances["horizon"] == study.horizon].dropna()
    ranked = leads.sort_values(["value", "work"], ascending=False).index
    if len(ranked) < 3:
        return dict(zip(["Best", "Worst"], ranked, strict=False))
    return {"Best": ranked[0], "Median": ranked[len(ranked) // 2], "Worst": ranked[-1]}


def _number(ax: Axes, problem: Problem, points: np.ndarray) -> None:
    names = list(map(str, problem.vertices))
    if len(names) <= _MOST_NUMBERED and max(map(len, names)) <= _LONGEST_NUMBER:
        ax.plot(*points.T, "o", ms=9.5, mfc="white", mec=GREY, mew=0.4, zorder=4, clip_on=False)
        centred: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
        for name, (x, y) in zip(names, points, strict=True):
            ax.text(x, y, plain(name), size=4.5, zorder=6, in_layout=False, **centred)


def _square(ax: Axes) -> None:
    """Centre the view in a square, so that the titles of a row line up."""
    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    x, y = limits.mean(axis=1, keepdims=True) + np.ptp(limits, axis=1).max() * np.array([-0.5, 0.5])
    ax.set(xlim=x, ylim=y)


def _vertex_table(name: str, problem: Problem, points: np.ndarray) -> pd.DataFrame:
    graph = problem.graph
    return pd.DataFrame(
        {
            "name": name,
            "vertex": list(map(str, graph)),
            "x": points[:, 0],
            "y": points[:, 1],
            "start": np.isin(np.arange(len(graph)), problem.starts),
            "prior": problem.prior,
            "neighbours": [json.dumps(list(map(str, graph[v])), ensure_ascii=False) for v in graph],
        }
    )


def _course(runs: Runs, file: str) -> pd.DataFrame:
    """A run's improvements, and last the point at which it ended."""
    columns = ["instance", "solver", "value", *_EFFORT_LABELS]
    trace = runs.trace.loc[runs.trace["instance"] == file, columns].assign(event="improved")
    end = runs.table.loc[[file]].reset_index()[columns]
    return pd.concat([trace, end.assign(event="proved" if runs.proved[file] else "stopped")])


def _staircase(ax: Axes, course: pd.DataFrame, effort: str, line: dict[str, Any]) -> Line2D:
    spent, values = course[effort].clip(1e-6 if effort == "seconds" else 1), course["value"]
    if course["event"].iloc[-1] == "proved":
        ax.plot(spent.iloc[-1], values.iloc[-1], "o", color=line["color"], clip_on=False)
    return ax.step(spent, values, where="post", linewidth=1.2, **line)[0]
