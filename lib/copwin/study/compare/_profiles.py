"""The solvers side by side. A run that crashed counts as one that found and proved nothing."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator, PercentFormatter

from ...experiment import GREY, crash_note, label_decades, notice, panels, with_data
from ._comparison import LEAST_EFFORT, Comparison
from ._looks import EFFORT_WORDS, solver_lines, with_legend
from ._shortfall import shortfall


def proof_efforts(study: Comparison, effort: str) -> pd.DataFrame:
    """The effort of each solver's proof of each instance; missing where it gave none."""
    efforts = {name: runs.table[effort].where(runs.proved) for name, runs in study.solvers.items()}
    return pd.DataFrame(efforts, study.instances.index).clip(lower=LEAST_EFFORT[effort])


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
    shortfalls = {name: shortfall(study, runs) for name, runs in study.solvers.items()}
    short = pd.DataFrame(shortfalls, study.instances.index)
    spread.set_xscale("symlog", linthresh=0.001, linscale=0.5)
    _count_up(spread, study, short, (0, 1), share=True)
    spread.set(xlabel="shortfall from the best plan", ylabel="instances within it")
    spread.set_xticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.1%", "1%", "10%", "100%"])
    for name, style in solver_lines(study).items():
        groups = shortfalls[name].groupby(study.instances["horizon"])
        by_horizon.plot(groups.agg(lambda g: g.mean(skipna=False)), marker="o", ms=2.5, **style)
    by_horizon.set(xlabel="horizon T", ylabel="mean shortfall")
    top = max(by_horizon.get_ylim()[1], 0.01)
    by_horizon.set_ylim(-0.02 * top, top)
    by_horizon.xaxis.set_major_locator(
        FixedLocator(sorted(set(study.instances["horizon"])), nbins=7)
    )
    by_horizon.yaxis.set_major_formatter(PercentFormatter(1))
    by_horizon.grid()
    data = _long(short, "shortfall")
    data.insert(1, "horizon", data["instance"].map(study.instances["horizon"]))
    return with_data(with_legend(figure, study), data)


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
    if not _efforts_of_proofs(study):
        return _no_proofs(study)
    shown = {effort: proof_efforts(study, effort) for effort in _efforts_of_proofs(study)}
    figure, axes = panels(len(shown), height=2.5, sharey=True, gridspec_kw={"wspace": 0.04})
    for ax, (effort, efforts) in zip(axes, shown.items(), strict=True):
        spent = {name: runs.table[effort].max() for name, runs in study.solvers.items()}
        efforts = _counted(study, efforts, effort)
        ax.set_xscale("log")
        span = efforts.min().min() / 1.5, 1.5 * max(efforts.max().max(), *spent.values())
        _count_up(ax, study, efforts, span, share=False, ends=spent)
        label_decades(ax)
        ax.axhline(len(efforts), color=GREY, linestyle=":", linewidth=1)
        ax.set_xlabel("time for an instance (s)" if effort == "seconds" else "work for an instance")
    axes[0].set_ylabel(f"instances proved, of {len(study.instances):,}")
    axes[0].yaxis.set_major_locator(MaxNLocator(6, integer=True))
    return with_data(with_legend(figure, study), _side_by_side(shown, "{} to prove"))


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
    if not _efforts_of_proofs(study):
        return _no_proofs(study)
    shown = {effort: performance_ratios(study, effort) for effort in _efforts_of_proofs(study)}
    figure, axes = panels(len(shown), height=2.5, sharey=True, gridspec_kw={"wspace": 0.04})
    for ax, (effort, ratios) in zip(axes, shown.items(), strict=True):
        ratios, word = _counted(study, ratios, effort), EFFORT_WORDS[effort]
        ax.set_xscale("log")
        _count_up(ax, study, ratios, (1, max(10, 2 * ratios.max().max())), share=True)
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.set_xlabel(f"{word} over the least of any solver")
    axes[0].set_ylabel("instances proved")
    return with_data(with_legend(figure, study), _side_by_side(shown, "{} ratio"))


def _efforts_of_proofs(study: Comparison) -> list[str]:
    return [effort for effort in EFFORT_WORDS if proof_efforts(study, effort).count().any()]


def _counted(study: Comparison, amounts: pd.DataFrame, effort: str) -> pd.DataFrame:
    """Without the solvers that do not count this effort, whose line would say that they failed."""
    return amounts[[name for name in study.solvers if effort in study.shared_efforts([name])]]


def _long(amounts: pd.DataFrame, heading: str) -> pd.DataFrame:
    long = amounts.rename_axis(columns="solver").unstack()
    return pd.DataFrame({heading: long}).swaplevel().reset_index()


def _side_by_side(shown: Mapping[str, pd.DataFrame], heading: str) -> pd.DataFrame:
    first, *others = (_long(amounts, heading.format(effort)) for effort, amounts in shown.items())
    return pd.concat([first, *(other.iloc[:, -1:] for other in others)], axis=1)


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
    styles = solver_lines(study)
    for name in map(str, amounts):
        steps = np.sort(amounts[name].dropna())
        counts = np.r_[np.arange(len(steps) + 1), len(steps)]
        x = np.r_[span[0], steps, ends[name] if ends else span[1]]
        first = np.searchsorted(steps, span[0], side="right")
        ax.step(x[first:], unit * counts[first:], where="post", **styles[name])
    ax.set(xlim=span, ylim=(0, 1.03 * unit * len(amounts)))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.grid()
    if share:
        ax.yaxis.set_major_formatter(PercentFormatter(1))


def _no_proofs(study: Comparison) -> Figure:
    crashed = sum(runs.crashed.sum() for runs in study.solvers.values())
    return notice("No run proved its instance optimal." + crash_note(crashed))
