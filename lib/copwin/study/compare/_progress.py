"""Solvers against effort: the shortfall from the best known value, and performance profiles.

Each instance has equal weight, which a solver's seeds share. Only instances that all the solvers
shown take are counted. A run that crashed counts as one that found and proved nothing.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from ...experiment import label_decades, notice, panels, with_data
from ._comparison import LEAST_EFFORT, TIE, Comparison, Runs
from ._looks import EFFORT_WORDS, solver_lines, with_legend
from ._pairs import Pair

WITHIN = 0.01
"""How near the best known value a plan must come, in a profile by value."""
_POINTS = 160
_Panel = Callable[[Axes, Comparison, Sequence[str], str], pd.DataFrame]


def shortfalls(study: Comparison, names: Sequence[str], effort: str) -> pd.DataFrame:
    """By solver and effort `x`: the mean of 1 - value / best, as `y`, and its range over seeds."""
    best = study.instances["best"].loc[study.taken_by(names)]
    wanted = best[best > 0]  # Where the best is 0, nothing is missed.
    traces = pd.concat([runs.trace for name in names for runs in study.by_seed[name]])
    first = traces.loc[traces["value"] > 0, effort].clip(lower=LEAST_EFFORT[effort]).min()
    curves = []
    for name in names:
        last = max(np.nan_to_num(runs.table[effort].max()) for runs in study.by_seed[name])
        last = max(last, LEAST_EFFORT[effort])
        x = np.geomspace(np.fmin(first, last) / 1.5, last, _POINTS)
        found = np.array([_shares_found(runs, wanted, effort, x) for runs in study.by_seed[name]])
        missed = ((len(wanted) - found) / len(best)).round(12).clip(min=0)
        spread = {"y": missed.mean(axis=0), "least": missed.min(axis=0), "most": missed.max(axis=0)}
        curves.append(pd.DataFrame({"solver": name, "x": x, **spread}))
    return pd.concat(curves, ignore_index=True)


def _shares_found(runs: Runs, best: pd.Series, effort: str, x: np.ndarray) -> np.ndarray:
    trace = runs.trace[runs.trace["instance"].isin(best.index)]
    share = trace["value"] / trace["instance"].map(best).astype(float)
    gains = share.groupby(trace["instance"]).diff().fillna(share).to_numpy()
    order = trace[effort].to_numpy().argsort(kind="stable")
    return np.r_[0, gains[order].cumsum()][trace[effort].to_numpy()[order].searchsorted(x, "right")]


def ratios(
    study: Comparison, names: Sequence[str], effort: str, within: float | None
) -> dict[str, pd.DataFrame]:
    """By solver, instance and seed: the effort to succeed, over the least of any solver's median.

    Success is a plan `within` this share of the best known, or for None a proof. Failure is inf.
    """
    shared = study.taken_by(names)
    best = study.instances["best"].loc[shared]

    def needed(runs: Runs) -> pd.Series:
        if within is None:
            return runs.table[effort].where(runs.proved).loc[shared]
        return runs.first_reaching(best * (1 - within) - TIE * best.clip(upper=1))[effort]

    efforts = {
        name: pd.concat(map(needed, study.by_seed[name]), axis=1).clip(lower=LEAST_EFFORT[effort])
        for name in names
    }
    # The quickest seed would be a yardstick that falls as seeds are added.
    medians = (each.fillna(inf).median(axis=1) for each in efforts.values())
    least = pd.concat(medians, axis=1).min(axis=1)
    # Where no solver succeeds with most of its seeds, the slowest success is the yardstick.
    least = least.mask(least == inf, pd.concat(efforts.values(), axis=1).max(axis=1))
    return {n: each.div(least, axis=0).clip(lower=1).fillna(inf) for n, each in efforts.items()}


def _shortfall_panel(
    ax: Axes, study: Comparison, names: Sequence[str], effort: str
) -> pd.DataFrame:
    data, styles = shortfalls(study, names, effort), solver_lines(study)
    for name in names:
        own, style = data[data["solver"] == name], styles[name]
        ax.step(own["x"], own["y"], where="post", marker="o", ms=3, markevery=[-1], **style)
        band = own["x"], own["least"], own["most"]
        ax.fill_between(*band, step="post", color=style["color"], alpha=0.2, linewidth=0)
    ax.set_yscale("symlog", linthresh=0.001, linscale=0.5)
    ax.set_yticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.1%", "1%", "10%", "100%"])
    ax.set(xscale="log", ylim=(-0.0002, 1.3), ylabel="mean shortfall")
    ax.set_xlabel("time (s)" if effort == "seconds" else "work")
    label_decades(ax)
    return data.assign(panel="gap")


def _profile_panel(
    ax: Axes, study: Comparison, names: Sequence[str], effort: str, *, within: float | None
) -> pd.DataFrame:
    given = {n: np.sort(r, axis=None) for n, r in ratios(study, names, effort, within).items()}
    end = max(10, 2 * max(each[each < inf].max(initial=1) for each in given.values()))
    curves, styles = [], solver_lines(study)
    for name, each in given.items():
        x = np.unique(np.r_[1, each[each < inf], end])
        y = each.searchsorted(x, "right") / len(each)
        ax.step(x, y, where="post", **styles[name])
        curves.append(pd.DataFrame({"solver": name, "x": x, "y": y}))
    goal = "proved" if within is None else f"within {100 * within:g}% of best"
    ax.set(xscale="log", xlim=(1, end), ylim=(-0.02, 1.03), ylabel=f"runs {goal}")
    ax.set_xlabel(f"{EFFORT_WORDS[effort]} over the least")
    ax.xaxis.set_minor_locator(NullLocator())
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return pd.concat(curves).assign(panel="proof" if within is None else "value")


def _draw(
    study: Comparison, names: Sequence[str], efforts: Sequence[str], kinds: Sequence[_Panel]
) -> Figure:
    if study.taken_by(names).empty:
        return notice("There is no instance that all these solvers take.")
    wanted = [(effort, kind) for effort in efforts for kind in kinds]
    across = max(2, len(kinds))
    figure, axes = panels(len(wanted), height=2.5 if across < 3 else 2.2, across=across, extra=0.3)
    data = []
    for ax, (effort, kind) in zip(axes, wanted, strict=True):
        data.append(kind(ax, study, names, effort).assign(effort=effort))
        ax.grid()
    table = pd.concat(data, ignore_index=True).set_index(["panel", "effort"]).reset_index()
    return with_data(with_legend(figure, study, names), table)


def _profiles(within: float) -> list[_Panel]:
    return [partial(_profile_panel, within=within), partial(_profile_panel, within=None)]


def draw_gaps(study: Comparison, solvers: Sequence[str] | None = None) -> Figure:
    """The mean shortfall, 1 - value / best, against each unit of effort that the solvers share.

    Args:
        study: What `read_comparison` returns.
        solvers: Their names; by default all.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> [ax.get_xlabel() for ax in compare.draw_gaps(study).axes]
        ['time (s)', 'work']
    """
    names = solvers or list(study.by_seed)
    return _draw(study, names, study.shared_efforts(names), [_shortfall_panel])


def draw_profiles(
    study: Comparison, solvers: Sequence[str] | None = None, *, within: float = WITHIN
) -> Figure:
    """Performance profiles by value and by proof, in each unit of effort that the solvers share.

    Args:
        study: What `read_comparison` returns.
        solvers: Their names; by default all.
        within: How near the best known value a plan must come, as a share of it.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.draw_profiles(study, ["sweep", "dmean"], within=0.05).axes[0].get_ylabel()
        'runs within 5% of best'
    """
    names = solvers or list(study.by_seed)
    return _draw(study, names, study.shared_efforts(names), _profiles(within))


def draw_race(study: Comparison, pair: Pair, *, within: float = WITHIN) -> Figure:
    """A pair's shortfalls and both of its profiles, in the pair's unit of effort.

    Args:
        study: What `read_comparison` returns.
        pair: From `pairs` or `pair_of`.
        within: As for `draw_profiles`.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> len(compare.draw_race(study, compare.pair_of(study, "sweep", "dmean")).axes)
        3
    """
    return _draw(
        study, [pair.first, pair.second], [pair.effort], [_shortfall_panel, *_profiles(within)]
    )
