"""Seeded mixes of every key, and their answers from the keys alone, without the core.

`mixes` has teams, sensors and change. `variant_mixes` adds modes, duty, turns and the rest.
"""

from functools import cache
from itertools import combinations, pairwise, product
from math import acos, degrees, hypot

import networkx as nx
import numpy as np

from copwin import InputError, Problem

ABILITIES = ("pod", "end", "wait", "radius", "sees", "travel")
VARIANTS = ("seen", "ready", "endurance", "open_end", "turn", "closed")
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


def _variants(random, keys, chance):
    size, horizon = len(keys["graph"]), keys["horizon"]
    firsts = random.integers(1, horizon + 2, 2).tolist()
    own = {
        "ready": int(random.integers(1, horizon + 2)),
        "endurance": int(random.integers(1, horizon + 1)),
        "open_end": bool(random.integers(4)),
        "turn": float(random.choice([0, 45, 90, 135])),
        "closed": [(int(random.integers(size)), s, s + int(random.integers(3))) for s in firsts],
        "end": [int(random.integers(size))],
    }
    if "modes" in keys:
        named = [name for name in keys["modes"] if random.integers(2)]
        own["seen"] = {name: float(random.choice([0, 0.5, 1])) for name in named}
    return {key: value for key, value in own.items() if random.random() < chance}


def _modes(random, keys):
    size, modes = len(keys["graph"]), {}
    for name in "abc"[: random.integers(1, 4)]:
        cycle = {"steps": [_matrix(random, size) for _ in range(3)], "cycle": True}
        steps = product(range(3), range(1, keys["horizon"] + 1))
        rows = [(track, step, int(random.integers(size)), track + 1) for track, step in steps]
        motions = [np.eye(size), _matrix(random, size), cycle, {"tracks": rows[:-1]}]
        own = {
            "motion": motions[random.integers(4)],
            "weight": int(random.integers(name == "a", 4)),
            "seen": float(random.choice([0, 0.4, 1])),
        }
        modes[name] = mode = {key: value for key, value in own.items() if random.integers(2)}
        is_tracked = _is_tracked(mode.get("motion", keys["motion"]))
        if not is_tracked and ("prior" not in keys or random.integers(2)):
            mode["prior"] = random.integers(0, 3, size) + np.eye(size)[random.integers(size)]
    moving = [name for name in modes if not _is_tracked(modes[name].get("motion", keys["motion"]))]
    for name in moving:
        others = [other for other in moving if other != name and random.integers(3)]
        modes[name]["switch"] = {other: float(random.choice([0.1, 0.5])) for other in others}
    return modes


def _is_tracked(motion):
    return isinstance(motion, dict) and "tracks" in motion


def variant_keys(seed, most_vertices=5, most_steps=5, most_searchers=3):
    """`mixed_keys` with some of the variants too."""
    keys = mixed_keys(seed, most_vertices, most_steps, most_searchers)
    keys.pop("done", None)
    random = np.random.default_rng([seed, 1])
    for vertex in keys["graph"]:
        keys["graph"].nodes[vertex]["pos"] = tuple(random.integers(3, size=2).tolist())
    if random.random() < 0.5:
        keys["modes"] = _modes(random, keys)
    keys |= _variants(random, keys, 0.25)
    for entry in keys.get("searchers", []):
        entry |= _variants(random, keys, random.choice([0, 0.3]))
    if random.random() < 0.6:
        keys["apart"] = True
    if random.random() < 0.3:
        paths = [legal_paths(keys, searcher) or [()] for searcher in team_of(keys)]
        lengths = random.integers(keys["horizon"] + 1, size=len(paths))
        keys["done"] = [
            list(own[random.integers(len(own))][:length])
            for own, length in zip(paths, lengths, strict=True)
        ]
    return keys


def team_of(keys):
    shared = {key: keys[key] for key in ("start", *ABILITIES, *VARIANTS) if key in keys}
    team = [shared | entry for entry in keys.get("searchers", [{}])]
    pasts = keys.get("done", [[]] * len(team))
    return [searcher | {"done": past} for searcher, past in zip(team, pasts, strict=True)]


