"""Seeded mixes of every key, and their answers from the keys alone, without the core."""

from functools import cache
from itertools import product

import networkx as nx
import numpy as np

from copwin import InputError, Problem

ABILITIES = ("pod", "end", "wait", "radius", "sees", "travel")
MOST_PLANS = 4000


def _abilities(random, graph, chance):
    size, edges = len(graph), list(graph.edges)
    pods = [0, 0.3, 0.5, 0.9, 1]
    pairs = {tuple(random.integers(size, size=2).tolist()) for _ in range(3)}
    keys = {
        "pod": random.choice(pods, size) if random.integers(2) else float(random.choice(pods[1:])),
        "end": random.choice(size, random.integers(1, 3)).tolist(),
        "wait": False,
        "radius": int(random.integers(1, 3)),
        "sees": [(*pair, float(random.choice([0, 0.5, 1]))) for pair in pairs],
        "travel": [(*edge, int(random.integers(3))) for edge in edges if random.random() < 0.4],
    }
    return {key: value for key, value in keys.items() if random.random() < chance}


def _matrix(random, size):
    steps = random.integers(0, 3, (size, size)) * (random.random((size, size)) < 0.5)
    steps = steps + np.eye(size) * random.choice([0, 1, 20])
    return steps / np.maximum(1, steps.sum(axis=1) + random.integers(0, 2, size))[:, None]


def mixed_keys(seed, most_vertices=5, most_steps=5, most_searchers=3):
    """The keywords of a `Problem`, which may have no legal plan."""
    random = np.random.default_rng(seed)
    size, horizon = (int(random.integers(1, most + 1)) for most in (most_vertices, most_steps))
    size += 1
    graph = nx.gnp_random_graph(size, 0.5, seed=seed, directed=bool(random.integers(2)))
    keys = {"graph": graph, "horizon": horizon, "pod": float(random.choice([0.3, 0.6, 1]))}
    keys |= _abilities(random, graph, 0.2)
    starts = [random.choice(size, random.integers(1, 3)).tolist() for _ in range(2)]
    team = [
        {"start": starts[random.integers(2)]} | _abilities(random, graph, random.choice([0, 0.3]))
        for _ in range(random.integers(1, most_searchers + 1))
    ]
    keys |= team[0] if len(team) == 1 else {"searchers": team}
    kind = random.integers(5)
    if kind == 0:
        weights = random.integers(1, 4, 6).tolist()
        rows = [
            (track, step, int(random.integers(size)), weights[track])
            for track, step in product(range(6), range(1, horizon + 2))
            if random.random() < 0.85
        ]
        keys["motion"] = {"tracks": rows}
    else:
        keys["prior"] = random.integers(0, 3, size) + np.eye(size)[random.integers(size)]
        cycle = {"steps": [_matrix(random, size) for _ in range(2)], "cycle": True}
        keys["motion"] = [np.eye(size), _matrix(random, size), _matrix(random, size), cycle][
            kind - 1
        ]
    if random.random() < 0.3:
        keys["visibility"] = random.choice([0, 0.4, 1], horizon)
    if random.random() < 0.3:
        keys["reward"] = np.sort(random.choice([0, 0.5, 1, 7], horizon))[::-1]
    if random.random() < 0.25:
        pasts = []
        for searcher in team_of(keys):
            paths = legal_paths(keys, searcher) or [()]
            past = list(paths[random.integers(len(paths))][: random.integers(horizon + 1)])
            while past and past[-1] is None:
                past.pop()
            pasts.append(past)
        keys["done"] = pasts
    return keys


def team_of(keys):
    shared = {key: keys[key] for key in ("start", *ABILITIES) if key in keys}
    team = [shared | entry for entry in keys.get("searchers", [{}])]
    pasts = keys.get("done", [[]] * len(team))
    return [searcher | {"done": past} for searcher, past in zip(team, pasts, strict=True)]


