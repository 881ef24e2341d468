"""A plan that is built one move at a time, for heuristics and for reinforcement learning."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from ._core import Floats, Plan
from ._plan import Paths, plan_paths
from ._problem import Problem


class PartialPlan:
    """The first moves of a plan, and the mass that they leave. A new one has no moves.

    Within a step the searchers move one at a time, in any order, and the target moves after the
    last. A move is the number of the searcher's next state, and `vertices` says where that is.
    `after` returns a new plan, so one plan can be continued in many ways.

    Args:
        problem: The problem.

    Attributes:
        step: The number of steps that the whole team has made.
        waiting: The searchers, counted from 0, who have yet to move in this step. It is empty once
            the plan is complete.
        value: What the searches so far are worth.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> plan = PartialPlan(Problem("path:3", **keys))
        >>> plan.moves(0).tolist(), plan.gains(0).tolist()
        ([0, 1], [0.0, 0.5])
        >>> plan = plan.after(0, 1).after(0, 1)
        >>> plan.paths, plan.value, plan.mass.tolist()
        (((1, 1),), 0.75, [0.0, 0.25, 0.0])
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._core = core = problem.core
        self._mass, self._states = core.prior, core.fixed()
        self._moves: dict[int, NDArray[np.int32]] = {}
        self.step, self.value = 0, 0.0
        self.waiting = tuple(range(len(core.searchers)))

    def moves(self, searcher: int) -> NDArray[np.int32]:
        """A waiting searcher's legal moves, ascending.

        Each leaves the searcher a legal way to the last step. Under `apart` the others may block
        that way later, so that there are no moves.
        """
        if searcher not in self._moves:
            if searcher not in self.waiting:
                raise InputError(
                    f"searcher {searcher!r} is not one of those waiting to move, {self.waiting}"
                    if self.waiting
                    else "the plan is complete"
                )
            self._moves[searcher] = self._core.next_states(self._states, self.step, searcher)
            self._moves[searcher].flags.writeable = False
        return self._moves[searcher]

    def gains(self, searcher: int) -> Floats:
        """What each of `moves(searcher)` would add to `value`."""
        moves, core = self.moves(searcher), self._core
        found = core.gains(self._mass, self.step, core.searchers[searcher].kind, moves)
        return core.reward[self.step] * found

    def vertices(self, searcher: int, moves: ArrayLike) -> Any:
        """The index of the vertex that each move searches from, or -1 if under way or off duty."""
        return self._core.searchers[searcher].kind.sites.searches[np.asarray(moves, np.int64)]

    def after(self, searcher: int, move: int) -> "PartialPlan":
        """The plan with one more move, which must be among `moves(searcher)`."""
        if move not in (moves := self.moves(searcher).tolist()):
            raise InputError(
                f"step {self.step + 1}: {move} is not among the moves of searcher {searcher}, "
                f"{np.array(moves)}"
            )
        core, step, plan = self._core, self.step, copy(self)
        plan._mass, plan._states, plan._moves = self._mass.copy(), self._states.copy(), {}
        plan._states[searcher, step] = move
        found = core.search(plan._mass, step, core.searchers[searcher].kind, int(move))
        plan.value += float(core.reward[step] * found)
        plan.waiting = tuple(other for other in self.waiting if other != searcher)
        plan.step += not plan.waiting
        if not plan.waiting and plan.step < core.horizon:
            plan._mass, plan.waiting = core.move(plan._mass, step), tuple(range(len(plan._states)))
        return plan

    @property
    def mass(self) -> Floats:
        """For each vertex, the probability that the target is there and has not been found."""
        return self.mass_by_mode.sum(axis=0)

    @property
    def mass_by_mode(self) -> Floats:
        """The same with a row for each of the target's modes, or one row if it has none."""
        core = self._core
        return core.by_spot(self._mass, min(self.step, core.horizon - 1)).reshape(-1, core.size)

    @property
    def states(self) -> Plan:
        """The moves by searcher and step, with -1 for those still open, for `score_many`."""
        return self._states.copy()

    @property
    def paths(self) -> Paths:
        """The whole steps so far, by the names of the vertices, with None for no search."""
        return plan_paths(self._problem, self._states[:, : self.step], self._core)
