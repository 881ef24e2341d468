"""Lookahead pathology: when does a deeper search make a single agent choose worse?

After A. Tavčar, M. Luštrek and M. Gams, "Patologija minimin preiskovanja".

    random trees   _model defines them; _measure chooses among _exact, _sampler and _simulation;
                   _threshold finds the granularity at which depth begins to help
    the 8-puzzle   _puzzle defines its variants; _board numbers its positions; _lookahead searches
    both           _estimate has the result and its standard errors; _checks has the ranges

>>> round(measure(Model(branching=3, granularity=10)).pathology, 4)
1.5047
"""

from ._estimate import Estimate
from ._measure import METHODS, clustering_factor, matching_similarity, measure
from ._measure import checked_method as checked_method
from ._measure import draws_per_tree as draws_per_tree
from ._model import Model
from ._puzzle import HEURISTICS, Puzzle, puzzle_variants
from ._threshold import first_crossing as first_crossing
from ._threshold import threshold

__all__ = [
    "HEURISTICS",
    "METHODS",
    "Estimate",
    "Model",
    "Puzzle",
    "clustering_factor",
    "matching_similarity",
    "measure",
    "puzzle_variants",
    "threshold",
]
