"""Counted cuts for one searcher, with a state in each lane.

Let x say how often each node is expected to be met. There a trajectory's count rises by R x,
rounded at random. Its final level picks one of the lines of `_kernels/_lines.py`. The count does
not depend on the plan, so **for any x** a plan gains at most

    constant     the mean of the lines' constants
    at (k, v)    pod f . e
    on v -> v'   - pod[v] M[v, v'] pod[v'] f . e0'

f is the mass by level, and e the slope that it can expect. The last term is dmean's discount, which
holds on line 0. Every other line has a slope of at most q, so `e0 = (e - q) / p` is at most the
chance of ending on that one.

All is in single precision, and `constant` includes what rounding can have taken off the whole.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, subroutine
from ...problem import Classic
from .._kernels._lanes import (
    SINGLE_LANES,
    any_above,
    if_above,
    lane_array,
    larger,
    load,
    multiply_add,
    smaller,
    splat,
    store,
)
from .._kernels._lines import mean_lines
from .._kernels._rows import Ball, Indices, Integers, Model, Rows, near
from .._kernels._watch import tick
from ._arrays import IDLE
from ._scope import Alive
from ._window import Window

Singles = NDArray[np.float32]

LEVELS, _EVEN_GAPS = 12, 7
_BLOCK = 4  # levels that are moved together
_TINY = 1e-30
_ULP = 2.0**-23


class Count(NamedTuple):
    resolution: float  # R
    ease: Singles  # by level: the chance that a unit of rise leaves it
    slope: Singles
    growth: Singles  # of the constant, from a level to the next
    plain: int  # the discount is taken on so many levels, which mostly end on line 0
    step_rounding: float  # the relative error that one step of both passes can add


def count_for(model: Model) -> Count:
    """The first levels lie 1 / R meetings apart. Later ones widen, until few would be missed."""
    p = model.top_pod
    resolution, most = 3 + 4.5 * p, min(12, 2 - 1.5 / np.log1p(-min(p, 0.999)))
    powers = np.maximum(0, np.arange(1, LEVELS) - _EVEN_GAPS)
    gaps = np.linspace(1, 4, 200)[:, None] ** powers / resolution
    gaps = gaps[np.abs(gaps.sum(axis=1) - most).argmin()]
    slope, constant = mean_lines(model.top_pod, np.append(0, gaps.cumsum()))
    widest = max(np.diff(rows.start).max() for rows in (model.incoming, model.outgoing))
    return Count(
        resolution=float(resolution),
        ease=(gaps[0] / gaps).astype(np.float32),
        slope=slope.astype(np.float32),
        growth=np.maximum(np.diff(constant), 0).astype(np.float32),
        plain=int(np.count_nonzero(slope > 1 - 0.7 * model.top_pod)),
        step_rounding=_ULP * (int(widest) + 3 * resolution + 12),
    )


class CutLanes(NamedTuple):
    """The last axis is the lane. Steps count from 1."""

    state: Integers
    rounds: Integers
    ball: Ball
    start: Singles  # [vertex]: the state's mass
    meetings: Singles  # [step, vertex]: x
    counted: Singles  # [step, vertex * LEVELS + level]: f
    expected: Singles  # [2, vertex * LEVELS + level]: e
    on_first_line: Singles  # [2, vertex * LEVELS + level]: p e0
    longest: Singles  # [2, vertex], by the step's parity
    choice: Singles  # [step, vertex]: the rank of the longest path's next move
    share: Singles  # [step, vertex]: how much of a meeting that path makes here
    constant: Singles
    reached: Singles  # what x itself is worth under the cut
    rate: Singles


def new_cut_lanes(problem: Classic) -> CutLanes:
    size, steps = problem.size, problem.horizon + 1

    def lanes(*shape: int) -> Singles:
        return lane_array(*shape, dtype=np.float32)

    return CutLanes(
        state=np.full(SINGLE_LANES, IDLE),
        rounds=np.zeros(SINGLE_LANES, np.int64),
        ball=Ball(np.zeros(size, np.uint32), np.zeros(2 * steps, np.uint32)),
        start=lanes(size),
        meetings=lanes(steps, size),
        counted=lanes(steps, size * LEVELS),
        expected=lanes(2, size * LEVELS),
        on_first_line=lanes(2, size * LEVELS),
        longest=lanes(2, size),
        choice=lanes(steps, size),
        share=lanes(steps, size),
        constant=lanes(),
        reached=lanes(),
        rate=lanes(),
    )


@subroutine
def _gather_levels(rows: Rows, vertices: Indices, source: Singles, out: Singles) -> int:
    """`out = rows @ source` on `vertices`, at every level. Returns the work."""
    entries = 0
    for vertex in vertices:
        first, last = rows.start[vertex], rows.start[vertex + 1]
        for level in range(0, LEVELS, _BLOCK):
            a = b = c = d = splat(out, 0.0)
            for entry in range(first, last):
                at, weight = rows.index[entry] * LEVELS + level, rows.weight[entry]
                a = multiply_add(load(source, at), weight, a)
                b = multiply_add(load(source, at + 1), weight, b)
                c = multiply_add(load(source, at + 2), weight, c)
                d = multiply_add(load(source, at + 3), weight, d)
            at = vertex * LEVELS + level
            store(out, at, a)
            store(out, at + 1, b)
            store(out, at + 2, c)
            store(out, at + 3, d)
        entries += 2 + as_int(last - first)
    return entries * LEVELS * 3 // 4


@subroutine
def forward(window: Window, count: Count, cut: CutLanes, left: int, tally: Integers) -> int:
    """Fill in f and the constant. Returns the work."""
    ball, constant = cut.ball, splat(cut.start, 0.0)
    work = sums = 0
    if window.outside >= 0:
        store(cut.start, window.outside, splat(cut.start, window.inflow[left, window.outside]))
    for step in range(1, left + 1):
        counted, needed = cut.counted[step], near(ball, 2 * left - step)
        if step == 1:
            for vertex in needed:
                store(counted, vertex * LEVELS, load(cut.start, vertex))
                for level in range(1, LEVELS):
                    store(counted, vertex * LEVELS + level, splat(counted, 0.0))
        else:
            before, incoming = cut.counted[step - 1], window.model.incoming
            work += tick(tally, _gather_levels(incoming, needed, before, counted))
            for vertex in needed[: len(needed) * (window.outside >= 0)]:
                at = vertex * LEVELS
                store(counted, at, load(counted, at) + window.inflow[left - step + 1, vertex])
        meetings, stages = cut.meetings[step], 0
        for vertex in near(ball, step):
            rise, at = load(meetings, vertex) * count.resolution, vertex * LEVELS
            while any_above(rise, 0.0):
                unit = smaller(larger(rise, 0.0), 1.0)
                rising, grown = splat(counted, 0.0), splat(counted, 0.0)
                for level in range(LEVELS - 1):
                    here, up = load(counted, at + level), unit * count.ease[np.uint64(level)]
                    store(counted, at + level, multiply_add(here, 1.0 - up, rising))
                    rising = here * up
                    grown = multiply_add(rising, count.growth[np.uint64(level)], grown)
                store(counted, at + LEVELS - 1, load(counted, at + LEVELS - 1) + rising)
                constant, rise, stages = constant + grown, rise - 1.0, stages + 1
        work += tick(tally, stages * (2 * LEVELS + 4))
        sums += stages
    store(cut.constant, 0, constant * np.exp(_ULP * (sums + LEVELS) + left * count.step_rounding))
    return work


@subroutine
def backward(
    model: Model, alive: Alive, count: Count, cut: CutLanes, left: int, tally: Integers
) -> int:
    """Fill in the longest paths, which begin in `longest[1]`, and shrink x by the rate."""
    moves, p, work = model.moves, model.top_pod, 0
    reached = scale = zero = splat(cut.start, 0.0)
    kept = 1.0 - load(cut.rate, 0)
    for step in range(left, 0, -1):
        now, then, searched = step % 2, 1 - step % 2, near(cut.ball, step)
        counted, meetings, expected = cut.counted[step], cut.meetings[step], cut.expected[now]
        longest, later = cut.longest[now], cut.longest[then]
        plain, plain_later = cut.on_first_line[now], cut.on_first_line[then]
        choices, shares, heaviest, lines = cut.choice[step], cut.share[step], zero, 0
        if step < left:
            lines = _gather_levels(model.outgoing, searched, cut.expected[then], expected)
        for vertex in searched:
            at, pod, worth, mass = vertex * LEVELS, model.pod[vertex], zero, zero
            leak = np.float32(max(0.0, model.leak[vertex]) if step < left else 1.0)
            for level in range(LEVELS):
                here, slope = load(counted, at + level), count.slope[np.uint64(level)]
                onward = (load(expected, at + level) if step < left else zero) + leak * slope
                store(expected, at + level, onward)
                worth, mass = multiply_add(here, onward, worth), mass + here
            best, choice, overlap = zero, zero, zero
            if not alive[left - step, vertex]:
                best = splat(later, -np.inf)
            elif step < left:
                first, last = moves.start[vertex], moves.start[vertex + 1]
                best = splat(later, -np.inf)
                for move in range(first, last):
                    head, again = moves.index[move], zero
                    for level in range(count.plain):
                        ending = load(plain_later, head * LEVELS + level)
                        again = multiply_add(load(counted, at + level), ending, again)
                    again = again * (pod / p * (1 - moves.weight[move]))
                    length = load(later, head) - again
                    choice = if_above(length, best, as_int(move - first), choice)
                    overlap, best = if_above(length, best, again, overlap), larger(length, best)
                lines += as_int(last - first) * (count.plain + 4) * 3 // 4
            store(longest, vertex, multiply_add(worth, pod, best))
            store(choices, vertex, choice)
            store(shares, vertex, pod / p - overlap / multiply_add(worth, p, _TINY))
            heaviest, x = larger(mass * pod, heaviest), load(meetings, vertex)
            reached, rise = multiply_add(x, worth, reached), x * count.resolution
            store(meetings, vertex, x * kept)
            while any_above(rise, 0.0):
                unit, here = smaller(larger(rise, 0.0), 1.0), load(expected, at)
                for level in range(LEVELS - 1):
                    above, up = load(expected, at + level + 1), unit * count.ease[np.uint64(level)]
                    store(expected, at + level, multiply_add(here, 1.0 - up, above * up))
                    here = above
                rise, lines = rise - 1.0, lines + 2 * LEVELS + 4
            for level in range(count.plain):
                store(plain, at + level, larger(load(expected, at + level) - (1 - p), 0.0))
        scale = scale + heaviest
        work += tick(tally, lines + (LEVELS + 12) * len(searched))
    constant = load(cut.constant, 0)
    store(cut.reached, 0, multiply_add(reached, p, constant))
    rounding = 2 * np.expm1((left + 2) * count.step_rounding + _ULP * LEVELS)
    store(cut.constant, 0, multiply_add(scale, rounding, constant) + _TINY)
    return work
