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

The tests are in single precision, and close a move only by more than they can be out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine, view
from ...problem import Classic
from .._kernels._lanes import SINGLE_LANES, lane_array, load, multiply_add, store, transpose
from .._kernels._rows import Floats, Integers, Singles, columns_at
from ._arrays import Workspace, best_open_move
from ._children import Children
from ._region import DEAD
from ._rivals import INCUMBENT, STRIDE, Pool, release_slot
from ._signed import signed_longest, trace_signed

# So many slots leave some that are not in play.
FEWEST_SLOTS = 2 * SINGLE_LANES
IDLE = INCUMBENT  # the slot of a lane with no state in it
NO_TIE = -1
_ULP = 2.0**-23
_MOST_RIVALS = 2 * SINGLE_LANES + 1


class Rule(NamedTuple):
    rounds: int
    rounding: float  # the most by which double precision can shift the test's left side
    most_close_calls: int  # a thread passes so many, and fails the rest


class DominanceTests(NamedTuple):
    """By lane. The incumbent is the last of the rivals."""

    slot: Integers
    rounds: Integers
    rival_count: Integers
    rivals: Integers  # slots
    chosen: Integers  # the slot that gains weight in this round
    weight: Singles  # and how much
    payoff: Floats  # B's mean lead over each rival, on its replies so far
    lead: Floats  # value_B less the mixture's
    size: Floats  # B's size and the mixture's
    excess: Singles  # [node, lane]: B's gains less the mixture's
    longest: Singles  # [node, lane]
    squares: Singles
    close_calls: Integers  # tests passed although their left side was within the rounding of 0


class Notes(NamedTuple):
    """What a proof needs of a layer's tests."""

    chosen: NDArray[np.int32]  # [state, round]: the state that gained weight; -1 is the incumbent
    closed_in: NDArray[np.uint8]  # [state, move]: after so many rounds, or 0


def new_tests(problem: Classic) -> DominanceTests:
    nodes = problem.horizon * problem.size + SINGLE_LANES + 1
    longest = lane_array(nodes, dtype=np.float32)
    longest[DEAD] = -np.inf
    return DominanceTests(
        slot=np.full(SINGLE_LANES, IDLE),
        rounds=np.zeros(SINGLE_LANES, np.int64),
        rival_count=np.zeros(SINGLE_LANES, np.int64),
        rivals=np.zeros((SINGLE_LANES, _MOST_RIVALS), np.int64),
        chosen=np.zeros(SINGLE_LANES, np.int64),
        weight=np.zeros(SINGLE_LANES, np.float32),
        payoff=np.zeros((SINGLE_LANES, _MOST_RIVALS)),
        lead=np.zeros(SINGLE_LANES),
        size=np.zeros(SINGLE_LANES),
        excess=lane_array(nodes, dtype=np.float32),
        longest=longest,
        squares=lane_array(2, SINGLE_LANES, dtype=np.float32),
        close_calls=np.zeros(1, np.int64),
    )


@subroutine
def begin_test(tests: DominanceTests, lane: int, slot: int, count: int) -> None:
    """Play for a slot, against the first `count` of the lane's rivals and the incumbent."""
    tests.slot[lane], tests.rounds[lane], tests.rival_count[lane] = slot, 0, count + 1
    tests.rivals[lane, count] = INCUMBENT
    for choice in range(count + 1):
        tests.payoff[lane, choice] = 0.0


@view
def _choose_rival(pool: Pool, tests: DominanceTests, lane: int) -> None:
    slot, rounds, rival, least = tests.slot[lane], tests.rounds[lane], as_int(INCUMBENT), np.inf
    for choice in range(tests.rival_count[lane] if slot != IDLE else 0):
        other, payoff = tests.rivals[lane, choice], tests.payoff[lane, choice]
        # The slot may have gone to a later state, which is no rival.
        better = (payoff < least) & (pool.states[other] < pool.states[slot])
        rival, least = other if better else rival, payoff if better else least
    weight = np.float32(2 / (rounds + 3) if rounds else 1.0)
    tests.chosen[lane], tests.weight[lane] = rival, weight
    lead, size = pool.values[slot] - pool.values[rival], pool.sizes[slot] + pool.sizes[rival]
    tests.lead[lane] = (1 - weight) * tests.lead[lane] + weight * lead
    tests.size[lane] = (1 - weight) * tests.size[lane] + weight * size


@subroutine
def _mix(pool: Pool, tests: DominanceTests) -> int:
    """Give each lane's chosen rival its weight, and scale the others down. Returns the work."""
    for lane in range(SINGLE_LANES):
        _choose_rival(pool, tests, lane)
    lines, by_lane, by_node = (
        pool.counts[STRIDE] // SINGLE_LANES,
        tests.squares[0],
        tests.squares[1],
    )
    weight = load(tests.weight, 0)
    kept = 1.0 - weight
    for line in range(lines):
        for lane in range(SINGLE_LANES):
            own = load(pool.gains, tests.slot[lane] * lines + line)
            store(by_lane, lane, own - load(pool.gains, tests.chosen[lane] * lines + line))
        transpose(by_lane, by_node)
        for place in range(SINGLE_LANES):
            node, added = line * SINGLE_LANES + place, load(by_node, place) * weight
            store(tests.excess, node, multiply_add(load(tests.excess, node), kept, added))
    return 4 * pool.counts[STRIDE]


