"""The frozen core that every problem compiles to. Solvers see nothing else.

Each searcher walks a graph of states. The first are the vertices. The others are places under way
along an edge, or a vertex with what the searcher must remember there, such as its heading.
At step t, a searcher in state x finds a target on the spot r with probability
`visibility[t] looks[x, r]`, independently of the others. Then the target moves by that step's
matrix. A plan's value is the sum over steps of `reward[t]` times the mass found. The undetected
mass is never renormalised.

A spot is a vertex in one of the target's modes, numbered `mode * size + vertex`; without modes it
is just the vertex. The target's states are the spots, unless it has sampled tracks: then the state
r lies on the spot `places[t, r]` at step t. Here steps count from 0, and a plan is states by
searcher and step.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ._endings import Endings, can_end, endings_of
from ._extensions import extensions_of
from ._finds import finds_of

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Plan = NDArray[np.int64]
# A plan of more searches than this, which only a team has, is too slow to take one by one.
MANY_SEARCHES = 10_000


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
class Sites:
    """Where on the real map each of a searcher's states is."""

    searches: NDArray[np.int32]
    """The vertex that it searches from, or -1 if it is under way or off duty."""
    leaves: NDArray[np.int32]
    """The vertex that its next move leaves: the same, or its start until it sets out."""
    on_duty: Mask
    words: tuple[str, ...] = ()
    """The extensions that these states stand for."""


@dataclass(frozen=True, eq=False)
class Kind:
    """What a searcher can do. Searchers who differ only in start or past share one."""

    moves: sparse.csr_array
    """Row x marks the states that may follow x."""
    looks: sparse.csr_array
    """The chance of detection, by the searcher's state and the target's spot."""
    ends: Mask
    """The states allowed at the last step."""
    under_way: NDArray[np.int64]
    """For each state past the vertices: where it leads, and the steps still to spend under way."""
    horizon: int
    memory: Sites | None = None
    """Set if states remember more than a place. The vertices are then only where plans start from,
    a vertex has many states, and `under_way` is empty, as those states are like any other."""

    @cached_property
    def sites(self) -> Sites:
        if self.memory:
            return self.memory
        vertices = np.arange(len(self.ends), dtype=np.int32)
        vertices[len(self.ends) - len(self.under_way) :] = -1
        return Sites(vertices, vertices, np.ones(len(vertices), bool))

    @cached_property
    def arrivals(self) -> sparse.csr_array:
        """Row x marks the states that x may follow."""
        return self.moves.T.tocsr()

    def can_end(self, moves_left: int, states: NDArray[np.integer]) -> Mask:
        """For each of `states`, whether exactly so many moves can lead from it to an end."""
        return can_end(self.endings, self.under_way, len(self.ends), moves_left, states)

    @cached_property
    def endings(self) -> Endings:
        return endings_of(self.moves, self.ends, self.under_way, self.horizon)


@dataclass(frozen=True, eq=False)
class Searcher:
    """One of the team: its kind, the vertices that it may start on, and the states it has used."""

    kind: Kind
    starts: tuple[int, ...]
    done: tuple[int, ...] = ()
    past: tuple[int, ...] | None = None
    """Set if its past leaves its states open, as when it ends under way. This is one choice of
    them; `done` is the part that is certain, and the kind's moves enforce the rest."""

    def choices(self, step: int, states: Sequence[int] | NDArray[np.integer]) -> NDArray[np.int32]:
        """The states of a legal plan at `step` that follow one of `states`, ascending.

        Before step 0, `states` are the starts.
        """
        moves = self.kind.moves
        after = row_of(moves, states[0]) if len(states) == 1 else _heads(moves, np.asarray(states))
        if step < len(self.done):
            after = after[after == self.done[step]]
        return after[self.kind.can_end(self.kind.horizon - 1 - step, after)]

    @cached_property
    def starts_before(self) -> NDArray[np.int32]:
        """For each state, the first start from which a plan may begin with it, or -1."""
        moves, starts = self.kind.moves, np.array(self.starts)
        rows, entries = entries_in(moves, starts)
        heads, firsts = np.unique(moves.indices[entries], return_index=True)
        before = np.full(moves.shape[0], -1, np.int32)
        before[heads] = starts[rows[firsts]]
        return before

    def start_before(self, state: int) -> int:
        return int(self.starts_before[state])


