"""Chooses among plans by successive halving, since an anneal seldom leaves the ground it begins on.

A heat is a short anneal. The shortest try the seeds, teams mixed from the relaxation's paths, and
good plans with a searcher sent elsewhere. The best of each length go on to a longer one, and all
lengths get about equal work. Only plans that are polished alike are compared. See Li et al.,
"A system for massively parallel hyperparameter tuning", MLSys 2020.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .._budget import Budget
from ._annealing import Annealing
from ._detours import redirected
from ._mixing import Mixer
from ._seeds import Seeds
from ._team import Places
from ._walk import Walked, Walker, merit

_SHORTEST = 1e4  # for each search
_LEAST_WALKS = 4
_LONGER = 5
_AHEAD = 2  # A length begins once the others have had the work of this many of its heats.
_AGAIN = 0.3  # the chance that a length's own best plan is annealed again
_MIXED = 0.55  # the chance that a shortest heat begins with a mixed team
_MIXER_SHARE = 0.15
_TRIAL_LENGTH, _CLEAR_LEAD, _FAIR_SKETCH = 4, 0.025, 0.91


@dataclass
class _Rung:
    length: float
    spent: float = 0.0
    best: Walked | None = None
    waiting: list[Walked] = field(default_factory=list)  # those that have not gone on, best last

    def enter(self, found: Walked) -> None:
        self.best = max(self.best or found, found, key=merit)
        self.waiting = sorted([*self.waiting, found], key=merit)[-20:]


class Heats:
    """It keeps its standings from one run to the next."""

    def __init__(self, walker: Walker, seeds: Seeds, annealing: Annealing) -> None:
        self._walker, self._seeds, self._annealing = walker, seeds, annealing
        searches = walker.team.size * walker.team.horizon
        self._rungs = [_Rung(max(_SHORTEST * searches, _LEAST_WALKS * walker.work, 1e6))]
        self._tried: set[bytes] = set()
        self.sketch_lead: float | None = None  # as a share of the value

    @property
    def shortest(self) -> float:
        return self._rungs[0].length

    def enter(self, found: Walked) -> None:
        """Let a plan that was polished elsewhere compete for a longer heat."""
        self._rungs[0].enter(found)

    def run(self, budget: Budget, to_mix: Sequence[Places]) -> None:
        meter, rungs = self._walker.meter, self._rungs
        is_mixed = to_mix and budget.lasts
        mixer = Mixer(self._walker, to_mix, _MIXER_SHARE * budget.work) if is_mixed else None
        while budget.lasts:
            left = budget.rest()
            ready = [
                level
                for level, rung in enumerate(rungs)
                if rung.length <= left.work and (level == 0 or rungs[level - 1].waiting)
            ]
            if not ready:
                return
            level = min(ready, key=lambda each: rungs[each].spent + _AHEAD * rungs[each].length)
            rung, before = rungs[level], meter.work
            entrant = self._entrant(level, mixer)
            if found := self._heat(level, entrant, left.part(rung.length / left.work)):
                rung.enter(found)
            rung.spent += meter.work - before
            if rung is rungs[-1]:
                rungs.append(_Rung(_LONGER * rung.length))

    def _entrant(self, level: int, mixer: Mixer | None) -> Places:
        random, rungs = self._walker.meter.random, self._rungs
        if level:
            best = rungs[level].best
            return (
                best if best and random.random() < _AGAIN else rungs[level - 1].waiting.pop()
            ).plan
        mixes = [mixer.mixed()] if mixer and random.random() < _MIXED else []
        for seed in mixes + self._seeds.best_first():
            if seed.tobytes() not in self._tried:
                self._tried.add(seed.tobytes())
                return seed
        bests = [rung.best.plan for rung in rungs if rung.best] or self._seeds.best_first()
        return redirected(self._walker, bests[random.integers(len(bests))])

    def _heat(self, level: int, plan: Places, budget: Budget) -> Walked | None:
        annealing, team = self._annealing, self._walker.team
        if level == 0 and self.sketches:
            return annealing.untimed(team, plan, budget)
        return annealing.anneal(team, plan, budget, sketched=self.draw_sketched())

    @property
    def sketches(self) -> bool:
        """Whether a still target stands in well enough for this one, as far as is known."""
        return (self.sketch_lead or 0) > -_CLEAR_LEAD

    def draw_sketched(self) -> bool:
        """Whether to begin an anneal with a sketch: the more often, the more that led."""
        return self._walker.meter.random.random() < (self.sketch_lead or 0) / _CLEAR_LEAD

    def try_sketching(self, budget: Budget) -> None:
        """Anneal the best seed with a sketch and without."""
        share = min(_TRIAL_LENGTH * self.shortest / max(budget.work, 1), 0.5)
        team, seed = self._walker.team, self._seeds.best_first()[0]
        annealing = self._annealing
        sketch, sketched = annealing.sketch_and_finish(team, seed, budget.part(share))
        if sketch and sketched and (plain := annealing.timed(team, seed, budget.part(share))):
            # An anneal can make up for a poor sketch, which then only seems to have helped.
            merited = sketched if sketch.value > _FAIR_SKETCH * plain.value else sketch
            self.sketch_lead = (merited.value - plain.value) / max(plain.value, 1e-300)
        if not self.sketches:  # A short anneal then says little about where it began.
            self._rungs[0].length *= _LONGER
