"""Seeded search problems, and their answers by plain enumeration. Shares no code with a solver."""

from functools import cache

import networkx as nx
import numpy as np

from copwin import Problem


def awkward_problem(seed, *, most_vertices=7, most_searches=7):
    """One-way edges, uneven pod with 0 and 1, leaks, jumps, ties and vertices with no mass."""
    random = np.random.default_rng(seed)
    size = int(random.integers(1, most_vertices + 1))
    graph = nx.gnp_random_graph(size, 0.35, seed=seed, directed=bool(random.integers(2)))
    kind = random.integers(4)
    if kind == 0:
        graph = [nx.cycle_graph(size), nx.star_graph(size - 1), nx.path_graph(size)][seed % 3]
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    motion = {"stay": float(random.choice([0, 0.3, 0.5, 0.9, 1]))}
    if kind > 1:
        steps = random.integers(0, 3, (size, size)) * (random.random((size, size)) < 0.5)
        steps = steps + np.eye(size) * random.choice([0, 1, 20])
        motion = steps / np.maximum(1, steps.sum(axis=1) + random.integers(0, 2, size))[:, None]
    prior = random.integers(0, 3, size) * (random.random(size) if random.integers(2) else 1.0)
    prior[random.integers(size)] += 1
    pods = [0, 0.3, 0.5, 0.9, 1]
    return Problem(
        graph,
        start=random.choice(size, min(size, random.integers(1, 3)), replace=False).tolist(),
        prior=prior if random.random() < 0.7 else "uniform",
        pod=random.choice(pods, size) if random.integers(2) else float(random.choice(pods)),
        motion=motion,
        horizon=int(random.integers(1, most_searches + 1)),
    )


def roomy_problem(seed):
    """A map large enough for patches and symmetries, and too large to enumerate."""
    random = np.random.default_rng(seed)
    name = ["grid:5x5", "king:5x5", "torus:4x5", "hex:2x3", "tunnels", "petersen"][seed % 6]
    template = Problem(name, start=0, prior="uniform", pod=1, motion={"stay": 0.9}, horizon=1)
    size, stay = len(template.vertices), float(random.choice([0.3, 0.7, 0.9]))
    motion = {"stay": stay}
    if random.random() < 0.4:
        drift = template.moves.toarray() * random.random((size, size))
        motion = stay * np.eye(size) + (0.98 - stay) * drift / drift.sum(axis=1, keepdims=True)
    pod = random.choice([0.3, 0.6, 0.9, 1])
    return Problem(
        name,
        start=int(random.integers(size)),
        prior={size // 2: 1},
        pod=pod * (random.uniform(0.5, 1, size) if random.random() < 0.3 else 1),
        motion=motion,
        horizon=int(random.integers(7, 11)),
    )


def thesis_problem(graph, pod, rho, horizon):
    ends = {"tube": ("Richmond", "Baker Street"), "tunnels": (0, 5), "hex:7x7": (0, 54)}
    start, target = ends.get(graph, (0, 60))
    motion = {"stay": rho}
    return Problem(graph, start=start, prior={target: 1}, pod=pod, motion=motion, horizon=horizon)


def all_gains(problem, mass, first_vertices, searches):
    """Every path as a row, and what each gains from `mass`, which may have either sign."""
    legal = nx.to_numpy_array(problem.graph, dtype=bool) | np.eye(len(mass), dtype=bool)
    motion = problem.motion.toarray()
    paths = np.array(list(first_vertices))[:, None]
    masses, gains = np.tile(mass, (len(paths), 1)), np.zeros(len(paths))
    while True:
        rows, here = np.arange(len(paths)), paths[:, -1]
        found = problem.pod[here] * masses[rows, here]
        gains = gains + found
        if paths.shape[1] == searches:
            return paths, gains
        masses[rows, here] -= found
        rows, onward = np.nonzero(legal[here])
        paths = np.column_stack([paths[rows], onward])
        masses, gains = (masses @ motion)[rows], gains[rows]


def best_gain(problem, mass, vertex, searches):
    return all_gains(problem, mass, problem.neighbours(vertex), searches)[1].max()


@cache
def solved(seed):
    """An awkward problem and its optimum."""
    problem = awkward_problem(seed)
    gains = [best_gain(problem, problem.prior, start, problem.horizon) for start in problem.starts]
    return problem, max(gains)


def random_state(problem, random, searches):
    """The value, mass and vertex after so many searches along a random walk."""
    value, mass, vertex = 0.0, problem.prior.copy(), problem.starts[0]
    for _ in range(searches):
        vertex = int(random.choice(problem.neighbours(vertex)))
        value += problem.pod[vertex] * mass[vertex]
        mass[vertex] *= 1 - problem.pod[vertex]
        mass = mass @ problem.motion.toarray()
    return value, mass, vertex
