"""Numbers that describe a game or a graph.

A game is c(p, n)-winning if the cops capture within n rounds with probability p or more. The
(p, n)-cop number is the least number of cops for which it is.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import networkx as nx

from copwin._errors import InputError

from ._attractors import sure_arrival
from ._bitsets import cops_win, without_corners
from ._board import check_connected, closed_neighbourhoods, numbered
from ._game import Game
from ._kernels import NEVER
from ._limit import Limit
from ._numbers import Number, as_count, as_probability
from ._placement import Start, is_uniform
from ._size import MEMORY_LIMIT
from ._solution import solve
from ._variants import (
    Probability,
    Walk,
    classic,
    drunk,
    evasive,
    fast_evasive,
    find_variant,
    zombies,
)

_TOO_CLOSE = 1e-8


def is_winning(
    game: Game,
    *,
    probability: Probability = 1,
    rounds: int | None = None,
    start: Start = "adversarial",
) -> bool:
    """Whether the cops capture with `probability` or more, within `rounds` rounds or in the limit.

    Rounding never decides: the graph settles probability 1, and fractions settle a near tie.

    Args:
        game: The game.
        probability: The least probability of capture that counts as a win.
        rounds: The rounds allowed. Left out, there is no limit.
        start: How the robber is placed: "adversarial" by his choice, or "uniform" at random.

    Example:
        >>> game = drunk(nx.cycle_graph(6))
        >>> is_winning(game), is_winning(game, rounds=3)
        (True, False)
        >>> is_winning(game, rounds=3, probability=0.5)
        True
    """
    wanted, arena = as_probability(probability, "probability"), game._arena
    solution = solve(game, rounds=rounds, start=start)
    if wanted == 0:
        return True
    if wanted == 1 and rounds is None:
        return game._placement.ensures(Limit(arena, exact=False).certain)
    if wanted == 1 and rounds is not None:
        half_rounds = sure_arrival(arena, arena.captured)
        return game._placement.ensures(half_rounds <= min(2 * rounds, NEVER - 1))
    if abs(float(solution.value - wanted)) > _TOO_CLOSE:
        return solution.value > wanted
    try:
        return solve(game, rounds=rounds, start=start, exact=True).value >= wanted
    except InputError as error:
        raise InputError(
            f"the value {solution.value} is too near {probability} for floats to decide; {error}"
        ) from None


def cop_number(
    graph: nx.Graph,
    *,
    game: str | Callable[..., Game] = "classic",
    probability: Probability | None = None,
    rounds: int | None = None,
    start: Start = "adversarial",
    max_cops: int | None = None,
    **options: Any,
) -> int:
    """The fewest cops who capture with `probability` or more, within `rounds` rounds if given.

    Args:
        graph: A connected, undirected networkx graph.
        game: A name in `VARIANTS`, or a function called as `game(graph, cops=k, **options)`.
        probability: 1 by default, but 1/2 for zombies.
        rounds: The rounds allowed. Left out, there is no limit.
        start: How the robber is placed: "adversarial" by his choice, or "uniform" at random.
        max_cops: It is an error if so many are not enough. By default, one for each vertex.
        **options: The variant's own.

    Example:
        >>> cop_number(nx.petersen_graph())
        3
        >>> cop_number(nx.petersen_graph(), game="drunk")
        1
    """
    build = find_variant(game, options) if isinstance(game, str) else game
    if "cops" in options:
        raise InputError("cop_number finds the number of cops: leave out the option cops")
    if probability is None:
        probability = Fraction(1, 2) if build is zombies else 1
    wanted = as_probability(probability, "probability")
    rounds = None if rounds is None else as_count(rounds, "rounds")
    most = len(graph) if max_cops is None else as_count(max_cops, "max_cops", 1)
    if build in (evasive, fast_evasive):
        most = 1

    if build is classic and wanted > 0 and not is_uniform(start):
        wins = _classic_test(graph, rounds, options.get("memory_limit", MEMORY_LIMIT))
    else:

        def wins(cops: int) -> bool:
            played = build(graph, cops=cops, **options)
            return is_winning(played, probability=wanted, rounds=rounds, start=start)

    for cops in range(1, max(most, 1) + 1):
        if wins(cops):
            return cops
    within = "" if rounds is None else f" within {rounds} rounds"
    advice = "this game has only one" if build in (evasive, fast_evasive) else "allow more cops"
    raise InputError(
        f"{most} cop{'s' * (most > 1)} cannot capture with probability {wanted}{within}: {advice}"
    )


def _classic_test(graph: nx.Graph, rounds: int | None, memory_limit: float) -> Callable[..., bool]:
    around = closed_neighbourhoods(graph, numbered(graph))
    check_connected(graph)
    if rounds is not None:
        return lambda cops: cops_win(around, cops, rounds, memory_limit)
    core = without_corners(around)
    return lambda cops: len(core) == 1 or (cops > 1 and cops_win(core, cops, None, memory_limit))


def warm_up() -> None:
    """Compile the solvers, or load them from the cache, so that no later timing includes that.

    Example:
        >>> warm_up()
    """
    square: nx.Graph = nx.cycle_graph(4)
    cop_number(square, rounds=2)
    cop_number(square, game="drunk")
    solve(drunk(square), rounds=1).probability((0, 2))
    solve(drunk(nx.complete_graph(72))).time((0, 1))  # just large enough for the iterative solver


def _drunk_time(graph: nx.Graph, cops: int, walk: Walk, exact: bool, memory_limit: float) -> Number:
    if len(numbered(graph)) == 1:
        raise InputError("a ratio of capture times is undefined on one vertex, where both are 0")
    game = drunk(graph, cops=cops, walk=walk, memory_limit=memory_limit)
    return solve(game, exact=exact, start="uniform").capture_time


def cost_of_randomness(
    graph: nx.Graph,
    *,
    walk: Walk = "simple",
    exact: bool = False,
    memory_limit: float = MEMORY_LIMIT,
) -> Number:
    """How many times longer a robber who chooses lasts than a drunk one placed at random.

    Both face as many cops as the graph's cop number.

    Args:
        graph: A connected, undirected networkx graph.
        walk: The drunk robber's, as in `drunk`.
        exact: Whether to work in fractions.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> print(cost_of_randomness(nx.path_graph(4), exact=True))
        8/3
    """
    cops = cop_number(graph, memory_limit=memory_limit)
    drunken = _drunk_time(graph, cops, walk, exact, memory_limit)
    sober = solve(classic(graph, cops=cops, memory_limit=memory_limit), exact=exact)
    return sober.capture_time / drunken


def team_size_ratio(
    graph: nx.Graph,
    cops: int,
    baseline: int,
    *,
    walk: Walk = "simple",
    exact: bool = False,
    memory_limit: float = MEMORY_LIMIT,
) -> Number:
    """A drunk robber's expected time against `cops` cops, over that against `baseline` cops.

    Args:
        graph: A connected, undirected networkx graph.
        cops: The size of one team.
        baseline: The size of the team to compare it with.
        walk: The drunk robber's, as in `drunk`.
        exact: Whether to work in fractions.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> print(team_size_ratio(nx.complete_graph(4), 2, 1, exact=True))
        2/3
    """
    time, baseline_time = (
        _drunk_time(graph, team, walk, exact, memory_limit) for team in (cops, baseline)
    )
    if baseline_time == 0:
        raise InputError(
            f"the ratio is undefined: {baseline} cops cover the graph and take no time"
        )
    return time / baseline_time
