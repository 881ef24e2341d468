"""How hard a pass tries. Nothing here affects what is proved, only how soon."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._kernels._rows import Floats, Integers, Model
from ._symmetry import Symmetries
from ._window import Window

# No state gets more rounds than fit in this, so that limits are checked often on a large map.
_MOST_STATE_WORK = 200_000_000
# A pass this narrow is there to find plans, for which the cuts' ranking matters most.
_NARROW = 256
_PATHS_PER_CUT_ROUND = 4
_PATHS_PER_DOMINANCE_ROUND = 2
# How much of a ceiling's promise counts when moves are ranked. In full, it rewards plans that put
# off their searches, since bounds are loosest where most mass is left.
_TRUST = 0.6
# A layer this small is cheap to cut well, and its marks are passed down to many states.
_FEW_STATES = 64
_MOVES_PER_SCOUT, _FEWEST_SCOUTS = 200, 40
# Dominance skips a large layer if it closes less than this share of the moves in a sample.
_LEAST_DOMINANCE_YIELD = 0.2
_SAMPLES, _SAMPLE_STATES = 8, 16
_MANY_STATES = 8 * _SAMPLES * _SAMPLE_STATES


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


def _affordable(rounds: float, round_work: int) -> int:
    return min(round(rounds), _MOST_STATE_WORK // round_work)


@dataclass(frozen=True)
class Effort:
    """Cuts pay when the target seldom moves, and mixtures when it often does. So a state's rounds
    go to one or the other by `cut_yield`, the share of moves that cuts closed in the last layer.
    """

    width: int
    spare_bytes: float
    symmetries: Symmetries
    windows: Sequence[Window] = ()  # with none, there are no cuts
    least_cut_rounds: int = 1
    most_dominance_rounds: int = 20

    def at_width(self, width: int) -> "Effort":
        if width > _NARROW:
            return replace(self, width=width)
        return replace(self, width=width, least_cut_rounds=5, most_dominance_rounds=4)

    def scout_width(self, open_moves: int) -> int:
        """The width of a pass to look ahead from this many moves, or 0 for none."""
        width = open_moves // _MOVES_PER_SCOUT
        return width if _FEWEST_SCOUTS <= width <= self.width // 8 else 0

    def cut_rounds(self, states: int, cut_yield: float, path_work: int) -> int:
        if states <= min(_FEW_STATES, self.width // 8):
            cut_yield = 1.0
        rounds = max(self.least_cut_rounds, min(14, 1 + 40 * cut_yield))
        return _affordable(rounds, _PATHS_PER_CUT_ROUND * path_work) if self.windows else 0

    def dominance_rounds(self, cut_yield: float, path_work: int) -> int:
        rounds = min(self.most_dominance_rounds, max(4, 20 - 50 * cut_yield))
        return _affordable(rounds, _PATHS_PER_DOMINANCE_ROUND * path_work)
