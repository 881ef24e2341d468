"""The improver: good plans for any problem at any size, by annealing.

_improver.py   how a budget is spent; _setting.py, _team.py, _target.py: the problem as arrays
first plans    _seeds.py, _walk.py, _lookahead.py, _spirals.py
any target     _timed.py: the annealer; _fields.py: what a change is worth; _edits.py
a still one    _untimed.py: the annealer; _changes.py, _tours.py. Where the time of a search
               does not matter, a plan is a tour, and a change costs nothing for later steps
_reroute.py    a searcher's whole path anew, where small changes do not suffice
_apart.py      the clashes of a team that must keep apart
_bound.py      a quick upper bound
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import networkx as nx
import numpy as np

from ..._errors import InputError
from ...problem import Plan, Problem, Tracks
from .._meter import Limits, Meter
from .._method import EVERY_KEY, Method
from ._bound import quick_bound as quick_bound
from ._improver import Improver as Improver
from ._setting import setting_of
from ._walk import Walker

_FIRST_WORK = 1e7
ROUND_GROWTH = 4


def growing_rounds(meter: Meter, work: float, last_within: float) -> Iterator[tuple[float, bool]]:
    """The work of each round after one of `work`, and whether it is the last, until the end.

    Short rounds come first, so that Ctrl-C or a gap finds a good plan. But one long anneal beats
    several short ones, so a round takes all that is left if that is within so many times its work.
    """
    while not (meter.closed or meter.must_stop()):
        is_last = meter.work_left < last_within * ROUND_GROWTH * work
        work = meter.work_left if is_last else ROUND_GROWTH * work
        yield work, is_last


def fill_greedily(meter: Meter, plan: Plan) -> float:
    """Fill the steps of `plan` that are -1 with the largest gains at hand. Returns its value."""
    team, _, target = setting_of(meter)
    walked = Walker(meter, team, target).finish(team.rows_of(plan))
    plan[:] = team.states_of(walked.plan)
    return walked.value


def _search(meter: Meter) -> None:
    if min(meter.limits.nodes, meter.limits.backtracks) < meter.work_left == np.inf:
        raise InputError("the method improve makes no nodes; give it a limit on time or work")
    improver = Improver(meter)
    improver.run(_FIRST_WORK)
    quick_bound(meter)
    for work, is_last in growing_rounds(meter, _FIRST_WORK, last_within=10):
        improver.run(np.inf if is_last else work)


@cache
def _exercise_kernels() -> None:
    walks = [{"prior": "uniform", "motion": {"stay": stay}} for stay in (0.5, 1)]
    targets: list[dict[str, Any]] = [*walks, {"motion": {"tracks": Tracks([[1, 2, 3, 4]])}}]
    for target in targets:
        toy = Problem(nx.cycle_graph(9), start=0, pod=0.5, horizon=4, radius=1, **target)
        meter = Meter(toy, Limits())
        Improver(meter).run(3e6)
        quick_bound(meter)


IMPROVE = Method(
    search=_search,
    takes=EVERY_KEY,
    exercises=(_exercise_kernels,),
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
