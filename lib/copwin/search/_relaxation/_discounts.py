"""A window's discount: the mass that its first look meets, that a later look of it meets again,
and that ends on line 0.

The mass that a row sees is followed down the tree of its walks. Each look on the way counts what
it meets and takes that out, so that nothing is counted twice. Faint mass is left behind, which
only lowers a discount.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, inlined, kernel
from .._cuts._lines import Lines
from .._kernels._lanes import lane_array, load, multiply_add, splat, store, total
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Indices, Integers, Singles, entries_at, gather_one
from ._chain import Chain, motion_after, risen, spots_at, step_back
from ._windows import Graph, Windows


class Trail(NamedTuple):
    """The mass that is being followed. The first axis is the depth in the tree."""

    states: Indices
    length: Integers
    masses: Singles  # [depth, entry, level]
    met: Floats  # [depth, spot]: the mass there that ends on line 0
    discount: Floats
    walk: Integers
    last_walk: Integers
    entry: NDArray[np.int32]  # by state: 1 more than its place in the list that is being made
    chance: Floats  # by spot: of a meeting with the look in hand
    plain: Singles  # [step % depths, state, level]: the chance to end on line 0


def new_trail(memory: int, states: int, spots: int) -> Trail:
    depths = memory + 1
    length, walk, last_walk = np.zeros((3, depths), np.int64)
    masses, plain = (lane_array(depths, states + 2, dtype=np.float32) for _ in range(2))
    listed, entry = np.zeros((depths, states), np.uint32), np.zeros(states, np.int32)
    met, chance = np.zeros((depths, spots)), np.zeros(spots)
    return Trail(
        listed, length, masses, met, np.zeros(depths), walk, last_walk, entry, chance, plain
    )


@inlined
def _set_out(
    graph: Graph,
    chain: Chain,
    lines: Lines,
    masses: Singles,
    trail: Trail,
    row: int,
    step: int,
    least: float,
) -> int:
    """List what the row's look finds. Entry e has the line e + 1, as a shift reads before it."""
    looks, occupants, count = graph.looks, chain.occupants, 0
    plain, part = trail.plain[step % len(trail.plain)], step % len(chain.spot) * len(trail.chance)
    for look in entries_at(looks, row):
        chance = looks.weight[look] * chain.visibility[step]
        for entry in entries_at(occupants, part + as_int(looks.index[rolled(look)])):
            state = as_int(occupants.index[rolled(entry)])
            mass = load(masses, chain.first[step] + state) * chance
            if total(mass * load(plain, state)) * lines.top_chance > least:
                trail.states[0, count] = state
                count += 1
                store(trail.masses[0], count, mass)
    trail.length[0] = count
    return count


@inlined
def _move_on(
    chain: Chain, lines: Lines, meetings: Singles, trail: Trail, depth: int, step: int, least: float
) -> int:
    """Take the mass at this depth, less what `chance` meets, to the next. Returns the work."""
    before, after, listed = trail.masses[depth], trail.masses[depth + 1], trail.states[depth + 1]
    spots, next_spots, met = spots_at(chain, step), spots_at(chain, step + 1), trail.met[depth + 1]
    outgoing, rows, count, work = chain.outgoing, motion_after(chain, step), 0, 0
    for position in range(trail.length[depth]):
        state = trail.states[depth, rolled(position)]
        spot = np.uint32(spots[state])
        share = chain.kept[step] * (1 - trail.chance[spot])
        if share > 0:
            mass = (
                risen(lines, before, position + 1, meetings[step, spot] * lines.resolution) * share
            )
            for flow in entries_at(outgoing, rows + state):
                head = outgoing.index[rolled(flow)]
                if not trail.entry[head]:
                    listed[count] = head
                    count += 1
                    trail.entry[head] = count
                    store(after, count, splat(after, 0.0))
                line = trail.entry[head]
                store(after, line, multiply_add(mass, outgoing.weight[flow], load(after, line)))
                work += 3
    plain, kept = trail.plain[(step + 1) % len(trail.plain)], 0
    for position in range(count):
        state, mass = listed[rolled(position)], load(after, position + 1)
        trail.entry[state], amount = 0, total(mass * load(plain, state)) * lines.top_chance
        if amount > least:
            met[np.uint32(next_spots[state])] += amount
            listed[kept] = state
            kept += 1
            store(after, kept, mass)
    trail.length[depth + 1] = kept
    return work + 5 * count + 8 * trail.length[depth] + 20


