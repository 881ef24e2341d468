"""Bounds one partial plan by rounds of cuts, and keeps the best cuts for choosing its moves.

Any x gives a true bound, so all that is tuned here affects speed alone. x starts from the parent's
and takes Frank-Wolfe steps toward the longest paths.
"""

from typing import NamedTuple

from ..._jit import subroutine
from .._kernels._lines import Lines
from .._kernels._rows import Floats
from .._network import Network
from ._cuts import Chain, counted_cut, unsearched_cut
from ._paths import best_head, drop_nodes, longest_paths, step_toward_paths
from ._scope import Point, Scope, focus

KEPT_CUTS = 8


class Rounds(NamedTuple):
    """Round k moves x by `pace / (k + delay)`. After `patience` rounds, it stops once x itself is
    worth more than the cutoff: no cut can then close the point."""

    first: int
    last: int
    patience: int
    pace: float
    delay: float


class Kept(NamedTuple):
    """A joint move is bounded by `bounds[cut]` less each `losses[searcher, move, cut]`."""

    bounds: Floats
    losses: Floats


@subroutine
def _keep(network: Network, scope: Scope, point: Point, kept: Kept, cut: int, bound: float) -> None:
    arcs, kept.bounds[cut] = network.arcs, bound
    for searcher, place in enumerate(point.places):
        longest = best_head(network, scope, place)[1]
        for move, head in enumerate(arcs.index[arcs.start[place] : arcs.start[place + 1]]):
            kept.losses[searcher, move, cut] = longest - scope.longest[head]


@subroutine
def _loosest(kept: Kept) -> int:
    """The cut to give up next. The first stays: it has no rounding to allow for."""
    loosest = 1
    for cut in range(2, KEPT_CUTS):
        if kept.bounds[cut] > kept.bounds[loosest]:
            loosest = cut
    return loosest


@subroutine
def tighten(
    network: Network,
    chain: Chain,
    lines: Lines,
    scope: Scope,
    point: Point,
    kept: Kept,
    rounds: Rounds,
    cutoff: float,
    in_scope: int,
) -> tuple[float, int]:
    """Returns the least bound on the point, and the work. Its scope has `in_scope` nodes."""
    mass, work = unsearched_cut(network, scope, point)
    length, cost = longest_paths(network, scope, point)
    work, least = 3 * (work + cost) + 300, point.value + min(mass, length)
    if least <= cutoff:
        return least, work
    for cut in range(KEPT_CUTS if rounds.first == 0 else 1):
        _keep(network, scope, point, kept, cut, point.value + length)
    base, dropped = point.value + chain.rounding * (mass + length), 0
    for turn in range(rounds.first, rounds.last):
        constant, cost = counted_cut(network, chain, lines, scope, point)
        length, path_cost = longest_paths(network, scope, point)
        bound, work = base + constant + length, work + cost + path_cost + 100
        least = min(least, bound)
        if least <= cutoff:
            break
        loosest = _loosest(kept)
        if bound < kept.bounds[loosest]:
            _keep(network, scope, point, kept, loosest, bound)
        rate = rounds.pace / (turn + rounds.delay)
        reached = step_toward_paths(network, scope, point, rate, lines.top_chance)
        hopeless = turn >= rounds.patience and point.value + constant + reached > cutoff
        if turn % 2 or hopeless:
            dropped += drop_nodes(network, scope, point, bound - cutoff)
            work += path_cost
        if hopeless:
            break
        if 4 * dropped > in_scope:
            in_scope, dropped = focus(network, scope, point), 0
            work += cost + path_cost
    return least, work
