"""The opening: the cops are placed, then the robber. It does not count as a round.

V = max over c of min over r of W(c, r). With a uniform start the mean replaces the minimum, and
where the pursuers are dropped at random a weighted mean replaces the maximum.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ._arena import Mask
from ._kernels import Indices
from ._numbers import Number, Values, check_choice, reported

Start = Literal["adversarial", "uniform"]


def is_uniform(start: Start) -> bool:
    check_choice(start, "start", ("adversarial", "uniform"))
    return start == "uniform"


@dataclass(frozen=True)
class Placement:
    """For each placement of the cops, the states that the robber's can lead to.

    A score is a number for each state, the higher the better for the cops.
    """

    offsets: Indices
    states: Indices
    weights: tuple[int, ...] | None = None  # of each placement, if the cops have no say

    def replies(self, placement: int) -> Indices:
        return self.states[self.offsets[placement] : self.offsets[placement + 1]]

    def worth(self, scores: Values, *, uniform: bool, exact: bool) -> Values:
        """Each placement's score once the robber has replied."""
        scores = scores[self.states]
        if exact:
            scores = np.array([reported(score, exact) for score in scores], dtype=object)
        if not uniform:
            return np.minimum.reduceat(scores, self.offsets[:-1])
        # Adding an infinity would turn a fraction into a float, which may overflow.
        endless = scores == -np.inf
        totals = np.add.reduceat(np.where(endless, 0, scores), self.offsets[:-1])
        means = totals / np.diff(self.offsets).astype(scores.dtype)
        return np.where(np.logical_or.reduceat(endless, self.offsets[:-1]), -np.inf, means)

    def value(self, scores: Values, *, uniform: bool, exact: bool) -> Number:
        worth = self.worth(scores, uniform=uniform, exact=exact)
        if self.weights is None:
            return reported(worth.max(), exact)
        weights = np.array(self.weights, dtype=worth.dtype)
        return reported((worth * weights).sum() / weights.sum(), exact)

    def ensures(self, won: Mask) -> bool:
        """Whether play is certain to begin in one of the `won` states."""
        safe = np.logical_and.reduceat(won[self.states], self.offsets[:-1])
        return bool(safe.any() if self.weights is None else safe.all())
