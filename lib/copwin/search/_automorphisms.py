"""Relabellings of a graph's vertices that leave its matrices and its facts unchanged.

They are found by colour refinement, fixing one vertex at a time. Colours are hashes and may
collide, so each candidate is checked entry by entry: a miss costs speed, never correctness.
"""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from .._jit import kernel, subroutine
from ._kernels._rows import Floats, Indices, Rows, entries_at
from ._kernels._watch import Look, unwatched

Colours = NDArray[np.uint64]

MOST_SYMMETRIES = 48
_MOST_FIXED = 16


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
    def __init__(self, facts: Floats, matrices: Sequence[Rows], look: Look) -> None:
        self.facts, self.matrices, self.look, self.work = facts, matrices, look, 0

    def refine(self, colours: Colours) -> Colours:
        """Colour vertices by their neighbours' colours, until that splits no class."""
        classes, before = len(set(colours.tolist())), 0
        while before < classes < len(colours):
            self.look()
            for rows in self.matrices:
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
        colours = np.zeros(len(self.facts), np.uint64)
        for fact in self.facts.view(np.uint64).T:
            colours = colours * np.uint64(0x9E3779B97F4A7C15) + fact
        chain = [self.refine(colours)]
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
        depth = next(at for at in range(len(chain)) if prod(sizes[at:]) <= MOST_SYMMETRIES)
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


def find_automorphisms(
    facts: Floats, matrices: Sequence[Rows], look: Look = unwatched
) -> tuple[Indices, int]:
    """Some or all of them, the identity first, and the work. `facts` has a row for each vertex."""
    identity, scratch = np.arange(len(facts), dtype=np.uint32), np.full(len(facts), -1.0)

    def is_symmetry(image: Indices) -> bool:
        return facts[image].tobytes() == facts.tobytes() and all(
            _preserves(rows, image, scratch) for rows in matrices
        )

    finder = _Finder(facts, matrices, look)
    others = [image for image in finder.candidates() if (image != identity).any()]
    images = np.array([identity, *filter(is_symmetry, others)])
    return images, finder.work + 50 * len(images) * len(matrices[0].index)
