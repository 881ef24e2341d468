"""Looks for good ground by a sequence of short jobs, which goes on from one round to the next.

Newcomers to the heats come from several sources. A source's share of the work follows how near its
plans have come to the best newcomer. Each job has random numbers of its own, and waits for a round
that can afford it. So a run with less work does much the same as one with more, and stops earlier.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from math import inf
from typing import NamedTuple

import numpy as np

from .._budget import Budget
from ._annealing import Annealing
from ._detours import any_movers, redirected
from ._fronts import behind_a_front
from ._heats import Heats
from ._mixing import Mixer
from ._population import Population
from ._rebuilding import Rebuilding, Try
from ._seeds import Seeds
from ._shortlist import Entrant
from ._team import Places
from ._walk import Walker

_NEAR = 0.03  # A plan that is this share below the best newcomer counts 1 / e.
_REMEMBERED = 200  # outcomes of each source
_REBUILDING, _FRONTS = 5, 4  # their weights at most, where the other sources have 1
_FORESIGHT, _LEAST_SCALE = 1.2, 2e7  # Rebuilding expects this many times the work done so far.
_MIXER_SHARE, _MIXER_DELAY, _LARGE_TEAM = 0.06, 4, 8
# The children's share of the work rises toward this, and is halfway after so many shortest heats.
_BREEDING, _HALF_GROWN = 0.85, 40
_CHILDREN = {"crossed": 4, "mutated": 2, "strayed": 1}  # their weights
_MOST_UPKEEP = 0.15  # of the work. Comparing the plans of a large team is slow.
_POLISH_FROM = 0.4  # of the schedule
_HOPELESS = 0.97  # A mutant below this share of its parent's value is not polished.
_SLOW_TRY = 2  # shortest heats
_JOB_WORK = 100_000


@dataclass
class SourceRecord:
    """How a source has done."""

    jobs: int = 0
    spent: float = 0.0
    values: deque[float] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    chained: int = 0  # how many of the last jobs led up to one outcome

    def note(self, value: float, work: float, *, goes_on: bool) -> None:
        """The jobs of a chain share its latest outcome, or a chain that climbs would look poor."""
        self.jobs, self.spent = self.jobs + 1, self.spent + work
        self.chained = self.chained + 1 if goes_on else 1
        self.values.append(value)
        for back in range(2, min(self.chained, len(self.values)) + 1):
            self.values[-back] = value

    def promise(self, best: float) -> float:
        """It begins with one perfect outcome, so that every source is tried again in time."""
        shortfalls = np.minimum(np.array(self.values) / max(best, 1e-300) - 1, 0)
        return float(np.exp(shortfalls / _NEAR).sum() + 1) / (len(self.values) + 1)


class _Job(NamedTuple):
    source: str
    work: float
    run: Callable[[Budget], Entrant | None]
    level: int | None = 0  # of the heats, if its outcome enters them
    weight: float = 1
    delay: float = 1  # It waits as if its source had already done this many such jobs more.
    goes_on: bool = False  # from its source's last job


class Explorer:
    def __init__(
        self, walker: Walker, seeds: Seeds, annealing: Annealing, heats: Heats, spare_bytes: float
    ) -> None:
        self._walker, self._seeds, self._annealing, self._heats = walker, seeds, annealing, heats
        self._rebuilding = Rebuilding(walker, annealing, spare_bytes)
        self._records: dict[str, SourceRecord] = defaultdict(SourceRecord)
        self._population = Population(walker)
        self._tried: set[bytes] = set()

    def run(self, budget: Budget, to_mix: Sequence[Places], most: Budget | None = None) -> None:
        """Begin jobs while the budget lasts. The paths of `to_mix` may make a good team.

        Without `most`, a job that does not fit waits for a later round. With it, such jobs are
        passed over; but a newcomer, which may be far better than the rest, need only fit in `most`.
        """
        walker, meter = self._walker, self._walker.meter
        mixer = cache(partial(Mixer, walker, to_mix, _MIXER_SHARE * budget.work))
        while budget.lasts and not meter.closed:
            left = (most or budget).rest()
            job = self._refinement(budget.rest().work if most else inf)
            job = job or self._newcomer(left.work if most else inf, mixer if to_mix else None)
            if not job or job.work > left.work:
                return
            self._do(job, Budget(meter, job.work, left.seconds))

    @property
    def _spent(self) -> float:
        return sum(record.spent for record in self._records.values())

    @property
    def _rebuilds(self) -> bool:
        """Where new paths are slow to find, a tour gains more from detours and kicks."""
        if not self._annealing.can_kick:
            return True
        how = self._rebuilding.quick_try(self._spent)
        return how is not None and how.work <= _SLOW_TRY * self._heats.shortest

    def _do(self, job: _Job, budget: Budget) -> None:
        meter, record = self._walker.meter, self._records[job.source]
        before = meter.work
        with meter.drawing_from(record.jobs, *job.source.encode()):
            entrant = job.run(budget)
        meter.spend(_JOB_WORK)
        value = entrant.legal_value if entrant else 0
        record.note(value, meter.work - before, goes_on=job.goes_on and entrant is not None)
        for found in (entrant and entrant.found, self._annealing.best):
            if found and self._population.upkeep <= _MOST_UPKEEP * self._spent:
                self._population.add(found)
        if job.level is not None:
            self._heats.enter(job.level, entrant, meter.work - before)

    def _refinement(self, room: float) -> _Job | None:
        """A child of the population, or a longer heat, if one is due."""
        heats = self._heats
        if (child := self._child()) and child.work <= room:
            return child
        if level := heats.next_level(room):
            return _Job(f"heat {level}", heats.length(level), partial(heats.promoted, level), level)
        return None

    def _child(self) -> _Job | None:
        """Few are due early, when the population has little to hand on."""
        heats, spent = self._heats, self._spent
        if len(self._population) < 2:
            return None
        bred = {source: self._records[source].spent for source in _CHILDREN}
        share = heats.trust_in_paths * _BREEDING * spent / (spent + _HALF_GROWN * heats.shortest)
        if sum(bred.values()) + 2 * heats.shortest > share * spent:
            return None
        return min(self._children(), key=lambda job: bred[job.source] / _CHILDREN[job.source])

    def _children(self) -> Iterator[_Job]:
        shortest = self._heats.shortest
        if self._rebuilds and (how := self._rebuilding.quick_try(self._spent)):
            yield _Job("mutated", how.work + shortest, partial(self._mutated, how), level=None)
        if self._walker.team.size > 1:
            yield _Job(
                "crossed", self._population.crossing_work + shortest, self._crossed, level=None
            )
        yield _Job("strayed", 2 * shortest, self._strayed, level=None)

    def _newcomer(self, room: float, mixer: Callable[[], Mixer] | None) -> _Job | None:
        """From the source that is most behind its share."""
        heats = self._heats

        def due(job: _Job) -> float:
            record = self._records[job.source]
            share = job.weight * record.promise(heats.best_newcomer)
            return (record.spent + job.delay * job.work) / share

        fitting = (job for job in self._sources(room, mixer) if job.work <= room)
        job = min(fitting, key=due, default=None)
        # The very first heat is a trial of sketches, on the best first plan.
        if job and job.source != "rebuilt" and heats.wants_a_trial and heats.trial_work <= room:
            return _Job("seed", heats.trial_work, self._trial)
        return job

    def _sources(self, room: float, mixer: Callable[[], Mixer] | None) -> Iterator[_Job]:
        walker, shortest = self._walker, self._heats.shortest
        if untried := [s for s in self._seeds.best_first() if s.tobytes() not in self._tried]:
            yield _Job("seed", shortest, partial(self._once, untried[0]))
        yield _Job("detour", shortest, self._detour, delay=3)  # First plans are a better bet.
        if not walker.target.still:
            yield _Job("front", shortest, self._front, weight=_FRONTS, delay=_FRONTS)
        if mixer:  # The relaxation's first paths are poor, and a small team is better rebuilt.
            delay = _MIXER_DELAY * max(1, _LARGE_TEAM / walker.team.size)
            yield _Job("mixed", shortest, partial(self._mixed, mixer), delay=delay)
        scale = max(_FORESIGHT * self._spent, _LEAST_SCALE)
        if self._rebuilds and (next_try := self._rebuilding.next_try(scale, room)):
            run, goes_on = partial(self._rebuilt, next_try), self._rebuilding.has_a_chain
            weight = 1 + (_REBUILDING - 1) * self._heats.trust_in_paths
            yield _Job("rebuilt", next_try.work, run, weight=weight, delay=0.5, goes_on=goes_on)

    def _once(self, plan: Places, budget: Budget) -> Entrant | None:
        if plan.tobytes() in self._tried:
            return None
        self._tried.add(plan.tobytes())
        return self._heats.first(plan, budget)

    def _trial(self, budget: Budget) -> Entrant | None:
        self._tried.add((plan := self._seeds.best.plan).tobytes())
        return self._heats.trial(plan, budget)

    def _mixed(self, mixer: Callable[[], Mixer], budget: Budget) -> Entrant | None:
        return self._once(mixer().mixed(), budget)

    def _detour(self, budget: Budget) -> Entrant | None:
        return self._heats.first(redirected(self._walker, self._heats.any_winner()), budget)

    def _front(self, budget: Budget) -> Entrant | None:
        plan = behind_a_front(self._walker, self._heats.any_winner())
        return None if plan is None else self._heats.with_front(plan, budget)

    def _rebuilt(self, next_try: Try, _: Budget) -> Entrant | None:
        found = self._rebuilding.advance(next_try)
        return found and Entrant(found)

    def _crossed(self, budget: Budget) -> Entrant | None:
        return self._polished(self._population.crossed(), budget)

    def _mutated(self, how: Try, budget: Budget) -> Entrant | None:
        parent = self._population.any_parent()
        found = self._rebuilding.rebuilt(parent.plan, any_movers(self._walker), how)
        if not found or found.value < _HOPELESS * parent.value:
            return None
        return self._polished(found.plan, budget)

    def _strayed(self, budget: Budget) -> Entrant | None:
        child = redirected(self._walker, self._population.any_parent().plan)
        found = self._annealing.anneal(child, budget.part(1))
        return found and Entrant(found)

    def _polished(self, child: Places, budget: Budget) -> Entrant | None:
        heat = Budget(self._walker.meter, self._heats.shortest, budget.rest().seconds)
        found = self._annealing.anneal(child, heat, start=_POLISH_FROM)
        return found and Entrant(found)
