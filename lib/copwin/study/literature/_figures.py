"""How far each published value and bound lies from our best plan."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...experiment import BLUE, GREY, RED, legend_below, notice, panels, with_data
from ._published import Literature

_ROW_INCHES = 0.16


def draw_gaps(literature: Literature) -> Figure:
    """A row for each instance that its source left open: their plan and bound, and ours.

    Args:
        literature: What `read_literature` gives.

    Example:
        >>> from copwin.study import Results
        >>> from copwin.study.literature import read_literature
        >>> draw_gaps(read_literature(Results("results"))).texts[0].get_text()
        'No instance of this study was left open by its source.'
    """
    table = literature.instances.dropna(subset=["published", "value"])
    table = table[~table["standing"].isin(["optimum", "illegal here"])]
    if table.empty:
        return notice("No instance of this study was left open by its source.")
    leads = table[["published", "published_bound", "upper_bound"]].div(table["value"], axis=0) - 1
    figure, (ax,) = panels(1, height=0.4 + 1.4 * _ROW_INCHES * len(table), wide=True)
    rows = range(len(table))
    theirs = ax.hlines(
        rows, leads["published"], leads["published_bound"], color=RED, alpha=0.35, lw=5
    )
    (plans,) = ax.plot(leads["published"], rows, "o", color=RED, ms=6)
    ours = ax.hlines(rows, 0, leads["upper_bound"], color=BLUE, lw=2)
    (best,) = ax.plot([0] * len(table), rows, "D", color=BLUE, ms=3.5)
    ax.axvline(0, color=GREY, lw=0.6, zorder=0)
    ax.set_xscale("symlog", linthresh=0.01)
    ax.set_xticks([-0.3, -0.1, -0.03, -0.01, 0, 0.01, 0.03, 0.1, 0.3])
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_yticks(rows, table.index)
    ax.set(xlabel="value, against our best plan", ylim=(len(table) - 0.5, -0.5))
    ax.grid(axis="x")
    names = ["their plan", "up to their bound", "our plan", "up to our bound"]
    legend_below(figure, zip([plans, theirs, best, ours], names, strict=True))
    return with_data(figure, table[["value", "upper_bound", "published", "published_bound"]])
