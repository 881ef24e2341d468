"""The games on a graph. Each says when the robber is captured and how the two sides move.

Weights in an action are relative, so that most can be whole numbers.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from inspect import signature
from math import factorial, inf, lcm, prod
from typing import Any, Literal

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from copwin._errors import InputError

from ._arena import Actions, Move
from ._board import Board, Team, closed_neighbourhoods, numbered
from ._game import Game
from ._models import Matrix, matrix_rows
from ._numbers import Number, as_count, as_probability, check_choice
from ._size import MEMORY_LIMIT

Probability = Number | str
Walk = Literal["lazy", "simple"] | Matrix
Zone = Literal["star", "induced", "touch"]


def _whole(row: Mapping[int, Fraction]) -> Mapping[int, int]:
    """The same odds in whole numbers, which are many times quicker to work with."""
    scale = lcm(*(p.denominator for p in row.values()))
    return {outcome: int(p * scale) for outcome, p in row.items()}


def _steps(board: Board, walk: Walk) -> list[Mapping[int, int]]:
    """A random walk's weights from each vertex."""
    if not isinstance(walk, str):
        return [_whole(row) for row in matrix_rows(walk, "walk", board.vertices)]
    check_choice(walk, "walk", ("lazy", "simple"))
    stays = walk == "lazy" or board.order == 1
    return [
        {x: 1 for x in around if stays or x != r} for r, around in enumerate(board.neighbourhoods)
    ]


