"""The classic game decided without building it.

Two bit sets for each unordered team T say where the robber can survive n more rounds: `waiting[T]`
with the cops to move, and `running[T]` with the robber to move. A round is

    running[T] = the vertices outside T with a neighbour (or themselves) in waiting[T],
    waiting[T] = the intersection of running[T'] over the teams T' that T can move to.

Both only shrink, so a round visits only the teams that changed. The cops win once some `waiting[T]`
is empty. Teams are numbered in colexicographic order, and their moves are made afresh, a cop at a
time, from a table that adds one cop to a smaller team.
"""

from functools import lru_cache
from itertools import chain, count
from math import comb

import numpy as np
from numpy.typing import NDArray

from copwin._errors import InputError
from copwin._jit import allocating_kernel

from ._arena import Mask, indices_of, offsets_of
from ._game import log
from ._kernels import NEVER, Indices
from ._size import check_memory

Bits = NDArray[np.uint64]

_ONE = np.uint64(1)
_MOVES_PER_CALL = 20_000_000  # compiled code ignores Ctrl-C, so it returns this often


def without_corners(neighbourhoods: list[list[int]]) -> list[list[int]]:
    """Delete each vertex u with N[u] inside some other N[v], for as long as there is one.

    That never changes the cop number, and it leaves one vertex just when the graph is cop-win.
    """
    around = {v: set(near) for v, near in enumerate(neighbourhoods)}
    pending = set(around)
    while pending:
        u = pending.pop()
        if any(v != u and around[u] <= around[v] for v in around[u]):
            for v in around.pop(u) - {u}:
                around[v].remove(u)
                pending.add(v)
    numbers = {v: number for number, v in enumerate(around)}
    return [[numbers[v] for v in near] for near in around.values()]


@allocating_kernel
def _team_tables(order: int, cops: int, ranks: NDArray[np.int64]) -> tuple[Indices, Indices]:
    """The teams of `cops` cops, and `joined[t, v]`: smaller team t with one more cop on v.

    The teams of all sizes share one numbering, in which those of size j start at `first[j]`.
    """
    first = np.zeros(cops + 2, np.int64)
    for size in range(cops + 1):
        first[size + 1] = first[size] + ranks[order, size]
    members = np.empty((first[cops + 1], cops), np.int32)
    joined = np.empty((first[cops], order), np.int32)
    grown = np.empty(cops, np.int32)
    for size in range(cops):
        for team in range(first[size], first[size + 1]):
            for vertex in range(order):
                place = size
                for i in range(size):
                    grown[i] = members[team, i]
                while place and grown[place - 1] > vertex:
                    grown[place] = grown[place - 1]
                    place -= 1
                grown[place] = vertex
                number = first[size + 1]
                for i in range(size + 1):
                    number += ranks[grown[i], i + 1]
                joined[team, vertex] = number
                for i in range(size + 1):
                    members[number, i] = grown[i]
    return members[first[cops] :], joined


def _teams(order: int, cops: int) -> tuple[Indices, Indices]:
    # ranks[v, j] counts the teams of j cops on the vertices below v.
    ranks = [[comb(v + j - 1, j) if j else 1 for j in range(cops + 1)] for v in range(order + 1)]
    return _team_tables(order, cops, np.array(ranks, np.int64))


_small_teams = lru_cache(maxsize=64)(_teams)  # a census asks for the same few again and again


@allocating_kernel
def _unoccupied(members: Indices, order: int) -> Bits:
    free = np.zeros((len(members), (order + 63) // 64), np.uint64)
    for vertex in range(order):
        free[0, vertex >> 6] |= _ONE << np.uint64(vertex & 63)
    for team in range(len(members) - 1, -1, -1):
        for word in range(free.shape[1]):
            free[team, word] = free[0, word]
        for cop in members[team]:
            free[team, cop >> 6] &= ~(_ONE << np.uint64(cop & 63))
    return free


@allocating_kernel
def _cops_move(
    teams: Indices,
    members: Indices,
    joined: Indices,
    offsets: Indices,
    neighbours: Indices,
    running: Bits,
    waiting: Bits,
    changed: Mask,
) -> bool:
    """Narrow `waiting` for every team one move from `teams`. True if one is left empty."""
    smaller = len(joined)
    met = np.full(smaller + len(members), -1, np.int32)
    reached = np.zeros(len(met), np.int32)
    for team in teams:
        start, stop = 0, 1  # reached[0] is the empty team
        for cop in members[team]:
            end = stop
            for partial in reached[start:stop]:
                for edge in range(offsets[cop], offsets[cop + 1]):
                    grown = joined[partial, neighbours[edge]]
                    if met[grown] != team:
                        met[grown] = team
                        reached[end] = grown
                        end += 1
            start, stop = stop, end
        for number in reached[start:stop]:
            other, left = number - smaller, np.uint64(0)
            for word in range(waiting.shape[1]):
                kept = waiting[other, word] & running[team, word]
                changed[other] |= kept != waiting[other, word]
                waiting[other, word] = kept
                left |= kept
            if not left:
                return True
    return False


@allocating_kernel
def _robber_moves(
    offsets: Indices, neighbours: Indices, running: Bits, waiting: Bits, changed: Mask
) -> None:
    """Narrow `running` for the `changed` teams, and leave marked those for which it shrank."""
    for team in range(len(changed)):
        if not changed[team]:
            continue
        changed[team] = False
        for word in range(running.shape[1]):
            threatened = running[team, word] & ~waiting[team, word]
            vertex = 64 * word
            while threatened:
                if threatened & _ONE:
                    for refuge in neighbours[offsets[vertex] : offsets[vertex + 1]]:
                        if waiting[team, refuge >> 6] >> np.uint64(refuge & 63) & _ONE:
                            break
                    else:
                        running[team, word] &= ~(_ONE << np.uint64(vertex & 63))
                        changed[team] = True
                threatened >>= _ONE
                vertex += 1


def cops_win(
    neighbourhoods: list[list[int]], cops: int, rounds: int | None, memory_limit: float
) -> bool:
    """Whether `cops` cops are sure to capture, within `rounds` rounds if that is given."""
    order = len(neighbourhoods)
    if cops >= order or rounds == 0:
        return cops >= order
    teams = comb(order + cops - 1, cops)
    what = f"the cop number is at least {cops}, and trying those {teams:,} teams"
    with_smaller = comb(order + cops, cops)
    size = teams * (16 * (order // 64 + 1) + 4 * cops + 16) + with_smaller * (4 * cops + 8)
    check_memory(what, size, memory_limit)
    if with_smaller >= NEVER:
        raise InputError(f"{what} is too large: the most is {NEVER:,} teams")
    members, joined = (_small_teams if teams < 10_000 else _teams)(order, cops)
    degrees = np.array([len(near) for near in neighbourhoods])
    graph = offsets_of(degrees), np.fromiter(chain.from_iterable(neighbourhoods), np.int32)
    waiting = _unoccupied(members, order)
    running, changed = waiting.copy(), np.ones(teams, bool)
    batch = 1 + _MOVES_PER_CALL // min(int(degrees.max()) ** cops, teams)
    for done in count(1):
        pending = indices_of(changed)
        changed[:] = False
        for first in range(0, len(pending), batch):
            log.info("%d cops, round %d: team %d of %d", cops, done, first + 1, len(pending))
            some = pending[first : first + batch]
            if _cops_move(some, members, joined, *graph, running, waiting, changed):
                return True
        if done == rounds or not len(pending):
            break
        _robber_moves(*graph, running, waiting, changed)
    return False
