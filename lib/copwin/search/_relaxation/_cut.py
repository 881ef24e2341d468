"""One cut after another, each in pieces that are short enough for limits to be checked between."""

from collections.abc import Iterator

import numpy as np

from ...problem import Core
from .._cuts._layout import cut_rounding
from .._cuts._lines import LEVELS, lines_for, shares_of_line_zero
from .._improve._edits import rng_from
from .._improve._setting import Setting
from .._kernels._lanes import LINE_BYTES, lane_array
from .._meter import CHUNK_WORK
from ._chain import FAINT, chain_of, forward
from ._cone import cone_of, entering
from ._discounts import discount_windows, new_trail
from ._paths import Paths, add_best_rows, add_paths, backward
from ._regions import Region
from ._windows import count_windows, graph_of, rows_in_time, windows_of

_COARSEST, _FINEST = 0.01, 10.0
_CALL_WORK = 15_000
_TRUSTED_ERROR = 0.4  # of the shortfall of x
_FEWEST_DRAWS, _MOST_DRAWS, _DRAWING_SHARE = 8, 1000, 0.08


def _state_work(core: Core) -> float:
    """For one of the target's states, in one step of one pass."""
    return 3 + 0.7 * core.motions[0].nnz / len(core.prior)


def least_cost(setting: Setting, core: Core) -> tuple[float, float]:
    """About the most work of a round, and the bytes, with a memory of one move."""
    team, states = setting.team, len(setting.states)
    rows = len(team.reach)
    moves = int(np.diff(team.moves.start)[team.reach].sum())
    spots = min(core.spots, rows * int(np.diff(team.looks.start).max()))
    tracks = 0 if core.places is None else 16 * states + 4 * spots
    step_bytes = LINE_BYTES * states + 4 * (states + 2 * rows + moves + spots) + tracks
    step_work = 2 * states * _state_work(core) + moves + rows * len(team.looks.index) / team.rows
    return core.horizon * step_work, (core.horizon + 10) * step_bytes


