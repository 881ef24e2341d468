"""How far rounding can shift a bound, so that a proof can allow for it.

A mass goes through at most T steps, each a sum of at most d products and three other operations,
so its relative error is below `2^-53 T (d + 3)`. That carries over to dmean, whose terms are all
positive. A dominance test has terms of either sign, which may cancel: about T of them, each
weighing at most 2. A cut is in single precision, and adds its own allowance to its constant.
"""

from typing import NamedTuple

import numpy as np

from .._kernels._rows import Model

# Dominance tests that are too close to call may cost a proof this much value.
ROUNDING_BUDGET = 1e-7


class Rounding(NamedTuple):
    positive: float
    signed: float

    @property
    def close_calls(self) -> int:
        """How many the budget covers. They can chain, and each may hide twice the rounding."""
        return int(ROUNDING_BUDGET / (2 * self.signed))


def rounding_of(model: Model, horizon: int) -> Rounding:
    widest = max(np.diff(model.incoming.start).max(), np.diff(model.outgoing.start).max())
    positive = 2.0**-52 * (horizon + 4) * (int(widest) + 3)
    return Rounding(positive, positive * (horizon + 4))
