"""The improver: good plans for any problem at any size, by annealing.

_improver.py   how a budget is spent; _exploring.py: which short job comes next
_annealing.py  one schedule; _heats.py: many; _shortlist.py: which plan gets a longer one
as arrays      _setting.py, _team.py, _target.py
first plans    _seeds.py, _walk.py, _lookahead.py, _spirals.py
any target     _timed.py: the annealer; _fields.py: what a change is worth; _edits.py;
               _view.py: the part of the target that it looks at
a still one    _untimed.py: the annealer; _changes.py, _tours.py. Where the time of a search
               does not matter, a plan is a tour, and a change costs nothing for later steps
_kicks.py      larger changes to a tour
_stills.py     a still target in place of a moving one, for a sketch
_detours.py    a searcher sent to other ground; _mixing.py: a team from the paths of many plans
_fronts.py     the same ground in another order
_replies.py    a searcher's whole path anew; _prospects.py: its guide; _reroute.py: for several
               searchers in turn; _rebuilding.py: a search by such steps
_apart.py      the clashes of a team that must keep apart
_bound.py      a quick upper bound
"""

from functools import cache
from typing import Any

import numpy as np

from ..._errors import InputError
from ...problem import Plan, Problem, Tracks
from .._budget import ROUND_GROWTH, Budget, growing_rounds
from .._meter import Limits, Meter
from .._method import EVERY_KEY, Method
from ._bound import quick_bound as quick_bound
from ._fronts import behind_a_front
from ._improver import Improver as Improver
from ._walk import Walker

_FIRST_WORK = 1e7


def fill_greedily(meter: Meter, plan: Plan) -> float:
    """Fill the steps of `plan` that are -1 with the largest gains at hand. Returns its value."""
    walker = Walker(meter)
    walked = walker.finish(walker.team.rows_of(plan))
    plan[:] = walker.team.states_of(walked.plan)
    return walked.value


def _search(meter: Meter) -> None:
    if meter.limits.counts_nodes and meter.work_left == np.inf:
        raise InputError("the method improve makes no nodes; give it a limit on time or work")
    improver = Improver(meter)
    improver.run(first := Budget(meter, _FIRST_WORK), is_early=first.is_early)
    quick_bound(meter)
    for budget in growing_rounds(meter, ROUND_GROWTH * _FIRST_WORK, last_within=10):
        improver.run(budget, is_early=budget.is_early)


@cache
def _exercise_kernels() -> None:
    walks = [{"prior": "uniform", "motion": {"stay": stay}} for stay in (0.5, 1)]
    targets: list[dict[str, Any]] = [*walks, {"motion": {"tracks": Tracks([[1, 2, 3, 4]])}}]
    for target in targets:
        # Wide enough for the timed annealer to look at a part of it.
        toy = Problem("king:15x15", start=112, pod=0.5, horizon=4, radius=1, **target)
        meter = Meter(toy, Limits())
        Improver(meter).run(Budget(meter, 6e6))
        quick_bound(meter)
    toy = Problem("king:5x5", start=12, prior="uniform", pod=0.9, motion={"stay": 0.9}, horizon=20)
    walker = Walker(Meter(toy, Limits()))
    behind_a_front(walker, walker.finish(walker.team.past).plan)


IMPROVE = Method(
    search=_search,
    takes=EVERY_KEY,
    exercises=(_exercise_kernels,),
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
