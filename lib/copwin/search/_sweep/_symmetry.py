"""Relabellings of the vertices that leave the moves, the motion, pod and the prior unchanged."""

from typing import NamedTuple

import numpy as np

from ..._jit import allocating_kernel
from ...problem import Classic
from .._automorphisms import find_automorphisms
from .._kernels._lanes import padded_array
from .._kernels._rows import Floats, Indices, Integers, Model
from .._kernels._watch import Look, unwatched
from ._region import Alive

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


def no_symmetries(size: int) -> Symmetries:
    return _symmetries(np.arange(size, dtype=np.uint32)[None])


def find_symmetries(
    problem: Classic, model: Model, look: Look = unwatched
) -> tuple[Symmetries, int]:
    """Some or all of the problem's symmetries, and the work of finding them."""
    if problem.moves.nnz + problem.motion.nnz > _MOST_ENTRIES:
        return no_symmetries(problem.size), 0
    facts = np.column_stack([problem.pod, problem.prior])
    images, work = find_automorphisms(facts, (model.moves, model.incoming), look)
    return _symmetries(images), work
