"""The general game, and how users define one.

A game has states, some of them captured, and for every other state a list of the cops' actions and
a list of the robber's. An action is a probability distribution over states. A round is an action
of the cops and then one of the robber, and play ends as soon as it enters a captured state.
"""

import logging
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Literal, Protocol, Self

import numpy as np

from copwin._errors import InputError

from ._arena import ActionsBuilder, Arena, Move, offsets_of
from ._numbers import as_distribution, check_choice
from ._placement import Placement
from ._size import MEMORY_LIMIT, check_exact_size, check_memory, game_bytes

State = Any  # anything hashable
Action = Any  # a state, or a mapping from states to probabilities
Rule = Callable[[State], Iterable[Action]] | Mapping[State, Iterable[Action]]
Turn = Literal["cops", "robber"]

log = logging.getLogger("copwin.games")

_BYTES_PER_LABEL = 200
_STATES_PER_CHECK = 1024


class States(Protocol):
    """A game's states, numbered from 0."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[State]: ...
    def __getitem__(self, index: int, /) -> State: ...
    def index(self, state: State, /) -> int: ...


class _FoundStates:
    """States in the order in which they were first met."""

    def __init__(self) -> None:
        self._states: list[State] = []
        self._numbers: dict[State, int] = {}

    def __len__(self) -> int:
        return len(self._states)

    def __iter__(self) -> Iterator[State]:
        return iter(self._states)

    def __getitem__(self, index: int) -> State:
        return self._states[index]

    def index(self, state: State) -> int:
        if not isinstance(state, Hashable) or state not in self._numbers:
            raise InputError(f"state {state!r} cannot be reached from the game's starts")
        return self._numbers[state]

    def add(self, state: State) -> int:
        try:
            number = self._numbers.setdefault(state, len(self._states))
        except TypeError:
            raise InputError(f"state {state!r} is not hashable: use tuples, not lists") from None
        if number == len(self._states):
            self._states.append(state)
        return number


def _moves(rule: Rule | None, state: State, side: str, states: _FoundStates) -> list[Move]:
    """One side's actions at `state`, checked and numbered."""
    if rule is None:
        return [states.index(state)]
    actions = rule.get(state) if isinstance(rule, Mapping) else rule(state)
    if actions is not None and (
        isinstance(actions, Mapping | str) or not isinstance(actions, Iterable)
    ):
        raise InputError(
            f"the {side} actions at state {state!r} must be a list: write [{actions!r}]"
        )
    moves: list[Move] = []
    for number, action in enumerate(() if actions is None else actions):
        if isinstance(action, Mapping):
            odds = as_distribution(action, f"{side} action {number} at state {state!r}")
            moves.append({states.add(outcome): p for outcome, p in odds.items()})
        else:
            moves.append(states.add(action))
    if not moves:
        raise InputError(
            f"state {state!r} is not captured and has no {side} action: "
            "to stay put, list the state itself"
        )
    return moves


def _placement(start: State, starts: Iterable[Iterable[State]] | None) -> list[list[State]]:
    if (start is None) == (starts is None):
        raise InputError("give either start (one state) or starts (a list of lists of states)")
    rows = [[start]] if starts is None else list(starts)
    if not rows or any(
        isinstance(row, str | tuple) or not isinstance(row, Iterable) for row in rows
    ):
        raise InputError("starts must hold a list of states for each placement of the cops")
    lists = [list(row) for row in rows]
    if not all(lists):
        raise InputError(f"placement {lists.index([])} in starts leaves the robber no state")
    return lists


