"""The Markov chain that is left of a game when each side's strategy is fixed."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from copwin._errors import InputError

from ._game import Action, Game, State, Turn
from ._numbers import Number
from ._solution import Solution, solve

Strategy = Callable[[State], Action]


@dataclass(frozen=True)
class InducedChain:
    """`matrix[i, j]` is the probability of a step from `nodes[i]` to `nodes[j]`.

    A node is a state and the side to move. Captured nodes are absorbing.

    Example:
        >>> from copwin.games import markov_chain
        >>> game = markov_chain([[0.5, 0.5], [0, 1]], start=0, targets={1})
        >>> chain = induced_chain(game, lambda state: game.actions(state)[0], lambda state: state)
        >>> chain.nodes
        ((0, 'cops'), (1, 'cops'), (0, 'robber'), (1, 'robber'))
        >>> chain.matrix.toarray()[0].tolist(), chain.hitting_time(0)
        ([0.0, 0.0, 0.5, 0.5], 2.0)
    """

    nodes: tuple[tuple[State, Turn], ...] = field(repr=False)
    matrix: csr_array
    _solution: Solution = field(repr=False)

    def hitting_probability(self, state: State, turn: Turn = "cops") -> Number:
        """The probability that the chain ever reaches a captured state."""
        return self._solution.probability(state, turn)

    def hitting_time(self, state: State, turn: Turn = "cops") -> Number:
        """The expected number of the cops' moves until it does."""
        return self._solution.time(state, turn)


def induced_chain(
    game: Game, cop_strategy: Strategy, robber_strategy: Strategy, *, exact: bool = False
) -> InducedChain:
    """The chain of two memoryless strategies, such as a solution's.

    Args:
        game: The game.
        cop_strategy: Takes a state, and returns one of `game.actions` there.
        robber_strategy: The same for the robber.
        exact: Whether to work in fractions.

    Example:
        >>> import networkx as nx
        >>> from copwin.games import classic
        >>> game = classic(nx.path_graph(5))
        >>> best = solve(game)
        >>> induced_chain(game, best.cop_strategy, best.robber_strategy).hitting_time((0, 4))
        4.0
    """
    arena = game._arena
    strategies: dict[Turn, Strategy] = {"cops": cop_strategy, "robber": robber_strategy}
    nodes = tuple((state, turn) for turn in strategies for state in game.states)
    played = np.zeros(arena.offsets[arena.players], bool)
    steps = []
    for node, (state, turn) in enumerate(nodes):
        if arena.captured[node]:
            steps.append((node, node, 1.0))
            continue
        action, actions = strategies[turn](state), game.actions(state, turn)
        if action not in actions:
            raise InputError(f"{action!r} is not an action of the {turn} at state {state!r}")
        edge = arena.offsets[node] + actions.index(action)
        played[edge] = True
        steps += [
            (node, end, float(p)) for end, p in arena.outcomes(arena.successors[edge]).items()
        ]
    rows, columns, odds = map(np.array, zip(*steps, strict=True))
    matrix = csr_array((odds, (rows, columns)), shape=(len(nodes), len(nodes)))
    fixed = Game._of(game.states, arena.keeping(played), game._placement, game._memory_limit)
    return InducedChain(nodes, matrix, solve(fixed, exact=exact))
