"""Depth-first search over the searchers' moves. It can pause after any of them.

Searchers on one node pick in ascending order, so that equal searchers are not told apart.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._cuts._cyclic import Cycle
from .._cuts._layout import Layout
from .._cuts._lines import Lines
from .._cuts._log import Log
from .._cuts._paths import NOWHERE
from .._cuts._scope import Point, Scope, focus, nodes_at, seen_at
from .._cuts._steering import Steering
from .._cuts._tighten import KEPT_CUTS, Kept, Rounds, tighten
from .._kernels._loops import rolled
from .._kernels._rows import Integers, Rows, Singles, entries_at, gather_one
from .._meter import RELATIVE_TOLERANCE
from .._network import Network
from ._layout import spread_mass
from ._memo import FREE, Memo, Relabellings, fill_findable, find_dominator
from ._trail import BLOCK_BYTES, Trail, begin_state, end_state, write_plain_cut
from ._tree import BACKTRACKS, BEST, CUTOFF, DEPTH, NO_PLAN, NODES, WORK, Tree

# A point in mid-step needs no cuts until it has found this share of what a mean search finds.
_NOTABLE_FIND = 0.1


class Cutter(NamedTuple):
    """What one thread makes its cuts with."""

    layout: Layout
    lines: Lines
    scope: Scope
    steering: Steering


class Effort(NamedTuple):
    """How a point is bounded. It takes over its parent's shares, with `fresh` added to each.
    In mid-step it gets cuts of its own only if it has more than `many_ways` to end the step."""

    rounds: Rounds
    fresh: float = 0.0
    many_ways: float = np.inf


@subroutine
def _drop_clashes(claims: Integers | None, arcs: Rows, tree: Tree, depth: int) -> None:
    """Rule out the moves that claim what an earlier turn has. With None it is not compiled."""
    if claims is not None:
        turn = depth % tree.places.shape[1]
        first, place = depth - turn, tree.places[depth, turn]
        for other in range(turn):
            taken = claims[arcs.start[tree.places[first, other]] + tree.picked[first + other]]
            for move, own in enumerate(claims[arcs.start[place] : arcs.start[place + 1]]):
                if 0 <= own[0] == taken[0] or 0 <= own[1] == taken[1]:
                    tree.ceilings[depth, move] = -np.inf


@subroutine
def _lowest_move(tree: Tree, depth: int) -> int:
    turn = depth % tree.places.shape[1]
    follows = turn > 0 and tree.places[depth - 1, turn - 1] == tree.places[depth, turn]
    return tree.picked[depth - 1] if follows else as_int(0)


@subroutine
def _ceiling(arcs: Rows, tree: Tree, depth: int, turn: int, move: int) -> float:
    """What the kept cuts say of a move by the searcher in that turn."""
    frame, place, least = tree.frame[depth], tree.places[depth, turn], np.inf
    arc = arcs.start[place] + move
    if arc >= arcs.start[place + 1] or not tree.alive[frame, arcs.index[arc]]:
        return -np.inf
    for cut in range(KEPT_CUTS):
        least = min(least, tree.bounds[depth, cut] - tree.losses[frame, turn, move, cut])
    return least


@subroutine
def _list_moves(network: Network, tree: Tree, depth: int, ceiling: float) -> None:
    """Give each move of the searcher in turn its ceiling."""
    turn, lowest = depth % tree.places.shape[1], _lowest_move(tree, depth)
    for move in range(tree.ceilings.shape[1]):
        least = _ceiling(network.arcs, tree, depth, turn, move) if move >= lowest else -np.inf
        # Where the parent's ceiling is the lower, the cuts still break the tie.
        tree.ceilings[depth, rolled(move)] = min(least, ceiling + 1e-13 * (least - ceiling))
    _drop_clashes(network.claims, network.arcs, tree, depth)


@subroutine
def _deserves_cuts(arcs: Rows, tree: Tree, depth: int, many_ways: float) -> bool:
    """Whether cuts of its own are likely to pay for a point in mid-step, and there is room."""
    (team, horizon), frame = tree.best_plan.shape, tree.frame[depth]
    found = tree.value[depth] - tree.value[tree.owner[frame]]
    if found * team * horizon <= _NOTABLE_FIND * tree.values[CUTOFF]:
        return False
    ways, alike, lowest = 1.0, as_int(0), _lowest_move(tree, depth)
    for turn in range(depth % team, team):
        if alike and tree.places[depth, turn] != tree.places[depth, turn - 1]:
            alike = lowest = as_int(0)
        moves, alike = 0, alike + 1
        for move in range(lowest, tree.ceilings.shape[1]):
            moves += _ceiling(arcs, tree, depth, turn, move) > tree.values[CUTOFF]
        ways *= (moves + alike - 1) / alike
        tree.counts[WORK] += 8 * tree.ceilings.shape[1]
    return ways > many_ways and frame + horizon - depth // team < len(tree.owner)


@subroutine
def _inherit_shares(arcs: Rows, tail: int, shares: Singles, before: Singles, fresh: float) -> None:
    for arc in entries_at(arcs, tail):
        shares[rolled(arc)] = before[arc] + fresh


@subroutine
def _bound_point(
    network: Network,
    cutter: Cutter,
    cycle: Cycle | None,
    memo: Memo,
    tree: Tree,
    depth: int,
    effort: Effort,
    log: Log | None,
) -> float:
    """Give the point at `depth` a frame, which starts as its parent's, and bound it by cuts."""
    layout, scope, (team, horizon) = cutter.layout, cutter.scope, tree.best_plan.shape
    (step, turn), before = divmod(depth, team), tree.frame[depth]
    frame = tree.frame[depth] = before + (depth > 0)
    done = turn if step + 1 == horizon else 0  # Those who have made their last move have no path.
    places, alive, shares = tree.places[depth, done:], tree.alive[frame], tree.shares[frame]
    point = Point(step, places, tree.value[depth], alive, tree.meetings[frame])
    for node in range(network.first_node[step], len(alive)):
        alive[node] = tree.alive[before, node]
    steering = Steering(shares, *cutter.steering[1:])
    if depth:
        steering.throttle[0] = 1.0
    focus(layout, scope, point)
    for place in places:
        _inherit_shares(network.arcs, place, shares, tree.shares[before], effort.fresh)
    for later in range(step, horizon):
        for node in nodes_at(layout, scope, later):
            _inherit_shares(network.arcs, as_int(node), shares, tree.shares[before], effort.fresh)
        for cell in seen_at(layout, scope, later):
            steering.mean[rolled(cell)] = point.meetings[cell] = tree.meetings[before, cell]
    for moved in range(max(0, tree.owner[before] - step * team), turn):  # x loses their looks.
        for look in entries_at(network.looks, tree.places[depth, moved]):
            cell, met = rolled(network.looks.index[look]), network.looks.weight[look]
            rest = max(0.0, point.meetings[cell] - met / cutter.lines.top_chance)
            steering.mean[cell] = point.meetings[cell] = rest
    kept, cutoff = Kept(tree.bounds[depth], tree.losses[frame, done:]), tree.values[CUTOFF]
    tree.owner[frame], rounds = depth, effort.rounds
    mass, work = spread_mass(network, layout, scope, step, tree.mass[turn])
    if log is not None and turn > 0:
        write_plain_cut(log, horizon - step)
    bound, cost = tighten(
        layout, cutter.lines, scope, point, kept, rounds, cutoff, mass, log, None, steering, cycle
    )
    if bound > cutoff and turn == 0:
        work += fill_findable(network, layout, scope, memo, point)
    tree.counts[WORK] += work + cost
    return bound


