"""A plan that has been checked against its problem. Every table, file and picture starts here."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..problem import Problem, Searcher, plan_paths, plan_states

Floats = NDArray[np.float64]


class Snapshot(NamedTuple):
    """A step from 1, the undetected mass by vertex that it meets, and the scores by its end.

    With modes, `by_mode` is that mass again, summed for each mode.
    """

    number: int
    mass: Floats
    detection: float
    value: float
    by_mode: Floats | None


class ScoredPlan:
    """A legal plan, and what comes of it.

    Attributes:
        states: The core's states, by searcher and step.
        vertices: The vertex of each of those, or -1 under way and off duty.
        on_duty: Whether the searcher is then on duty, as it is under way.
        paths: The same in the names of vertices, with None for -1.
        made: For each searcher, how many of its steps are in `done`.
        starts: The index of each searcher's start.
    """

    def __init__(self, problem: Problem, plan: Any) -> None:
        self.problem, self.core = problem, problem.core
        self.states = plan_states(problem, plan, self.core)
        self.paths = plan_paths(problem, self.states, self.core)
        own = [(s.kind.sites, row) for s, row in zip(self.core.searchers, self.states, strict=True)]
        self.vertices = np.array([sites.searches[row] for sites, row in own], np.int64)
        self.on_duty = np.array([sites.on_duty[row] for sites, row in own])
        self.made = (self.core.past() >= 0).sum(axis=1)
        self.is_team = len(self.paths) > 1
        named = _named_starts(plan) or [None] * len(self.paths)
        firsts = zip(self.core.searchers, self.states[:, 0].tolist(), named, strict=True)
        self.starts = [_start(problem, *first) for first in firsts]

    @classmethod
    def of(cls, problem: Problem, plan: Any) -> "ScoredPlan":
        """A command passes one of these to all its writers, so that the plan is replayed once."""
        return plan if isinstance(plan, cls) else cls(problem, plan)

    @cached_property
    def found(self) -> Floats:
        """The mass found, by searcher and step."""
        return self.core.found(self.states)

    @cached_property
    def remaining(self) -> Floats:
        """The undetected mass on each vertex just after the last search."""
        ((_, left),) = deque(self.core.replay(self.states), maxlen=1)
        return self.core.by_vertex(left, self.core.horizon - 1)

    @property
    def gains(self) -> Floats:
        """What each search adds to the value, by searcher and step."""
        return self.found * self.core.reward

    def snapshots(self, wanted: Collection[int]) -> Iterator[Snapshot]:
        """The wanted steps in order. Only their masses are copied."""
        core, detection, value = self.core, 0.0, 0.0
        met = core.by_spot(core.prior, 0)
        replay = zip(range(1, max(wanted) + 1), core.replay(self.states), strict=False)
        for number, (found, left) in replay:
            detection += sum(found)
            value += sum(found) * core.reward[number - 1]
            if number in wanted:
                rows = met.reshape(-1, core.size)
                by_mode = rows.sum(axis=1) if core.modes else None
                yield Snapshot(number, rows.sum(axis=0), detection, value, by_mode)
            if number + 1 in wanted:
                met = core.by_spot(core.move(left, number - 1), number)

    def stops(self, searcher: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The steps at which a searcher is on a vertex, and the vertices.

        The first is its start, at the step before it sets out: 0, unless it sets out late.
        """
        (steps,) = np.nonzero(self.vertices[searcher] >= 0)
        leaves = self.on_duty[searcher].argmax()
        return np.append(leaves, steps + 1), np.append(
            self.starts[searcher], self.vertices[searcher, steps]
        )

    def in_sight(self, searcher: int, steps: Any = slice(None)) -> NDArray[np.integer]:
        """The vertices on which a searcher may find the target in these steps, counted from 0."""
        looks = self.core.searchers[searcher].kind.looks[np.unique(self.states[searcher, steps])]
        return np.unique(looks.indices % self.core.size)

    def without_search(self, searcher: int, step: int) -> str:
        """Why a searcher searches nothing at a step, counted from 0."""
        return "under way" if self.on_duty[searcher, step] else "off duty"

    @cached_property
    def times(self) -> list[datetime | None]:
        """The time in UTC of each step from 0, the start, which is one step before the first."""
        if self.problem.times is None:
            return [None] * (self.core.horizon + 1)
        times = [t.replace(tzinfo=t.tzinfo or UTC).astimezone(UTC) for t in self.problem.times]
        return [times[0] - (times[1] - times[0]) if len(times) > 1 else None, *times]


def _named_starts(plan: Any) -> list[Any]:
    if not isinstance(plan, Mapping):
        return list(getattr(plan, "starts", ()))
    if plan.get("starts") is not None:
        return list(plan["starts"])
    return [] if plan.get("start") is None else [plan["start"]]


def _start(problem: Problem, searcher: Searcher, first: int, named: Any) -> int:
    """The start that the plan names, or else the first that suits it.

    A `Result` may come from another problem, whose start this one does not have.
    """
    indices = problem.ground.indices
    if named is not None and named in indices:
        start = indices[named]
        if start in searcher.starts and searcher.kind.moves[start, first]:
            return start
    return searcher.start_before(first)
