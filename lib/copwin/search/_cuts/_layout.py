"""What a cut reads: the searchers' nodes and the target's cells, both numbered step by step."""

from typing import NamedTuple

import numpy as np

from .._kernels._rows import Indices, Integers, Rows
from ._lines import LEVELS


class Layout(NamedTuple):
    """Discounts have a shortcut if each node looks at one `cell`. An arc then weighs the chance
    that a target on its tail's cell is seen there, moves to its head's, and is seen again. Any of
    these weights may be lowered."""

    first_node: Integers  # by step, and then the number of nodes
    first_cell: Integers
    arcs: Rows  # from a node, or a place where a searcher stands, to the nodes of the next step
    looks: Rows  # from a node to cells, with the chance of detection
    cell: Indices | None  # by node
    incoming: Rows  # from a cell to those of the step before, in single precision
    outgoing: Rows
    discounted: bool
    rounding: float  # the relative error of a cut's terms
    discount_work: int = 2  # as a multiple of that of the longest paths


def cut_rounding(horizon: int, *flows: Rows) -> float:
    """Each of the two passes sums a row and takes a few more operations, in each step."""
    widest = max(int(np.diff(rows.start).max(initial=0)) for rows in flows)
    return float(np.expm1(2.0**-23 * ((horizon + 1) * (widest + 12) + 2 * LEVELS)))
