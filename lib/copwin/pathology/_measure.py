"""Measure a model by the best method that applies, or by the one asked for."""

import math
from collections.abc import Callable
from dataclasses import astuple, replace

from copwin._errors import InputError

from . import _exact, _sampler
from ._checks import MAX_SEED, one_of, real, whole
from ._estimate import Estimate, Tally, exact_estimate, generator
from ._model import Children, Model, decision_errors

METHODS = ("exact", "sampler", "simulation")
"""The names of the methods that `measure` takes."""
TREES = 30_000

_MAX_DRAWS_PER_TREE = 10**7  # a few hundred megabytes
_MAX_DRAWS = 2 * 10**10  # tens of minutes
_DRAWS_AT_ONCE = 2**16  # stays in cache, and lets Ctrl-C through


def measure(
    model: Model,
    *,
    method: str | None = None,
    trees: int = TREES,
    seed: int = 0,
    progress: Callable[[int], object] | None = None,
) -> Estimate:
    """The errors of the shallow and the deep search, and their ratio.

    Args:
        model: the trees and the searches.
        method: one of `METHODS`; by default the fastest that applies.
        trees: how many to draw. The exact method draws none.
        seed: mixed with the model's parameters, so that each model has a stream of its own.
        progress: called now and then with the number of trees done.

    Example:
        >>> round(measure(Model(branching=3, granularity=10)).pathology, 4)
        1.5047
        >>> measure(Model(3, 10, similarity=0.5), trees=200).samples
        200
    """
    trees = whole("trees", trees, 1, 10**10)
    method = checked_method(model, method, trees=trees, seed=seed)
    if method == "exact":
        return exact_estimate(_exact.error(model, model.shallow), _exact.error(model, model.deep))

    draw: Callable[..., Children] = _sampler.draw
    if method == "simulation":
        from ._simulation import draw  # the other methods start faster without Numba

    rng = generator(seed, method, *astuple(model))
    batch = max(1, _DRAWS_AT_ONCE // draws_per_tree(model, method))
    tally = Tally()
    within_siblings = within_trees = 0.0
    while tally.samples < trees:
        children = draw(model, min(batch, trees - tally.samples), rng)
        tally.add(decision_errors(model, children))
        within_siblings += children.within_siblings
        within_trees += children.within_trees
        if progress:
            progress(tally.samples)
    clustering = math.sqrt(within_siblings / within_trees) if within_trees > 0 else None
    return replace(tally.estimate(method), clustering=clustering)


def checked_method(model: Model, method: str | None, *, trees: int, seed: int) -> str:
    """The method that `measure` would use. Refuses, before any work, what it could not do."""
    whole("seed", seed, 0, MAX_SEED)
    if method is None:
        method = _best_method(model)
    if one_of("method", method, METHODS) == "exact":
        _exact.check(model)
        return method
    if method == "sampler":
        _sampler.check(model)

    draws = draws_per_tree(model, method)
    mend = "granularity" if method == "sampler" else "tree_depth, or use another method"
    if draws > _MAX_DRAWS_PER_TREE:
        raise InputError(
            f"the tree is too large for the {method}: it takes {draws:.1e} draws, and the limit "
            f"is {_MAX_DRAWS_PER_TREE:.0e}; lower branching or {mend}"
        )
    if draws * trees > _MAX_DRAWS:
        raise InputError(
            f"{trees:,} trees are too many for the {method}: they take {draws * trees:.1e} draws, "
            f"and the limit is {_MAX_DRAWS:.0e}; ask for at most {_MAX_DRAWS // draws:,} trees"
        )
    return method


def _best_method(model: Model) -> str:
    if model.similarity == 0:
        return "exact"
    shortcut = draws_per_tree(model, "sampler") < draws_per_tree(model, "simulation")
    return "sampler" if shortcut and _sampler.applies(model) else "simulation"


def draws_per_tree(model: Model, method: str) -> int:
    return model.branching * model.granularity if method == "sampler" else model.leaves


def clustering_factor(model: Model, *, trees: int = TREES, seed: int = 0) -> float | None:
    """The spread among siblings over the spread in the tree: lower means more alike.

    It lies between 0 and 1, and is None if no tree had two different values.

    Args:
        model: the trees.
        trees: how many to draw.
        seed: as in `measure`.

    Example:
        >>> loose, tight = (clustering_factor(Model(2, 10, s), trees=200) for s in (0, 0.9))
        >>> loose > tight
        True
    """
    return measure(model, method="simulation", trees=trees, seed=seed).clustering


def matching_similarity(
    model: Model, clustering: float, *, trees: int = 2000, seed: int = 0
) -> float:
    """The similarity, to 0.01, at which the model's clustering factor is nearest to the given one.

    The model's own similarity is ignored. This bisects, as the factor falls with similarity.

    Args:
        model: the trees.
        clustering: the factor to match, from 0 to 1.
        trees: how many to draw at each similarity tried.
        seed: as in `measure`.

    Example:
        >>> factor = clustering_factor(Model(2, 10, similarity=0.8), trees=500)
        >>> round(matching_similarity(Model(2, 10), factor, trees=500), 1)
        0.8
    """
    target = real("clustering", clustering, 0, 1)
    excess = {}

    def too_loose(percent: int) -> bool:
        found = clustering_factor(replace(model, similarity=percent / 100), trees=trees, seed=seed)
        excess[percent] = (found or 0.0) - target
        return excess[percent] > 0

    low, high = -1, 101
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if too_loose(middle) else (low, middle)
    return min(excess, key=lambda percent: abs(excess[percent])) / 100
