"""Draw the root's children without building the tree, in O(b g) steps and not O(b^D).

A search to depth 1 and one to the leaves need only n_k, the number of a child's N leaves in each
class. The sorted leaves have multinomial class counts, and are cut into b blocks. Each block keeps
a binomial share s of each class, and is filled up to N with a multinomial draw. The child's true
value is the largest v_k with n_k > 0, and the largest of n_k noisy values of class k is

    v_k + sigma Phi^-1(U^(1/n_k)),    U uniform.

The children have the distribution that they have in the full tree, but for `_nudged`.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from copwin._errors import InputError

from ._model import Children, Floats, Model, class_probabilities

_NUDGE = 1e-8
_GOLDEN_RATIO = 0.618033988749895


def applies(model: Model) -> bool:
    return model.shallow == 1 and model.deep == model.tree_depth


def check(model: Model) -> None:
    if not applies(model):
        raise InputError(
            "the sampler compares depth 1 with a search to the leaves (shallow = 1, "
            "deep = tree_depth); use simulation for other depths"
        )


def draw(model: Model, trees: int, rng: np.random.Generator) -> Children:
    counts = _class_counts(model, trees, rng)
    values = model.values[::-1]
    present = counts > 0
    true = values[present.argmax(axis=2)]
    shallow = true + model.noise * rng.standard_normal(true.shape)

    sizes = counts[present]
    upper_tail = -np.expm1(-rng.standard_exponential(len(sizes)) / sizes)  # 1 - U^(1/n)
    largest_noise = np.full(counts.shape, -np.inf)
    largest_noise[present] = -ndtri(upper_tail)
    return Children(true, shallow, (values + model.noise * largest_noise).max(axis=2))


def _class_counts(model: Model, trees: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Leaves by tree, child and class, best class first.

    That order gives the rare top class a draw of its own, and not what rounding leaves over.
    """
    shares = _nudged(class_probabilities(model)[::-1])
    shares /= shares.sum()
    kept = _nudged(np.array([model.similarity, 1 - model.similarity]))
    block = model.leaves // model.branching
    class_ends = rng.multinomial(model.leaves, shares, size=trees).cumsum(axis=1)
    block_starts = block * np.arange(model.branching)
    ends_in_block = np.clip(class_ends[:, None, :] - block_starts[:, None], 0, block)
    counts = np.diff(ends_in_block, axis=2, prepend=0)
    occupied = counts > 0  # at most b + g of a tree's b g entries
    counts[occupied] = rng.binomial(counts[occupied], kept[0] / kept.sum())
    return counts + rng.multinomial(block - counts.sum(axis=2), shares)


def _nudged(shares: Floats) -> Floats:
    """The shares, each changed by a different tiny part, so that none is a simple ratio of others.

    NumPy draws a multinomial as a chain of binomials, and picks each one's algorithm by tests such
    as p <= 1/2. Equal shares put p exactly on those tests, where the last bit of an `exp`, which
    differs between processors, would decide this draw and all later ones.
    """
    return shares * (1 + _NUDGE * (np.arange(len(shares)) * _GOLDEN_RATIO % 1))
