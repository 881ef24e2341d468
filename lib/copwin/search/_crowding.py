"""A quick proof that no plan keeps `apart`: at some step there are too few vertices to go round.

It finds the common cases, such as a shared `end`, which a search would take very long to exhaust.
"""

from math import inf

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching

from ._meter import Meter

_CHOICE_WORK, _STATE_WORK = 30_000, 60


def rule_out_crowding(meter: Meter) -> None:
    """If the meter has no plan yet, try to show it that there is none."""
    core, team = meter.core, len(meter.core.searchers)
    alike = {(s.kind, s.done, s.starts): s for s in core.searchers}
    reach = {key: np.array(searcher.starts) for key, searcher in alike.items()}
    for step in range(core.horizon):
        for key, searcher in alike.items():
            if meter.plan is not None or meter.must_stop():
                return
            reach[key] = searcher.choices(step, reach[key])
            meter.spend(_CHOICE_WORK + _STATE_WORK * len(reach[key]))
        vertices = {key: np.unique(key[0].sites.searches[states]) for key, states in reach.items()}
        # One who need not search, or has a vertex to spare whatever the others do, is no trouble.
        own = (vertices[s.kind, s.done, s.starts] for s in core.searchers)
        if cramped := [each for each in own if each[0] >= 0 and len(each) < team]:
            columns, starts = np.concatenate(cramped), np.cumsum([0, *map(len, cramped)])
            options = sparse.csr_array((np.ones(len(columns)), columns, starts))
            if (maximum_bipartite_matching(options, "column") < 0).any():
                meter.tighten(-inf)
                return
