"""Makes a layer's states, and closes the moves that dmean and dominance can."""

from ..._jit import as_int, kernel, subroutine, view
from .._kernels._lanes import LANES, SINGLE_LANES
from .._kernels._rows import Integers
from .._kernels._watch import tick
from ._arrays import Workspace, is_open, next_run
from ._children import Children, load_children, store_masses
from ._dmean import lower_to_dmean, revive
from ._dominance import FEWEST_SLOTS, IDLE, DominanceTests, Notes, Rule, begin_test, play_round
from ._region import Alive, cells_at, focus
from ._rivals import (
    USED,
    Pool,
    choose_features,
    empty_pool,
    fill_slot,
    find_rivals,
    retire_sketch,
    take_slot,
)
from ._signed import unsearched_gains
from ._ties import settle_ties

# A round costs as much for one lane as for all. So the last tests end after so many a lane.
_ROUNDS_PER_LAST_TEST = 4


@subroutine
def _next_batch(children: Children, states: Integers, upcoming: int, last: int) -> tuple[int, int]:
    """List open states from `upcoming` on. Returns how many, and the state after them."""
    count = 0
    while count < LANES and upcoming < last:
        states[count] = upcoming
        count += is_open(children.layer.ceilings, upcoming, children.cutoff)
        upcoming += 1
    return count, upcoming


@view
def _idle_lanes(tests: DominanceTests) -> tuple[int, int]:
    """How many there are, and one of them."""
    count = found = 0
    for lane, slot in enumerate(tests.slot):
        count += slot == IDLE
        found = lane if slot == IDLE else found
    return count, found


@subroutine
def _first_rival(children: Children, first: int, most: int) -> int:
    """Another task has the states before `first`. So many open ones serve here as rivals."""
    vertex, earliest = children.layer.vertex, first
    while most and earliest > 0 and vertex[earliest - 1] == vertex[first]:
        earliest -= 1
        most -= is_open(children.layer.ceilings, earliest, children.cutoff)
    return earliest


@subroutine
def _thin(
    children: Children,
    space: Workspace,
    pool: Pool,
    tests: DominanceTests,
    rule: Rule,
    ties: Integers,
    first: int,
    last: int,
    notes: Notes | None,
) -> int:
    """Bound the states of the region in hand, and test each against those before it."""
    layer, nodes = children.layer, space.region.first_node[children.layer.left + 1]
    capacity, upcoming, work, place = empty_pool(pool, nodes, children.cutoff), first, 0, -1
    plays = rule.rounds > 0 and capacity >= FEWEST_SLOTS and len(cells_at(space.region, 1)) > 0
    if plays:
        upcoming = _first_rival(children, first, min(capacity, 16 * (last - first) + 256))
        work += choose_features(children, space, pool, upcoming, last)
    while upcoming < last:
        is_own = upcoming >= first
        count, upcoming = _next_batch(children, space.states, upcoming, last if is_own else first)
        states = space.states[:count]
        work += load_children(children, space, states)
        if is_own:
            work += lower_to_dmean(children.model, layer, space, states)
        else:
            work += unsearched_gains(children.model, space, layer.left, as_int(1))
        for held, state in enumerate(states):
            if not plays or not is_open(layer.ceilings, state, children.cutoff):
                continue
            while _idle_lanes(tests)[0] == 0:
                work += play_round(children, space, pool, tests, rule, rule.rounds, ties, notes)
            if layer.vertex[state] != place:
                place = layer.vertex[state]
                for slot in range(pool.counts[USED]):
                    retire_sketch(pool, slot)
            lane, rivals, cost = _idle_lanes(tests)[1], 0, 0
            if is_own:
                rivals, cost = find_rivals(pool, space.masses[1, :, held], tests.rivals[lane])
            slot = take_slot(pool, tests.slot)
            fill_slot(pool, slot, space, held, nodes, layer.value[state])
            if rivals:
                begin_test(tests, lane, slot, rivals)
            work += tick(space.tally, 100 + cost + nodes // 2)
    while _idle_lanes(tests)[0] < SINGLE_LANES:
        rounds = min(rule.rounds, _ROUNDS_PER_LAST_TEST * (SINGLE_LANES - _idle_lanes(tests)[0]))
        work += play_round(children, space, pool, tests, rule, rounds, ties, notes)
    return work + settle_ties(children, space, tests, rule, ties, first, last, notes)


@kernel
def expand(
    children: Children,
    space: Workspace,
    pool: Pool,
    tests: DominanceTests,
    rule: Rule,
    ties: Integers,
    revived: Alive,
    first: int,
    last: int,
    notes: Notes | None,
) -> int:
    """Make the states from `first` to `last`, and store the masses of those that stay open.

    Unless `revived` is empty, the nodes that those need are marked in it. Returns the work.
    """
    model, layer, row, work = children.model, children.layer, first, 0
    for lane in range(SINGLE_LANES):
        tests.slot[lane] = IDLE
    while first < last:
        end, places = next_run(layer.vertex, first, last, space.places)
        region, tally = space.region, space.tally
        work += focus(model, region, children.alive, space.places[:places], layer.left, tally)
        work += _thin(children, space, pool, tests, rule, ties, first, end, notes)
        while first < end:
            count, first = _next_batch(children, space.states, first, end)
            if count:
                states = space.states[:count]
                work += load_children(children, space, states)
                work += store_masses(layer, space, states, row)
                row += count
                if len(revived):
                    work += revive(model, layer, space, states, children.cutoff, revived)
    return work
