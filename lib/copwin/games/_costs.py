"""Finite games in which the cops' actions have a price.

The recursion carries pairs (capture probability, expected cost): (1, 0) once captured and (0, 0)
when the rounds run out. The cops want the highest probability and then the lowest cost. The robber
wants the opposite on both counts.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from copwin._jit import allocating_kernel

from ._game import Action, Game, State, log
from ._kernels import Indices, average, suited
from ._numbers import Number, Values, as_count, as_fraction, filled, reported
from ._size import check_exact_size

_TIE = 1e-12


class Priced(NamedTuple):
    """The probability of capture, and what the cops expect to spend on it.

    Example:
        >>> probability, cost = Priced(probability=0.75, cost=3.0)
        >>> cost / probability
        4.0
    """

    probability: Number
    cost: Number


@allocating_kernel
def _choose(
    offsets: Indices,
    successors: Indices,
    prices: Values,
    chances: Values,
    costs: Values,
    nodes: Indices,
    sign: int,
    tie: float,
) -> None:
    """`sign` is 1 for the cops and -1 for the robber. `prices` belongs to the first edges."""
    for node in nodes:
        for edge in range(offsets[node], offsets[node + 1]):
            chance = chances[successors[edge]]
            cost = costs[successors[edge]] + (prices[edge] if sign > 0 else 0)
            lead, margin = sign * (chance - chances[node]), tie * chance
            cheaper = sign * cost < sign * costs[node]
            if edge == offsets[node] or lead > margin or (lead >= -margin and cheaper):
                chances[node], costs[node] = chance, cost


def action_costs(
    game: Game, cost: Callable[[State, Action], Number], *, rounds: int, exact: bool = False
) -> dict[State, Priced]:
    """For each state, with the cops to move, the result of `rounds` rounds.

    Args:
        game: The game.
        cost: `cost(state, action)` prices each of `game.actions(state)`.
        rounds: The rounds allowed.
        exact: Whether to work in fractions.

    Example:
        >>> game = Game(start=0, captured={1}, cop_actions={0: [{0: 0.5, 1: 0.5}]})
        >>> action_costs(game, lambda state, action: 2, rounds=2)[0]
        Priced(probability=0.75, cost=3.0)
    """
    arena, rounds = game._arena, as_count(rounds, "rounds")
    if exact:
        check_exact_size(game.transitions)
    chances, costs = filled(arena.captured, 1, 0, exact), filled(arena.captured, 0, 0, exact)
    prices = np.array(
        [
            reported(as_fraction(cost(state, action), f"a cost at state {state!r}"), exact)
            for state in game.states
            for action in game.actions(state)
        ],
        dtype=costs.dtype,
    )
    graph, odds = (arena.offsets, arena.successors), arena.odds(exact)
    for done in range(1, rounds + 1):
        log.info("round %d of %d", done, rounds)
        for lotteries, nodes, sign in (
            (arena.robber_lotteries, arena.robber_nodes, -1),
            (arena.cop_lotteries, arena.cop_nodes, 1),
        ):
            for values in (chances, costs):
                suited(average, values)(*graph, odds, values, lotteries)
            suited(_choose, costs)(
                *graph, prices, chances, costs, nodes, sign, 0 if exact else _TIE
            )
    return {
        state: Priced(reported(chances[node], exact), reported(costs[node], exact))
        for node, state in enumerate(game.states)
    }
