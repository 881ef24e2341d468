"""What a searcher could still find after each row and step: the guide of a reply's beam.

A plain longest path would sit on a peak for ever, and be paid in full each time. So the best path
onward from each row carries a ledger of what it takes from each of the target's states, and an
earlier search gains only the rest. A ledger ignores the target's motion, states may share an entry,
and each row keeps one path. So a prospect is an estimate.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, inlined
from .._kernels._lanes import LINE_BYTES, lane_array, load, store
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Indices, Integers, Rows, Singles, entries_at, gather_one
from ._fields import Fields
from ._target import Target, first_on, next_on, sightings
from ._team import NOWHERE, Endings, Moves, Places, Team, can_end

_WHOLE = 255  # in a ledger: all of a state's mass
_ENTRIES_PER_SIGHTING = 2


class Prospects(NamedTuple):
    reach: Places  # the rows that the new path may take, nearest first
    within: Integers  # by column: how many of them it can be on
    number: Places  # by row: its place among them
    longest: Singles  # [step, number], as a share of the first reward
    then: Indices  # [step, number]: the next row of that path
    onward: Floats  # [step % 2, row]: `longest`, with the row's own gain
    ledger: Indices  # [step % 2, row]. A poor row shares that of the row after it.
    ledgers: NDArray[np.uint8]  # [ledger, entry]: an empty one, and one a row for two steps
    used_at: Places  # by ledger: the earliest step so far that has it
    at_stake: Floats  # by spot: what a sure look would gain
    rich: Places  # the numbers of a step's rows that get a ledger of their own


def ledger_bytes(team: Team, target: Target) -> int:
    """A power of two, with room for what a path sees."""
    wanted = int(_ENTRIES_PER_SIGHTING * team.horizon * sightings(team, target))
    return max(LINE_BYTES, 1 << (min(len(target.prior), wanted) - 1).bit_length())


def prospects_for(team: Team, target: Target) -> Prospects:
    ledgers, lines = 1 + 2 * len(team.reach), ledger_bytes(team, target) // LINE_BYTES
    return Prospects(
        team.reach,
        np.zeros(team.horizon + 1, np.int64),
        np.zeros(team.rows, np.int32),
        np.zeros((team.horizon, len(team.reach)), np.float32),
        np.zeros((team.horizon, len(team.reach)), np.uint32),
        np.zeros((2, team.rows)),
        np.zeros((2, team.rows), np.uint32),
        lane_array(ledgers, lines, dtype=np.uint8).reshape(ledgers, -1),
        np.zeros(ledgers, np.int32),
        np.zeros(team.look_matrix.shape[1] + 1),  # A track off the map is on the last.
        np.zeros(len(team.reach) + 1, np.int32),
    )


@inlined
def _list_stakes(looks: Rows, target: Target, fields: Fields, step: int, row: int) -> int:
    """Count the states in sight, and list them with gains in `outflow` and chances in `spare`."""
    mass, miss, worth, count = fields.mass[step], fields.miss[step], fields.worth[step], 0
    for look in entries_at(looks, row):
        spot, chance = looks.index[look], looks.weight[look] * target.visibility[step]
        seen = first_on(target.occupants, step, spot)
        while seen != NOWHERE:
            stake = chance * mass[seen] * miss[seen] * (target.reward[step] - worth[seen])
            fields.touched[count], fields.outflow[count], fields.spare[count] = seen, stake, chance
            seen, count = next_on(target.occupants, step, seen), count + 1
    return count


@inlined
def _charge_rich_rows(
    moves: Moves,
    looks: Rows,
    target: Target,
    fields: Fields,
    prospects: Prospects,
    by_row: Floats,
    by_step: float,
    step: int,
    rich: int,
) -> int:
    """Choose these rows' paths again, less what each takes later. Returns the work."""
    now, later = prospects.onward[step & 1], prospects.onward[1 - (step & 1)]
    own, theirs = prospects.ledger[step & 1], prospects.ledger[1 - (step & 1)]
    ledgers, used_at, stakes = prospects.ledgers, prospects.used_at, fields.outflow
    lines, mask, free, work = ledgers.shape[1] // LINE_BYTES, np.uint32(ledgers.shape[1] - 1), 1, 0
    for number in prospects.rich[:rich]:
        row = np.uint32(prospects.reach[number])
        count, scale = _list_stakes(looks, target, fields, step, as_int(row)), by_step * by_row[row]
        best, chosen = 0.0, row
        for move in range(moves.start[row], moves.start[row + np.uint32(1)]):
            head, gain = moves.to[rolled(move)], 0.0
            for entry in range(count):
                taken = ledgers[theirs[head], fields.touched[rolled(entry)] & mask]
                gain += stakes[entry] * (_WHOLE - taken)
            length, work = later[head] + scale / _WHOLE * gain, work + 4 + count
            best, chosen = (length, head) if length > best else (best, chosen)
        while used_at[free] <= step + 1:
            free += 1
        for line in range(lines):
            store(ledgers, free * lines + line, load(ledgers, theirs[chosen] * lines + line))
        for entry in range(count):
            at, stakes[entry] = fields.touched[entry] & mask, 0.0
            ledgers[free, at] += np.uint8((_WHOLE - ledgers[free, at]) * fields.spare[entry] + 0.5)
        now[row], own[row], used_at[free] = best, free, step
        prospects.then[step, number] = chosen
        prospects.longest[step, number], work = later[chosen], work + 30 + 2 * lines + 12 * count
    return work


