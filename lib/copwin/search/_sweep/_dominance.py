"""Dominance by mixtures.

Take a state B, rivals A_1..A_m that come before it on the same vertex, and A_0, a state with no
mass whose value is the incumbent's. For weights w >= 0 that sum to 1, if

    value_B - sum_j w_j value_j + signed(b_B - sum_j w_j b_j) <= 0

over the paths that begin with some move, then on each such path B is no better than an average of
the rivals, and so no better than one of them. That move is closed for B.

The weights come from fictitious play. The longest path is B's best reply to the mixture; the rival
that has done best against B's replies so far then gains weight. Each lane plays for one state.
The bound reads a mass only through its unsearched gains, which are linear in it. So those are found
once for each state, and mixed in its place.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel, subroutine, view
from ...problem import Classic
from .._kernels._lanes import LANES, lane_array
from .._kernels._rows import Floats, Integers, Model
from .._kernels._watch import tick
from ._arrays import (
    IDLE,
    Layer,
    Workspace,
    any_busy,
    best_open_move,
    fill_lane,
    group_end,
    is_open,
    next_vertices,
)
from ._rivals import RIVALS, Pool, add_sketch, choose_features, find_rivals, retire_sketch
from ._scope import Alive, cells_at, focus
from ._signed import signed_longest, trace_signed, unsearched_gains

# So many slots leave some that are not in play.
FEWEST_SLOTS = 2 * LANES


class Rule(NamedTuple):
    incumbent: float
    cutoff: float
    rounds: int
    rounding: float  # the most by which rounding can shift the test's left side
    most_close_calls: int  # a thread passes so many, and fails the rest


class Games(NamedTuple):
    """By lane. In `payoff`, the incumbent comes after the rivals."""

    state: Integers
    rounds: Integers
    slot: Integers
    rival_count: Integers
    rivals: Integers  # slots
    payoff: Floats  # B's mean lead over each rival, on its replies so far
    lead: Floats  # value_B less the mixture's
    excess: Floats  # [node, lane]: B's gains less the mixture's
    waiting: Integers  # the states whose gains are in the workspace's lanes
    close_calls: Integers  # tests passed although their left side was within the rounding of 0


def new_games(problem: Classic) -> Games:
    return Games(
        state=np.full(LANES, IDLE),
        rounds=np.zeros(LANES, np.int64),
        slot=np.zeros(LANES, np.int64),
        rival_count=np.zeros(LANES, np.int64),
        rivals=np.zeros((LANES, RIVALS), np.int64),
        payoff=np.zeros((LANES, RIVALS + 1)),
        lead=np.zeros(LANES),
        excess=lane_array(problem.horizon * problem.size),
        waiting=np.zeros(LANES, np.int64),
        close_calls=np.zeros(1, np.int64),
    )


@view
def _gains_in(pool: Pool, slot: int, nodes: int) -> Floats:
    return pool.gains[slot * nodes : (slot + 1) * nodes]


@subroutine
def _mix_in(
    pool: Pool, games: Games, rule: Rule, nodes: int, lane: int, choice: int, weight: float
) -> None:
    """Give a rival `weight` in the lane's mixture, and scale the others down to make room."""
    slot, is_incumbent = games.slot[lane], choice == games.rival_count[lane]
    rival = slot if is_incumbent else games.rivals[lane, choice]
    lead = pool.values[slot] - (rule.incumbent if is_incumbent else pool.values[rival])
    games.lead[lane] = (1 - weight) * games.lead[lane] + weight * lead
    own, other = _gains_in(pool, slot, nodes), _gains_in(pool, rival, nodes)
    excess, share = games.excess.reshape(-1)[lane:], 0.0 if is_incumbent else 1.0
    for node in range(nodes):
        at = np.uint64(node * LANES)
        excess[at] = (1 - weight) * excess[at] + weight * (own[node] - share * other[node])


@view
def _close_moves(
    model: Model, layer: Layer, space: Workspace, games: Games, rule: Rule, lane: int
) -> None:
    state = games.state[lane]
    for rank, vertex in enumerate(next_vertices(model.moves, layer.vertex[state])):
        advantage = games.lead[lane] + space.longest[1, vertex, lane]
        lenient = games.close_calls[0] < rule.most_close_calls
        threshold = rule.rounding if lenient else -rule.rounding
        if advantage <= threshold and layer.ceilings[state, rank] > rule.cutoff:
            layer.ceilings[state, rank] = -np.inf
            games.close_calls[0] += advantage > -rule.rounding


@view
def _worth(pool: Pool, space: Workspace, slot: int, nodes: int, left: int) -> float:
    """What a slot's state is worth on the workspace's path."""
    worth, first = pool.values[slot], np.uint64(slot * nodes)
    for step in range(1, left + 1):
        worth += space.path_weight[step] * pool.gains[first + space.path[step]]
    return worth


