"""The rules of a proof, each below its lemma. They share a file because Numba's cache is by file.

A state is a partial plan: the searchers' places, the value so far and the mass not yet found. The
proof must show of each that no way of going on beats the goal, by closing each of its moves or
making a later state of it. A node is live for a state until no plan through both can beat the goal
except by a barred move, which no child may take. Here p is the highest chance, and q = 1 - p.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy import ndarray as Array

from ._network import Network

END, COVER, SIGNED, PATCH, CUT, ANY = 0, 1, 2, 3, 4, 2**35
CLOSED, OPEN, CONTINUED, BARRED = range(4)
AT, NUMBER, ROOM = range(3)  # the next byte, the state in hand, and the bytes left for states


class ProofError(Exception):
    """A step of the proof does not hold."""


class Proof(NamedTuple):
    goal: float  # with the allowance r added
    lines: Array  # [table, slope or constant, level]
    shifts: Array  # [symmetry, node of a step]: what it adds to the node's number
    sources: Array  # [symmetry, cell of a step]: the cell that it takes there
    block: Array
    counts: Array


class State(NamedTuple):
    number: int
    step: int
    turn: int  # so many searchers have made the step
    places: Array  # nodes, which were ascending as the step began
    taken: Array  # the arcs of those who have made it
    value: float
    mass: Array  # on the cells of the step
    moves: Array  # by arc of the searcher in turn: CLOSED, OPEN, CONTINUED or BARRED
    live: Array  # step by step
    cuts: Array  # rows of a bound, and then of what each move of each searcher adds to it
    slack: float  # what ties may have hidden
    size: int  # in bytes


def compiled(function: Any) -> Any:
    try:
        return njit(cache=True, error_model="numpy")(function)
    except RuntimeError:  # No folder can be written to.
        return njit(error_model="numpy")(function)


@compiled
def require(holds: bool, fault: str) -> None:
    if not holds:
        raise ProofError(fault)


@compiled
def _row(start: Array, row: int) -> range:
    return range(start[np.uint64(row)], start[np.uint64(row + 1)])


@compiled
def _take(proof: Proof, end: int) -> int:
    """The next number, which must be below `end`. A byte holds 7 bits, the lowest first."""
    number, first = 0, proof.counts[AT]
    for at in range(first, min(first + 5, len(proof.block))):
        number += np.int64(proof.block[at] & 127) << 7 * (at - first)
        if proof.block[at] < 128 and number < end:
            proof.counts[AT] = at + 1
            return number
    raise ProofError("a number is out of range, or cut off")


@compiled
def _take_cells(net: Network, proof: Proof, step: int, rule: int) -> Array:
    """By cell, a CUT's rise, or 1 if a PATCH has it."""
    marks = np.zeros(net.horizon * net.size, np.uint16)
    for later in range(step, net.horizon):
        for _ in range(_take(proof, ANY)):
            cell = later * net.size + _take(proof, net.size)
            marks[cell] = _take(proof, 2**14) if rule == CUT else 1
    return marks


@compiled
def clashes(net: Network, arc: int, others: Array) -> bool:
    """Whether an arc reaches the vertex that another does, or swaps vertices with it."""
    left, reached, clash = net.left[arc], net.reached[arc], False
    for other in others:
        swap = left >= 0 and net.reached[other] == left and net.left[other] == reached
        clash |= reached >= 0 and (swap or net.reached[other] == reached)
    return clash


@compiled
def arc_to(net: Network, tail: int, head: int) -> int:
    for arc in _row(net.arcs.start, tail):
        if net.arcs.column[arc] == head:
            return int(np.int64(arc))
    raise ProofError("a move is not legal")


@compiled
def _unsearched(net: Network, step: int, mass: Array, later_cells: Array) -> Array:
    flows, spread = net.flows, np.zeros((net.horizon + 1) * net.size)
    for cell in range(net.size):
        spread[step * net.size + cell] = mass[cell]
    for cell in later_cells:
        own = spread[cell]
        for flow in _row(flows.start, cell):
            own += flows.weight[flow] * spread[flows.column[flow]]
        spread[cell] = own
    return spread


@compiled
def search(net: Network, node: int, mass: Array, ends_step: bool) -> tuple[float, Array]:
    """What a node finds of its step's mass, and the mass after that."""
    step, rest, found = node // net.width, mass.copy(), 0.0
    for look in _row(net.looks.start, node):
        found += net.looks.weight[look] * rest[net.looks.column[look] % net.size]
        rest[net.looks.column[look] % net.size] *= 1 - net.looks.weight[look]
    if ends_step and step + 1 < net.horizon:
        cells = np.arange((step + 1) * net.size, (step + 2) * net.size).astype(np.uint32)
        rest = _unsearched(net, step, rest, cells)[cells]
    return found, rest


