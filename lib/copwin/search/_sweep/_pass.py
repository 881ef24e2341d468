"""One pass of the sweep: every layer in turn, keeping at most so many states in each."""

from copy import copy
from functools import partial
from math import ceil, inf

import numpy as np

from .._kernels._lanes import LANES
from .._kernels._rows import Model
from .._meter import RELATIVE_TOLERANCE
from ._arrays import Layer
from ._children import Children
from ._crop import Crop
from ._cutting import apply_cuts
from ._dmean import follow_dmean
from ._dominance import NO_TIE, Rule
from ._effort import Effort, path_work
from ._expand import expand
from ._log import PassLog
from ._memory import state_bytes
from ._moves import layer_after, open_moves, survey, without_closed
from ._plans import Backpointers, offer_plan
from ._polish import Polisher
from ._region import DEAD, Alive
from ._rounding import rounding_of
from ._symmetry import alive_any_way
from ._workers import Scratch, Task, Workers

_LAYER_WORK = 80_000
_STATE_WORK = 200


class Pass:
    def __init__(
        self, workers: Workers, crop: Crop, model: Model, effort: Effort, polisher: Polisher
    ) -> None:
        self.polisher = polisher
        self.workers, self.crop, self.model, self.effort = workers, crop, model, effort
        self.meter = meter = workers.watch.meter
        self.lacked_memory = self.has_stalled = False
        self._backpointers = Backpointers(effort.symmetries)
        self._dropped = -inf  # the highest ceiling of an open move not taken
        self.floor = -inf  # once a proof is out of reach, the bound that the pass aims for
        self._made, self._state_work = 1, 0.0  # in the last layer
        self._alive: Alive = np.ones((meter.classic.horizon, len(model.pod)), np.bool_)
        self._rounding = rounding_of(model, meter.classic.horizon)
        self._state_bytes = state_bytes(crop.problem, guided=effort.lines is not None)
        self._log = PassLog(meter.proof, crop, model.moves) if meter.proof else None
        for scratch in workers.scratches:
            scratch.tests.close_calls[0] = 0

    @property
    def _cutoff(self) -> float:
        return max(self.floor, self.meter.value * (1 + RELATIVE_TOLERANCE))

    def run(self, layer: Layer) -> bool:
        """Sweep on from a layer. Returns whether the best plan is proved optimal."""
        while layer.left > 1 and self._open_moves(layer) and not self.meter.must_stop():
            if (children := self._children(layer)) is None:
                break
            layer = children
            self._backpointers.extend(layer)
            self._certify(layer)
            self._scout(layer)
            self.polisher.catch_up(self.effort.polish_scale)
            if self._stalls(layer):
                self.has_stalled = True
                return False
            self._ration(layer)
        # With one search left dmean is exact, so this closes all of the last layer.
        self.complete_best(layer)
        self._certify(layer)
        return max(self._ceiling(layer), self.floor) <= self.meter.value * (1 + RELATIVE_TOLERANCE)

    def _stalls(self, layer: Layer) -> bool:
        meter, (count, highest) = self.meter, survey(layer.ceilings, self._cutoff)
        ceiling, work = max(self._dropped, highest), meter.own_work + count * self._state_work
        return self.effort.has_stalled(meter.value, ceiling, count / self._made, work)

    def _ration(self, layer: Layer) -> None:
        """If the limits leave no room to end the pass, settle for a bound that it can prove."""
        count, room = self._open_moves(layer), self.meter.affordable / self._state_work
        kept = self.effort.affordable_moves(count, self._made, room)
        if kept < count and self._dropped <= self._cutoff:
            self.floor = float(np.partition(layer.ceilings, -kept - 1, axis=None)[-kept - 1])

    def _scout(self, layer: Layer) -> None:
        """From a large layer, look ahead for a better plan with a far narrower pass."""
        if effort := self.effort.scouting(self._open_moves(layer)):
            scout = copy(self)
            scout.effort, scout._backpointers = effort, self._backpointers.branch()
            scout._log = None
            scout.run(layer)

    def complete_best(self, layer: Layer) -> float:
        """Offer the plan that follows dmean's path from the most promising state.

        Returns what dmean says that the path gains, or 0 if there is none.
        """
        if not self._open_moves(layer):
            return 0.0
        state, space = int(layer.ceilings.max(axis=1).argmax()), self.workers.scratches[0].space
        path = space.path[1 : layer.left + 1]
        ended = self.workers.call(
            lambda _: follow_dmean(self.model, layer, self._alive, space, state)
        )
        if not ended or path[0] == DEAD:
            return 0.0
        plan = self._backpointers.plan(state, space.region.vertex[path])
        offer_plan(self.workers.watch, self.model, self.crop, plan)
        return float(space.longest[path[0], 0])

    def cut_root(self, root: Layer) -> Layer:
        """The root with lower ceilings and a better guide, unless a limit comes first."""
        try:
            root = self._cut(self._own_child(root), np.zeros_like(self._alive)) or root
        finally:
            if self._log:
                self._log.write_root()
        self._certify(root)
        return root

    def compile_expansion(self, root: Layer) -> None:
        """Expand no state at all. That costs no work, but has the kernel compiled."""
        self._expansion(self._own_child(root), self._alive)(self.workers.scratches[0], 0, 0)

    def _own_child(self, root: Layer) -> Children:
        return Children(self.model, self.effort.symmetries, root, root, self._alive, self._cutoff)

    def _open_moves(self, layer: Layer) -> int:
        return survey(layer.ceilings, self._cutoff)[0]

    def _ceiling(self, layer: Layer) -> float:
        return max(self._dropped, survey(layer.ceilings, inf)[1])

    def _certify(self, layer: Layer) -> None:
        """Report the highest ceiling, plus the most that rounding and the crop can hide."""
        positive, signed = self._rounding
        close_calls = sum(int(scratch.tests.close_calls[0]) for scratch in self.workers.scratches)
        hidden = self.crop.dropped + positive + 2 * signed * close_calls
        self.meter.tighten(ceiling := max(self._ceiling(layer), self._cutoff), hidden)
        if self._log:
            self._log.proof.certify(ceiling)

    def _width(self, left: int, wanted: int) -> int:
        meter, fitting = self.meter, max(1.0, self.effort.spare_bytes / self._state_bytes)
        allowed = self.effort.width_at(left, is_whole=self._dropped <= self._cutoff)
        width = ceil(min(wanted, allowed, meter.limits.nodes - meter.nodes))
        self.lacked_memory |= fitting < width
        return int(min(width, fitting))

    def candidates(self, parents: Layer) -> Children:
        """The states that the most promising open moves make."""
        model, symmetries, cutoff = self.model, self.effort.symmetries, self._cutoff
        count = self._open_moves(parents)
        moves = open_moves(model, symmetries.standard, parents, cutoff, count)
        if (width := self._width(parents.left, count)) < count:
            order = self.effort.by_promise(moves.value, moves.ceiling)
            self._dropped = max(self._dropped, float(moves.ceiling[order[width:]].max()))
            taken = order[moves.place[order[:width]].argsort(kind="stable")]
        else:
            taken = moves.place.argsort(kind="stable")
        layer, alive = layer_after(model, symmetries.standard, parents, moves, taken), self._alive
        if len(symmetries.source) > 1:  # A child may be turned any way from its parent.
            alive = alive_any_way(symmetries, alive)
        return Children(model, symmetries, parents, layer, alive, cutoff)

    def _children(self, parents: Layer) -> Layer | None:
        """The states of the next layer that have an open move, or None if a limit came first."""
        children, meter, before = self.candidates(parents), self.meter, self.meter.own_work
        revived = np.zeros(self._alive.shape, np.bool_)
        made, cuts = len(children.layer.value), self.effort.lines and children.layer.left > 2
        meter.spend(_LAYER_WORK + _STATE_WORK * made)
        layer = self._expand(children, revived[:0] if cuts else revived)
        if layer and cuts and len(layer.value):
            layer = self._cut(children._replace(layer=layer), revived)
        if layer:
            meter.spend(0, nodes=made, backtracks=made - len(layer.value))
            if self._log:
                self._log.write_layer()
            self._alive = revived
            self._made, self._state_work = made, (meter.own_work - before) / made
        return layer

    def _expansion(self, children: Children, revived: Alive) -> Task:
        layer, work = children.layer, path_work(self.model, children.layer.left)
        rounds = self.effort.dominance_rounds(work) if layer.left > 1 else 0
        close_calls = self._rounding.close_calls // len(self.workers.scratches)
        rule = Rule(rounds, self._rounding.signed, close_calls)
        ties = np.zeros(len(layer.row), np.int64) + NO_TIE
        notes = self._log.begin_layer(layer, rounds) if self._log else None

        def task(scratch: Scratch, first: int, last: int) -> int:
            own = scratch.space, scratch.pool, scratch.tests
            return expand(children, *own, rule, ties, revived, first, last, notes)

        return task

    def _expand(self, children: Children, revived: Alive) -> Layer | None:
        layer, work = children.layer, path_work(self.model, children.layer.left)
        task = self._expansion(children, revived)
        if not self.workers.run(task, layer.vertex, 1 + 2 * work // LANES, by_vertex=True):
            return None
        if self._log:
            self._log.after_dominance(layer, children.cutoff)
        return without_closed(layer, children.cutoff)

    def _cut(self, children: Children, revived: Alive) -> Layer | None:
        assert self.effort.lines
        layer, work = children.layer, path_work(self.model, children.layer.left)
        guides = np.zeros((len(layer.value), layer.left, len(self.model.pod)), np.uint8)
        children = children._replace(layer=layer._replace(guides=guides))
        lines, rounds = self.effort.lines, self.effort.cut_rounds(len(guides), work)
        logged = self._log.cutting(layer, lines, rounds.last) if self._log else None

        def task(scratch: Scratch, first: int, last: int) -> int:
            cut = partial(
                apply_cuts, children, scratch.space, scratch.patch, lines, rounds, revived
            )
            return (
                logged(cut, scratch.patch, first, last) if logged else cut(first, last, None, None)
            )

        ended = self.workers.run(task, layer.vertex, 2 * work, by_vertex=False, rounds=rounds.last)
        return children.layer if ended else None
