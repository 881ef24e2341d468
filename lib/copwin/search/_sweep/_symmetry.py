"""Relabellings of the vertices that leave the moves, the motion, pod and the prior unchanged.

They are found by colour refinement, fixing one vertex at a time. Colours are hashes and may
collide, so each candidate is checked entry by entry: a miss costs speed, never correctness.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import allocating_kernel, kernel, subroutine
from ...problem import Classic
from .._kernels._lanes import padded_array
from .._kernels._rows import Floats, Indices, Integers, Model, Rows, entries_at
from .._kernels._watch import Look, unwatched
from ._region import Alive

Colours = NDArray[np.uint64]

_MOST_SYMMETRIES = 48
_MOST_FIXED = 16
_MOST_ENTRIES = 20_000


class Symmetries(NamedTuple):
    """Row 0 is the identity. `source` undoes `image`."""

    image: Indices
    source: Indices
    heights: Floats  # `image`, in whole lines
    standard: Integers  # by vertex: its lowest image


def _symmetries(images: Indices) -> Symmetries:
    heights = padded_array(*images.shape)
    heights[:, : images.shape[1]] = images
    source, standard = images.argsort().astype(np.uint32), images.min(axis=0).astype(np.int64)
    return Symmetries(images, source, heights, standard)


@allocating_kernel
def alive_any_way(symmetries: Symmetries, alive: Alive) -> Alive:
    """The nodes of which some image is alive."""
    turned = np.empty(alive.shape, np.bool_)
    for step, live in enumerate(alive):
        for vertex in range(len(live)):
            turned[step, vertex] = False
        for vertex, standard in enumerate(symmetries.standard):
            turned[step, standard] |= live[vertex]
        for vertex, standard in enumerate(symmetries.standard):
            turned[step, vertex] = turned[step, standard]
    return turned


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
        for entry in entries_at(rows, vertex):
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
            for rows in self.model.moves, self.model.incoming:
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

    def candidates(self) -> Iterator[Indices]:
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
            yield leaf.argsort().astype(np.uint32)[rank]


@kernel
def _preserves(rows: Rows, image: Indices, weights: Floats) -> bool:
    """Whether a relabelling leaves a matrix as it is. `weights` is scratch, and must be all -1."""
    same = True
    for tail, new_tail in enumerate(image):
        for entry in entries_at(rows, new_tail):
            weights[rows.index[entry]] = rows.weight[entry]
        for entry in entries_at(rows, tail):
            same &= weights[image[rows.index[entry]]] == rows.weight[entry]
        for entry in entries_at(rows, new_tail):
            weights[rows.index[entry]] = -1.0
    return same


def no_symmetries(size: int) -> Symmetries:
    return _symmetries(np.arange(size, dtype=np.uint32)[None])


def find_symmetries(
    problem: Classic, model: Model, look: Look = unwatched
) -> tuple[Symmetries, int]:
    """Some or all of the problem's symmetries, and the work of finding them."""
    identity, scratch = np.arange(problem.size, dtype=np.uint32), np.full(problem.size, -1.0)
    if problem.moves.nnz + problem.motion.nnz > _MOST_ENTRIES:
        return no_symmetries(len(identity)), 0

    def is_symmetry(image: Indices) -> bool:
        facts, matrices = (problem.pod, problem.prior), (model.moves, model.outgoing)
        return all(fact[image].tobytes() == fact.tobytes() for fact in facts) and all(
            _preserves(rows, image, scratch) for rows in matrices
        )

    finder = _Finder(problem, model, look)
    others = [image for image in finder.candidates() if (image != identity).any()]
    images = np.array([identity, *filter(is_symmetry, others)])
    work = finder.work + 50 * len(images) * len(model.moves.index)
    return _symmetries(images), work
