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

    `transitions` maps each state to its row, or is a stochastic matrix on the states 0, 1, ...
    """
    if not isinstance(transitions, Mapping):
        size = transitions.shape[0] if hasattr(transitions, "shape") else len(transitions)
        transitions = dict(enumerate(matrix_rows(transitions, "transitions", range(size))))
    actions = {state: [row] for state, row in transitions.items()}
    return decision_process(actions, start=start, targets=targets, memory_limit=memory_limit)


def decision_process(
    actions: Rule, *, start: State, targets: Targets, memory_limit: float = MEMORY_LIMIT
) -> Game:
    """A Markov decision process whose controller, the cops, wants to reach a target."""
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

    `starts` maps each position on which the pursuer may start to those then open to the evader.
    The three functions take both positions. The pursuer wins if the game's value is 1.
    """
    return Game(
        starts=[[(p, q) for q in replies] for p, replies in starts.items()],
        captured=lambda state: final(*state),
        cop_actions=lambda state: [(p, state[1]) for p in pursuer_moves(*state)],
        robber_actions=lambda state: [(state[0], q) for q in evader_moves(*state)],
        memory_limit=memory_limit,
    )
