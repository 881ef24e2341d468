"""Wilcoxon's signed-rank test, with the estimate and the interval that belong to it."""

from math import floor, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

LEVEL = 0.05
_MOST_EXACT = 50
_DIGITS, _LEAST_LEAD = 9, 1e-9


class PairedTest(NamedTuple):
    """The shift of Hodges and Lehmann, its 95% interval, and the two-sided p-value."""

    shift: float
    low: float
    high: float
    p: float


def paired_test(leads: ArrayLike) -> PairedTest:
    """Test whether paired differences lie evenly about 0. Those that are 0 are left out.

    With fewer than six others no outcome is significant, and there is no interval.
    """
    rounded = np.round(np.asarray(leads, float), _DIGITS)  # Equal leads must get equal ranks.
    if not len(untied := rounded[rounded != 0]):
        return PairedTest(0.0, nan, nan, 1.0)
    means = np.concatenate([(lead + untied[at:]) / 2 for at, lead in enumerate(untied)])
    means.sort()
    beyond = _critical_count(len(untied))
    low, high = (means[beyond], means[-1 - beyond]) if beyond >= 0 else (nan, nan)
    p = stats.wilcoxon(untied).pvalue
    # Equal leads share a rank, which the count above does not know. So the test decides about 0.
    if p > LEVEL:
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    elif low <= 0 <= high and means.size > 2 * (means < 0).sum() + (means == 0).sum():
        low = _LEAST_LEAD
    elif low <= 0 <= high:
        high = -_LEAST_LEAD
    return PairedTest(float(np.median(means)), float(low), float(high), float(p))


def _critical_count(size: int) -> int:
    """The greatest rank sum that is significant, or -1."""
    pairs = size * (size + 1) // 2
    if size > _MOST_EXACT:
        return floor(
            pairs / 2 - 0.5 + stats.norm.ppf(LEVEL / 2) * sqrt(pairs * (2 * size + 1) / 12)
        )
    chances = np.zeros(pairs + 1)
    chances[0] = 0.5**size
    for rank in range(1, size + 1):
        chances[rank:] += chances[:-rank].copy()
    return int((chances.cumsum() <= LEVEL / 2).sum()) - 1


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """P-values adjusted for being several (Holm, 1979)."""
    given = np.asarray(p_values, float)
    order, adjusted = given.argsort(), np.empty(len(given))
    adjusted[order] = np.maximum.accumulate(given[order] * np.arange(len(given), 0, -1))
    return adjusted.clip(max=1)