def legal_paths(keys, searcher):
    graph, horizon = keys["graph"], keys["horizon"]
    delays = {(tail, head): steps for tail, head, steps in searcher.get("travel", [])}
    if not graph.is_directed():
        delays |= {(head, tail): steps for (tail, head), steps in delays.items()}

    def onward(here, path):
        if len(path) == horizon and here in searcher.get("end", graph):
            yield path
        if len(path) < horizon:
            for head in [*graph[here], *[here] * searcher.get("wait", True)]:
                yield from onward(head, (*path, *[None] * delays.get((here, head), 0), head))

    paths = dict.fromkeys(path for start in searcher["start"] for path in onward(start, ()))
    return [path for path in paths if list(path[: len(searcher["done"])]) == searcher["done"]]


def chances(keys, searcher, path):
    """The chance of detection by step and the target's vertex."""
    graph, rows = keys["graph"], []
    for vertex in path:
        sees = np.zeros(len(graph))
        if vertex is not None:
            sees[list(nx.ego_graph(graph, vertex, searcher.get("radius", 0)))] = 1
        for tail, head, factor in searcher.get("sees", []):
            sees[head] = factor if tail == vertex else sees[head]
        rows.append(sees * searcher["pod"])
    return np.array(rows) * np.array(keys.get("visibility", [1] * len(path)))[:, None]


def values(keys, misses):
    """The value of plans, from their chances of a miss by plan, step and vertex."""
    horizon, motion = keys["horizon"], keys["motion"]
    if isinstance(motion, dict) and "tracks" in motion:
        weights = {track: weight for track, _, _, weight in motion["tracks"]}
        by_track = np.ones((len(misses), horizon, len(weights)))
        for track, step, vertex, _ in motion["tracks"]:
            if step <= horizon:
                by_track[:, step - 1, list(weights).index(track)] = misses[:, step - 1, vertex]
        misses, prior, motions = by_track, np.array([*weights.values()]), [np.eye(len(weights))]
    else:
        prior, motions = keys["prior"], motion["steps"] if isinstance(motion, dict) else [motion]
    mass, total = prior / prior.sum(), 0
    for step, reward in enumerate(keys.get("reward", [1] * horizon)):
        total = total + reward * (mass * (1 - misses[:, step])).sum(axis=1)
        mass = (mass * misses[:, step]) @ motions[step % len(motions)]
    return total


def value_of(keys, paths):
    misses = [1 - chances(keys, *each) for each in zip(team_of(keys), paths, strict=True)]
    return float(values(keys, np.prod(misses, axis=0)[None])[0])


@cache
def enumerated(seed):
    """The keys, the problem, each searcher's paths, and the value of each choice of them.

    None if there are too many plans, or none; the latter must then be refused.
    """
    keys = mixed_keys(seed)
    team = team_of(keys)
    paths = [legal_paths(keys, searcher) for searcher in team]
    if not all(paths):
        try:
            Problem(**keys)
        except InputError as error:
            assert "no legal plan" in str(error), (seed, error)  # noqa: PT017
            return None
        raise AssertionError(f"seed {seed} has no legal plan, but is accepted")
    if np.prod([len(each) for each in paths]) > MOST_PLANS or max(map(len, paths)) > 300:
        return None
    misses = np.ones((1, keys["horizon"], len(keys["graph"])))
    for searcher, own in zip(team, paths, strict=True):
        by_vertex = {
            v: 1 - chances(keys, searcher, [v] * keys["horizon"]) for v in [None, *keys["graph"]]
        }
        own_misses = np.array([[by_vertex[v][t] for t, v in enumerate(path)] for path in own])
        misses = (misses[:, None] * own_misses).reshape(-1, *misses.shape[1:])
    return keys, Problem(**keys), paths, values(keys, misses).reshape([*map(len, paths)])


def mixes(count):
    """For each of so many seeds that can be enumerated: it, and what `enumerated` gives."""
    return [(seed, *case) for seed in range(count) if (case := enumerated(seed))]
