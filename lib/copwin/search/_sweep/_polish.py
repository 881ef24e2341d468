"""Spends a little of the sweep's work on its incumbent: one that is 0.1% short slows a proof."""

from math import sqrt

import numpy as np

from .._kernels._rows import Model
from .._kernels._watch import Watch
from ._anneal import DRAWS, MOST_VERTICES, anneal, subgraph_around
from ._crop import Crop
from ._plans import offer_plan

# The share of its value that a plan may readily lose. A long run starts hot, to leave a valley.
_SHORT_RUN, _SHORT_RUN_HEAT, _MOST_HEAT, _LAST_HEAT = 5e6, 1.5e-3, 0.05, 1.5e-4
_SETUP_WORK, _CALL_WORK = 600_000, 30_000


class Polisher:
    def __init__(self, watch: Watch, crop: Crop, model: Model, spare_bytes: float) -> None:
        self._watch, self._crop, self._model, self._spent = watch, crop, model, 0
        horizon, size = crop.problem.horizon, crop.problem.size
        near = min(size, max(MOST_VERTICES, horizon))
        self._setup_work = _SETUP_WORK + horizon * (near * crop.problem.motion.nnz // 2 + horizon)
        self._fits = 4 * horizon * near**2 + 16 * size * (near + horizon) < spare_bytes

    def catch_up(self, scale: float) -> None:
        """Keep the work of polishing near the geometric mean of `scale` and all the work."""
        owed = sqrt(scale * self._watch.meter.work) - self._spent
        if self._fits and owed >= max(3 * self._setup_work, self._spent):
            self.polish(owed)

    def polish(self, work: float) -> None:
        meter, crop = self._watch.meter, self._crop
        assert meter.plan is not None
        plan = crop.vertices.searchsorted(meter.plan[0])
        near, done = subgraph_around(crop.problem, plan), self._setup_work
        plans = np.tile([len(near.vertices), *near.vertices.searchsorted(plan)], (3, 1))
        found, random = np.zeros(plans.shape), np.random.default_rng(self._spent)
        first_heat = min(_MOST_HEAT, _SHORT_RUN_HEAT * (work / _SHORT_RUN) ** 2)
        trials = 1 + 2**21 // (len(plan) ** 2 + 400)
        meter.spend(done)
        while done < work and not meter.must_stop():
            heat = first_heat * (_LAST_HEAT / first_heat) ** (done / work)
            draws = random.random((trials, DRAWS), np.float32)
            cost = _CALL_WORK + anneal(near, plans, found, draws, heat)
            meter.spend(cost)
            done += cost
        self._spent += done
        offer_plan(self._watch, self._model, crop, near.vertices[plans[2, 1:]])
