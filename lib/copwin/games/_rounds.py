"""The probability of capture within n rounds.

W_n has the cops to move, and U_n the robber, with the current round counted. Both are 1 on captured
states. Elsewhere W_0 = 0 and

    U_n(s) = min over the robber's actions of E[W_{n-1}],
    W_n(s) = max over the cops' actions of E[U_n].
"""

from collections.abc import Iterator

import numpy as np

from ._arena import Arena
from ._game import Game, log
from ._kernels import average, suited
from ._limit import Optimum
from ._numbers import Number, as_count, filled
from ._placement import Start, is_uniform


def backups(arena: Arena, rounds: int, *, exact: bool) -> Iterator[Optimum]:
    """The values and best actions with 0, 1, ... `rounds` rounds left, overwritten in place.

    It ends early once a round changes no state at all, as every later round would be the same.
    """
    values = filled(arena.captured, 1, 0, exact)
    actions = np.zeros(arena.players, np.int32)
    odds = arena.odds(exact)
    yield Optimum(values, actions)
    for done in range(1, rounds + 1):
        log.info("round %d of %d", done, rounds)
        before = values[: arena.states].copy()
        for lotteries, nodes, maximise in (
            (arena.robber_lotteries, arena.robber_nodes, False),
            (arena.cop_lotteries, arena.cop_nodes, True),
        ):
            suited(average, values)(arena.offsets, arena.successors, odds, values, lotteries)
            actions[nodes] = best = arena.best(values, nodes, maximise=maximise)
            values[nodes] = values[arena.follow(nodes, best)]
        yield Optimum(values, actions)
        if np.array_equal(before, values[: arena.states]):
            return


def capture_curve(
    game: Game, rounds: int, *, exact: bool = False, start: Start = "adversarial"
) -> list[Number]:
    """The game's value with 0, 1, ... `rounds` rounds. Each is a lower bound on the limit.

    Args:
        game: The game.
        rounds: The most rounds.
        exact: Whether to work in fractions.
        start: How the robber is placed: "adversarial" by his choice, or "uniform" at random.

    Example:
        >>> import networkx as nx
        >>> from copwin.games import drunk
        >>> print(*capture_curve(drunk(nx.cycle_graph(6)), 3, exact=True))
        0 0 4/9 20/27
    """
    rounds, uniform = as_count(rounds, "rounds"), is_uniform(start)
    curve = [
        game._placement.value(values, uniform=uniform, exact=exact)
        for values, _ in backups(game._arena, rounds, exact=game._needs_fractions(exact))
    ]
    return curve + curve[-1:] * (rounds + 1 - len(curve))
