"""The decision at the root, which both Monte Carlo methods share."""

from typing import NamedTuple

import numpy as np

from ._model import Floats, Model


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