@inlined
def _discount_row(
    graph: Graph,
    windows: Windows,
    chain: Chain,
    lines: Lines,
    meetings: Singles,
    trail: Trail,
    out: Singles,
    root: int,
    step: int,
    least: float,
) -> int:
    """Follow the mass that has set out from a row down the tree of its walks. Returns the work."""
    looks, depth, work, first_window = graph.looks, 0, 0, windows.first[windows.memory]
    trail.walk[0], trail.last_walk[0] = root, root + 1
    while depth >= 0:
        walk = trail.walk[depth]
        if walk == trail.last_walk[depth]:
            spots = spots_at(chain, step + depth)
            for position in range(trail.length[depth] if depth else 0):
                trail.met[depth, np.uint32(spots[trail.states[depth, rolled(position)]])] = 0.0
            depth -= 1
            continue
        trail.walk[depth], row, discount = walk + 1, windows.row[walk], trail.discount[depth]
        scale = chain.visibility[step + depth] / lines.top_chance if depth else 0.0
        if depth:
            discount += scale * gather_one(looks, row, trail.met[depth])
        look_work = 2 + 2 * as_int(looks.start[row + 1] - looks.start[row])
        work += look_work
        if step + depth + 1 < len(chain.kept) and trail.length[depth]:
            for look in entries_at(looks, row):
                trail.chance[looks.index[rolled(look)]] = scale * looks.weight[look]
            work += _move_on(chain, lines, meetings, trail, depth, step + depth, least)
            for look in entries_at(looks, row):
                trail.chance[looks.index[rolled(look)]] = 0.0
            depth += 1
            trail.walk[depth], trail.discount[depth] = windows.children[walk], discount
            trail.last_walk[depth] = high = windows.children[walk + 1]
            if depth == windows.memory:  # Most walks are windows, so they get a short loop.
                met, scale = trail.met[depth], chain.visibility[step + depth] / lines.top_chance
                for leaf in range(windows.children[walk], high):
                    again = gather_one(looks, windows.row[rolled(leaf)], met)
                    out[np.uint32(leaf - first_window)] = discount + scale * again
                    work += look_work
                trail.walk[depth] = high
        else:  # Nothing more can be met, so all the windows below have this discount.
            low, high = walk, walk + 1
            for _ in range(depth, windows.memory):
                low, high = as_int(windows.children[low]), as_int(windows.children[high])
            for window in range(low, high):
                out[np.uint32(rolled(window) - first_window)] = discount
            work += 10 + (high - low) // 3
    return work


@kernel
def discount_windows(
    graph: Graph,
    windows: Windows,
    chain: Chain,
    lines: Lines,
    line_zero: Singles,
    meetings: Singles,
    masses: Singles,
    trail: Trail,
    allowed: NDArray[np.bool_],
    discounts: Singles,
    least: float,
    step: int,
    row: int,
    step_works: Integers,
    budget: int,
) -> tuple[int, int, int]:
    """Go on from a row of a step, toward the first step. Returns where it stopped, and the work."""
    depths, work = len(trail.plain), 0
    while step >= 0 and work < budget:
        if row == 0:
            later, now = trail.plain[(step + 1) % depths], trail.plain[step % depths]
            step_back(chain, lines, meetings, line_zero, later, now, step)
            work += step_works[step]
        out, rows = discounts[step + 1], graph.within[step + 1]
        while row < rows:
            if allowed[step + 1, row]:
                work += 20 + 4 * _set_out(graph, chain, lines, masses, trail, row, step, least)
                work += _discount_row(
                    graph, windows, chain, lines, meetings, trail, out, row, step, least
                )
            row += 1
            if work >= budget and row < rows:
                return step, row, work
        step, row = step - 1, 0
    return step, row, work
