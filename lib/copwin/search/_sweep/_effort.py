"""How hard a pass tries. Nothing here affects what is proved, only how soon."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._kernels._rows import Floats, Integers, Model
from ._counted import Count
from ._cuts import Descent
from ._symmetry import Symmetries
from ._window import Window

# No state gets more rounds than fit in this, so that limits are checked often on a large map.
_MOST_STATE_WORK = 200_000_000
# A pass this narrow is there to find plans, for which a few rounds rank the moves well enough.
_NARROW = 256
_NARROW_CUT_ROUNDS, _CUT_ROUNDS, _PATIENCE = 3, 20, 3
_NARROW_DOMINANCE_ROUNDS, _DOMINANCE_ROUNDS = 4, 40
_PATHS_PER_CUT_ROUND = 16
# How much of a ceiling's promise counts when moves are ranked. In full, it rewards plans that put
# off their searches, since bounds are loosest where most mass is left.
_TRUST = 0.6
# A layer this small takes all its rounds, since its x is passed down to many states.
_FEW_STATES, _FEW_STATES_ROUNDS = 16, 14
_MOVES_PER_SCOUT, _FEWEST_SCOUTS = 60, 16
# Dominance skips a large layer if it closes less than this share of the moves in a sample.
_LEAST_DOMINANCE_YIELD = 0.2
_SAMPLES, _SAMPLE_STATES = 8, 16
_MANY_STATES = 16 * _SAMPLES * _SAMPLE_STATES
# Cuts rest while they close less than this share of a telling layer, and dominance closes plenty.
_LEAST_CUT_YIELD, _AMPLE_DOMINANCE_YIELD, TELLING_STATES = 0.15, 0.35, 64


def path_work(model: Model, left: int) -> int:
    """At most what one longest path costs, for all lanes together."""
    return left * (len(model.moves.index) + len(model.incoming.index) + 5 * len(model.pod))


def by_promise(value: Floats, ceiling: Floats) -> Integers:
    """The order of moves, the most promising first."""
    return np.argsort(_TRUST * (value - ceiling) - value, kind="stable")


def dominance_pays(apply: Callable[[int, int], None], ceilings: Floats, cutoff: float) -> bool:
    """Whether dominance closes enough moves, by applying it to a few short runs of states."""
    if (states := len(ceilings)) < _MANY_STATES:
        return True
    before = after = 0
    for first in range(states // (2 * _SAMPLES), states, -(-states // _SAMPLES)):
        sample = ceilings[first : first + _SAMPLE_STATES]
        before += int(np.count_nonzero(sample > cutoff))
        apply(first, first + _SAMPLE_STATES)
        after += int(np.count_nonzero(sample > cutoff))
    return after < (1 - _LEAST_DOMINANCE_YIELD) * before


def cuts_pay(cut_yield: float, dominance_yield: float) -> bool:
    """Whether to cut a layer, by the shares of moves that each rule closed when last tried."""
    return cut_yield >= _LEAST_CUT_YIELD or dominance_yield < _AMPLE_DOMINANCE_YIELD


def _affordable(rounds: int, round_work: int) -> int:
    return min(rounds, _MOST_STATE_WORK // round_work)


@dataclass(frozen=True)
class Effort:
    width: int
    spare_bytes: float
    symmetries: Symmetries
    windows: Sequence[Window] = ()  # with none, there are no cuts
    count: Count | None = None

    def at_width(self, width: int) -> "Effort":
        return replace(self, width=width)

    def scout_width(self, open_moves: int) -> int:
        """The width of a pass to look ahead from this many moves, or 0 for none."""
        width = open_moves // _MOVES_PER_SCOUT
        return width if _FEWEST_SCOUTS <= width <= self.width // 8 else 0

    def descent(self, cutoff: float, states: int, path_work: int) -> Descent:
        rounds, patience = _NARROW_CUT_ROUNDS if self.width <= _NARROW else _CUT_ROUNDS, _PATIENCE
        if states <= min(_FEW_STATES, self.width // 8):
            rounds = patience = _FEW_STATES_ROUNDS
        rounds = max(1, _affordable(rounds, _PATHS_PER_CUT_ROUND * path_work))
        return Descent(cutoff, rounds, min(rounds, patience))

    def dominance_rounds(self, path_work: int) -> int:
        rounds = _NARROW_DOMINANCE_ROUNDS if self.width <= _NARROW else _DOMINANCE_ROUNDS
        return _affordable(rounds, path_work)
