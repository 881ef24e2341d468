"""Bounds one partial plan by rounds of cuts, and keeps the best cuts for choosing its moves.

Any x gives a true bound, so all that is tuned here affects speed alone. x starts from the parent's
and moves toward the longest paths: by mirror descent, or by Frank-Wolfe steps, which need no memory
but x.
"""

from typing import NamedTuple

from ..._jit import subroutine
from .._kernels._rows import Floats
from ._counted import counted_cut, discount_arcs
from ._cyclic import Cycle, cyclic_cut
from ._layout import Layout
from ._lines import Lines
from ._log import Log, round_meetings, write_cut
from ._paths import drop_nodes, first_arc, forget_discounts, longest_paths, step_toward_paths
from ._scope import Point, Scope, focus, measure
from ._steering import Steering, follow_x, steer

KEPT_CUTS = 8


class Rounds(NamedTuple):
    """Round k moves x by `pace / (k + delay)`, or as `steer` says. After `patience` rounds, it
    stops once x itself is worth more than the cutoff: no cut can then close the point. Discounts
    are made anew only once in `discount_every` rounds, and when a round may be the last. To keep a
    proof short, only those rounds give it bounds, whether or not there are discounts."""

    first: int
    last: int
    patience: int
    pace: float
    delay: float
    discount_every: int = 3


class Kept(NamedTuple):
    """A joint move is bounded by `bounds[cut]` less each `losses[searcher, move, cut]`."""

    bounds: Floats
    losses: Floats


@subroutine
def _keep(layout: Layout, scope: Scope, point: Point, kept: Kept, cut: int, bound: float) -> None:
    arcs, kept.bounds[cut] = layout.arcs, bound
    for searcher, place in enumerate(point.places):
        longest = first_arc(layout, scope, place)[1]
        for move, head in enumerate(arcs.index[arcs.start[place] : arcs.start[place + 1]]):
            kept.losses[searcher, move, cut] = longest - scope.longest[head]


@subroutine
def _loosest(kept: Kept) -> int:
    """The cut to give up next. The first stays: it has no rounding to allow for."""
    loosest = 1
    for cut in range(2, KEPT_CUTS):
        if kept.bounds[cut] > kept.bounds[loosest]:
            loosest = cut
    return loosest


@subroutine
def tighten(
    layout: Layout,
    lines: Lines,
    scope: Scope,
    point: Point,
    kept: Kept,
    rounds: Rounds,
    cutoff: float,
    mass: float,
    log: Log | None,
    frank_wolfe: bool | None,
    steering: Steering | None,
    cycle: Cycle | None,
) -> tuple[float, int]:
    """Returns the least bound on the point, and the work.

    `scope.fresh` must sum to `mass`, and `scope.worth` hold the mass if nothing is searched.
    One of `frank_wolfe` and `steering` moves x, and the other is None, so that its code is not
    compiled. With a `cycle`, the cuts are cyclic ones.
    """
    if layout.discounted:
        forget_discounts(layout, scope, point)
    length = longest_paths(layout, scope, point)
    in_scope, cut_work, path_work = measure(layout, scope, point)
    work, least = 3 * path_work + 300, point.value + min(mass, length)
    if least <= cutoff:
        return least, work
    for cut in range(KEPT_CUTS if rounds.first == 0 else 1):
        _keep(layout, scope, point, kept, cut, point.value + length)
    base, dropped = point.value + layout.rounding * (mass + (1 + layout.discounted) * length), 0
    counted_at, every_round = point, not layout.discounted
    if log is not None:
        counted_at = Point(point.step, point.places, point.value, point.alive, log.rounded)
        every_round = False
    for turn in range(rounds.first, rounds.last):
        if log is not None:
            round_meetings(layout, scope, point, log)
        if cycle is None:
            constant = counted_cut(layout, lines, scope, counted_at)
        else:
            constant = cyclic_cut(layout, cycle, scope, counted_at)
        # Discounts change slowly. Old ones will do to steer x, but only new ones give a bound.
        is_due = (turn - rounds.first) % rounds.discount_every == 0 or turn + 1 == rounds.last
        is_bound = is_due or every_round
        if is_due and layout.discounted:
            discount_arcs(layout, lines, scope, point)
        bound = base + constant + longest_paths(layout, scope, point)
        if frank_wolfe is not None:
            rate = rounds.pace / (turn + rounds.delay)
            reached = step_toward_paths(layout, scope, point, rate, lines.top_chance)
        if steering is not None:
            reached = follow_x(layout, scope, point, steering, turn - rounds.first)
            reached *= lines.top_chance
            if bound > cutoff:
                pace = rounds.pace / (lines.top_chance * max(bound - base - constant, 1e-30))
                steer(layout, scope, point, steering, pace, turn + rounds.delay, lines.top_chance)
                work += 2 * path_work
        hopeless = turn >= rounds.patience and point.value + constant + reached > cutoff
        work += cut_work + path_work + 100
        if not is_bound:
            if bound > cutoff and not hopeless:
                continue
            if layout.discounted:
                discount_arcs(layout, lines, scope, point)
                bound = base + constant + longest_paths(layout, scope, point)
        if log is not None:
            write_cut(layout, scope, point, log)
        work += layout.discount_work * layout.discounted * path_work
        least = min(least, bound)
        if least <= cutoff:
            break
        loosest = _loosest(kept)
        if bound < kept.bounds[loosest]:
            _keep(layout, scope, point, kept, loosest, bound)
        if turn % 2 or hopeless or not every_round:
            dropped += drop_nodes(layout, scope, point, bound - cutoff)
            work += path_work
        if hopeless:
            break
        if 4 * dropped > in_scope:
            focus(layout, scope, point)
            work, dropped = work + cut_work + path_work, 0
            in_scope, cut_work, path_work = measure(layout, scope, point)
    return least, work
