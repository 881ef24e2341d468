"""One searcher's path as the core's states, or the rule that it breaks.

The kind's moves alone decide whether a path is legal. Its keys are read again only to say why not.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from .._errors import InputError
from .._notes import count
from ..graphs import closed_cells
from ._core import Kind, row_of
from ._ground import Ground
from ._headings import compass_of, turn_between
from ._kinds import Abilities
from ._memory import TURN_TOLERANCE

Entries = Sequence[int | None]
"""A path: the index of the vertex of each search, and None for a step without one."""


def walks(kind: Kind, starts: Sequence[int], path: Entries) -> list[dict[int, int]]:
    """For each step, the states that agree with `path` so far, each with one that it may follow."""
    moves, searches = kind.moves, kind.sites.searches
    layers, states = [], dict.fromkeys(starts, 0)
    for entry in path:
        vertex, before, states = -1 if entry is None else entry, states, {}
        for state in before:
            heads = row_of(moves, state)
            for head in heads[searches[heads] == vertex].tolist():
                states.setdefault(head, state)
        layers.append(states)
    return layers


def traced(layers: Sequence[dict[int, int]], last: int) -> list[int]:
    """The states of the walk that ends in `last`."""
    states = [last]
    for layer in layers[:0:-1]:
        states.append(layer[states[-1]])
    return states[::-1]


def path_states(kind: Kind, starts: Sequence[int], path: Entries) -> list[int] | None:
    """The states of a whole path from the first start that suits it, if it is legal."""
    layers = walks(kind, starts, path)
    return next((traced(layers, last) for last in layers[-1] if kind.ends[last]), None)


def breach(
    path: Entries, starts: Sequence[int], abilities: Abilities, ground: Ground, horizon: int
) -> InputError | None:
    """The first rule that a path, or its beginning, breaks from the start that gets furthest."""
    names = " or ".join(map(ground.name, starts[:5]))
    faults = [next(_faults(path, start, abilities, ground, horizon), None) for start in starts]
    if None in faults:
        return None
    step, _, cause = max(filter(None, faults), key=lambda fault: fault[:2])
    if "no edge leads from the start" in cause:
        cause = f"no edge leads from the start, {names}, to {ground.name(path[step - 1] or 0)}"
    return InputError(f"step {step}: {cause}")


def _faults(
    path: Entries, start: int, abilities: Abilities, ground: Ground, horizon: int
) -> Iterator[tuple[int, bool, str]]:
    """Each fault's step, whether an edge at least leads there, and its cause."""
    ready, endurance = abilities.get("ready", 1), abilities.get("endurance")
    compass = compass_of(ground.graph) if "turn" in abilities else None
    here, last, heading, sets_out = start, ready - 1, np.array(np.nan), 0
    for step, vertex in enumerate(path, start=1):
        if vertex is None:
            continue
        name, origin = ground.name(vertex), ground.name(here)
        way = f"from {origin if sets_out else f'the start, {origin},'} to {name}"
        delay, waited = abilities.get("travel", {}).get((here, vertex), 0), step - last - 1
        if step < ready:
            yield step, True, f"the searcher is not ready before step {ready}; write null"
        if vertex not in row_of(ground.moves, here):
            is_masked = (mask := closed_cells(ground.graph)) is not None and mask[vertex]
            cause = f"the mask closes the cell {name}" if is_masked else f"no edge leads {way}"
            yield step, False, cause
        if vertex == here and "wait" in abilities:
            yield step, False, f"the searcher may not wait on {name}"
        if delay >= horizon:
            yield step, True, f"the edge {way} takes longer than the horizon"
        if waited < delay or (waited > delay and (sets_out or not endurance)):
            cause = f"the way {way} needs {delay} steps of null before it, not {waited}"
            is_second = endurance and waited > delay
            yield step, True, cause + "; a searcher makes only one sortie" * bool(is_second)
        sets_out = sets_out or step - delay
        if endurance and step - sets_out >= endurance:
            cause = f"its sortie began at step {sets_out}, and its endurance is "
            yield step, True, cause + count(endurance, "step")
        for closed, first, final in abilities.get("closed", ()):
            if closed == vertex and first <= step <= final:
                yield step, True, f"{name} is closed in steps {first} to {min(final, horizon)}"
        if compass and not np.isnan(new := compass(np.array(here), np.array(vertex))):
            if (turn := turn_between(heading, new)) > abilities["turn"] + TURN_TOLERANCE:
                cause = f"the move {way} turns by {turn:.6g} degrees, and its `turn` is "
                yield step, True, f"{cause}{abilities['turn']:g}"
            heading = new
        here, last = vertex, step
    if len(path) == horizon:
        if last < horizon and not endurance:
            yield horizon, True, "the last entry must be a vertex, not null"
        is_open = last == horizon and "open_end" in abilities
        if sets_out and not is_open and here not in abilities.get("end", [here]):
            yield last, True, f"the last search is on {ground.name(here)}, which is no `end`"
