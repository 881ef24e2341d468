"""The keys that describe a searcher, and how they compile to its graph of states."""

from collections.abc import Mapping, Sequence
from math import ceil, inf
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._limits import MAX_LOOKS, MAX_SEARCHERS, MAX_STATES_UNDER_WAY
from .._messages import suggestion, within
from ..graphs import closed_cells
from ._core import Floats, Kind, Searcher, row_of
from ._data_files import read_pairs
from ._ground import Ground, named_file, whole_number
from ._values import floats, pod_vector, probability

Pairs = dict[tuple[int, int], Any]


class Abilities(NamedTuple):
    """A searcher's keys, by index. A `pod` of None is the problem's own."""

    pod: Floats | None = None
    end: tuple[int, ...] | None = None
    wait: bool = True
    radius: int = 0
    sees: Pairs | None = None
    travel: Pairs | None = None


class Member(NamedTuple):
    """A searcher as the user gave it. `starts` of None are the problem's own."""

    starts: tuple[int, ...] | None
    abilities: Abilities
    done: tuple[int | None, ...] = ()


def read_team(
    searchers: Any, defaults: Mapping[str, Any], done: Any, ground: Ground
) -> list[Member]:
    """The searchers, or the one that `start` places, each with the searches that it has made."""
    shared = Abilities(**_abilities(defaults, ground))
    team = [Member(None, shared)]
    if searchers is not None:
        if not isinstance(searchers, Sequence) or isinstance(searchers, str) or not searchers:
            raise InputError("searchers: give a list with an entry such as {start: 0} for each")
        if len(searchers) > MAX_SEARCHERS:
            raise InputError(
                f"searchers: {len(searchers):,} are given; the limit is {MAX_SEARCHERS}"
            )
        team = []
        for position, entry in enumerate(searchers):
            with within(f"searchers.{position}"):
                team.append(_member(entry, shared, ground))
    if done is None:
        return team
    with within("done"):
        lists = paths_in(done, len(team), ground)
        return [
            member._replace(done=tuple(map(ground.searched, past)))
            for member, past in zip(team, lists, strict=True)
        ]


def paths_in(given: Any, searchers: int, ground: Ground) -> list[list[Any]]:
    """A list of entries for each searcher. A lone searcher's may stand by itself."""
    if not ground.is_list(given):
        raise InputError(f"give a list of vertices for each searcher, not {given!r}")
    items = list(given)
    nested = bool(items) and all(map(ground.is_list, items))
    paths = [list(item) for item in items] if nested else [items] * (1 if items else searchers)
    if len(paths) != searchers:
        raise InputError(
            f"give a list of vertices for each searcher: there are {searchers}, not {len(paths)}"
        )
    return paths


def _member(entry: Any, shared: Abilities, ground: Ground) -> Member:
    keys = ("start", *Abilities._fields)
    if not isinstance(entry, Mapping) or entry.get("start") is None:
        raise InputError(f"give a mapping with its `start`, not {entry!r}")
    for key in entry.keys() - keys:
        hint = suggestion(str(key), keys) or f"; the keys are {', '.join(keys)}"
        raise InputError(f"unknown key {key!r}{hint}")
    with within("start"):
        starts = ground.one_or_more(entry["start"])
    own = _abilities({key: entry[key] for key in entry if key != "start"}, ground)
    return Member(starts, shared._replace(**own))


def _abilities(keys: Mapping[str, Any], ground: Ground) -> dict[str, Any]:
    readers = {
        "pod": lambda pod: pod_vector(pod, ground.graph, ground.indices),
        "end": ground.one_or_more,
        "wait": _flag,
        "radius": whole_number,
        "sees": lambda sees: _sees(sees, ground),
        "travel": lambda travel: _travel(travel, ground),
    }
    read = {}
    for key, value in keys.items():
        if value is not None:
            with within(key):
                read[key] = readers[key](value)
    return read


def _flag(value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"must be true or false, not {value!r}")
    return bool(value)


