"""Depth-first search over the team's joint moves. It can pause after any of them.

At depth d the searcher in turn `d % J` picks its move for step `d // J`. Searchers on one node pick
in ascending order, so that equal searchers are not told apart.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, kernel, subroutine, view
from .._cuts._layout import Layout
from .._cuts._lines import Lines
from .._cuts._log import Log
from .._cuts._paths import NOWHERE
from .._cuts._scope import Point, Scope, focus, seen_at
from .._cuts._tighten import KEPT_CUTS, Kept, Rounds, tighten
from .._kernels._rows import Floats, Integers, Rows, gather_one
from .._meter import RELATIVE_TOLERANCE
from .._network import Network
from ._layout import spread_mass
from ._memo import Memo, fill_findable, find_dominator
from ._trail import BLOCK_BYTES, Trail, begin_state, end_state

NODES, BACKTRACKS, WORK, DEPTH = range(4)
NO_PLAN = -1.0  # A value that every plan beats, and so closes nothing.


class Tree(NamedTuple):
    """The first axis is the step, unless another is named."""

    counts: Integers
    best_value: Floats
    best_plan: Integers  # nodes, by searcher and step
    places: Integers
    searchers: Integers  # who stands on each of `places`
    value: Floats
    mass: Floats  # [cell]
    searched: Floats  # [cell]: the mass after a step's searches
    alive: NDArray[np.bool_]
    meetings: NDArray[np.float32]
    losses: Floats
    bounds: Floats  # [depth, cut]: given the moves picked so far
    ceilings: Floats  # [depth, move]; minus infinity once it is taken
    picked: Integers  # [depth]


def tree_bytes(network: Network, steps: int) -> int:
    """What a tree takes that can go so many steps deep."""
    moves = len(network.origins) * int(np.diff(network.arcs.start).max())
    return steps * (len(network.states) + 4 * len(network.mass) + 8 * (KEPT_CUTS + 1) * moves)


def new_tree(network: Network, steps: int) -> Tree:
    team, horizon = len(network.origins), len(network.first_node) - 1
    widest, order = int(np.diff(network.arcs.start).max()), network.origins.argsort(kind="stable")
    tree = Tree(
        counts=np.zeros(4, np.int64),
        best_value=np.full(1, NO_PLAN),
        best_plan=np.zeros((team, horizon), np.int64),
        places=np.tile(network.origins[order], (steps + 1, 1)),
        searchers=np.tile(order, (steps + 1, 1)),
        value=np.zeros(steps + 1),
        mass=network.mass.copy(),
        searched=np.zeros(len(network.mass)),
        alive=np.zeros((steps, len(network.states)), np.bool_),
        meetings=np.zeros((steps, len(network.mass)), np.float32),
        losses=np.zeros((steps, team, widest, KEPT_CUTS)),
        bounds=np.zeros((steps * team, KEPT_CUTS)),
        ceilings=np.full((steps * team, widest), -np.inf),
        picked=np.zeros(steps * team, np.int64),
    )
    tree.alive[0] = True
    return tree


@view
def _point(tree: Tree, step: int) -> Point:
    places, value = tree.places[step], tree.value[step]
    return Point(step, places, value, tree.alive[step], tree.meetings[step])


@view
def _cutoff(tree: Tree) -> float:
    return tree.best_value[0] * (1 + RELATIVE_TOLERANCE)


@subroutine
def _drop_clashes(claims: Integers | None, arcs: Rows, tree: Tree, step: int, turn: int) -> None:
    """Rule out the moves that claim what an earlier turn has. With None it is not compiled."""
    if claims is not None:
        first, place = step * tree.places.shape[1], tree.places[step, turn]
        for other in range(turn):
            taken = claims[arcs.start[tree.places[step, other]] + tree.picked[first + other]]
            for move, own in enumerate(claims[arcs.start[place] : arcs.start[place + 1]]):
                if 0 <= own[0] == taken[0] or 0 <= own[1] == taken[1]:
                    tree.ceilings[first + turn, move] = -np.inf


@subroutine
def _list_moves(network: Network, tree: Tree, depth: int, ceiling: float) -> None:
    """Give each move of the searcher in turn its ceiling."""
    step, turn = divmod(depth, tree.places.shape[1])
    arcs, place, bounds = network.arcs, tree.places[step, turn], tree.bounds[depth]
    lowest = tree.picked[depth - 1] if turn and tree.places[step, turn - 1] == place else 0
    for move in range(tree.ceilings.shape[1]):
        tree.ceilings[depth, move] = -np.inf
    for move, head in enumerate(arcs.index[arcs.start[place] : arcs.start[place + 1]]):
        if move >= lowest and tree.alive[step, head]:
            least = np.inf
            for cut in range(KEPT_CUTS):
                least = min(least, bounds[cut] - tree.losses[step, turn, move, cut])
            # Where the parent's ceiling is the lower, the cuts still break the tie.
            tree.ceilings[depth, move] = min(least, ceiling + 1e-13 * (least - ceiling))


@kernel
def open_step(
    network: Network,
    layout: Layout,
    lines: Lines,
    scope: Scope,
    memo: Memo,
    tree: Tree,
    step: int,
    rounds: Rounds,
    ceiling: float,
    log: Log | None,
) -> float:
    """Bound the point at `step`, which is below `ceiling`, and list its first searcher's moves."""
    point, depth = _point(tree, step), step * tree.places.shape[1]
    for node in range(network.first_node[step] if step else len(point.alive), len(point.alive)):
        point.alive[node] = tree.alive[step - 1, node]
    focus(layout, scope, point)
    for later in range(step, len(scope.node_end) if step else 0):
        for cell in seen_at(layout, scope, later):
            point.meetings[cell] = tree.meetings[step - 1, cell]
    kept, cutoff = Kept(tree.bounds[depth], tree.losses[step]), _cutoff(tree)
    mass, spreading = spread_mass(network, layout, scope, step, tree.mass)
    bound, work = tighten(layout, lines, scope, point, kept, rounds, cutoff, mass, log)
    bound = min(bound, ceiling)
    if bound > cutoff:
        work += fill_findable(network, layout, scope, memo, point)
        _list_moves(network, tree, depth, bound)
    tree.counts[WORK] += spreading + work
    return bound


