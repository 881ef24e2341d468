"""Problems that are legal, but probably not what their author meant."""

from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._notes import count, warn
from ..graphs import raster_shape
from ._core import Core, Floats

OUT_OF_REACH = "of the mass is out of its reach within"


def doubt_pair(key: str, given: object, graph: nx.Graph) -> None:
    """Warn if a list of two vertices of a lattice could be a row and a column."""
    match given, raster_shape(graph):
        case [int(row), int(column)], (rows, columns) if row < rows and column < columns:
            if min(rows, columns) > 1:
                warn(
                    key,
                    f"[{row}, {column}] is a choice between two vertices, but looks like a row "
                    f"and a column; for that cell write {{row: {row}, col: {column}}}",
                )


def doubt_reach(core: Core) -> None:
    """Warn if no plan can meet most of the mass."""
    first_seen = np.min(list(_first_seen(core)), axis=0)
    first_seen = np.tile(first_seen, core.spots // core.size)
    in_time = first_seen <= core.horizon
    if core.places is None:
        # States with a memory end with the horizon or the fuel, so they show no missing edge.
        is_plain = not any(searcher.kind.memory for searcher in core.searchers)
        cut_off = core.prior[np.isinf(first_seen)].sum() * is_plain
        if core.prior[in_time].sum() < 0.5 and not core.still:
            in_time = _steps_from(np.flatnonzero(in_time), sum(core.arrivals)) < core.horizon
    else:
        cut_off, in_time = 0.0, np.zeros(len(core.prior), dtype=bool)
        for step, places in enumerate(core.places, start=1):
            in_time |= (places >= 0) & (first_seen[places] <= step)
        if not core.still:  # Beside the tracks, another mode moves.
            in_time = _steps_from(np.flatnonzero(in_time), sum(core.arrivals)) < core.horizon
    if cut_off > 0.5:
        doubt = f"no way leads from it to the vertices that hold {_share(cut_off)} of the prior"
        warn("start", f"{doubt}; check the edges, and which of them are one-way")
    elif (missed := core.prior[~in_time].sum()) > 0.5 + 1e-9:
        horizon = count(core.horizon, "step")
        doubt = f"{_share(missed)} {OUT_OF_REACH} {horizon}"
        warn("start", f"{doubt}; lengthen the horizon, or start nearer to the target")


def _first_seen(core: Core) -> Iterator[Floats]:
    """For each kind of searcher, the first step at which it can be on or see each vertex."""
    for kind in {searcher.kind for searcher in core.searchers}:
        starts = [
            v for searcher in core.searchers if searcher.kind is kind for v in searcher.starts
        ]
        steps = _steps_from(starts, kind.moves)
        seen, stands = np.full(core.size, np.inf), kind.sites.leaves >= 0
        np.minimum.at(seen, kind.sites.leaves[stands], steps[stands])
        sights = kind.looks.indices % core.size
        np.minimum.at(seen, sights, np.repeat(steps, np.diff(kind.looks.indptr)))
        yield seen


def _steps_from(sources: Any, edges: Any) -> Floats:
    """The fewest edges from any of `sources` to each state."""
    from scipy.sparse.csgraph import dijkstra

    ones = sparse.csr_array((np.ones(edges.nnz), edges.indices, edges.indptr), shape=edges.shape)
    return dijkstra(ones, indices=np.unique(sources), min_only=True)


def _share(mass: float) -> str:
    return "all" if mass > 1 - 1e-12 else f"{min(mass, 0.99):.0%}"
