"""A prior or a pod from a file: a table by vertex, a list, a raster, a map, or a list of points."""

from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any, Literal

import networkx as nx
import numpy as np

from .._errors import InputError
from .._files import (
    VERTEX_HEADINGS,
    Labels,
    Table,
    column,
    doubt_raster,
    is_number,
    parse_numbers,
    parse_raster,
    read_npy,
    read_table,
    resolve,
    without_labels,
    without_no_data,
)
from .._messages import within
from .._notes import count, note_read, warn
from ..graphs import VertexIndex, raster_shape
from ..maps import MapFile, check_options, grid_of, map_format, mass_on, mean_on, read_raster
from ._data_files import CHANCE_HEADINGS, columns_text, table_entries
from ._point_lists import Role, read_points
from ._values import Floats, check_chances, check_weights, pod_vector, prior_vector, shape_text

Key = Literal["prior", "pod"]

_VALUE_HEADINGS = {
    "prior": ("prior", *CHANCE_HEADINGS, "mass", "poc"),
    "pod": ("pod", *CHANCE_HEADINGS, "detection"),
}


class ValuesFile(MapFile):
    """`labels` says which margins of a raster are no values; `columns` reads a list of points."""

    labels: Labels | None = None
    columns: list[Role] | None = None


def read_values(
    spec: ValuesFile, key: Key, graph: nx.Graph, index: VertexIndex, base: str | Path | None
) -> Floats:
    """The values in index order. A georeferenced prior gives a plain lattice its place."""
    with within(path := resolve(spec.file, base)):
        check_options(spec, form := map_format(path))
        if ((form or spec.columns) and spec.labels) or (form and spec.columns):
            raise InputError("`labels` is for a plain raster and `columns` for a list of points")
        values: Any
        if form:
            values, facts = _from_map(path, spec, key, graph)
        elif spec.columns:
            values, facts = read_points(path, spec.columns, spec.nodata, graph, key == "prior")
        elif path.suffix.lower() == ".npy":
            array = read_npy(path).astype(np.float64)
            array = array.squeeze() if array.ndim > 2 else array
            values, facts = _from_array(array, "a NumPy array", path, spec, key, graph)
        else:
            values, facts = _from_table(path, spec, key, graph, index)
        vector = (prior_vector if key == "prior" else pod_vector)(values, graph, index)
    note_read(path, f"the {key}, as {facts}", _stretching(values, path, graph))
    return vector


def _from_map(path: Path, spec: ValuesFile, key: Key, graph: nx.Graph) -> tuple[Floats, str]:
    raster = read_raster(path, spec, key)
    values, source, target = raster.values, raster.grid, grid_of(graph)
    if source is None or target is None:
        if source and key == "prior" and (shape := raster_shape(graph)):
            graph.graph["georeference"] = source.divided(shape)
        return values, str(raster)
    how = "" if source == target else f"; resampled by area to {target}"
    if key == "prior":
        check_weights(np.where(np.isnan(values), 0, values), graph)
        return mass_on(target, source, values, path), f"{raster}{how}"
    check_chances(np.where(np.isnan(values), 0, values), graph)
    means = mean_on(target, source, values, path)
    if gaps := int(np.isnan(means).sum()):
        warn(path, f"it has no data for {count(gaps, 'cell')} of the map, where the pod is then 0")
    return np.nan_to_num(means).clip(0, 1), f"{raster}{how}"


def _from_array(
    array: Floats, form: str, path: Path, spec: ValuesFile, key: Key, graph: nx.Graph
) -> tuple[Floats, str]:
    shape = raster_shape(graph)
    if spec.labels not in (None, "none"):
        if array.ndim != 2 or min(array.shape) < 2:
            raise InputError("only a raster of several rows and columns can have `labels`")
        array = without_labels(array, spec.labels)
        form += f" without its labels ({spec.labels})"
    is_list = array.ndim < 2 or (
        array.shape != shape and max(array.shape) == array.size == len(graph)
    )
    if shape and array.ndim == 2 and array.size and not is_list and spec.labels is None:
        doubt_raster(array, shape, path)
    array = _without_code(array, spec, key, path)
    if is_list:
        return array, f"{form}; {count(array.size, 'value')} in index order"
    return array, f"{form}; a raster of {shape_text(array.shape)}"


def _from_table(
    path: Path, spec: ValuesFile, key: Key, graph: nx.Graph, index: VertexIndex
) -> tuple[Any, str]:
    def find_columns(cells: Sequence[str]) -> tuple[int, int] | None:
        vertex, value = column(cells, VERTEX_HEADINGS), column(cells, _VALUE_HEADINGS[key])
        return None if vertex is None or value is None else (vertex, value)

    table = read_table(path, find_columns)
    header = next(table.headers(find_columns), None)
    shape = raster_shape(graph)
    if shape and (spec.labels or (header is None and _is_raster(table, shape, index))):
        raster = parse_raster(table, shape, spec.labels)
        return _from_array(raster, "a table", path, spec, key, graph)
    rows = list(dropwhile(lambda row: not any(map(is_number, row.cells)), table.rows))
    if header is None and rows and all(row.width == 1 for row in rows):
        listed = parse_numbers([(row.line, row.cells[0]) for row in rows], table.delimiter)
        return _from_array(np.array(listed), "a column", path, spec, key, graph)
    entries = table_entries(table, header, ["vertex", key], index)
    values = _without_code(np.array(list(entries.values())), spec, key, path)
    vertices = list(graph)
    by_vertex = {vertices[vertex]: value for (vertex,), value in zip(entries, values, strict=True)}
    size = count(len(entries), "vertex", "vertices")
    return by_vertex, f"a table; {size}; {columns_text(table, header, ['vertex', key])}"


def _without_code(values: Floats, spec: ValuesFile, key: Key, path: Path) -> Floats:
    values = without_no_data(values, spec.nodata, path)
    is_empty = np.isnan(values) & (key == "prior" and spec.nodata is not None)
    return np.where(is_empty, 0, values)


def _is_raster(table: Table, shape: tuple[int, int], index: VertexIndex) -> bool:
    rows = [row for row in table.rows if any(map(is_number, row.cells))]
    if max((row.width for row in rows), default=0) > 2:
        return True
    if not rows or shape != (len(rows), max(row.width for row in rows)):
        return False
    names = {row.cells[0] for row in rows}
    if rows[0].width == 2 and len(names) == len(rows) and all(name in index for name in names):
        raise InputError(
            "its two columns may be a raster, or vertices and values; "
            "head them vertex and value, or give `labels: none` beside `file:` for a raster"
        )
    return True


def _stretching(values: Any, path: Path, graph: nx.Graph) -> str:
    shape = raster_shape(graph)
    if not shape or np.ndim(values) != 2 or values.shape == shape:
        return ""
    if max(values.shape) == values.size == len(graph):
        return ""
    if grid_of(graph) and not map_format(path):
        warn(path, "it has no place on the Earth, and is stretched over the whole area")
    return f"stretched over the grid's {shape_text(shape)} cells, and pooled by area"