def _checked_pairs(given: Any, third: str, check: Any, ground: Ground) -> Pairs:
    if path := named_file(given):
        with within(path):
            pairs = read_pairs(path, third, ground.indices)
    else:
        pairs = ground.pairs(given, third)
    for (tail, head), item in pairs.items():
        try:
            pairs[tail, head] = check(item)
        except InputError as error:
            raise InputError(f"from {ground.name(tail)} to {ground.name(head)}: {error}") from None
    return pairs


def _sees(given: Any, ground: Ground) -> Pairs:
    return _checked_pairs(given, "factor", probability, ground)


def _travel(given: Any, ground: Ground) -> Pairs:
    """The steps under way on each edge that has any."""
    if isinstance(given, Mapping) and not named_file(given):
        steps = _travel_by_attribute(given, ground)
    else:
        steps = _checked_pairs(given, "steps", whole_number, ground)
    for (tail, head), extra in list(steps.items()):
        ends = f"{ground.name(tail)} to {ground.name(head)}"
        if tail == head or head not in row_of(ground.moves, tail):
            raise InputError(f"no edge leads from {ends}")
        if not ground.graph.is_directed() and steps.setdefault((head, tail), extra) != extra:
            raise InputError(
                f"the edge from {ends} takes {extra} steps one way and {steps[head, tail]} the "
                "other; make the graph directed"
            )
    return {edge: extra for edge, extra in steps.items() if extra}


def _travel_by_attribute(given: Mapping[str, Any], ground: Ground) -> Pairs:
    if set(given) != {"attribute", "per_step"}:
        raise InputError(f"give a list, a file, or `attribute` and `per_step`, not {list(given)}")
    name, per_step = given["attribute"], floats(given["per_step"])
    if per_step.ndim or not 0 < per_step < inf:
        raise InputError(f"per_step: must be a number above 0, not {given['per_step']!r}")
    steps = {}
    for tail, head, data in ground.graph.edges(data=True):
        with within(f"the edge from {str(tail)!r} to {str(head)!r}"):
            if name not in data:
                others = f"; it has {', '.join(map(str, data))}" if data else ""
                raise InputError(f"it has no attribute {name!r}{others}")
            length = floats(data[name])
            if length.ndim or not 0 <= length < inf:
                raise InputError(f"its {name} must be a number, 0 or more, not {data[name]!r}")
        # The rounding keeps 0.3 / 0.1 at three steps.
        whole = ceil(round(min(float(length / per_step), 1e9), 9))
        steps[ground.indices[tail], ground.indices[head]] = max(0, whole - 1)
    return steps


def compile_kind(abilities: Abilities, ground: Ground, pod: Floats, horizon: int) -> Kind:
    """The states, moves and looks of searchers with these abilities."""
    size = len(ground.vertices)
    moves, under_way = _state_graph(abilities, ground.moves, horizon)
    looks: Any = _looks(abilities, ground.edges, pod if abilities.pod is None else abilities.pod)
    looks.resize((moves.shape[0], size))
    ends = np.zeros(moves.shape[0], bool)
    ends[slice(size) if abilities.end is None else list(abilities.end)] = True
    return Kind(moves, looks, ends, under_way, horizon)


