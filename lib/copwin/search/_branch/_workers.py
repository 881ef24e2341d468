"""Runs the search on one thread or several, each with a tree of its own.

Threads work in turns, and between turns they share plans and open moves. With a limit on work or
nodes a turn is a fixed amount of work, and records too are shared only then, so that the run
repeats exactly. Otherwise the first thread to end its turn ends the others' too, and none waits.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from math import inf
from typing import Any

import numpy as np

from .._automorphisms import MOST_SYMMETRIES
from .._cuts._cyclic import Cycle, cyclic_rounding, new_cycle
from .._cuts._lines import Lines
from .._cuts._log import Count, count_of, cyclic_count, drain
from .._cuts._scope import new_scope
from .._cuts._steering import new_steering
from .._cuts._tighten import Rounds
from .._kernels._rows import Floats, Integers
from .._meter import BYTES_PER_GB, CHUNK_WORK, Meter
from .._network import ENTRY_BYTES, Network, size_of
from .._proof_file import ProofFile
from ._descent import Cutter, Effort, advance
from ._layout import layout_of
from ._memo import forget, new_memos, no_relabellings, publish
from ._symmetry import find_relabellings
from ._trail import new_log, new_trail
from ._tree import BEST, DEPTH, WORK, highest_ceiling, new_tree, open_moves, share_moves, tree_bytes

MOST_ROUNDS = 100
# No node takes longer than this, so that limits are checked in time; and it needs so many rounds.
MOST_NODE_WORK, _FEWEST_ROUNDS = 100_000_000, 15
_CALL_WORK, _SHORTEST_TURN, _MOST_MEMO_BYTES = 50_000, 500_000, 8e9
# Threads idle at the end of each turn, so the turns of a long search grow, with its work so far.
_TURN_SHARE, _LONGEST_TURN = 1 / 40, 4 * CHUNK_WORK
# A proof holds the cut of one round in so many. Its checker needs more room for the memo's states.
_LOGGED_EVERY, _LOGGED_MEMO_SHARE = 8, 0.4


class Workers:
    """The first tree bounds the root, and begins each pass."""

    def __init__(self, meter: Meter, network: Network, lines: Lines, threads: int) -> None:
        self.meter, self.network, self.lines = meter, network, lines
        proof, horizon, own = meter.proof, meter.core.horizon, ENTRY_BYTES * size_of(network)
        room, (fixed, each) = 0.8 * meter.limits.gigabytes * BYTES_PER_GB, tree_bytes(network)
        fitting = int(min(room / (own + fixed + horizon * each), 2 * threads))
        self.layout = layout = layout_of(network, may_discount=not proof or proof.single_looks)
        self.round_work = (3 + layout.discounted * (layout.discount_work // 8)) * size_of(network)
        self.can_search = fitting > 0 and _FEWEST_ROUNDS * self.round_work < 1.5 * MOST_NODE_WORK
        threads = max(1, fitting // 2) if self.can_search and not proof else 1
        spare, frames = room / threads - own - fixed, 1
        if self.can_search:
            frames = int(np.clip(spare / 2 / each, horizon, horizon * len(network.origins)))
        spare = threads * (spare - frames * each)
        spare -= 4 * MOST_SYMMETRIES * (len(network.states) + len(network.mass))
        spare = min(max(spare, 0), _MOST_MEMO_BYTES) * (_LOGGED_MEMO_SHARE if proof else 1)
        self.trees = [new_tree(network, frames) for _ in range(threads)]
        self._in_step = threads > 1 and meter.limits.counts_effort
        self._memos = new_memos(
            network, spare * self.can_search, threads, at_once=not self._in_step
        )
        self._turned, self._trail = no_relabellings(network), new_trail(meter.core, network)
        self._log = new_log(meter.core, network, MOST_ROUNDS + 1) if proof else None
        self.work, self._turn_work, self._is_at_the_root = 0, float(_SHORTEST_TURN), False
        self._map: Callable[..., Iterator[Any]] = map
        self.choose_cuts(cyclic=False)

    def choose_cuts(self, *, cyclic: bool) -> None:
        network, layout, chance = self.network, self.layout, self.lines.top_chance
        if cyclic:
            layout = layout._replace(discounted=False, rounding=cyclic_rounding(layout.rounding))
        self.is_cyclic, flows = cyclic, (network.incoming, network.outgoing)
        self._cutters: list[tuple[Cutter, Cycle | None]] = []
        for _ in self.trees:
            steering = new_steering(len(network.states), len(network.mass))
            scope = new_scope(layout)
            cycle = new_cycle(scope, flows, chance, len(network.origins)) if cyclic else None
            self._cutters.append((Cutter(layout, self.lines, scope, steering), cycle))

    def add_symmetries(self) -> None:
        meter = self.meter
        self._turned, symmetries, work = find_relabellings(
            meter.core, self.network, self._trail.names
        )
        meter.spend(work)
        if meter.proof:
            meter.proof.symmetries = symmetries

    def bound_root(self, rounds: Rounds) -> float:
        bound = self._call(0, Effort(rounds), np.zeros(0, np.int64))
        self._count(1)
        if self.meter.proof and self._log:
            self.meter.proof.root.extend(drain(self._log.tape))
        return bound

    def begin_pass(self, ceilings: Floats) -> None:
        """Go back to the root, whose moves have these ceilings."""
        for tree, memo in zip(self.trees, self._memos, strict=True):
            tree.counts[DEPTH] = -1
            forget(memo)
        self.trees[0].counts[DEPTH], self.trees[0].ceilings[0] = 0, ceilings
        self._turn_work, self._is_at_the_root = _SHORTEST_TURN, True
        if self.meter.proof:
            self.meter.proof.restart()

    def highest_ceiling(self) -> float:
        return max(map(highest_ceiling, self.trees))

    @contextmanager
    def threads_running(self) -> Iterator[None]:
        with ThreadPoolExecutor(len(self.trees)) as pool:  # It starts no thread until it is used.
            self._map = pool.map
            try:
                yield
            finally:
                self._map = map

    def aim(self, incumbent: float, cutoff: float) -> None:
        for tree in self.trees:
            tree.values[:] = incumbent, cutoff

    def search(self, effort: Effort, work: float, *, alone: bool) -> None:
        """One turn of at most about so much work."""
        meter, limits = self.meter, self.meter.limits
        busy = [0] if alone or len(self.trees) == 1 else self._share_moves()
        each = self._turn_work if not alone and len(self.trees) > 1 else CHUNK_WORK
        work = min(work, limits.work - meter.work, len(busy) * each)
        left = np.array([limits.nodes - meter.nodes, limits.backtracks - meter.backtracks, work])
        stops = np.ceil(np.minimum(left / len(busy), 2.0**62)).astype(np.int64)

        def take_turn(thread: int) -> None:
            self._call(thread, effort, stops)
            if not self._in_step:
                stops[WORK] = 0  # The others read this after each move.

        others = self._map(take_turn, busy[1:])
        take_turn(busy[0])
        list(others)
        if len(self.trees) > 1:
            # A thread that has no moves waits for the turn to end, so then turns are shorter.
            waited = any(tree.counts[DEPTH] < 0 for tree in self.trees)
            longer = self._turn_work * (0.5 if waited else 1.5)
            grown = 0 if self._in_step else min(_TURN_SHARE * self.work, _LONGEST_TURN)
            self._turn_work = min(max(longer, _SHORTEST_TURN), max(grown, CHUNK_WORK))
        for memo in self._memos if self._in_step and not alone else ():
            publish(memo)
        self._count(len(busy))
        if meter.proof and self._log:
            meter.proof.write(drain(self._log.tape))

    def better_plan(self, incumbent: float) -> tuple[float, Integers] | None:
        """The best that the last turn found, with its value."""
        best = max(self.trees, key=lambda tree: tree.values[BEST])
        return (float(best.values[BEST]), best.best_plan) if best.values[BEST] > incumbent else None

    def _share_moves(self) -> list[int]:
        """Give each idle thread half the moves of another. Returns those that have any."""
        if self._is_at_the_root:  # Threads that set out together would each search a mirror image.
            self._is_at_the_root = False
            return [0]
        for thread, idle in enumerate(self.trees):
            if idle.counts[DEPTH] < 0:
                depths = [open_moves(tree)[0] for tree in self.trees]
                giver = int(np.argmin([own[0] if len(own) > 1 else inf for own in depths]))
                if len(depths[giver]) > 1:
                    share_moves(self.trees[giver], idle)
                    self._memos[thread].findable[:] = self._memos[giver].findable
        return [thread for thread, tree in enumerate(self.trees) if tree.counts[DEPTH] >= 0]

    def _call(self, thread: int, effort: Effort, limits: Integers) -> float:
        log, (cutter, cycle) = self._log, self._cutters[thread]
        if self.meter.proof and log:
            log = log._replace(counting=self._counting(self.meter.proof))
            effort = effort._replace(rounds=effort.rounds._replace(discount_every=_LOGGED_EVERY))
        own = cutter._replace(lines=self.lines), cycle, self._memos[thread], self._turned
        return advance(self.network, *own, self.trees[thread], effort, limits, self._trail, log)

    def _counting(self, proof: ProofFile) -> Count:
        if self.is_cyclic:
            return cyclic_count(proof, len(self.network.origins), self.meter.core.horizon)
        return count_of(proof, self.lines)

    def _count(self, calls: int) -> None:
        nodes, backtracks, work, _ = np.sum([tree.counts for tree in self.trees], axis=0).tolist()
        self.meter.spend(work + calls * _CALL_WORK, nodes, backtracks)
        self.work += work + calls * _CALL_WORK
        for tree in self.trees:
            tree.counts[: WORK + 1] = 0