@inlined
def look_ahead(
    moves: Moves,
    endings: Endings,
    looks: Rows,
    target: Target,
    fields: Fields,
    prospects: Prospects,
    who: int,
    by_row: Floats,
    by_step: float,
    poor: float,
    step: int,
) -> int:
    """Set the prospects of a step from those of the next. Returns the work.

    `by_row` and `by_step` are factors on the gains, and a gain up to `poor` is paid in full.
    """
    now, later = prospects.onward[step & 1], prospects.onward[1 - (step & 1)]
    own, theirs = prospects.ledger[step & 1], prospects.ledger[1 - (step & 1)]
    mass, miss, worth = fields.mass[step], fields.miss[step], fields.worth[step]
    at_stake, left, rich, work = prospects.at_stake, len(fields.mass) - 1 - step, 0, 4 * len(mass)
    if not left:
        prospects.used_at[:], later[:], theirs[:] = step + 2, 0.0, 0
    spots = target.occupants.places[step % len(target.occupants.places)]
    for state in range(len(mass)):
        at_stake[spots[state]] += mass[state] * miss[state] * (target.reward[step] - worth[state])
    for number in range(prospects.within[step + 1]):
        row = np.uint32(prospects.reach[number])
        best, chosen = 0.0, row
        for move in range(moves.start[row], moves.start[row + np.uint32(1)]):
            head = moves.to[rolled(move)]
            best, chosen = (later[head], head) if later[head] > best else (best, chosen)
            work += 2
        gain = gather_one(looks, row, at_stake) * target.visibility[step] * by_step * by_row[row]
        is_legal = can_end(endings, who, left, as_int(row))
        is_rich = (gain > poor) & is_legal
        now[row], own[row] = (best + gain) * is_legal, theirs[chosen] * ((best > 0) & ~is_rich)
        prospects.longest[step, number], prospects.used_at[own[row]] = best, step
        prospects.rich[rich], prospects.then[step, number] = number, chosen
        rich += is_rich
        work += 10 + as_int(looks.start[row + 1] - looks.start[row])
    for spot in spots:
        at_stake[spot] = 0.0
    arrays = moves, looks, target, fields, prospects
    return work + _charge_rich_rows(*arrays, by_row, by_step, step, rich)
