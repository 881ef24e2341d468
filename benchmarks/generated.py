"""Random problems of the kinds that users pose. A seed gives the same problem every time."""

from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.spatial import Delaunay, KDTree

from copwin import Problem
from copwin.problem import Tracks

GRAPHS = "geometric", "roads", "lattice"
TARGETS = "walking", "still", "walking", "tracked"
TEAMS = 1, 2, 1, 4, 3, 1, 15, 8
HORIZONS = 10, 25, 40, 60, 120, 15, 250


def _graph(kind: str, size: int, random: np.random.Generator) -> tuple[Any, np.ndarray]:
    """A connected graph, and where its vertices lie in the unit square."""
    if kind == "lattice":
        side = round(size**0.5)
        places = np.indices((side, side)).reshape(2, -1).T / side
        return f"{random.choice(['grid', 'king'])}:{side}x{side}", places
    places = random.random((size, 2))
    sides = Delaunay(places).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    lengths = np.linalg.norm(places[sides[:, 0]] - places[sides[:, 1]], axis=1)
    tree = sparse.csgraph.minimum_spanning_tree(sparse.csr_array((lengths, sides.T), (size, size)))
    graph = nx.empty_graph(size)
    graph.add_edges_from(np.transpose(tree.nonzero()).tolist())
    if kind == "geometric":  # Each vertex has about seven others within this distance.
        graph.add_edges_from(sorted(KDTree(places).query_pairs((7 / np.pi / size) ** 0.5)))
    else:  # Some short streets beside the tree give a mean degree of about 3.
        streets = (lengths < np.median(lengths)) & (random.random(len(sides)) < 0.3)
        graph.add_edges_from(sides[streets].tolist())
    return graph, places


def _prior(places: np.ndarray, random: np.random.Generator, *, peaked: bool) -> np.ndarray:
    """One narrow hill, or three wide ones over a floor; either is uneven from vertex to vertex."""
    centres = random.uniform(0.2, 0.8, (1 if peaked else 3, 1, 2))
    widths = random.uniform(0.05, 0.12, (len(centres), 1)) / (1.5 if peaked else 1)
    hills = np.exp(-((places - centres) ** 2).sum(axis=2) / (2 * widths**2)).sum(axis=0)
    return hills * random.uniform(0.7, 1.3, len(places)) + (0 if peaked else 0.15)


def _tracks(
    places: np.ndarray, prior: np.ndarray, horizon: int, random: np.random.Generator
) -> Tracks:
    """A thousand particles that drift across a quarter of the map, and spread."""
    starts = places[random.choice(len(places), 1000, p=prior / prior.sum())]
    current = random.normal(0, 0.2, 2) + random.normal(0, 0.05, (1000, 1, 2))
    moves = current / horizon + random.normal(0, 0.05 / horizon**0.5, (1000, horizon, 2))
    return Tracks(KDTree(places).query(starts[:, None] + moves.cumsum(axis=1))[1], np.ones(1000))


def _general_keys(which: int, horizon: int, start: int) -> dict[str, Any]:
    """Half of the problems get none."""
    return [
        {"reward": np.linspace(1, 0.2, horizon)},
        {"radius": 1},
        {"end": [start]},
        {"visibility": 0.7 + 0.3 * np.cos(np.arange(horizon) / 4)},
        {"apart": True},
        *[{}] * 6,
    ][which * 5 % 11]


def _posed(
    seed: int, kind: str, size: int, target: str, team: int, horizon: int, *, general: bool
) -> tuple[str, Problem]:
    random = np.random.default_rng([seed, size])
    graph, places = _graph(kind, size, random)
    peaked = general and seed % 5 < 2
    prior = _prior(places, random, peaked=peaked)
    # The base lies near enough for the team to reach the likeliest place in half of its time.
    distances = np.linalg.norm(places - places[prior.argmax()], axis=1)
    near = np.argsort(distances)[: max(team, min(size, horizon**2 // 3))]
    starts = random.choice(near, team, replace=False).tolist()
    keys = _general_keys(seed, horizon, starts[0]) if general else {}
    starts = starts if "apart" in keys else starts[:1] * team
    stay = 1 if target == "still" else round(random.uniform(0.5, 0.9), 1)
    if target == "tracked":
        where: dict[str, Any] = {"motion": {"tracks": _tracks(places, prior, horizon, random)}}
    else:
        where = {"prior": prior, "motion": {"stay": stay}}
    problem = Problem(
        graph,
        searchers=[{"start": start} for start in starts],
        pod=round(random.uniform(0.5, 0.9), 1),
        horizon=horizon,
        **where,
        **keys,
    )
    words = [f"{kind} of {len(places)}", "peaked" if peaked else "diffuse", target, *keys]
    return f"{', '.join(words)}, J = {team}, T = {horizon}", problem


def varied(seed: int) -> tuple[str, Problem]:
    """Successive seeds run through the graphs, targets, teams, horizons and keys, out of step."""
    team, horizon = TEAMS[(seed + seed // 8) % len(TEAMS)], HORIZONS[seed % len(HORIZONS)]
    size = min(max(100, 6 * team * horizon), 2500)
    kind, target = GRAPHS[seed % len(GRAPHS)], TARGETS[seed % len(TARGETS)]
    return _posed(seed, kind, size, target, team, horizon, general=True)


def mid_size(seed: int) -> tuple[str, Problem]:
    """A walking target and a diffuse prior, on 400 to 1,800 vertices, with 1 to 4 searchers."""
    kind, size, team, horizon = [
        ("geometric", 400, 1, 30),
        ("geometric", 600, 3, 25),
        ("roads", 900, 2, 40),
        ("roads", 1800, 4, 60),
        ("roads", 500, 1, 80),
    ][seed % 5]
    return _posed(seed, kind, size, "walking", team, horizon, general=False)


def small(seed: int) -> list[tuple[str, Problem]]:
    """Problems with a walking target, small enough to give to a MILP engine."""
    sizes = [
        ("roads", 60, 1, 10),
        ("lattice", 64, 2, 8),
        ("roads", 150, 1, 20),
        ("geometric", 150, 3, 15),
    ]
    return [_posed(seed, kind, n, "walking", *team, general=False) for kind, n, *team in sizes]
