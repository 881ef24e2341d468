"""From a searcher's keys to its plain `Kind`: its places, its moves and what it sees."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._limits import MAX_LOOKS, MAX_STATES_UNDER_WAY
from ._core import Floats, Kind
from ._ground import Ground
from ._modes import Mode

Abilities = Mapping[str, Any]
"""The keys that a searcher has set, but for `start`, as their readers return them."""

# With its largest 65 of 400 counted as 0, a sample's mean exceeds the true mean with a chance
# below exp(-2 * 65**2 / 400) < 1e-9, by the inequality of Dvoretzky, Kiefer and Wolfowitz.
_SAMPLE, _SAMPLE_MARGIN = 400, 65


def plain_kind(
    abilities: Abilities, ground: Ground, pod: Floats, modes: Sequence[Mode], horizon: int
) -> Kind:
    """The kind whose states are the vertices and the places under way, and remember nothing."""
    size = len(ground.vertices)
    moves, under_way = _state_graph(abilities, ground.moves, horizon)
    looks: Any = looks_of(abilities, ground, pod)
    if modes:
        looks = _in_modes(looks, abilities.get("seen", {}), modes)
    looks.resize((moves.shape[0], looks.shape[1]))
    # Without an endurance every searcher searches at the last step, so an open end is no end.
    is_bound = "end" in abilities and ("endurance" in abilities or "open_end" not in abilities)
    ends = np.zeros(moves.shape[0], bool)
    ends[list(abilities["end"]) if is_bound else slice(size)] = True
    return Kind(moves, looks, ends, under_way, horizon)


def _in_modes(looks: sparse.csr_array, own: Mapping[str, float], modes: Sequence[Mode]) -> Any:
    factors = [own.get(mode.name, mode.seen) for mode in modes]
    if (pairs := looks.nnz * int(np.count_nonzero(factors))) > MAX_LOOKS:
        raise InputError(
            f"modes: a searcher would see {pairs:,} pairs of vertices, counting each mode; the "
            f"limit is {MAX_LOOKS:,}. Use fewer modes, or a coarser graph"
        )
    unseen = sparse.csr_array(looks.shape)
    return sparse.hstack([looks * factor if factor else unseen for factor in factors], format="csr")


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


def _within(edges: sparse.csr_array, radius: int) -> Any:
    """Row v marks the vertices within `radius` edges of v."""
    size = edges.shape[0]
    itself: Any = sparse.eye_array(size, dtype=bool, format="csr")
    if not radius:
        return itself
    too_many = InputError(
        f"radius: more than {MAX_LOOKS:,} pairs of vertices lie within {radius} edges, which is "
        "the limit. Use a coarser graph"
    )
    if size**2 > MAX_LOOKS:
        # Counting up to the limit takes seconds, and a sample shows at once most that are past it.
        sample = itself[np.random.default_rng(0).integers(size, size=_SAMPLE)]
        for balls in _growing_balls(sample, edges, radius):
            if (
                np.sort(np.diff(balls.indptr))[:-_SAMPLE_MARGIN].sum() * (size / _SAMPLE)
                > MAX_LOOKS
            ):
                raise too_many
    parts, room = [], MAX_LOOKS
    for first in range(0, size, block := max(1, MAX_LOOKS // size * 50)):
        for balls in _growing_balls(itself[first : first + block], edges, radius):
            if balls.nnz > room:
                raise too_many
        parts.append(balls)
        room -= balls.nnz
    return sparse.vstack(parts, format="csr")


def _growing_balls(balls: Any, edges: sparse.csr_array, radius: int) -> Iterator[Any]:
    """The rows of `balls` at ever larger radii, and last at `radius`.

    Only the outermost ring is moved on. Joining a ring to the rest costs as much as the rest, so
    rings wait until they are worth it.
    """
    ring = inner = balls
    rings, waiting = [], 0
    for distance in range(1, radius + 1):
        ring, inner = (ring @ edges) > (ring + inner), ring
        rings.append(ring)
        waiting += ring.nnz
        if 2 * waiting > balls.nnz or distance == radius or not ring.nnz:
            ring = ring > balls
            while len(rings) > 1:
                rings = [sum(rings[i + 1 : i + 2], rings[i]) for i in range(0, len(rings), 2)]
            balls, waiting = balls + rings.pop(), 0
            yield balls
        if not ring.nnz:
            return


def looks_of(abilities: Abilities, ground: Ground, pod: Floats) -> sparse.csr_array:
    """The chance of detection, by the searcher's vertex and the target's."""
    pod = abilities.get("pod", pod)
    sees = _within(ground.edges, abilities.get("radius", 0))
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
