"""Chooses among plans by successive halving, since an anneal seldom leaves the ground it begins on.

A heat is a short anneal. Newcomers get the shortest, and the best of each length go on to a longer
one. Only plans that are polished alike are compared. See Li et al., "A system for massively
parallel hyperparameter tuning", MLSys 2020.
"""

from dataclasses import dataclass, field
from math import log

import numpy as np

from .._budget import Budget
from ._annealing import Annealing
from ._shortlist import Entrant, Shortlist
from ._team import Places
from ._walk import Walker, merit

_SHORTEST = 3.5e4  # for each search. A shorter anneal says little about where it began.
# A walk that was narrowed takes about as long as one pass of the anneal, and a heat needs several.
_LEAST_WALKS, _LEAST_NARROW_WALKS = 4, 8
_LONGER = 5
# Newcomers get this many times the work of each longer length. Fronts are much alike, so get less.
_FOR_FRONTS, _FOR_NEWCOMERS = 1.2, 2.5
_AHEAD = 2  # A length begins once the others have had the work of this many of its heats.
_AGAIN = 0.3  # the chance that a length's own best plan is annealed again
_LEADERS = 4  # of each length
_FRONT_LEVELS, _FRONT_FROM = (1, 2, 3), (0.25, 0.5, 0.65)  # of the schedule
_MANY_FRONTS = 0.5  # of the leading places
_TRIAL_LENGTH, _CLEAR_LEAD, _FAIR_SKETCH = 1.2, 0.025, 0.91


def _merit(entrant: Entrant) -> tuple[bool, float]:
    return merit(entrant.found)


@dataclass
class _Rung:
    length: float
    waiting: Shortlist  # those that have not gone on
    spent: float = 0.0
    leaders: list[Entrant] = field(default_factory=list)  # best last


class Heats:
    """A level numbers the lengths from the shortest. An outcome is None if a limit came first."""

    def __init__(self, walker: Walker, annealing: Annealing) -> None:
        self._walker, self._annealing = walker, annealing
        searches = walker.team.size * walker.team.horizon
        walks = _LEAST_NARROW_WALKS if walker.rescoring_work else _LEAST_WALKS
        self.shortest = max(_SHORTEST * searches, 1e6, walks * walker.work)
        self.trial_work = 2 * _TRIAL_LENGTH * self.shortest
        self._rungs = [_Rung(self.shortest, Shortlist(walker.team))]
        self.sketch_lead: float | None = None  # as a share of the value

    def length(self, level: int) -> float:
        return self._rungs[level].length

    def next_level(self, room: float) -> int:
        """The most behind in work, of level 0 and those that have a plan waiting and fit."""
        rungs = self._rungs
        weight = _FOR_FRONTS + (_FOR_NEWCOMERS - _FOR_FRONTS) * self.trust_in_paths
        due = {0: (rungs[0].spent + _AHEAD * self.shortest) / weight}
        for level, rung in enumerate(rungs[1:], 1):
            if rungs[level - 1].waiting and rung.length <= room:
                due[level] = rung.spent + _AHEAD * rung.length
        return min(due, key=due.__getitem__)

    def enter(self, level: int, entrant: Entrant | None, work: float) -> None:
        rung = self._rungs[level]
        rung.spent += work
        if entrant and all(_merit(entrant) != _merit(each) for each in rung.leaders):
            rung.leaders = sorted([entrant, *rung.leaders], key=_merit)[-_LEADERS:]
            rung.waiting.add(entrant)
        if rung is self._rungs[-1]:
            self._rungs.append(_Rung(_LONGER * rung.length, Shortlist(self._walker.team)))

    @property
    def best_newcomer(self) -> float:
        return max((each.legal_value for each in self._rungs[0].leaders), default=0)

    def any_winner(self) -> Places:
        """The best plan of any one length; or before the first heat, the best of all."""
        winners = [rung.leaders[-1].found for rung in self._rungs if rung.leaders]
        winners = winners or [self._annealing.best]
        return winners[self._walker.meter.random.integers(len(winners))].plan

    @property
    def fronts_share(self) -> float:
        """Their share of the leading places."""
        leaders = [each.has_front for rung in self._rungs for each in rung.leaders]
        return sum(leaders) / max(len(leaders), 1)

    @property
    def trust_in_paths(self) -> float:
        """From 1 to 0 as fronts take the leading places, since a new path would break a front."""
        return max(0.0, 1 - self.fronts_share / _MANY_FRONTS)

    def first(self, plan: Places, budget: Budget) -> Entrant | None:
        """It gets the whole budget afresh, whatever it took to make the plan. So does a front."""
        anneal = self._annealing.untimed if self.sketches else self._annealing.anneal
        found = anneal(plan, budget.part(1))
        return found and Entrant(found)

    def with_front(self, plan: Places, budget: Budget) -> Entrant | None:
        """Heat melts a front, and the more so the longer it lasts. So a long anneal begins cool."""
        level = log(max(budget.work / self.shortest, 1), _LONGER)
        start = float(np.interp(level, _FRONT_LEVELS, _FRONT_FROM))
        found = self._annealing.timed(plan, budget.part(1), start)
        return found and Entrant(found, has_front=True)

    def promoted(self, level: int, budget: Budget) -> Entrant | None:
        walker, leaders = self._walker, self._rungs[level].leaders
        is_again = leaders and walker.meter.random.random() < _AGAIN
        before, has_front = leaders[-1] if is_again else self._rungs[level - 1].waiting.pop()
        if has_front:
            return self.with_front(before.plan, budget)
        # The more that a sketch led in its trial, the more anneals begin with one.
        sketched = walker.meter.random.random() < (self.sketch_lead or 0) / _CLEAR_LEAD
        found = self._annealing.anneal(before.plan, budget, sketched=sketched)
        return found and Entrant(found)

    @property
    def sketches(self) -> bool:
        """Whether a still target stands in well enough for this one, as far as is known."""
        return (self.sketch_lead or 0) > -_CLEAR_LEAD

    @property
    def wants_a_trial(self) -> bool:
        return self.sketch_lead is None and not self._annealing.is_untimed

    def trial(self, plan: Places, budget: Budget) -> Entrant | None:
        """Anneal a plan with a sketch and without."""
        annealing = self._annealing
        sketch, sketched = annealing.sketch_and_finish(plan, budget.part(0.5))
        if not (sketch and sketched and (plain := annealing.timed(plan, budget.part(0.5)))):
            return None
        # An anneal can make up for a poor sketch, which then only seems to have helped.
        merited = sketched if sketch.value > _FAIR_SKETCH * plain.value else sketch
        self.sketch_lead = (merited.value - plain.value) / max(plain.value, 1e-300)
        # It ranks as a first heat would, so as not to outshine the other newcomers.
        rank = sketch if self.sketches else plain
        return Entrant(rank._replace(plan=max(sketched, plain, key=merit).plan))
