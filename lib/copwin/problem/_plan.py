"""Plans as users write them, and what they achieve."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._messages import within
from ._compile import clash_text, of_searcher
from ._core import Core, Floats, Plan, Searcher
from ._ground import Ground
from ._paths import Entries, breach, path_states
from ._problem import Problem, team_of
from ._searchers import Member, paths_in

Paths = tuple[tuple[Hashable | None, ...], ...]


class Step(NamedTuple):
    """One step of a plan. `mass` is the undetected mass just before it, in index order.

    `vertex` is None under way or off duty. For a team it is a tuple, with one for each searcher.
    """

    vertex: Hashable
    gain: float
    mass: Floats


def score(problem: Problem, path: Any) -> float:
    """A plan's value: without rewards, the probability that it finds the target.

    Args:
        problem: The problem.
        path: The vertex of each search, with None for a step under way or off duty; such a list
            for each searcher; a mapping with `path` or `paths`, and perhaps `start` or `starts`; a
            `Result`; or a complete `PartialPlan`. An illegal plan is refused, by searcher and step.

    Example:
        >>> keys = dict(prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> score(Problem("path:3", start=0, **keys), [1, 1])
        0.75
        >>> team = Problem("path:3", searchers=[{"start": 0}, {"start": 2}], **keys)
        >>> score(team, [[1, 1], [1, 2]])
        0.875
    """
    core = problem.core
    return core.value(plan_states(problem, path, core))


def expected_time(problem: Problem, value: float) -> float | None:
    """The expected step of the find, with T + 1 for none, if the reward is `[T, ..., 1]`.

    A find at step t is then worth T + 1 - t. A multiple of that reward says the same.
    """
    if problem.reward is None:
        return None
    reward = problem.core.reward
    if not reward[-1] or not np.allclose(reward / reward[-1], range(len(reward), 0, -1), 1e-9, 0):
        return None
    return float(len(reward) + 1 - value / reward[-1])


def steps(problem: Problem, path: Any) -> Iterator[Step]:
    """The steps of a plan in turn. An illegal plan is refused before the first.

    Args:
        problem: The problem.
        path: A plan, in any form that `score` takes.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> [step.gain for step in steps(Problem("path:3", **keys), [1, 1])]
        [0.5, 0.25]
    """
    core = problem.core
    plan = plan_states(problem, path, core)
    return _replay(core, plan, plan_paths(problem, plan, core))


def _replay(core: Core, plan: Plan, paths: Paths) -> Iterator[Step]:
    mass = core.prior
    for step, vertices in enumerate(zip(*paths, strict=True)):
        before = core.by_vertex(mass, step)
        gain, mass = core.step(mass, step, plan[:, step].tolist())
        yield Step(vertices if len(paths) > 1 else vertices[0], gain, before)


def plan_paths(problem: Problem, plan: Plan, core: Core | None = None) -> Paths:
    """A plan's states as paths: the name of each vertex searched from, and None for no search.

    Args:
        problem: The problem.
        plan: The states by searcher and step. Whether they make a legal plan is not checked.
        core: `problem.core`, if it is at hand.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> problem = Problem("path:3", ready=2, **keys)
        >>> plan_paths(problem, plan_states(problem, [None, 1]))
        ((None, 1),)
    """
    names, team = (*problem.vertices, None), (core or problem.core).searchers
    if np.min(plan, initial=0) < 0:
        raise InputError("a state is never negative; the plan is not complete")
    return tuple(
        tuple(names[vertex] for vertex in searcher.kind.sites.searches[states].tolist())
        for searcher, states in zip(team, plan, strict=True)
    )


def plan_states(problem: Problem, given: Any, core: Core | None = None) -> Plan:
    """The states of a legal plan by searcher and step, as `score_many` takes them.

    Args:
        problem: The problem.
        given: A plan, in any form that `score` takes. An illegal one is refused.
        core: `problem.core`, if it is at hand.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> plan_states(Problem("path:3", **keys), [1, 2]).tolist()
        [[1, 2]]
    """
    core, ground = core or problem.core, problem.ground
    paths, named = _paths_and_starts(given, len(core.searchers), ground)
    options = []
    for who, (searcher, member) in enumerate(zip(core.searchers, team_of(problem), strict=True)):
        with of_searcher(who, len(paths)):
            starts = _starting_on(searcher, named[who], ground) if named else searcher.starts
            if getattr(given, "starts", None):
                starts = _preferring(given.starts[who], starts, ground)
            path = _entries(paths[who], member, ground, core.horizon)
            # Only under `apart` can the choice of a start matter to the others.
            tries = [(start,) for start in starts] if core.apart else [starts]
            options.append([way for own in tries if (way := path_states(searcher.kind, own, path))])
            if not options[-1]:
                fault = breach(path, starts, member.abilities, ground, core.horizon)
                raise fault or InputError("the searcher's moves do not allow this path")
    plan = np.array([ways[0] for ways in options], np.int64)
    if core.clash(plan) and (clash := core.clash(plan := _without_swaps(core, options))):
        raise InputError(clash_text(clash, plan, core, ground))
    return plan


def _without_swaps(core: Core, options: list[list[list[int]]]) -> Plan:
    """For each searcher, one of the ways to walk its path, so that none swap if that can be done.

    The ways differ only in the start, and so in at most one edge that they claim. So this is a
    matching of searchers to those claims.
    """
    from scipy.sparse.csgraph import maximum_bipartite_matching

    def edges(searcher: Searcher, way: list[int]) -> set[tuple[int, int]]:
        claimed = core.claims(searcher.kind, [searcher.start_before(way[0]), *way[:-1]], way)[1]
        return {(step, edge) for step, edge in enumerate(claimed.tolist()) if edge >= 0}

    claims = [
        [edges(s, way) for way in ways] for s, ways in zip(core.searchers, options, strict=True)
    ]
    taken = set().union(*(set.intersection(*own) for own in claims))
    numbers: dict[Any, int] = {}
    ways = {}
    for who, own in enumerate(claims):
        for way, claimed in zip(options[who], own, strict=True):
            if not (extra := claimed - set.intersection(*own)) & taken:
                ways[who, numbers.setdefault(min(extra, default=who), len(numbers))] = way
    graph = sparse.dok_array((len(claims), len(numbers) + 1), dtype=bool)
    for pair in ways:
        graph[pair] = True
    matched = maximum_bipartite_matching(graph.tocsr(), perm_type="column").tolist()
    return np.array([ways.get((who, to), options[who][0]) for who, to in enumerate(matched)])


def _paths_and_starts(given: Any, team: int, ground: Ground) -> tuple[list[list[Any]], list[Any]]:
    if not isinstance(given, Mapping):
        return paths_in(getattr(given, "paths", given), team, ground), []
    paths, starts = given.get("paths"), given.get("starts")
    if paths is None and given.get("path") is None:
        raise InputError("a plan needs `path`, or `paths` for a team")
    both = ground.is_list(paths) and given.get("path") is not None
    if both and [*given["paths"]] != [given["path"]]:
        raise InputError("the plan's `path` and `paths` differ; keep one")
    if starts is None:
        starts = [] if given.get("start") is None else [given["start"]]
    if not ground.is_list(starts) or len(starts) not in (0, team):
        raise InputError(f"`starts` needs a vertex for each of the {team} searchers")
    return paths_in(given["path"] if paths is None else paths, team, ground), list(starts)


def _starting_on(searcher: Searcher, name: Any, ground: Ground) -> tuple[int, ...]:
    if (start := ground.indices[name]) not in searcher.starts:
        raise InputError(f"it may not start on {ground.name(start)}")
    return (start,)


def _preferring(name: Any, starts: tuple[int, ...], ground: Ground) -> tuple[int, ...]:
    """A result's start goes first. It binds nothing, as the result may be another problem's."""
    if name not in ground.indices:
        return starts
    first = ground.indices[name]
    return tuple(sorted(starts, key=lambda start: start != first))


def _entries(path: list[Any], member: Member, ground: Ground, horizon: int) -> Entries:
    """The path in indices, if it is as long as the horizon and begins with the searcher's past."""
    indices = []
    for number, entry in enumerate(path, start=1):
        with within(f"step {number}"):
            indices.append(ground.searched(entry))
    if len(indices) != horizon:
        raise InputError(
            f"the plan has {len(indices)} steps but the horizon is {horizon}; "
            "give one vertex for each search, and leave out the start"
        )
    for number, (entry, past) in enumerate(zip(indices, member.done, strict=False), start=1):
        if entry != past:
            raise InputError(f"step {number}: the plan must begin with the searches in `done`")
    return indices
