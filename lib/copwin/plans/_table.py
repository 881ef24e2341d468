"""A plan step by step."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..problem import Problem, plan_states, steps

if TYPE_CHECKING:
    import pandas as pd


class PlanRow(NamedTuple):
    """`gain` is the chance that this search finds the target; `total`, this or an earlier one."""

    step: int
    vertex: Hashable
    gain: float
    total: float


def plan_rows(problem: Problem, path: Iterable[Hashable]) -> list[PlanRow]:
    """A row for each search, counted from 1."""
    rows, total = [], 0.0
    for number, step in enumerate(steps(problem, path), start=1):
        total += step.gain
        rows.append(PlanRow(number, step.vertex, step.gain, total))
    return rows


def plan_table(problem: Problem, path: Iterable[Hashable]) -> "pd.DataFrame":
    """Each search's `vertex`, its `gain` and the `total` so far, indexed by `step` from 1."""
    import pandas as pd  # The command line prints plans without paying for this import.

    return pd.DataFrame(plan_rows(problem, path)).set_index("step")


def route_indices(problem: Problem, path: Iterable[Hashable]) -> list[int]:
    """The indices of the first start that suits a plan, and then of its vertices."""
    searches = plan_states(problem, path)[0].tolist()
    return [problem.core.searchers[0].start_before(searches[0]), *searches]
