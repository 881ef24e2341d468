"""Reading users' files into plain values, with errors that name the line and the cause."""

from ._access import accessing, check_size, count_marks, first_bytes, read_text, resolve
from ._arrays import read_npy, read_sparse
from ._columns import VERTEX_HEADINGS, column, end_columns
from ._delimited_text import Row, Table, read_table, words
from ._documents import PLAIN_INTEGER, read_document, read_json
from ._models import (
    LonLat,
    Number,
    RowCol,
    StrictModel,
    Vertex,
    VertexName,
    WholeNumber,
    as_place,
    validated,
)
from ._numbers import is_number, parse_numbers
from ._raster_forms import Labels, doubt_raster, raster_of_points, without_labels, without_no_data
from ._rasters import parse_raster

__all__ = [
    "PLAIN_INTEGER",
    "VERTEX_HEADINGS",
    "Labels",
    "LonLat",
    "Number",
    "Row",
    "RowCol",
    "StrictModel",
    "Table",
    "Vertex",
    "VertexName",
    "WholeNumber",
    "accessing",
    "as_place",
    "check_size",
    "column",
    "count_marks",
    "doubt_raster",
    "end_columns",
    "first_bytes",
    "is_number",
    "parse_numbers",
    "parse_raster",
    "raster_of_points",
    "read_document",
    "read_json",
    "read_npy",
    "read_sparse",
    "read_table",
    "read_text",
    "resolve",
    "validated",
    "without_labels",
    "without_no_data",
    "words",
]
