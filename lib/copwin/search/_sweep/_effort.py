"""How hard a pass tries. Nothing here affects what is proved, only how soon."""

from dataclasses import dataclass, replace
from math import inf, log1p

from .._cuts._lines import LEVELS, Lines, lines_for
from .._cuts._tighten import Rounds
from .._kernels._rows import Floats, Integers, Model
from ._symmetry import Symmetries

# No state gets more rounds than fit in this, so that limits are checked often on a large map.
_MOST_STATE_WORK = 200_000_000
# A pass this narrow is there to find plans, for which a few rounds rank the moves well enough.
_NARROW = 256
_NARROW_CUT_ROUNDS, _CUT_ROUNDS, _PATIENCE = 3, 24, 1
_PACE, _DELAY, _DISCOUNT_EVERY = 0.35, 2.0, 12
_NARROW_DOMINANCE_ROUNDS, _DOMINANCE_ROUNDS = 4, 30
# How much of a ceiling's promise counts when moves are ranked. In full, it rewards plans that put
# off their searches, since bounds are loosest where most mass is left.
_TRUST, _TRUST_IN_CUTS = 0.6, 0.9
# A layer this small takes all its rounds, since its x is passed down to many states.
_FEW_STATES, _FEW_STATES_ROUNDS = 16, 16
_STEEPEST_GROWTH, _LAYER_SHARE = 2.2, 0.25
# A pass without cuts may stall after this much work, if its layers still grow so fast.
_PLAIN_WORK, _STALLING_GROWTH = 1e8, 2
_LAST_WIDTH, _NARROWING = 4096, 0.72
_MOVES_PER_SCOUT, _MOVES_PER_SCOUT_OF_CUTS, _FEWEST_SCOUTED = 100, 12, 1200
# Cuts gain far more from a good incumbent than dominance does.
_POLISH, _POLISH_WITH_CUTS = 1e5, 2e6


def path_work(model: Model, left: int) -> int:
    """At most what one longest path costs, for all lanes together."""
    return left * (len(model.moves.index) + len(model.incoming.index) + 5 * len(model.pod))


def lines_at(pod: float) -> Lines:
    """A high pod needs a fine count. A low one needs levels up to where few would be missed."""
    most_meetings = min(12, 2 - 1.5 / log1p(-min(pod, 0.999)))
    return lines_for(pod, 1.15 * min(3 + 4.5 * pod, LEVELS / most_meetings))


def _affordable(rounds: int, round_work: int) -> int:
    return min(rounds, _MOST_STATE_WORK // round_work)


@dataclass(frozen=True)
class Effort:
    width: int
    spare_bytes: float
    symmetries: Symmetries
    lines: Lines | None = None  # with none, there are no cuts
    plain_bound: float = inf  # the root's, while a pass may still give way to one with cuts

    def at_width(self, width: int) -> "Effort":
        return replace(self, width=width)

    def width_at(self, left: int, *, is_whole: bool) -> int:
        """A pass that has dropped nothing is wider near its end, where that may give the proof."""
        return max(self.width, int(is_whole * _LAST_WIDTH * _NARROWING**left))

    def by_promise(self, value: Floats, ceiling: Floats) -> Integers:
        """The order of moves, the most promising first."""
        trust = _TRUST_IN_CUTS if self.lines else _TRUST
        return (trust * (value - ceiling) - value).argsort(kind="stable")

    @property
    def polish_scale(self) -> float:
        return _POLISH_WITH_CUTS if self.lines else _POLISH

    def scouting(self, open_moves: int) -> "Effort | None":
        """The effort of a pass to look ahead from this many moves, if they are worth one.

        It has no cuts: annealing finds what they would, and a wider pass what it cannot.
        """
        width = open_moves // (_MOVES_PER_SCOUT_OF_CUTS if self.lines else _MOVES_PER_SCOUT)
        worthwhile = open_moves >= _FEWEST_SCOUTED and width <= self.width // 8
        return replace(self, width=width, lines=None, plain_bound=inf) if worthwhile else None

    def has_stalled(self, value: float, ceiling: float, growth: float, work: float) -> bool:
        """Whether cuts would do better. `work` is the sweep's, with that of the next layer."""
        is_half_open = 2 * ceiling > value + self.plain_bound
        return is_half_open and growth > _STALLING_GROWTH and work > _PLAIN_WORK

    def affordable_moves(self, count: int, made: int, room: float) -> int:
        """How many of `count` moves to keep open, with room for so many more states in all.

        The layer before made `made`. The faster layers grow, the more must be still to come.
        """
        to_come = count * min(max(1, count / made), _STEEPEST_GROWTH) ** 1.5
        if self.width <= _NARROW or to_come <= room:
            return count
        return min(count, max(_NARROW, int(_LAYER_SHARE * room)))

    def cut_rounds(self, states: int, path_work: int) -> Rounds:
        rounds, patience = _NARROW_CUT_ROUNDS if self.width <= _NARROW else _CUT_ROUNDS, _PATIENCE
        if states <= min(_FEW_STATES, self.width // 8):
            rounds = patience = _FEW_STATES_ROUNDS
        rounds = max(1, _affordable(rounds, 3 * path_work))
        return Rounds(0, rounds, patience, _PACE, _DELAY, _DISCOUNT_EVERY)

    def dominance_rounds(self, path_work: int) -> int:
        rounds = _NARROW_DOMINANCE_ROUNDS if self.width <= _NARROW else _DOMINANCE_ROUNDS
        return _affordable(rounds, path_work)
