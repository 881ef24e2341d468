"""A smaller problem that bounds the real one, for cuts on a map whose mass keeps to one part.

The window is the vertices that are ever worth much. Mass that leaves it is forgotten; mass enters
it at the rate that it would if nothing had been searched, and counts as new. One vertex stands
for all the rest: it is next to the whole border, and holds the best unsearched gain out there.
Each of these changes can only raise a plan's value.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...problem import Classic
from .._kernels._rows import Floats, Model, Rows, entries_of, rows_of
from .._kernels._watch import Look, unwatched
from ._scope import Alive

_LARGEST_SHARE = 0.75


class Window(NamedTuple):
    """Vertices keep their indices. `outside` is -1 if the window is the whole map."""

    model: Model
    serves: NDArray[np.bool_]  # the vertices whose states this window bounds
    inflow: Floats  # [searches left, vertex]: the mass that enters just before the next search
    outside: int

    def folded(self, alive: Alive) -> Alive:
        """`outside` is alive if any vertex that it stands for is."""
        if self.outside >= 0:
            alive = alive.copy()
            alive[:, self.outside] = alive[:, ~self.serves[:-1]].any(axis=1)
        return alive


def unsearched_masses(problem: Classic, look: Look) -> Iterator[Floats]:
    """The mass at each step if nothing is searched. No plan leaves more on any vertex."""
    mass, arrivals = problem.prior, problem.arrivals
    for _ in range(problem.horizon):
        look()
        yield mass
        mass = arrivals @ mass


def _folded_moves(moves: Rows, inside: NDArray[np.bool_], outside: int) -> Rows:
    """Moves with every vertex not inside replaced by `outside`. Inner rows keep their ranks."""
    size = len(inside)
    (tails, heads), last = entries_of(moves), moves.start[size]
    tails, heads, weights = tails[:last], heads[:last], moves.weight[:last]
    kept = inside[tails]
    entrances = np.union1d(heads[~kept & inside[heads]], [outside])
    weights = np.append(np.where(inside[heads], weights, 1)[kept], np.ones(len(entrances)))
    heads = np.append(np.where(inside[heads], heads, outside)[kept], entrances)
    tails = np.append(tails[kept], np.full(len(entrances), outside))
    order = np.argsort(tails, kind="stable")
    start = np.searchsorted(tails[order], np.arange(size + 2))
    return Rows(start.astype(np.uint32), heads[order].astype(np.uint32), weights[order])


def windows_of(
    problem: Classic, model: Model, least_gain: float, look: Look = unwatched
) -> list[Window]:
    """Windows that serve each vertex once. Inside are those that can yield `least_gain`."""
    size = problem.size
    masses = np.array([*unsearched_masses(problem, look), np.zeros(size)])[::-1]  # by searches left
    gains = masses * problem.pod
    # Mass that passes through a vertex matters even if it cannot be seen there.
    inside = masses.max(axis=0) * model.top_pod >= least_gain
    whole = Window(model, np.ones(size + 1, np.bool_), np.zeros(masses.shape), -1)
    if not 0 < inside.sum() <= _LARGEST_SHARE * size:
        return [whole]
    outside, keep = int(inside.argmin()), sparse.diags_array(inside.astype(float))
    motion = (keep @ problem.motion @ keep).tocsr()
    inflow = np.zeros(masses.shape)
    inflow[:-1] = (masses[1:] * ~inside) @ problem.motion * inside
    inflow[:, outside] = gains[:, ~inside].max(axis=1) / model.top_pod
    folded = Model(
        moves=_folded_moves(model.moves, inside, outside),
        incoming=rows_of(motion.T.tocsr()),
        outgoing=rows_of(motion),
        leak=1 - motion @ np.ones(size),
        pod=np.where(inside, model.pod, model.top_pod),
        top_pod=model.top_pod,
    )
    serves = np.append(inside, False)
    return [Window(folded, serves, inflow, outside), whole._replace(serves=~serves)]
