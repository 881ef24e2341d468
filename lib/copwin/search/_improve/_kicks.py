"""Iterated local search for tours: a kick, a short anneal around it, and back if that has lost.

An anneal covers the inside of a patch well. What it leaves is at the edges: rich spots beyond poor
ground, and poor stretches between rich ones. Both show against the price of a step, and a kick goes
to the one or around the other. At fixed prices, what far parts of a tour gain adds up. See
Lourenço, Martin and Stützle, "Iterated local search", Handbook of Metaheuristics, 2003.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from .._budget import Budget
from .._kernels._rows import Floats
from .._meter import Meter
from ._setting import setting_of
from ._stills import mean_mass
from ._team import Places, spread
from ._tours import LEAST_MISS
from ._untimed import UntimedAnnealer

_REACH, _MOST_ENTRIES = 30, 1_000_000  # of the region: hops from the tours, and moves and looks
# In prices of a step: the mean cost of even the richest row, that of a shunned one, and the most.
_LEAST_COST, _SHUNNED, _DEAREST_WAY = 0.3, 5, 60
_TO_BYPASS, _FROM_AN_END = 0.3, 0.3  # the chances of these kicks
_MOST_DROPPED = 100  # stops, on either side
_MENDING_WORK, _MOST_MENDED = 2e4, 400  # for each stop near a kick, and for at most so many
_SLACK = 0.1  # of the mean gain: the loss that a kick may make
_CALL_WORK = 150_000


class _Kick(NamedTuple):
    who: int
    after: int
    before: int
    rows: Places


class Kicker:
    """It works in a region around the tours as they are now, and numbers its rows as nodes."""

    def __init__(self, meter: Meter, annealer: UntimedAnnealer, gain: float) -> None:
        self._meter, self._annealer, self._gain = meter, annealer, gain
        self._team = team = setting_of(meter).team
        self._price = max(float(annealer.prices.mean()), 1e-3 * gain)
        (start, to, *_), steps, _ = team.hops
        rows = spread(start, to, np.unique(np.concatenate(self._tours())), _REACH)[0]
        entries = np.diff(start)[rows] + np.diff(team.look_matrix.indptr)[rows]
        self._rows = rows = rows[: max(1, entries.cumsum().searchsorted(_MOST_ENTRIES))]
        self._node = np.full(team.rows, -1)
        self._node[rows] = np.arange(len(rows))
        self._looks = team.look_matrix[rows] * float(meter.core.visibility.mean())
        # Ground that others have searched counts as fresh, since they can make room.
        fresh = self._looks @ meter.shared(mean_mass) / self._price
        self._rich = np.flatnonzero(fresh > 1)
        self._rich_looks = self._looks[self._rich]
        lengths = steps if len(steps) else np.ones(len(to), np.int8)
        hops = sparse.csr_array(
            (lengths, to.view(np.int32), start.view(np.int32)), (team.rows,) * 2
        )
        self._out = out = hops[rows][:, rows].astype(float)
        noise = _LEAST_COST * meter.random.uniform(0.5, 1.5, len(rows))
        out.data = (out.data - fresh[out.indices]).clip(0) + noise[out.indices]
        self._in = out.T.tocsr()
        meter.spend(5 * _CALL_WORK + 5 * team.rows + len(to) + 40 * (out.nnz + self._looks.nnz))

    def _tours(self) -> list[Places]:
        return [self._annealer.stops(who) for who in range(self._team.size)]

    def run(self, budget: Budget) -> None:
        while budget.lasts:
            tours = self._tours()
            self._meter.spend(_CALL_WORK + 30 * sum(map(len, tours)))
            is_bypass = self._meter.random.random() < _TO_BYPASS
            if kick := self._bypass(tours) if is_bypass else self._excursion(tours):
                self._try(tours, kick)

    def _try(self, tours: list[Places], kick: _Kick) -> None:
        annealer, (who, after, before, rows) = self._annealer, kick
        if len(tours[who]) + len(rows) - (before - after - 1) > annealer.room:
            return
        surplus, stops = annealer.surplus, np.concatenate(tours)
        changed = np.union1d(rows, tours[who][after : before + 1])
        near = spread(*self._team.hops.moves[:2], changed, annealer.stride)[0]
        frozen = stops[~np.isin(stops, near)]
        mended = min(10 + len(stops) - len(frozen) + len(rows), _MOST_MENDED)
        work = annealer.splice(*kick) + annealer.mend(frozen, int(_MENDING_WORK * mended))
        if annealer.surplus < surplus - _SLACK * self._gain:
            for each, (was, now) in enumerate(zip(tours, self._tours(), strict=True)):
                if not np.array_equal(was, now):
                    work += annealer.splice(each, 0, len(now), was[1:])
        self._meter.spend(work + 2 * _CALL_WORK + 10 * len(near))

    def _excursion(self, tours: list[Places]) -> _Kick | None:
        """To a row that offers more than a step costs: from a stop near it, or from an end."""
        random = self._meter.random
        self._meter.spend(3 * self._rich_looks.nnz + 10 * len(self._rich))
        choice = self._any((self._rich_looks @ self._annealer.left - self._price).clip(0))
        if choice is None:
            return None
        is_from_an_end = random.random() < _FROM_AN_END
        most = _DEAREST_WAY ** (1 if is_from_an_end else random.uniform(0.5, 1))
        costs, parents = self._ways(self._in, self._rich[choice], most)
        if is_from_an_end:
            who = int(random.integers(len(tours)))
            before = len(tours[who])
            after = max(0, before - self._any_count())
        else:
            to_goal = costs[self._node[np.concatenate(tours)]]
            noise = random.uniform(1, 3) * random.gumbel(size=len(to_goal))
            who, after = _located(tours, int(np.argmin(to_goal - noise)))
            before = after + self._any_count(30)
        if (cost := costs[first := self._node[tours[who][after]]]) == np.inf:
            return None
        there = self._followed(parents, first)
        return self._rejoined(tours, who, after, before, there, cost + 1.3 * (before - after) + 2)

    def _bypass(self, tours: list[Places]) -> _Kick | None:
        """Around a stop that finds less than a step costs."""
        nodes = self._node[np.concatenate(tours)]
        looks = self._looks[nodes]
        self._meter.spend(_CALL_WORK + 10 * looks.nnz)
        looks.data = looks.data / (1 - looks.data).clip(LEAST_MISS)
        odds = (1 - looks @ self._annealer.left / self._price).clip(0) ** 2 * (nodes >= 0)
        if (choice := self._any(odds)) is None:
            return None
        who, position = _located(tours, choice)
        after, before = max(0, position - self._any_count()), position + self._any_count()
        onward = self._out.data[slice(*self._out.indptr[nodes[choice] : nodes[choice] + 2])]
        onward += _SHUNNED
        most = min(_DEAREST_WAY, 10 + (before - after) / 2)
        kick = self._rejoined(tours, who, after, before, tours[who][[after]], most)
        onward -= _SHUNNED
        return kick

    def _rejoined(
        self, tours: list[Places], who: int, after: int, before: int, way: Places, most: float
    ) -> _Kick | None:
        """A way from the stop `after`, led on to the stop `before`, or past the last to an end."""
        tour = tours[who]
        if before >= len(tour) and self._team.moves.ends[way[-1]]:
            return _Kick(who, after, len(tour), way[1:])
        before, source = min(before, len(tour) - 1), self._node[way[-1]]
        if source < 0:
            return None
        costs, parents = self._ways(self._out, source, most)
        if costs[goal := self._node[tour[before]]] == np.inf:
            return None
        rows = np.concatenate([way[1:], self._followed(parents, goal)[-2::-1]])
        return _Kick(who, after, before + 1, rows)

    def _ways(self, graph: sparse.csr_array, node: int, most: float) -> tuple[Floats, Places]:
        """Costs and parents by node. One more cost, for rows outside the region, is infinite."""
        (costs,), (parents,) = dijkstra(graph, indices=[node], limit=most, return_predecessors=True)
        met = np.diff(graph.indptr)[costs < np.inf]
        self._meter.spend(_CALL_WORK + 2 * graph.nnz + 100 * len(met) + 4 * int(met.sum()))
        return np.append(costs, np.inf), parents

    def _followed(self, parents: Places, node: int) -> Places:
        nodes = [node]
        while (node := parents[node]) >= 0:
            nodes.append(node)
        return self._rows[nodes]

    def _any(self, odds: Floats) -> int | None:
        if not odds.any():
            return None
        return int(self._meter.random.choice(len(odds), p=odds / odds.sum()))

    def _any_count(self, most: int = _MOST_DROPPED) -> int:
        """From 1 up, as often in one octave as in another."""
        return int(most ** self._meter.random.random())


def _located(tours: list[Places], index: int) -> tuple[int, int]:
    """The searcher and the position of a stop, from its index among all."""
    starts = np.cumsum([0, *map(len, tours)])
    who = int(starts.searchsorted(index, "right")) - 1
    return who, int(index - starts[who])
