"""The JSON of `copwin export`, unrolled in time.

A node is a searcher's state at one step, and a cell is the target's. Both are numbered step by
step. Searchers of one kind and past share their nodes. After the nodes come the sink, to which the
last step leads, and an origin for each way to start. A falling reward becomes a target that leaves
the map, so that a plan is worth just the mass that it finds.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

Rows = NamedTuple("Rows", [("weight", Array), ("column", Array), ("start", Array)])  # noqa: UP014


class Network(NamedTuple):
    horizon: int
    width: int  # nodes in each step
    size: int  # cells in each step
    origins: Array  # by searcher
    firsts: Array  # by searcher: where its nodes begin in each step
    arcs: Rows  # weighed by the chance that what the tail sees is seen at the head too, or by 0
    left: Array  # by arc: the vertices that it leaves and reaches, if the team must keep apart
    reached: Array
    most_arcs: int
    looks: Rows  # from a node to cells, with the chance of detection
    single_looks: bool  # whether no node has two
    top_chance: float  # p: no look has a higher one
    flows: Rows  # from a cell to those of the step before
    prior: Array  # times the first reward
    first_reward: float
    rounding: float  # r: the most by which float64 can shift a value or a bound


def expect(holds: Any, fault: str) -> None:
    if not np.all(holds):
        raise ValueError(fault)


def numbers(given: Any, least: float, most: float, name: str) -> Array:
    """They must be whole if `most` is an int."""
    array, whole = np.array(given, float), isinstance(most, int)
    fit = (least <= array) & (array <= most) & ((array == np.floor(array)) | (not whole))
    expect(fit, f"{name} must be {'whole ' * whole}numbers from {least} to {most}")
    return array.astype(np.int64) if whole else array


def _matrix(rows: list, height: int, width: int, name: str) -> Any:
    columns, weights = np.reshape([pair for row in rows for pair in row], (-1, 2)).T
    owners = np.arange(height).repeat([len(row) for row in rows])
    places = owners, numbers(columns, 0, width - 1, f"the indices in {name}")
    matrix = sparse.csr_array((numbers(weights, 0, 1 + 1e-9, name), places), (height, width))
    expect(len(rows) == height and matrix.nnz == len(owners), f"{name} has a row or index twice")
    return matrix


def _rows(blocks: list) -> Rows:
    matrix: Any = sparse.csr_array(sparse.block_diag(blocks))
    matrix.eliminate_zeros()
    return Rows(matrix.data, matrix.indices.astype(np.uint32), matrix.indptr.astype(np.uint32))


def _arcs(kind: dict, done: tuple, origins: dict, first: int, shape: tuple, apart: Any) -> Array:
    """A group's arcs on legal plans, as rows of tails, heads, and the vertices left and reached."""
    (horizon, width), count, sink = shape, len(kind["moves"]), shape[0] * shape[1]
    moves = _matrix([[(x, 1) for x in row] for row in kind["moves"]], count, count, "moves")
    (tails, heads), legal = moves.nonzero(), np.isin(np.arange(count), kind["ends"])
    left, reached = np.array([kind[k] if apart else [-1] * count for k in ("leaves", "searches")])
    arcs: list = [np.broadcast_arrays(sink - width + first + np.arange(count), sink, -1, -1)]
    for step in reversed(range(horizon)):
        legal &= np.arange(count) == done[step] if step < len(done) else True
        x, y, at = tails[legal[heads]], heads[legal[heads]], step * width + first
        if step:
            arcs.append([at - width + x, at + y, left[x], reached[y]])
            legal = np.isin(np.arange(count), x)
    for origin, starts in origins.items():
        own = np.isin(x, numbers(starts, 0, count - 1, "starts"))
        moved = set(zip(y[own], np.where(reached[y[own]] < 0, -1, left[x[own]]), strict=True))
        expect(len(dict(moved)) == len(moved), "under apart, two starts lead to one state")
        arcs += [[[origin], [first + head], [vertex], [reached[head]]] for head, vertex in moved]
    return np.hstack(arcs).astype(np.int64)


