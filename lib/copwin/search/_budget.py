"""An allowance of work and of time, which is used up when either is."""

from collections.abc import Iterator
from math import inf

from ._meter import Meter

ROUND_GROWTH = 3
_FAR_OFF = 1000  # rounds of the present length
# On a quick machine a budget should still last until the time limit.
_MOST_WORK_PER_SECOND = 1.5e9


class Budget:
    """It runs from when it is made, and never past the meter's limits."""

    def __init__(self, meter: Meter, work: float = inf, seconds: float = inf) -> None:
        self._meter, self._first_work, self._began = meter, meter.work, meter.seconds
        self.seconds = max(0.0, min(seconds, 0.95 * meter.limits.seconds - self._began))
        most = min(meter.limits.work - meter.work, _MOST_WORK_PER_SECOND * self.seconds)
        self.work = max(0.0, min(work, most))
        self._left_at_first = meter.work_left

    @property
    def is_early(self) -> bool:
        """Whether the solve can count on a longer round after this one.

        It cannot if a gap may end it, nor if the limit is so far off that Ctrl-C may come first.
        """
        is_in_sight = ROUND_GROWTH * self.work < self._left_at_first < _FAR_OFF * self.work
        return is_in_sight and self._meter.limits.gap <= 0

    @property
    def used(self) -> float:
        """The share that is gone."""
        work, seconds = self._meter.work - self._first_work, self._meter.seconds - self._began
        return max(work / self.work, seconds / self.seconds) if self.work else 1.0

    @property
    def overdrawn(self) -> float:
        """The work that was done beyond it."""
        return max(0.0, self._meter.work - self._first_work - self.work)

    @property
    def lasts(self) -> bool:
        return not self._meter.must_stop() and self.used < 1  # Others may work in that check.

    def part(self, share: float) -> "Budget":
        return Budget(self._meter, share * self.work, max(share, 1e-9) * self.seconds)

    def rest(self, reserve: float = 0) -> "Budget":
        """What is left, less a reserve of work and the time that this may take."""
        meter = self._meter
        work = self._first_work + self.work - meter.work - reserve
        return Budget(meter, work, self._began + self.seconds - meter.seconds - 2e-9 * reserve)


def growing_rounds(meter: Meter, work: float, last_within: float) -> Iterator[Budget]:
    """Rounds that begin with so much work and grow, until the solve ends.

    Short rounds come first, so that Ctrl-C or a gap finds a good plan. But one long anneal beats
    several short ones, so a round takes all that is left if that is within so many times its work.
    """
    while not (meter.closed or meter.must_stop()):
        budget = Budget(meter, inf if meter.work_left < last_within * work else work)
        if not budget.work:
            meter.stop("time")
            return
        yield budget
        work *= ROUND_GROWTH