@subroutine
def _make_move(network: Network, tree: Tree, depth: int, node: int) -> int:
    """Fill in the next depth's places, value and mass. Returns the work."""
    team, looks = tree.places.shape[1], network.looks
    step, turn = divmod(depth, team)
    mass, places = tree.mass[turn + 1], tree.places[depth + 1]
    first, last = network.first_cell[step], network.first_cell[step + 1]
    for cell in range(first, last):
        mass[cell] = tree.mass[turn, cell]
    for other in range(team):
        places[rolled(other)] = tree.places[depth, other]
    places[turn], tree.value[depth + 1] = node, tree.value[depth] + gather_one(looks, node, mass)
    for look in entries_at(looks, node):
        mass[rolled(looks.index[look])] *= 1 - looks.weight[look]
    if turn + 1 < team:
        return team + last - first
    searchers = tree.searchers[step + 1]
    for other in range(team):
        place, slot = places[other], other
        while slot and places[slot - 1] > place:
            places[slot], searchers[slot] = places[slot - 1], searchers[slot - 1]
            slot -= 1
        places[slot], searchers[slot] = place, tree.searchers[step, other]
    if step + 2 < len(network.first_cell):
        for cell in range(last, network.first_cell[step + 2]):
            tree.mass[0, cell] = gather_one(network.incoming, cell, mass)
    return 50 + 5 * (last - first)


