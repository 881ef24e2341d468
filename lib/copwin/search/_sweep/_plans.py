"""Turns a state back into the plan that led to it."""

from copy import copy

import numpy as np

from ..._jit import kernel
from .._kernels._rows import Floats, Indices, Integers, Model, search_and_move
from .._kernels._watch import Watch, new_tally, tick
from ._arrays import Layer
from ._crop import Crop
from ._symmetry import Symmetries

LINEAGE_BYTES = 12


class Backpointers:
    """Each layer's vertices, parents and frames: all that is kept once a layer is done."""

    def __init__(self, symmetries: Symmetries) -> None:
        self._sources = symmetries.source
        self._layers: list[Indices] = []

    def extend(self, layer: Layer) -> None:
        self._layers.append(np.array([layer.vertex, layer.parent, layer.frame], np.uint32))

    def branch(self) -> "Backpointers":
        """A copy that can be extended on its own."""
        other = copy(self)
        other._layers = self._layers.copy()
        return other

    def plan(self, state: int, ending: Indices) -> Integers:
        """The way to a state of the last layer and then along `ending`, in true vertices."""
        steps = []
        for layer in reversed(self._layers):
            vertex, state, frame = layer[:, state].tolist()
            steps.append((vertex, frame))
        true_vertex, plan = self._sources[0], []
        for vertex, frame in reversed(steps):
            true_vertex = true_vertex[self._sources[frame]] if frame else true_vertex
            plan.append(true_vertex[vertex])
        return np.array([*plan, *true_vertex[ending]], np.int64)


@kernel
def _value_of(
    model: Model, plan: Integers, vertices: Indices, mass: Floats, spare: Floats, tally: Integers
) -> float:
    value = 0.0
    for vertex in plan:
        value += model.pod[vertex] * mass[vertex]
        tick(tally, search_and_move(model, vertex, vertices, mass, spare))
        mass, spare = spare, mass
    return value


def offer_plan(watch: Watch, model: Model, crop: Crop, plan: Integers) -> None:
    """Score a plan from the prior, so that no reported value rests on a state's bookkeeping."""
    meter, tally, values = watch.meter, new_tally(), []
    prior = crop.problem.prior
    vertices = np.arange(len(prior), dtype=np.uint32)

    def score() -> int:
        values.append(_value_of(model, plan, vertices, prior.copy(), prior.copy(), tally))
        return len(plan) * (1000 + len(model.incoming.index))

    meter.spend(watch.run(score, tally)[0])
    for value in values:
        whole = crop.vertices[plan][None]
        if crop.dropped and value > meter.value:
            meter.spend(len(plan) * meter.classic.motion.nnz)
            meter.offer(meter.core.value(whole), whole)
        else:
            meter.offer(value, whole)
