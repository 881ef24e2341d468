"""Prices a change to a stretch of a plan, for any target.

A forward pass gives the mass before each step, and a backward pass what a unit of mass is worth
after it. A change is followed as a sparse difference in mass to its last step, and there valued.
That is dear for a long change, so a guess that ignores timing first turns most changes down.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, inlined
from .._kernels._rows import Floats, Indices, Rows
from ._target import Target, first_on, motion_after, move, next_on, search
from ._team import NOWHERE, Places

BYTES_PER_STATE_STEP = 32
# A search leaves at least this share, so that dividing can take it back.
_LEAST_MISS = 1e-9


class Fields(NamedTuple):
    """The first three are by step and the target's state."""

    mass: Floats
    miss: Floats  # the chance that the whole team misses
    worth: Floats
    spare: Floats
    inflow: Floats  # the difference before a step's searches
    outflow: Floats  # and after them
    listed: np.ndarray
    touched: Indices
    sources: Indices


def fields_for(target: Target) -> Fields:
    size = len(target.prior)
    mass, miss, worth = np.zeros((3, len(target.reward), size))
    mass[0] = target.prior
    spare, inflow, outflow = np.zeros((3, size))
    touched, sources = np.zeros((2, size + 1), np.uint32)
    return Fields(mass, miss, worth, spare, inflow, outflow, np.zeros(size, bool), touched, sources)


@inlined
def step_back(looks: Rows, target: Target, fields: Fields, plan: Places, step: int) -> int:
    """Set a step's misses and worth. `spare` carries the worth before its searches."""
    miss, worth, spare = fields.miss[step], fields.worth[step], fields.spare
    miss[:], work = 1.0, 30 * len(plan) + len(miss)
    for who in range(len(plan)):
        search(looks, target, miss, step, as_int(plan[who, step + 1]), _LEAST_MISS)
    if step == len(fields.miss) - 1:
        worth[:] = 0.0
    elif target.still:
        for state in range(len(miss)):
            worth[state] = spare[state]
    else:
        start, motions = motion_after(target, step), target.motions
        work += len(miss) + as_int(start[len(miss)] - start[0])
        for state in range(len(miss)):
            total = 0.0
            for entry in range(start[state], start[state + 1]):
                total += motions.weight[entry] * spare[motions.index[entry]]
            worth[state] = total
    reward = target.reward[step]
    for state in range(len(miss)):
        spare[state] = reward + miss[state] * (worth[state] - reward)
    return work


@inlined
def step_forward(target: Target, fields: Fields, step: int) -> int:
    """Set the mass before the step after `step`."""
    mass, miss = fields.mass[step], fields.miss[step]
    left = fields.mass[step + 1] if target.still else fields.spare
    for state in range(len(mass)):
        left[state] = mass[state] * miss[state]
    if target.still:
        return len(mass)
    work = move(target, step, left, fields.mass[step + 1])
    for state in range(len(mass) if len(target.arriving) else 0):
        fields.mass[step + 1, state] += target.arriving[step, state]
    return len(mass) + work


@inlined
def _guess_search(
    looks: Rows, target: Target, fields: Fields, step: int, row: int, made: bool, count: int
) -> tuple[int, int]:
    """Make a search or take it back, with so many states listed. Returns how many are, and work.

    For each, `inflow` has the factor on its chance of escape, and `outflow` what is at stake.
    """
    mass, miss, worth = fields.mass[step], fields.miss[step], fields.worth[step]
    occupants, work = target.occupants, 12
    for entry in range(looks.start[row], looks.start[row + 1]):
        vertex = looks.index[entry]
        factor = max(1 - looks.weight[entry] * target.visibility[step], _LEAST_MISS)
        factor = factor if made else 1 / factor
        seen = first_on(occupants, step, vertex)
        while seen != NOWHERE:
            stake = mass[seen] * miss[seen] * (target.reward[step] - worth[seen])
            if not fields.listed[seen]:
                fields.listed[seen], fields.touched[count], count = True, seen, count + 1
                fields.inflow[seen], fields.outflow[seen] = 1.0, stake
            elif not made:
                # Each search of a moving target meets other mass, so their losses do not compound.
                fields.outflow[seen] = min(fields.outflow[seen], stake)
                if not target.still:
                    fields.inflow[seen] = min(fields.inflow[seen], 1.0)
            fields.inflow[seen] *= factor
            seen = next_on(occupants, step, seen)
            work += 16 if occupants.tracked else 8
    return count, work