@subroutine
def _keep_plan(tree: Tree) -> None:
    team, horizon = tree.best_plan.shape
    tree.values[BEST] = tree.value[horizon * team]
    tree.values[CUTOFF] = max(tree.values[CUTOFF], tree.values[BEST] * (1 + RELATIVE_TOLERANCE))
    for step in range(horizon):
        for turn, node in enumerate(tree.places[(step + 1) * team]):
            tree.best_plan[tree.searchers[step + 1, turn], rolled(step)] = node


@kernel
def advance(
    network: Network,
    cutter: Cutter,
    cycle: Cycle | None,
    memo: Memo,
    turned: Relabellings,
    tree: Tree,
    effort: Effort,
    limits: Integers,
    trail: Trail,
    log: Log | None,
) -> float:
    """Search until a count reaches its limit, a plan is found, or the depth is -1: all is done.

    It also pauses once the log has a block to be drained. With no limits, it only bounds the root,
    and returns that bound: a kernel for that alone would take as long again to compile.
    """
    counts, (team, horizon), arcs = tree.counts, tree.best_plan.shape, network.arcs
    depth, incumbent = counts[DEPTH], tree.values[BEST]
    if len(limits) == 0:
        bound = _bound_point(network, cutter, cycle, memo, tree, as_int(0), effort, log)
        _list_moves(network, tree, as_int(0), bound)
        return bound
    no_plan = incumbent == NO_PLAN and log is None  # The checker has no rule for dead ends.
    while depth >= 0 and tree.values[BEST] == incumbent:
        best, ceiling = NOWHERE, tree.values[CUTOFF]
        for move, each in enumerate(tree.ceilings[depth]):
            if each > ceiling:
                best, ceiling = move, each
        if best == NOWHERE:
            depth -= 1
            continue
        if counts[NODES] >= limits[NODES] or counts[BACKTRACKS] >= limits[BACKTRACKS]:
            break
        if counts[WORK] >= limits[WORK]:
            break
        if log is not None and log.tape.used[0] >= BLOCK_BYTES:
            break
        node = as_int(arcs.index[arcs.start[tree.places[depth, depth % team]] + best])
        tree.picked[depth], tree.ceilings[depth, best] = best, -np.inf
        counts[WORK] += 20 + 6 * tree.ceilings.shape[1] + _make_move(network, tree, depth, node)
        child, rival, symmetry, record = depth + 1, as_int(0), as_int(0), memo.part[FREE]
        step, turn = divmod(child, team)
        closed = step == horizon
        if closed and tree.value[child] > incumbent:
            _keep_plan(tree)
        if not closed:
            frame = tree.frame[child] = tree.frame[depth]
            for cut in range(KEPT_CUTS):
                loss = tree.losses[frame, depth % team, best, cut]
                tree.bounds[child, cut] = tree.bounds[depth, cut] - loss
        if not closed and turn == 0:
            places, value = tree.places[child], tree.value[child]
            rival, symmetry, work = find_dominator(
                network, memo, turned, step, places, value, tree.mass[0], no_plan
            )
            closed, counts[WORK] = rival > 0, counts[WORK] + work
        if log is not None:
            begin_state(log.tape, trail, depth, node, record * (memo.part[FREE] > record))
        if not closed and (turn == 0 or _deserves_cuts(arcs, tree, child, effort.many_ways)):
            bound = _bound_point(network, cutter, cycle, memo, tree, child, effort, log)
            closed, ceiling = bound <= tree.values[CUTOFF], min(ceiling, bound)
        if log is not None:
            end_state(log.tape, trail, rival, symmetry)
        if not closed:
            _list_moves(network, tree, child, ceiling)
            depth = child
        counts[NODES] += turn == 0
        counts[BACKTRACKS] += closed and turn == 0
    counts[DEPTH] = depth
    return np.inf
