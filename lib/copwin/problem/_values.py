"""The prior and the probability of detection: a number for each vertex, however it was given.

A prior raster of another shape than the grid is pooled by area. Both cover the same rectangle,
and each raster cell shares its mass among the grid cells that it overlaps, so none is lost.
"""

import reprlib
from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._errors import InputError
from ..graphs import VertexIndex, raster_shape

Floats = NDArray[np.float64]


def prior_vector(prior: Any, graph: nx.Graph, index: VertexIndex) -> Floats:
    """The prior in index order, summing to 1."""
    if isinstance(prior, str):
        if prior.lower() != "uniform":
            raise InputError(f"give weights by vertex, a file or 'uniform', not {prior!r}")
        prior = np.ones(len(graph))
    weights = _by_vertex(prior, graph, index, 0.0) if isinstance(prior, Mapping) else floats(prior)
    weights = _shaped(weights, graph)
    if weights.ndim == 2:
        weights[np.isnan(weights)] = 0.0
    check_weights(weights, graph)
    if not weights.any():
        raise InputError("it is empty; give some vertex a weight above 0")
    # A power of two scales exactly, and keeps the sum from overflowing.
    weights = np.ldexp(weights, -np.frexp(weights.max())[1])
    if weights.ndim == 2:
        rows, columns = graph.graph["raster_shape"]
        weights = _overlaps(rows, weights.shape[0]) @ weights
        weights = (_overlaps(columns, weights.shape[1]) @ weights.T).T.ravel()
    return weights / weights.sum()


def pod_vector(pod: Any, graph: nx.Graph, index: VertexIndex) -> Floats:
    """The probability of detection in index order."""
    values = _by_vertex(pod, graph, index, None) if isinstance(pod, Mapping) else floats(pod)
    if values.ndim == 0:
        return np.full(len(graph), probability(pod))
    values = _shaped(values, graph)
    if values.ndim == 2 and values.shape != graph.graph["raster_shape"]:
        raise InputError(
            f"the raster is {shape_text(values.shape)} but the grid is "
            f"{shape_text(graph.graph['raster_shape'])}; only a prior is pooled to fit"
        )
    check_chances(values, graph)
    return values.ravel()


def check_weights(weights: Floats, graph: nx.Graph) -> None:
    """Refuse the first entry of a vector or a raster that is no weight."""
    _check_each(weights, np.isfinite(weights) & (weights >= 0), graph, "a finite weight, 0 or more")


def check_chances(values: Floats, graph: nx.Graph) -> None:
    """Refuse the first entry of a vector or a raster that is no probability."""
    _check_each(values, (values >= 0) & (values <= 1), graph, "a probability from 0 to 1")


def floats(values: Any) -> Floats:
    """A float64 copy of an array of real numbers. Masked cells become NaN."""
    if hasattr(values, "toarray"):
        values = values.toarray()
    try:
        if not np.iscomplexobj(values):
            return np.ma.array(values, dtype=np.float64, copy=True, order="C").filled(np.nan)
    except (TypeError, ValueError, OverflowError):
        pass
    wanted = "a number such as 0.6" if isinstance(values, str) else "real numbers, in even rows"
    raise InputError(f"needs {wanted}, not {' '.join(reprlib.repr(values).split())}")


def probability(value: Any) -> float:
    """One number from 0 to 1."""
    number = floats(value)
    if isinstance(value, bool) or number.ndim or not 0 <= number <= 1:
        raise InputError(f"must be a probability from 0 to 1, not {value!r}")
    return float(number)


def shape_text(shape: tuple[int, ...]) -> str:
    """A shape, for a message."""
    return " x ".join(map(str, shape)) or "a single number"


def _by_vertex(
    values: Mapping[Any, Any], graph: nx.Graph, index: VertexIndex, default: float | None
) -> Floats:
    by_index = {}
    for vertex, value in values.items():
        if index[vertex] in by_index:
            raise InputError(f"vertex {str(vertex)!r} is a duplicate; keep one")
        by_index[index[vertex]] = value
    if default is None and len(by_index) < len(graph):
        missing = [str(vertex) for i, vertex in enumerate(graph) if i not in by_index]
        others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise InputError(f"no value for vertex {missing[0]!r}{others}; every vertex needs one")
    return floats([by_index.get(i, default) for i in range(len(graph))])


def _shaped(values: Floats, graph: nx.Graph) -> Floats:
    """A vector in index order, or a raster if the graph is a grid."""
    if values.shape in {(len(graph), 1), (1, len(graph))} - {raster_shape(graph)}:
        return values.ravel()
    if values.ndim == 2:
        if raster_shape(graph) is None:
            raise InputError(
                "a raster needs a grid:, a king: or an area; give values by vertex instead"
            )
    elif values.shape != (len(graph),):
        raise InputError(
            f"needs a value for each of the {len(graph):,} vertices, "
            f"but its shape is {shape_text(values.shape)}"
        )
    return values


def _check_each(values: Floats, good: NDArray[np.bool_], graph: nx.Graph, wanted: str) -> None:
    if good.all():
        return
    first = np.unravel_index(np.argmin(good), good.shape)
    if values.ndim == 2:
        place = f"row {first[0] + 1}, column {first[1] + 1}"
    else:
        place = f"vertex {str(list(graph)[first[0]])!r}"
    negative = "the negative value " if values[first] < 0 else ""
    raise InputError(f"{place} has {negative}{values[first]:g}; it needs {wanted}")


def _overlaps(cells: int, pixels: int) -> sparse.csr_array:
    """The share of each of `pixels` equal intervals that lies in each of `cells` equal ones."""
    borders = np.union1d(np.arange(cells + 1) * pixels, np.arange(pixels + 1) * cells)
    pieces = (borders[:-1] // pixels, borders[:-1] // cells)
    return sparse.csr_array((np.diff(borders) / cells, pieces), shape=(cells, pixels))