class Game:
    """A stochastic cops-and-robbers game. Only the states that can be reached are built.

    Args:
        start: The state in which play begins. Any hashable value but None can be a state.
        starts: Instead of `start`, lists of states: the cops pick a list, the robber a state in it.
        captured: The captured states, or a function that recognises them.
        cop_actions: A function or mapping from a state to a list of actions. An action is the next
            state, or a mapping from next states to probabilities. Left out, the side never moves.
        robber_actions: The same for the robber.
        memory_limit: In GB. Building stops with an error when the game outgrows it.

    Example:
        >>> from copwin.games import solve
        >>> grab = {"held": 1 / 4, "free": 3 / 4}
        >>> game = Game(start="free", captured={"held"}, cop_actions={"free": [grab]})
        >>> solve(game).capture_time
        4.0
    """

    states: States
    _arena: Arena
    _placement: Placement
    _memory_limit: float

    def __init__(
        self,
        *,
        start: State = None,
        starts: Iterable[Iterable[State]] | None = None,
        captured: Container[State] | Callable[[State], bool],
        cop_actions: Rule | None = None,
        robber_actions: Rule | None = None,
        memory_limit: float = MEMORY_LIMIT,
    ) -> None:
        if isinstance(captured, str) or not (callable(captured) or isinstance(captured, Container)):
            raise InputError(f"captured must be a set of states or a function, not {captured!r}")
        is_captured = captured if callable(captured) else captured.__contains__
        states = _FoundStates()
        rows = [[states.add(state) for state in row] for row in _placement(start, starts)]
        cops, robber, ended = ActionsBuilder(), ActionsBuilder(), []
        for number, state in enumerate(states):  # grows as the actions lead to new states
            ended.append(bool(is_captured(state)))
            cops.add_state([] if ended[-1] else _moves(cop_actions, state, "cop", states))
            robber.add_state([] if ended[-1] else _moves(robber_actions, state, "robber", states))
            if number % _STATES_PER_CHECK == 0:
                log.info("building: %d states found", len(states))
                size = _BYTES_PER_LABEL * len(states) + game_bytes(
                    len(states),
                    len(cops.actions) + len(robber.actions),
                    len(cops.outcomes) + len(robber.outcomes),
                )
                check_memory(f"a game of {len(states):,} states so far", size, memory_limit)
        self.states = states
        self._arena = Arena.join(np.array(ended), cops.finish(), robber.finish())
        self._placement = Placement(
            offsets_of(np.array([len(row) for row in rows])), np.concatenate(rows, dtype=np.int32)
        )
        self._memory_limit = memory_limit

    @classmethod
    def _of(cls, states: States, arena: Arena, placement: Placement, memory_limit: float) -> Self:
        """A game whose arrays are already built."""
        game = cls.__new__(cls)
        game.states, game._arena, game._placement = states, arena, placement
        game._memory_limit = memory_limit
        return game

    def __repr__(self) -> str:
        return f"<Game of {len(self.states):,} states and {self.transitions:,} transitions>"

    @property
    def transitions(self) -> int:
        """The number of actions, plus the outcomes of the random ones."""
        return len(self._arena.successors)

    def is_captured(self, state: State) -> bool:
        """Whether play has ended at `state`."""
        return bool(self._arena.captured[self.states.index(state)])

    def actions(self, state: State, turn: Turn = "cops") -> list[Action]:
        """A side's actions: next states, or mappings from next states to fractions."""
        return [self._action(node) for node in self._arena.edges(self._node(state, turn))]

    def _node(self, state: State, turn: Turn) -> int:
        check_choice(turn, "turn", ("cops", "robber"))
        return self.states.index(state) + (len(self.states) if turn == "robber" else 0)

    def _state(self, node: int) -> State:
        return self.states[int(node) % len(self.states)]

    def _action(self, node: int) -> State | dict[State, Fraction]:
        """The action that leads to `node`, as users write it."""
        if node < self._arena.players:
            return self._state(node)
        return {self._state(end): p for end, p in self._arena.outcomes(node).items()}

    def _needs_fractions(self, exact: bool) -> bool:
        """Without chance every value is a whole number, which floats hold exactly."""
        if exact and self._arena.fractions:
            check_exact_size(self.transitions)
            return True
        return False