def _mean_length(rows: Sequence[Mapping[int, int]]) -> int:
    return -(-sum(map(len, rows)) // len(rows))


def _graph_of(board: Board) -> nx.Graph:
    """The board on its vertices' numbers, with a loop at each."""
    return nx.from_dict_of_lists(dict(enumerate(board.neighbourhoods)))


def _lone_cop(graph: nx.Graph, cops: int, memory_limit: float) -> Board:
    if cops != 1:
        raise InputError(f"the evasive games are defined for one cop, not {cops}")
    return Board(graph, 1, memory_limit, jail=True)


def classic(graph: nx.Graph, *, cops: int = 1, memory_limit: float = MEMORY_LIMIT) -> Game:
    """Everyone stays or moves along an edge, and a cop on the robber's vertex captures him.

    Args:
        graph: A connected, undirected networkx graph.
        cops: How many cops there are.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> from copwin.games import solve
        >>> solve(classic(nx.cycle_graph(5))).value
        0.0
        >>> solve(classic(nx.cycle_graph(5), cops=2)).value
        1.0
    """
    board = Board(graph, cops, memory_limit)
    board.reserve(actions=board.mean_moves)
    robber = Actions.of(board.neighbourhoods).tiled(board.team_count)
    return board.game(board.occupied(), board.cop_moves(), robber)


def drunk(
    graph: nx.Graph, *, cops: int = 1, walk: Walk = "lazy", memory_limit: float = MEMORY_LIMIT
) -> Game:
    """The robber walks at random, and may stumble onto a cop.

    Args:
        graph: A connected, undirected networkx graph.
        cops: How many cops there are.
        walk: "lazy" is uniform on his vertex and its neighbours, and "simple" on the neighbours
            alone. A stochastic matrix, in the order of the graph's vertices, gives any other.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> from copwin.games import solve
        >>> print(solve(drunk(nx.cycle_graph(6)), exact=True).capture_time)
        3
    """
    board = Board(graph, cops, memory_limit)
    steps = _steps(board, walk)
    board.reserve(actions=1, outcomes=_mean_length(steps))
    robber = Actions.of([step] for step in steps).tiled(board.team_count)
    return board.game(board.occupied(), board.cop_moves(), robber)


def evasive(
    graph: nx.Graph,
    *,
    capture_probability: Probability | Mapping[Hashable, Probability] = 0.5,
    walk: Walk | Literal["adversarial"] = "lazy",
    cops: int = 1,
    memory_limit: float = MEMORY_LIMIT,
) -> Game:
    """A cop who ends his move on the robber's vertex jails him only with some probability.

    Args:
        graph: A connected, undirected networkx graph.
        capture_probability: One number, or a mapping with a number for each vertex.
        walk: How a free robber moves: as in `drunk`, or where he likes if "adversarial".
        cops: Must be 1.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> from copwin.games import solve
        >>> game = evasive(nx.path_graph(3), capture_probability="1/3")
        >>> print(solve(game, rounds=2, exact=True).value)
        5/9
    """
    board = _lone_cop(graph, cops, memory_limit)
    if isinstance(capture_probability, Mapping):
        odds = [
            as_probability(capture_probability.get(v), f"the capture probability at vertex {v!r}")
            for v in board.vertices
        ]
    else:
        odds = [as_probability(capture_probability, "the capture probability")] * board.order
    if isinstance(walk, str):
        check_choice(walk, "walk", ("lazy", "simple", "adversarial"))
    options: list[list[Mapping[int, int]]]
    if isinstance(walk, str) and walk == "adversarial":
        options = [[{x: 1} for x in around] for around in board.neighbourhoods]
        board.reserve(actions=board.mean_moves)
    else:
        steps = _steps(board, walk)
        options = [[step] for step in steps]
        board.reserve(actions=1, outcomes=_mean_length(steps))

    def flight(first: int, step: Mapping[int, int], p: Fraction | int) -> Move:
        free = {first + x: weight * (p.denominator - p.numerator) for x, weight in step.items()}
        return free | {board.positions: p.numerator * sum(step.values())}

    robber = Actions.of(
        [flight(first, step, odds[r] if r in team else 0) for step in options[r]]
        for first, team in board.each_team()
        for r in range(board.order)
    )
    return board.game(board.jailed(), board.cop_moves(), robber)


def fast(
    graph: nx.Graph,
    *,
    cops: int = 1,
    speed: float = inf,
    radius: int = 1,
    memory_limit: float = MEMORY_LIMIT,
) -> Game:
    """The robber runs up to `speed` edges a move, and is captured within `radius` of a cop.

    Args:
        graph: A connected, undirected networkx graph.
        cops: How many cops there are.
        speed: The most edges in one move: a whole number, or infinity.
        radius: The distance at which a cop captures.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> from copwin.games import solve
        >>> solve(fast(nx.cycle_graph(4))).value, solve(fast(nx.cycle_graph(6))).value
        (1.0, 0.0)
    """
    board = Board(graph, cops, memory_limit)
    radius = as_count(radius, "radius")
    whole = int(speed) if isinstance(speed, float) and speed.is_integer() else speed
    reach = board.order if speed == inf else min(as_count(whole, "speed"), board.order)
    widest = max(map(len, board.neighbourhoods))
    board.reserve(actions=min(board.order, widest**reach))
    plain = _graph_of(board)
    balls = [set(nx.single_source_shortest_path_length(plain, v, radius)) for v in plain]
    captured = np.zeros(board.positions, bool)

    def runs() -> Iterator[list[int]]:
        for first, team in board.each_team():
            zone = set().union(*(balls[cop] for cop in team))
            captured[[first + v for v in zone]] = True
            free = plain.copy()
            free.remove_nodes_from(zone)
            ends: Mapping[int, Any]
            if reach == board.order:
                ends = {r: part for part in nx.connected_components(free) for r in part}
            else:
                ends = dict(nx.all_pairs_shortest_path_length(free, reach))
            for r in range(board.order):
                yield [first + x for x in sorted(ends.get(r, ()))]

    return board.game(captured, board.cop_moves(), Actions.of(runs()))


def fast_evasive(
    graph: nx.Graph,
    *,
    survival: Probability = 0.5,
    zone: Zone = "star",
    cops: int = 1,
    memory_limit: float = MEMORY_LIMIT,
) -> Game:
    """The robber runs any distance, and gets across each watched edge with probability `survival`.

    He must cross an edge, if only the loop at his vertex.

    Args:
        graph: A connected, undirected networkx graph.
        survival: The probability of getting across one watched edge.
        zone: The cop watches the edges at his own vertex ("star"), those within his neighbourhood
            ("induced"), or those that meet it ("touch").
        cops: Must be 1.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> from copwin.games import solve
        >>> game = fast_evasive(nx.path_graph(3), survival=0.7, zone="touch")
        >>> print(solve(game, rounds=2, exact=True).value)
        51/100
    """
    board = _lone_cop(graph, cops, memory_limit)
    q = as_probability(survival, "survival")
    check_choice(zone, "zone", ("star", "induced", "touch"))
    around = board.neighbourhoods
    # At worst every run crosses a watched edge, and so has two outcomes.
    board.reserve(actions=board.order, outcomes=2 * board.order)
    tails = np.repeat(np.arange(board.order), [len(heads) for heads in around])
    heads = np.concatenate(around)
    odds = [(q.numerator**m, q.denominator**m - q.numerator**m) for m in range(board.order + 2)]

    def runs() -> Iterator[list[Move]]:
        for first, (cop,) in board.each_team():
            at_tail, at_head = np.isin([tails, heads], [cop] if zone == "star" else around[cop])
            watched = at_tail & at_head if zone == "induced" else at_tail | at_head
            # The safest walk crosses the fewest watched edges, so shortest paths find it exactly.
            crossings = dijkstra(csr_array((watched.astype(float), (tails, heads))))
            for r in range(board.order):
                edges = tails == r
                fewest = (watched[edges, None] + crossings[heads[edges]]).min(axis=0).astype(int)
                yield [
                    {first + x: odds[m][0], board.positions: odds[m][1]} if m else first + x
                    for x, m in enumerate(fewest.tolist())
                ]

    return board.game(board.jailed(), board.cop_moves(), Actions.of(runs()))


def zombies(
    graph: nx.Graph,
    *,
    cops: int = 1,
    weighting: Literal["neighbour", "path"] = "neighbour",
    memory_limit: float = MEMORY_LIMIT,
) -> Game:
    """The pursuers start at random, and each takes a random step along a shortest path.

    Args:
        graph: A connected, undirected networkx graph.
        cops: How many zombies there are.
        weighting: The step is uniform over the neighbours that are nearer ("neighbour"), or over
            the shortest paths ("path").
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> from copwin.games import solve
        >>> print(solve(zombies(nx.cycle_graph(8), cops=2), exact=True).value)
        5/8
    """
    board = Board(graph, cops, memory_limit)
    check_choice(weighting, "weighting", ("neighbour", "path"))
    board.reserve(actions=board.mean_moves, cop_outcomes=board.positions)
    plain = _graph_of(board)
    towards = []
    for r in plain:
        nearer: Any = nx.predecessor(plain, r)
        weight = {r: 1}
        for _, v in nx.bfs_edges(plain, r):
            weight[v] = sum(weight[u] for u in nearer[v]) if weighting == "path" else 1
        towards.append([{u: weight[u] for u in nearer[v]} for v in range(board.order)])
    outcomes = sum(board.team_move_bound(map(len, steps)) for steps in towards)
    board.reserve(actions=board.mean_moves, cop_outcomes=outcomes)

    def shuffle(team: Team, r: int) -> Move:
        weights: dict[Team, int] = {(): 1}
        for zombie in team:
            before, weights = weights, {}
            for rest, so_far in before.items():
                for step, weight in towards[r][zombie].items():
                    moved = tuple(sorted((*rest, step)))
                    weights[moved] = weights.get(moved, 0) + so_far * weight
        return {board.team_numbers[t] * board.order + r: w for t, w in weights.items()}

    horde = Actions.of(
        [] if r in team else [shuffle(team, r)]
        for _, team in board.each_team()
        for r in range(board.order)
    )
    survivor = Actions.of(board.neighbourhoods).tiled(board.team_count)
    orderings = tuple(
        factorial(cops) // prod(map(factorial, Counter(team).values())) for team in board.teams
    )
    return board.game(board.occupied(), horde, survivor, orderings)


def dynamic(
    graphs: Sequence[nx.Graph],
    switching: Matrix,
    *,
    cops: int = 1,
    memory_limit: float = MEMORY_LIMIT,
) -> Game:
    """The classic game on a graph that changes after each round, starting from `graphs[0]`.

    Args:
        graphs: Graphs on the same vertices. Only their union needs to be connected.
        switching: `switching[i][j]` is the probability that graph j follows graph i.
        cops: How many cops there are.
        memory_limit: In GB. A game that needs more is refused before it is built.

    Example:
        >>> from copwin.games import solve
        >>> ring, broken = nx.cycle_graph(5), nx.path_graph(5)
        >>> solve(dynamic([ring, broken], [[0.9, 0.1], [0, 1]])).value
        1.0
    """
    if isinstance(graphs, nx.Graph) or not graphs:
        raise InputError("graphs must be a list of one or more graphs")
    numbers = numbered(graphs[0])
    union: nx.Graph = nx.empty_graph(numbers)
    for phase, graph in enumerate(graphs):
        if strays := numbered(graph).keys() ^ numbers.keys():
            raise InputError(f"vertex {strays.pop()!r} is in only one of graphs 0 and {phase}")
        union.add_edges_from(graph.edges())
    board = Board(union, cops, memory_limit, phases=len(graphs))
    rows = [_whole(row) for row in matrix_rows(switching, "switching", range(len(graphs)))]
    board.reserve(actions=board.mean_moves, outcomes=board.mean_moves * _mean_length(rows))
    phases = [closed_neighbourhoods(graph, numbers) for graph in graphs]
    by_phase = [board.cop_moves(around, j * board.positions) for j, around in enumerate(phases)]
    team_moves = Actions.sure(
        np.concatenate([moves.action_counts for moves in by_phase]),
        np.concatenate([moves.actions for moves in by_phase]),
    )
    robber = Actions.of(
        [{j * board.positions + first + x: p for j, p in row.items()} for x in steps]
        for around, row in zip(phases, rows, strict=True)
        for first, _ in board.each_team()
        for steps in around
    )
    return board.game(np.tile(board.occupied(), len(graphs)), team_moves, robber)


VARIANTS: Mapping[str, Callable[..., Game]] = {
    "classic": classic,
    "drunk": drunk,
    "evasive": evasive,
    "fast": fast,
    "fast-evasive": fast_evasive,
    "zombies": zombies,
}
"""The function that builds each variant, by the name that the commands use."""


def find_variant(name: str, options: Iterable[str]) -> Callable[..., Game]:
    """The variant called `name`, once it is known to take these options."""
    check_choice(name, "the game", VARIANTS)
    _, *known = signature(VARIANTS[name]).parameters
    for option in options:
        if option not in known:
            raise InputError(f"the {name} game has no option {option}: it takes {', '.join(known)}")
    return VARIANTS[name]


def build_variant(name: str, graph: nx.Graph, **options: Any) -> Game:
    """`VARIANTS[name](graph, **options)`, with a clear error for an unknown name or option.

    Args:
        name: A key of `VARIANTS`.
        graph: A connected, undirected networkx graph.
        **options: The variant's own.

    Example:
        >>> build_variant("drunk", nx.path_graph(3), walk="simple")
        <Game of 9 states and 26 transitions>
    """
    return find_variant(name, options)(graph, **options)
