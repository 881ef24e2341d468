"""Long tours with every kind of searcher, and a slow check of the untimed annealer's books."""

from contextlib import suppress

import networkx as nx
import numpy as np
import pytest

from copwin import InputError, Problem
from copwin.search._improve._setting import setting_of


def long_still_problem(seed):
    random = np.random.default_rng(seed)
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(7, 7))
    if seed % 2:
        graph = graph.to_directed()
        graph.remove_edges_from([edge for edge in list(graph.edges) if random.random() < 0.1])
    options = {
        "radius": 1,
        "wait": False,
        "end": [0, 24],
        "travel": [(*e, int(random.integers(3))) for e in graph.edges if random.random() < 0.3],
    }
    team = [
        {"start": random.integers(49, size=2).tolist()}
        | {key: value for key, value in options.items() if random.random() < 0.4}
        for _ in range(2)
    ]
    keys = {"prior": random.random(49), "pod": 0.5, "motion": {"stay": 1}, "horizon": 40}
    return Problem(graph, searchers=[*team, team[0]], **keys)


def long_still_problems():
    for seed in range(60):
        with suppress(InputError):
            yield seed, long_still_problem(seed)


def check_books(meter, annealer):
    core, team = meter.core, setting_of(meter).team
    left = core.prior.copy()
    for who, searcher in enumerate(core.searchers):
        stops = annealer.stops(who)[1:] - team.first_row[who]
        here, steps = list(searcher.starts), 0
        for vertex in stops:
            while vertex not in (after := searcher.kind.moves[here].indices):
                ways = [
                    x for x in after if x >= 49 and searcher.kind.under_way[x - 49, 0] == vertex
                ]
                here, steps = ways[:1], steps + 1
                assert here
            here, steps = [vertex], steps + 1
            core.search(left, 0, searcher.kind, vertex)
        assert searcher.kind.ends[here].all()
        assert annealer._clock.excess[who] == steps - 40
    assert annealer.left == pytest.approx(left, rel=1e-9)
    assert annealer._clock.found[0] == pytest.approx(core.prior.sum() - left.sum())
