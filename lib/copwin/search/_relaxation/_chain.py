"""The target's chain, with the count of `.._cuts._counted` in its lanes, and not unrolled.

A forward pass gives the mass by level, and the constant. A backward pass gives what to expect at
the end of a trajectory: the slope of its line, or its share of line 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..._jit import as_int, kernel, subroutine, view
from ...problem import Core
from .._cuts._lines import LEVELS, Lines
from .._improve._team import Places, stacked
from .._kernels._lanes import if_above, load, load_from, multiply_add, splat, store, total
from .._kernels._rows import Floats, Integers, Rows, Singles, gather_line
from ._cone import Cone

# Less than this in a lane is dropped, before it becomes subnormal and slow.
FAINT = 1e-24
_LEAST_RISE = 0.003


class Chain(NamedTuple):
    """A table that changes with the step has one part for each, and any other a single part."""

    within: Integers  # by step: how many states are in the cone
    first: Integers  # by step: where those begin, in `entering` and in a table of masses
    entering: Singles  # at level 0
    incoming: Rows  # by part and state
    outgoing: Rows
    remaining: Floats  # [part, state]: the sum of a row of `outgoing`
    spot: NDArray[np.int32]  # [part, state]; a last spot stands for all that no searcher sees
    occupants: Rows  # by part and spot
    kept: Floats  # by step: the share of the reward that is left after it
    visibility: Floats


def chain_of(core: Core, cone: Cone, spots: Places) -> Chain:
    """Its `entering` is still to be filled in."""
    states = cone.states[: cone.within[-1]]
    motions = [motion[states][:, states] for motion in core.motions]
    number = np.full(core.spots + 1, len(spots), np.int32)
    number[spots] = np.arange(len(spots))
    spot = number[states[None] if core.places is None else core.places[:, states]]
    keys = (spot + (len(spots) + 1) * np.arange(len(spot))[:, None]).ravel()
    entries = np.ones(len(keys), bool), (keys, np.tile(np.arange(len(states)), len(spot)))
    occupants = sparse.csr_array(entries, (len(spot) * (len(spots) + 1), len(states)))
    incoming, outgoing = stacked([motion.T.tocsr() for motion in motions]), stacked(motions)
    reward = core.reward
    return Chain(
        cone.within,
        cone.within.cumsum() - cone.within,
        np.zeros(cone.within.sum(), np.float32),
        incoming._replace(weight=incoming.weight.astype(np.float32)),
        outgoing._replace(weight=outgoing.weight.astype(np.float32)),
        np.array([motion.sum(axis=1) for motion in motions], float),
        np.ascontiguousarray(spot),
        stacked([occupants]),
        np.divide(np.append(reward[1:], 0), reward, out=np.zeros(len(reward)), where=reward > 0),
        np.array(core.visibility, float),
    )


@view
def motion_after(chain: Chain, step: int) -> int:
    """Where the rows of the motion after `step` begin."""
    return step % len(chain.remaining) * chain.remaining.shape[1]


@view
def spots_at(chain: Chain, step: int) -> NDArray[np.int32]:
    return chain.spot[step % len(chain.spot)]


@view
def _split(rise: float) -> tuple[int, float]:
    """The count rises by the first, or with the second's probability by one more."""
    capped = min(np.float32(rise), np.float32(LEVELS - 0.5))
    return as_int(capped), capped - np.floor(capped)


@view
def risen(lines: Lines, masses: Singles, line: int, rise: float) -> float:
    """A line of masses by level, once their counts have risen."""
    if rise <= _LEAST_RISE:
        return load(masses, line)
    whole, part = _split(rise)
    at, edges = LEVELS * as_int(line) - whole, lines.edges
    near = load_from(masses, at) * (load_from(edges, LEVELS - whole) * (np.float32(1) - part))
    return multiply_add(
        load_from(masses, at - 1), load_from(edges, LEVELS - whole - 1) * part, near
    )


@kernel
def forward(
    chain: Chain,
    lines: Lines,
    meetings: Singles,
    masses: Singles,
    spare: Singles,
    first: int,
    last: int,
) -> tuple[float, float]:
    """Write the `masses` that arrive at each of these steps. `spare` carries those that leave.

    Returns the steps' part of the constant, and the mass whose count passes the last level.
    """
    constant, overflow, before = 0.0, 0.0, load(lines.constant, 0)
    level_zero = load_from(lines.edges, 2 * LEVELS - 1)  # a one, and then zeros
    if first == 0:  # States outside the cone must send nothing.
        spare[:] = 0.0
    for step in range(first, last):
        spots, expected, base = spots_at(chain, step), meetings[step], chain.first[step]
        rows, entering = motion_after(chain, max(step - 1, 0)), chain.entering[base:]
        for state in range(chain.within[step]):
            mass = gather_line(chain.incoming, rows + state, spare, level_zero * entering[state])
            store(masses, base + state, if_above(mass, FAINT, mass, 0.0))
        for state in range(chain.within[step]):
            rise = expected[np.uint32(spots[state])] * lines.resolution
            mass = risen(lines, masses, base + state, rise)
            store(spare, state, mass * chain.kept[step])
            if rise > _LEAST_RISE:
                whole, part = _split(rise)
                near = (load_from(lines.constant, whole) - before) * (np.float32(1) - part)
                far = load_from(lines.constant, whole + 1) - before
                constant += total(load(masses, base + state) * multiply_add(far, part, near))
                overflow += total(load(masses, base + state) - mass)
    return constant, overflow


@subroutine
def step_back(
    chain: Chain,
    lines: Lines,
    meetings: Singles,
    final: Singles,
    later: Singles,
    now: Singles,
    step: int,
) -> None:
    """By state and level on arrival, the mean of `final` at the level where a trajectory ends."""
    spots, expected, rows = spots_at(chain, step), meetings[step], motion_after(chain, step)
    kept, edges, remaining = (
        chain.kept[step],
        lines.edges,
        chain.remaining[step % len(chain.remaining)],
    )
    for state in range(chain.within[step]):
        onward = gather_line(chain.outgoing, rows + state, later, splat(now, 0.0)) * kept
        mean = multiply_add(load(final, 0), max(0.0, 1 - kept * remaining[state]), onward)
        store(now, state, if_above(mean, FAINT, mean, 0.0))
    # In a loop of its own, since a shifted read stalls on a line that has just been written.
    for state in range(chain.within[step]):
        rise = expected[np.uint32(spots[state])] * lines.resolution
        if rise > _LEAST_RISE:
            whole, part = _split(rise)
            at = LEVELS * state + whole
            near = load_from(now, at) * (load_from(edges, LEVELS + whole) * (np.float32(1) - part))
            far = load_from(edges, LEVELS + whole + 1) * part
            store(now, state, multiply_add(load_from(now, at + 1), far, near))
