"""The line that each level of the count stands for.

With p the highest chance of one look and q = 1 - p, a trajectory that is met h times is found with
probability at most `1 - q^h`. For every whole m that lies below the line

    1 - q^m (1 + p m)  +  q^m p h

and so below any mean of such lines. A weaker look is a meeting that happens only by chance, so it
adds its share of p to the mean of h. Level c stands for about c / R meetings, and takes the mean of
the lines that suit it. Past the last level the line is `1 + 0 h`.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._kernels._lanes import LINE_BYTES
from .._kernels._rows import Integers, Singles

LEVELS = LINE_BYTES // 4
_SAMPLES = 64


class Lines(NamedTuple):
    """The tables go on past the last level, so that they can be read at any shift."""

    top_chance: float  # p
    resolution: float  # R
    slope: Singles  # q^m
    constant: Singles
    edges: Singles  # ones between zeros, to mask what a shift brings in


def lines_by_level(resolution: float) -> Integers:
    """For each level, the values of m whose lines it takes the mean of."""
    spread = np.arange(LEVELS)[:, None] + (np.arange(_SAMPLES) + 0.5) / _SAMPLES - 0.5
    line = np.floor(spread / resolution)
    line[0] = 0
    return line.astype(np.int64)


def shares_of_line_zero(resolution: float) -> Singles:
    return (lines_by_level(resolution) == 0).mean(axis=1, dtype=np.float32)


@lru_cache(maxsize=256)
def lines_for(top_chance: float, resolution: float) -> Lines:
    line = lines_by_level(resolution)
    slopes = (1 - top_chance) ** line
    slope, constant = slopes.mean(axis=1), (1 - slopes * (1 + top_chance * line)).mean(axis=1)
    zeros, ones = np.zeros(LEVELS), np.ones(LEVELS)
    tables = [slope, zeros], [constant, ones], [zeros, ones, zeros]
    return Lines(top_chance, resolution, *(np.concatenate(t, dtype=np.float32) for t in tables))