@view
def _error(tests: DominanceTests, rule: Rule, lane: int, left: int) -> float:
    """A gain is rounded a few times in each round, and a path's length twice in each step."""
    return _ULP * tests.size[lane] * (2 * tests.rounds[lane] + 2 * left + 4) + rule.rounding


@subroutine
def _note_round(
    children: Children,
    space: Workspace,
    pool: Pool,
    tests: DominanceTests,
    rule: Rule,
    lane: int,
    notes: Notes,
) -> None:
    """A mixture that closes a move takes over those closed before, if it can, to save checks."""
    layer, state, rounds = children.layer, pool.states[tests.slot[lane]], tests.rounds[lane]
    notes.chosen[state, rounds] = pool.states[tests.chosen[lane]]
    needed, closes = -_error(tests, rule, lane, layer.left), False
    for takes_over in False, True:
        for rank, vertex in enumerate(columns_at(children.model.moves, layer.vertex[state])):
            is_open = layer.ceilings[state, rank] > children.cutoff
            passes = tests.lead[lane] + tests.longest[space.region.entrance[vertex], lane] < needed
            if passes and (is_open or (takes_over and closes and notes.closed_in[state, rank] > 0)):
                notes.closed_in[state, rank], closes = rounds + 1, True


@view
def _close_moves(
    children: Children, space: Workspace, tests: DominanceTests, rule: Rule, state: int, lane: int
) -> bool:
    """Returns whether the moves left open are all too close to call in single precision."""
    layer, tied, error = children.layer, True, _error(tests, rule, lane, children.layer.left)
    for rank, vertex in enumerate(columns_at(children.model.moves, layer.vertex[state])):
        advantage = tests.lead[lane] + tests.longest[space.region.entrance[vertex], lane]
        ceiling = -np.inf if advantage < -error else layer.ceilings[state, rank]
        layer.ceilings[state, rank] = ceiling
        tied &= (ceiling <= children.cutoff) | (advantage <= error)
    return tied


@view
def _worth(pool: Pool, space: Workspace, slot: int, left: int) -> float:
    """What a slot's state is worth on the workspace's path."""
    worth, first = pool.values[slot], np.uint64(slot * pool.counts[STRIDE])
    for step in range(np.uint64(1), np.uint64(left + 1)):
        worth += space.path_weight[step] * pool.gains[first + space.path[step]]
    return worth


@view
def _record_reply(
    space: Workspace, pool: Pool, tests: DominanceTests, left: int, lane: int
) -> bool:
    """Score the rivals on the workspace's path. Returns whether one of them holds its own.

    If B's replies together beat every rival, no mixture can close all its moves.
    """
    payoff, slot, least = tests.payoff[lane], tests.slot[lane], np.inf
    own, recency = _worth(pool, space, slot, left), 3 / (tests.rounds[lane] + 2)
    for choice in range(tests.rival_count[lane]):
        lead = own - _worth(pool, space, tests.rivals[lane, choice], left)
        payoff[choice] += recency * (lead - payoff[choice])
        least = payoff[choice] if payoff[choice] < least else least
    return least <= 0


@subroutine
def play_round(
    children: Children,
    space: Workspace,
    pool: Pool,
    tests: DominanceTests,
    rule: Rule,
    rounds: int,
    ties: Integers,
    notes: Notes | None,
) -> int:
    """One round in every lane. A test ends after `rounds`, and `ties` notes a rival that the state
    may equal. Returns the work."""
    layer, region, moves, miss = (
        children.layer,
        space.region,
        children.model.moves,
        1 - children.model.top_pod,
    )
    left, arcs, path = layer.left, region.single_arcs, space.path[: layer.left + 1]
    work = _mix(pool, tests)
    work += signed_longest(region, arcs, tests.excess, tests.longest, left, miss, space.tally)
    for lane, slot in enumerate(tests.slot):
        if slot == IDLE:
            continue
        state, longest = pool.states[slot], tests.longest[:, lane]
        if notes is not None:
            _note_round(children, space, pool, tests, rule, lane, notes)
        tied = _close_moves(children, space, tests, rule, state, lane)
        first = best_open_move(moves, region, layer, state, children.cutoff, longest)
        tests.rounds[lane] += 1
        work += 60
        if first == DEAD:
            release_slot(pool, slot)
            tests.slot[lane] = IDLE
        elif tied and tests.rounds[lane] == 1:
            ties[state], tests.slot[lane] = pool.states[tests.chosen[lane]], IDLE
        elif tests.rounds[lane] >= rounds:
            tests.slot[lane] = IDLE
        else:
            trace_signed(arcs, tests.excess[:, lane], longest, first, miss, path, space.path_weight)
            if not _record_reply(space, pool, tests, left, lane):
                tests.slot[lane] = IDLE
            work += (12 + tests.rival_count[lane]) * left
    return work
