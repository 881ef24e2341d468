"""Plans as users write them, and what they achieve."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from .._errors import InputError
from .._messages import within
from ._core import Core, Floats, Plan, Searcher
from ._ground import Ground
from ._problem import Problem
from ._searchers import path_states, paths_in

Paths = tuple[tuple[Hashable | None, ...], ...]


class Step(NamedTuple):
    """One step of a plan. `mass` is the undetected mass just before it, in index order.

    `vertex` is None under way. For a team it is a tuple, with an entry for each searcher.
    """

    vertex: Hashable
    gain: float
    mass: Floats


def score(problem: Problem, path: Any) -> float:
    """A plan's value: without rewards, the probability that it finds the target.

    Args:
        problem: The problem.
        path: The vertex of each search, with None for a step under way; such a list for each
            searcher; a mapping with `path` or `paths`, and perhaps `start` or `starts`; or a
            `Result`. An illegal plan is refused, by searcher and step.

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
    return _replay(core, plan, plan_paths(problem, plan))


def _replay(core: Core, plan: Plan, paths: Paths) -> Iterator[Step]:
    mass = core.prior
    for step, vertices in enumerate(zip(*paths, strict=True)):
        before = core.by_vertex(mass, step)
        gain, mass = core.step(mass, step, plan[:, step].tolist())
        yield Step(vertices if len(paths) > 1 else vertices[0], gain, before)


def plan_paths(problem: Problem, plan: Plan) -> Paths:
    """A plan of the core, in the names of vertices."""
    names = problem.vertices
    return tuple(tuple(names[x] if x < len(names) else None for x in row) for row in plan.tolist())


def plan_states(problem: Problem, given: Any, core: Core | None = None) -> Plan:
    """The core's states along a legal plan, in any form that `score` takes."""
    core, ground = core or problem.core, problem.ground
    paths, starts = _paths_and_starts(given, len(core.searchers), ground)
    plan = []
    for number, (searcher, path) in enumerate(zip(core.searchers, paths, strict=True), start=1):
        with within(f"searcher {number}") if len(paths) > 1 else nullcontext():
            if starts:
                searcher = _starting_on(searcher, ground.indices[starts[number - 1]], ground)
            plan.append(_legal_states(searcher, path, ground))
    return np.array(plan, np.int64)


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


def _starting_on(searcher: Searcher, start: int, ground: Ground) -> Searcher:
    if start not in searcher.starts:
        raise InputError(f"it may not start on {ground.name(start)}")
    return Searcher(searcher.kind, (start,), searcher.done)


def _legal_states(searcher: Searcher, path: list[Any], ground: Ground) -> list[int]:
    indices = []
    for number, entry in enumerate(path, start=1):
        with within(f"step {number}"):
            indices.append(ground.searched(entry))
    states = path_states(searcher, indices, ground)
    if len(states) != searcher.kind.horizon:
        raise InputError(
            f"the plan has {len(states)} steps but the horizon is {searcher.kind.horizon}; "
            "give one vertex for each search, and leave out the start"
        )
    for number, (state, past) in enumerate(zip(states, searcher.done, strict=False), start=1):
        if state != past:
            raise InputError(f"step {number}: the plan must begin with the searches in `done`")
    if not searcher.kind.ends[states[-1]]:
        raise InputError(f"the last search is on {ground.name(states[-1])}, which is no `end`")
    return states