@inlined
def guess(
    looks: Rows,
    target: Target,
    fields: Fields,
    tally: Places,
    path: Places,
    draft: Places,
    first: int,
    last: int,
) -> tuple[float, int]:
    """About what `price` gives, and the work. A search that only moves in time counts for nothing.

    It is exact where time does not matter. `tally` is by row, and is zero before and after.
    """
    for column in range(first + 1, last + 2):
        tally[draft[column]] += 1
        tally[path[column]] -= 1
    gain, count, work = 0.0, 0, 5 * (last + 1 - first)
    for step in range(first, last + 1):
        for turn in range(2):
            row, sign = (draft[step + 1], 1) if turn else (path[step + 1], -1)
            if sign * tally[row] > 0:
                tally[row] -= sign
                count, spent = _guess_search(
                    looks, target, fields, step, as_int(row), turn == 1, count
                )
                work += spent
    for state in fields.touched[:count]:
        gain += fields.outflow[state] * (1 - fields.inflow[state])
        fields.inflow[state], fields.outflow[state], fields.listed[state] = 0.0, 0.0, False
    return gain, work


@inlined
def price(
    looks: Rows,
    target: Target,
    fields: Fields,
    path: Places,
    draft: Places,
    first: int,
    last: int,
    negligible: float,
    commit: bool,
) -> tuple[float, int]:
    """What a path gains by taking the draft's rows at the steps `first` to `last`, and the work.

    The mass must be right up to `last`, and the worth at `last`. A difference under `negligible`
    is valued where it stands. To `commit` keeps the mass and the misses right up to `last`.
    """
    inflow, outflow, listed = fields.inflow, fields.outflow, fields.listed
    touched, sources, occupants = fields.touched, fields.sources, target.occupants
    gain, count, work, look_work = 0.0, 0, 0, 14 if occupants.tracked else 4
    for step in range(first, last + 1):
        mass, miss, worth = fields.mass[step], fields.miss[step], fields.worth[step]
        for state in touched[:count]:
            outflow[state] = inflow[state] * miss[state]
        old, new = path[step + 1], draft[step + 1]
        # Take the old search back and make the new one; then, on trial, the reverse.
        for turn in range(0 if old == new else 2 if commit else 4):
            row = old if turn == 0 or turn == 3 else new
            for entry in range(looks.start[row], looks.start[row + 1]):
                vertex = looks.index[entry]
                factor = max(1 - looks.weight[entry] * target.visibility[step], _LEAST_MISS)
                factor = factor if turn & 1 else 1 / factor
                seen = first_on(occupants, step, vertex)
                while seen != NOWHERE:
                    before = miss[seen]
                    miss[seen] = before * factor
                    if turn < 2:
                        outflow[seen] += (mass[seen] + inflow[seen]) * (miss[seen] - before)
                        touched[count] = seen
                        count += not listed[seen]
                        listed[seen] = True
                    seen, work = next_on(occupants, step, seen), work + look_work
        reward, moving = target.reward[step], 0
        least = np.inf if step == last else negligible
        for state in touched[:count]:
            gain += reward * (inflow[state] - outflow[state])
            if commit:
                mass[state] += inflow[state]
            inflow[state], listed[state] = 0.0, False
            follow = abs(outflow[state]) > least
            sources[moving] = state
            moving += follow
            gain += 0.0 if follow else outflow[state] * worth[state]
            outflow[state] = outflow[state] if follow else 0.0
        work, count = work + 20 + 3 * count, 0
        if target.still:
            for state in sources[:moving]:
                inflow[state], outflow[state], listed[state] = outflow[state], 0.0, True
                touched[count] = state
                count += 1
        elif moving:
            start, motions = motion_after(target, step), target.motions
            for state in sources[:moving]:
                amount, outflow[state] = outflow[state], 0.0
                work += 3 + as_int(start[state + 1] - start[state]) * 3 // 2
                for entry in range(start[state], start[state + 1]):
                    head = motions.index[entry]
                    inflow[head] += amount * motions.weight[entry]
                    touched[count] = head
                    count += not listed[head]
                    listed[head] = True
    return gain, work
