"""One pass of the sweep: every layer in turn, keeping at most so many states in each."""

from math import inf

import numpy as np

from .._lanes import LANES, padded_array
from .._layout import Floats, Integers
from .._meter import Meter
from ._children import apply_dmean, make_children, trace_dmean
from ._crew import Bench, Crew
from ._cuts import Descent, Marks, apply_cuts
from ._dominance import Rule, apply_dominance
from ._effort import Effort, path_work
from ._memory import state_bytes
from ._model import Layer, Model
from ._plans import Lineage, offer_plan

# A move is closed unless it might beat the incumbent by more than this fraction.
RELATIVE_TOLERANCE = 1e-9
# Dominance tests that are too close to call may cost this much value in all; then they fail.
CLOSE_CALL_BUDGET = 1e-7

# How much of dmean's promise counts when a narrow pass ranks its moves. Cuts count in full.
_DMEAN_TRUST = 0.6
_LAYER_WORK = 150_000
_STATE_WORK = 500
# A layer this small is cheap to cut well, and its marks are passed down to many states.
_FEW_STATES = 64


class Pass:
    def __init__(self, meter: Meter, crew: Crew, model: Model, effort: Effort) -> None:
        self.meter, self.crew, self.model, self.effort = meter, crew, model, effort
        self.lacked_memory = False
        self._cut_yield = 0.0
        self._lineage = Lineage(effort.symmetries)
        self._dropped = -inf  # the highest ceiling of a move not taken
        self._degrees = np.diff(model.moves.start).astype(np.int64)
        self._representative = effort.symmetries.image.min(axis=0).astype(np.int64)
        widest = max(np.diff(model.incoming.start).max(), np.diff(model.outgoing.start).max())
        self._rounding = 2.0**-52 * (meter.problem.horizon + 4) ** 2 * (int(widest) + 3)
        self._close_calls_before = self._close_calls()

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
            meter.tighten(self._ceiling(layer) + self._allowance())
        # With one search left dmean is exact, so this closes all of the last layer.
        self.complete_best(layer)
        proved = self._ceiling(layer) <= self._cutoff
        meter.tighten(self._ceiling(layer) + (0 if proved else self._allowance()))
        return proved

    def complete_best(self, layer: Layer) -> None:
        """Offer the plan that follows dmean's path from the most promising state."""
        if self._open_moves(layer):
            state, space = int(layer.ceilings.max(axis=1).argmax()), self.crew.benches[0].space
            self.meter.work += trace_dmean(self.model, layer, space, state)
            plan = self._lineage.plan(state, space.path[0, 1 : layer.left + 1])
            offer_plan(self.meter, self.model, plan)

    def cut(self, layer: Layer, parent_marks: Marks) -> Marks:
        """Lower the layer's ceilings with cuts, and return the marks that they ended on."""
        marks = np.zeros((len(layer.value), layer.left, len(self.model.pod)), np.uint8)
        is_stem = len(marks) <= min(_FEW_STATES, self.effort.width // 8)
        cut_yield, open_before = 1.0 if is_stem else self._cut_yield, self._open_moves(layer)
        rounds = self.effort.cut_rounds(cut_yield, path_work(self.model, layer.left))
        descent = Descent(self._cutoff, max(1, rounds))

        def task(bench: Bench, first: int, last: int) -> int:
            shared = self.effort.symmetries, parent_marks, marks, layer
            return sum(
                apply_cuts(
                    window, *shared, bench.space_for(window), bench.cut, descent, first, last
                )
                for window in self.effort.windows
            )

        self.crew.run(task, len(layer.value), descent.rounds * self._state_work(layer))
        self._cut_yield = 1 - self._open_moves(layer) / max(1, open_before)
        return marks

    def _open_moves(self, layer: Layer) -> int:
        return int(np.count_nonzero(layer.ceilings > self._cutoff))

    def _ceiling(self, layer: Layer) -> float:
        return max(self._dropped, float(layer.ceilings.max(initial=-inf)))

    def _close_calls(self) -> int:
        return sum(int(bench.games.close_calls[0]) for bench in self.crew.benches)

    def _allowance(self) -> float:
        """The most that rounding can hide. Close calls can chain, so each one counts."""
        return self._rounding * (1 + 2 * (self._close_calls() - self._close_calls_before))

    def _state_work(self, layer: Layer) -> int:
        """About what a longest path costs per state. Only states on one vertex share lanes."""
        per_vertex = len(layer.vertex) // (1 + np.count_nonzero(np.diff(layer.vertex)))
        return path_work(self.model, layer.left) // max(1, min(LANES, int(per_vertex)))

    def _drop(self, ceilings: Floats) -> None:
        self._dropped = max(self._dropped, float(ceilings.max(initial=-inf)))

    def _width(self, left: int, wanted: int) -> int:
        meter, marked_steps = self.meter, left if self.effort.windows else 0
        each = state_bytes(meter.problem, marked_steps, len(self.crew.benches))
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
            trust = 1.0 if self.effort.windows else _DMEAN_TRUST
            kept, lost = np.split(
                np.argsort(trust * (value - ceiling) - value, kind="stable"), [width]
            )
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

        def task(bench: Bench, first: int, last: int) -> int:
            origins = self.effort.symmetries, parents, searched
            work = make_children(model, *origins, layer, bench.space, first, last)
            return work + apply_dmean(model, layer, bench.space, first, last)

        meter.work += _LAYER_WORK + _STATE_WORK * len(vertex)
        if not self.crew.run(task, len(vertex), self._state_work(layer)):
            return None
        meter.nodes += len(vertex)
        return layer

    def _survivors(self, layer: Layer) -> Layer:
        """Close the dominated moves, and keep the states that still have an open one."""
        rounds = self.effort.dominance_rounds(self._cut_yield, path_work(self.model, layer.left))

        def task(bench: Bench, first: int, last: int) -> int:
            lenient = self._allowance() < CLOSE_CALL_BUDGET
            threshold = self._rounding if lenient else -self._rounding
            rule = Rule(self.meter.value, self._cutoff, rounds, threshold, self._rounding)
            scratch = bench.space, bench.games, bench.sketches(len(layer.value))
            return apply_dominance(self.model, layer, *scratch, rule, first, last)

        if rounds and layer.left > 1:
            self.crew.run(task, len(layer.value), (1 + rounds // 3) * self._state_work(layer))
        highest = layer.ceilings.max(axis=1)
        kept = highest > self._cutoff
        self._drop(highest[~kept])
        self.meter.backtracks += len(kept) - int(kept.sum())
        return Layer(layer.left, *(column[kept] for column in layer[1:]))
