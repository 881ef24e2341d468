"""The sweep: an exact method that builds all promising partial plans, a time step at a time.

Three things keep the layers small: bounds against the incumbent, dominance among the states on one
vertex, and symmetry. Narrow passes and annealing find plans; a pass that drops nothing is a proof.

    the proof      _pass.py: one pass over the layers; _moves.py: a layer's open moves
                   _children.py, _expand.py: the next layer; _plans.py: the way back to a plan
                   _log.py: what a proof file holds of it
    bounds         _dmean.py, _signed.py: longest paths; _region.py: the nodes that they need
                   _cutting.py, _patch.py: counted cuts; _rounding.py: what rounding can hide
    dominance      _dominance.py: the test; _rivals.py: whom to test against; _ties.py: close calls
    less to do     _symmetry.py; _crop.py: the part of a large map that matters
    speed alone    _effort.py: all the tuning; _workers.py: threads; _memory.py, _arrays.py
    plans          _polish.py, _anneal.py

The annealer here is not the improver's. With that one the sweep needs 7% more work, and its first
run would have to compile the improver too.
"""

from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from math import inf

from .._goals import Goals
from .._greedy import offer_greedy_plan
from .._kernels._rows import model_of
from .._kernels._watch import Abandoned, Watch
from .._meter import Meter, toy_meter
from .._method import Method
from ._arrays import root_layer
from ._crop import Crop, crop
from ._effort import Effort, lines_at, path_work
from ._memory import patch_bytes, scratch_bytes, usable_bytes
from ._pass import Pass
from ._polish import Polisher
from ._symmetry import find_symmetries, no_symmetries
from ._workers import Workers

_SETUP_WORK, _MOVE_WORK = 500_000, 100
_LARGE_PATH_WORK = 1_000_000
# Where dmean starts within this factor of the incumbent, cuts cost more than they save. At a high
# pod more of its slack is of a kind that they do not remove.
_TIGHT_DMEAN, _TIGHT_DMEAN_PER_POD = 1.3, 0.75
_FIRST_WIDTH, _WIDE = 24, 2**30
_PROVABLE_GAP = 0.5


class _Sweep:
    def __init__(self, watch: Watch, part: Crop, threads: int, spare_bytes: float) -> None:
        meter, problem = watch.meter, part.problem
        watch.before(_SETUP_WORK + _MOVE_WORK * problem.moves.nnz)
        self.watch, self.meter, self.crop, self.model = watch, meter, part, model_of(problem)
        if meter.proof:
            self.model = self.model._replace(top_pod=meter.proof.top_chance)
        self.workers = Workers(self.watch, problem, self.model, threads, spare_bytes / 8 / threads)
        self.polisher = Polisher(watch, part, self.model, spare_bytes / 16)
        self.root = root_layer(problem, self.model)
        self.effort = Effort(1, spare_bytes * 13 / 16, no_symmetries(problem.size))
        self.path_work = path_work(self.model, problem.horizon)
        meter.spend(_SETUP_WORK + _MOVE_WORK * len(self.model.moves.index))

    def new_pass(self, width: int) -> Pass:
        return Pass(self.workers, self.crop, self.model, self.effort.at_width(width), self.polisher)

    def prove(self) -> None:
        meter = self.meter
        # The longest compilation comes first, so that a second core can make the others meanwhile.
        self.new_pass(1).compile_expansion(self.root)
        dmean = self.new_pass(1).complete_best(self.root)
        for width in (1, 8) if self.path_work > _LARGE_PATH_WORK else (8,):
            if self.new_pass(width).run(self.root):
                return
        if not meter.must_stop():
            self.add_symmetries()
            tight = _TIGHT_DMEAN + _TIGHT_DMEAN_PER_POD * self.model.top_pod
            if dmean >= tight * meter.value:
                self.add_cuts()
            else:
                self.effort = replace(self.effort, plain_bound=dmean)
        self.widen()

    def widen(self) -> None:
        """Ever wider passes. Once a proof has not fitted the limits, they aim for bounds."""
        meter, width = self.meter, _FIRST_WIDTH
        goals: Goals | None = None
        while not meter.must_stop():
            if self.effort.lines:
                self.root = self.new_pass(width).cut_root(self.root)
            # Once a proof is in sight, every pass but the one that gives it is waste.
            provable = meter.upper_bound <= meter.value * (1 + _PROVABLE_GAP)
            attempt, before = self.new_pass(_WIDE if provable else width), meter.own_work
            if goals:
                goals.begin_pass(meter.value, meter.affordable)
                attempt.floor = goals.goal
            if attempt.run(self.root):
                return
            width *= 8
            if attempt.has_stalled:
                self.add_cuts()
                width, goals = _FIRST_WIDTH, None
            elif attempt.lacked_memory and not meter.must_stop():
                meter.stop("memory")
            elif goals:
                goals.goal, goals.spent = max(attempt.floor, meter.value), meter.own_work - before
                goals.end_pass()
            elif provable and attempt.floor > meter.value:
                goals = Goals(meter.upper_bound, self.path_work)

    def add_symmetries(self) -> None:
        proof = self.meter.proof
        if proof and self.crop.problem is not self.meter.classic:
            return  # The checker takes only those of the whole map.
        symmetries, work = find_symmetries(self.crop.problem, self.model, self.watch.look)
        self.meter.spend(work)
        if proof:
            proof.symmetries = [(image, image) for image in symmetries.image[1:].tolist()]
        self.effort = replace(self.effort, symmetries=symmetries)

    def add_cuts(self) -> None:
        meter, problem = self.meter, self.crop.problem
        self.effort = replace(self.effort, plain_bound=inf)
        needed, spare = len(self.workers.scratches) * patch_bytes(problem), self.effort.spare_bytes
        if needed <= spare / 2 and self.model.top_pod > 0:
            meter.spend(_SETUP_WORK)
            lines = lines_at(self.model.top_pod)
            self.effort = replace(self.effort, spare_bytes=spare - needed, lines=lines)


def _sweep(meter: Meter, threads: int = 1) -> None:
    offer_greedy_plan(meter)
    watch, room = Watch(meter), usable_bytes(meter.limits.gigabytes)
    with suppress(Abandoned):
        part = crop(watch)
        each = scratch_bytes(part.problem)
        if room >= each:
            threads = max(1, int(min(threads, room / 2 / each)))
            sweep = _Sweep(watch, part, threads, room - threads * each)
            with closing(sweep.workers):
                return sweep.prove()
        from .._improve import quick_bound

        quick_bound(meter)
        meter.stop("memory")


@cache
def _exercise_kernels() -> None:
    """Call every kernel, on a toy problem that a single pass might settle without them."""
    watch = Watch(toy_meter())
    offer_greedy_plan(watch.meter)
    toy = _Sweep(watch, crop(watch), 1, usable_bytes(1))
    toy.new_pass(1).complete_best(toy.root)
    toy.new_pass(8).candidates(toy.root)
    toy.add_symmetries()
    toy.add_cuts()
    toy.new_pass(8).cut_root(toy.root)
    toy.polisher.polish(1e6)
    toy.new_pass(8).run(toy.new_pass(8).cut_root(toy.root))


SWEEP = Method(
    search=_sweep,
    options=("threads",),
    exercises=(_exercise_kernels,),
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
