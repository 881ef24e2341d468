"""Dominance by mixtures.

Take a state B, rivals A_1..A_m that come before it on the same vertex, and A_0, a state with no
mass whose value is the incumbent's. For weights w >= 0 that sum to 1, if

    value_B - sum_j w_j value_j + signed(b_B - sum_j w_j b_j) <= 0

over the paths that begin with some move, then on each such path B is no better than an average of
the rivals, and so no better than one of them. That move is closed for B.

The weights come from fictitious play. The longest path is B's best reply to the mixture; the rival
that has done best against B's replies so far then gains weight. Each lane plays for one state.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, kernel, subroutine
from .._kernels._lanes import LANES, load, multiply_add, padded_array, splat, store, total
from .._kernels._rows import Ball, Floats, Integers, Model, ball_around, gather, near
from .._kernels._watch import tick
from ._arrays import (
    IDLE,
    Layer,
    Workspace,
    best_open_move,
    fill_lane,
    group_end,
    is_open,
    next_vertices,
)
from ._rivals import RIVALS, Sketches, add_sketch, choose_features, find_rivals, retire_sketch
from ._signed import signed_longest, trace_signed


class Rule(NamedTuple):
    incumbent: float
    cutoff: float
    rounds: int
    rounding: float  # the most by which rounding can shift the test's left side
    most_close_calls: int  # a thread passes so many, and fails the rest


class Games(NamedTuple):
    """By lane. In `payoff`, the incumbent comes after the rivals."""

    slot: Integers
    rival_count: Integers
    rivals: Integers
    payoff: Floats  # B's mean lead over each rival, on its replies so far
    lead: Floats  # value_B less the mixture's
    excess: Floats  # b_B less the mixture's
    reply: Floats  # the gain of one reply per unit of mass; shared by the lanes
    close_calls: Integers  # tests passed although their left side was within the rounding of 0


def new_games(size: int) -> Games:
    return Games(
        slot=np.zeros(LANES, np.int64),
        rival_count=np.zeros(LANES, np.int64),
        rivals=np.zeros((LANES, RIVALS), np.int64),
        payoff=np.zeros((LANES, RIVALS + 1)),
        lead=np.zeros(LANES),
        excess=padded_array(LANES, size),
        reply=padded_array(size),
        close_calls=np.zeros(1, np.int64),
    )


@subroutine
def _mix_in(
    layer: Layer, games: Games, rule: Rule, lane: int, state: int, choice: int, weight: float
) -> None:
    """Give a rival `weight` in the lane's mixture, and scale the others down to make room."""
    is_incumbent = choice == games.rival_count[lane]
    rival = state if is_incumbent else games.rivals[lane, choice]
    lead = layer.value[state] - (rule.incumbent if is_incumbent else layer.value[rival])
    games.lead[lane] = (1 - weight) * games.lead[lane] + weight * lead
    excess, mass, rival_mass = games.excess[lane], layer.mass[state], layer.mass[rival]
    for line in range(len(excess) // LANES):
        difference = load(mass, line) - load(rival_mass, line) * (0.0 if is_incumbent else 1.0)
        store(excess, line, multiply_add(load(excess, line), 1 - weight, difference * weight))


@subroutine
def _close_moves(
    model: Model, layer: Layer, space: Workspace, games: Games, rule: Rule, lane: int
) -> None:
    state = space.state[lane]
    for rank, vertex in enumerate(next_vertices(model.moves, layer.vertex[state])):
        advantage = games.lead[lane] + space.longest[1, vertex, lane]
        lenient = games.close_calls[0] < rule.most_close_calls
        threshold = rule.rounding if lenient else -rule.rounding
        if advantage <= threshold and layer.ceilings[state, rank] > rule.cutoff:
            layer.ceilings[state, rank] = -np.inf
            games.close_calls[0] += advantage > -rule.rounding


@subroutine
def _price_replies(model: Model, space: Workspace, ball: Ball, left: int) -> tuple[Floats, int]:
    """What each lane's path gains from a unit of mass on each vertex, and the work."""
    price, earlier, work = space.rolling[0], space.rolling[1], 0
    for vertex in near(ball, 2 * left):
        store(price, vertex, splat(price, 0.0))
        store(earlier, vertex, splat(price, 0.0))
    for step in range(left, 0, -1):
        for lane, state in enumerate(space.state):
            if state != IDLE:
                price[space.path[lane, step], lane] += space.path_weight[lane, step]
        if step > 1:
            entries = gather(model.outgoing, near(ball, 2 * left - step + 1), price, earlier)
            work += tick(space.tally, entries)
            price, earlier = earlier, price
    return price, work


@subroutine
def _worth(layer: Layer, state: int, reply: Floats) -> float:
    mass, gain = layer.mass[state], splat(reply, 0.0)
    for line in range(len(reply) // LANES):
        gain = multiply_add(load(mass, line), load(reply, line), gain)
    return layer.value[state] + total(gain)


@subroutine
def _answer(layer: Layer, space: Workspace, games: Games, rule: Rule, lane: int) -> bool:
    """Shift the mixture against `games.reply`. Returns whether to play on."""
    state, count, payoff = space.state[lane], games.rival_count[lane], games.payoff[lane]
    space.rounds[lane] += 1
    own, recency, best = _worth(layer, state, games.reply), 2 / (space.rounds[lane] + 1), 0
    for choice in range(count + 1):
        other = (
            rule.incumbent
            if choice == count
            else _worth(layer, games.rivals[lane, choice], games.reply)
        )
        payoff[choice] += recency * (own - other - payoff[choice])
        if payoff[choice] < payoff[best]:
            best = choice
    # If B's replies together beat every rival, no mixture can close all its moves.
    if payoff[best] > 0 or space.rounds[lane] >= rule.rounds:
        return False
    _mix_in(layer, games, rule, lane, state, best, 1 / (space.rounds[lane] + 1))
    return True


@subroutine
def _play_round(
    model: Model,
    layer: Layer,
    space: Workspace,
    games: Games,
    sketches: Sketches,
    rule: Rule,
    ball: Ball,
) -> int:
    needed, work = near(ball, 2 * layer.left - 1), 0
    for lane, state in enumerate(space.state):
        if state != IDLE:
            work += fill_lane(needed, games.excess[lane], space.mass[1], lane)
    work += signed_longest(model, space, ball, layer.left)
    playing = 0
    for lane, state in enumerate(space.state):
        if state != IDLE:
            _close_moves(model, layer, space, games, rule, lane)
            first = best_open_move(model.moves, layer, state, rule.cutoff, space.longest[1], lane)
            if first == IDLE:
                retire_sketch(sketches, games.slot[lane])
                space.state[lane] = IDLE
            else:
                trace_signed(model, space, layer.left, lane, first)
                playing += 1
    if playing == 0:
        return work
    prices, cost = _price_replies(model, space, ball, layer.left)
    for lane, state in enumerate(space.state):
        if state != IDLE:
            for vertex in needed:
                games.reply[vertex] = prices[vertex, lane]
            work += 30 * layer.left + (games.rival_count[lane] + 8) * (len(games.reply) // 6 + 6)
            if not _answer(layer, space, games, rule, lane):
                space.state[lane] = IDLE
    return work + cost


@subroutine
def _thin_group(
    model: Model,
    layer: Layer,
    space: Workspace,
    games: Games,
    sketches: Sketches,
    rule: Rule,
    first: int,
    last: int,
) -> int:
    """Test the states from `first` to `last`, all on one vertex, against those before them."""
    start = first
    while start > 0 and layer.vertex[start - 1] == layer.vertex[first]:
        start -= 1
    if last - start < 2:
        return 0
    ball = ball_around(space.reach, layer.vertex[first])
    work = choose_features(sketches, layer, near(ball, layer.left), start, last)
    for vertex in range(len(games.reply)):
        games.reply[vertex] = 0.0
    slots, state = 0, start
    while True:
        playing = 0
        for lane in range(LANES):
            while space.state[lane] == IDLE and state < last:
                if is_open(layer, state, rule.cutoff):
                    count, cost = 0, 0
                    if state >= first:
                        count, cost = find_rivals(
                            sketches, slots, layer.mass[state], games.rivals[lane]
                        )
                    if count > 0:
                        space.state[lane], space.rounds[lane] = state, 0
                        games.slot[lane], games.rival_count[lane] = slots, count
                        for choice in range(count + 1):
                            games.payoff[lane, choice] = 0.0
                        _mix_in(layer, games, rule, lane, state, as_int(0), 1.0)
                    add_sketch(sketches, slots, layer, state)
                    slots += 1
                    work += tick(space.tally, 50 + cost)
                state += 1
            playing += space.state[lane] != IDLE
        if playing == 0:
            return work
        work += _play_round(model, layer, space, games, sketches, rule, ball)


@kernel
def apply_dominance(
    model: Model,
    layer: Layer,
    space: Workspace,
    games: Games,
    sketches: Sketches,
    rule: Rule,
    first: int,
    last: int,
) -> int:
    """Close the dominated moves of the states from `first` to `last`. Returns the work."""
    work = 0
    while first < last:
        end = group_end(layer, first, last)
        work += _thin_group(model, layer, space, games, sketches, rule, first, end)
        first = end
    return work
