"""The frozen core that every problem compiles to. Solvers see nothing else.

Each searcher walks a graph of states: the vertices, and after them places under way along an edge.
At step t, a searcher in state x finds a target on r with probability `visibility[t] looks[x, r]`,
independently of the others. Then the target moves by that step's matrix. A plan's value is the
sum over steps of `reward[t]` times the mass found. The undetected mass is never renormalised.

The target's states are the vertices, or else sampled tracks: states that never move, and that lie
on `places[t, track]` at step t. Here steps count from 0, and a plan is states by searcher and step.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ._extensions import extensions_of

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Plan = NDArray[np.int64]


def row_of(matrix: sparse.csr_array, row: int) -> NDArray[np.int32]:
    """The columns of a row's entries, ascending."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def entries_in(matrix: sparse.csr_array, rows: NDArray[np.integer]) -> tuple[Plan, Plan]:
    """For each entry of these rows: the row's position in `rows`, and the entry's in the matrix.

    Slicing the matrix takes ten times as long when the rows are few.
    """
    firsts = matrix.indptr[rows]
    lengths = matrix.indptr[rows + 1] - firsts
    owners = np.arange(len(rows)).repeat(lengths)
    return owners, np.arange(len(owners)) + (firsts + lengths - lengths.cumsum())[owners]


def _heads(moves: sparse.csr_array, tails: NDArray[np.integer]) -> NDArray[Any]:
    reached = np.zeros(moves.shape[0], bool)
    reached[moves.indices[entries_in(moves, tails)[1]]] = True
    return np.flatnonzero(reached)


@dataclass(frozen=True, eq=False)
class Kind:
    """What a searcher can do. Searchers who differ only in start or past share one."""

    moves: sparse.csr_array
    """Row x marks the states that may follow x."""
    looks: sparse.csr_array
    """The chance of detection, by the searcher's state and the target's vertex."""
    ends: Mask
    """The states allowed at the last step."""
    under_way: NDArray[np.int64]
    """For each state past the vertices: where it leads, and the steps still to spend under way."""
    horizon: int

    def can_end(self, moves_left: int, states: NDArray[np.integer]) -> Mask:
        """For each of `states`, whether exactly so many moves can lead from it to an end."""
        masks, repeats_from = self.endings
        if moves_left >= len(masks):
            moves_left = repeats_from + (moves_left - repeats_from) % (len(masks) - repeats_from)
        return masks[moves_left][states >> 3] << (states & 7) & 128 > 0

    @cached_property
    def endings(self) -> tuple[list[NDArray[np.uint8]], int]:
        """Packed masks up to the first repeat or the horizon, and where the repeat starts."""
        seen: dict[bytes, int] = {}
        mask = self.ends
        while (packed := np.packbits(mask).tobytes()) not in seen and len(seen) <= self.horizon:
            seen[packed] = len(seen)
            mask = self.moves @ mask
        return [np.frombuffer(each, np.uint8) for each in seen], seen.get(packed, 0)


@dataclass(frozen=True, eq=False)
class Searcher:
    """One of the team: its kind, the vertices that it may start on, and the states it has used."""

    kind: Kind
    starts: tuple[int, ...]
    done: tuple[int, ...] = ()

    def choices(self, step: int, states: Sequence[int] | NDArray[np.integer]) -> NDArray[np.int32]:
        """The states of a legal plan at `step` that follow one of `states`, ascending.

        Before step 0, `states` are the starts.
        """
        moves = self.kind.moves
        after = row_of(moves, states[0]) if len(states) == 1 else _heads(moves, np.asarray(states))
        if step < len(self.done):
            after = after[after == self.done[step]]
        return after[self.kind.can_end(self.kind.horizon - 1 - step, after)]

    def start_before(self, state: int) -> int:
        """The first start from which a plan may begin with `state`."""
        return next(start for start in self.starts if state in row_of(self.kind.moves, start))