# Lemma 1. No plan through live nodes finds more than the share u[c] of the mass on a cell c, where
# u is what would be found if every searcher made the best live look at every cell at once.
@compiled
def _focus(net: Network, goal: float, state: State, live: Array, marks: Array) -> tuple:
    """The live nodes, unless u closes them; u; the cells seen or marked; all upstream of those."""
    arcs, looks, flows, first = net.arcs, net.looks, net.flows, state.step * net.size
    reached, kept, count = np.zeros(len(arcs.start), np.bool_), live.copy(), 0
    chance, share, listed = np.zeros(len(marks)), np.zeros(len(marks)), marks.copy()
    for place in state.places:
        for arc in _row(arcs.start, place):
            reached[arcs.column[arc]] = True
    for node in live:
        if reached[node]:
            kept[count], count = node, count + 1
            for arc in _row(arcs.start, node):
                reached[arcs.column[arc]] = True
            for look in _row(looks.start, node):
                cell = looks.column[look]
                chance[cell], listed[cell] = max(chance[cell], looks.weight[look]), 1
    needed, upstream, begin = listed.copy(), np.empty(len(marks), np.uint32), len(marks)
    for cell in range(len(marks) - 1, first - 1, -1):
        if needed[cell]:
            upstream[begin - 1], begin, own = cell, begin - 1, share[cell]
            for _ in range(len(state.places) if chance[cell] else 0):
                own += chance[cell] * (1 - own)
            for flow in _row(flows.start, cell):
                share[flows.column[flow]] += flows.weight[flow] * own
                needed[flows.column[flow]] = 1
            share[cell] = own
    findable = share[first : first + net.size]
    count *= state.value + (findable * state.mass).sum() > goal
    return kept[:count], findable, listed, upstream[begin:]


# Lemma 2. Let the target move on once it is found, and count it at a searcher's last detection. A
# node's gain from an unsearched mass is then weighed by the chance of no later one, which is at
# most 1 less the weight of the next arc. With one searcher and single looks it is at least q to
# the number of later steps, which serves where the mass is negative.
@compiled
def _plain_lengths(net: Network, live: Array, spread: Array) -> Array:
    """By arc, a length such that no path gains more from `spread` than its own."""
    arcs, looks, lengths = net.arcs, net.looks, np.empty(len(net.arcs.column))
    least, step_begins = 1.0, (net.horizon - 1) * net.width
    for node in live[::-1]:
        gain = 0.0
        while node < step_begins:
            least, step_begins = least * (1 - net.top_chance), step_begins - net.width
        for look in _row(looks.start, node):
            gain += looks.weight[look] * spread[looks.column[look]]
        for arc in _row(arcs.start, node):
            lengths[arc] = gain * (least if gain < 0 else 1 - arcs.weight[arc])
    return lengths


