"""Other models as special cases of the general game."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.sparse import issparse

from copwin._errors import InputError

from ._game import Game, Rule, State
from ._numbers import as_distribution
from ._size import MEMORY_LIMIT

Matrix = Any  # nested lists, a NumPy array or a SciPy sparse array
Targets = Container[State] | Callable[[State], bool]


def matrix_rows(matrix: Matrix, what: str, names: Sequence[State]) -> Iterator[dict[int, Fraction]]:
    """The checked rows of a stochastic matrix with a row and a column for each of `names`."""
    sparse = issparse(matrix)
    table: Any = matrix.tolil() if sparse else np.array(matrix, dtype=object)
    if table.shape != (len(names), len(names)):
        raise InputError(f"{what} must be a {len(names)} x {len(names)} matrix, not {table.shape}")
    for i, name in enumerate(names):
        if sparse:
            row = dict(zip(table.rows[i], table.data[i], strict=True))
        else:
            row = {j: p for j, p in enumerate(table[i]) if p != 0}
        yield as_distribution(row, f"row {name!r} of {what}")


def markov_chain(
    transitions: Mapping[State, Mapping[State, Any]] | Matrix,
    *,
    start: State,
    targets: Targets,
    memory_limit: float = MEMORY_LIMIT,
) -> Game:
    """Capture is the chain's first visit to a target, and a round is one step.

    Args:
        transitions: A mapping from each state to its row, or a stochastic matrix on the states 0,
            1, ...
        start: The first state.
        targets: The target states, or a function that recognises them.
        memory_limit: In GB. Building stops with an error when the game outgrows it.

    Example:
        >>> from copwin.games import solve
        >>> ruin = {1: {0: 0.5, 2: 0.5}, 2: {1: 0.5, 3: 0.5}, 0: {0: 1}}
        >>> print(solve(markov_chain(ruin, start=1, targets={3}), exact=True).value)
        1/3
    """
    if not isinstance(transitions, Mapping):
        size = transitions.shape[0] if hasattr(transitions, "shape") else len(transitions)
        transitions = dict(enumerate(matrix_rows(transitions, "transitions", range(size))))
    actions = {state: [row] for state, row in transitions.items()}
    return decision_process(actions, start=start, targets=targets, memory_limit=memory_limit)


def decision_process(
    actions: Rule, *, start: State, targets: Targets, memory_limit: float = MEMORY_LIMIT
) -> Game:
    """A Markov decision process whose controller, the cops, wants to reach a target.

    Args:
        actions: A function or mapping from a state to its actions, as in `Game`.
        start: The first state.
        targets: The target states, or a function that recognises them.
        memory_limit: In GB. Building stops with an error when the game outgrows it.

    Example:
        >>> from copwin.games import solve
        >>> actions = {"a": [{"won": 0.6, "lost": 0.4}, {"won": 0.1, "a": 0.9}], "lost": ["lost"]}
        >>> game = decision_process(actions, start="a", targets={"won"})
        >>> solve(game, rounds=1).value, solve(game).value
        (0.6, 1.0)
    """
    return Game(start=start, captured=targets, cop_actions=actions, memory_limit=memory_limit)


def bonato_macgillivray(
    starts: Mapping[State, Iterable[State]],
    *,
    pursuer_moves: Callable[[State, State], Iterable[State]],
    evader_moves: Callable[[State, State], Iterable[State]],
    final: Callable[[State, State], bool],
    memory_limit: float = MEMORY_LIMIT,
) -> Game:
    """Bonato and MacGillivray's deterministic game, on states (pursuer, evader).

    The pursuer wins if the game's value is 1.

    Args:
        starts: Maps each position on which the pursuer may start to those then open to the evader.
        pursuer_moves: From both positions, the pursuer's next ones.
        evader_moves: From both positions, the evader's next ones.
        final: From both positions, whether the pursuer has won.
        memory_limit: In GB. Building stops with an error when the game outgrows it.

    Example:
        >>> from copwin.games import solve
        >>> game = bonato_macgillivray(
        ...     {0: [1, 2, 3]},
        ...     pursuer_moves=lambda p, q: [p, min(p + 1, 3)],
        ...     evader_moves=lambda p, q: [q, min(q + 1, 3)],
        ...     final=lambda p, q: p == q,
        ... )
        >>> solve(game).capture_time
        3.0
    """
    return Game(
        starts=[[(p, q) for q in replies] for p, replies in starts.items()],
        captured=lambda state: final(*state),
        cop_actions=lambda state: [(p, state[1]) for p in pursuer_moves(*state)],
        robber_actions=lambda state: [(state[0], q) for q in evader_moves(*state)],
        memory_limit=memory_limit,
    )