@dataclass(frozen=True, eq=False)
class Modes:
    """The target's modes, such as open and hidden."""

    names: tuple[str, ...]
    of_state: NDArray[np.int32]
    """The mode of each of the target's states."""


class Clash(NamedTuple):
    """Two searchers who search from one vertex at one step, or who swap vertices in it."""

    step: int
    first: int
    second: int
    swap: bool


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
    """With tracks, the spot by step and the target's state, or -1 where it cannot be found."""
    visibility: Floats
    reward: Floats
    modes: Modes | None = None
    apart: bool = False
    """Whether a plan is legal only if no two searchers have one of their `claims` in common."""
    flown: bool = False
    """Whether `prior` is already conditional on searches that failed. It changes no plan."""

    @property
    def horizon(self) -> int:
        """The number of steps."""
        return len(self.reward)

    @property
    def size(self) -> int:
        """The number of vertices."""
        return self.spots // (len(self.modes.names) if self.modes else 1)

    @property
    def spots(self) -> int:
        """The number of vertices times that of the modes: the columns of every kind's `looks`."""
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
        return looks @ sparse.csr_array(entries, shape=(self.spots, len(self.prior)))

    def look(self, step: int, kind: Kind, state: int) -> tuple[NDArray[np.integer], Floats]:
        """One row of `looks`: the target's states that are seen, and the chance for each."""
        row = slice(kind.looks.indptr[state], kind.looks.indptr[state + 1])
        seen, chances = kind.looks.indices[row], kind.looks.data[row] * self.visibility[step]
        if self.places is None:
            return seen, chances
        (tracks,) = np.nonzero(np.isin(self.places[step], seen))
        return tracks, chances[seen.searchsorted(self.places[step, tracks])]

    def sightings(self, step: int, kind: Kind, states: Any) -> tuple[Plan, Any, Floats]:
        """The entries of `looks`: a position in `states`, the target's state, and the chance."""
        looks, visibility = kind.looks, self.visibility[step]
        if self.places is not None:
            distinct, states = np.unique(states, return_inverse=True)
            looks, visibility = self.looks(step, kind, distinct), 1.0
        owners, entries = entries_in(looks, states)
        return owners, looks.indices[entries], looks.data[entries] * visibility

    def gains(self, mass: Floats, step: int, kind: Kind, states: NDArray[np.integer]) -> Floats:
        """The mass that a search in each of `states` would find."""
        mass = mass if self.places is None else self.by_spot(mass, step)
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
        if np.size(plan) > MANY_SEARCHES:
            return finds_of(self, np.asarray(plan)).sum(axis=2)
        return np.transpose([found for found, _ in self.replay(plan)])

    def value(self, plan: Plan) -> float:
        """What a legal plan is worth."""
        return float((self.found(plan) * self.reward).sum())

    def found_in_modes(self, plan: Plan) -> Floats:
        """`found` with a last axis for the mode that the target is in as it is found."""
        assert self.modes
        if np.size(plan) > MANY_SEARCHES:
            return finds_of(self, np.asarray(plan))
        of_state, modes = self.modes.of_state, len(self.modes.names)
        found, mass = np.zeros((len(self.searchers), self.horizon, modes)), self.prior.copy()
        for step, states in enumerate(np.transpose(plan).tolist()):
            mass = self.move(mass, step - 1) if step else mass
            for who, (searcher, state) in enumerate(zip(self.searchers, states, strict=True)):
                seen, chances = self.look(step, searcher.kind, state)
                found[who, step] = np.bincount(of_state[seen], chances * mass[seen], modes)
                mass[seen] *= 1 - chances
        return found

    def found_by_mode(self, plan: Plan) -> dict[str, float]:
        """The chance that the target is found while it is in each mode. Empty without modes."""
        if not self.modes:
            return {}
        shares = self.found_in_modes(plan).sum(axis=(0, 1))
        return dict(zip(self.modes.names, shares.tolist(), strict=True))

    def claims(self, kind: Kind, tails: Any, heads: Any) -> tuple[Plan, Plan]:
        """What the moves from `tails` to `heads` take for themselves under `apart`; -1 for nothing.

        These are the vertex that is searched from, and a number for the edge that is crossed
        within the step, which is the same both ways. At step 0 the tail is `start_before(head)`.
        """
        left, reached = kind.sites.leaves[tails], kind.sites.searches[heads].astype(np.int64)
        low, high = np.minimum(left, reached), np.maximum(left, reached)
        return reached, np.where((low >= 0) & (low < high), low * self.size + high, -1)

    def clash(self, plan: Plan) -> Clash | None:
        """The first breach of `apart`, if any. A state of -1, and all after it, claim nothing."""
        if not self.apart:
            return None
        claims = np.full((self.horizon, 2, len(self.searchers)), -1)
        for who, (searcher, path) in enumerate(zip(self.searchers, plan, strict=True)):
            if known := int((np.asarray(path) >= 0).cumprod().sum()):
                tails = [searcher.start_before(path[0]), *path[: known - 1]]
                claims[:known, :, who] = np.transpose(
                    self.claims(searcher.kind, tails, path[:known])
                )
        ordered = np.sort(claims)
        twice = (ordered[..., 1:] == ordered[..., :-1]) & (ordered[..., 1:] >= 0)
        for step, swap, rank in np.argwhere(twice)[:1].tolist():
            first, second, *_ = np.flatnonzero(claims[step, swap] == ordered[step, swap, rank])
            return Clash(step, int(first), int(second), bool(swap))
        return None

    def keep_clear(self, plan: Plan, step: int, who: int, tails: Any, heads: Any) -> Mask:
        """Which of a searcher's moves at `step` keep apart from those that the others have made."""
        own = np.array(self.claims(self.searchers[who].kind, tails, heads))
        taken = []
        for other, (searcher, path) in enumerate(zip(self.searchers, plan, strict=True)):
            if other != who and (head := path[step]) >= 0:
                tail = path[step - 1] if step else searcher.starts_before[head]
                taken.append(self.claims(searcher.kind, tail, head))
        return ~((own == np.reshape(taken, (-1, 2, 1))) & (own >= 0)).any(axis=(0, 1))

    def next_states(self, plan: Plan, step: int, who: int) -> NDArray[np.int32]:
        """A searcher's `choices` at `step` that keep apart, in a plan with -1 where it is open."""
        searcher, last = self.searchers[who], plan[who, step - 1 : step]
        heads = searcher.choices(step, last if step else searcher.starts)
        if not self.apart:
            return heads
        tails = last if step else searcher.starts_before[heads]
        return heads[self.keep_clear(plan, step, who, tails, heads)]

    def fixed(self) -> Plan:
        """The states that every legal plan begins with, by searcher and step, and -1 after them."""
        return self._padded([searcher.done for searcher in self.searchers])

    def past(self) -> Plan:
        """The same with all of `done`, even where that leaves a choice of states."""
        return self._padded([searcher.past or searcher.done for searcher in self.searchers])

    def _padded(self, paths: Sequence[Sequence[int]]) -> Plan:
        plan = np.full((len(paths), self.horizon), -1)
        for row, path in zip(plan, paths, strict=True):
            row[: len(path)] = path
        return plan

    def after_done(self, detection: float) -> float | None:
        """A plan's chance of detection given that the searches in `done`, if any, failed."""
        if "done" not in self.extensions:
            return detection if self.flown else None
        spent = float(self.found(self.past()).sum())
        return min(1.0, max(0.0, detection - spent) / (1 - spent)) if spent < 1 - 1e-12 else 0.0

    def by_spot(self, mass: Floats, step: int) -> Floats:
        """A new array of the mass on each spot at `step`."""
        if self.places is None:
            return mass.copy()
        return np.bincount(self.places[step] + 1, mass, self.spots + 1)[1:].astype(float)

    def by_vertex(self, mass: Floats, step: int) -> Floats:
        """A new array of the mass on each vertex at `step`, in whatever mode."""
        by_spot = self.by_spot(mass, step)
        return by_spot.reshape(-1, self.size).sum(axis=0) if self.modes else by_spot

    def vertices_of(self, step: int) -> NDArray[np.integer]:
        """The vertex of each of the target's states at `step`, or -1 where it cannot be found."""
        spots = np.arange(self.spots) if self.places is None else self.places[step]
        return np.where(spots < 0, -1, spots % self.size)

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
