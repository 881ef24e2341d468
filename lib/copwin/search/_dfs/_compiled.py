"""Sets up the compiled search and runs it, a chunk of work at a time."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..._errors import InputError
from ...problem import Classic
from .._bounds._registry import TIE, Bound, Order, PathBound, TableBound, TableOrder
from .._bounds._visible_target import layer_work, row_blocks
from .._kernels._lanes import LANES, LINE_BYTES, lane_array, padded_array
from .._kernels._rows import Reach, empty_reach, model_of
from .._kernels._watch import Watch, new_tally
from .._meter import BYTES_PER_GB, CHUNK_WORK, Meter
from .._result import Incumbent
from ._kernels import (
    COLLECTED,
    COUNTS,
    DEPTH,
    FOUND,
    WORK,
    Guide,
    Stack,
    advance,
    expand,
    open_ceiling,
)

_SETUP_WORK = 500_000
_FIRST_CHUNK_WORK = 50_000
_IMPROVEMENTS_PER_CHUNK = 256


def _build_guide(
    watch: Watch, paths: Sequence[PathBound], lookups: Sequence[TableBound], order: Order
) -> Guide | None:
    """None if a limit is reached while the tables are built."""
    meter, problem, size = watch.meter, watch.meter.classic, watch.meter.classic.size
    users = [*lookups, order] if isinstance(order, TableOrder) else lookups
    tables = padded_array(len(users), problem.horizon + 1, size, size)
    spans = np.zeros((*tables.shape[:-1], 2), np.uint32)
    for which, user in enumerate(users):
        layers = user.table(problem, watch.look)
        for left in range(problem.horizon + 1):
            watch.before(layer_work(problem))
            layer = next(layers)
            for block in row_blocks(problem, watch.look):
                rows = (layer.now if user is order else layer.ahead)[block]
                tables[which, left, block, :size] = rows
                used, span = rows > 0, spans[which, left, block]
                span[:, 0] = used.argmax(axis=1) // LANES
                span[:, 1] = (size - 1 - used[:, ::-1].argmax(axis=1)) // LANES + 1
            meter.spend(layer_work(problem))
            if meter.must_stop():
                return None
    watch.before(problem.moves.nnz + problem.motion.nnz)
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
        counts=np.zeros(len(COUNTS), np.int64),
        tally=new_tally(),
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
    nodes, backtracks, work = stack.counts[: WORK + 1].tolist()
    meter.spend(work - meter.work, nodes - meter.nodes, backtracks - meter.backtracks)
    pace = (meter.seconds - seconds_before) / max(1, meter.work - work_before)
    found, path = stack.counts[FOUND], stack.best_path.tolist()
    for value, (nodes, backtracks, work) in zip(
        stack.found_value[:found].tolist(), stack.found_counts[:found].tolist(), strict=True
    ):
        seconds = seconds_before + pace * (work - work_before)
        meter.note(Incumbent(value, nodes, backtracks, work, seconds), path)
    stack.counts[FOUND] = 0


def _search(watch: Watch, guide: Guide, stack: Stack, reach: Reach) -> None:
    meter, limits, counts = watch.meter, watch.meter.limits, stack.counts
    counts[WORK] = meter.work

    def run(kernel: Callable[..., object], argument: object) -> bool:
        """Call a kernel and pass on what it found. False if it was abandoned."""
        counts[COLLECTED], seconds_before = meter.work, meter.seconds

        def call() -> int:
            kernel(guide, stack, reach, argument)
            return counts[WORK] - counts[COLLECTED]

        work, ended = watch.run(call, stack.tally)
        counts[WORK] = counts[COLLECTED] + work
        _collect(meter, stack, meter.work, seconds_before)
        return ended

    if not run(expand, 0):
        return
    chunk = _FIRST_CHUNK_WORK
    while True:
        stops = [limits.nodes, limits.backtracks, min(limits.work, meter.work + chunk)]
        if not run(advance, np.ceil(np.minimum(stops, 2.0**62)).astype(np.int64)):
            # The node that was half expanded becomes an untried child again.
            counts[DEPTH] -= 1
            stack.tried[counts[DEPTH]] -= 1
        meter.tighten(open_ceiling(guide, stack), TIE)
        if counts[DEPTH] < 0 or meter.must_stop():
            return
        chunk = min(2 * chunk, CHUNK_WORK)


def search_compiled(meter: Meter, bounds: Sequence[Bound], order: Order) -> NDArray[np.int64]:
    """Returns the cuts by bound and depth."""
    problem = meter.classic
    paths = [bound for bound in bounds if isinstance(bound, PathBound)]
    lookups = [bound for bound in bounds if isinstance(bound, TableBound)]
    _require_stack_memory(meter, with_lanes=bool(paths))
    cuts = np.zeros((len(bounds), problem.horizon), np.int64)
    meter.spend(_SETUP_WORK)
    watch = Watch(meter)
    guide = _build_guide(watch, paths, lookups, order)
    if guide is None:
        return cuts
    watch.before(problem.moves.nnz + 2 * problem.motion.nnz)
    stack = _root_stack(problem, guide, meter.value)
    reach = empty_reach(guide.model.moves, guide.model.incoming, problem.horizon)
    _search(watch, guide, stack, reach)
    cuts[[bounds.index(bound) for bound in [*paths, *lookups]]] = stack.cuts
    return cuts
