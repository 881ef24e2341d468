"""From a searcher's keys to its `Kind`: its states, its moves and what it sees."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._limits import MAX_LOOKS, MAX_STATES_UNDER_WAY
from ._core import Floats, Kind
from ._ground import Ground

Abilities = Mapping[str, Any]
"""The keys that a searcher has set, but for `start`, as their readers return them."""


def compile_kind(abilities: Abilities, ground: Ground, pod: Floats, horizon: int) -> Kind:
    """The states, moves and looks of searchers with these abilities."""
    size = len(ground.vertices)
    moves, under_way = _state_graph(abilities, ground.moves, horizon)
    looks: Any = _looks(abilities, ground.edges, abilities.get("pod", pod))
    looks.resize((moves.shape[0], size))
    ends = np.zeros(moves.shape[0], bool)
    ends[list(abilities["end"]) if "end" in abilities else slice(size)] = True
    return Kind(moves, looks, ends, under_way, horizon)


def _state_graph(
    abilities: Abilities, edges: sparse.csr_array, horizon: int
) -> tuple[sparse.csr_array, Any]:
    """The edges into a vertex share one row of states under way, as long as the slowest needs."""
    # A program that closes an edge of `Problem.moves` leaves a stored 0.
    edges = sparse.csr_array(edges, copy=True).astype(np.bool_)
    edges.eliminate_zeros()
    edges.sort_indices()
    may_wait, travel = abilities.get("wait", True), abilities.get("travel", {})
    if may_wait and not travel:
        return edges, np.zeros((0, 2), np.int64)
    size = edges.shape[0]
    tails, heads = np.repeat(np.arange(size), np.diff(edges.indptr)), edges.indices
    delays = np.zeros(len(heads), np.int64)
    if travel:
        codes = tails * size + heads, np.array(list(travel)) @ [size, 1]
        _, slow, listed = np.intersect1d(*codes, assume_unique=True, return_indices=True)
        delays[slow] = np.array([min(steps, horizon) for steps in travel.values()])[listed]
    usable = (delays < horizon) & (may_wait | (tails != heads))
    tails, heads, delays = tails[usable], heads[usable], delays[usable]
    longest = np.zeros(size, np.int64)
    np.maximum.at(longest, heads, delays)
    if longest.sum() > MAX_STATES_UNDER_WAY:
        raise InputError(
            f"travel: the slowest edges into all vertices take {longest.sum():,} steps together; "
            f"the limit is {MAX_STATES_UNDER_WAY:,}. Use longer steps"
        )
    before = size + longest.cumsum() - longest - 1  # k steps before v is the state before[v] + k
    goal, states = np.repeat(np.arange(size), longest), np.arange(size, size + longest.sum())
    left = states - before[goal]
    tails = np.concatenate([tails, states])
    heads = np.concatenate(
        [np.where(delays, before[heads] + delays, heads), np.where(left > 1, states - 1, goal)]
    )
    entries = np.ones(len(heads), bool), (tails.astype(np.int32), heads.astype(np.int32))
    moves = sparse.csr_array(entries, shape=(size + len(states),) * 2)
    return moves, np.column_stack([goal, left])


def _looks(abilities: Abilities, edges: sparse.csr_array, pod: Floats) -> sparse.csr_array:
    sees: Any = sparse.eye_array(len(pod), dtype=bool, format="csr")
    for _ in range(radius := abilities.get("radius", 0)):
        wider = []
        for first in range(0, len(pod), block := max(1, MAX_LOOKS // len(pod) * 50)):
            wider.append(sees[first : first + block] @ edges)
            if sum(part.nnz for part in wider) > MAX_LOOKS:
                raise InputError(
                    f"radius: more than {MAX_LOOKS:,} pairs of vertices lie within "
                    f"{radius} edges, which is the limit. Use a coarser graph"
                )
        sees, before = sparse.vstack(wider, format="csr"), sees.nnz
        if sees.nnz == before:
            break
    looks = sparse.csr_array(sees, dtype=np.float64)
    if entries := abilities.get("sees"):
        where = tuple(np.array(list(entries), np.int32).T)
        given = sparse.csr_array((list(entries.values()), where), shape=sees.shape)
        is_given = sparse.csr_array((np.ones(len(entries)), where), shape=sees.shape)
        looks = looks - looks * is_given + given
    looks.sort_indices()
    looks.data *= pod[looks.indices]
    looks.eliminate_zeros()
    return looks