@subroutine
def _answer(space: Workspace, pool: Pool, games: Games, rule: Rule, left: int, lane: int) -> bool:
    """Shift the mixture against the workspace's path. Returns whether to play on."""
    count, payoff, nodes = (
        games.rival_count[lane],
        games.payoff[lane],
        space.scope.first_node[left + 1],
    )
    games.rounds[lane] += 1
    own, recency = _worth(pool, space, games.slot[lane], nodes, left), 3 / (games.rounds[lane] + 2)
    payoff[count] += recency * (own - rule.incumbent - payoff[count])
    best, least = count, payoff[count]
    for choice in range(count):
        slot = games.rivals[lane, choice]
        # The slot may have gone to a later state, which is no rival.
        if pool.states[slot] < games.state[lane]:
            lead = own - _worth(pool, space, slot, nodes, left)
            payoff[choice] += recency * (lead - payoff[choice])
            best = choice if payoff[choice] < least else best
            least = min(least, payoff[choice])
    # If B's replies together beat every rival, no mixture can close all its moves.
    if least > 0 or games.rounds[lane] >= rule.rounds:
        return False
    _mix_in(pool, games, rule, nodes, lane, best, 2 / (games.rounds[lane] + 3))
    return True


@subroutine
def _play_round(
    model: Model, layer: Layer, space: Workspace, pool: Pool, games: Games, rule: Rule, free: int
) -> tuple[int, int]:
    """Returns the new number of free slots, and the work."""
    left = layer.left
    work = signed_longest(model, space, games.excess, left)
    for lane, state in enumerate(games.state):
        if state != IDLE:
            _close_moves(model, layer, space, games, rule, lane)
            first = best_open_move(model.moves, layer, state, rule.cutoff, space.longest[1], lane)
            if first == IDLE:
                retire_sketch(pool, games.slot[lane])
                pool.free[free], games.state[lane] = games.slot[lane], IDLE
                free += 1
            else:
                trace_signed(model, space, games.excess, left, lane, first)
                if not _answer(space, pool, games, rule, left, lane):
                    games.state[lane] = IDLE
                work += (16 + games.rival_count[lane]) * left + space.scope.first_node[left + 1]
    return free, work


@view
def _in_play(games: Games, slot: int) -> bool:
    found = False
    for lane in range(LANES):
        found |= games.state[lane] != IDLE and games.slot[lane] == slot
    return found


@subroutine
def _thin_group(
    model: Model,
    layer: Layer,
    space: Workspace,
    pool: Pool,
    games: Games,
    rule: Rule,
    first: int,
    last: int,
) -> int:
    """Test the states from `first` to `last`, all on one vertex, against those before them."""
    scope, nodes = space.scope, space.scope.first_node[layer.left + 1]
    capacity = min(len(pool.states), len(pool.gains) // max(1, nodes))
    if capacity < FEWEST_SLOTS or len(cells_at(scope, 1)) == 0:
        return 0
    upcoming, earlier = first, 0
    while upcoming > 0 and layer.vertex[upcoming - 1] == layer.vertex[first]:
        upcoming -= 1
        earlier += is_open(layer, upcoming, rule.cutoff)
        if earlier >= min(capacity, 16 * (last - first) + 256):
            break
    work = choose_features(pool, layer, cells_at(scope, 1), upcoming, last)
    slots = free = oldest = waiting = admitted = lane = as_int(0)
    while True:
        while lane < LANES and games.state[lane] != IDLE:
            lane += 1
        if admitted == waiting and upcoming < last:
            admitted = waiting = 0
            while waiting < LANES and upcoming < last:
                if is_open(layer, upcoming, rule.cutoff):
                    mass, games.waiting[waiting] = layer.mass[upcoming], upcoming
                    work += fill_lane(cells_at(scope, 1), mass, space.rolling[0], waiting)
                    waiting += 1
                upcoming += 1
            work += unsearched_gains(model, space, layer.left)
        if lane == LANES or admitted == waiting:
            if not any_busy(games.state):
                return work
            free, cost = _play_round(model, layer, space, pool, games, rule, free)
            lane, work = 0, work + cost
            continue
        state, count, cost = games.waiting[admitted], 0, 0
        if state >= first:
            count, cost = find_rivals(pool, slots, layer.mass[state], games.rivals[lane])
        if free:
            free -= 1
            slot = pool.free[free]
        elif slots < capacity:
            slot, slots = slots, slots + 1
        else:
            while _in_play(games, oldest) or (count and oldest == games.rivals[lane, 0]):
                oldest = (oldest + 1) % capacity
            slot, oldest = oldest, (oldest + 1) % capacity
        add_sketch(pool, slot, layer, state)
        gains = _gains_in(pool, slot, nodes)
        for node in range(nodes):
            gains[node] = space.gains[node, admitted]
        if count:
            games.state[lane], games.rounds[lane] = state, 0
            games.slot[lane], games.rival_count[lane] = slot, count
            for choice in range(count + 1):
                games.payoff[lane, choice] = 0.0
            _mix_in(pool, games, rule, nodes, lane, as_int(0), 1.0)
        admitted += 1
        work += tick(space.tally, 50 + cost + 2 * nodes)


@kernel
def apply_dominance(
    model: Model,
    layer: Layer,
    alive: Alive,
    space: Workspace,
    pool: Pool,
    games: Games,
    rule: Rule,
    first: int,
    last: int,
) -> int:
    """Close the dominated moves of the states from `first` to `last`. Returns the work."""
    work = 0
    for lane in range(LANES):
        games.state[lane] = IDLE
    while first < last:
        end, vertex = group_end(layer, first, last), layer.vertex[first]
        if end > first + 1 or (first > 0 and layer.vertex[first - 1] == vertex):
            work += focus(model, space.scope, alive, vertex, layer.left, space.longest, space.tally)
            work += _thin_group(model, layer, space, pool, games, rule, first, end)
        first = end
    return work
