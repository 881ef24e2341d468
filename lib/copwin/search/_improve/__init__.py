"""The improver: good plans for any problem at any size, by annealing."""

from functools import cache
from typing import Any

import networkx as nx
import numpy as np

from ..._errors import InputError
from ...problem import Problem, Tracks
from .._meter import Limits, Meter
from .._method import GENERAL, Method
from ._bound import quick_bound as quick_bound
from ._improver import Improver as Improver

_FIRST_WORK = 1e7
_GROWTH = 4


def _search(meter: Meter) -> None:
    if min(meter.limits.nodes, meter.limits.backtracks) < meter.work_left == np.inf:
        raise InputError("the method improve makes no nodes; give it a limit on time or work")
    improver, work = Improver(meter), _FIRST_WORK
    improver.run(work)
    quick_bound(meter, max(2e8, min(meter.work_left / 20, 5e9)))
    while not (meter.closed or meter.must_stop()):
        work, left = work * _GROWTH, meter.work_left
        # Short rounds come first, so that Ctrl-C or a gap finds a good plan. The last gets most.
        improver.run(work if left > 10 * work else np.inf)


@cache
def _warm_up() -> None:
    walks = [{"prior": "uniform", "motion": {"stay": stay}} for stay in (0.5, 1)]
    targets: list[dict[str, Any]] = [*walks, {"motion": {"tracks": Tracks([[1, 2, 3, 4]])}}]
    for target in targets:
        toy = Problem(nx.cycle_graph(9), start=0, pod=0.5, horizon=4, radius=1, **target)
        meter = Meter(toy, Limits())
        Improver(meter).run(3e6)
        quick_bound(meter)


IMPROVE = Method(
    search=_search,
    takes=GENERAL,
    warm_up=_warm_up,
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
