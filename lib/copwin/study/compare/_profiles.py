"""The solvers side by side. A run that crashed counts as one that found and proved nothing."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator, PercentFormatter

from ...experiment import GREY, crash_note, label, label_decades, legend_below, notice, panels
from ._comparison import Comparison
from ._looks import solver_lines
from ._shortfall import shortfall

_EFFORTS = {"seconds": "time", "work": "work"}
_LEAST_EFFORT = {"seconds": 1e-5, "work": 1.0}
"""A log axis and a ratio need more than nothing."""


def proof_efforts(study: Comparison, effort: str) -> pd.DataFrame:
    """The effort of each solver's proof of each instance; missing where it gave none."""
    efforts = {name: runs.table[effort].where(runs.proved) for name, runs in study.solvers.items()}
    return pd.DataFrame(efforts).clip(lower=_LEAST_EFFORT[effort])


def performance_ratios(study: Comparison, effort: str) -> pd.DataFrame:
    """Each proof's effort over the least of any solver's (Dolan and Moré, 2002)."""
    efforts = proof_efforts(study, effort)
    return efforts.div(efforts.min(axis=1), axis=0)


def draw_distance(study: Comparison) -> Figure:
    """How far each solver's plans fall short of the best known: in all, and by horizon.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.draw_distance(study).axes[0].get_xlabel()
        'shortfall from the best plan'
    """
    figure, (spread, by_horizon) = panels(2, height=2.5)
    short = pd.DataFrame({name: shortfall(study, runs) for name, runs in study.solvers.items()})
    spread.set_xscale("symlog", linthresh=0.001, linscale=0.5)
    _count_up(spread, study, short, (0, 1), share=True)
    spread.set(xlabel="shortfall from the best plan", ylabel="instances within it")
    spread.set_xticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.1%", "1%", "10%", "100%"])
    for name, style in solver_lines(study).items():
        groups = short[name].groupby(study.instances["horizon"])
        by_horizon.plot(groups.agg(lambda g: g.mean(skipna=False)), marker="o", ms=2.5, **style)
    by_horizon.set(xlabel="horizon T", ylabel="mean shortfall")
    top = max(by_horizon.get_ylim()[1], 0.01)
    by_horizon.set_ylim(-0.02 * top, top)
    by_horizon.xaxis.set_major_locator(
        FixedLocator(sorted(set(study.instances["horizon"])), nbins=7)
    )
    by_horizon.yaxis.set_major_formatter(PercentFormatter(1))
    by_horizon.grid()
    return _with_legend(figure, study)


def draw_cactus(study: Comparison) -> Figure:
    """The number of instances that each solver proves within a given time, and a given work.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.draw_cactus(study).axes[0].get_xlabel()
        'time for an instance (s)'
    """
    if not study.instances["proved"].any():
        return _no_proofs(study)
    figure, axes = panels(2, height=2.5, sharey=True, gridspec_kw={"wspace": 0.04})
    for ax, effort in zip(axes, _EFFORTS, strict=True):
        efforts = proof_efforts(study, effort)
        spent = {name: runs.table[effort].max() for name, runs in study.solvers.items()}
        ax.set_xscale("log")
        span = efforts.min().min() / 1.5, 1.5 * max(efforts.max().max(), *spent.values())
        _count_up(ax, study, efforts, span, share=False, ends=spent)
        label_decades(ax)
        ax.axhline(len(efforts), color=GREY, linestyle=":", linewidth=1)
        ax.set_xlabel("time for an instance (s)" if effort == "seconds" else "work for an instance")
    axes[0].set_ylabel(f"instances proved, of {len(study.instances):,}")
    axes[0].yaxis.set_major_locator(MaxNLocator(6, integer=True))
    return _with_legend(figure, study)


def draw_profile(study: Comparison) -> Figure:
    """The share of instances that each solver proves within a factor of the quickest proof.

    Args:
        study: What `read_comparison` returns.

    Example:
        >>> from copwin.study import Results, compare
        >>> study = compare.read_comparison(Results("results"))
        >>> compare.draw_profile(study).axes[0].get_xlabel()
        'time over the least of any solver'
    """
    if not study.instances["proved"].any():
        return _no_proofs(study)
    figure, axes = panels(2, height=2.5, sharey=True, gridspec_kw={"wspace": 0.04})
    for ax, (effort, word) in zip(axes, _EFFORTS.items(), strict=True):
        ratios = performance_ratios(study, effort)
        ax.set_xscale("log")
        _count_up(ax, study, ratios, (1, max(10, 2 * ratios.max().max())), share=True)
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.set_xlabel(f"{word} over the least of any solver")
    axes[0].set_ylabel("instances proved")
    return _with_legend(figure, study)


def _count_up(
    ax: Axes,
    study: Comparison,
    amounts: pd.DataFrame,
    span: tuple[float, float],
    *,
    share: bool,
    ends: Mapping[str, float] | None = None,
) -> None:
    """For each solver, the instances whose amount is at most x, as far as its entry in `ends`."""
    unit = 1 / len(amounts) if share else 1
    for name, style in solver_lines(study).items():
        steps = np.sort(amounts[name].dropna())
        counts = np.r_[np.arange(len(steps) + 1), len(steps)]
        x = np.r_[span[0], steps, ends[name] if ends else span[1]]
        first = np.searchsorted(steps, span[0], side="right")
        ax.step(x[first:], unit * counts[first:], where="post", **style)
    ax.set(xlim=span, ylim=(0, 1.03 * unit * len(amounts)))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.grid()
    if share:
        ax.yaxis.set_major_formatter(PercentFormatter(1))


def _no_proofs(study: Comparison) -> Figure:
    crashed = sum(runs.crashed.sum() for runs in study.solvers.values())
    return notice("No run proved its instance optimal." + crash_note(crashed))


def _with_legend(figure: Figure, study: Comparison) -> Figure:
    entries = (
        (Line2D([], [], **style), label(name) + crash_note(study.solvers[name].crashed.sum()))
        for name, style in solver_lines(study).items()
    )
    legend_below(figure, entries)
    return figure
