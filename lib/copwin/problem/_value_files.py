"""A prior or a pod from a file: a table by vertex, a list, a raster, a map, or a list of points."""

from pathlib import Path
from typing import Any, Literal

import networkx as nx
import numpy as np

from .._errors import InputError
from .._files import (
    LATITUDE_HEADINGS,
    LONGITUDE_HEADINGS,
    VERTEX_HEADINGS,
    Columns,
    Table,
    doubt_raster,
    first_row,
    is_number,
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
from ..maps import (
    MapFile,
    as_the_area,
    checked_format,
    grid_of,
    mass_on,
    mean_on,
    read_polygons,
    read_raster,
)
from ._data_files import CHANCE_HEADINGS, table_entries
from ._point_lists import AS_POINTS, could_be_cells, lists_points, read_points
from ._values import Floats, check_chances, check_weights, pod_vector, prior_vector, shape_text

Key = Literal["prior", "pod"]

_VALUE_HEADINGS = {
    "prior": ("prior", *CHANCE_HEADINGS, "mass", "poc"),
    "pod": ("pod", *CHANCE_HEADINGS, "detection"),
}
_PLACES = Columns({"lon": LONGITUDE_HEADINGS, "lat": LATITUDE_HEADINGS})
_MOST_COLUMNS_OF_POINTS = 5
_WHICH_VALUE = "give `columns: {value: HEADING}` beside `file:` to say which is meant"
_WORD = r"[^\W\d]\w*( ?[\[(]\S*[\])])?"  # Perhaps with its unit.


def read_values(
    spec: MapFile, key: Key, graph: nx.Graph, index: VertexIndex, base: str | Path | None
) -> Floats:
    """The values in index order. A georeferenced prior gives a plain lattice its place."""
    with within(path := resolve(spec.file, base)):
        spec, was_on_a_map = as_the_area(spec, path, graph), grid_of(graph) is not None
        form = checked_format(path, spec)
        is_map = bool(form or spec.bounds or spec.south_up)
        spec, is_array = spec.seen_from(base), path.suffix.lower() == ".npy"
        if (spec.columns or spec.header is not None) and spec.labels:
            raise InputError("`labels` is for a plain raster, which has no `columns` or `header`")
        spec.refuse(("delimiter", "decimal", "header") * is_array, "an array")
        values: Any
        if form == "GeoJSON":
            values, facts = _from_polygons(path, spec, key, graph)
        elif is_map:
            values, facts = _from_map(path, spec, key, graph)
        elif lists_points(spec) or (is_array and spec.columns):
            values, facts = read_points(spec, graph, key == "prior")
        elif is_array:
            array = read_npy(path).astype(np.float64)
            array = array.squeeze() if array.ndim > 2 else array
            values, facts = _from_array(array, "a NumPy array", path, spec, key, graph)
        else:
            values, facts = _from_table(spec, key, graph, index)
        vector = (prior_vector if key == "prior" else pod_vector)(values, graph, index)
    note_read(path, f"the {key}, as {facts}", stretching := _stretching(values, graph))
    if stretching and was_on_a_map:
        warn(path, "it has no place on the Earth, and is stretched over the whole area")
    return vector


def _from_map(path: Path, spec: MapFile, key: Key, graph: nx.Graph) -> tuple[Floats, str]:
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
    means, known = mean_on(target, source, values, path)
    if gaps := int((known < 1).sum()):
        partly = int(((known > 0) & (known < 1)).sum())
        cells = f"{count(gaps, 'cell')} of the map" + f" ({partly:,} only in part)" * bool(partly)
        warn(path, f"it has no data for {cells}, and the pod is 0 where it has none")
    return means.clip(0, 1), f"{raster}{how}"


def _from_polygons(path: Path, spec: MapFile, key: Key, graph: nx.Graph) -> tuple[Floats, str]:
    if key != "prior":
        raise InputError("the properties of GeoJSON polygons are not read; rasterize them in a GIS")
    polygons = read_polygons(path, spec.crs)
    cover = polygons.cover(grid := grid_of(graph))
    if not cover.any():
        raise InputError(f"none of its polygons is on the map, which has {grid}")
    if grid and (grid.cells_at(*polygons.outline().T) < 0).any():
        warn(path, "it reaches off the map; values are those given that the target is on it")
    if polygons.weighting:
        doubt = f"its property {polygons.weighting!r} is not read, and the mass is spread evenly"
        warn(path, f"{doubt}; to weight the polygons, rasterize them in a GIS")
    return cover, f"{polygons}, spread evenly"


def _from_array(
    array: Floats, form: str, path: Path, spec: MapFile, key: Key, graph: nx.Graph
) -> tuple[Floats, str]:
    shape = raster_shape(graph)
    if spec.labels not in (None, "none"):
        array = without_labels(array, spec.labels)
        form += f" without its labels ({spec.labels})"
    is_list = array.ndim < 2 or (
        array.shape != shape and max(array.shape) == array.size == len(graph)
    )
    if shape and array.ndim == 2 and array.size and not is_list and spec.labels is None:
        doubt_raster(array, shape, path)
        if could_be_cells(array, shape):
            warn(path, f"it is read as a raster, but could list cells; {AS_POINTS}")
    array = _without_code(array, spec, key, path)
    if is_list:
        return array, f"{form}; {count(array.size, 'value')} in index order"
    return array, f"{form}; a raster of {shape_text(array.shape)}"


def _from_table(spec: MapFile, key: Key, graph: nx.Graph, index: VertexIndex) -> tuple[Any, str]:
    wanted = Columns({"vertex": VERTEX_HEADINGS, "value": _VALUE_HEADINGS[key]})
    table, shape = read_table(spec, wanted), raster_shape(graph)
    is_headed = bool(spec.columns) or any(wanted.headers(table))
    if not is_headed and not spec.labels and any(_PLACES.headers(table)):
        raise InputError(
            "it lists places; give its `columns` beside `file:`, such as [lon, lat, value]"
        )
    numeric = table.from_row(first_row(table, lambda row: any(map(is_number, row.cells))), {})
    may_be_raster = not is_headed and spec.header is None
    if shape and (spec.labels or (may_be_raster and _is_raster(numeric, shape, index))):
        raster = parse_raster(table, shape, spec.labels)
        if raster.shape != shape and table.width <= _MOST_COLUMNS_OF_POINTS:
            # A line with a word for each column is their header, though it is a comment.
            heading = rf"(^|: *){_WORD}([,;|\s]+{_WORD}){{{table.width - 1}}}$"
            numeric.doubt("labels", heading, AS_POINTS)
        return _from_array(raster, f"a table; {numeric}".rstrip("; "), spec.file, spec, key, graph)
    if not is_headed and numeric.width == 1:
        (listed,) = numeric.from_row(0, {"value": 0}).numbers("value")
        return _from_array(listed, "a column", spec.file, spec, key, graph)
    table = wanted.select(table, lambda cell: is_number(cell) or cell in index)
    if key not in table.name(table.columns["value"]).lower():
        table.doubt("columns", rf"^({'|'.join(_VALUE_HEADINGS[key])})$", _WHICH_VALUE)
    entries = table_entries(table, ["vertex"], "value", index)
    values = _without_code(np.array(list(entries.values())), spec, key, spec.file)
    vertices = list(graph)
    by_vertex = {vertices[vertex]: value for (vertex,), value in zip(entries, values, strict=True)}
    return by_vertex, f"a table; {count(len(entries), 'vertex', 'vertices')}; {table}"


def _without_code(values: Floats, spec: MapFile, key: Key, path: Path) -> Floats:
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


def _stretching(values: Any, graph: nx.Graph) -> str:
    shape = raster_shape(graph)
    if not shape or np.ndim(values) != 2 or values.shape == shape:
        return ""
    if max(values.shape) == values.size == len(graph):
        return ""
    return f"stretched over the grid's {shape_text(shape)} cells, and pooled by area"