@dataclass(frozen=True, eq=False)
class Core:
    """A problem as read-only arrays. `Problem.core` makes one.

    Example:
        >>> from copwin import Problem
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> core = Problem("path:3", **keys).core
        >>> core.searchers[0].choices(0, [0]).tolist()
        [0, 1]
        >>> core.value([[1, 1]])
        0.75
    """

    searchers: tuple[Searcher, ...]
    prior: Floats
    """By the target's state."""
    motions: tuple[sparse.csr_array, ...]
    """The motion after step t is `motions[t % len(motions)]`."""
    places: NDArray[np.int32] | None
    """With tracks, the vertex by step and track, or -1 where the track cannot be found."""
    visibility: Floats
    reward: Floats

    @property
    def horizon(self) -> int:
        return len(self.reward)

    @property
    def size(self) -> int:
        """The number of vertices."""
        return self.searchers[0].kind.looks.shape[1]

    @cached_property
    def still(self) -> bool:
        """Whether the target's state never changes, as with tracks."""
        return all(m.nnz == m.shape[0] and (m.diagonal() == 1).all() for m in self.motions)

    @cached_property
    def arrivals(self) -> tuple[sparse.csr_array, ...]:
        """The motions by destination: row s holds each `M[r, s]`."""
        return tuple(motion.T.tocsr() for motion in self.motions)

    def looks(self, step: int, kind: Kind, states: NDArray[np.integer]) -> sparse.csr_array:
        """The chance of detection at `step`, by each of `states` and the target's state."""
        looks = kind.looks[states] * self.visibility[step]
        if self.places is None:
            return looks
        (tracks,) = np.nonzero(self.places[step] >= 0)
        entries = np.ones(len(tracks)), (self.places[step, tracks], tracks)
        return looks @ sparse.csr_array(entries, shape=(self.size, len(self.prior)))

    def look(self, step: int, kind: Kind, state: int) -> tuple[NDArray[np.integer], Floats]:
        """One row of `looks`: the target's states that are seen, and the chance for each."""
        row = slice(kind.looks.indptr[state], kind.looks.indptr[state + 1])
        seen, chances = kind.looks.indices[row], kind.looks.data[row] * self.visibility[step]
        if self.places is None:
            return seen, chances
        (tracks,) = np.nonzero(np.isin(self.places[step], seen))
        return tracks, chances[seen.searchsorted(self.places[step, tracks])]

    def gains(self, mass: Floats, step: int, kind: Kind, states: NDArray[np.integer]) -> Floats:
        """The mass that a search in each of `states` would find."""
        mass = mass if self.places is None else self.by_vertex(mass, step)
        rows, entries = entries_in(kind.looks, states)
        found = kind.looks.data[entries] * mass[kind.looks.indices[entries]]
        return np.bincount(rows, found, len(states)) * self.visibility[step]

    def search(self, mass: Floats, step: int, kind: Kind, state: int) -> float:
        """Take out of `mass` what one search finds, and return that."""
        seen, chances = self.look(step, kind, state)
        found = float(chances @ mass[seen])
        mass[seen] *= 1 - chances
        return found

    def move(self, mass: Floats, step: int) -> Floats:
        """The mass once the target has moved after `step`. It may be `mass` itself."""
        return mass if self.still else self.arrivals[step % len(self.motions)] @ mass

    def replay(self, plan: Plan) -> Iterator[tuple[list[float], Floats]]:
        """For each step, the mass that each searcher finds, and the mass that is then left.

        The latter is reused: copy it to keep it. A state of -1 searches nothing.
        """
        mass = self.prior.copy()
        for step, states in enumerate(np.transpose(plan).tolist()):
            mass = self.move(mass, step - 1) if step else mass
            team = zip(self.searchers, states, strict=True)
            yield [self.search(mass, step, s.kind, x) if x >= 0 else 0.0 for s, x in team], mass

    def found(self, plan: Plan) -> Floats:
        """The mass found, by searcher and step. Within a step, searchers count in their order."""
        return np.transpose([found for found, _ in self.replay(plan)])

    def value(self, plan: Plan) -> float:
        """What a legal plan is worth."""
        return float((self.found(plan) * self.reward).sum())

    def after_done(self, detection: float) -> float | None:
        """A plan's chance of detection given that the searches in `done`, if any, failed."""
        if "done" not in self.extensions:
            return None
        past = np.full((len(self.searchers), self.horizon), -1)
        for row, searcher in zip(past, self.searchers, strict=True):
            row[: len(searcher.done)] = searcher.done
        spent = float(self.found(past).sum())
        return min(1.0, max(0.0, detection - spent) / (1 - spent)) if spent < 1 - 1e-12 else 0.0

    def by_vertex(self, mass: Floats, step: int) -> Floats:
        """A new array of the mass on each vertex at `step`."""
        if self.places is None:
            return mass.copy()
        return np.bincount(self.places[step] + 1, mass, self.size + 1)[1:].astype(float)

    @cached_property
    def extensions(self) -> tuple[str, ...]:
        """What sets it apart from the classic problem, by the keys that ask for it."""
        return extensions_of(self)

    @cached_property
    def classic(self) -> "Classic":
        """The same in the classic problem's terms, if it has no `extensions`."""
        assert not self.extensions
        ((searcher,), (motion,)) = self.searchers, self.motions
        pod = searcher.kind.looks.diagonal()
        moves, arrivals = searcher.kind.moves, self.arrivals[0]
        return Classic(moves, searcher.starts, self.prior, pod, motion, arrivals, self.horizon)

    def step(self, mass: Floats, step: int, states: Sequence[int]) -> tuple[float, Floats]:
        """One whole step from `mass`, which is left as it is: the gain, and the next mass."""
        mass, team = mass.copy(), zip(self.searchers, states, strict=True)
        found = sum(self.search(mass, step, searcher.kind, state) for searcher, state in team)
        return float(self.reward[step] * found), self.move(mass, step)


@dataclass(frozen=True, eq=False)
class Classic:
    """One searcher, who may wait and searches where it stands, while nothing changes."""

    moves: sparse.csr_array
    starts: tuple[int, ...]
    prior: Floats
    pod: Floats
    motion: sparse.csr_array
    arrivals: sparse.csr_array
    horizon: int

    @property
    def size(self) -> int:
        return len(self.prior)

    @cached_property
    def first_vertices(self) -> NDArray[np.integer]:
        """The vertices that a plan may search first, ascending."""
        if len(self.starts) == 1:
            return self.neighbours(self.starts[0])
        return np.unique(self.moves[list(self.starts)].indices)

    def neighbours(self, vertex: int) -> NDArray[np.int32]:
        return row_of(self.moves, vertex)
