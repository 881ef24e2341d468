"""Sets up the compiled search and runs it, a chunk of work at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..._errors import InputError
from ...problem import Classic
from .._bounds._registry import Bound, Order, PathBound, TableBound, TableOrder
from .._bounds._visible_target import layer_work
from .._kernels._lanes import LANES, LINE_BYTES, lane_array, padded_array
from .._kernels._rows import empty_reach, model_of
from .._meter import BYTES_PER_GB, CHUNK_WORK, Meter
from .._result import Incumbent
from ._kernels import FOUND, WORK, Guide, Stack, advance, expand, open_ceiling

_SETUP_WORK = 500_000
_FIRST_CHUNK_WORK = 50_000
_IMPROVEMENTS_PER_CHUNK = 256


def _build_guide(
    meter: Meter, paths: Sequence[PathBound], lookups: Sequence[TableBound], order: Order
) -> Guide | None:
    """None if a limit is reached while the tables are built."""
    problem, size = meter.classic, meter.classic.size
    users = [*lookups, order] if isinstance(order, TableOrder) else lookups
    tables = padded_array(len(users), problem.horizon + 1, size, size)
    spans = np.zeros((*tables.shape[:-1], 2), np.uint32)
    for which, user in enumerate(users):
        for left, layer in zip(range(problem.horizon + 1), user.table(problem), strict=False):
            rows = layer.now if user is order else layer.ahead
            tables[which, left, :, :size] = rows
            used = rows > 0
            spans[which, left, :, 0] = used.argmax(axis=1) // LANES
            spans[which, left, :, 1] = (size - 1 - used[:, ::-1].argmax(axis=1)) // LANES + 1
            meter.work += layer_work(problem)
            if meter.must_stop():
                return None
    model = model_of(problem)
    weights = np.ones((len(paths), len(model.moves.weight)))
    weights[[path.discounted for path in paths]] = model.moves.weight
    return Guide(model, weights, tables, spans, len(lookups))


def _root_stack(problem: Classic, guide: Guide, incumbent: float) -> Stack:
    size, horizon = problem.size, problem.horizon
    widest = int(np.diff(guide.model.moves.start).max())
    bounds = len(guide.move_weights) + guide.table_bounds
    mass = padded_array(horizon, size)
    mass[0, :size] = problem.prior
    return Stack(
        counts=np.zeros(6, np.int64),
        best_value=np.array([incumbent]),
        best_path=np.zeros(horizon, np.int64),
        found_value=np.zeros(_IMPROVEMENTS_PER_CHUNK),
        found_counts=np.zeros((_IMPROVEMENTS_PER_CHUNK, WORK + 1), np.int64),
        cuts=np.zeros((bounds, horizon), np.int64),
        vertex=np.full(horizon, size),
        value=np.zeros(horizon),
        ceiling=np.ones(horizon),
        mass=mass,
        children=np.zeros((horizon, widest), np.uint32),
        tried=np.zeros(horizon, np.int64),
        child_bounds=np.zeros((horizon, bounds, widest)),
        scores=np.zeros(widest),
        dot=np.zeros(size),
        dot_stamp=np.zeros(size, np.int64),
        lane_mass=lane_array(horizon if len(guide.move_weights) else 0, size),
        lane_longest=lane_array(2, size),
    )


def _require_stack_memory(meter: Meter, *, with_lanes: bool) -> None:
    cells = meter.classic.size * meter.classic.horizon
    needed = cells * (8 + LINE_BYTES * with_lanes) / BYTES_PER_GB
    if needed > meter.limits.gigabytes:
        raise InputError(
            f"depth-first search needs {needed:,.3g} GB for this problem, over the memory limit "
            f"of {meter.limits.gigabytes:g} GB; raise the limit, or use the sweep"
        )


def _collect(meter: Meter, stack: Stack, work_before: int, seconds_before: float) -> None:
    """Pass on a chunk's counts and improvements. Kernels have no clock, so times go by work."""
    meter.nodes, meter.backtracks, meter.work = stack.counts[: WORK + 1].tolist()
    pace = (meter.seconds - seconds_before) / max(1, meter.work - work_before)
    found, path = stack.counts[FOUND], stack.best_path.tolist()
    for value, (nodes, backtracks, work) in zip(
        stack.found_value[:found].tolist(), stack.found_counts[:found].tolist(), strict=True
    ):
        seconds = seconds_before + pace * (work - work_before)
        meter.note(Incumbent(value, nodes, backtracks, work, seconds), path)
    stack.counts[FOUND] = 0


def search_compiled(
    meter: Meter, bounds: Sequence[Bound], order: Order
) -> tuple[bool, NDArray[np.int64]]:
    """Return whether the search finished, and the cuts by bound and depth."""
    problem, limits = meter.classic, meter.limits
    paths = [bound for bound in bounds if isinstance(bound, PathBound)]
    lookups = [bound for bound in bounds if isinstance(bound, TableBound)]
    _require_stack_memory(meter, with_lanes=bool(paths))
    cuts = np.zeros((len(bounds), problem.horizon), np.int64)
    meter.work += _SETUP_WORK
    guide = _build_guide(meter, paths, lookups, order)
    if guide is None:
        return False, cuts
    stack, reach = (
        _root_stack(problem, guide, meter.value),
        empty_reach(guide.model.moves, guide.model.incoming, problem.horizon),
    )
    stack.counts[WORK] = meter.work
    expand(guide, stack, reach, 0)
    chunk, finished = _FIRST_CHUNK_WORK, False
    while not finished:
        work_before, seconds_before = meter.work, meter.seconds
        stops = [limits.nodes, limits.backtracks, min(limits.work, meter.work + chunk)]
        finished = advance(
            guide, stack, reach, np.ceil(np.minimum(stops, 2.0**62)).astype(np.int64)
        )
        _collect(meter, stack, work_before, seconds_before)
        meter.tighten(open_ceiling(guide, stack))
        if not finished and meter.must_stop():
            break
        chunk = min(2 * chunk, CHUNK_WORK)
    cuts[[bounds.index(bound) for bound in [*paths, *lookups]]] = stack.cuts
    return finished, cuts