def _turns_too_far(graph, searcher, stops):
    if "turn" not in searcher:
        return False
    points = np.array([graph.nodes[vertex]["pos"] for vertex in stops])
    moves = [move for move in np.diff(points, axis=0) if move.any()]
    cosines = [a @ b / hypot(*a) / hypot(*b) for a, b in pairwise(moves)]
    return any(degrees(acos(np.clip(c, -1, 1))) > searcher["turn"] + 1e-4 for c in cosines)


def legal_walks(keys, searcher):
    """For each legal path, the starts from which it is legal, each with the step of setting out."""
    graph, horizon = keys["graph"], keys["horizon"]
    delays = {(tail, head): steps for tail, head, steps in searcher.get("travel", [])}
    if not graph.is_directed():
        delays |= {(head, tail): steps for (tail, head), steps in delays.items()}

    def sorties(here, room):
        for head in [*graph[here], *[here] * searcher.get("wait", True)]:
            if len(leg := (*[None] * delays.get((here, head), 0), head)) <= room:
                yield leg
                yield from (leg + rest for rest in sorties(head, room - len(leg)))

    ready, is_free = searcher.get("ready", 1), "endurance" in searcher
    walks = {}
    for start in searcher["start"]:
        if is_free or ready > horizon:
            walks.setdefault((None,) * horizon, []).append((start, 0))
        for first in range(ready, horizon + 1) if is_free else [ready]:
            room = min(searcher.get("endurance", horizon), horizon - first + 1)
            for sortie in sorties(start, room):
                path = (*[None] * (first - 1), *sortie)
                is_open = len(path) == horizon and searcher.get("open_end")
                if (is_free or len(path) == horizon) and (
                    is_open or sortie[-1] in searcher.get("end", graph)
                ):
                    stops = [start, *(vertex for vertex in sortie if vertex is not None)]
                    if not _turns_too_far(graph, searcher, stops):
                        path += (None,) * (horizon - len(path))
                        walks.setdefault(path, []).append((start, first))
    return {
        path: starts
        for path, starts in walks.items()
        if list(path[: len(searcher["done"])]) == searcher["done"]
        and not any(v in path[first - 1 : last] for v, first, last in searcher.get("closed", []))
    }


def legal_paths(keys, searcher):
    return list(legal_walks(keys, searcher))


def keep_apart(paths, starts):
    """Whether paths can, for some choice among each one's `starts` from `legal_walks`."""

    def moves(path, start, first):
        befores = [start if step == first else v for step, v in enumerate((None, *path), start=1)]
        steps = enumerate(zip(befores, path, strict=False))
        return {(step, *move) for step, move in steps if None not in move}

    for one, other in combinations(paths, 2):
        if any(a == b and a is not None for a, b in zip(one, other, strict=True)):
            return False
    options = [[moves(path, *s) for s in own] for path, own in zip(paths, starts, strict=True)]
    return any(
        not any((t, b, a) in other for one, other in combinations(choice, 2) for t, a, b in one)
        for choice in product(*options)
    )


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


def modes_of(keys):
    """Each mode with all its keys. A problem without modes has one."""
    usual = {"weight": 1, "seen": 1, "switch": {}}
    usual |= {key: keys.get(key) for key in ("prior", "motion")}
    return {name: usual | mode for name, mode in keys.get("modes", {"": {}}).items()}


def misses_of(keys, searcher, path):
    """The chance of a miss by step, mode and the target's vertex."""
    seen = [searcher.get("seen", {}).get(n, mode["seen"]) for n, mode in modes_of(keys).items()]
    return 1 - chances(keys, searcher, path)[:, None] * np.array(seen)[:, None]


