"""One pass of the sweep: every layer in turn, keeping at most so many states in each."""

from copy import copy
from math import inf

import numpy as np

from .._kernels._lanes import LANES, padded_array
from .._kernels._rows import Floats, Integers, Model
from .._meter import Meter
from ._arrays import Layer
from ._children import apply_dmean, make_children, trace_dmean
from ._cuts import Descent, Marks, apply_cuts
from ._dominance import Rule, apply_dominance
from ._effort import Effort, by_promise, dominance_pays, path_work
from ._memory import state_bytes
from ._plans import Lineage, offer_plan
from ._rounding import rounding_of
from ._workers import Scratch, Workers

# A move is closed unless it might beat the incumbent by more than this fraction.
RELATIVE_TOLERANCE = 1e-9

_LAYER_WORK = 150_000
_STATE_WORK = 500


class Pass:
    def __init__(self, meter: Meter, workers: Workers, model: Model, effort: Effort) -> None:
        self.meter, self.workers, self.model, self.effort = meter, workers, model, effort
        self.lacked_memory = False
        self._cut_yield = 0.0
        self._lineage = Lineage(effort.symmetries)
        self._dropped = -inf  # the highest ceiling of a move not taken
        self._degrees = np.diff(model.moves.start).astype(np.int64)
        self._representative = effort.symmetries.image.min(axis=0).astype(np.int64)
        self._rounding = rounding_of(model, meter.classic.horizon)
        for scratch in workers.scratches:
            scratch.games.close_calls[0] = 0

    @property
    def _cutoff(self) -> float:
        return self.meter.value * (1 + RELATIVE_TOLERANCE)

    def run(self, layer: Layer, marks: Marks) -> bool:
        """Sweep on from the root. Returns whether the best plan is proved optimal."""
        meter = self.meter
        while layer.left > 1 and self._open_moves(layer) and not meter.must_stop():
            if (children := self._children(layer)) is None:
                break
            layer = self._survivors(children)
            del children
            self._lineage.extend(layer)
            if self.effort.windows and layer.left > 2 and not meter.stopped_by:
                marks = self.cut(layer, marks)
            self._certify(layer)
            self._scout(layer, marks)
        # With one search left dmean is exact, so this closes all of the last layer.
        self.complete_best(layer)
        self._certify(layer)
        return self._ceiling(layer) <= self._cutoff

    def _scout(self, layer: Layer, marks: Marks) -> None:
        """From a large layer, look ahead for a better plan with a far narrower pass."""
        if width := self.effort.scout_width(self._open_moves(layer)):
            scout = copy(self)
            scout.effort, scout._lineage = self.effort.at_width(width), self._lineage.branch()
            scout.run(layer, marks)

    def complete_best(self, layer: Layer) -> None:
        """Offer the plan that follows dmean's path from the most promising state."""
        if self._open_moves(layer):
            state, space = int(layer.ceilings.max(axis=1).argmax()), self.workers.scratches[0].space
            if self.workers.call(lambda _: trace_dmean(self.model, layer, space, state)):
                plan = self._lineage.plan(state, space.path[0, 1 : layer.left + 1])
                offer_plan(self.workers.watch, self.model, plan)

    def cut(self, layer: Layer, parent_marks: Marks) -> Marks:
        """Lower the layer's ceilings with cuts, and return the marks that they ended on."""
        marks = np.zeros((len(layer.value), layer.left, len(self.model.pod)), np.uint8)
        open_before, round_work = self._open_moves(layer), path_work(self.model, layer.left)
        rounds = self.effort.cut_rounds(len(marks), self._cut_yield, round_work)
        descent = Descent(self._cutoff, max(1, rounds))

        def task(scratch: Scratch, first: int, last: int) -> int:
            shared = self.effort.symmetries, parent_marks, marks, layer
            return sum(
                apply_cuts(
                    window, *shared, scratch.space_for(window), scratch.cut, descent, first, last
                )
                for window in self.effort.windows
            )

        self.workers.run(task, len(layer.value), descent.rounds * self._state_work(layer))
        self._cut_yield = 1 - self._open_moves(layer) / max(1, open_before)
        return marks

    def _open_moves(self, layer: Layer) -> int:
        return int(np.count_nonzero(layer.ceilings > self._cutoff))

    def _ceiling(self, layer: Layer) -> float:
        return max(self._dropped, float(layer.ceilings.max(initial=-inf)))

    def _certify(self, layer: Layer) -> None:
        """Report the highest ceiling, plus the most that rounding can hide."""
        positive, signed = self._rounding
        close_calls = sum(int(scratch.games.close_calls[0]) for scratch in self.workers.scratches)
        hidden = (signed if self.effort.windows else positive) + 2 * signed * close_calls
        self.meter.tighten(max(self._ceiling(layer), self.meter.value) + hidden)

    def _state_work(self, layer: Layer) -> int:
        """About what a longest path costs per state. Only states on one vertex share lanes."""
        per_vertex = len(layer.vertex) // (1 + np.count_nonzero(np.diff(layer.vertex)))
        return path_work(self.model, layer.left) // max(1, min(LANES, int(per_vertex)))

    def _drop(self, ceilings: Floats) -> None:
        self._dropped = max(self._dropped, float(ceilings.max(initial=-inf)))

    def _width(self, left: int, wanted: int) -> int:
        meter, marked_steps = self.meter, left if self.effort.windows else 0
        each = state_bytes(meter.classic, marked_steps, len(self.workers.scratches))
        fitting = max(1.0, self.effort.spare_bytes / each)
        width = min(wanted, self.effort.width, np.ceil(meter.limits.nodes - meter.nodes))
        self.lacked_memory |= fitting < width
        return int(min(width, fitting))

    def _choose_moves(self, parents: Layer) -> tuple[Integers, Integers, Floats, Floats]:
        """The most promising open moves: their parents, vertices, values and ceilings."""
        moves, is_open = self.model.moves, parents.ceilings > self._cutoff
        self._drop(parents.ceilings[~is_open])
        parent, rank = np.nonzero(is_open)
        searched = moves.index[moves.start[parents.vertex[parent]] + rank].astype(np.int64)
        value = parents.value[parent] + self.model.pod[searched] * parents.mass[parent, searched]
        ceiling, kept = parents.ceilings[is_open], np.arange(len(value))
        if (width := self._width(parents.left, len(value))) < len(value):
            kept, lost = np.split(by_promise(value, ceiling), [width])
            self._drop(ceiling[lost])
        kept = kept[np.lexsort((-value[kept], self._representative[searched[kept]]))]
        return parent[kept], searched[kept], value[kept], ceiling[kept]

    def _children(self, parents: Layer) -> Layer | None:
        """The next layer, or None if a limit left it unfinished."""
        model, meter = self.model, self.meter
        parent, searched, value, ceiling = self._choose_moves(parents)
        vertex = self._representative[searched]
        degrees = self._degrees[vertex]
        layer = Layer(
            left=parents.left - 1,
            vertex=vertex,
            value=value,
            mass=padded_array(len(vertex), len(model.pod)),
            ceilings=np.where(np.arange(degrees.max()) < degrees[:, None], ceiling[:, None], -inf),
            parent=parent,
            frame=np.zeros(len(vertex), np.int64),
        )

        def task(scratch: Scratch, first: int, last: int) -> int:
            origins = self.effort.symmetries, parents, searched
            work = make_children(model, *origins, layer, scratch.space, first, last)
            return work + apply_dmean(model, layer, scratch.space, first, last)

        meter.work += _LAYER_WORK + _STATE_WORK * len(vertex)
        if not self.workers.run(task, len(vertex), self._state_work(layer)):
            return None
        meter.nodes += len(vertex)
        return layer

    def _survivors(self, layer: Layer) -> Layer:
        """Close the dominated moves, and keep the states that still have an open one."""
        rounds = self.effort.dominance_rounds(self._cut_yield, path_work(self.model, layer.left))
        close_calls = self._rounding.close_calls // len(self.workers.scratches)
        rule = Rule(self.meter.value, self._cutoff, rounds, self._rounding.signed, close_calls)

        def task(scratch: Scratch, first: int, last: int) -> int:
            arrays = scratch.space, scratch.games, scratch.sketches(len(layer.value))
            return apply_dominance(self.model, layer, *arrays, rule, first, last)

        def sample(first: int, last: int) -> None:
            self.workers.call(lambda scratch: task(scratch, first, last))

        if rounds and layer.left > 1 and dominance_pays(sample, layer.ceilings, self._cutoff):
            scan_work = 2 * int(np.bincount(layer.vertex).max())
            state_work = scan_work + (1 + rounds // 3) * self._state_work(layer)
            self.workers.run(task, len(layer.value), state_work)
        highest = layer.ceilings.max(axis=1)
        kept = highest > self._cutoff
        self._drop(highest[~kept])
        self.meter.backtracks += len(kept) - int(kept.sum())
        return Layer(layer.left, *(column[kept] for column in layer[1:]))