class Cut:
    """`forward`, `discount` and `backward` make a cut for `meetings`, which is x, and yield work.

    Without `discount`, `bound` holds only while there have never been any discounts.
    """

    def __init__(self, setting: Setting, core: Core, random: np.random.Generator) -> None:
        team, states, _ = setting
        spots = team.seen_from(team.reach)
        self._team, self._horizon, self._unit = team.size, core.horizon, float(core.reward[0])
        self._core, self.graph = core, graph_of(team, spots)
        self._in_time = rows_in_time(self.graph, core.horizon)
        self._cone = cone_of(core, self.graph, self._in_time, states, spots)
        self._chain = chain_of(core, self._cone, spots)
        self.top_chance = max(
            float(self.graph.looks.weight.max(initial=0) * core.visibility.max()), 1e-9
        )
        self.meetings = np.zeros((core.horizon, len(spots) + 1), np.float32)
        self._masses = lane_array(len(self._chain.entering) + 2, dtype=np.float32)[1:]
        self._rng = rng_from(random)
        self._step_works = (self._cone.within * _state_work(core)).astype(np.int64)
        self._rounding = cut_rounding(core.horizon, self._chain.incoming, self._chain.outgoing)
        self._flushed = FAINT * LEVELS * len(self._masses) * (1 + team.size * core.horizon) ** 2
        self._constant = self._length = self._unsearched = self.overflow = 0.0
        self.x_shortfall = self.drawn_shortfall = 0.0  # of their lengths, from the longest paths'
        self._allowed = self._in_time.copy()
        by_column = zip(self._allowed, self.graph.within, strict=True)
        self._allowed_share = [np.count_nonzero(rows[:count]) / count for rows, count in by_column]
        self.drawn = team.past.copy()
        self.work, self._has_moved = 0, False

    def set_up(self) -> Iterator[int]:
        """It comes before all else."""
        chain, core = self._chain, self._core
        pass_work = len(self._cone.states) * _state_work(core)
        yield self.remember(1) + self.spend(4e6 + 150 * pass_work + chain.spot.size * 30)
        kept = np.append(1, chain.kept[:-1]).cumprod()
        for first, share, mass in zip(chain.first, kept, entering(core, self._cone), strict=True):
            chain.entering[first : first + len(mass)] = share * mass
            yield self.spend(pass_work)

    @property
    def all_in_reach(self) -> float:
        """A bound for a team that could find everything: the worth of the mass as it enters."""
        entered = float(self._chain.entering.sum(dtype=float))
        return self._unit * (entered * (1 + self._rounding) + FAINT)

    @property
    def memory(self) -> int:
        return self._windows.memory

    @property
    def resolution(self) -> float:
        return self._lines.resolution

    @property
    def estimate(self) -> float:
        """The cut's value, in units of the first reward and with no allowance for rounding."""
        return self._constant + self._length

    @property
    def bound(self) -> float:
        allowance = self._rounding * (self._constant + 2 * self._unsearched) + self._flushed
        return self._unit * (self.estimate + allowance)

    def set_resolution(self, resolution: float) -> None:
        """It is rounded, so that rounds which go back and forth find their lines in the cache."""
        resolution = float(f"{min(max(resolution, _COARSEST), _FINEST):.3g}")
        self._lines = lines_for(self.top_chance, resolution)

    def enter(self, region: Region) -> None:
        self.meetings, self._allowed[:] = region.meetings, self._in_time
        for column, rows in region.fences:
            self._allowed[column] &= rows

    def cost_of_remembering(self) -> tuple[float, float]:
        """For one move more: by what factor the windows grow, and the bytes."""
        counts = count_windows(self.graph, self.memory + 1)
        size = 4 * (self._horizon + 12) * (counts[-1] + self._counts[-1])
        return float(counts.sum() / self._counts.sum()), float(size)

    def remember(self, memory: int) -> int:
        self._windows = windows = windows_of(self.graph, memory)
        self._counts = count_windows(self.graph, memory)
        columns, spots = self._horizon + 1, self.meetings.shape[1]
        states = int(self._cone.within[-1])
        self._paths = Paths(
            allowed=self._allowed,
            gains=np.zeros((columns, len(self.graph.ends)), np.float32),
            discounts=np.zeros((columns, len(windows.head)), np.float32),
            longest=np.zeros((columns + 1, len(windows.windows) - 1), np.float32),
            slopes=lane_array(2, states + 2, dtype=np.float32),
            worth=np.zeros(spots),
            drawn=self.drawn,
        )
        self._trail = new_trail(memory, states, spots)
        return self.spend(200_000 + 40 * len(windows.head) + self._counts.sum())

    def spend(self, work: float) -> int:
        self.work += int(work) + _CALL_WORK
        return int(work) + _CALL_WORK

    def _spans(self, count: int, work: float) -> list[tuple[int, int]]:
        """Parts of a range whose every item takes this work."""
        stride = max(1, int(CHUNK_WORK / max(work, 1)))
        return [(first, min(first + stride, count)) for first in range(0, count, stride)]

    def forward(self) -> Iterator[int]:
        self._constant = self.overflow = 0.0
        arrays = self._chain, self._lines, self.meetings, self._masses, self._paths.slopes[0]
        for first, last in self._spans(self._horizon, self._step_works[-1]):
            constant, overflow = forward(*arrays, first, last)
            self._constant, self.overflow = self._constant + constant, self.overflow + overflow
            yield self.spend(self._step_works[first:last].sum())

    def discount(self, negligible: float) -> Iterator[int]:
        """Mass is left behind if it could take less than this share off a mean gain."""
        target = (
            self._chain,
            self._lines,
            shares_of_line_zero(self.resolution),
            self.meetings,
            self._masses,
        )
        arrays = self.graph, self._windows, *target, self._trail, self._allowed
        least, stage = negligible * self._mean_gain, (self._horizon - 1, 0)
        while stage[0] >= 0:
            step, row, work = discount_windows(
                *arrays, self._paths.discounts, least, *stage, self._step_works, CHUNK_WORK
            )
            stage = step, row
            yield self.spend(work)

    def backward(self) -> Iterator[int]:
        graph, windows = self.graph, self._windows
        arrays = graph, windows, self._chain, self._lines, self.meetings, self._masses, self._paths
        looks = graph.looks.start[graph.within] + 2.0 * windows.states[graph.within]
        works = np.append(0, self._step_works) + (0.6 * self._counts + looks) * self._allowed_share
        length_of_x = 0.0
        for first, last in reversed(self._spans(self._horizon + 1, works.max())):
            length_of_x += backward(*arrays, first, last)
            yield self.spend(works[first:last].sum())
        firsts = self._paths.longest[0, : windows.states[self._team]]
        self._length = float(
            np.maximum.reduceat(firsts, windows.states[: self._team]).sum(dtype=float)
        )
        self.x_shortfall = self._length - length_of_x
        self.round_work = float(works.sum() + self._step_works.sum())
        if not self._has_moved:
            self._unsearched = self._length

    @property
    def _mean_gain(self) -> float:
        return self._length / self._team / self._horizon

    def trust_in_best_rows(self) -> float:
        """Near 1 while the longest paths come much nearer the best rows than x comes to them."""
        best_rows = self._team * self._paths.gains.max(axis=1).sum(dtype=float)
        error = max(best_rows - self._length, 0) / max(_TRUSTED_ERROR * self.x_shortfall, 1e-30)
        return float(1 / (1 + error**3))

    def spread(self, rate: float, power: int) -> int:
        """Move x toward each step's best rows, whether or not any path joins them."""
        self.meetings *= np.float32(1 - rate)
        arrays = self.graph, self._chain, self._paths.gains, self.meetings
        work = add_best_rows(*arrays, power, rate * self._team / self.top_chance)
        self._has_moved = True
        return self.spend(work + self.meetings.size / 2)

    def steer(self, rate: float, noise: float) -> int:
        """Move x toward paths that this share of a mean gain may lead astray at each step."""
        degree = len(self._windows.head) / (len(self._windows.windows) - 1)
        width = len(self.graph.looks.index) / len(self.graph.ends)
        draw_work = self._team * self._horizon * (15 + 4 * degree + 2 * width)
        draw_work += 4 * int(
            self._windows.windows[self._windows.states[self._team]]
        )  # the first choice
        draws = int(
            np.clip(
                _DRAWING_SHARE * self.round_work / draw_work,
                _FEWEST_DRAWS / self._team + 1,
                _MOST_DRAWS,
            )
        )
        self.meetings *= np.float32(1 - rate)
        arrays = self.graph, self._windows, self._chain, self._paths, self.meetings, self._rng
        drawn = add_paths(
            *arrays, self._team, draws, noise * self._mean_gain, rate / draws / self.top_chance
        )
        self.drawn_shortfall, self._has_moved = self._length - drawn, True
        return self.spend(draws * draw_work + self.meetings.size / 4 + 60_000)
