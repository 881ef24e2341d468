"""Cop numbers beside PyPI's `cop-number`, and the engine on large games, on one core.

    python benchmarks/games.py [numbers] [large]

Each case runs in a process of its own, so that its peak memory is its own. Times are CPU seconds,
from the graph to the answer, without imports or compilation. The peer is stopped at its limit.
"""

import os
import resource
import signal
import sys
from multiprocessing import get_context
from time import process_time
from typing import Any

from pages import run_parts, write_table

PEER_SECONDS = 20
GRAPHS = ["petersen", "heawood", "dodecahedron", "grid:7x7", "torus:5x5", "robertson"]
LARGER_GRAPHS = ["torus:12x12", "grid:30x30"]
GAMES = [
    ("drunk", "king:11x11", 1, None),
    ("drunk", "king:11x11", 2, 25),
    ("drunk", "king:11x11", 2, None),
    ("classic", "grid:11x11", 2, None),
    ("fast-evasive", "grid:11x11", 1, None),
    ("zombies", "grid:8x8", 2, None),
]


def our_cop_number(name: str) -> tuple[int, float]:
    from copwin import games, load_graph

    graph = load_graph(name)
    games.warm_up()
    began = process_time()
    return games.cop_number(graph), process_time() - began


def _time_out(*_: object) -> None:
    raise TimeoutError


def peer_cop_number(name: str, limit: float) -> tuple[int, float]:
    from cop_number.cop import cop_num

    from copwin import load_graph

    graph = load_graph(name)
    signal.signal(signal.SIGPROF, _time_out)
    signal.setitimer(signal.ITIMER_PROF, limit)
    began = process_time()
    return cop_num(graph), process_time() - began


def solved_game(variant: str, name: str, cops: int, rounds: int | None) -> list[str]:
    from copwin import games, load_graph

    graph = load_graph(name)
    games.warm_up()
    began = process_time()
    game = games.build_variant(variant, graph, cops=cops)
    if rounds is None:
        limit = games.solve(game)
        answer = f"{limit.value:.6g}", f"{limit.capture_time:.4f}"
    else:
        answer = f"{games.solve(game, rounds=rounds).value:.6g}", ""
    seconds = process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    return [f"{len(game.states):,}", *answer, f"{seconds:.2f}", f"{peak / 1e9:.2f}"]


def apart(function: Any, *arguments: Any) -> Any:
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def compare(name: str) -> list[object]:
    number, ours = apart(our_cop_number, name)
    row = [f"`{name}`", number, f"{ours:.2g}"]
    if name in LARGER_GRAPHS:
        return [*row, "not run"]
    try:
        peer_number, theirs = apart(peer_cop_number, name, PEER_SECONDS)
    except TimeoutError:
        return [*row, f"> {PEER_SECONDS}"]
    if peer_number != number:
        raise SystemExit(f"{name}: cop-number says {peer_number}, and copwin {number}")
    return [*row, f"{theirs:.2g}"]


def numbers() -> None:
    header = ["graph", "cop number", "copwin (s)", "cop-number (s)"]
    rows = map(compare, GRAPHS + LARGER_GRAPHS)
    write_table("docs/games.md", "games-numbers", header, rows, part="numbers")


def large() -> None:
    header = ["game", "graph", "cops", "rounds", "states", "value", "capture time"]
    rows = (
        [
            variant,
            f"`{name}`",
            cops,
            rounds or "any",
            *apart(solved_game, variant, name, cops, rounds),
        ]
        for variant, name, cops, rounds in GAMES
    )
    write_table("docs/games.md", "games-large", [*header, "seconds", "peak GB"], rows, part="large")


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    run_parts(numbers, large)
