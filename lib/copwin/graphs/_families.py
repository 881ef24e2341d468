"""The registry of built-in graphs, and the reading of names such as `grid:11x11`."""

import re
from collections.abc import Callable
from typing import NamedTuple

import networkx as nx

from .._errors import InputError
from .._limits import MAX_VERTICES, check_graph_size, check_lattice_size
from .._messages import suggestion
from . import _named, _random
from ._cells import Cells, Lattice


class Family(NamedTuple):
    """How to build a family's graphs from the whole numbers in their names.

    `size` gives the vertices and edges, nearly, without building anything.
    """

    parameters: str
    build: Callable[..., nx.Graph]
    size: Callable[..., tuple[int, int]] = lambda: (0, 0)
    least: int = 1
    check_size: Callable[[int, int], None] = check_graph_size


def _of_cells(edges: Callable[[int, int], int], least: int = 1, **kind: bool) -> Family:
    def build(rows: int, columns: int) -> nx.Graph:
        return Lattice.of(Cells(rows, columns, **kind))

    return Family("RxC", build, lambda r, c: (r * c, edges(r, c)), least, check_lattice_size)


def _hypercube_size(dimension: int) -> tuple[int, int]:
    if dimension > 64:
        raise InputError(f"2**{dimension} vertices are past the limit of {MAX_VERTICES:,}")
    return 2**dimension, dimension * 2**dimension // 2


def _hex_size(r: int, c: int) -> tuple[int, int]:
    return 2 * (r * c + r + c), 3 * r * c + 2 * (r + c) - 1


def _hex_spokes_size(r: int, c: int) -> tuple[int, int]:
    corners, sides = _hex_size(r, c)
    return corners + r * c, sides + 6 * r * c


FAMILIES = {
    "grid": _of_cells(lambda r, c: 2 * r * c - r - c),
    "king": _of_cells(lambda r, c: 4 * r * c - 3 * (r + c) + 2, diagonals=True),
    "torus": _of_cells(lambda r, c: 2 * r * c, least=2, wrap=True),
    "hex": Family("RxC", _named.hexagons, _hex_size),
    "hex-spokes": Family("RxC", _named.hexagons_with_spokes, _hex_spokes_size),
    "tube": Family("", _named.tube),
    "tunnels": Family("", _named.tunnels),
    "path": Family("N", _named.path, lambda n: (n, n - 1)),
    "cycle": Family("N", _named.cycle, lambda n: (n, n), least=3),
    "complete": Family("N", _named.complete, lambda n: (n, n * (n - 1) // 2)),
    "hypercube": Family("N", _named.hypercube, _hypercube_size),
    "petersen": Family("", _named.petersen),
    "dodecahedron": Family("", nx.dodecahedral_graph),
    "heawood": Family("", _named.heawood),
    "robertson": Family("", _named.robertson),
    "random": Family("N:EDGES:SEED", _random.connected, lambda n, m, _: (n, m)),
    "random-tree": Family("N:SEED", _random.tree, lambda n, _: (n, n - 1)),
    "random-regular": Family("N:DEGREE:SEED", _random.regular, lambda n, d, _: (n, n * d // 2)),
    "random-geometric": Family("N:DEGREE:SEED", _random.geometric, lambda n, d, _: (n, n * d // 2)),
    "random-scale-free": Family("N:LINKS:SEED", _random.scale_free, lambda n, m, _: (n, n * m)),
}


def usage(name: str) -> str:
    """A family's name with its parameters, such as `grid:RxC`."""
    return f"{name}:{FAMILIES[name].parameters}".rstrip(":")


def built_in(text: str) -> nx.Graph:
    """The built-in graph that `text` names."""
    family, numbers = _parse(text)
    graph = family.build(*numbers)
    graph.name = text
    return graph


def built_in_order(text: str) -> int:
    """How many vertices a family's graph would have, without building it; 0 for a named graph."""
    family, numbers = _parse(text)
    return family.size(*numbers)[0]


def _parse(text: str) -> tuple[Family, list[int]]:
    name, _, arguments = text.lower().replace(" ", "").partition(":")
    if name not in FAMILIES:
        hint = (
            suggestion(name, FAMILIES) or f"; the built-ins are {', '.join(map(usage, FAMILIES))}"
        )
        raise InputError(f"no built-in graph has this name (a path needs a dot or a slash){hint}")
    family = FAMILIES[name]
    match = re.fullmatch(re.sub("[A-Z]+", "([0-9]{1,30})", family.parameters), arguments)
    if match is None:
        detail = "with whole numbers" if family.parameters else "with nothing after it"
        raise InputError(f"write it as {usage(name)}, {detail}")
    numbers = [int(group) for group in match.groups()]
    for parameter, number in zip(re.findall("[A-Z]+", family.parameters), numbers, strict=True):
        if parameter != "SEED" and number < family.least:
            raise InputError(f"{parameter} in {usage(name)} must be at least {family.least}")
    family.check_size(*family.size(*numbers))
    return family, numbers
