"""What all games on a graph share: the graph's numbering, teams of cops, and positions.

Cops are alike, so a team is a sorted tuple of vertices: C(n + k - 1, k) teams, not n^k. The
position of team t and robber r has the number t * n + r.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import networkx as nx
import numpy as np

from copwin._errors import InputError

from ._arena import Actions, Arena, Mask, offsets_of
from ._game import Game, State, log
from ._numbers import as_count
from ._placement import Placement
from ._size import check_game_size

Team = tuple[int, ...]

JAIL = "jail"
"""The state after a capture in the evasive games."""
MAX_COPS = 64


class Position(NamedTuple):
    """A state of a game on a graph.

    Args:
        cops: The cops' vertices, in the graph's order.
        robber: The robber's vertex.

    Example:
        >>> from copwin.games import classic
        >>> classic(nx.path_graph(3), cops=2).is_captured(Position(cops=(0, 2), robber=2))
        True
    """

    cops: tuple[Hashable, ...]
    robber: Hashable


class DynamicPosition(NamedTuple):
    """A state of a game on a changing graph.

    Args:
        cops: The cops' vertices, in the graph's order.
        robber: The robber's vertex.
        phase: The number of the graph in force.

    Example:
        >>> from copwin.games import dynamic
        >>> dynamic([nx.path_graph(3), nx.cycle_graph(3)], [[0, 1], [1, 0]]).states[-1]
        DynamicPosition(cops=(2,), robber=2, phase=1)
    """

    cops: tuple[Hashable, ...]
    robber: Hashable
    phase: int


def closed_neighbourhoods(graph: nx.Graph, numbers: dict[Hashable, int]) -> list[list[int]]:
    """N[v] for each vertex, sorted. Loops and parallel edges make no difference to a game."""
    if graph.is_directed():
        for tail, head in graph.edges():
            if not graph.has_edge(head, tail):
                raise InputError(
                    f"games need an undirected graph, and the edge from {tail!r} to {head!r} "
                    "is one-way"
                )
    return [sorted({numbers[v], *map(numbers.__getitem__, graph[v])}) for v in numbers]


def numbered(graph: nx.Graph) -> dict[Hashable, int]:
    if not isinstance(graph, nx.Graph):
        raise InputError(f"expected a networkx graph, not {graph!r}: see copwin.load_graph")
    if not graph:
        raise InputError("the graph has no vertices")
    return {vertex: number for number, vertex in enumerate(graph)}


def check_connected(graph: nx.Graph) -> None:
    first = next(iter(graph))
    reached = nx.descendants(graph, first) | {first}
    if len(reached) < len(graph):
        stray = next(vertex for vertex in graph if vertex not in reached)
        raise InputError(
            f"the graph is not connected: no path joins {first!r} and {stray!r}. "
            "Play on each component in turn"
        )


class Board:
    """The positions of `cops` cops and a robber on `graph`, which are the states of a game.

    With `jail`, one more state follows them. With `phases`, each position comes that many times.
    """

    def __init__(
        self,
        graph: nx.Graph,
        cops: int,
        memory_limit: float,
        *,
        jail: bool = False,
        phases: int | None = None,
    ) -> None:
        self.numbers = numbered(graph)
        self.vertices = list(self.numbers)
        self.order = len(self.vertices)
        self.neighbourhoods = closed_neighbourhoods(graph, self.numbers)
        check_connected(graph)
        self.cops = as_count(cops, "cops", 1)
        if self.cops > MAX_COPS:
            raise InputError(f"cops must be at most {MAX_COPS}, not {cops}")
        self.team_count = comb(self.order + self.cops - 1, self.cops)
        self.positions = self.team_count * self.order
        self._memory_limit, self._jail, self._phases = memory_limit, jail, phases

    @property
    def mean_moves(self) -> int:
        """The mean size of N[v], rounded up."""
        return -(-sum(map(len, self.neighbourhoods)) // self.order)

    def team_move_bound(self, moves: Iterable[int]) -> int:
        """A bound on the moves of all teams together, given a lone cop's from each vertex."""
        by_size = [1] + [0] * self.cops
        for count in moves:
            for size in range(1, self.cops + 1):
                by_size[size] += count * by_size[size - 1]
        return min(by_size[-1], self.team_count**2)

    def reserve(self, *, actions: int, outcomes: int = 0, cop_outcomes: int | None = None) -> None:
        """Refuse a game that will not fit, before anything of its size is built.

        The robber has `actions` and `outcomes` at a typical position. Pursuers who move at random
        have `cop_outcomes` in all.
        """
        phases = self._phases or 1
        states = phases * self.positions
        if cop_outcomes is None:
            cop_actions = phases * self.order * self.team_move_bound(map(len, self.neighbourhoods))
        else:
            cop_actions = states
        check_game_size(
            states + self._jail,
            cop_actions + states * actions,
            (cop_outcomes or 0) + states * outcomes,
            self._memory_limit,
        )

    @cached_property
    def teams(self) -> list[Team]:
        return list(combinations_with_replacement(range(self.order), self.cops))

    @cached_property
    def team_numbers(self) -> dict[Team, int]:
        return {team: number for number, team in enumerate(self.teams)}

    def each_team(self) -> Iterator[tuple[int, Team]]:
        """Each team, after the number of its first position."""
        for number, team in enumerate(self.teams):
            log.info("building: team %d of %d", number + 1, self.team_count)
            yield number * self.order, team

    def cop_moves(self, neighbourhoods: list[list[int]] | None = None, shift: int = 0) -> Actions:
        """Every cop moves within his neighbourhood. `shift` is added to the states reached."""
        around = neighbourhoods or self.neighbourhoods
        robber = np.arange(shift, shift + self.order, dtype=np.int32)[:, None]
        counts, blocks = [], []
        for _, team in self.each_team():
            moved: set[Team] = {()}
            for cop in team:
                moved = {tuple(sorted((*rest, step))) for rest in moved for step in around[cop]}
            targets = np.array(sorted(map(self.team_numbers.__getitem__, moved)), np.int32)
            counts.append(len(targets))
            blocks.append((targets * self.order + robber).ravel())
        return Actions.sure(
            np.repeat(np.array(counts, np.int32), self.order), np.concatenate(blocks)
        )

    def occupied(self) -> Mask:
        """For each position, whether a cop is on the robber's vertex."""
        mask = np.zeros((self.team_count, self.order), bool)
        np.put_along_axis(mask, np.array(self.teams), True, axis=1)
        return mask.ravel()

    def jailed(self) -> Mask:
        return np.arange(len(self)) == self.positions

    def game(
        self, captured: Mask, cops: Actions, robber: Actions, weights: tuple[int, ...] | None = None
    ) -> Game:
        """The game in which any team may start, and the robber on any vertex."""
        offsets = offsets_of(np.full(self.team_count, self.order))
        placement = Placement(offsets, np.arange(self.positions, dtype=np.int32), weights)
        return Game._of(self, Arena.join(captured, cops, robber), placement, self._memory_limit)

    def __len__(self) -> int:
        return (self._phases or 1) * self.positions + self._jail

    def __iter__(self) -> Iterator[State]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> State:
        phase, position = divmod(range(len(self))[index], self.positions)
        if self._jail and phase:
            return JAIL
        team, robber = divmod(position, self.order)
        cops = tuple(self.vertices[cop] for cop in self.teams[team])
        if self._phases:
            return DynamicPosition(cops, self.vertices[robber], phase)
        return Position(cops, self.vertices[robber])

    def index(self, state: State) -> int:
        """The cops may come in any order, and a lone cop needs no tuple around him."""
        if self._jail and state == JAIL:
            return self.positions
        try:
            full: State = state if self._phases else (*state, 0)
            cops, robber, phase = full
            if self.cops == 1 and isinstance(cops, Hashable) and cops in self.numbers:
                cops = (cops,)
            team = self.team_numbers[tuple(sorted(self.numbers[cop] for cop in cops))]
            phase = range(self._phases or 1).index(phase)
            return phase * self.positions + team * self.order + self.numbers[robber]
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{state!r} is not a state of this game, as {self[0]} is") from None