def _state_graph(
    abilities: Abilities, edges: sparse.csr_array, horizon: int
) -> tuple[sparse.csr_array, Any]:
    """The edges into a vertex share one row of states under way, as long as the slowest needs."""
    # A program that closes an edge of `Problem.moves` leaves a stored 0.
    edges = sparse.csr_array(edges, copy=True).astype(np.bool_)
    edges.eliminate_zeros()
    edges.sort_indices()
    if abilities.wait and not abilities.travel:
        return edges, np.zeros((0, 2), np.int64)
    size, travel = edges.shape[0], abilities.travel or {}
    tails, heads = np.repeat(np.arange(size), np.diff(edges.indptr)), edges.indices
    delays = np.zeros(len(heads), np.int64)
    if travel:
        codes = tails * size + heads, np.array(list(travel)) @ [size, 1]
        _, slow, listed = np.intersect1d(*codes, assume_unique=True, return_indices=True)
        delays[slow] = np.array([min(steps, horizon) for steps in travel.values()])[listed]
    usable = (delays < horizon) & (abilities.wait | (tails != heads))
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
    for _ in range(abilities.radius):
        wider = []
        for first in range(0, len(pod), block := max(1, MAX_LOOKS // len(pod) * 50)):
            wider.append(sees[first : first + block] @ edges)
            if sum(part.nnz for part in wider) > MAX_LOOKS:
                raise InputError(
                    f"radius: more than {MAX_LOOKS:,} pairs of vertices lie within "
                    f"{abilities.radius} edges, which is the limit. Use a coarser graph"
                )
        sees, before = sparse.vstack(wider, format="csr"), sees.nnz
        if sees.nnz == before:
            break
    looks = sparse.csr_array(sees, dtype=np.float64)
    if abilities.sees:
        where = tuple(np.array(list(abilities.sees), np.int32).T)
        given = sparse.csr_array((list(abilities.sees.values()), where), shape=sees.shape)
        is_given = sparse.csr_array((np.ones(len(abilities.sees)), where), shape=sees.shape)
        looks = looks - looks * is_given + given
    looks.sort_indices()
    looks.data *= pod[looks.indices]
    looks.eliminate_zeros()
    return looks


def path_states(searcher: Searcher, path: Sequence[int | None], ground: Ground) -> list[int]:
    """The states along a path of vertex indices, or the reason why it cannot be walked."""
    kind, size = searcher.kind, len(ground.vertices)
    states: list[int] = []
    for step, vertex in enumerate(path):
        if vertex is None:
            continue
        origins, waited = states[-1:] or list(searcher.starts), step - len(states)
        takes = {}  # the state that sets out for `vertex`, by the steps under way
        for state in np.concatenate([row_of(kind.moves, origin) for origin in origins]).tolist():
            goal, left = kind.under_way[state - size] if state >= size else (state, 0)
            if goal == vertex:
                takes[int(left)] = state
        if waited not in takes:
            names = " or ".join(map(ground.name, origins[:5]))
            way = f"from {names if states else f'the start, {names},'} to {ground.name(vertex)}"
            cause = f"no edge leads {way}"
            if takes:
                cause = f"the way {way} needs {min(takes)} steps of null before it, not {waited}"
            elif vertex in origins:
                cause = f"the searcher may not wait on {ground.name(vertex)}"
            elif (closed := closed_cells(ground.graph)) is not None and closed[vertex]:
                cause = f"the mask closes the cell {ground.name(vertex)}"
            elif any(vertex in row_of(ground.moves, origin) for origin in origins):
                cause = f"the edge {way} takes longer than the horizon"
            raise InputError(f"step {step + 1}: {cause}")
        states += [*range(takes[waited], takes[waited] - waited, -1), vertex]
    if len(states) < len(path):
        raise InputError(f"step {len(path)}: the last entry must be a vertex, not null")
    return states


def placed(kind: Kind, starts: tuple[int, ...], done: Sequence[Any], ground: Ground) -> Searcher:
    """The searcher with its past, if it has a legal plan."""
    horizon = kind.horizon
    with within("done"):
        if len(done) > horizon:
            raise InputError(f"{len(done)} steps are listed, but the horizon is {horizon}")
        past = path_states(Searcher(kind, starts), done, ground)
    origins = past[-1:] or list(starts)
    if not kind.can_end(horizon - len(past), np.array(origins)).any():
        where = " or ".join(map(ground.name, origins[:5]))
        ends = np.flatnonzero(kind.ends).tolist()
        goal = "a vertex" if len(ends) == len(ground.vertices) else "its `end`"
        reason = "" if kind.moves.diagonal().any() else ", as it may not wait"
        raise InputError(
            f"the searcher has no legal plan: from {where} it cannot be on {goal} after "
            f"{horizon - len(past)} more steps{reason}"
        )
    return Searcher(kind, starts, tuple(past))
