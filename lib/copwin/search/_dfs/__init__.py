"""Depth-first branch and bound, as in chapter 4 of Simard (2016).

It branches on x_1, x_2, ... in time order, and cuts a child when its value so far plus a bound
cannot beat the incumbent. `nodes` counts children; `backtracks` counts cut children and full plans.
"""

from collections.abc import Mapping

from .._bounds import BOUNDS, ORDERS, Bound, Order, TableBound, TableOrder
from .._greedy import offer_greedy_plan
from .._meter import Meter
from .._result import Result
from .._tables import require_table_memory
from ._compiled import search_compiled
from ._plain import search_plainly


def depth_first(meter: Meter, bounds: Mapping[str, Bound], order: Order) -> Result:
    """Search with the least of `bounds`: compiled, unless a user's function takes part."""
    parts = [*bounds.values(), order]
    if tables := sum(isinstance(part, TableBound | TableOrder) for part in parts):
        require_table_memory(meter.problem, meter.limits.gigabytes, tables)
    built_in = all(part in [*BOUNDS.values(), *ORDERS.values()] for part in parts)
    search = search_compiled if built_in else search_plainly
    finished, cuts = search(meter, list(bounds.values()), order)
    if not meter.path:
        offer_greedy_plan(meter)
    cuts_by_name = {name: tuple(row) for name, row in zip(bounds, cuts.tolist(), strict=True)}
    return meter.result(proved=finished, cuts=cuts_by_name)
