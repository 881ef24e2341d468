"""Secant cuts: a bound that knows that searching the same mass again pays less each time.

Let p be the highest pod and q = 1 - p. A trajectory that a plan meets h times is found with
probability at most `1 - q^h`, which lies below its secant `1 - q^m (1 + p m) + q^m p h` for any
whole m. Let m count the marks on the trajectory, where (step k, vertex v) is marked with
probability `y[k, v]`, and use dmean in place of the secant when m = 0. Averaged over marks and
trajectories this is a constant plus a path's length, for any y in [0, 1]:

    constant     sum of p y f (1 - q e)
    at (k, v)    pod f (1 - p y) e
    on x -> x'   - pod[x] f0 (1 - y) M[x, x'] pod[x'] (1 - y') e0'

f is the mass that reaches (k, v) when each earlier mark scales it by q, and e is the same factor
for the later marks; f0 and e0 take q = 0.
"""

from typing import NamedTuple

import numpy as np

from ..._jit import as_int, subroutine
from ...problem import Classic
from .._kernels._lanes import lane_array, larger, load, multiply_add, splat, store
from .._kernels._rows import Ball, Floats, Indices, Model, Rows, near
from .._kernels._watch import tick
from ._arrays import Workspace
from ._window import Window


class CutLanes(NamedTuple):
    """`[step, vertex, lane]`, but for the last three. f is in the workspace's `mass`."""

    marks: Floats
    velocity: Floats
    missed_later: Floats  # e
    unmarked_before: Floats  # f0 (1 - y)
    unmarked_after: Floats  # (1 - y) e0
    drift: Floats  # the past's share of the gradient
    start: Floats  # [vertex, lane]
    constant: Floats  # [lane]
    rate: Floats  # [lane]


def new_cut_lanes(problem: Classic) -> CutLanes:
    size = problem.size
    by_step = {name: lane_array(problem.horizon + 1, size) for name in CutLanes._fields[:-3]}
    return CutLanes(**by_step, start=lane_array(size), constant=lane_array(), rate=lane_array())


@subroutine
def _gather_pair(
    rows: Rows, vertices: Indices, source: Floats, other: Floats, out: Floats, other_out: Floats
) -> int:
    """Two gathers in one walk over the matrix."""
    entries = 0
    for vertex in vertices:
        first, last = rows.start[vertex], rows.start[vertex + 1]
        arrived = other_arrived = splat(out, 0.0)
        for entry in range(first, last):
            index, weight = rows.index[entry], rows.weight[entry]
            arrived = multiply_add(load(source, index), weight, arrived)
            other_arrived = multiply_add(load(other, index), weight, other_arrived)
        store(out, vertex, arrived)
        store(other_out, vertex, other_arrived)
        entries += as_int(last - first)
    return 3 * entries // 2 + 3 * len(vertices)


@subroutine
def forward(window: Window, space: Workspace, cut: CutLanes, ball: Ball, left: int) -> int:
    """Fill in f and f0."""
    model, passed, arrived, work = window.model, space.rolling[0], space.rolling[1], 0
    if window.outside >= 0:
        store(cut.start, window.outside, splat(cut.start, window.inflow[left, window.outside]))
    for vertex in near(ball, 2 * left - 1):
        store(passed, vertex, load(cut.start, vertex))
        store(cut.unmarked_before[1], vertex, load(cut.start, vertex))
    for step in range(1, left + 1):
        mass, marks, unmarked = space.mass[step], cut.marks[step], cut.unmarked_before[step]
        for vertex in near(ball, step):
            here, mark = load(passed, vertex), load(marks, vertex)
            store(mass, vertex, here)
            store(passed, vertex, here * multiply_add(mark, -model.top_pod, 1.0))
            store(unmarked, vertex, load(unmarked, vertex) * (1.0 - mark))
        work += 4 * len(near(ball, step))
        if step < left:
            needed, following = near(ball, 2 * left - step - 1), cut.unmarked_before[step + 1]
            entries = _gather_pair(model.incoming, needed, passed, unmarked, arrived, following)
            work += tick(space.tally, entries)
            if window.outside >= 0:
                inflow = window.inflow[left - step]
                for vertex in needed:
                    store(arrived, vertex, load(arrived, vertex) + inflow[vertex])
                    store(following, vertex, load(following, vertex) + inflow[vertex])
                work += 2 * len(needed)
            passed, arrived = arrived, passed
    return work


@subroutine
def backward(model: Model, space: Workspace, cut: CutLanes, ball: Ball, left: int) -> int:
    """Fill in e and e0, the constant and the longest paths."""
    moves, p, passed, work = model.moves, model.top_pod, space.rolling[0], 0
    constant = splat(passed, 0.0)
    for step in range(left, 0, -1):
        missed, unmarked, reached = (
            cut.missed_later[step],
            cut.unmarked_after[step],
            near(ball, step),
        )
        mass, marks, longest = space.mass[step], cut.marks[step], space.longest[step]
        if step == left:
            for vertex in reached:
                store(missed, vertex, splat(missed, 1.0 - model.leak[vertex]))
                store(unmarked, vertex, splat(missed, 1.0 - model.leak[vertex]))
                store(longest, vertex, splat(missed, 0.0))
        else:
            later, unmarked_later = space.longest[step + 1], cut.unmarked_after[step + 1]
            entries = _gather_pair(
                model.outgoing, reached, passed, unmarked_later, missed, unmarked
            )
            before = cut.unmarked_before[step]
            for vertex in reached:
                found, best = load(before, vertex) * model.pod[vertex], splat(later, -np.inf)
                first, last = moves.start[vertex], moves.start[vertex + 1]
                for move in range(first, last):
                    head = moves.index[move]
                    again = load(unmarked_later, head) * (moves.weight[move] - 1)
                    best = larger(multiply_add(found, again, load(later, head)), best)
                store(longest, vertex, best)
                entries += 3 + 2 * as_int(last - first)
            work += tick(space.tally, entries)
        for vertex in reached:
            here, mark = load(mass, vertex), load(marks, vertex)
            miss = load(missed, vertex) + model.leak[vertex]
            through = miss * multiply_add(mark, -p, 1.0)
            constant = multiply_add(here * mark, multiply_add(miss, p - 1, 1.0), constant)
            store(missed, vertex, miss)
            store(passed, vertex, through)
            store(unmarked, vertex, (load(unmarked, vertex) + model.leak[vertex]) * (1.0 - mark))
            store(
                longest,
                vertex,
                multiply_add(here * model.pod[vertex], through, load(longest, vertex)),
            )
        work += tick(space.tally, 6 * len(reached))
    store(cut.constant, 0, constant * p)
    return work
