"""The study's runs. Each returns JSON data."""

from math import inf
from typing import Any

import networkx as nx
import numpy as np

from ... import games
from ..._errors import InputError
from ...problem import Problem
from ...search import solve

Json = dict[str, Any]


def capture_curve(graph: nx.Graph, game: str, options: Json, rounds: int) -> Json:
    built = games.build_variant(game, graph, **options)
    limit = games.solve(built)
    return {
        "curve": games.capture_curve(built, rounds),
        "limit": limit.value,
        "capture_time": limit.capture_time,
        "states": len(built.states),
    }


def cop_numbers(
    graph: nx.Graph,
    game: str,
    options: Json,
    demands: list[tuple[float, int | None]],
    max_cops: int,
) -> Json:
    """The cop number for each (p, n) in `demands`, or None where `tried` cops are too few."""
    numbers: list[int | None] = [None] * len(demands)
    tried = 0
    while None in numbers and tried < max_cops:
        try:
            built = games.build_variant(game, graph, cops=tried + 1, **options)
        except InputError:  # the config is checked, so the game is too large or has a lone cop
            break
        tried += 1
        for i, (probability, rounds) in enumerate(demands):
            if numbers[i] is None and games.is_winning(
                built, probability=probability, rounds=rounds
            ):
                numbers[i] = tried
    return {"numbers": numbers, "tried": tried}


def randomness(graph: nx.Graph, walk: str, memory_limit: float) -> Json:
    row: Json = {"vertices": len(graph)}
    try:
        row["cops"] = games.cop_number(graph, memory_limit=memory_limit)
        row["cost"] = games.cost_of_randomness(graph, walk=walk, memory_limit=memory_limit)
    except InputError as error:
        row["note"] = str(error)
    return row


def census(order: int) -> Json:
    graphs = [g for g in nx.graph_atlas_g() if len(g) == order and nx.is_connected(g)]
    times = [games.solve(games.classic(graph)).capture_time for graph in graphs]
    finite = [time for time in times if time < inf]
    return {
        "connected": len(graphs),
        "cop_win": len(finite),
        "longest": int(max(finite)),
        "most_cops": max(map(games.cop_number, graphs)),
    }


def seeing(problem: Problem, work_limit: int, memory_limit: float) -> Json:
    """The best search, and the evasive game with the same start, prior, motion and horizon."""
    hidden = solve(problem, method="sweep", work_limit=work_limit, memory_limit=memory_limit)
    if hidden.status == "interrupted":
        raise KeyboardInterrupt
    game = games.evasive(
        problem.graph,
        capture_probability=float(problem.pod[0]),
        walk=problem.motion,
        memory_limit=memory_limit,
    )
    solution = games.solve(game, rounds=problem.horizon)
    starts = [problem.vertices[start] for start in problem.starts]
    chances = np.array(
        [[solution.probability(((c,), r)) for r in problem.vertices] for c in starts]
    )
    return {
        "visible": float((chances @ problem.prior).max()),
        "hidden": hidden.value,
        "upper_bound": hidden.upper_bound,
        "status": hidden.status,
    }
