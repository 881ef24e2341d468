"""A quick proof that no plan keeps `apart`: at some step there are too few vertices to go round.

It finds the common cases, such as a shared `end`, which a search would take very long to exhaust.
"""

from collections.abc import Mapping
from math import inf
from typing import Any

import numpy as np
from scipy import sparse

from ..problem import Core
from ._meter import Meter

_CHOICE_WORK, _STATE_WORK = 30_000, 60
# Searchers spread out from their starts, so later steps seldom show what the first have not.
_MOST_CHOICES = 10_000


def rule_out_crowding(meter: Meter) -> None:
    """If the meter has no plan yet, try to show it that there is none."""
    if meter.plan is not None:
        return
    core = meter.core
    alike = {(s.kind, s.done, s.starts): s for s in core.searchers}
    if _is_crowded(core, {key: np.flatnonzero(key[0].ends) for key in alike}):
        meter.tighten(-inf)
        return
    reach = {key: np.array(searcher.starts) for key, searcher in alike.items()}
    for step in range(min(core.horizon, _MOST_CHOICES // len(alike))):
        for key, searcher in alike.items():
            if meter.must_stop():
                return
            reach[key] = searcher.choices(step, reach[key])
            meter.spend(_CHOICE_WORK + _STATE_WORK * len(reach[key]))
        if _is_crowded(core, reach):
            meter.tighten(-inf)
            return


def _is_crowded(core: Core, reach: Mapping[Any, Any]) -> bool:
    """Whether these states, by kind, past and starts, leave some searcher without a vertex."""
    from scipy.sparse.csgraph import maximum_bipartite_matching

    vertices = {key: np.unique(key[0].sites.searches[states]) for key, states in reach.items()}
    # One who need not search, or has a vertex to spare whatever the others do, is no trouble.
    own = (vertices[s.kind, s.done, s.starts] for s in core.searchers)
    cramped = [each for each in own if each[0] >= 0 and len(each) < len(core.searchers)]
    if not cramped:
        return False
    columns, starts = np.concatenate(cramped), np.cumsum([0, *map(len, cramped)])
    options = sparse.csr_array((np.ones(len(columns)), columns, starts))
    return bool((maximum_bipartite_matching(options, "column") < 0).any())
