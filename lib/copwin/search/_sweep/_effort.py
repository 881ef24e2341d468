"""How hard a pass tries. Nothing here affects what is proved, only how soon."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ._model import Model
from ._symmetry import Symmetries
from ._window import Window

# No state gets more rounds than fit in this, so that limits are checked often on a large map.
_MOST_STATE_WORK = 200_000_000
# A pass this narrow is there to find plans, for which the cuts' ranking matters most.
_NARROW = 256
_PATHS_PER_CUT_ROUND = 4
_PATHS_PER_DOMINANCE_ROUND = 2


def path_work(model: Model, left: int) -> int:
    """At most what one longest path costs, for all lanes together."""
    return left * (len(model.moves.index) + len(model.incoming.index) + 5 * len(model.pod))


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

    def cut_rounds(self, cut_yield: float, path_work: int) -> int:
        rounds = max(self.least_cut_rounds, min(14, 1 + 40 * cut_yield))
        return _affordable(rounds, _PATHS_PER_CUT_ROUND * path_work) if self.windows else 0

    def dominance_rounds(self, cut_yield: float, path_work: int) -> int:
        rounds = min(self.most_dominance_rounds, max(4, 20 - 50 * cut_yield))
        return _affordable(rounds, _PATHS_PER_DOMINANCE_ROUND * path_work)