@subroutine
def _take_step(network: Network, tree: Tree, step: int) -> int:
    """From the moves picked, fill in the next step's places, value and mass. Returns the work."""
    team, looks, mass = tree.places.shape[1], network.looks, tree.searched
    places, searchers, value = tree.places[step + 1], tree.searchers[step + 1], tree.value[step]
    for cell in range(network.first_cell[step], network.first_cell[step + 1]):
        mass[cell] = tree.mass[cell]
    for turn in range(team):
        arc = network.arcs.start[tree.places[step, turn]] + tree.picked[step * team + turn]
        node, slot = as_int(network.arcs.index[arc]), turn
        value += gather_one(looks, node, mass)
        for look in range(looks.start[node], looks.start[node + 1]):
            mass[looks.index[look]] *= 1 - looks.weight[look]
        while slot and places[slot - 1] > node:
            places[slot], searchers[slot] = places[slot - 1], searchers[slot - 1]
            slot -= 1
        places[slot], searchers[slot] = node, tree.searchers[step, turn]
    tree.value[step + 1] = value
    if step + 2 < len(network.first_cell):
        for cell in range(network.first_cell[step + 1], network.first_cell[step + 2]):
            tree.mass[cell] = gather_one(network.incoming, cell, mass)
    return 50 + 5 * (network.first_cell[step + 1] - network.first_cell[step])


@subroutine
def _keep_plan(tree: Tree) -> None:
    team, horizon = tree.best_plan.shape
    tree.best_value[0] = tree.value[horizon]
    for step in range(horizon):
        for turn in range(team):
            tree.best_plan[tree.searchers[step + 1, turn], step] = tree.places[step + 1, turn]


@kernel
def advance(
    network: Network,
    layout: Layout,
    lines: Lines,
    scope: Scope,
    memo: Memo,
    tree: Tree,
    rounds: Rounds,
    limits: Integers,
    trail: Trail,
    log: Log | None,
) -> None:
    """Search until a count reaches its limit, a plan is found, or the depth is -1: all is done.

    It also pauses once the log has a block to be drained.
    """
    counts, (team, horizon) = tree.counts, tree.best_plan.shape
    depth, incumbent = counts[DEPTH], tree.best_value[0]
    while depth >= 0 and tree.best_value[0] == incumbent:
        (step, turn), best, ceiling = divmod(depth, team), NOWHERE, _cutoff(tree)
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
        node = as_int(network.arcs.index[network.arcs.start[tree.places[step, turn]] + best])
        tree.picked[depth], tree.ceilings[depth, best] = best, -np.inf
        counts[WORK] += 20 + 6 * tree.ceilings.shape[1]
        if turn + 1 < team:
            if log is not None:
                begin_state(log.tape, trail, depth, node, as_int(0))
                end_state(log.tape, trail, as_int(0))
            for cut in range(KEPT_CUTS):
                loss = tree.losses[step, turn, best, cut]
                tree.bounds[depth + 1, cut] = tree.bounds[depth, cut] - loss
            depth += 1
            _list_moves(network, tree, depth, ceiling)
            _drop_clashes(network.claims, network.arcs, tree, step, turn + 1)
            continue
        counts[NODES] += 1
        counts[WORK] += _take_step(network, tree, step)
        closed, rival, record = step + 1 == horizon, as_int(0), memo.used[0]
        if closed and tree.value[horizon] > incumbent:
            _keep_plan(tree)
        if not closed:
            # The checker has no rule for dead ends.
            point, no_plan = _point(tree, step + 1), incumbent == NO_PLAN and log is None
            rival, work = find_dominator(network, memo, point, tree.mass, no_plan)
            closed = rival > 0
            counts[WORK] += work
        if log is not None:
            begin_state(log.tape, trail, depth, node, record * (memo.used[0] > record))
        if not closed:
            bound = open_step(
                network, layout, lines, scope, memo, tree, step + 1, rounds, ceiling, log
            )
            closed = bound <= _cutoff(tree)
        if log is not None:
            end_state(log.tape, trail, rival)
        depth += not closed
        counts[BACKTRACKS] += closed
    counts[DEPTH] = depth
