"""The synthetic search tree.

The tree is complete and b-ary, with L = b^D leaves. Higher values are better, and a node is worth
the maximum of its children. Leaf i holds a number u in [0, 1): with probability s the i-th
smallest of L uniform draws, otherwise a draw of its own.

The borders 0 = e_0 < ... < e_g = 1 sort u into g classes. With N = b^(D-1) leaves under each child
of the root,

    e_{g-1} = (1 - p1)^(1/N),    e_k = e_{g-1} k / (g - 1),

so that at s = 0 a share p1 of those children is in the top class. Class k is worth
v_k = (k + 1/2) / g. A search to depth d sees v + sigma Z on level d, Z standard normal, backs up
maxima and picks the child that looks best. It errs if another child is truly better.
"""

import math
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from copwin._errors import InputError

from ._checks import MAX_GRANULARITY, real, search_depths, whole

Floats = NDArray[np.float64]

# Past this the top class, of width about 1 / N, drowns in the rounding of its border.
MAX_LEAVES = 10**12


@dataclass(frozen=True)
class Model:
    """A family of random trees, and the two searches that are compared on it.

    Attributes:
        branching: b, the children of each inner node.
        granularity: g, the number of distinct true values.
        similarity: s, from 0 (independent leaves) to 1 (sorted leaves).
        noise: sigma, the standard deviation of the heuristic's error.
        shallow: the depth of the shallow search.
        deep: the depth of the deep search.
        tree_depth: D, the level of the leaves; at least `deep`.
        top_share: p1, the share of the root's children that is in the top class at s = 0.
        requantise: whether heuristic values are rounded to g equal classes too.

    Example:
        >>> model = Model(branching=3, granularity=4)
        >>> model.leaves, model.values.tolist()
        (243, [0.125, 0.375, 0.625, 0.875])
    """

    branching: int
    granularity: int
    similarity: float = 0.0
    _: KW_ONLY
    noise: float = 0.1
    shallow: int = 1
    deep: int = 5
    tree_depth: int = 5
    top_share: float = 0.5
    requantise: bool = False

    def __post_init__(self) -> None:
        shallow, deep = search_depths(self.shallow, self.deep)
        checked = {
            "branching": whole("branching", self.branching, 2, 1000),
            "granularity": whole("granularity", self.granularity, 2, MAX_GRANULARITY),
            "similarity": real("similarity", self.similarity, 0, 1),
            "noise": real("noise", self.noise, 0.001, 100),
            "shallow": shallow,
            "deep": deep,
            "tree_depth": whole("tree_depth", self.tree_depth, 2, 39),
            "top_share": real("top_share", self.top_share, 0.001, 0.999),
            "requantise": bool(self.requantise),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.deep > self.tree_depth:
            raise InputError(
                f"a search to depth {self.deep} passes the leaves on level {self.tree_depth}: "
                "raise tree_depth or lower deep"
            )
        if self.leaves > MAX_LEAVES:
            raise InputError(
                f"the tree is too large: {self.branching}^{self.tree_depth} = {self.leaves:.1e} "
                f"leaves, and the limit is {MAX_LEAVES:.0e}; lower branching or tree_depth"
            )

    @property
    def leaves(self) -> int:
        """L, the number of leaves."""
        return self.branching**self.tree_depth

    @property
    def borders(self) -> Floats:
        """The class borders e_0, ..., e_g."""
        top = math.exp(_log_top_border(self))
        return np.append(np.linspace(0, top, self.granularity), 1.0)

    @property
    def values(self) -> Floats:
        """The true value of each class."""
        return (np.arange(self.granularity) + 0.5) / self.granularity


def class_probabilities(model: Model, leaves: int = 1) -> Floats:
    """The distribution of the best class among so many independent leaves."""
    lower = model.granularity - 1
    log_borders = _log_top_border(model) + np.log(np.arange(1, lower + 1) / lower)
    below_top = np.diff(np.exp(leaves * log_borders), prepend=0.0)
    return np.append(below_top, -math.expm1(leaves * log_borders[-1]))


def _log_top_border(model: Model) -> float:
    return math.log1p(-model.top_share) / (model.leaves // model.branching)


class Children(NamedTuple):
    """The values of the root's children, with a row for each tree."""

    true: Floats
    shallow: Floats
    deep: Floats
    # The clustering factor's two sums of squares over these trees, if they were built in full.
    within_siblings: float = 0.0
    within_trees: float = 0.0


def decision_errors(model: Model, children: Children) -> Floats:
    """For each search and tree, the share of the best-looking children that are not best."""
    seen = np.stack([children.shallow, children.deep])
    if model.requantise:  # rounding is monotone, so it commutes with backing up maxima
        seen = np.clip(np.floor(seen * model.granularity), 0, model.granularity - 1)
    picked = seen == seen.max(axis=2, keepdims=True)
    wrong = children.true < children.true.max(axis=1, keepdims=True)
    return (picked & wrong).sum(axis=2) / picked.sum(axis=2)
