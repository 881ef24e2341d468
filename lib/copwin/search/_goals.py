"""Chooses each pass's goal: the bound that it sets out to prove. Only speed depends on this.

A pass closes every move that cannot beat its goal. The logarithm of its work grows about as its
depth: the square root of how far the goal lies below the root's bound. So the passes so far tell
what a lower goal would cost, and what the proof itself would.
"""

from math import exp, inf, log, sqrt

_FIRST_DEPTH = 0.26  # as a share of the proof's
_BOLDEST = 3  # A pass goes deeper than the last by at most so many times that one's depth.
# A pass should take so many times the work of the last, or else what the limits leave room for.
_GROWTH, _LEAST_GROWTH, _LAST_GROWTH, _ROOM = 4.0, 1.2, 8.0, 0.45
# The proof is tried once it should take at most so many times the work of the last pass, if that
# went this share of the way. Shallower ones tell too little.
_LEAP, _TELLING, _HOPE = 100, 0.5, 2
# A pass settles for a higher goal once it has taken so many times the work of the last; a proof,
# so many times what was expected.
_OVERRUN, _PROOF_OVERRUN = 12, 30
# Or once only this share is left of what the limits allowed when it began or last did so, whoever
# took the rest. A proof may go on to the second share, until it has had twice the work expected.
_RESERVE, _LEAST_RESERVE = 0.4, 0.1
_OUT_OF_REACH = 1e15


class Goals:
    def __init__(self, root_bound: float, root_work: float) -> None:
        self.proved = self._top = root_bound
        self.goal = -inf  # While it is below the incumbent, the pass is a proof.
        self.spent = 0.0  # by this pass
        self._patience, self._reserve, self._root_work = inf, 0.0, root_work
        self._passes: list[tuple[float, float]] = []  # the depth and the work of each

    def _depth(self, goal: float) -> float:
        return sqrt(max(0.0, self._top - goal))

    def _steepness(self) -> float:
        """How fast the logarithm of the work grows with the depth."""
        *earlier, (depth, work) = self._passes
        smaller = (each for each in reversed(earlier) if each[1] <= work / _LEAST_GROWTH)
        shallower, less = next(smaller, earlier[-1])
        return max(log(work / less), 0.1) / (depth - shallower)

    def expected_work(self, goal: float) -> float:
        """Of a whole pass, or infinity if that is unknown or out of all reach."""
        if len(self._passes) < 2:
            return inf
        depth, work = self._passes[-1]
        logarithm = log(work) + self._steepness() * (self._depth(goal) - depth)
        return exp(logarithm) if logarithm < log(_OUT_OF_REACH) else inf

    def begin_pass(self, value: float, affordable: float) -> None:
        """Choose a goal, given the incumbent's value and the work that the limits still allow."""
        depth, whole = self._depth(self.proved), self._depth(value)
        last = self._passes[-1][1] if self._passes else self._root_work
        proof, self.spent = self.expected_work(value), 0.0
        self._reserve = _RESERVE * affordable
        is_telling = depth >= _TELLING * whole and last >= self._root_work / 2
        if is_telling and proof < inf and proof <= min(_LEAP * last, _HOPE * affordable):
            self.goal, self._patience = -inf, _PROOF_OVERRUN * proof
            spare = max(affordable - 2 * proof, _LEAST_RESERVE * affordable)
            self._reserve = min(self._reserve, spare)
            return
        room = _ROOM * affordable / last
        growth = _GROWTH if room > _LAST_GROWTH else max(room, _LEAST_GROWTH)
        deeper = depth or _FIRST_DEPTH * whole
        if len(self._passes) > 1:
            most = _BOLDEST * depth if last > self._root_work else depth
            deeper = min(most, log(growth) / self._steepness())
        elif self._passes and last > self._root_work:
            deeper *= sqrt(sqrt(growth)) - 1  # The work grows about as the fall's square.
        if depth < _TELLING * whole:
            deeper = min(deeper, 1.1 * _TELLING * whole - depth)
        self.goal = self._top - (depth + deeper) ** 2
        self._patience = _OVERRUN * max(last, self._root_work)

    def note(self, work: float, value: float, affordable: float) -> None:
        """Count the work of the pass, and raise its goal if it takes far too long."""
        self.spent += work
        if self.spent > self._patience or affordable < self._reserve:
            self.goal = (max(self.goal, value) + self.proved) / 2
            self._patience, self._reserve = 2 * self.spent, _RESERVE * affordable

    def end_pass(self) -> None:
        if self._depth(self.goal) > self._depth(self.proved):
            self._passes.append((self._depth(self.goal), max(self.spent, 1.0)))
            self.proved = self.goal
