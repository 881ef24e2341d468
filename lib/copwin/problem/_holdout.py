"""An honest value for a plan made on sampled tracks.

A plan is fitted to the tracks that the solver saw, so its value on those is too high. On tracks
that were held out it is an unbiased estimate: the weighted mean of x, where x is what the plan is
worth if the target follows that one track.

The interval is the normal one for a weighted mean, after two tracks of the least possible x and
two of the greatest are added. Where x is 0 or 1, that is the interval of Agresti and Coull (The
American Statistician 52, 1998), which does not shrink to a point when all tracks agree.
"""

from collections import deque
from copy import copy
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from .._errors import InputError
from ._core import Core, Floats, Mask, Plan
from ._plan import plan_states
from ._problem import Problem
from ._tracks import Tracks

_CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A mean over the held-out tracks, and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.6f} ({_CONFIDENCE:.0%} interval {self.low:.3f} to {self.high:.3f})"


@dataclass(frozen=True)
class Holdout:
    """A problem in two parts: `training` to plan on, and `held_out` to judge the plan."""

    training: Problem
    held_out: Problem

    def estimate(self, path: Any, *, after_done: bool = False) -> Estimate:
        """A plan's value on the held-out tracks.

        Args:
            path: A plan, in any form that `score` takes.
            after_done: Whether to give instead its chance of detection, given that the searches
                in `done` failed.
        """
        core = self.held_out.core
        plan = plan_states(self.held_out, path, core)
        if not after_done:
            gains, before = np.zeros(len(core.prior)), core.prior
            for reward, (_, left) in zip(core.reward, core.replay(plan), strict=True):
                gains += reward * (before - left)
                before = left.copy()
            return _weighted_mean(gains, core.prior, float(core.reward.max()))
        before = _mass_left(core, core.past())
        return _weighted_mean(before - _mass_left(core, plan), before, 1.0)


def hold_out(problem: Problem, share: float, *, seed: int = 0) -> Holdout:
    """Set aside a random share of a problem's tracks, to judge a plan that is made on the rest.

    Args:
        problem: A problem whose motion is `tracks`.
        share: The share of the tracks to hold out, such as 0.2.
        seed: The seed that draws them. The same number of tracks gives the same draw.

    Example:
        >>> from copwin import solve
        >>> motion = {"tracks": Tracks([[0], [1], [1], [1]] * 100)}
        >>> parts = hold_out(Problem("path:2", start=0, pod=1, motion=motion, horizon=1), 0.25)
        >>> estimate = parts.estimate(solve(parts.training, method="greedy"))
        >>> estimate.low < 0.75 < estimate.high
        True
    """
    if problem.core.modes:
        raise InputError("tracks cannot be held out of a problem with `modes`")
    if not isinstance(problem.motion, Tracks):
        raise InputError("only sampled tracks can be held out, and this problem's motion has none")
    if not 0 < share < 1:
        raise InputError(f"the share must lie between 0 and 1, as 0.2 does, not {share:g}")
    weights = problem.core.prior
    held = np.random.default_rng(seed).permutation(len(weights)) < round(share * len(weights))
    if not (weights[held].any() and weights[~held].any()):
        raise InputError(
            f"{share:g} of {len(weights):,} tracks leaves none to "
            f"{'plan on' if weights[held].any() else 'hold out'}; change the share, or sample more"
        )
    return Holdout(_with_tracks(problem, ~held), _with_tracks(problem, held))


def _with_tracks(problem: Problem, kept: Mask) -> Problem:
    tracks, part = problem.motion, copy(problem)
    weights = tracks.weights[kept]
    part.motion = tracks._replace(places=tracks.places[kept], weights=weights / weights.sum())
    part.prior = part.motion.first_places(len(part.vertices))
    part._unread, part._frozen = part._unread_attributes(), None
    return part


def _mass_left(core: Core, plan: Plan) -> Floats:
    return deque(core.replay(plan), maxlen=1)[0][1]


def _weighted_mean(gains: Floats, weights: Floats, most: float) -> Estimate:
    """`gains` is each track's weight times its x, which lies from 0 to `most`."""
    if not (total := weights.sum()) > 0:
        return Estimate(0.0, 0.0, most)
    x, weights = gains[weights > 0] / weights[weights > 0], weights[weights > 0] / total
    value = float(weights @ x)
    # An added track weighs as much as one of the equal tracks that would be as informative.
    x, weights = np.append(x, [0, 0, most, most]), np.append(weights, [weights @ weights] * 4)
    weights /= weights.sum()
    middle = weights @ x
    margin = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2) * np.linalg.norm(weights * (x - middle))
    low, high = np.clip([middle - margin, middle + margin], 0, most).tolist()
    return Estimate(value, min(low, value), max(high, value))