# Lemma 3. Say that a look of chance c meets the target with chance c / p, and that a meeting finds
# it with chance p. Then h meetings find it with chance 1 - q^h, which lies below each line. Let a
# count rise along a trajectory by any rule that ignores the plan, and its last level pick the line.
# The mean line is a constant and a gain for each look. A trajectory may be split where it leaves
# `inside`, since that can only add finds. Line 0 counts every detection, so a searcher's second in
# a row can be taken off. In units of p the other slopes are at most q, so of a mass that expects
# the slope e, at least the share (e - q) / p ends on line 0.
@compiled
def _counted(
    net: Network, live: Array, spread: Array, inside: Array, rises: Array, line: Array, room: int
) -> tuple[float, Array]:
    """The constant, and the lengths by arc. `inside` has all the cells that are seen."""
    arcs, looks, flows, slope, height = net.arcs, net.looks, net.flows, line[0], line[1]
    row, constant = np.full(len(rises), -1, np.int32), 0.0
    levels = 1 + sum([(int(step.max()) + 15) // 16 for step in rises.reshape(-1, net.size)])
    _, levels = shape = len(inside), min(levels, int((slope > 0).sum()))  # Any number is sound.
    if 16 * len(inside) * levels > room:
        raise MemoryError("a cut needs more than the memory limit")
    counted, lost, worth = np.zeros(shape), np.zeros(shape), np.zeros(len(inside))
    for at, cell in enumerate(inside):  # Forwards: the mass by level.
        row[cell], counted[at, 0], growth = at, spread[cell], 0.0
        whole, part = int(rises[cell]) // 16, rises[cell] % 16 / 16
        for flow in _row(flows.start, cell):
            source, weight = row[flows.column[flow]], flows.weight[flow]
            if source >= 0:
                counted[at, 0] -= weight * spread[flows.column[flow]]
                for level in range(levels):
                    counted[at, level] += weight * counted[source, level]
        for level in range(levels - 1 if rises[cell] else -1, -1, -1):
            mass, counted[at, level], up = counted[at, level], 0.0, level + whole
            for to, chance in (up, 1 - part), (up + 1, part):
                growth += mass * chance * ((height[to] if to < levels else 1.0) - height[level])
                counted[at, min(to, levels - 1)] += mass * chance * (to < levels)
        constant += growth
    for at in range(len(inside) - 1, -1, -1):  # Backwards: what later rises take off the slope.
        cell, gain = inside[at], 0.0
        for level in range(levels):
            gain += counted[at, level] * (slope[level] - lost[at, level])
        worth[at], whole, part = gain, int(rises[cell]) // 16, rises[cell] % 16 / 16
        for level in range(levels if rises[cell] else 0):
            up = level + whole
            near = slope[up] - lost[at, up] if up < levels else 0.0
            far = slope[up + 1] - lost[at, up + 1] if up + 1 < levels else 0.0
            lost[at, level] = slope[level] - (1 - part) * near - part * far
        for flow in _row(flows.start, cell):
            source, weight = row[flows.column[flow]], flows.weight[flow]
            for level in range(levels if source >= 0 else 0):
                lost[source, level] += weight * lost[at, level]
    lengths, seen = np.empty(len(arcs.column)), np.full(len(arcs.start), -1, np.int32)
    for node in live[::-1]:
        gain = chance = 0.0
        for look in _row(looks.start, node):
            chance, seen[node] = looks.weight[look], row[looks.column[look]]
            gain += chance * worth[seen[node]]
        for arc in _row(arcs.start, node):
            now, then, twice = seen[node], seen[arcs.column[arc]], 0.0
            for level in range(levels if arcs.weight[arc] > 0 and then >= 0 else 0):
                excess = slope[level] - lost[then, level] - (1 - net.top_chance)
                twice += counted[now, level] * max(excess, 0.0)
            lengths[arc] = gain - twice * chance * arcs.weight[arc] / net.top_chance
    return constant, lengths


@compiled
def _longest(net: Network, live: Array, lengths: Array) -> Array:
    """By node, the longest path from it through live nodes to the sink."""
    arcs, longest = net.arcs, np.full(len(net.arcs.start), -np.inf)
    longest[net.horizon * net.width] = 0.0
    for node in live[::-1]:
        best = -np.inf
        for arc in _row(arcs.start, node):
            best = max(best, lengths[arc] + longest[arcs.column[arc]])
        longest[node] = best
    return longest


# Lemma 4. If every plan gains at most a constant and its searchers' lengths, then a plan that
# takes a searcher through a node gains at most the constant, that searcher's longest path through
# the node, and the others' longest paths. The same goes for a searcher's next move.
@compiled
def _bound(net: Network, goal: float, state: State, live: Array, cuts: Array, cut: tuple) -> tuple:
    """The nodes that a cut's constant and lengths leave live, and the cuts with this one added."""
    arcs, bound, lengths, kept, count = net.arcs, state.value + cut[0], cut[1], live.copy(), 0
    longest, approach = _longest(net, live, lengths), np.full(len(arcs.start), -np.inf)
    cuts = np.concatenate((cuts, np.full((1, cuts.shape[1]), -np.inf)))
    for searcher, place in enumerate(state.places):
        heads, best = arcs.column[arcs.start[place] : arcs.start[place + 1]], -np.inf
        for head in heads:
            best = max(best, longest[head])
        bound += best
        for move, head in enumerate(heads if best > -np.inf else heads[:0]):
            approach[head] = max(approach[head], -best)
            cuts[-1, 1 + searcher * net.most_arcs + move] = longest[head] - best
    cuts[-1, 0] = bound
    for node in live if bound > goal else live[:0]:
        if bound + approach[node] + longest[node] > goal:
            kept[count], count, before = node, count + 1, approach[node]
            for arc in _row(arcs.start, node):
                approach[arcs.column[arc]] = max(approach[arcs.column[arc]], before + lengths[arc])
    return kept[:count], cuts


# Lemma 5. If a relabelling preserves the arcs, the looks and the flows, then a relabelled state
# has the same ways of going on, relabelled, with the same values.
@compiled
def _relabelled(net: Network, proof: Proof, symmetry: int, nodes: Array) -> Array:
    return nodes + proof.shifts[symmetry][nodes % net.width] if symmetry else nodes


# Lemma 6. What a way of going on gains is linear in the mass. Take earlier states on the same
# places, and one with no mass whose value is the goal. If a state's lead over a mixture of these,
# and the most that can be gained from its excess of mass, come to at most 0, then on each way of
# going on one of them is as good. Use induction on the steps from the last, and in each on order.
@compiled
def _take_mixture(net: Network, proof: Proof, states: dict, state: State) -> tuple:
    """The state's lead over the mixture, its excess of mass, and the rivals' slack."""
    require(state.turn == 0, "dominance is claimed in the middle of a step")
    total = float(_take(proof, ANY))
    value, mass, slack = total * (proof.goal - net.rounding), np.zeros(net.size), 0.0
    for _ in range(_take(proof, 64)):
        weight, slot = _take(proof, ANY), _take(proof, ANY)
        symmetry = _take(proof, len(proof.shifts))
        require(slot in states, "a rival is not known")
        rival = states[slot]
        places = np.sort(_relabelled(net, proof, symmetry, rival.places))
        require((places == state.places).all(), "a rival is on other places")
        total, value, slack = total + weight, value + weight * rival.value, max(slack, rival.slack)
        for cell, source in enumerate(proof.sources[symmetry]):
            mass[cell] += weight * rival.mass[source]
    require(total > 0, "a mixture has no weight")
    return state.value - value / total, state.mass - mass / total, slack


@compiled
def _slack_after(net: Network, advantage: float, slack: float) -> float:
    """An advantage within r of 0 passes as a tie, and what it may hide is kept on record."""
    require(advantage <= net.rounding, "the state is not dominated")
    return max(0.0, slack + advantage + net.rounding)


@compiled
def _apply_rules(net: Network, proof: Proof, states: dict, state: State, rule: int) -> tuple:
    """The state's live nodes, cuts and slack after its rules. A closed state's are only read."""
    step, goal, cuts, slack, has_patch = state.step, proof.goal, state.cuts, 0.0, False
    marks, most = np.zeros(net.horizon * net.size, np.uint16), 16 * net.horizon * len(state.places)
    live, findable, _, cells = _focus(net, goal, state, state.live, marks)
    if rule == COVER:
        lead, excess, slack = _take_mixture(net, proof, states, state)
        lead += (findable * np.maximum(excess, 0.0)).sum() if len(live) else -np.inf
        state.moves[:] = BARRED
        return live[:0], cuts, _slack_after(net, lead, slack)
    spread, inside, count = _unsearched(net, step, state.mass, cells), cells, 0
    live, cuts = _bound(net, goal, state, live, cuts, (0.0, _plain_lengths(net, live, spread)))
    while rule != END:
        require(rule != COVER, "COVER comes after another rule")
        require(count < 1024 + most, "the state has too many rules")
        if rule == SIGNED:
            require(len(state.places) == 1 and net.single_looks, "SIGNED does not fit the problem")
            lead, excess, owed = _take_mixture(net, proof, states, state)
            excess = _unsearched(net, step, excess, cells if len(live) else cells[:0])
            longest = _longest(net, live, _plain_lengths(net, live, excess))
            for _ in range(_take(proof, ANY)):
                head, place = step * net.width + _take(proof, net.width), state.places[0]
                slack = max(slack, _slack_after(net, lead + longest[head], owed))
                state.moves[arc_to(net, place, head) - int(net.arcs.start[place])] = BARRED
                live = live[live != head]
        else:
            line, room = _take(proof, len(proof.lines)) if rule == CUT else 0, proof.counts[ROOM]
            marks, has_patch = _take_cells(net, proof, step, rule), has_patch or rule == PATCH
            if len(live) and (rule == PATCH or not has_patch):
                live, _, listed, cells = _focus(net, goal, state, live, marks)
                spread = _unsearched(net, step, state.mass, cells)
                inside = cells[listed[cells] > 0] if has_patch else cells
            if len(live) and rule == CUT:
                cut = _counted(net, live, spread, inside, marks, proof.lines[line], room)
                live, cuts = _bound(net, goal, state, live, cuts, cut)
        rule, count = _take(proof, CUT + 1), count + 1
    live, cuts = _bound(net, goal, state, live, cuts, (0.0, _plain_lengths(net, live, spread)))
    return live, cuts, slack


# Lemma 7. Every plan goes on from a state by some move of the searcher in turn. Searchers on one
# node can trade the rest of their paths, so they need only take their arcs in ascending order.
@compiled
def _list_moves(net: Network, goal: float, state: State) -> None:
    cuts, earlier = state.cuts, state.taken[: state.turn]
    for move, arc in enumerate(_row(net.arcs.start, state.places[state.turn])):
        is_open = len(state.live) > 0 and state.moves[move] != BARRED
        for cut in range(len(cuts)):
            is_open &= cuts[cut, 0] + cuts[cut, 1 + state.turn * net.most_arcs + move] > goal
        if (state.turn > 0 and arc < earlier[-1]) or clashes(net, np.int64(arc), earlier):
            state.moves[move] = BARRED
        elif is_open:
            state.moves[move] = OPEN


@compiled
def _child(net: Network, proof: Proof, states: dict) -> State:
    """The state that a move makes. It is closed from the start if a bound has closed that move."""
    slot, symmetry = _take(proof, ANY), _take(proof, len(proof.shifts))
    require(slot in states and states[slot].step < net.horizon, "its parent is not known")
    _, step, turn, places, taken, value, mass, moves, live, cuts, _, _ = states[slot]
    head, places, taken = step * net.width + _take(proof, net.width), places.copy(), taken.copy()
    taken[turn], cuts = arc_to(net, places[turn], head), cuts.copy()
    move = taken[turn] - int(net.arcs.start[places[turn]])
    require(moves[move] != BARRED, "its move is dominated, clashes or is out of order")
    live, moves[move] = (live[:0], CLOSED) if moves[move] == CLOSED else (live, CONTINUED)
    for cut in range(len(cuts)):
        cuts[cut, 0] += cuts[cut, 1 + turn * net.most_arcs + move]
    places[turn], turn = head, (turn + 1) % len(places)
    found, mass = search(net, head, mass, turn == 0)
    if turn == 0:
        step, cuts, live = step + 1, cuts[:0], _relabelled(net, proof, symmetry, live)
        places = np.sort(_relabelled(net, proof, symmetry, places))
        mass = mass[proof.sources[symmetry]]
    moves, number = np.zeros(net.most_arcs, np.uint8), proof.counts[NUMBER]
    return State(number, step, turn, places, taken, value + found, mass, moves, live, cuts, 0.0, 0)


@compiled
def states_with(root: State) -> dict:
    return {np.int64(-1): root}


@compiled
def _release(proof: Proof, state: State) -> None:
    for move in state.moves:
        proof.counts[NUMBER] = state.number if move == OPEN else proof.counts[NUMBER]
        require(move != OPEN, "a move is neither closed nor continued")
    proof.counts[ROOM] += state.size


@compiled
def check_block(net: Network, proof: Proof, states: dict, slacks: Array) -> bool:
    """Check a few more states, if there are any. `slacks` keeps each step's highest."""
    first = proof.counts[AT]
    while proof.counts[AT] < min(len(proof.block), first + 2**14):  # Python must see Ctrl-C.
        slot, proof.counts[NUMBER] = _take(proof, ANY), proof.counts[NUMBER] + 1
        state = _child(net, proof, states) if proof.counts[NUMBER] else states[-1]
        live, cuts, slack, rule = state.live, state.cuts, 0.0, _take(proof, CUT + 1)
        if state.step == net.horizon:
            require(state.value <= proof.goal or len(live) == 0, "a plan beats the goal")
            require(rule == END, "a whole plan has a rule")
            live = live[:0]
        elif rule != END or state.turn == 0:
            live, cuts, slack = _apply_rules(net, proof, states, state, rule)
        size = 8 * (128 + net.size + cuts.size + 2 * len(net.origins) + net.most_arcs + len(live))
        state = State(*state[:8], live.copy(), cuts.copy(), slack, size)  # type: ignore[call-arg]
        slacks[state.step] = max(slacks[state.step], slack)
        _list_moves(net, proof.goal, state)
        if slot in states:
            _release(proof, states[slot])
        states[slot], proof.counts[ROOM] = state, proof.counts[ROOM] - size
        if proof.counts[ROOM] < 0:
            raise MemoryError("the states need more than the memory limit")
    if len(proof.block) == 0:  # The proof has ended.
        require(proof.counts[NUMBER] >= 0, "there is no root")
        for slot in states:
            _release(proof, states[slot])
    return proof.counts[AT] > first