def finds(keys, misses):
    """The mass found by plan, step and mode, from the misses by plan, step, mode and vertex."""
    horizon, modes = keys["horizon"], modes_of(keys)
    total = sum(mode["weight"] for mode in modes.values())
    mass, own_misses, motions = {}, {}, {}
    for number, (name, mode) in enumerate(modes.items()):
        motion, prior, own_misses[name] = mode["motion"], mode["prior"], misses[:, :, number]
        if _is_tracked(motion):
            weights = {track: weight for track, _, _, weight in motion["tracks"]}
            by_track = np.ones((len(misses), horizon, len(weights)))
            for track, step, vertex, _ in motion["tracks"]:
                if step <= horizon:
                    column = list(weights).index(track)
                    by_track[:, step - 1, column] = misses[:, step - 1, number, vertex]
            prior, motion = np.array([*weights.values()]), np.eye(len(weights))
            own_misses[name] = by_track
        motions[name] = motion["steps"] if isinstance(motion, dict) else [motion]
        mass[name] = prior / prior.sum() * mode["weight"] / total
    found = np.zeros(misses.shape[:3])
    for step in range(horizon):
        left = {name: mass[name] * own_misses[name][:, step] for name in modes}
        for number, (name, mode) in enumerate(modes.items()):
            found[:, step, number] = (mass[name] * (1 - own_misses[name][:, step])).sum(axis=1)
            moving = left[name] * (1 - sum(mode["switch"].values()))
            mass[name] = moving @ motions[name][step % len(motions[name])]
        for name, mode in modes.items():
            for other, chance in mode["switch"].items():
                mass[other] = mass[other] + chance * left[name]
    return found


def values(keys, misses):
    return finds(keys, misses).sum(axis=2) @ keys.get("reward", np.ones(keys["horizon"]))


def plan_misses(keys, paths):
    each = [misses_of(keys, *pair) for pair in zip(team_of(keys), paths, strict=True)]
    return np.prod(each, axis=0)[None]


def value_of(keys, paths):
    return float(values(keys, plan_misses(keys, paths))[0])


@cache
def enumerated(seed, make_keys=mixed_keys):
    """The keys, the problem, each searcher's paths, and the value of each choice of them.

    A choice that does not keep `apart` is worth -inf, and every choice may be. None if there are
    too many plans, or if the problem is refused, which it must be if a searcher has no legal path.
    """
    keys = make_keys(seed)
    team = team_of(keys)
    walks = [legal_walks(keys, searcher) for searcher in team]
    paths = [list(own) for own in walks]
    if all(paths) and (np.prod([*map(len, paths)]) > MOST_PLANS or max(map(len, paths)) > 300):
        return None
    is_legal = np.ones([*map(len, paths)], bool)
    if keys.get("apart"):
        for choice in np.ndindex(is_legal.shape):
            plan = [own[pick] for own, pick in zip(paths, choice, strict=True)]
            is_legal[choice] = keep_apart(plan, list(map(dict.get, walks, plan)))
    try:
        problem = Problem(**keys)
    except InputError as error:
        if is_legal.any() or "no legal plan" not in str(error):
            raise AssertionError(f"seed {seed} is refused") from error
        return None
    assert all(paths), f"seed {seed} has no legal plan, but is accepted"
    misses = np.ones((1, keys["horizon"], len(modes_of(keys)), len(keys["graph"])))
    for searcher, own in zip(team, paths, strict=True):
        by_vertex = {
            v: misses_of(keys, searcher, [v] * keys["horizon"]) for v in [None, *keys["graph"]]
        }
        own_misses = np.array([[by_vertex[v][t] for t, v in enumerate(path)] for path in own])
        misses = (misses[:, None] * own_misses).reshape(-1, *misses.shape[1:])
    worth = values(keys, misses).reshape(is_legal.shape)
    return keys, problem, paths, np.where(is_legal, worth, -np.inf)


def mixes(count):
    """For each of so many seeds that can be enumerated: it, and what `enumerated` gives."""
    return [(seed, *case) for seed in range(count) if (case := enumerated(seed))]


def variant_mixes(count):
    """The same with the variants. A few have no legal plan under `apart`: all values are -inf."""
    return [(seed, *case) for seed in range(count) if (case := enumerated(seed, variant_keys))]
