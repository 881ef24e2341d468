"""One pass of the sweep: every layer in turn, keeping at most so many states in each."""

from copy import copy
from functools import partial
from math import inf

import numpy as np

from .._kernels._lanes import LANES, padded_array
from .._kernels._rows import Floats, Integers, Model
from .._meter import RELATIVE_TOLERANCE
from ._arrays import Layer
from ._children import apply_dmean, make_children, trace_dmean
from ._crop import Crop
from ._cuts import Meetings, apply_cuts
from ._dominance import Rule, apply_dominance
from ._effort import TELLING_STATES, Effort, by_promise, cuts_pay, dominance_pays, path_work
from ._memory import state_bytes
from ._plans import Lineage, offer_plan
from ._rounding import rounding_of
from ._scope import Alive
from ._workers import Scratch, Workers

_LAYER_WORK = 150_000
_STATE_WORK = 500


class Pass:
    def __init__(self, workers: Workers, crop: Crop, model: Model, effort: Effort) -> None:
        self.workers, self.crop, self.model, self.effort = workers, crop, model, effort
        self.meter = meter = workers.watch.meter
        self.lacked_memory = False
        self._cut_yield, self._dominance_yield = 1.0, 0.0
        self._lineage = Lineage(effort.symmetries)
        self._dropped = -inf  # the highest ceiling of a move not taken
        self._degrees = np.diff(model.moves.start).astype(np.int64)
        self._representative = effort.symmetries.image.min(axis=0).astype(np.int64)
        self._alive: Alive = np.ones((meter.classic.horizon, len(model.pod)), np.bool_)
        self._rounding = rounding_of(model, meter.classic.horizon)
        for scratch in workers.scratches:
            scratch.games.close_calls[0] = 0

    @property
    def _cutoff(self) -> float:
        return self.meter.value * (1 + RELATIVE_TOLERANCE)

    def run(self, layer: Layer, meetings: Meetings) -> bool:
        """Sweep on from the root. Returns whether the best plan is proved optimal."""
        meter = self.meter
        while layer.left > 1 and self._open_moves(layer) and not meter.must_stop():
            if (children := self._children(layer)) is None:
                break
            layer = self._survivors(children)
            del children
            self._lineage.extend(layer)
            if self.effort.windows and layer.left > 2 and not meter.stopped_by:
                meetings = self.cut(layer, meetings)
            self._certify(layer)
            self._scout(layer, meetings)
        # With one search left dmean is exact, so this closes all of the last layer.
        self.complete_best(layer)
        self._certify(layer)
        return self._ceiling(layer) <= self._cutoff

    def _scout(self, layer: Layer, meetings: Meetings) -> None:
        """From a large layer, look ahead for a better plan with a far narrower pass."""
        if width := self.effort.scout_width(self._open_moves(layer)):
            scout = copy(self)
            scout.effort, scout._lineage = self.effort.at_width(width), self._lineage.branch()
            scout.run(layer, meetings)

    def complete_best(self, layer: Layer) -> None:
        """Offer the plan that follows dmean's path from the most promising state."""
        if not self._open_moves(layer):
            return
        state, space = int(layer.ceilings.max(axis=1).argmax()), self.workers.scratches[0].space
        masks = self._alive, np.ones_like(self._alive), self.meter.value
        bound = partial(apply_dmean, self.model, layer, *masks, space, state, state + 1)
        if self.workers.call(lambda _: bound()) and trace_dmean(self.model, layer, space, state):
            plan = self._lineage.plan(state, space.scope.vertex[space.path[1 : layer.left + 1]])
            offer_plan(self.workers.watch, self.model, self.crop, plan)

    def cut(self, layer: Layer, inherited: Meetings) -> Meetings:
        """Lower the layer's ceilings with cuts, and return the x that they ended on."""
        effort, states = self.effort, len(layer.value)
        meetings = np.zeros((states, layer.left, len(self.model.pod)), np.uint8)
        if (count := effort.count) is None or not cuts_pay(self._cut_yield, self._dominance_yield):
            return meetings
        open_before, round_work = self._open_moves(layer), path_work(self.model, layer.left)
        descent = effort.descent(self._cutoff, states, round_work)

        def task(scratch: Scratch, first: int, last: int) -> int:
            shared = count, effort.symmetries, inherited, meetings, layer
            own = scratch.cut, descent, scratch.space.tally, first, last
            return sum(
                apply_cuts(window, window.folded(self._alive), *shared, scratch.reach(window), *own)
                for window in effort.windows
            )

        self.workers.run(task, states, descent.rounds * self._state_work(layer))
        if states >= TELLING_STATES and effort.width > states:
            self._cut_yield = 1 - self._open_moves(layer) / max(1, open_before)
        return meetings

    def _open_moves(self, layer: Layer) -> int:
        return int(np.count_nonzero(layer.ceilings > self._cutoff))

    def _ceiling(self, layer: Layer) -> float:
        return max(self._dropped, float(layer.ceilings.max(initial=-inf)))

    def _certify(self, layer: Layer) -> None:
        """Report the highest ceiling, plus the most that rounding and the crop can hide."""
        positive, signed = self._rounding
        close_calls = sum(int(scratch.games.close_calls[0]) for scratch in self.workers.scratches)
        hidden = self.crop.dropped + positive + 2 * signed * close_calls
        self.meter.tighten(max(self._ceiling(layer), self.meter.value) + hidden)

    def _state_work(self, layer: Layer) -> int:
        """About what a longest path costs per state. Only states on one vertex share lanes."""
        per_vertex = len(layer.vertex) // (1 + np.count_nonzero(np.diff(layer.vertex)))
        return path_work(self.model, layer.left) // max(1, min(LANES, int(per_vertex)))

    def _drop(self, ceilings: Floats) -> None:
        self._dropped = max(self._dropped, float(ceilings.max(initial=-inf)))

    def _width(self, left: int, wanted: int) -> int:
        meter = self.meter
        each = state_bytes(self.crop.problem, left if self.effort.windows else 0)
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
        # A child may be turned any way from its parent.
        alive = np.ascontiguousarray(self._alive[:, self.effort.symmetries.source].any(axis=1))
        revived = np.zeros_like(alive)

        def task(scratch: Scratch, first: int, last: int) -> int:
            origins = self.effort.symmetries, parents, searched
            work = make_children(model, *origins, layer, scratch.space, first, last)
            masks = alive, revived, meter.value
            return work + apply_dmean(model, layer, *masks, scratch.space, first, last)

        meter.work += _LAYER_WORK + _STATE_WORK * len(vertex)
        if not self.workers.run(task, len(vertex), self._state_work(layer)):
            return None
        meter.nodes += len(vertex)
        self._alive = revived
        return layer

    def _survivors(self, layer: Layer) -> Layer:
        """Close the dominated moves, and keep the states that still have an open one."""
        rounds = self.effort.dominance_rounds(path_work(self.model, layer.left))
        close_calls = self._rounding.close_calls // len(self.workers.scratches)
        rule = Rule(self.meter.value, self._cutoff, rounds, self._rounding.signed, close_calls)

        def task(scratch: Scratch, first: int, last: int) -> int:
            arrays = self._alive, scratch.space, scratch.pool, scratch.games
            return apply_dominance(self.model, layer, *arrays, rule, first, last)

        def sample(first: int, last: int) -> None:
            self.workers.call(lambda scratch: task(scratch, first, last))

        open_before = self._open_moves(layer)
        if rounds and layer.left > 1 and dominance_pays(sample, layer.ceilings, self._cutoff):
            state_work = (1 + rounds // 8) * self._state_work(layer)
            self.workers.run(task, len(layer.value), state_work)
        self._dominance_yield = 1 - self._open_moves(layer) / max(1, open_before)
        highest = layer.ceilings.max(axis=1)
        kept = highest > self._cutoff
        self._drop(highest[~kept])
        self.meter.backtracks += len(kept) - int(kept.sum())
        return Layer(layer.left, *(column[kept] for column in layer[1:]))
