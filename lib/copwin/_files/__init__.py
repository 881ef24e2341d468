"""Reading users' files into plain values, with errors that name the line and the cause."""

from ._access import accessing, check_size, read_text, resolve
from ._arrays import read_npy, read_sparse
from ._columns import VERTEX_HEADINGS, column, end_columns
from ._documents import PLAIN_INTEGER, read_document, read_json
from ._models import Number, StrictModel, Vertex, WholeNumber, validated
from ._numbers import is_number, parse_numbers
from ._rasters import parse_raster
from ._tables import Row, Table, read_table, words

__all__ = [
    "PLAIN_INTEGER",
    "VERTEX_HEADINGS",
    "Number",
    "Row",
    "StrictModel",
    "Table",
    "Vertex",
    "WholeNumber",
    "accessing",
    "check_size",
    "column",
    "end_columns",
    "is_number",
    "parse_numbers",
    "parse_raster",
    "read_document",
    "read_json",
    "read_npy",
    "read_sparse",
    "read_table",
    "read_text",
    "resolve",
    "validated",
    "words",
]
