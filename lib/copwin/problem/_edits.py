"""What a problem's attributes must still satisfy once a program has edited them.

Every bound counts on a mass of at most 1, and on chances from 0 to 1.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from .._errors import InputError
from .._messages import within
from ..graphs import adjacency, closed_cells, coordinates, given_positions, raster_shape
from ._digest import digest_of
from ._ground import Ground, with_loops
from ._motion import ROUNDING, checked_motion
from ._tracks import Tracks, checked_tracks
from ._values import check_chances, check_weights, shape_text


class GraphWatch:
    """Refuses an edit of a problem's graph, which its other keys were read against once for all.

    An edit that the problem does not depend on, such as a label for a picture, is let through.
    """

    def __init__(self, ground: Ground, searchers_keys: Sequence[Mapping[str, Any]]) -> None:
        graph = ground.graph
        travels = [keys.get("travel") for keys in searchers_keys]
        self._lengths = {
            t["attribute"] for t in travels if isinstance(t, Mapping) and "attribute" in t
        }
        is_lattice = raster_shape(graph) or "torus_shape" in graph.graph
        self._turns = not is_lattice and any(k.get("turn") is not None for k in searchers_keys)
        self._vertices, self._shape = ground.vertices, digest_of(ground.edges)
        self._mark(graph)
        self._data = self._data_of(graph)

    def check(self, graph: nx.Graph) -> None:
        # networkx empties this cache whenever a vertex or an edge comes or goes.
        if graph.__networkx_cache__.get("copwin") != (self._shape, id(self._vertices)):
            edges = digest_of(with_loops(adjacency(graph)))
            if tuple(graph) != self._vertices or edges != self._shape:
                raise self._refusal("vertices or edges")
            self._mark(graph)
        for part, content in self._data_of(graph).items():
            if content != self._data[part]:
                raise self._refusal(part)

    def _mark(self, graph: nx.Graph) -> None:
        self._edges = [data for *_, data in graph.edges(data=True)] if self._lengths else []
        graph.__networkx_cache__["copwin"] = self._shape, id(self._vertices)

    def _data_of(self, graph: nx.Graph) -> dict[str, Any]:
        data: dict[str, Any] = {"closed cells": digest_of(closed_cells(graph))}
        for name in self._lengths:
            data[f"edges' values of {name!r}"] = [edge.get(name) for edge in self._edges]
        if self._turns:
            data["positions"] = coordinates(graph) or given_positions(graph)
        return data

    @staticmethod
    def _refusal(part: str) -> InputError:
        return InputError(
            f"the edited problem: graph: its {part} have changed, but the other keys were read "
            "for the old ones; make a new Problem from problem.graph"
        )


def check_edited_values(starts: Any, prior: Any, pod: Any, ground: Ground) -> None:
    size = len(ground.vertices)
    if not len(starts) or not all(0 <= start < size for start in starts):
        raise InputError(f"starts: give indices from 0 to {size - 1}, not {starts!r}")
    for key, values, check in (("prior", prior, check_weights), ("pod", pod, check_chances)):
        with within(key):
            if not isinstance(values, np.ndarray) or values.shape != (size,):
                given = shape_text(values.shape) if hasattr(values, "shape") else type(values)
                raise InputError(f"it must stay an array of {size:,} numbers, not {given}")
            check(values, ground.graph)
    if prior.sum() > 1 + ROUNDING:
        raise InputError(f"prior: it sums to {prior.sum():.8g}; divide it by its sum")


def check_edited_motion(motion: Any, ground: Ground, horizon: int, *, cycles: bool) -> None:
    with within("motion"):
        if isinstance(motion, Tracks):
            checked_tracks(motion, ground, horizon)
            if motion.weights is None or np.sum(motion.weights) > 1 + ROUNDING:
                raise InputError("the tracks need weights that sum to at most 1")
            return
        if isinstance(motion, tuple) and not cycles and len(motion) < horizon - 1:
            raise InputError(f"it has {len(motion)} steps, but the horizon needs {horizon - 1}")
        matrices = motion if isinstance(motion, tuple) else (motion,)
        for matrix in {id(matrix): matrix for matrix in matrices}.values():
            checked_motion(matrix, ground.vertices)
