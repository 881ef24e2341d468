"""Relabellings of the vertices that leave the moves, the motion, pod and the prior unchanged.

They are found by colour refinement, fixing one vertex at a time. Colours are hashes and may
collide, so each candidate is checked entry by entry: a miss costs speed, never correctness.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import kernel, subroutine
from ...problem import Classic
from .._kernels._rows import Indices, Model, Rows
from .._kernels._watch import Look, unwatched

Colours = NDArray[np.uint64]

_MOST_SYMMETRIES = 48
_MOST_FIXED = 16
_MOST_ENTRIES = 20_000


class Symmetries(NamedTuple):
    """Row 0 is the identity. `source` undoes `image`."""

    image: Indices
    source: Indices


@subroutine
def _scramble(word: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def _absorb(rows: Rows, bits: Colours, colours: Colours, out: Colours) -> None:
    for vertex in range(len(out)):
        around = np.uint64(1)
        for entry in range(rows.start[vertex], rows.start[vertex + 1]):
            around += _scramble(colours[rows.index[entry]] + _scramble(bits[entry]))
        out[vertex] = _scramble(_scramble(colours[vertex]) + around)


class _Finder:
    def __init__(self, problem: Classic, model: Model, look: Look) -> None:
        self.problem, self.model, self.look, self.work = problem, model, look, 0

    def refine(self, colours: Colours) -> Colours:
        """Colour vertices by their neighbours' colours, until that splits no class."""
        classes, before = len(set(colours.tolist())), 0
        while before < classes < len(colours):
            self.look()
            for rows in (self.model.moves, self.model.incoming) * 2:
                colours, old = np.empty_like(colours), colours
                _absorb(rows, rows.weight.view(np.uint64), old, colours)
                self.work += 3000 + 3 * len(rows.index)
            classes, before = len(set(colours.tolist())), classes
        return colours

    def fix(self, colours: Colours, vertex: int) -> Colours:
        colours = colours.copy()
        colours[vertex] ^= np.uint64(1)
        return self.refine(colours)

    def leaves(self, colours: Colours, cells: list[np.uint64]) -> Iterator[Colours]:
        """Every way to fix one vertex of each colour in `cells`, in turn."""
        if not cells:
            yield colours
            return
        for vertex in np.flatnonzero(colours == cells[0]).tolist():
            yield from self.leaves(self.fix(colours, vertex), cells[1:])

    def candidates(self) -> Iterator[NDArray[np.intp]]:
        facts = np.column_stack([self.problem.pod, self.problem.prior]).view(np.uint64)
        chain = [self.refine(facts[:, 0] * np.uint64(0x9E3779B97F4A7C15) + facts[:, 1])]
        cells: list[np.uint64] = []
        sizes = []
        while True:
            values, firsts, counts = np.unique(chain[-1], return_index=True, return_counts=True)
            if counts.max() == 1:
                break
            if len(cells) == _MOST_FIXED:
                return
            largest = counts.argmax()
            cells.append(values[largest])
            sizes.append(int(counts[largest]))
            chain.append(self.fix(chain[-1], firsts[largest]))
        # Of too large a group, take the subgroup that keeps the first few vertices fixed.
        depth = next(at for at in range(len(chain)) if prod(sizes[at:]) <= _MOST_SYMMETRIES)
        rank = np.argsort(np.argsort(chain[-1]))
        for leaf in self.leaves(chain[depth], cells[depth:]):
            yield np.argsort(leaf)[rank]


def _entries(rows: Rows, image: NDArray[np.intp]) -> tuple[bytes, bytes]:
    """The relabelled matrix, in a form that compares exactly."""
    size = len(image)
    tails = np.repeat(image, np.diff(rows.start[: size + 1]))
    places = tails * size + image[rows.index[: len(tails)]]
    order = np.argsort(places)
    return places[order].tobytes(), rows.weight[order].tobytes()


def no_symmetries(size: int) -> Symmetries:
    identity = np.arange(size, dtype=np.uint32)[None]
    return Symmetries(identity, identity)


def find_symmetries(
    problem: Classic, model: Model, look: Look = unwatched
) -> tuple[Symmetries, int]:
    """Some or all of the problem's symmetries, and the work of finding them."""
    identity = np.arange(problem.size)
    if problem.moves.nnz + problem.motion.nnz > _MOST_ENTRIES:
        return no_symmetries(len(identity)), 0

    def structure(image: NDArray[np.intp]) -> tuple[object, ...]:
        by_vertex = problem.pod[image].tobytes(), problem.prior[image].tobytes()
        return by_vertex, _entries(model.moves, image), _entries(model.outgoing, image)

    finder, original = _Finder(problem, model, look), structure(identity)
    others = [
        image
        for image in finder.candidates()
        if (image != identity).any() and structure(image) == original
    ]
    images = np.array([identity, *others], np.uint32)
    work = finder.work + 50 * len(images) * len(model.moves.index)
    return Symmetries(images, np.argsort(images).astype(np.uint32)), work