def unroll(export: Any) -> Network:
    expect(export["format_version"] in (1, 2), "its format version is neither 1 nor 2")
    problem = export["problem"] if export["format_version"] == 2 else export
    reward, prior = (numbers(problem[key], 0, 1e100, key) for key in ("reward", "prior"))
    visibility, team = numbers(problem["visibility"], 0, 1.0, "visibility"), problem["searchers"]
    horizon, size, places, apart = len(reward), len(prior), problem["places"], problem.get("apart")
    expect(0 < horizon == problem["horizon"] == len(visibility), "a list has the wrong length")
    expect(np.diff(reward) <= 0, "the reward rises")
    spots = len(problem["vertices"]) * len(problem.get("modes") or [None])
    motions = [_matrix(rows, size, size, "motions") for rows in problem["motions"]]
    surplus = max(0, *(motion.sum(axis=1).max() - 1 for motion in motions))
    ways = [((each["kind"], tuple(each["done"])), tuple(each["starts"])) for each in team]
    groups, starts = list(dict.fromkeys(group for group, _ in ways)), list(dict.fromkeys(ways))
    kinds = [problem["kinds"][kind] for kind, _ in groups]
    *firsts, width = np.cumsum([0, *(len(kind["moves"]) for kind in kinds)]).tolist()
    sights = _matrix([row for kind in kinds for row in kind["looks"]], width, spots, "looks")
    expect(surplus <= 1e-9 and sights.max() <= 1, "the chances of a motion or a look exceed 1")
    entries = sum(len(row) + 1 for kind in kinds for row in kind["moves"])
    entries += size * (1 + np.bincount(sights.indices).max(initial=0)) + max(m.nnz for m in motions)
    expect(horizon * entries <= 5e7, "unrolled in time, it has over 50 million entries")
    places = np.tile(np.arange(spots), (horizon, 1)) if places is None else places
    places = numbers(places, -1, spots - 1, "places").reshape(horizon, size)
    lying = sparse.eye_array(spots, spots + 1, format="csc")  # The spot -1 is the empty column.
    looks = _rows([sights @ lying[:, places[step]] * visibility[step] for step in range(horizon)])
    kept = reward[1:] / np.where(reward[:-1] > 0, reward[:-1], 1)
    moved = [motions[step % len(motions)].T * kept[step] for step in range(horizon - 1)]
    flows = _rows([sparse.csr_array((size, 0)), *moved, sparse.csr_array((0, size))])
    origin_of, parts = {way: horizon * width + 1 + at for at, way in enumerate(starts)}, []
    for kind, group, first in zip(kinds, groups, firsts, strict=True):
        own = {origin: way[1] for way, origin in origin_of.items() if way[0] == group}
        parts.append(_arcs(kind, group[1], own, first, (horizon, width), apart))
    tails, heads, left, reached = (arcs := np.hstack(parts))[:, np.lexsort(arcs[1::-1])].copy()
    start = tails.searchsorted(np.arange(max(origin_of.values()) + 2)).astype(np.uint32)
    again, single_looks = np.zeros(len(heads)), bool(np.diff(looks.start).max() <= 1)
    if single_looks:
        cell, chance = np.full(len(start), -1), np.zeros(len(start))
        cell[at := np.flatnonzero(np.diff(looks.start))], chance[at] = looks.column, looks.weight
        flowing = sparse.csr_array(tuple(flows), (horizon * size,) * 2)[cell[heads], cell[tails]]
        again = (cell[tails] >= 0) * flowing * chance[heads]
    # Each step rounds a term a few times, and sums over at most the cells and the levels.
    each_step = 2.0**-52 * (2 * size + len(team) + 256) + surplus
    rounding = (horizon + 4) ** 2 * each_step * (len(team) + 1) * reward[0] * max(1, prior.sum())
    return Network(
        horizon, width, size, np.array([origin_of[way] for way in ways], np.int32),
        np.array([firsts[groups.index(way[0])] for way in ways]),
        Rows(again, heads.astype(np.uint32), start), left, reached, int(np.diff(start).max()),
        looks, single_looks, max(1e-9, sights.max() * visibility.max()), flows, prior * reward[0],
        float(reward[0]), float(rounding),
    )  # fmt: skip
