"""Build each tree leaf by leaf, just as the model is defined: the check on the other methods.

Only this method sees inner nodes, so only it finds the clustering factor f = sqrt(A / B). Over all
trees and all nodes but the root, A sums the squared distance of a true value from the mean of its
sibling group, and B that from the mean of its tree.
"""

import numpy as np

from copwin._jit import allocating_kernel

from ._model import Children, Floats, Model


def draw(model: Model, trees: int, rng: np.random.Generator) -> Children:
    ascending = rng.random((trees, model.leaves))
    ascending.sort(axis=1)  # NumPy's vectorised sort is several times faster than Numba's
    children, within_siblings, within_trees = _search_trees(
        ascending,
        model.branching,
        model.similarity,
        model.borders[-2],
        model.granularity,
        model.noise,
        (model.shallow, model.deep),
        rng,
    )
    return Children(children[0], children[1], children[2], within_siblings, within_trees)


@allocating_kernel
def _search_trees(
    ascending: Floats,
    b: int,
    similarity: float,
    top_border: float,
    g: int,
    noise: float,
    depths: tuple[int, int],
    rng: np.random.Generator,
) -> tuple[Floats, float, float]:
    trees, leaves = ascending.shape
    inner = (leaves - 1) // (b - 1)
    classes = np.empty(inner + leaves, np.int64)  # by level: node i has children b i + 1, ...
    children = np.empty((3, trees, b))
    within_siblings = within_trees = 0.0

    for tree in range(trees):
        for leaf in range(leaves):
            u = ascending[tree, leaf] if rng.random() < similarity else rng.random()
            lower_class = min(int(u * (g - 1) / top_border), g - 2)
            classes[inner + leaf] = g - 1 if u >= top_border else lower_class

        total = squares = 0
        for node in range(inner - 1, -1, -1):
            best = group_total = group_squares = 0
            for k in classes[b * node + 1 : b * node + b + 1]:
                best = max(best, k)
                group_total += k
                group_squares += k * k
            classes[node] = best
            within_siblings += group_squares - group_total / b * group_total
            total += group_total
            squares += group_squares
        within_trees += squares - total / (len(classes) - 1) * total

        for child in range(b):
            children[0, tree, child] = (classes[1 + child] + 0.5) / g
            for search in range(2):
                width = b ** (depths[search] - 1)
                first = (width * b - 1) // (b - 1) + child * width
                seen = -np.inf
                for k in classes[first : first + width]:
                    seen = max(seen, (k + 0.5) / g + noise * rng.standard_normal())
                children[1 + search, tree, child] = seen

    return children, within_siblings, within_trees
