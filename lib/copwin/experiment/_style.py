"""One look for every figure: sized for a printed page, in colours safe for the colour-blind."""

import matplotlib as mpl
from cycler import cycler

# Okabe and Ito's palette, with its yellow last.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
BLUE, RED, GREEN, PINK, ORANGE, SKY, BLACK = COLOURS[:7]
GREY = "0.55"
TEXT_WIDTH = 6.5
"""Inches. A figure of this width goes on a page unscaled."""


def use_style() -> None:
    """Draw all later figures in copwin's style.

    Example:
        >>> with mpl.rc_context():
        ...     use_style()
        ...     mpl.rcParams["font.size"]
        9.0
    """
    mpl.rcParams.update(
        {
            "figure.figsize": (TEXT_WIDTH, 3.6),
            "figure.constrained_layout.use": True,
            "figure.titlesize": 10,
            "figure.labelsize": 9,
            "font.size": 9,
            "axes.titlesize": 9,
            "axes.labelsize": 9,
            "axes.linewidth": 0.6,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "axes.prop_cycle": cycler(color=COLOURS),
            "xtick.labelsize": 8,
            "ytick.labelsize": 8,
            "xtick.major.width": 0.6,
            "ytick.major.width": 0.6,
            "grid.color": "0.9",
            "grid.linewidth": 0.6,
            "lines.linewidth": 1.4,
            "lines.markersize": 4,
            "legend.fontsize": 8,
            "legend.frameon": False,
            "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
        }
    )


def plain(text: object) -> str:
    r"""A user's text as a label in which matplotlib sees no mathematics.

    Args:
        text: Anything that has a `str`.

    Example:
        >>> print(plain("$5 or $6"))
        \$5 or \$6
    """
    return str(text).replace("$", r"\$")
