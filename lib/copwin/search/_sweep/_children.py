"""The mass of a new state, from its parent's. Only the states that survive get theirs stored."""

from typing import NamedTuple

import numpy as np

from ..._jit import subroutine, view
from .._kernels._lanes import LANES, load, multiply_add, splat, store, total
from .._kernels._rows import Floats, Integers, Model, gather
from ._arrays import Layer, Workspace
from ._region import Alive, cells_at
from ._symmetry import Symmetries


class Children(NamedTuple):
    """A layer in the making."""

    model: Model
    symmetries: Symmetries
    parents: Layer
    layer: Layer
    alive: Alive
    cutoff: float


@view
def _choose_frame(symmetries: Symmetries, searched: int, vertex: int, mass: Floats) -> int:
    """Of the symmetries that take `searched` to `vertex`, the one that moves most mass to high
    indices. States that are near mirror images thus end up near each other."""
    chosen, best, choices = 0, -np.inf, 0
    for frame in range(len(symmetries.image)):
        choices += symmetries.image[frame, searched] == vertex
    for frame in range(len(symmetries.image)):
        if symmetries.image[frame, searched] == vertex:
            lines, heights = splat(mass, 0.0), symmetries.heights[frame]
            for line in range(len(mass) // LANES if choices > 1 else 0):
                lines = multiply_add(load(mass, line), load(heights, line), lines)
            if total(lines) > best:
                chosen, best = frame, total(lines)
    return chosen


@subroutine
def load_children(children: Children, space: Workspace, states: Integers) -> int:
    """Choose the states' frames, and put their masses in `space.masses[1]`. Returns the work."""
    layer, parents, missed = children.layer, children.parents, space.masses[0]
    cells = cells_at(space.region, 0)
    for lane, state in enumerate(states):
        mass, vertex = parents.masses[parents.row[layer.parent[state]]], layer.vertex[state]
        frame = _choose_frame(children.symmetries, layer.searched[state], vertex, mass)
        layer.frame[state], source, own = frame, children.symmetries.source[frame], missed[:, lane]
        for cell in cells:
            own[cell] = mass[source[cell]]
        own[vertex] *= 1 - children.model.pod[vertex]
    moving = gather(children.model.incoming, cells_at(space.region, 1), missed, space.masses[1])
    return moving + len(states) * (30 + len(cells) // 2)


@subroutine
def store_masses(layer: Layer, space: Workspace, states: Integers, row: int) -> int:
    """Keep the masses in the lanes, from `row` on. Returns the work."""
    cells = cells_at(space.region, 1)
    for lane, state in enumerate(states):
        layer.row[state], mass, own = row + lane, layer.masses[row + lane], space.masses[1, :, lane]
        for line in range(len(mass) // LANES):
            store(mass, line, splat(mass, 0.0))
        for cell in cells:
            mass[cell] = own[cell]
    return len(states) * (len(cells) + layer.masses.shape[1])


@subroutine
def load_masses(layer: Layer, space: Workspace, states: Integers) -> int:
    """Put stored masses in `space.masses[1]`. Returns the work."""
    cells = cells_at(space.region, 1)
    for lane, state in enumerate(states):
        mass, own = layer.masses[layer.row[state]], space.masses[1, :, lane]
        for cell in cells:
            own[cell] = mass[cell]
    return len(states) * len(cells) // 2
