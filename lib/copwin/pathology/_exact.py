"""Exact errors for independent trees (s = 0).

On level d a node is in class k with probability pi_k, so it has class <= t and heuristic <= h with
probability S_t(h) = sum_{k <= t} pi_k Phi((h - v_k) / sigma). A child of the root takes both maxima
over M = b^(d-1) independent nodes, so its joint distribution function is G_t = S_t^M. Write G for
that of the top class. The search errs when it picks a child of class t and a sibling is above t:

    E_d = b sum_t integral (G^(b-1) - G_t^(b-1)) d(G_t - G_{t-1}).

With rounded heuristics the integral is a sum over the classes (h', h] of the heuristic. The tie
is shared out by putting sum_{i < b} G_t(h)^i G_t(h')^(b-1-i) in place of b G_t^(b-1).

Summing the errors, not 1 minus the successes, keeps the digits of very small errors.
"""

import math

import numpy as np
from scipy.special import exprel, ndtr

from copwin._errors import InputError

from ._model import Floats, Model, class_probabilities

# The trapezoid rule converges geometrically here: this step is good to about 1e-10.
_POINTS_PER_SIGMA = 20
_SIGMAS_BELOW, _SIGMAS_ABOVE = 8, 11
_MAX_TERMS = 10**8
_TERMS_AT_ONCE = 2**14  # stays in cache
_TINY = np.finfo(np.float64).tiny


def check(model: Model) -> None:
    if model.similarity > 0:
        raise InputError(
            "the exact method needs independent leaves (similarity 0); use sampler or simulation"
        )
    terms = model.granularity * len(_heuristic_grid(model))
    if terms > _MAX_TERMS:
        raise InputError(
            f"the exact method would sum {terms:.1e} terms, and the limit is {_MAX_TERMS:.0e}; "
            "lower granularity"
        )


def error(model: Model, depth: int) -> float:
    """E_d, the probability that a search to this depth picks a wrong child."""
    grid = _heuristic_grid(model)
    width = max(8, _TERMS_AT_ONCE // model.granularity)
    part = _sum_over_classes if model.requantise else _integral
    # Neighbouring pieces share an end point, as both rules work on intervals.
    pieces = (grid[first : first + width + 1] for first in range(0, len(grid) - 1, width))
    return max(0.0, math.fsum(part(_Child(model, depth, piece)) for piece in pieces))


def _heuristic_grid(model: Model) -> Floats:
    if model.requantise:
        inner = np.arange(1, model.granularity) / model.granularity
        return np.concatenate([[-np.inf], inner, [np.inf]])
    low, high = -_SIGMAS_BELOW * model.noise, 1 + _SIGMAS_ABOVE * model.noise
    return np.linspace(low, high, math.ceil((high - low) / model.noise * _POINTS_PER_SIGMA) + 1)


class _Child:
    """G_t(h) for one child of the root, with a row for each t and a column for each h."""

    def __init__(self, model: Model, depth: int, grid: Floats) -> None:
        self.model, self.grid = model, grid
        self.nodes = model.branching ** (depth - 1)
        self.shares = class_probabilities(model, model.branching ** (model.tree_depth - depth))
        self.z = (grid - model.values[:, None]) / model.noise

        # S is raised to a huge power, so near 1 it is found from its complement.
        mass = self.shares[:, None] * ndtr(self.z)
        self.node_cdf = np.maximum(np.cumsum(mass, axis=0), _TINY)
        total = self.node_cdf[-1]
        beyond = (self.shares[:, None] * ndtr(-self.z)).sum(axis=0)
        above = np.zeros_like(mass)
        above[:-1] = np.cumsum(mass[:0:-1], axis=0)[::-1]
        self.log_top = self.nodes * _log_share(total, beyond)
        self.log_given_top = self.nodes * _log_share(self.node_cdf / total, above / total)
        self.log_cdf = self.log_top + self.log_given_top


def _log_share(share: Floats, complement: Floats) -> Floats:
    """log(share), from whichever of it and 1 - share is the smaller and so the more precise."""
    return np.where(share < 0.5, np.log(share), np.log1p(-np.minimum(complement, 0.5)))


def _integral(child: _Child) -> float:
    b, sigma = child.model.branching, child.model.noise
    normal = np.exp(-0.5 * child.z**2) / (sigma * math.sqrt(2 * math.pi))
    node_density = np.cumsum(child.shares[:, None] * normal, axis=0)
    density = child.nodes * np.exp(child.log_cdf - np.log(child.node_cdf)) * node_density
    better_sibling = np.exp((b - 1) * child.log_top) * -np.expm1((b - 1) * child.log_given_top)
    integrand = (better_sibling * np.diff(density, axis=0, prepend=0.0)).sum(axis=0)
    return b * float(np.trapezoid(integrand, child.grid))


def _sum_over_classes(child: _Child) -> float:
    b = child.model.branching
    joint = np.diff(np.diff(np.exp(child.log_cdf), axis=1), axis=0, prepend=0.0)
    # The geometric series of the tie, in a form that survives a ratio of 1.
    log_ratio = np.minimum(-np.diff(child.log_cdf, axis=1), 0.0)
    picked = np.exp((b - 1) * child.log_cdf[:, 1:]) * b * exprel(b * log_ratio) / exprel(log_ratio)
    return float((joint * (picked[-1] - picked)).sum())
