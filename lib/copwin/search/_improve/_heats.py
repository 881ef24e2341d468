"""Chooses among plans by successive halving, since an anneal seldom leaves the ground it begins on.

A heat is a short anneal. The shortest try the seeds, teams mixed from the relaxation's paths, and
good plans with a searcher sent elsewhere or with a new front. The best of each length go on to a
longer one, and all lengths get about equal work. Only plans that are polished alike are compared.
See Li et al., "A system for massively parallel hyperparameter tuning", MLSys 2020.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .._budget import Budget
from ._annealing import Annealing
from ._detours import redirected
from ._fronts import behind_a_front
from ._mixing import Mixer
from ._seeds import Seeds
from ._team import Places
from ._walk import Walked, Walker, merit

_SHORTEST = 3.5e4  # for each search. A shorter anneal says little about where it began.
_LEAST_WALKS = 4
_LONGER = 5
_AHEAD = 2  # A length begins once the others have had the work of this many of its heats.
_AGAIN = 0.3  # the chance that a length's own best plan is annealed again
_MIXED = 0.55  # the chance that a shortest heat begins with a mixed team
_MIXER_SHARE = 0.15
_LEADERS = 4  # of each length
_FRONTS_PER_LEAD, _MOST_FRONTS = 1.5, 0.8
_FRONT_FROM = 0.25  # of the schedule. The hottest part would melt a front.
_TRIAL_LENGTH, _CLEAR_LEAD, _FAIR_SKETCH = 1.2, 0.025, 0.91


class _Entrant(NamedTuple):
    found: Walked
    has_front: bool = False  # If so it is never sketched, since a sketch ignores timing.


def _merit(entrant: _Entrant) -> tuple[bool, float]:
    return merit(entrant.found)


@dataclass
class _Rung:
    length: float
    spent: float = 0.0
    leaders: list[_Entrant] = field(default_factory=list)  # best last, as is the next
    waiting: list[_Entrant] = field(default_factory=list)  # those that have not gone on

    def enter(self, entrant: _Entrant) -> None:
        self.leaders = sorted([entrant, *self.leaders], key=_merit)[-_LEADERS:]
        self.waiting = sorted([*self.waiting, entrant], key=_merit)[-20:]


class Heats:
    """It keeps its standings from one run to the next."""

    def __init__(self, walker: Walker, seeds: Seeds, annealing: Annealing) -> None:
        self._walker, self._seeds, self._annealing = walker, seeds, annealing
        searches = walker.team.size * walker.team.horizon
        self._rungs = [_Rung(max(_SHORTEST * searches, 1e6, _LEAST_WALKS * walker.work))]
        self._tried: set[bytes] = set()
        self._fronts_tried = 0
        self.sketch_lead: float | None = None  # as a share of the value

    @property
    def shortest(self) -> float:
        return self._rungs[0].length

    def enter(self, found: Walked) -> None:
        """Let a plan that was polished elsewhere compete for a longer heat."""
        self._rungs[0].enter(_Entrant(found))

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
            plan, has_front = self._promoted(level) if level else self._newcomer(mixer)
            if found := self._heat(level, plan, has_front, left.part(rung.length / left.work)):
                rung.enter(_Entrant(found, has_front))
            rung.spent += meter.work - before
            if rung is rungs[-1]:
                rungs.append(_Rung(_LONGER * rung.length))

    def _promoted(self, level: int) -> tuple[Places, bool]:
        leaders = self._rungs[level].leaders
        is_again = leaders and self._walker.meter.random.random() < _AGAIN
        found, has_front = leaders[-1] if is_again else self._rungs[level - 1].waiting.pop()
        return found.plan, has_front

    def _newcomer(self, mixer: Mixer | None) -> tuple[Places, bool]:
        walker, rungs, random = self._walker, self._rungs, self._walker.meter.random
        bests = [rung.leaders[-1].found.plan for rung in rungs if rung.leaders]
        bests = bests or self._seeds.best_first()
        base = bests[random.integers(len(bests))]
        if random.random() < self._chance_of_a_front():
            self._fronts_tried += 1
            if (plan := behind_a_front(walker, base)) is not None:
                return plan, True
        mixes = [mixer.mixed()] if mixer and random.random() < _MIXED else []
        for seed in mixes + self._seeds.best_first():
            if seed.tobytes() not in self._tried:
                self._tried.add(seed.tobytes())
                return seed, False
        return redirected(walker, base), False

    def _chance_of_a_front(self) -> float:
        """It follows their success, or else a hope that fades with each try."""
        promise = max(self.fronts_share, 1 / (3 + self._fronts_tried))
        return 0 if self._walker.target.still else min(_FRONTS_PER_LEAD * promise, _MOST_FRONTS)

    def _heat(self, level: int, plan: Places, has_front: bool, budget: Budget) -> Walked | None:
        annealing, team = self._annealing, self._walker.team
        if has_front:
            return annealing.timed(team, plan, budget, _FRONT_FROM)
        if level == 0 and self.sketches:
            return annealing.untimed(team, plan, budget)
        return annealing.anneal(team, plan, budget, sketched=self.draw_sketched())

    @property
    def fronts_share(self) -> float:
        """Their share of the leading places."""
        leaders = [each.has_front for rung in self._rungs for each in rung.leaders]
        return sum(leaders) / max(len(leaders), 1)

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
